// A later round of review reports only what is grave, already known, or new since the last round. Verdicts stay as they are.
import { analyse, type OpenChange } from "../change/open.ts";
import { DiffreachError } from "../errors.ts";
import type { Finding } from "../findings.ts";
import type { Repository } from "../git/index.ts";
import type { Change, ChangeOptions } from "../git/types.ts";
import type { Graph } from "../graph/graph.ts";
import type { Store } from "../store/store.ts";
import { classOf, keyOf, symbolNameOf, textProperty } from "./keys.ts";
import type { PathMapperOptions } from "./paths.ts";
import { placeFindings } from "./placement.ts";
import type { ClassifiedFinding, ReReview } from "./result.ts";
import { judge } from "./rules.ts";
import { ruleSettings } from "./triage.ts";

export interface ReReviewOptions {
  /** The head that was last reviewed. */
  readonly since?: string;
  /** The findings of the last review. Those from our own JSON carry their keys; others are placed at `since`. */
  readonly prior?: readonly Finding[];
}

interface Context {
  readonly store: Store;
  readonly repository: Repository;
  readonly open: OpenChange;
  readonly paths: PathMapperOptions;
}

interface Identity {
  readonly finding: Finding;
  readonly key?: string;
  readonly symbol?: string;
}

export async function reReview(
  { store, repository, open, paths }: Context,
  findings: readonly ClassifiedFinding[],
  options: ReReviewOptions & ChangeOptions,
): Promise<{ findings: ClassifiedFinding[]; reReview: ReReview }> {
  const change = changeSince(repository, options);
  const increment = "why" in change ? undefined : await analyse(store, change, open.settings);

  const isNew = new Set<number>();
  if (increment) {
    const { placed } = await placeFindings(increment.comparison.head, findings, { subfolder: "" });
    for (const [i, question] of placed.entries()) {
      const isLineOnly = ruleSettings(open.settings, question.finding.ruleId).scope === "line";
      if (judge(increment, { ...question, isLineOnly })) isNew.add(i);
    }
  }

  const prior = await identify(increment?.comparison.base ?? open.analysis.comparison.head, options.prior ?? [], paths);
  const priorKeys = new Set(prior.map(({ key }) => key));
  const keys = new Set<string | undefined>(findings.map(({ key }) => key));
  return {
    findings: findings.map((finding, i) => {
      const isKept = finding.tag === "must fix" || priorKeys.has(finding.key) || followsUp(finding, prior);
      return { ...finding, inScope: !increment || isKept || isNew.has(i) };
    }),
    reReview: {
      ...("why" in change ? { since: null, why: change.why } : { since: change.boundary.base }),
      resolved: prior.filter(({ key }) => !keys.has(key)).map(({ finding }) => finding),
    },
  };
}

async function identify(graph: Graph, prior: readonly Finding[], paths: PathMapperOptions): Promise<Identity[]> {
  const { placed, unplaced } = await placeFindings(graph, prior, paths);
  return [
    ...placed.map((one) => ({
      finding: one.finding,
      key: textProperty(one.finding, "key") ?? keyOf(graph, one),
      symbol: symbolNameOf(graph, one),
    })),
    ...unplaced.map(({ why: _, candidates: __, ...finding }) => ({ finding, key: textProperty(finding, "key") })),
  ];
}

function changeSince(repository: Repository, options: ReReviewOptions & ChangeOptions): Change | { why: string } {
  const { since, head, worktree, staged, patch } = options;
  if (since === undefined) return { why: "no last reviewed head was given" };
  if (patch !== undefined) return { why: "a patch has no history to compare with" };
  if (!repository.hasCommit(since)) return { why: `the last reviewed head ${since} is gone, as after a force push` };
  try {
    return repository.change({ base: since, head, worktree, staged });
  } catch (error) {
    if (error instanceof DiffreachError) return { why: error.message };
    throw error;
  }
}

/** Another kind of fault where one was reported before suggests a fix that went wrong. */
function followsUp(finding: ClassifiedFinding, prior: readonly Identity[]): boolean {
  return prior.some(
    (earlier) =>
      earlier.finding.path === finding.path &&
      earlier.symbol === (finding.symbol ?? undefined) &&
      classOf(earlier.finding) !== classOf(finding),
  );
}
