// A reviewer can see what no graph holds: a form that lost its default breaks the template that shows it.
// So a finding may name its `cause`. We check that the place did change, and take the rest on the reviewer's word.
import type { Analysis } from "../change/analysis.ts";
import type { Finding } from "../contract/findings.ts";
import type { Place } from "../graph/steps.ts";
import { listed } from "../support/abridge.ts";

/** Undefined if the change left that place alone. A deleted file has no line at head to be the anchor. */
export function changedCause(
  { comparison, cosmetics }: Analysis,
  { path, line, endLine = line }: NonNullable<Finding["cause"]>,
): { anchor?: Place; isCosmetic?: boolean } | undefined {
  const file = comparison.fileAt(path);
  if (!file?.head) return comparison.placeAtHead({ path, line }) ? undefined : {};
  if (file.isOpaque) return { anchor: { path, line } };
  const span = { startLine: line, endLine };
  const added = comparison.firstAdded(path, span);
  if (added !== undefined) return { anchor: { path, line: added }, isCosmetic: cosmetics.isCosmetic(path, span) };
  // Either neighbour of a deletion stands for it.
  const gap = file.head.diff.firstGap({ startLine: line, endLine: endLine + 1 });
  const last = Math.max(comparison.head.snapshot.lines(path).length, 1);
  return gap === undefined ? undefined : { anchor: { path, line: Math.min(gap, last) } };
}

/** A mistyped cause must not clear a finding in silence. */
export function notesOnCauses(analysis: Analysis, findings: readonly Finding[]): string[] {
  const idle = findings.flatMap(({ cause }) =>
    cause && !changedCause(analysis, cause) ? `${cause.path}:${cause.line}` : [],
  );
  if (idle.length === 0) return [];
  return [
    `The change does not touch ${listed([...new Set(idle)])}, which a finding gives as its cause. ` +
      "Name an added line at head, or the line after a deletion.",
  ];
}
