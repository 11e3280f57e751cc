// The protections that a hunk took from code that is still there.

import type { ChangedFile, FileSide } from "../../change/comparison.ts";
import { innermostSymbol } from "../../graph/enclosing.ts";
import type { GuardKind } from "../../languages/guards.ts";
import type { Guard, Statement } from "../../languages/outline.ts";
import { covering, overlapping } from "../../languages/spans.ts";
import { shortened } from "../../support/abridge.ts";
import { countWhile, uniqueBy } from "../../support/collections.ts";
import type { HunkSide, HunkSides } from "./sides.ts";

export interface DeletedGuard {
  readonly kind: GuardKind;
  /** At the merge base. */
  readonly line: number;
  readonly source: string;
  /** The hunk has a new guard, so this one may have been reworded rather than dropped. */
  readonly isReplaced: boolean;
}

const MAX_SOURCE_LENGTH = 160;

export function deletedGuardsLookup({ base, head, formerSelves }: ChangedFile): (sides: HunkSides) => DeletedGuard[] {
  if (!base || !head) return () => [];
  // A guard that moved to another hunk still stands.
  const standing = new Set(
    head.outline.guards.filter((guard) => head.diff.firstTouched(guard) !== undefined).map(keyOf),
  );
  const survivors = new Set(formerSelves.values());
  const isGone = (guard: Guard): boolean => {
    const owner = innermostSymbol(base.symbols, guard.startLine);
    return (owner === undefined || owner.kind === "file" || survivors.has(owner)) && !standing.has(keyOf(guard));
  };
  return (sides) => {
    const [before, after] = [guardsIn(base, sides.base), guardsIn(head, sides.head)];
    const rewritten = new Set(sides.head.statements.map(({ digest }) => digest));
    const survives = ({ startLine, digest }: Statement): boolean =>
      /\w/.test(sides.base.fileLines[startLine - 1] ?? "") &&
      (!base.diff.isChanged(startLine) || rewritten.has(digest));
    // A branch that went together with its body protected nothing that remains.
    const lost = before.filter((guard) => isGone(guard) && controlsAny(guard, base, survives));
    const known = new Set(before.map(keyOf));
    return describe(
      lost,
      before,
      sides,
      after.some((guard) => !known.has(keyOf(guard))),
    );
  };
}

function describe(
  lost: readonly Guard[],
  before: readonly Guard[],
  sides: HunkSides,
  isReplaced: boolean,
): DeletedGuard[] {
  const branches = before.flatMap((guard) =>
    guard.kind === "branch" ? guard.controls.map((span) => ({ ...span, guard })) : [],
  );
  const described = lost.map((guard): DeletedGuard => {
    // Of `if (!p) return;`, the condition says more than the exit.
    const branch = guard.kind === "exit" ? covering(branches, guard.startLine).at(-1)?.guard : undefined;
    const line = (branch ?? guard).startLine;
    const source = shortened((sides.base.fileLines[line - 1] ?? "").trim(), MAX_SOURCE_LENGTH);
    return { kind: guard.kind, line, source, isReplaced };
  });
  return uniqueBy(described, ({ line }) => line).sort((a, b) => a.line - b.line);
}

function guardsIn({ outline }: FileSide, { span }: HunkSide): Guard[] {
  return overlapping(outline.guards, span).filter(({ kind }) => kind !== "context");
}

function keyOf({ kind, digest }: Guard): string {
  return `${kind} ${digest}`;
}

function controlsAny(
  { controls }: Guard,
  { outline: { statements } }: FileSide,
  passes: (statement: Statement) => boolean,
): boolean {
  const countUpTo = (line: number): number => countWhile(statements, ({ startLine }) => startLine <= line);
  return controls.some(({ startLine, endLine }) => {
    for (let i = countUpTo(startLine - 1), end = countUpTo(endLine); i < end; i++)
      if (passes(statements[i] as Statement)) return true;
    return false;
  });
}
