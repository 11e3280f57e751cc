// Finds the guards that controlled a line at the base, and no longer do in that form.

import type { Place } from "../graph/steps.ts";
import { isTestFile } from "../graph/test-code.ts";
import type { Guard } from "../languages/outline.ts";
import { covers } from "../languages/spans.ts";
import { groupBy } from "../support/collections.ts";
import type { ChangedFile, FileSide } from "./comparison.ts";

/** The place at head where such a guard was changed or deleted. A guard that was only added just narrows. */
export function lostGuardOf({ base, head }: ChangedFile, headLine: number): Place | undefined {
  if (!base || !head || head.diff.isChanged(headLine)) return undefined;
  const baseLine = head.diff.across(headLine);
  const before = guardsOn(base, baseLine);
  if (before.length === 0) return undefined;
  // Equal tokens need not be the same check: `if (rc) return rc;` follows each call anew.
  const remaining = groupBy(guardsOn(head, headLine), ({ digest }) => digest);
  const lost = [...groupBy(before, ({ digest }) => digest)].flatMap(([digest, equals]) =>
    equals.length > (remaining.get(digest)?.length ?? 0) ? equals : [],
  );
  if (lost.length === 0) return undefined;

  // An exit is lost, too, when a condition around it changes.
  const causes = lost.flatMap((guard) => [...guardsOn(base, guard.startLine).filter(isBranch), guard]);
  const [touched] = [...lost.filter(isBranch), ...causes].flatMap((guard) => base.diff.firstTouched(guard) ?? []);
  return { path: head.path, line: touched === undefined ? head.diff.nearestHunk(headLine) : base.diff.across(touched) };
}

function guardsOn({ path, outline }: FileSide, line: number): Guard[] {
  // In a test, an assertion checks what came before it; it is not there to protect what follows.
  const ignored = isTestFile(path) ? ["context", "assertion"] : ["context"];
  return outline.guards.filter(
    ({ kind, controls }) => controls.some((span) => covers(span, line)) && !ignored.includes(kind),
  );
}

function isBranch({ kind }: Guard): boolean {
  return kind === "branch";
}
