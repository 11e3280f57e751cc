// Worker threads whose every task is settled, whatever becomes of them.
import { availableParallelism } from "node:os";
import type { Piscina } from "piscina";
import { packageFile } from "../support/package-files.ts";

/** Beyond this, writing the index is the bottleneck. */
const MAX_DEFAULT_WORKERS = 8;

export function defaultThreads(): number {
  return Math.min(availableParallelism(), MAX_DEFAULT_WORKERS);
}

/** They start on first use. One that dies is replaced, and its task is rejected. */
export class Threads<Task, Reply> {
  readonly size: number;
  readonly #entryPoint: string;
  readonly #tasksPerThread: number;
  #started: Promise<Piscina<Task, Reply>> | undefined;
  /** Why no more tasks are taken. */
  #stopped: Error | undefined;

  /** Each task goes to the default export of `entryPoint`, a built file of this package. */
  constructor(entryPoint: string, size = defaultThreads(), tasksPerThread = 1) {
    this.#tasksPerThread = tasksPerThread;
    this.#entryPoint = entryPoint;
    this.size = size;
  }

  async run(task: Task): Promise<Reply> {
    if (this.#stopped) throw this.#stopped;
    const piscina = await this.start();
    return piscina.run(task).catch(async (error: Error) => {
      await this.#stopIfNoneLeft(piscina, error);
      throw error;
    });
  }

  start(): Promise<Piscina<Task, Reply>> {
    this.#started ??= this.#start();
    return this.#started;
  }

  /** Drops the waiting tasks, but lets the running ones finish: SQLite must not be stopped in mid-call. */
  async close(): Promise<void> {
    this.#stopped ??= new Error("the workers were stopped");
    await (await this.#started)?.close({ force: true });
  }

  async #start(): Promise<Piscina<Task, Reply>> {
    const { Piscina } = await import("piscina");
    const piscina = new Piscina<Task, Reply>({
      filename: packageFile(this.#entryPoint),
      minThreads: this.size,
      maxThreads: this.size,
      concurrentTasksPerWorker: this.#tasksPerThread,
      recordTiming: false,
    });
    // A death between tasks loses nothing, but unheard it would end the process.
    return piscina.on("error", (error: Error) => this.#stopIfNoneLeft(piscina, error));
  }

  /** A thread that could not start is not replaced. Without any, the waiting tasks would wait for ever. */
  async #stopIfNoneLeft(piscina: Piscina<Task, Reply>, error: Error): Promise<void> {
    if (this.#stopped || piscina.threads.length > 0) return;
    this.#stopped = error;
    await piscina.destroy();
  }
}
