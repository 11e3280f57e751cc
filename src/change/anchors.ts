// The changed line to blame for something that the base declared, and the head does not.
import type { Place } from "../graph/steps.ts";
import { spanOf } from "../languages/spans.ts";
import { preferring } from "../support/collections.ts";
import type { Comparison } from "./comparison.ts";

/** The edit at the first of these places of the base that has one, else the nearest in their files, else any in code. */
export function editNear(comparison: Comparison, places: readonly Place[]): Place | undefined {
  const { files, product } = comparison;
  const edits = places.flatMap(({ path, line }) => {
    const { base, head } = comparison.fileFrom(path) ?? {};
    if (!base?.symbols.length || !head) return [];
    const anchor = { path: head.path, line: head.diff.nearestHunk(base.diff.across(line)) };
    return { anchor, isOnIt: base.diff.firstTouched(spanOf(line)) !== undefined };
  });
  const [other] = files.flatMap(({ head }) =>
    head?.symbols.length && product.hasFile(head.path) ? { path: head.path, line: head.diff.nearestHunk(1) } : [],
  );
  const [first] = places.map(({ path, line }) => ({ path, line }));
  return preferring(edits, ({ isOnIt }) => isOnIt)[0]?.anchor ?? other ?? first;
}
