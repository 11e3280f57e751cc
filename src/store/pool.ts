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

  constructor(size: number = Math.min(availableParallelism(), MAX_DEFAULT_WORKERS)) {
    this.size = size;
  }

  async extract(jobs: readonly Job[]): Promise<Extraction[]> {
    this.#threads ??= this.#start();
    const threads = await this.#threads;
    // A worker that dies takes only its batch along, and this thread does that batch instead.
    return threads.run(jobs).catch(() => extractAll(jobs));
  }

  async close(): Promise<void> {
    await (await this.#threads)?.destroy();
  }

  async #start(): Promise<Piscina<readonly Job[], Extraction[]>> {
    const { Piscina } = await import("piscina");
    const threads = new Piscina<readonly Job[], Extraction[]>({
      filename: packageFile("dist/store/worker.js"),
      minThreads: this.size,
      maxThreads: this.size,
      recordTiming: false,
    });
    // A death between batches loses nothing, but unheard it would end the process.
    return threads.on("error", () => undefined);
  }
}
