// The protections that a hunk took from code that is still there.
import type { ChangedFile, FileSide } from "../../change/comparison.ts";
import { innermostSymbol } from "../../graph/enclosing.ts";
import type { GuardKind } from "../../languages/guards.ts";
import type { Guard } from "../../languages/outline.ts";
import { covers, overlaps } from "../../languages/spans.ts";
import { uniqueBy } from "../../support/collections.ts";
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

export function deletedGuards({ base, head, formerSelves }: ChangedFile, sides: HunkSides): DeletedGuard[] {
  if (!base || !head) return [];
  const [before, after] = [guardsIn(base, sides.base), guardsIn(head, sides.head)];
  // A guard that moved to another hunk still stands.
  const standing = head.outline.guards.filter((guard) => head.diff.firstTouched(guard) !== undefined);
  const survivors = new Set(formerSelves.values());
  const lost = before.filter((guard) => {
    const owner = innermostSymbol(base.symbols, guard.startLine);
    const isOwnerGone = owner !== undefined && owner.kind !== "file" && !survivors.has(owner);
    return !isOwnerGone && !hasTwin(guard, standing) && controlsSurvivingCode(guard, base, sides);
  });
  const isReplaced = after.some((guard) => !hasTwin(guard, before));
  const described = lost.map((guard): DeletedGuard => {
    // Of `if (!p) return;`, the condition says more than the exit.
    const branch = guard.kind === "exit" ? before.findLast((other) => isBranchAround(other, guard)) : undefined;
    const line = (branch ?? guard).startLine;
    const source = (sides.base.fileLines[line - 1] ?? "").trim().slice(0, MAX_SOURCE_LENGTH);
    return { kind: guard.kind, line, source, isReplaced };
  });
  return uniqueBy(described, ({ line }) => line).sort((a, b) => a.line - b.line);
}

function guardsIn({ outline }: FileSide, { span }: HunkSide): Guard[] {
  return outline.guards.filter((guard) => guard.kind !== "context" && overlaps(guard, span));
}

function hasTwin(guard: Guard, others: readonly Guard[]): boolean {
  return others.some(({ kind, digest }) => kind === guard.kind && digest === guard.digest);
}

function isBranchAround({ kind, controls }: Guard, { startLine }: Guard): boolean {
  return kind === "branch" && controls.some((span) => covers(span, startLine));
}

/** A branch that went together with its body protected nothing that remains. */
function controlsSurvivingCode({ controls }: Guard, base: FileSide, sides: HunkSides): boolean {
  const rewritten = new Set(sides.head.statements.map(({ digest }) => digest));
  return base.outline.statements.some(
    ({ startLine, digest }) =>
      controls.some((span) => covers(span, startLine)) &&
      /\w/.test(sides.base.fileLines[startLine - 1] ?? "") &&
      (!base.diff.isChanged(startLine) || rewritten.has(digest)),
  );
}
