// CI judges a test merge, but a host puts annotations and comments on the request's own last commit.
import { LineDiff } from "../change/line-diff.ts";
import type { Repository } from "../git/index.ts";
import type { Change } from "../git/types.ts";
import { lazy } from "../support/collections.ts";
import type { ClassifiedFinding, Hosted } from "./result.ts";

export function hostedOf(
  repository: Repository,
  change: Change,
  findings: readonly ClassifiedFinding[],
): Hosted | undefined {
  const { mergedHead } = change;
  const disguised = new Set(change.files.flatMap(({ head, disguised }) => (disguised && head ? head.path : [])));
  if (mergedHead === undefined && disguised.size === 0) return undefined;

  const moved = lazy(() => {
    const places = findings.flatMap((finding) => [
      finding,
      ...finding.chain,
      ...(finding.anchor ? [finding.anchor] : []),
    ]);
    const files = mergedHead ? repository.filesSince(mergedHead, change, new Set(places.map(({ path }) => path))) : [];
    return new Map(
      files.map(({ base, head, hunks }) => [head?.path, { path: base?.path, diff: LineDiff.ofHead(hunks) }]),
    );
  });
  return {
    head: mergedHead,
    placeOf: ({ path, line }) => {
      const file = moved().get(path);
      if (!file) return { path, line };
      return file.path === undefined || file.diff.isChanged(line)
        ? undefined
        : { path: file.path, line: file.diff.across(line) };
    },
    showsLines: (path) => !disguised.has(path),
  };
}
