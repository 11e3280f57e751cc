// Finds in a checkout the change that CI names. Commits are believed before branches, which may be stale or a fork's.
import { DiffreachError } from "../support/errors.ts";
import type { CiTarget } from "./ci.ts";
import { branchRefs, type History } from "./history.ts";

export interface Ends {
  readonly base: string;
  readonly head: string;
  /** Present when these are the ends of a pull or merge request. */
  readonly request?: {
    /** Its own last commit, where `head` is a test merge of it and the checkout has both. */
    readonly mergedHead?: string;
    /** Set when `head` does not hold the request. */
    readonly notCheckedOut?: DiffreachError;
  };
}

export function namesTarget(revision: string, { branch, commit }: CiTarget): boolean {
  return revision === commit || revision.replace(/^(refs\/remotes\/)?origin\/|^refs\/heads\//, "") === branch;
}

/** Undefined where the user has named the base, and CI adds nothing to that or is about another repository. */
export function endsInCi(history: History, target: CiTarget, head: string, isBaseGiven: boolean): Ends | undefined {
  const { request } = target;
  const [commit, ownHead, built, remoteBranch, localBranch] = lookUpGiven(history, [
    target.commit,
    request?.head,
    request?.built,
    ...(target.branch ? branchRefs(target.branch) : []),
  ]);
  const isCiRepository = (commit ?? ownHead ?? built) !== undefined;
  if (isBaseGiven && !(request && isCiRepository)) return undefined;

  const merged = request && testMergeEnds(history, target, head, ownHead);
  if (merged) return merged;

  const branch = remoteBranch ?? localBranch;
  const mustHaveCommit = target.commit !== undefined && target.commitIs !== "tip" && isCiRepository;
  const base = commit ? laterBase(history, target, { commit, branch, head }) : mustHaveCommit ? undefined : branch;
  const lacksRequest =
    request?.head === undefined
      ? base === head
      : (isCiRepository || base === head) && (!ownHead || !history.isAncestor(ownHead, head));
  const notCheckedOut = request && lacksRequest ? requestNotCheckedOut(target, head) : undefined;
  if (base === undefined) throw notCheckedOut ?? unknownBase(history, target, mustHaveCommit);
  // Only a fork's branch holds a request that is still open.
  if (!commit && target.commit && ownHead && history.isAncestor(ownHead, base))
    throw unknownBase(history, target, true);
  return { base, head, ...(request && { request: { notCheckedOut } }) };
}

function lookUpGiven(history: History, revisions: readonly (string | undefined)[]): (string | undefined)[] {
  const found = history.lookUp(revisions.filter((revision) => revision !== undefined)).values();
  return revisions.map((revision) => revision && found.next().value);
}

/** The branch may have moved on since the merge was made, or lag behind it. Either would blame other people's commits. */
function testMergeEnds(
  history: History,
  target: CiTarget,
  head: string,
  ownHead: string | undefined,
): Ends | undefined {
  const { request = {} } = target;
  const isNamed = request.isTestMerge === true && head === request.built;
  if (!isNamed && (request.head === undefined || request.head === head)) return undefined;
  const [branchSide, changeSide] = history.recordedParents(head);
  // A workflow can check out the merge by itself, under an event that names another commit.
  if (!isNamed && changeSide !== request.head) return undefined;
  // A fast-forward train rebases the request, and makes no merge commit.
  const named = isNamed && target.commitIs === "base" ? target.commit : changeSide && branchSide;
  if (named === undefined) return undefined;

  const [base, parent] = lookUpGiven(history, [named, named === branchSide ? changeSide : undefined]);
  if (base !== undefined) return { base, head, request: { mergedHead: parent ?? ownHead } };
  if (named !== branchSide) throw unknownBase(history, target, true);
  throw new DiffreachError(
    "this shallow clone has the pull request's merge commit but not its parents",
    `Set the checkout's fetch depth to 2 (\`fetch-depth: 2\`), or run \`git fetch --depth=2 origin ${head}\`.`,
  );
}

/** The branch, for its newer settings, where it only goes on from CI's commit with work that is not the request's. */
function laterBase(
  history: History,
  { commitIs, request }: CiTarget,
  { commit, branch, head }: { commit: string; branch: string | undefined; head: string },
): string {
  if (branch === undefined || branch === commit || commitIs === "base") return commit;
  if (!history.isAncestor(commit, branch)) return commit;
  if (commitIs === "merge base") return history.knownMergeBase(branch, head) === commit ? branch : commit;
  const isForks = request?.fork !== undefined && history.isCloneOf(request.fork);
  return isForks || history.isAncestor(request?.head ?? head, branch) ? commit : branch;
}

function requestNotCheckedOut({ request }: CiTarget, head: string): DiffreachError {
  const wanted = request?.head ?? "COMMIT";
  return new DiffreachError(
    `this build is of a pull request, but ${head.slice(0, 12)}, which is checked out, does not hold its change`,
    `Check out the request's head before the analysers run (\`git fetch origin ${wanted} && git checkout ${wanted}\`), ` +
      "or name the change with --base and --head. On GitHub, the `pull_request` event checks it out by itself.",
  );
}

function unknownBase(history: History, { source, branch, commit }: CiTarget, isCommit: boolean): DiffreachError {
  const { message, remedy } = history.unknownRevision((isCommit ? commit : (branch ?? commit)) ?? "HEAD");
  return new DiffreachError(`the base comes from ${source}, but ${message}`, remedy);
}
