// What some settings would have blocked in a repository's last changes.
import { classify } from "../classify/classify.ts";
import type { ClassifiedFinding } from "../classify/result.ts";
import type { Finding } from "../contract/findings.ts";
import type { DescribedCommit } from "../git/types.ts";
import type { SettingsOptions } from "../settings/settings.ts";
import type { Workspace } from "../store/workspace.ts";
import { DiffreachError } from "../support/errors.ts";
import { probed, probeId, tracedBack } from "./past-findings.ts";
import type { Stack } from "./stacks.ts";

export interface PreviewOptions {
  /** How many changes to try, going back from `HEAD` by first parents. Default: 20. */
  readonly changes?: number;
  /** What the analysers report at `HEAD`. Without them, built-in probes stand in. */
  readonly findings?: readonly Finding[];
  readonly pathPrefixes?: readonly string[];
  readonly onChange?: (progress: { readonly done: number; readonly total: number }) => void;
}

export interface Preview {
  readonly findings: "given" | "probes";
  /** The rule ids of the probes. */
  readonly probes: readonly string[];
  /** How many of the given findings are nowhere at `HEAD`. */
  readonly unplaced: number;
  /** Newest first. */
  readonly changes: readonly PreviewedChange[];
}

export interface PreviewedChange {
  readonly commit: string;
  readonly subject: string;
  readonly status: "complete" | "partial" | "failed";
  /** Why it failed. */
  readonly error?: string;
  /** How many findings were judged. */
  readonly findings: number;
  readonly blockers: readonly ClassifiedFinding[];
}

export const DEFAULT_CHANGES = 20;

export async function preview(
  workspace: Workspace,
  stacks: readonly Stack[],
  settings: SettingsOptions["settings"],
  { changes: count = DEFAULT_CHANGES, findings, pathPrefixes, onChange }: PreviewOptions,
): Promise<Preview> {
  const { repository } = workspace;
  const today = repository.resolveCommit("HEAD");
  // On an empty change, all that `classify` does is to place them.
  const given = findings && (await classify({ workspace, settings, base: today, head: today, findings, pathPrefixes }));
  const findingsAt = given ? tracedBack(repository, today, given.findings.map(asInput)) : probed(repository, stacks);
  const probes = given ? [] : stacks.flatMap((stack) => stack.probes);
  const soundToWrite = new Set(probes.filter(({ isSoundToWrite }) => isSoundToWrite).map(probeId));
  const blocks = ({ tag, rule, ruleId = "" }: ClassifiedFinding): boolean =>
    tag === "must fix" && !(rule === 1 && soundToWrite.has(ruleId));

  const judge = async ({ id: commit, parents: [base], subject }: DescribedCommit): Promise<PreviewedChange> => {
    try {
      const { status, findings } = await classify({
        workspace,
        settings,
        base,
        head: commit,
        findings: findingsAt(commit),
      });
      return { commit, subject, status, findings: findings.length, blockers: findings.filter(blocks) };
    } catch (error) {
      if (!(error instanceof DiffreachError)) throw error;
      return { commit, subject, status: "failed", error: error.message, findings: 0, blockers: [] };
    }
  };

  const commits = repository.lastChanges(today, count);
  const changes: PreviewedChange[] = [];
  // Oldest first, each head is the next base, whose graph is then at hand.
  for (const commit of commits.toReversed()) {
    onChange?.({ done: changes.length, total: commits.length });
    changes.unshift(await judge(commit));
  }
  onChange?.({ done: commits.length, total: commits.length });
  const unplaced = given?.unplaced.length ?? 0;
  return { findings: given ? "given" : "probes", probes: [...new Set(probes.map(probeId))], unplaced, changes };
}

/** Without its verdict. A cause and a trace would have to be traced back too, and are not worth it. */
function asInput(finding: Finding): Finding {
  const { path, line, endLine, ruleId, message, severity, tool, hasFix, secret, properties } = finding;
  return { path, line, endLine, ruleId, message, severity, tool, hasFix, secret, properties };
}
