// Finds the guards that controlled a line at the base, and no longer do in that form.
//
// Each of n early exits controls the rest of its function, so listing the guards of every line would take n² steps.
// Instead, one sweep for each digest finds the lines that have fewer such guards than they had.

import type { Place } from "../graph/steps.ts";
import { isTestFile } from "../graph/test-code.ts";
import type { Span } from "../languages/facts.ts";
import type { Guard } from "../languages/outline.ts";
import { covering, covers, overlapping } from "../languages/spans.ts";
import { groupBy, lazy, remembered, unique } from "../support/collections.ts";
import type { Comparison, FileSide } from "./comparison.ts";
import { uncaughtLines } from "./narrowed-handlers.ts";
import { isAppliedElsewhere } from "./starts/authentication.ts";

export class LostGuards {
  readonly #comparison: Comparison;
  readonly #anchors = new Map<string, ReadonlyMap<number, Place>>();

  constructor(comparison: Comparison) {
    this.#comparison = comparison;
  }

  /** The place at head where a guard of this untouched line was changed or deleted. One that was added just narrows. */
  at(path: string, line: number): Place | undefined {
    return this.linesIn(path).get(line);
  }

  /** Those of the files that may have such lines. */
  paths(): readonly string[] {
    return unique([...this.#comparison.files.flatMap(({ head }) => head?.path ?? []), ...this.#uncaught().keys()]);
  }

  /** The untouched lines of a file at head that lost a guard, each with its anchor. */
  linesIn(path: string): ReadonlyMap<number, Place> {
    return remembered(this.#anchors, path, () => {
      const anchors = new Map<number, Place>();
      for (const { startLine, endLine, anchor } of this.#uncaught().get(path) ?? [])
        for (let line = startLine; line <= endLine; line++) anchors.set(line, anchor);
      const { base, head } = this.#comparison.fileAt(path) ?? {};
      if (!base || !head) return anchors;
      const losses = lossesOf(base, head).filter(({ guard }) => !this.#hasMoved(guard, base, head));
      for (const [line, anchor] of anchorsOf(losses, base, head)) anchors.set(line, { path, line: anchor });
      return anchors;
    });
  }

  /** Whether a handler of the line reads as it did, and catches less. */
  isUncaught(path: string, line: number): boolean {
    return (
      this.#uncaught()
        .get(path)
        ?.some((span) => covers(span, line)) ?? false
    );
  }

  readonly #uncaught = lazy(() => groupBy(uncaughtLines(this.#comparison), ({ path }) => path));

  /** From a view's decorator to the table of its routes, or to the settings. */
  #hasMoved({ startLine, endLine }: Guard, base: FileSide, head: FileSide): boolean {
    const comparison = this.#comparison;
    const former = covering(base.symbols, startLine).find(({ line }) => line > endLine);
    const view = former && head.symbols.find((symbol) => comparison.formerSelf(symbol) === former);
    const decorator = () =>
      comparison.base.snapshot
        .lines(base.path)
        .slice(startLine - 1, endLine)
        .join();
    return view !== undefined && isAppliedElsewhere(comparison, view, decorator());
  }
}

/** Lines at head that a guard of the base controlled, and that now have fewer guards like it. */
interface Loss {
  readonly guard: Guard;
  readonly spans: readonly Span[];
}

function lossesOf(base: FileSide, head: FileSide): Loss[] {
  const atHead = ({ controls }: Guard): Span[] =>
    controls.map(({ startLine, endLine }) => ({
      startLine: base.diff.across(startLine),
      endLine: base.diff.across(endLine + 1) - 1,
    }));
  const guards = guardsOf(base);
  const remaining = groupBy(guardsOf(head), ({ digest }) => digest);
  // Equal tokens need not be the same check: `if (rc) return rc;` follows each call anew. So they are counted.
  const shortfalls = new Map<string, Span[]>();
  for (const [digest, equals] of groupBy(guards, ({ digest }) => digest)) {
    const after = remaining.get(digest)?.flatMap(({ controls }) => controls) ?? [];
    shortfalls.set(digest, coveredMoreOften(equals.flatMap(atHead), after));
  }
  return guards.flatMap((guard) => {
    const shortfall = shortfalls.get(guard.digest) ?? [];
    const spans = atHead(guard).flatMap((own) => overlapping(shortfall, own).map((span) => intersection(own, span)));
    return spans.length > 0 ? { guard, spans } : [];
  });
}

/** Those that protect the lines which they control. */
export function guardsOf({ path, outline }: FileSide): Guard[] {
  // In a test, an assertion checks what came before it; it is not there to protect what follows.
  const ignored = isTestFile(path) ? ["context", "assertion"] : ["context"];
  return outline.guards.filter(({ kind }) => !ignored.includes(kind));
}

/** The lines that more of `these` cover than of `those`. */
function coveredMoreOften(these: readonly Span[], those: readonly Span[]): Span[] {
  const steps = new Map<number, number>();
  const add = ({ startLine, endLine }: Span, count: number): void => {
    steps.set(startLine, (steps.get(startLine) ?? 0) + count);
    steps.set(endLine + 1, (steps.get(endLine + 1) ?? 0) - count);
  };
  for (const span of these) add(span, 1);
  for (const span of those) add(span, -1);
  const spans: Span[] = [];
  let [surplus, startLine] = [0, 0];
  for (const [line, step] of [...steps].sort(([a], [b]) => a - b)) {
    if (surplus <= 0) startLine = line;
    else if (surplus + step <= 0) spans.push({ startLine, endLine: line - 1 });
    surplus += step;
  }
  return spans;
}

/** A line blames its first lost branch that was edited; else an edit to another lost guard; else the nearest hunk. */
function anchorsOf(losses: readonly Loss[], base: FileSide, head: FileSide): Map<number, number> {
  const editedBranches = base.outline.guards.flatMap((guard) => {
    const edit = guard.kind === "branch" ? base.diff.firstTouched(guard) : undefined;
    return edit === undefined ? [] : guard.controls.map((span) => ({ ...span, edit }));
  });
  const anchors = new Map<number, number>();
  const unclaimed = new UnclaimedLines();
  const blame = (editOf: (guard: Guard) => number | undefined): void => {
    for (const { guard, spans } of losses) {
      const edit = editOf(guard);
      if (edit === undefined) continue;
      for (const line of unclaimed.claim(spans)) anchors.set(line, base.diff.across(edit));
    }
  };
  blame((guard) => (guard.kind === "branch" ? base.diff.firstTouched(guard) : undefined));
  // An exit is lost, too, when a condition around it changes.
  blame((guard) => covering(editedBranches, guard.startLine)[0]?.edit ?? base.diff.firstTouched(guard));
  for (const line of unclaimed.claim(losses.flatMap(({ spans }) => spans)))
    anchors.set(line, head.diff.nearestHunk(line));
  return new Map([...anchors].filter(([line]) => !head.diff.isChanged(line)));
}

/** Gives out each line once, and skips a run of claimed lines in nearly one step, as in union-find. */
class UnclaimedLines {
  readonly #next = new Map<number, number>();

  *claim(spans: readonly Span[]): Generator<number> {
    for (const { startLine, endLine } of spans) {
      for (let line = this.#from(startLine); line <= endLine; line = this.#from(line)) {
        this.#next.set(line, line + 1);
        yield line;
      }
    }
  }

  #from(start: number): number {
    let line = start;
    for (let next = this.#next.get(line); next !== undefined; next = this.#next.get(line)) {
      const further = this.#next.get(next) ?? next;
      this.#next.set(line, further);
      line = further;
    }
    return line;
  }
}

function intersection(a: Span, b: Span): Span {
  return { startLine: Math.max(a.startLine, b.startLine), endLine: Math.min(a.endLine, b.endLine) };
}
