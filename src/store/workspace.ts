// A repository with its index and worker pool: what every job starts from.
import { mkdirSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { Repository } from "../git/index.ts";
import { IndexFailure } from "./index-failure.ts";
import { IndexFile } from "./index-file.ts";
import { Pool } from "./pool.ts";
import type { ProgressListener } from "./progress.ts";
import { Store } from "./store.ts";

export interface WorkspaceOptions {
  /** Any folder of the repository, which may be bare. Default: the current folder. */
  readonly repo?: string;
  /** The index file. Default: `$DIFFREACH_INDEX`, else a file in the git common directory. */
  readonly index?: string;
  /** How many threads parse and resolve. Default: one for each core, up to 8. */
  readonly workers?: number;
  readonly onProgress?: ProgressListener;
  /** Hears of trouble that does not change the answer, such as an index that had to be bypassed. */
  readonly onNotice?: (message: string) => void;
}

/** What a job runs against: an open workspace, which stays open, or the options for one of its own. */
export type Where = WorkspaceOptions & { readonly workspace?: Workspace };

export class Workspace {
  readonly repository: Repository;
  readonly indexPath: string;
  readonly notice: (message: string) => void;
  readonly #options: WorkspaceOptions;
  readonly #pool: Pool;
  readonly #ownsPool: boolean;
  #store: Store | undefined;
  #isBypassed = false;

  /** Several workspaces can share a pool, which their creator then closes. */
  constructor(options: WorkspaceOptions = {}, pool?: Pool) {
    this.repository = Repository.open(options.repo ?? ".");
    const index = options.index || process.env.DIFFREACH_INDEX || join(this.repository.commonDir, "diffreach.db");
    this.indexPath = resolve(index);
    this.notice = options.onNotice ?? (() => undefined);
    this.#options = options;
    this.#pool = pool ?? new Pool(options.workers);
    this.#ownsPool = !pool;
  }

  /** Whether the index file failed, so that nothing of this run is kept. */
  get isBypassed(): boolean {
    return this.#isBypassed;
  }

  /** Runs a job. If the index fails it, the job runs again on an index in memory. */
  async run<Result>(job: (store: Store) => Promise<Result>): Promise<Result> {
    const wasBypassed = this.#isBypassed;
    try {
      this.#store ??= this.#openStore();
      const store = this.#store;
      const prunings = store.index.foreignPrunings();
      const result = await job(store);
      store.flows.flush();
      // Look-ups would have silently missed the blobs that were dropped under them.
      if (store.index.foreignPrunings() !== prunings) throw new IndexFailure("it was pruned during this run");
      return result;
    } catch (error) {
      this.#store?.progress.reset();
      if (error instanceof IndexFailure && !this.#isBypassed) this.#bypass(error);
      // A job that runs beside the one that met the failure finds the index closed, and starts again too.
      if (this.#isBypassed === wasBypassed) throw error;
      return this.run(job);
    }
  }

  async close(): Promise<void> {
    // The workers go first, as only the last connection to close folds the write-ahead log into the file.
    if (this.#ownsPool) await this.#pool.close();
    this.#store?.index.close();
    this.#store = undefined;
  }

  #bypass({ message }: IndexFailure): void {
    this.notice(
      `bypassing the index ${this.indexPath}: ${message}. The answer is the same, but takes longer. ` +
        "If this persists, delete that file or name another with --index.",
    );
    this.#store?.index.close();
    this.#store = undefined;
    this.#isBypassed = true;
  }

  #openStore(): Store {
    if (!this.#isBypassed) makeFolder(dirname(this.indexPath));
    const index = new IndexFile(this.#isBypassed ? ":memory:" : this.indexPath);
    return new Store(index, this.#pool, this.#options.onProgress);
  }
}

/** Runs one job in the given workspace, or in one that lasts as long as the job. */
export async function runJob<Result>(
  where: Where,
  job: (store: Store, workspace: Workspace) => Promise<Result>,
): Promise<Result> {
  const workspace = where.workspace ?? new Workspace(where);
  try {
    return await workspace.run((store) => job(store, workspace));
  } finally {
    if (!where.workspace) await workspace.close();
  }
}

function makeFolder(path: string): void {
  try {
    mkdirSync(path, { recursive: true });
  } catch (error) {
    throw new IndexFailure("its folder cannot be created", { cause: error });
  }
}
