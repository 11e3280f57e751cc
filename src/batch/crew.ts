// The threads that answer a batch's entries, a whole entry each. All repositories share them.
import type { Piscina } from "piscina";
import { packageFile } from "../package-files.ts";
import { startThreads } from "../store/pool.ts";
import type { BatchLine } from "./entries.ts";
import type { Reply, Task } from "./worker.ts";

export class Crew {
  readonly #size: number;
  readonly #onNotice: ((message: string) => void) | undefined;
  readonly #noticed = new Set<string>();
  /** By repository. */
  readonly #firstTasks = new Map<string, Promise<unknown>>();
  #threads: Promise<Piscina<Task, Reply>> | undefined;
  #isClosed = false;

  constructor(size: number, onNotice?: (message: string) => void) {
    this.#size = size;
    this.#onNotice = onNotice;
  }

  /** A repository's first entry runs alone. The others need mostly the same blobs, and would all parse them too. */
  async run(task: Task): Promise<BatchLine> {
    const first = this.#firstTasks.get(task.repo);
    const reply = first ? first.then(() => this.#sendTwice(task)) : this.#sendTwice(task);
    if (!first) this.#firstTasks.set(task.repo, Promise.allSettled([reply]));

    const { line, notices } = await reply;
    for (const message of notices) {
      if (!this.#noticed.has(message)) this.#onNotice?.(message);
      this.#noticed.add(message);
    }
    return line;
  }

  /** Drops the waiting entries, but lets the running ones finish: SQLite must not be stopped in mid-call. */
  async close(): Promise<void> {
    this.#isClosed = true;
    await (await this.#threads)?.close({ force: true });
  }

  /** A thread may die of what its earlier entries left behind, so an entry gets a second one. */
  #sendTwice(task: Task): Promise<Reply> {
    return this.#send(task).catch(() => this.#send(task));
  }

  async #send(task: Task): Promise<Reply> {
    if (this.#isClosed) throw new Error("the batch was stopped");
    this.#threads ??= startThreads(packageFile("dist/batch/worker.js"), this.#size);
    return (await this.#threads).run(task);
  }
}
