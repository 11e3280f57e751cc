// Runs one job at a time, in one workspace that stays open so that its index stays warm.
import type { Progress, ProgressListener } from "../store/progress.ts";
import { Workspace, type WorkspaceOptions } from "../store/workspace.ts";

export interface Caller {
  readonly signal: AbortSignal;
  readonly onProgress: ProgressListener;
}

export class Jobs {
  readonly #options: WorkspaceOptions;
  /** In order: the first is being served. */
  readonly #callers: Caller[] = [];
  #workspace: Workspace | undefined;
  #last: Promise<unknown> = Promise.resolve();

  constructor(options: WorkspaceOptions) {
    this.#options = { ...options, onProgress: (progress) => this.#onProgress(progress) };
  }

  run<Result>(job: (workspace: Workspace) => Promise<Result>, caller: Caller): Promise<Result> {
    this.#callers.push(caller);
    const result = this.#last.then(() => this.#serve(job, caller)).finally(() => this.#callers.shift());
    this.#last = result.catch(() => undefined);
    return result;
  }

  async close(): Promise<void> {
    await this.#last;
    await this.#closeWorkspace();
  }

  async #serve<Result>(job: (workspace: Workspace) => Promise<Result>, { signal }: Caller): Promise<Result> {
    signal.throwIfAborted();
    // Opened late, because an agent sees a tool's error but not why a server failed to start.
    this.#workspace ??= new Workspace(this.#options);
    try {
      return await job(this.#workspace);
    } catch (error) {
      // The index file holds only finished work, but what is in memory may have been left halfway.
      if (signal.aborted) await this.#closeWorkspace();
      throw error;
    }
  }

  /** Indexing is what takes long, and it reports after each batch of files. That is where a cancelled job stops. */
  #onProgress(progress: Progress): void {
    this.#callers[0]?.signal.throwIfAborted();
    // Those that wait are told too, so that they do not time out.
    for (const { signal, onProgress } of this.#callers) if (!signal.aborted) onProgress(progress);
  }

  async #closeWorkspace(): Promise<void> {
    const workspace = this.#workspace;
    this.#workspace = undefined;
    await workspace?.close();
  }
}
