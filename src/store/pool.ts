import type { Extraction } from "./extraction.ts";
import { defaultThreads, Threads } from "./threads.ts";
import extractAll, { type Job } from "./worker.ts";

/** Tasks that wait in each worker, so that it stays busy while this thread parses or writes. */
const TASKS_PER_WORKER = 6;

/** Parses blobs on worker threads. This thread parses too, so it counts as one of the `threads`. */
export class Pool extends Threads<readonly Job[], Extraction[]> {
  /** How many tasks keep it busy. None where this thread is the only one. */
  readonly capacity: number;

  constructor(threads = defaultThreads()) {
    super("bin/parse-worker.cjs", threads - 1, TASKS_PER_WORKER);
    this.capacity = TASKS_PER_WORKER * this.size;
  }

  /** A worker that dies takes only its batch along, and this thread does that batch instead. */
  extract(jobs: readonly Job[]): Promise<Extraction[]> {
    return this.run(jobs).catch(() => extractAll(jobs));
  }
}
