// Findings for the heads of past changes. We have no analyser, and run nothing from the repository.
import { LineDiff } from "../change/line-diff.ts";
import type { Finding } from "../contract/findings.ts";
import type { Repository } from "../git/index.ts";
import { decodeSource, linesOf } from "../languages/text.ts";
import type { Probe, Stack } from "./stacks.ts";
import { productLanguageOf } from "./survey.ts";

export type FindingsAt = (commit: string) => Finding[];

/** Today's findings, each on the line that it had then. One whose line has been written since is left out. */
export function tracedBack(repository: Repository, today: string, findings: readonly Finding[]): FindingsAt {
  return (commit) => {
    const { files } = repository.change({ base: commit, head: today });
    const changed = new Map(files.map((file) => [file.head?.path, { ...file, diff: LineDiff.ofHead(file.hunks) }]));
    return findings.flatMap((finding): Finding | never[] => {
      const file = changed.get(finding.path);
      if (!file) return finding;
      const { base, diff, opaque } = file;
      const { line, endLine } = finding;
      if (!base || opaque || (line && diff.isChanged(line))) return [];
      return { ...finding, path: base.path, line: line && diff.across(line), endLine: endLine && diff.across(endLine) };
    });
  };
}

const PROBE_PREFIX = "probe/";

/** The lines of product code that the stacks' probes match. */
export function probed(repository: Repository, stacks: readonly Stack[]): FindingsAt {
  const probesOf = new Map(stacks.map(({ language, probes }) => [language, probes]));
  const byBlob = new Map<string, Omit<Finding, "path">[]>();
  return (commit) => {
    const tree = repository.tree(commit);
    const sources = [...tree.entries.values()].flatMap((entry) => {
      const probes = probesOf.get(productLanguageOf(entry) ?? "") ?? [];
      return probes.length > 0 ? { ...entry, probes } : [];
    });
    const unseen = sources.filter(({ oid }) => !byBlob.has(oid));
    const contents = tree.read(unseen);
    for (const [index, { oid, probes }] of unseen.entries()) byBlob.set(oid, matches(contents[index], probes));
    return sources.flatMap(({ path, oid }) => byBlob.get(oid)?.map((match) => ({ path, ...match })) ?? []);
  };
}

export function probeId({ id }: Probe): string {
  return PROBE_PREFIX + id;
}

function matches(content: Buffer | undefined, probes: readonly Probe[]): Omit<Finding, "path">[] {
  const text = content && decodeSource(content);
  return linesOf(text ?? "").flatMap((source, index) => {
    const probe = probes.find(({ pattern }) => pattern.test(source));
    return probe ? { line: index + 1, ruleId: probeId(probe), severity: "medium" } : [];
  });
}
