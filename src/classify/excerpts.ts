// The source lines that a report may show beside the verdicts, read only when it asks for them.
import type { Comparison } from "../change/comparison.ts";
import { lazy } from "../support/collections.ts";
import { isWithin } from "../support/folders.ts";
import type { Classification, Excerpts } from "./result.ts";

export function excerptsOf(comparison: Comparison, { findings }: Classification): Excerpts {
  const { base, head, change } = comparison;
  const preload = lazy(() => {
    head.snapshot.preload(
      findings.flatMap(({ anchor, chain }) => [...chain, ...(anchor ? [anchor] : [])]).map(({ path }) => path),
    );
  });
  const changedFiles = lazy(() => new Map(change.files.map((file) => [(file.head ?? file.base)?.path, file])));
  const submodules = lazy(() => [...change.head.entries.values()].filter(({ kind }) => kind === "submodule"));
  return {
    line: (path, line) => {
      preload();
      return head.snapshot.lines(path)[line - 1];
    },
    isAdded: (path, line) => comparison.fileAt(path)?.head?.diff.isChanged(line) ?? false,
    deletedBefore: (path, line) => {
      const file = changedFiles().get(path);
      const hunk = file?.hunks.find(({ headLine, baseCount }) => headLine === line && baseCount > 0);
      if (!file?.base || !hunk) return [];
      return base.snapshot.lines(file.base.path).slice(hunk.baseLine - 1, hunk.baseLine - 1 + hunk.baseCount);
    },
    isInSubmodule: (path) => submodules().some((submodule) => isWithin(path, submodule.path)),
  };
}
