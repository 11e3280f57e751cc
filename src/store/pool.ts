// Shares work between this thread and the workers. This thread works too, so it counts as one of the `threads`.
import { setImmediate } from "node:timers/promises";
import { defaultThreads, Threads } from "./threads.ts";
import type { Job } from "./worker.ts";

/** Jobs that wait in each worker, so that it stays busy while this thread works or writes. */
const JOBS_PER_WORKER = 6;
/** Work that looked small gets the workers after this long. It decides who does a batch, never what comes of it. */
const PATIENCE_MS = 1500;

export interface SharedWork<Batch, Result> {
  take(isForWorker: boolean): Batch | undefined;
  here(batch: Batch): Result | Promise<Result>;
  /** Absent if no worker can do it. */
  readonly jobOf: ((batch: Batch) => Job) | undefined;
  /** Whether it is plain from the start that workers will pay. */
  readonly isMuch: boolean;
  onDone(batch: Batch, result: Result): void;
}

export class Pool {
  readonly #workers: Threads<Job, unknown>;

  constructor(threads = defaultThreads()) {
    this.#workers = new Threads("bin/index-worker.cjs", threads - 1, JOBS_PER_WORKER);
  }

  /** A worker that dies takes only its batches along, and this thread does those instead. */
  async share<Batch, Result>({ take, here, jobOf, isMuch, onDone }: SharedWork<Batch, Result>): Promise<void> {
    const started = performance.now();
    const returned: Batch[] = [];
    const failures: unknown[] = [];
    const lanes: Promise<void>[] = [];

    const feedWorker = async (toJob: (batch: Batch) => Job): Promise<void> => {
      for (let batch = take(true); batch && failures.length === 0; batch = take(true)) {
        const result = await this.#workers.run(toJob(batch)).catch(() => undefined);
        if (result === undefined) return void returned.push(batch);
        onDone(batch, result as Result);
      }
    };
    const workHere = async (next: () => Batch | undefined): Promise<void> => {
      for (let batch = next(); batch && failures.length === 0; batch = next()) {
        const isWorthIt = isMuch || performance.now() - started > PATIENCE_MS;
        while (jobOf && isWorthIt && lanes.length < JOBS_PER_WORKER * this.#workers.size) {
          lanes.push(feedWorker(jobOf).catch((error) => void failures.push(error)));
        }
        // The workers' answers are heard only between batches.
        if (lanes.length > 0) await setImmediate();
        onDone(batch, await here(batch));
      }
    };

    await workHere(() => returned.pop() ?? take(false)).catch((error) => failures.push(error));
    // After a failure the index is closed, so no lane may still be on its way to it.
    await Promise.all(lanes);
    if (failures.length > 0) throw failures[0];
    await workHere(() => returned.pop());
  }

  close(): Promise<void> {
    return this.#workers.close();
  }
}
