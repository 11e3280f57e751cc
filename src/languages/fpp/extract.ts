// Turns the text of one FPP file into facts.

import type { Facts, Span, SymbolFact, SymbolKind, UnparsedRegion } from "../facts.ts";
import { covering } from "../spans.ts";
import { descendantsOfType, type Grammar, type SyntaxNode } from "../syntax.ts";
import type { ConstantUse, FppDetail, Member } from "./members.ts";
import { qualify } from "./names.ts";
import { childIn, mentionOf, spanOf } from "./nodes.ts";
import { type MemberReader, readMember } from "./read-member.ts";
import { isolateErrors, parseModel } from "./recover.ts";

export function extractFpp(text: string, grammar: Grammar): Facts<FppDetail> {
  const { root, isSound } = parseModel(text, grammar);
  if (isSound) return factsOf(root, text, []);
  const { intact, unparsed } = isolateErrors(text, grammar);
  return factsOf(parseModel(intact, grammar).root, text, unparsed);
}

function factsOf(root: SyntaxNode, text: string, unparsed: readonly UnparsedRegion[]): Facts<FppDetail> {
  const endLine = text.replace(/\n$/, "").split("\n").length;
  const symbols: SymbolFact[] = [{ name: "", qualifiedName: "", kind: "file", line: 0, startLine: 1, endLine }];
  const members = readerFor("", symbols).members(root, "");
  const spans = symbols.map(({ startLine, endLine }, index) => ({ startLine, endLine, index }));
  const uses = descendantsOfType(root, "reference").map((reference) => constantUse(reference, spans));
  return { symbols, unparsed, detail: { members, uses } };
}

function readerFor(scope: string, symbols: SymbolFact[]): MemberReader {
  return {
    define(node: SyntaxNode, name: string, kind: SymbolKind): number {
      const line = (childIn(node, "name") ?? node).startLine;
      return symbols.push({ name, qualifiedName: qualify(scope, name), kind, line, ...spanOf(node) }) - 1;
    },
    members(parent: SyntaxNode, name: string): Member[] {
      const reader = readerFor(qualify(scope, name), symbols);
      return parent.children.flatMap((child) => readMember(child, reader) ?? []);
    },
  };
}

function constantUse(reference: SyntaxNode, symbols: readonly (Span & { index: number })[]): ConstantUse {
  let name = reference;
  while (name.parent?.type === "member_expression") name = name.parent;
  const mention = mentionOf(name);
  return { ...mention, user: covering(symbols, mention.line).at(-1)?.index ?? -1 };
}
