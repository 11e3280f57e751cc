// The statements of a file and the guards that control them, as its language's `statements.scm` captures them.
// Comparing two outlines tells a changed statement from a reformatted one, and finds the guards that a change removed.
//
// Captures:
//   @statement               a simple statement, a condition, or an entry of a list
//   @head with @body         a declarator or loop header: the node up to its body
//   @comment, @literal       text that is no token, and text that is one token whatever it holds
//   @binding                 a name that an import or a local declaration brings in
//   and those that guards.ts lists
import type { Node, QueryMatch } from "web-tree-sitter";
import type { Span } from "./facts.ts";
import { extractGuards, type Guard } from "./guards.ts";
import type { Language } from "./language.ts";
import type { Grammar } from "./syntax.ts";
import { type Extent, extentOf, headOf, Tokens } from "./tokens.ts";

/** Part of the key of stored outlines: raise it whenever the same text would get another. */
export const OUTLINE_VERSION = 1;

export interface Outline {
  /** By first line, outer before inner. Every line that has a token is covered. */
  readonly statements: readonly Statement[];
  readonly guards: readonly Guard[];
  readonly bindings: readonly { readonly name: string; readonly line: number }[];
}

export interface Statement extends Span {
  /** Equal for equal tokens, whatever the layout and comments. */
  readonly digest: string;
}

export const NO_OUTLINE: Outline = { statements: [], guards: [], bindings: [] };

export function extractOutline(text: string, language: Language, grammar: Grammar): Outline {
  return grammar.parse(language.mask?.(text) ?? text, (root) => {
    const matches = grammar.query("statements").matches(root).map(byCaptureName);
    const captured = (name: string): Node[] => matches.flatMap((match) => match[name] ?? []);
    const tokens = new Tokens(text, captured("comment"), captured("literal"));
    const extents = [
      ...captured("statement").map(extentOf),
      ...captured("condition").map(extentOf),
      ...matches.flatMap(({ head, body }) => (head && body ? headOf(head, body) : [])),
    ];
    return {
      statements: statementsOf(extents, tokens),
      guards: extractGuards(matches, root, tokens),
      bindings: captured("binding").map((node) => ({ name: node.text, line: node.startPosition.row + 1 })),
    };
  });
}

function byCaptureName(match: QueryMatch): Partial<Record<string, Node>> {
  return Object.fromEntries(match.captures.map(({ name, node }) => [name, node]));
}

function statementsOf(extents: readonly Extent[], tokens: Tokens): Statement[] {
  const distinct = new Map(extents.map((extent) => [`${extent.start}-${extent.end}`, extent]));
  const captured = [...distinct.values()].sort((a, b) => a.start - b.start || b.end - a.end);
  const statements = captured.flatMap((extent) => tokens.describe(extent) ?? []);
  const covered = new Set<number>();
  let coveredUpTo = 0;
  for (const { startLine, endLine } of statements) {
    for (let line = Math.max(startLine, coveredUpTo + 1); line <= endLine; line++) covered.add(line);
    coveredUpTo = Math.max(coveredUpTo, endLine);
  }
  // What no pattern claims, such as a lone brace or an access specifier, stands for itself.
  const rest = tokens.lineExtents().flatMap((extent, i) => (covered.has(i + 1) ? [] : (tokens.describe(extent) ?? [])));
  return [...statements, ...rest].sort((a, b) => a.startLine - b.startLine);
}
