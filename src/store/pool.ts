// Shares work between this thread and the workers. This thread works too, so it counts as one of the `threads`.
import { setImmediate } from "node:timers/promises";
import { claim, unclaimed } from "./claims.ts";
import { defaultThreads, Threads } from "./threads.ts";
import type { Job, Offer } from "./worker.ts";

/** Jobs that wait in each worker, so that it stays busy while this thread works or writes. The last are taken back. */
const JOBS_PER_WORKER = 32;
/** Work that looked small gets idle workers after this long. It decides who does a batch, never what comes of it. */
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
  #workers: Threads<Offer, unknown>;
  #feeding = 0;

  constructor(threads = defaultThreads()) {
    this.#workers = workersFor(threads);
  }

  /** This thread does `meanwhile` before it joins in. */
  async share<Batch, Result>(work: SharedWork<Batch, Result>, meanwhile?: () => Promise<void>): Promise<void> {
    await (await this.begin(work))(meanwhile);
  }

  /**
   * Sets the workers going, if they will pay. The result has this thread join in, and waits until all is done.
   * A worker that dies takes only its batches along, and this thread does those instead.
   */
  async begin<Batch, Result>(
    work: SharedWork<Batch, Result>,
  ): Promise<(meanwhile?: () => Promise<void>) => Promise<void>> {
    const { take, here, jobOf, isMuch, onDone } = work;
    const workers = this.#workers;
    const returned: Batch[] = [];
    const failures: unknown[] = [];
    const feeders: Promise<void>[] = [];

    /** The batches that wait in the workers, or that those are at. */
    const offered = new Map<Int32Array, Batch>();

    const takeBack = (): Batch | undefined => {
      const [ticket, batch] = [...offered].findLast(([each]) => claim(each)) ?? [];
      if (ticket) offered.delete(ticket);
      return batch;
    };
    const feed = async (toJob: (batch: Batch) => Job): Promise<void> => {
      for (let batch = take(true); batch && failures.length === 0; batch = take(true)) {
        const ticket = unclaimed();
        offered.set(ticket, batch);
        const result = await workers.run({ job: toJob(batch), ticket }).catch(() => undefined);
        if (!offered.delete(ticket)) return;
        if (result === undefined) return void returned.push(batch);
        onDone(batch, result as Result);
      }
    };
    const callWorkers = async (): Promise<void> => {
      if (!jobOf || feeders.length > 0 || workers.size === 0) return;
      while (feeders.length < JOBS_PER_WORKER * workers.size) {
        this.#feeding += 1;
        const feeder = feed(jobOf).catch((error) => void failures.push(error));
        feeders.push(feeder.finally(() => void this.#feeding--));
      }
      await workers.start();
    };
    const workHere = async (next: () => Batch | undefined): Promise<void> => {
      const started = performance.now();
      for (let batch = next(); batch && failures.length === 0; batch = next()) {
        if (this.#feeding === 0 && performance.now() - started > PATIENCE_MS) await callWorkers();
        // The workers' answers are heard only between batches.
        await setImmediate();
        onDone(batch, await here(batch));
      }
    };

    if (isMuch) await callWorkers();
    return async (meanwhile) => {
      await meanwhile?.().catch((error) => failures.push(error));
      await workHere(() => returned.pop() ?? take(false) ?? takeBack()).catch((error) => failures.push(error));
      // After a failure the index is closed, so no feeder may still be on its way to it.
      await Promise.all(feeders);
      if (failures.length > 0) throw failures[0];
      await workHere(() => returned.pop());
    };
  }

  /** It ends the workers, which frees what they kept. */
  async resize(threads: number): Promise<void> {
    if (threads - 1 === this.#workers.size) return;
    await this.close();
    this.#workers = workersFor(threads);
  }

  close(): Promise<void> {
    return this.#workers.close();
  }
}

function workersFor(threads: number): Threads<Offer, unknown> {
  return new Threads("bin/index-worker.cjs", threads - 1, JOBS_PER_WORKER);
}
