// Chooses the commit that a change is compared with: the one asked for, else CI's target, else the default branch.
import { DiffreachError } from "../support/errors.ts";
import { type CiTarget, ciTarget } from "./ci.ts";
import type { History } from "./history.ts";

export interface Ends {
  readonly base: string;
  readonly head: string;
}

/** The commits that the two ends of a change name. */
export function resolveEnds(history: History, baseRevision: string | undefined, headRevision: string): Ends {
  const target = ciTarget(process.env);
  const candidates = baseCandidates(baseRevision, target);
  const [head, ...bases] = history.lookUp([headRevision, ...candidates]);
  if (head === undefined) throw history.unknownRevision(headRevision);

  if (head === target?.testMerge && (baseRevision === undefined || namesTarget(baseRevision, target))) {
    const base = branchSideOfTestMerge(history, head);
    if (base !== undefined) return { base, head };
  }
  const base = bases.find((commit) => commit !== undefined);
  if (base !== undefined) return { base, head };
  throw baseRevision === undefined ? noDefaultBase(history, target) : history.unknownRevision(baseRevision);
}

/** The commit that a base given by the user names. */
export function resolveBase(history: History, revision: string): string {
  const base = history.lookUp(spellings(revision)).find((commit) => commit !== undefined);
  if (base === undefined) throw history.unknownRevision(revision);
  return base;
}

const DEFAULT_BRANCHES = ["main", "master", "trunk", "develop", "devel"];

/** Best first. Branches are spelled out, because a tag of the same short name would win. */
function baseCandidates(revision: string | undefined, target: CiTarget | undefined): string[] {
  if (revision !== undefined) return spellings(revision);
  if (target === undefined) return ["refs/remotes/origin/HEAD", ...DEFAULT_BRANCHES.flatMap(branchRefs)];
  return [...(target.branch ? branchRefs(target.branch) : []), ...(target.commit ? [target.commit] : [])];
}

/** A CI checkout has `origin/main` and no `main`. */
function spellings(revision: string): string[] {
  return [revision, `refs/remotes/origin/${revision}`];
}

function branchRefs(branch: string): string[] {
  return [`refs/remotes/origin/${branch}`, `refs/heads/${branch}`];
}

function namesTarget(revision: string, { branch, commit }: CiTarget): boolean {
  return revision === commit || revision.replace(/^(refs\/remotes\/)?origin\/|^refs\/heads\//, "") === branch;
}

/**
 * The branch as the checkout knows it can be older than the one that was merged into, and comparing with it would
 * blame the pull request for other people's commits.
 */
function branchSideOfTestMerge(history: History, merge: string): string | undefined {
  const [branchSide, changeSide] = history.recordedParents(merge);
  if (branchSide === undefined || changeSide === undefined) return undefined;
  if (history.lookUp([branchSide])[0] !== undefined) return branchSide;
  throw new DiffreachError(
    "this shallow clone has the pull request's merge commit but not its parents",
    `Set the checkout's fetch depth to 2 (\`fetch-depth: 2\`), or run \`git fetch --depth=2 origin ${merge}\`.`,
  );
}

function noDefaultBase(history: History, target: CiTarget | undefined): DiffreachError {
  if (target === undefined) {
    return new DiffreachError(
      `there is no default branch to compare with: none of origin/HEAD, ${DEFAULT_BRANCHES.join(", ")} exists`,
      "Pass --base BRANCH, or record the default with `git remote set-head origin --auto`.",
    );
  }
  const { message, remedy } = history.unknownRevision(target.branch ?? target.commit ?? "");
  return new DiffreachError(`the base comes from ${target.source}, but ${message}`, remedy);
}
