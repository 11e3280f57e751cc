// Tells a listener how far the store is. Work of one kind that goes on at the same time counts as one.

export interface Progress {
  /** `linking` resolves the calls that depend on what other files do, such as those through pointers. */
  readonly task: "parsing" | "resolving" | "linking";
  /** In files. */
  readonly done: number;
  readonly total: number;
}

export type ProgressListener = (progress: Progress) => void;

export class ProgressMeter {
  readonly #listener: ProgressListener | undefined;
  readonly #unfinished = new Map<Progress["task"], { done: number; total: number }>();

  constructor(listener: ProgressListener | undefined) {
    this.#listener = listener;
  }

  /** The result takes each number of files that are done. */
  begin(task: Progress["task"], total: number): (files: number) => void {
    const tally = this.#unfinished.get(task) ?? { done: 0, total: 0 };
    tally.total += total;
    this.#unfinished.set(task, tally);
    return (files) => {
      tally.done += files;
      if (tally.done >= tally.total) this.#unfinished.delete(task);
      this.#listener?.({ task, ...tally });
    };
  }

  /** A job that failed left its work unfinished. */
  reset(): void {
    this.#unfinished.clear();
  }
}
