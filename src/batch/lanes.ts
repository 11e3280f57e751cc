// The threads that answer a batch's entries, a whole entry each. All repositories share them.
//
// A change costs least on the thread that has just done its base, so each thread follows a run of consecutive changes.
import { defaultThreads, Threads } from "../store/threads.ts";
import type { BatchLine } from "./entries.ts";
import type { Task, WorkerReply } from "./worker.ts";

interface Waiting {
  readonly task: Omit<Task, "threads">;
  resolve(line: BatchLine): void;
  reject(error: unknown): void;
}

interface Lane {
  readonly thread: Threads<Task | undefined, WorkerReply>;
  /** The entry that it is doing, or did last. */
  latest?: Waiting["task"];
  isBusy: boolean;
}

export class Lanes {
  readonly size: number;
  readonly #lanes: readonly Lane[];
  readonly #waiting: Waiting[] = [];
  readonly #onNotice: ((message: string) => void) | undefined;
  readonly #noticed = new Set<string>();
  /** By repository, how far its first entry is. That one resolves the whole graph, so it runs alone, on every core. */
  readonly #firsts = new Map<string, "running" | "done">();

  constructor(size = defaultThreads(), onNotice?: (message: string) => void) {
    this.size = size;
    this.#lanes = Array.from({ length: size }, () => ({
      thread: new Threads("bin/batch-worker.cjs", 1),
      isBusy: false,
    }));
    this.#onNotice = onNotice;
  }

  answer(task: Waiting["task"]): Promise<BatchLine> {
    return new Promise((resolve, reject) => {
      this.#waiting.push({ task, resolve, reject });
      this.#dispatch();
    });
  }

  async close(): Promise<void> {
    this.#waiting.length = 0;
    // One after another, since only the last connection to an index folds its log.
    for (const { thread, latest, isBusy } of this.#lanes)
      if (latest && !isBusy) await thread.run(undefined).catch(() => undefined);
    await Promise.all(this.#lanes.map(({ thread }) => thread.close()));
  }

  #dispatch(): void {
    for (const lane of this.#lanes) {
      const next = lane.isBusy ? undefined : this.#nextFor(lane);
      if (!next) continue;
      this.#waiting.splice(this.#waiting.indexOf(next), 1);
      this.#run(lane, next.task).then(next.resolve, next.reject);
    }
  }

  /** Its own run goes on; or else the oldest entry that is in no other's; or else it takes half of what waits. */
  #nextFor(lane: Lane): Waiting | undefined {
    const ready = this.#waiting.filter(({ task }) => this.#firsts.get(task.repo) !== "running");
    const follows = ({ task }: Waiting, { latest }: Lane): boolean =>
      task.repo === latest?.repo && task.entry.base === latest.entry.head;
    const [oldest] = ready;
    const isClaimed = oldest && this.#lanes.some((other) => other.isBusy && follows(oldest, other));
    return ready.find((each) => follows(each, lane)) ?? (isClaimed ? ready[ready.length >> 1] : oldest);
  }

  async #run(lane: Lane, task: Waiting["task"]): Promise<BatchLine> {
    const isFirst = !this.#firsts.has(task.repo);
    const threads = isFirst ? this.#lanes.filter(({ isBusy }) => !isBusy).length : 1;
    if (isFirst) this.#firsts.set(task.repo, "running");
    [lane.latest, lane.isBusy] = [task, true];
    try {
      const attempt = (): Promise<WorkerReply> => lane.thread.run({ ...task, threads });
      // A thread may die of what its earlier entries left behind, so an entry gets a second one.
      const { line, notices } = await attempt().catch(attempt);
      for (const message of notices) {
        if (!this.#noticed.has(message)) this.#onNotice?.(message);
        this.#noticed.add(message);
      }
      return line;
    } finally {
      if (isFirst) this.#firsts.set(task.repo, "done");
      lane.isBusy = false;
      this.#dispatch();
    }
  }
}
