// A later round of review reports only what is grave, already known, or new since the last round. Verdicts stay as they are.
import type { Analysis } from "../change/analysis.ts";
import { type AnalysisOptions, analyse, type OpenChange } from "../change/open.ts";
import type { Finding } from "../contract/findings.ts";
import type { Repository } from "../git/index.ts";
import type { Change, ChangeOptions } from "../git/types.ts";
import { Graph } from "../graph/graph.ts";
import { scopeOf } from "../settings/rules.ts";
import type { Settings } from "../settings/schema.ts";
import type { Store } from "../store/store.ts";
import { DiffreachError } from "../support/errors.ts";
import { classOf } from "./keys.ts";
import type { PathMapperOptions } from "./paths.ts";
import { placeFindings } from "./placement.ts";
import { type Identity, identify, identifyPrior, matchPrior } from "./prior.ts";
import type { ClassifiedFinding, ReReview } from "./result.ts";
import { judge } from "./rules.ts";

export interface ReReviewOptions {
  /** The head that was last reviewed. */
  readonly since?: string;
  /** The findings of the last review. Those from our own result carry their keys; others are placed at `since`. */
  readonly prior?: readonly Finding[];
}

interface Context {
  readonly store: Store;
  readonly repository: Repository;
  readonly open: OpenChange;
  readonly paths: PathMapperOptions;
}

/** `options.findings` is all that was reported, of which `findings` are those that have a verdict. */
export async function reReview(
  context: Context,
  findings: readonly ClassifiedFinding[],
  options: ReReviewOptions & AnalysisOptions & { readonly findings: readonly Finding[] },
): Promise<{ findings: ClassifiedFinding[]; reReview: ReReview }> {
  const { store, repository, open, paths } = context;
  const { head } = open.analysis.comparison;
  const change = changeSince(repository, options);
  const increment = "why" in change ? undefined : await analyse(store, change, open.settings, options);
  const news = increment ? introducedBy(increment, findings, open.settings) : new Set(findings);

  const reviewed = increment && (await reviewedGraph(context, increment));
  const prior = identifyPrior(options.prior ?? [], reviewed, head, paths);
  const current = identify(options.findings, head, paths);
  const { knownKeys, resolved } = matchPrior(prior, current, (increment ?? open.analysis).comparison);

  const isInScope = (finding: ClassifiedFinding): boolean =>
    finding.tag === "must fix" || news.has(finding) || knownKeys.has(finding.key) || followsUp(finding, prior);
  return {
    findings: findings.map((finding) => ({ ...finding, inScope: isInScope(finding) })),
    reReview: { ...("why" in change ? { since: null, why: change.why } : { since: change.boundary.base }), resolved },
  };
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

function introducedBy(
  increment: Analysis,
  findings: readonly ClassifiedFinding[],
  settings: Settings,
): Set<ClassifiedFinding> {
  const { head, files } = increment.comparison;
  const { placed } = placeFindings(head, findings, { subfolder: "" });
  const isNew = (finding: ClassifiedFinding, index: number): boolean => {
    const question = placed[index];
    const scope = scopeOf(settings, finding);
    // A baseline does not say which commit brought a finding, so any of the new ones may have.
    const isMissingFromBaseline = finding.reason === "not-in-baseline" && files.length > 0;
    return !question || judge(increment, { ...question, scope, isMissingFromBaseline }) !== undefined;
  };
  return new Set(findings.filter(isNew));
}

/** After a rebase or an amended commit, the increment starts at an ancestor of the head that was reviewed. */
async function reviewedGraph({ store, repository, open }: Context, { comparison }: Analysis): Promise<Graph> {
  const { base: since, mergeBase } = comparison.change.boundary;
  return since === mergeBase ? comparison.base : Graph.open(store, repository.tree(since), open.settings);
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
