// Reads from the variables of a continuous-integration service what the running build is to be compared with.
import { readFileSync } from "node:fs";

export interface CiTarget {
  /** The variable that told us, for messages. */
  readonly source: string;
  /** The branch that the change is to be merged into. */
  readonly branch?: string;
  /** A commit of that branch, for checkouts that have the history but not the branch. */
  readonly commit?: string;
  /** A commit that the service made by merging the change into the branch. Its first parent is on the branch. */
  readonly testMerge?: string;
}

export function ciTarget(variables: NodeJS.ProcessEnv): CiTarget | undefined {
  return gitHubTarget(variables) ?? gitLabTarget(variables) ?? azureTarget(variables) ?? otherTarget(variables);
}

const TEST_MERGE_REF = /^refs\/pull\/\d+\/merge$/;

/** Gitea and Forgejo set the same variables. */
function gitHubTarget(variables: NodeJS.ProcessEnv): CiTarget | undefined {
  const event = readEvent(variables.GITHUB_EVENT_PATH);
  if (variables.GITHUB_BASE_REF) {
    const testMerge = TEST_MERGE_REF.test(variables.GITHUB_REF ?? "") ? variables.GITHUB_SHA : undefined;
    const commit = commitId(event?.pull_request?.base?.sha);
    return { source: "GITHUB_BASE_REF", branch: variables.GITHUB_BASE_REF, commit, testMerge };
  }
  // Compared with itself, a push to the default branch would introduce nothing.
  const pushedToDefault = event?.ref === `refs/heads/${event?.repository?.default_branch}`;
  const commit = commitId(event?.merge_group?.base_sha ?? (pushedToDefault ? event?.before : undefined));
  return commit === undefined ? undefined : { source: "GITHUB_EVENT_PATH", commit };
}

function gitLabTarget(variables: NodeJS.ProcessEnv): CiTarget | undefined {
  const branch = variables.CI_MERGE_REQUEST_TARGET_BRANCH_NAME;
  if (branch) {
    const isMerged = /^(merged_result|merge_train)$/.test(variables.CI_MERGE_REQUEST_EVENT_TYPE ?? "");
    const commit = commitId(variables.CI_MERGE_REQUEST_DIFF_BASE_SHA);
    const testMerge = isMerged ? variables.CI_COMMIT_SHA : undefined;
    return { source: "CI_MERGE_REQUEST_TARGET_BRANCH_NAME", branch, commit, testMerge };
  }
  if (!variables.CI_DEFAULT_BRANCH) return undefined;
  const pushedToDefault = variables.CI_COMMIT_BRANCH === variables.CI_DEFAULT_BRANCH;
  const commit = pushedToDefault ? commitId(variables.CI_COMMIT_BEFORE_SHA) : undefined;
  return commit === undefined
    ? { source: "CI_DEFAULT_BRANCH", branch: variables.CI_DEFAULT_BRANCH }
    : { source: "CI_COMMIT_BEFORE_SHA", commit };
}

function azureTarget(variables: NodeJS.ProcessEnv): CiTarget | undefined {
  const branch = variables.SYSTEM_PULLREQUEST_TARGETBRANCH?.replace(/^refs\/heads\//, "");
  const testMerge = TEST_MERGE_REF.test(variables.BUILD_SOURCEBRANCH ?? "") ? variables.BUILD_SOURCEVERSION : undefined;
  return branch ? { source: "SYSTEM_PULLREQUEST_TARGETBRANCH", branch, testMerge } : undefined;
}

/** Bitbucket, Buildkite, Jenkins, Drone and Woodpecker each name the branch and nothing else that we need. */
const BRANCH_VARIABLES = [
  "BITBUCKET_PR_DESTINATION_BRANCH",
  "BUILDKITE_PULL_REQUEST_BASE_BRANCH",
  "CHANGE_TARGET",
  "DRONE_TARGET_BRANCH",
  "CI_COMMIT_TARGET_BRANCH",
];

function otherTarget(variables: NodeJS.ProcessEnv): CiTarget | undefined {
  // Drone sets its variable for a push too, to the pushed branch.
  if (variables.DRONE_TARGET_BRANCH && !variables.DRONE_PULL_REQUEST) return undefined;
  const source = BRANCH_VARIABLES.find((name) => variables[name]);
  return source === undefined ? undefined : { source, branch: variables[source] };
}

interface GitHubEvent {
  readonly ref?: unknown;
  readonly before?: unknown;
  readonly repository?: { readonly default_branch?: unknown };
  readonly pull_request?: { readonly base?: { readonly sha?: unknown } };
  readonly merge_group?: { readonly base_sha?: unknown };
}

/** A container often inherits the variable without the file. */
function readEvent(file: string | undefined): GitHubEvent | undefined {
  try {
    return file ? JSON.parse(readFileSync(file, "utf8")) : undefined;
  } catch {
    return undefined;
  }
}

/** An id of zeros means that there is no such commit. */
function commitId(value: unknown): string | undefined {
  return typeof value === "string" && /^(?!0+$)[0-9a-f]{40,64}$/.test(value) ? value : undefined;
}
