// Chooses the commit that a change is compared with: the one asked for, else CI's target, else the default branch.
import { DiffreachError } from "../support/errors.ts";
import { ciTarget } from "./ci.ts";
import { type Ends, endsInCi, namesTarget } from "./ci-ends.ts";
import { branchRefs, type History } from "./history.ts";

/** The commits that the two ends of a change name. */
export function resolveEnds(history: History, baseRevision: string | undefined, headRevision: string): Ends {
  const candidates = baseRevision === undefined ? DEFAULT_REFS : spellings(baseRevision);
  const [head, ...bases] = history.lookUp([headRevision, ...candidates]);
  if (head === undefined) throw history.unknownRevision(headRevision);

  const target = ciTarget(process.env);
  if (target && (baseRevision === undefined || namesTarget(baseRevision, target))) {
    const ends = endsInCi(history, target, head, baseRevision !== undefined);
    if (ends) return ends;
  }
  const base = bases.find((commit) => commit !== undefined);
  if (base !== undefined) return { base, head };
  if (baseRevision !== undefined) throw history.unknownRevision(baseRevision);
  throw new DiffreachError(
    `there is no default branch to compare with: none of origin/HEAD, ${DEFAULT_BRANCHES.join(", ")} exists`,
    "Pass --base BRANCH, or record the default with `git remote set-head origin --auto`.",
  );
}

/** The commit that a base given by the user names. */
export function resolveBase(history: History, revision: string): string {
  const base = history.lookUp(spellings(revision)).find((commit) => commit !== undefined);
  if (base === undefined) throw history.unknownRevision(revision);
  return base;
}

const DEFAULT_BRANCHES = ["main", "master", "trunk", "develop", "devel"];
const DEFAULT_REFS = ["refs/remotes/origin/HEAD", ...DEFAULT_BRANCHES.flatMap(branchRefs)];

/** A CI checkout has `origin/main` and no `main`. */
function spellings(revision: string): string[] {
  return [revision, `refs/remotes/origin/${revision}`];
}
