// What the gate judges: the change as it was reviewed, from a bundle or from git, and how it has moved since.

import { type AnalysisOptions, analyse, type OpenChange, openChange } from "../../change/open.ts";
import { namesId } from "../../git/ids.ts";
import type { Repository } from "../../git/index.ts";
import type { Boundary } from "../../git/types.ts";
import { loadSettings } from "../../settings/settings.ts";
import type { Store } from "../../store/store.ts";
import { confirmPullRequest, movements } from "../boundary.ts";
import { assertHome, staleness } from "../bundle/check.ts";
import { firstMisstated, type InventoryEntry, inventoryOf } from "../bundle/inventory.ts";
import { FILE_NAMES, type Manifest } from "../bundle/manifest.ts";
import type { Bundle, Damaged } from "../bundle/read.ts";
import { type MappedFile, mapFiles } from "../change-map/change-map.ts";
import { type Guidance, type GuidanceOptions, readGuidance } from "../guidance/guidance.ts";
import { type Feedback, type HostedPullRequest, NO_FEEDBACK, type PullRequest } from "../pull-request.ts";
import type { EarlierReview } from "../verify/earlier.ts";
import type { ReviewRecord } from "./record.ts";

export interface SubjectOptions extends AnalysisOptions, GuidanceOptions {
  readonly record?: ReviewRecord;
  /** With a bundle, these replace what it holds: the discussion may have gone on. */
  readonly pull?: HostedPullRequest;
  readonly feedback?: Feedback;
}

export interface Subject {
  readonly open: OpenChange;
  readonly files: readonly InventoryEntry[];
  /** Only those of a bundle say which tests reach them. */
  readonly mapped: readonly MappedFile[];
  readonly criteria: Criteria;
  readonly pull: PullRequest | undefined;
  readonly feedback: Feedback;
  readonly manifest?: Manifest;
  /** What a bundle holds of the last review. */
  readonly earlier?: EarlierReview;
  /** One sentence for each thing that is no longer as it was reviewed. */
  readonly staleness: readonly string[];
}

interface Criteria extends Pick<Guidance, "uncovered" | "instructions"> {
  readonly commit: string;
  readonly guides: readonly string[];
  readonly exclusions: readonly string[];
}

export async function subjectOfChange(store: Store, repository: Repository, options: SubjectOptions): Promise<Subject> {
  const reviewed = options.record?.head;
  // The findings' lines are those of the head that was reviewed.
  const isBehind =
    reviewed !== undefined &&
    repository.hasCommit(reviewed) &&
    !namesId(reviewed, repository.change(options).boundary.head);
  const asReviewed = isBehind && { head: reviewed, worktree: false, staged: false, patch: undefined };
  const open = await openChange(store, repository, { ...options, ...asReviewed });
  const { change } = open.analysis.comparison;
  if (options.pull && !isBehind) confirmPullRequest(options.pull, change);
  const guidance = readGuidance(repository, change, open.settings, options);
  const { tree, guides, exclusions, uncovered, instructions } = guidance;
  return {
    open,
    files: inventoryOf(change),
    mapped: mapFiles(open.analysis.comparison),
    criteria: {
      commit: tree.id,
      guides: guides.map(({ path }) => path),
      exclusions: exclusions.map(({ path, anchor }) => `${path}#${anchor}`),
      uncovered,
      instructions,
    },
    pull: options.pull,
    feedback: options.feedback ?? NO_FEEDBACK,
    staleness: sinceRecord(options.record, change.boundary, repository.change(options).boundary),
  };
}

export async function subjectOfBundle(
  store: Store,
  repository: Repository,
  { manifest, diffPath, files, changeMap, pull, feedback, earlier }: Bundle,
  options: SubjectOptions,
): Promise<Subject | Damaged> {
  const { head, mergeBase, baseTip: base } = manifest.target;
  assertHome(repository, manifest.target);
  // Uncommitted work, or a commit that a force-push has taken away, lives on in the bundle's diff.
  const frozen = repository.change({
    base: mergeBase,
    ...(repository.hasCommit(head) ? { head } : { patch: diffPath }),
  });
  const misstated = firstMisstated(files, frozen.base, frozen.head);
  if (misstated !== undefined) return { damage: [`${FILE_NAMES.files} and git disagree about ${misstated}.`] };

  const change = { ...frozen, boundary: { base, mergeBase, head } };
  const baseTip = repository.tree(base);
  const settings = await loadSettings(baseTip, options);
  const analysis = await analyse(store, change, settings, options);
  const { guidance, guides, exclusions, uncovered, instructions } = manifest;
  const hostedHead = options.pull?.head ?? head;
  const moved = [
    ...(await staleness(repository, manifest, options)),
    ...sinceRecord(options.record, change.boundary, change.boundary),
    ...(namesId(hostedHead, head) ? [] : movements(change.boundary, { base, mergeBase, head: hostedHead })),
  ];
  return {
    open: { analysis, settings, baseTip },
    files,
    mapped: changeMap.files,
    criteria: {
      commit: guidance.commit,
      guides: guides.map(({ path }) => path),
      exclusions: exclusions.flatMap((exclusion) => ("source" in exclusion ? exclusion.source : [])),
      uncovered,
      instructions,
    },
    pull: options.pull ?? pull,
    feedback: options.feedback ?? feedback,
    manifest,
    earlier,
    staleness: [...new Set(moved)],
  };
}

/** What the record does not name is taken to be what was judged. */
function sinceRecord(record: ReviewRecord | undefined, judged: Boundary, current: Boundary): string[] {
  return movements({ head: record?.head ?? judged.head, mergeBase: record?.mergeBase ?? judged.mergeBase }, current);
}

export function bindingFiles({ guides, instructions }: Criteria): string[] {
  return [...new Set([...guides, ...instructions.flatMap(({ governedBy }) => governedBy)])];
}
