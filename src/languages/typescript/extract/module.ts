// One file's facts.
import type { Facts, UnparsedRegion } from "../../facts.ts";
import type { Grammar, SyntaxNode, SyntaxTree } from "../../syntax.ts";
import { calledWordsOf, linesOf } from "../../text.ts";
import { typescriptConventions } from "../conventions.ts";
import { FACT_KEY, type TypeScriptDetail } from "../detail.ts";
import { TEST_CALLS } from "../models/tests.ts";
import { pack } from "../packing.ts";
import { isMinified, parse } from "../parse.ts";
import { expressionOf } from "./expressions.ts";
import { graftJsdoc } from "./jsdoc.ts";
import { readManifest } from "./manifests.ts";
import { readStatements } from "./statements.ts";
import { componentBeside, readTemplate } from "./templates.ts";
import { Walk } from "./walk.ts";

export function extractFile(source: string, dialect: string, grammar: Grammar): Facts<TypeScriptDetail> {
  const file = { startLine: 1, endLine: Math.max(1, linesOf(source).length) };
  const tree = isCode(dialect) && !isMinified(source) ? parse(source, grammar) : undefined;
  const text = tree && dialect === "tsx" ? graftJsdoc(tree.root, source, grammar) : source;
  const walk = new Walk(text, file, { statements: readStatements, expression: expressionOf });
  const manifest = dialect === "manifest" ? readManifest(source, walk) : undefined;
  if (dialect === "template") readTemplate(walk, source, 1, componentBeside(walk));
  if (tree) readModule(walk, tree.root);
  const unparsed = tree ? unparsedIn(tree, source) : isCode(dialect) ? [{ ...file, names: [] }] : [];
  const { symbols, terms, sites, exports, keys } = walk;
  return { symbols, keys: [...keys], unparsed, detail: { ...pack(terms, sites, exports), manifest } };
}

export function isCode(dialect: string): boolean {
  return dialect === "ts" || dialect === "tsx";
}

function readModule(walk: Walk, root: SyntaxNode): void {
  walk.statements(root);
  if (walk.isModule) hideUnexported(walk);
  else exportGlobals(walk);
  linkTestsToHooks(walk);
}

/** What a hidden class has in public is hidden with it. */
function hideUnexported(walk: Walk): void {
  const offered = new Set(walk.shapeAt(walk.exports).members.flatMap((id) => walk.variableAt(id)?.values ?? []));
  const { names } = walk.place.scope;
  const classes = new Set(walk.symbols.flatMap(({ kind, qualifiedName }) => (kind === "class" ? qualifiedName : [])));
  for (const symbol of walk.symbols) {
    const [outer = "", member, inner] = symbol.qualifiedName.split(".");
    const id = names.get(outer);
    const isOffered = id === undefined || offered.has(id);
    if (!isOffered && (member === undefined || (inner === undefined && classes.has(outer))))
      symbol.visibility ??= "internal";
  }
}

/** The top level of a script is shared by all the scripts of a page. */
function exportGlobals(walk: Walk): void {
  for (const [name, id] of walk.place.scope.names) {
    walk.shapeAt(walk.exports).members.push(id);
    walk.keys.add(FACT_KEY.global(name));
  }
}

/** A test runs the `beforeEach` and its kin of every suite around it. */
function linkTestsToHooks({ symbols, terms, sites }: Walk): void {
  const tests = [...symbols.entries()].filter(([, { entryPoint }]) => entryPoint === "test");
  for (let id = 0; tests.length > 0 && id < terms.length; id++) {
    const term = terms[id];
    const hook = term?.kind === "function" ? symbols[term.symbol ?? -1] : undefined;
    if (!hook || !TEST_CALLS.hook.test(hook.name)) continue;
    const suite = hook.qualifiedName.slice(0, -hook.name.length);
    for (const [index, { qualifiedName, line }] of tests)
      if (qualifiedName.startsWith(suite)) sites[index]?.push({ kind: "read", term: id, line });
  }
}

/** Only text that could hold a call counts. */
function unparsedIn({ errors, cuts }: SyntaxTree, source: string): UnparsedRegion[] {
  const spans = [...errors, ...cuts].sort((a, b) => a.startLine - b.startLine);
  const lines = spans.length > 0 ? typescriptConventions.withoutProse(source).split("\n") : [];
  let reported = 0;
  return spans.flatMap(({ startLine, endLine }) => {
    const first = Math.max(startLine, reported + 1);
    const text = lines.slice(first - 1, endLine).join("\n");
    const names = [...new Set([...calledWordsOf(text), ...(text.match(/(?<=<)[A-Z]\w*/g) ?? [])])];
    reported = Math.max(reported, endLine);
    return names.length > 0 ? { startLine: first, endLine, names } : [];
  });
}
