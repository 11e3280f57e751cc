// The source lines that a report may show beside the verdicts, read only when it asks for them.

import type { Comparison } from "../change/comparison.ts";
import type { Repository } from "../git/index.ts";
import { conventionsOf } from "../languages/registry.ts";
import { lazy } from "../support/collections.ts";
import { isWithin } from "../support/folders.ts";
import { hostedOf } from "./hosted.ts";
import type { Classification, Excerpts } from "./result.ts";
import { HIDDEN_LINE, Secrets } from "./secrets.ts";

export function excerptsOf(repository: Repository, comparison: Comparison, { findings }: Classification): Excerpts {
  const { base, head, change } = comparison;
  const preload = lazy(() => {
    head.snapshot.preload(
      findings.flatMap(({ anchor, chain }) => [...chain, ...(anchor ? [anchor] : [])]).map(({ path }) => path),
    );
  });
  const changedFiles = lazy(() => new Map(change.files.map((file) => [(file.head ?? file.base)?.path, file])));
  const submodules = lazy(() => [...change.head.entries.values()].filter(({ kind }) => kind === "submodule"));
  const secrets = lazy(() => new Secrets(findings, (path) => head.snapshot.lines(path)));
  return {
    line: (path, line) => {
      preload();
      const text = head.snapshot.lines(path)[line - 1];
      return text && secrets().shown(path, line, text);
    },
    isAdded: (path, line) => comparison.fileAt(path)?.head?.diff.isChanged(line) ?? false,
    deletedBefore: (path, line) => {
      const file = changedFiles().get(path);
      const hunk = file?.hunks.findLast(({ headLine, baseCount }) => headLine <= line && baseCount > 0);
      if (!file?.base || !hunk) return [];
      // An anchor stands on code, so past any comments and empty lines.
      if (firstCodeIn(path, head.snapshot.lines(path).slice(hunk.headLine - 1, line - 1)) >= 0) return [];
      const lines = base.snapshot.lines(file.base.path).slice(hunk.baseLine - 1, hunk.baseLine - 1 + hunk.baseCount);
      const deleted = lines.slice(Math.max(0, firstCodeIn(path, lines)));
      // What a secret replaced is likely the one before it.
      const replacing = Array.from({ length: hunk.headCount }, (_, index) => hunk.headLine + index);
      const isSecret = replacing.some((added) => secrets().holds(path, added));
      return deleted.map((text) => (isSecret ? HIDDEN_LINE : secrets().masked(text)));
    },
    isInSubmodule: (path) => submodules().some((submodule) => isWithin(path, submodule.path)),
    hosted: hostedOf(repository, change, findings),
  };
}

function firstCodeIn(path: string, lines: readonly string[]): number {
  const code = conventionsOf(path).withoutProse(lines.join("\n"));
  return code.split("\n").findIndex((line) => line.trim() !== "");
}
