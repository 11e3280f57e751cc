// Turns the text of one FPP file into facts.
import type { Node } from "web-tree-sitter";
import type { Facts, SymbolFact, SymbolKind, UnparsedRegion } from "../facts.ts";
import type { Grammar } from "../syntax.ts";
import type { ConstantUse, FppDetail, Member } from "./members.ts";
import { qualify } from "./names.ts";
import { mentionOf, spanOf } from "./nodes.ts";
import { type MemberReader, readMember } from "./read-member.ts";
import { isolateErrors } from "./recover.ts";

export function extractFpp(text: string, grammar: Grammar): Facts<FppDetail> {
  const facts = grammar.parse(text, (root) => (root.hasError ? undefined : factsOf(root, text, [])));
  if (facts) return facts;
  const { intact, unparsed } = isolateErrors(text, grammar);
  return grammar.parse(intact, (root) => factsOf(root, text, unparsed));
}

function factsOf(root: Node, text: string, unparsed: readonly UnparsedRegion[]): Facts<FppDetail> {
  const endLine = text.replace(/\n$/, "").split("\n").length;
  const symbols: SymbolFact[] = [{ name: "", qualifiedName: "", kind: "file", line: 0, startLine: 1, endLine }];
  const members = readerFor("", symbols).members(root, "");
  const uses = root.descendantsOfType("reference").map((reference) => constantUse(reference, symbols));
  return { symbols, unparsed, detail: { members, uses } };
}

function readerFor(scope: string, symbols: SymbolFact[]): MemberReader {
  return {
    define(node: Node, name: string, kind: SymbolKind): number {
      const line = (node.childForFieldName("name") ?? node).startPosition.row + 1;
      return symbols.push({ name, qualifiedName: qualify(scope, name), kind, line, ...spanOf(node) }) - 1;
    },
    members(parent: Node, name: string): Member[] {
      const reader = readerFor(qualify(scope, name), symbols);
      return parent.namedChildren.flatMap((child) => readMember(child, reader) ?? []);
    },
  };
}

function constantUse(reference: Node, symbols: readonly SymbolFact[]): ConstantUse {
  let name = reference;
  while (name.parent?.type === "member_expression") name = name.parent;
  const mention = mentionOf(name);
  const user = symbols.findLastIndex(({ startLine, endLine }) => startLine <= mention.line && mention.line <= endLine);
  return { ...mention, user };
}
