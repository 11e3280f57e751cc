// Which constants of the model have another value than at the base, however they are spelled and wherever they stand.
import { groupBy } from "../../../support/collections.ts";
import type { ChangedLines, ComparedConstant } from "../../framework.ts";
import type { ModelParts } from "../graph/parts.ts";
import { Constants } from "../model/constants.ts";
import { causesOf, fullNameOf, homeOf, type Placed } from "../model/definitions.ts";

/** It leaves out the enumerators, whose users seldom mind their numbers, and what has no counterpart. */
export function compareConstants(head: ModelParts, base: ModelParts, lines: ChangedLines): ComparedConstant[] {
  const [now, then] = [new Constants(head.model.definitions), new Constants(base.model.definitions)];
  const formers = groupBy(base.model.definitions.all("constant"), fullNameOf);
  return head.model.definitions.all("constant").flatMap((constant): ComparedConstant | never[] => {
    const namesakes = formers.get(fullNameOf(constant)) ?? [];
    const former = namesakes.length === 1 ? namesakes[0] : namesakes.find((each) => homeOf(each) === homeOf(constant));
    const symbol = head.symbols.declarationOf(constant);
    if (!former || !symbol || constant.container?.kind === "type") return [];
    const [before, after] = [then.evaluate(former), now.evaluate(constant)];
    if (!before || !after) return [];
    if (before.value === after.value) return { symbol };
    const cause = firstEdited(constant, now, lines);
    return cause ? { symbol, change: { anchor: cause.anchor, source: head.symbols.declarationOf(cause.member) } } : [];
  });
}

/** The nearest of the definitions behind a value that has a changed line. */
function firstEdited(constant: Placed<"constant">, constants: Constants, lines: ChangedLines) {
  const behind = new Set<Placed<"constant" | "expansion">>([constant]);
  for (const member of behind) {
    for (const { path, startLine, endLine } of causesOf(member)) {
      const line = lines.firstTouched(path, startLine, endLine);
      const isOwn = path === member.path && startLine === member.startLine;
      if (line !== undefined) return { anchor: { path, line }, member: (!isOwn && member.expansion?.site) || member };
    }
    if (member.kind === "constant") for (const source of constants.evaluate(member)?.sources ?? []) behind.add(source);
  }
  return undefined;
}
