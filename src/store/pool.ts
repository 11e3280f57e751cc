import type { Extraction } from "./extraction.ts";
import { Threads } from "./threads.ts";
import extractAll, { type Job } from "./worker.ts";

/** Parses blobs on worker threads. */
export class Pool extends Threads<readonly Job[], Extraction[]> {
  constructor(size?: number) {
    super("bin/parse-worker.js", size);
  }

  /** A worker that dies takes only its batch along, and this thread does that batch instead. */
  extract(jobs: readonly Job[]): Promise<Extraction[]> {
    return this.run(jobs).catch(() => extractAll(jobs));
  }
}
