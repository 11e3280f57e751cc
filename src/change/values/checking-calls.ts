// A call of a function that only checks is an assertion under another name: `require_owner(request)`.
import type { Guard, Outline } from "../../languages/outline.ts";
import { covering } from "../../languages/spans.ts";
import { lazy } from "../../support/collections.ts";
import type { Flows } from "../../values/flows.ts";
import type { Value } from "../../values/value.ts";
import type { BySide, Side } from "../ancestry.ts";
import type { FileSide } from "../comparison.ts";
import { touchedStatements } from "../statements.ts";
import { Checkers } from "./checkers.ts";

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
  const calls = diff.changedSpans.flatMap((span) => flows.files.at(path).writtenOn(span));
  // One that a condition takes is known for an assertion by its name.
  const isBare = ({ kind, code, users }: Value): boolean =>
    kind === "call" && code.line > 0 && users.every((user) => user.kind !== "condition" || user.name === "handler");
  const checkers = new Checkers(flows);
  const isLibraryCheck = (call: Value) => call.node.isStatement && flows.library.sinkAt(call)?.kind === "assertion";
  return [...new Set(calls)].filter((call) => isBare(call) && (checkers.isCheck(call) || isLibraryCheck(call)));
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
