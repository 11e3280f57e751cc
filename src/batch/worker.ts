// The entry point of a batch thread.
import type { AcceptOptions } from "../classify/acceptance.ts";
import type { SettingsOptions } from "../settings/settings.ts";
import { Pool } from "../store/pool.ts";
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
  /** How many cores it may use, its own included. */
  readonly threads: number;
}

export interface WorkerReply {
  readonly line: BatchLine;
  readonly notices: readonly string[];
}

/** Each keeps decoded facts for the next entry, so their number bounds memory. */
const MAX_OPEN_WORKSPACES = 3;

/** By repository, the most recently used last. */
const workspaces = new Map<string, Workspace>();
const notices: string[] = [];
const pool = new Pool(1);

/** Without a task it closes its indexes. That folds each write-ahead log into its file, which a CI cache then keeps. */
export default async function work(task: Task | undefined): Promise<WorkerReply | undefined> {
  if (task) return answer(task);
  for (const workspace of workspaces.values()) await workspace.close();
  return undefined;
}

async function answer(task: Task): Promise<WorkerReply> {
  const { id, base, head, findings = [] } = task.entry;
  let line: BatchLine;
  try {
    await pool.resize(task.threads);
    const workspace = await workspaceFor(task);
    line = { id, result: await JOBS[task.job].run({ ...task.policy, workspace, base, head, findings }) };
  } catch (error) {
    line = failureOf(id, error);
  }
  await pool.resize(1);
  return { line, notices: notices.splice(0) };
}

async function workspaceFor({ repo, index }: Task): Promise<Workspace> {
  const workspace =
    workspaces.get(repo) ?? new Workspace({ repo, index, onNotice: (message) => notices.push(message) }, pool);
  workspaces.delete(repo);
  workspaces.set(repo, workspace);
  for (const [oldRepo, old] of [...workspaces].slice(0, -MAX_OPEN_WORKSPACES)) {
    workspaces.delete(oldRepo);
    await old.close();
  }
  return workspace;
}
