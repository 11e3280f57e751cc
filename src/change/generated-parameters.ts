// Finds the constructions that a new field breaks, because the class's constructor is generated from its fields.
import type { Place } from "../graph/steps.ts";
import type { Span } from "../languages/facts.ts";
import { conventionsOf } from "../languages/registry.ts";
import type { CodeSymbol } from "../languages/resolver.ts";
import { covers } from "../languages/spans.ts";
import type { Comparison } from "./comparison.ts";

/** The new field, if these lines of `user` construct an old class that now demands an argument for it. */
export function newParameterFor(comparison: Comparison, user: CodeSymbol, span: Span): Place | undefined {
  const { head } = comparison;
  const { isRequiredArgument } = conventionsOf(user.path);
  if (!isRequiredArgument) return undefined;
  for (const { kind, callee: made, line } of head.edgesFrom(user)) {
    const file =
      kind === "construct" && made.kind === "class" && covers(span, line) ? comparison.fileAt(made.path) : undefined;
    if (!file?.formerSelves.has(made)) continue;
    const members =
      file.head?.symbols.filter(({ qualifiedName, name }) => qualifiedName === `${made.qualifiedName}.${name}`) ?? [];
    const lines = head.snapshot.lines(made.path);
    const header = lines.slice(made.startLine - 1, made.line).join("\n");
    const isNew = (field: CodeSymbol): boolean => field.kind === "field" && !file.formerSelves.has(field);
    const field = members.find((one) => isNew(one) && isRequiredArgument(lines[one.line - 1] ?? "", header));
    if (field) return { path: field.path, line: field.line };
  }
  return undefined;
}
