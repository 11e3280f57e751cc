// Loads tree-sitter. A run that finds everything in the index never gets here.

import { readFileSync } from "node:fs";
import type * as TreeSitter from "web-tree-sitter";
import { remembered } from "../support/collections.ts";
import { packageFile } from "../support/package-files.ts";
import type { Language } from "./language.ts";
import type { Grammar } from "./syntax.ts";

/** Gives a language's grammar, which is compiled on first use. */
export type Grammars = (language: Language, dialect: string) => Grammar;

/** Far above what any real file needs; error recovery on pathological text can otherwise run for minutes. */
const PARSE_SECONDS = 60;

let loading: Promise<Grammars> | undefined;

export function loadGrammars(): Promise<Grammars> {
  loading ??= start();
  return loading;
}

async function start(): Promise<Grammars> {
  const treeSitter = await import("web-tree-sitter");
  await treeSitter.Parser.init();
  const grammars = new Map<string, Grammar>();
  return (language, dialect) =>
    remembered(grammars, `${language.name} ${dialect}`, () => {
      const path = language.wasmPath(dialect);
      return remembered(grammars, path, () => compile(treeSitter, language, path));
    });
}

function compile(treeSitter: typeof TreeSitter, language: Language, wasmPath: string): Grammar {
  const tables = treeSitter.Language.loadSync(new WebAssembly.Module(readFileSync(wasmPath)));
  const parser = new treeSitter.Parser().setLanguage(tables);
  const queries = new Map<string, TreeSitter.Query>();
  return {
    parse(text, read) {
      const deadline = performance.now() + PARSE_SECONDS * 1000;
      const tree = parser.parse(text, null, { progressCallback: () => performance.now() > deadline });
      if (!tree) {
        parser.reset();
        throw new Error(`parsing took more than ${PARSE_SECONDS} seconds`);
      }
      try {
        return read(tree.rootNode);
      } finally {
        tree.delete();
      }
    },
    query(name) {
      let query = queries.get(name);
      if (!query) {
        query = new treeSitter.Query(tables, readFileSync(packageFile(`queries/${language.name}/${name}.scm`), "utf8"));
        queries.set(name, query);
      }
      return query;
    },
  };
}
