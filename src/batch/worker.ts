// The entry point of a batch thread.
import type { AcceptOptions } from "../classify/acceptance.ts";
import type { SettingsOptions } from "../settings/settings.ts";
import { Workspace } from "../store/workspace.ts";
import { type BatchLine, type CorpusEntry, failureOf } from "./entries.ts";
import { type BatchJob, JOBS } from "./jobs.ts";

export interface Task {
  readonly job: BatchJob;
  readonly entry: CorpusEntry;
  /** The absolute path of the entry's repository. */
  readonly repo: string;
  readonly index: string | undefined;
  readonly policy: SettingsOptions & AcceptOptions;
}

export interface Reply {
  readonly line: BatchLine;
  readonly notices: readonly string[];
}

/** Each keeps decoded facts for the next entry, so their number bounds memory. */
const MAX_OPEN_WORKSPACES = 3;

/** By repository, the most recently used last. */
const workspaces = new Map<string, Workspace>();
const notices: string[] = [];

export default async function answer(task: Task): Promise<Reply> {
  const { id, base, head, findings = [] } = task.entry;
  let line: BatchLine;
  try {
    const workspace = await workspaceFor(task);
    line = { id, result: await JOBS[task.job].run({ ...task.policy, workspace, base, head, findings }) };
  } catch (error) {
    line = failureOf(id, error);
  }
  return { line, notices: notices.splice(0) };
}

async function workspaceFor({ repo, index }: Task): Promise<Workspace> {
  // The other cores have entries of their own, so this thread does its own parsing.
  const workspace =
    workspaces.get(repo) ?? new Workspace({ repo, index, workers: 1, onNotice: (message) => notices.push(message) });
  workspaces.delete(repo);
  workspaces.set(repo, workspace);
  for (const [oldRepo, old] of [...workspaces].slice(0, -MAX_OPEN_WORKSPACES)) {
    workspaces.delete(oldRepo);
    await old.close();
  }
  return workspace;
}
