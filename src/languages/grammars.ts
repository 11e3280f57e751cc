// Loads tree-sitter. A run that finds everything in the index never gets here.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import type * as TreeSitter from "web-tree-sitter";
import { remembered } from "../support/collections.ts";
import { packageFile } from "../support/package-files.ts";
import type { Language } from "./language.ts";
import { Query } from "./query.ts";
import { type Grammar, ParseBudgetError } from "./syntax.ts";
import { type ParserMemory, TreeReader } from "./tree-reader.ts";

/** Gives a language's grammar, which is compiled on first use. */
export type Grammars = (language: Language, dialect: string) => Grammar;

/** The parser reports its progress after this many steps. */
const STEPS_PER_REPORT = 100;
/** It is handed its text in pieces of this length. */
const PIECE_LENGTH = 4096;

let loading: Promise<Grammars> | undefined;

export function loadGrammars(): Promise<Grammars> {
  loading ??= start();
  return loading;
}

async function start(): Promise<Grammars> {
  // The command is no ES module, and an `import` would first have to start Node's loader of those.
  const treeSitter: typeof TreeSitter = createRequire(import.meta.url)("web-tree-sitter");
  // The object of options becomes the module itself.
  const module = {};
  await treeSitter.Parser.init(module);
  const grammars = new Map<string, Grammar>();
  return (language, dialect) =>
    remembered(grammars, `${language.name} ${dialect}`, () => {
      const path = language.wasmPath(dialect);
      return remembered(grammars, path, () => compile(treeSitter, module as ParserMemory, language, path));
    });
}

function compile(treeSitter: typeof TreeSitter, memory: ParserMemory, language: Language, wasmPath: string): Grammar {
  const tables = treeSitter.Language.loadSync(new WebAssembly.Module(readFileSync(wasmPath)));
  const parser = new treeSitter.Parser().setLanguage(tables);
  const reader = new TreeReader(memory, tables);
  const queries = new Map<string, Query>();
  return {
    parse(text, options = {}) {
      const tree = parseWithinBudget(parser, text);
      try {
        return reader.read(tree, text, options);
      } finally {
        tree.delete();
      }
    },
    query: (name) =>
      remembered(
        queries,
        name,
        () => new Query(readFileSync(packageFile(`queries/${language.name}/${name}.scm`), "utf8")),
      ),
  };
}

/** How many steps the parser may take, and how many characters its lexer may read. */
export interface ParseBudget {
  readonly steps: number;
  readonly reads: number;
}

/**
 * Far above what real code needs, where both grow with the length. But recovery from errors can run for minutes, and
 * Python's lexer reads the whole of a run of comments again for each of them.
 */
function budgetFor({ length }: string): ParseBudget {
  return { steps: 1e6 + 30 * length, reads: 5e8 + 100 * length };
}

export function parseWithinBudget(parser: TreeSitter.Parser, text: string, budget = budgetFor(text)): TreeSitter.Tree {
  let { steps, reads } = budget;
  const pieceAt = (offset: number): string => {
    reads -= PIECE_LENGTH;
    return text.slice(offset, offset + PIECE_LENGTH);
  };
  const isSpent = (): boolean => {
    steps -= STEPS_PER_REPORT;
    return steps < 0 || reads < 0;
  };
  const tree = parser.parse(pieceAt, null, { progressCallback: isSpent });
  if (tree) return tree;
  parser.reset();
  throw new ParseBudgetError("it takes the parser too many steps");
}
