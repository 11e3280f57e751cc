// A call of a function that only checks is an assertion under another name: `require_owner(request)`.
import type { Guard, Outline } from "../../languages/outline.ts";
import { covering } from "../../languages/spans.ts";
import { lazy, remembered } from "../../support/collections.ts";
import type { Flows } from "../../values/flows.ts";
import { type Code, isSurelyWritten, type Value } from "../../values/value.ts";
import type { BySide, Side } from "../ancestry.ts";
import type { FileSide } from "../comparison.ts";
import { touchedStatements } from "../statements.ts";

/** A check may leave its work to others, this deep. */
const MAX_DEPTH = 2;

/** Both outlines, with such calls on changed lines among their guards. They are looked for when guards are first read. */
export function withCheckingCalls(sides: BySide<FileSide>, flows: BySide<Flows>): BySide<Outline> {
  const found = lazy(() => {
    const kept = new Set(touchedStatements(sides.head).map(({ digest }) => digest));
    const mayHaveLost =
      flows.base.admits(sides.base.path) && touchedStatements(sides.base).some(({ digest }) => !kept.has(digest));
    const base = mayHaveLost ? checkingCallsIn(sides.base, flows.base) : [];
    const head = base.length > 0 ? checkingCallsIn(sides.head, flows.head) : [];
    return { base: withGuards(sides.base, base, flows.base), head: withGuards(sides.head, head, flows.head) };
  });
  const outlineOf = (side: Side): Outline => ({
    ...sides[side].outline,
    get guards() {
      return found()[side].guards;
    },
    get conditions() {
      return found()[side].conditions;
    },
  });
  return { base: outlineOf("base"), head: outlineOf("head") };
}

function checkingCallsIn({ path, diff }: FileSide, flows: Flows): Value[] {
  const known = new Map<Code, boolean>();
  const isCheck = (call: Value, depth: number): boolean => {
    const codes = call.node.isStatement
      ? flows.transfers.crossingsOf(call).map(({ callee }) => flows.files.codeOf(callee))
      : [];
    return codes.length > 0 && codes.every((code) => code && remembered(known, code, () => onlyChecks(code, depth)));
  };
  const onlyChecks = ({ values }: Code, depth: number): boolean => {
    const checks = new Set(
      depth < MAX_DEPTH ? values.filter((it) => it.kind === "call" && isCheck(it, depth + 1)) : [],
    );
    return (checks.size > 0 || values.some(stops)) && !values.some((value) => !checks.has(value) && acts(value));
  };
  const calls = diff.changedSpans.flatMap((span) => flows.files.at(path).writtenOn(span));
  // One that a condition takes is known for an assertion by its name.
  const isBare = ({ kind, code, users }: Value): boolean =>
    kind === "call" && code.line > 0 && users.every((user) => user.kind !== "condition" || user.name === "handler");
  return [...new Set(calls)].filter((call) => isBare(call) && isCheck(call, 0));
}

function stops({ kind, name, control }: Value): boolean {
  return kind === "raise" ? control !== undefined : kind === "condition" && name === "assertion";
}

/** A call in a branch is taken to report the failure: `if (bad) { log(); throw Error(); }`. */
function acts(value: Value): boolean {
  const { kind, node, users, control } = value;
  if (kind === "store" || kind === "emit") return isSurelyWritten(value);
  return node.isStatement === true && control?.name !== "branch" && users.every((user) => user.kind === "output");
}

function withGuards(
  { path, outline }: FileSide,
  calls: readonly Value[],
  flows: Flows,
): Pick<Outline, "guards" | "conditions"> {
  const conditions = [...outline.conditions];
  const guards = calls.map(({ startLine, endLine, code }): Guard => {
    const text = flows.graph.snapshot
      .lines(path)
      .slice(startLine - 1, endLine)
      .join("\n");
    const digest = covering(outline.statements, startLine).at(-1)?.digest ?? text;
    // It holds to the end of the innermost branch around it.
    const around = outline.guards.flatMap(({ kind, controls }) =>
      kind === "branch" ? covering(controls, startLine) : [],
    );
    const last = Math.min(code.endLine, ...around.map((span) => span.endLine));
    const controls = endLine < last ? [{ startLine: endLine + 1, endLine: last }] : [];
    return {
      kind: "assertion",
      startLine,
      endLine,
      digest,
      anyOf: [conditions.push(text.trim().replace(/;$/, ""))],
      controls,
    };
  });
  return { guards: guards.length > 0 ? [...outline.guards, ...guards] : outline.guards, conditions };
}
