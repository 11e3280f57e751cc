import { availableParallelism } from "node:os";
import type { Piscina } from "piscina";
import { packageFile } from "../package-files.ts";
import type { Extraction } from "./extraction.ts";
import extractAll, { type Job } from "./worker.ts";

/** Beyond this, the one thread that writes the index is the bottleneck. */
const MAX_DEFAULT_WORKERS = 8;

/** Parses blobs on worker threads, which start on first use. */
export class Pool {
  readonly size: number;
  #threads: Promise<Piscina<readonly Job[], Extraction[]>> | undefined;

  constructor(size: number = defaultWorkers()) {
    this.size = size;
  }

  async extract(jobs: readonly Job[]): Promise<Extraction[]> {
    this.#threads ??= startThreads(packageFile("dist/store/worker.js"), this.size);
    const threads = await this.#threads;
    // A worker that dies takes only its batch along, and this thread does that batch instead.
    return threads.run(jobs).catch(() => extractAll(jobs));
  }

  async close(): Promise<void> {
    await (await this.#threads)?.destroy();
  }
}

export function defaultWorkers(): number {
  return Math.min(availableParallelism(), MAX_DEFAULT_WORKERS);
}

/** Threads that each run the default export of `filename`. One that dies is replaced, and its task is rejected. */
export async function startThreads<Task, Reply>(filename: string, size: number): Promise<Piscina<Task, Reply>> {
  const { Piscina } = await import("piscina");
  const threads = new Piscina<Task, Reply>({ filename, minThreads: size, maxThreads: size, recordTiming: false });
  // A death between tasks loses nothing, but unheard it would end the process.
  return threads.on("error", () => undefined);
}
