// Reads from the variables of a continuous-integration service which change the running build is about.
import { readFileSync } from "node:fs";

export interface CiTarget {
  /** The variable that told us, for messages. */
  readonly source: string;
  /** The branch that the change is to be merged into. */
  readonly branch?: string;
  /** A commit of that branch. The checkout's idea of the branch may be stale, or a fork's. */
  readonly commit?: string;
  /** How `commit` stands to the change: exactly what it was put on, where it parts, or some past tip of the branch. */
  readonly commitIs?: "base" | "merge base" | "tip";
  /** Present when the build is of a pull or merge request. */
  readonly request?: CiRequest;
}

export interface CiRequest {
  /** Its last commit. */
  readonly head?: string;
  /** The commit that the service checks out by default. */
  readonly built?: string;
  /** Whether the service made `built` by putting the request on top of the branch. */
  readonly isTestMerge?: boolean;
  /** `owner/name`, if the request comes from another repository. */
  readonly fork?: string;
}

export function ciTarget(variables: NodeJS.ProcessEnv): CiTarget | undefined {
  return gitHubTarget(variables) ?? gitLabTarget(variables) ?? azureTarget(variables) ?? otherTarget(variables);
}

const TEST_MERGE_REF = /^refs\/pull\/\d+\/merge$/;

/** Gitea and Forgejo set the same variables. */
function gitHubTarget(variables: NodeJS.ProcessEnv): CiTarget | undefined {
  const event = readEvent(variables.GITHUB_EVENT_PATH);
  const source = variables.GITHUB_BASE_REF ? "GITHUB_BASE_REF" : "GITHUB_EVENT_PATH";
  const run = text(event?.workflow_run?.event)?.startsWith("pull_request") ? event?.workflow_run : undefined;
  const pull = event?.pull_request ?? run?.pull_requests?.[0];
  const defaultBranch = text(event?.repository?.default_branch);
  const branch = variables.GITHUB_BASE_REF || text(pull?.base?.ref);
  // A comment's event, and that of a run for a fork, name no branch.
  if (branch || pull || run || event?.issue?.pull_request) {
    const from = text(pull?.head?.repo?.full_name);
    const request = {
      head: commitId(run?.head_sha ?? pull?.head?.sha),
      built: commitId(variables.GITHUB_SHA),
      isTestMerge: TEST_MERGE_REF.test(variables.GITHUB_REF ?? ""),
      fork: from === pull?.base?.repo?.full_name ? undefined : from,
    };
    return { source, branch: branch ?? defaultBranch, commit: commitId(pull?.base?.sha), commitIs: "tip", request };
  }
  // Compared with itself, a push to the default branch would introduce nothing.
  const pushedToDefault = event?.ref === `refs/heads/${defaultBranch}`;
  const commit = commitId(event?.merge_group?.base_sha ?? (pushedToDefault ? event?.before : undefined));
  if (commit) return { source, commit, commitIs: "base" };
  return defaultBranch ? { source, branch: defaultBranch } : undefined;
}

function gitLabTarget(variables: NodeJS.ProcessEnv): CiTarget | undefined {
  const branch = variables.CI_MERGE_REQUEST_TARGET_BRANCH_NAME;
  if (branch) {
    const isTestMerge = /^(merged_result|merge_train)$/.test(variables.CI_MERGE_REQUEST_EVENT_TYPE ?? "");
    const built = commitId(variables.CI_COMMIT_SHA);
    const head = isTestMerge ? commitId(variables.CI_MERGE_REQUEST_SOURCE_BRANCH_SHA) : built;
    const target = { source: "CI_MERGE_REQUEST_TARGET_BRANCH_NAME", branch, request: { head, built, isTestMerge } };
    const base = commitId(variables.CI_MERGE_REQUEST_TARGET_BRANCH_SHA);
    if (base) return { ...target, commit: base, commitIs: "base" };
    return { ...target, commit: commitId(variables.CI_MERGE_REQUEST_DIFF_BASE_SHA), commitIs: "merge base" };
  }
  const external = variables.CI_EXTERNAL_PULL_REQUEST_TARGET_BRANCH_NAME;
  if (external) return { source: "CI_EXTERNAL_PULL_REQUEST_TARGET_BRANCH_NAME", branch: external, request: {} };
  if (!variables.CI_DEFAULT_BRANCH) return undefined;
  const pushedToDefault = variables.CI_COMMIT_BRANCH === variables.CI_DEFAULT_BRANCH;
  const commit = pushedToDefault ? commitId(variables.CI_COMMIT_BEFORE_SHA) : undefined;
  return commit === undefined
    ? { source: "CI_DEFAULT_BRANCH", branch: variables.CI_DEFAULT_BRANCH }
    : { source: "CI_COMMIT_BEFORE_SHA", commit, commitIs: "base" };
}

function azureTarget(variables: NodeJS.ProcessEnv): CiTarget | undefined {
  const branch = variables.SYSTEM_PULLREQUEST_TARGETBRANCH?.replace(/^refs\/heads\//, "");
  const request = {
    head: commitId(variables.SYSTEM_PULLREQUEST_SOURCECOMMITID),
    built: commitId(variables.BUILD_SOURCEVERSION),
    isTestMerge: TEST_MERGE_REF.test(variables.BUILD_SOURCEBRANCH ?? ""),
  };
  return branch ? { source: "SYSTEM_PULLREQUEST_TARGETBRANCH", branch, request } : undefined;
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
  return source === undefined ? undefined : { source, branch: variables[source], request: {} };
}

interface GitHubEvent {
  readonly ref?: unknown;
  readonly before?: unknown;
  readonly repository?: { readonly default_branch?: unknown };
  readonly pull_request?: GitHubPull;
  readonly merge_group?: { readonly base_sha?: unknown };
  readonly issue?: { readonly pull_request?: unknown };
  readonly workflow_run?: {
    readonly event?: unknown;
    readonly head_sha?: unknown;
    readonly pull_requests?: readonly GitHubPull[];
  };
}

type GitHubPull = {
  readonly [End in "base" | "head"]?: {
    readonly ref?: unknown;
    readonly sha?: unknown;
    readonly repo?: { readonly full_name?: unknown };
  };
};

/** A container often inherits the variable without the file. */
function readEvent(file: string | undefined): GitHubEvent | undefined {
  try {
    return file ? JSON.parse(readFileSync(file, "utf8")) : undefined;
  } catch {
    return undefined;
  }
}

function text(value: unknown): string | undefined {
  return typeof value === "string" && value !== "" ? value : undefined;
}

/** An id of zeros means that there is no such commit. */
function commitId(value: unknown): string | undefined {
  return typeof value === "string" && /^(?!0+$)[0-9a-f]{40,64}$/.test(value) ? value : undefined;
}
