// The threads that answer a batch's entries, a whole entry each. All repositories share them.
import { Threads } from "../store/threads.ts";
import type { BatchLine } from "./entries.ts";
import type { Reply, Task } from "./worker.ts";

export class Crew extends Threads<Task, Reply> {
  readonly #onNotice: ((message: string) => void) | undefined;
  readonly #noticed = new Set<string>();
  /** By repository. */
  readonly #firstTasks = new Map<string, Promise<unknown>>();

  constructor(size?: number, onNotice?: (message: string) => void) {
    super("bin/batch-worker.cjs", size);
    this.#onNotice = onNotice;
  }

  /** A repository's first entry runs alone. The others need mostly the same blobs, and would all parse them too. */
  async answer(task: Task): Promise<BatchLine> {
    const first = this.#firstTasks.get(task.repo);
    const reply = first ? first.then(() => this.#tryTwice(task)) : this.#tryTwice(task);
    if (!first) this.#firstTasks.set(task.repo, Promise.allSettled([reply]));

    const { line, notices } = await reply;
    for (const message of notices) {
      if (!this.#noticed.has(message)) this.#onNotice?.(message);
      this.#noticed.add(message);
    }
    return line;
  }

  /** A thread may die of what its earlier entries left behind, so an entry gets a second one. */
  #tryTwice(task: Task): Promise<Reply> {
    return this.run(task).catch(() => this.run(task));
  }
}
