// Gets one language's graph of one snapshot into the index, starting from the nearest graph that is there.
import { createHash } from "node:crypto";
import type { Language, ResolverSettings } from "../../languages/language.ts";
import type { Resolver } from "../../languages/resolver.ts";
import { lazy } from "../../support/collections.ts";
import { resolversId } from "../../support/package-files.ts";
import { lostRows } from "../index-failure.ts";
import type { SharedWork } from "../pool.ts";
import { IndexedSources } from "../sources.ts";
import type { Store } from "../store.ts";
import { plan, type Resolved, type Work } from "./plan.ts";
import { type FileTask, resolveFile } from "./resolve-file.ts";
import type { NewShard } from "./tables.ts";

/** One message to a worker. */
const FILES_PER_BATCH = 4;
/** A transaction rewrites much of the index of callers, but what it holds back is lost if the run is stopped. */
const SHARDS_PER_TRANSACTION = 128;
/** With fewer files, a worker that has to load the same declarations first is no help, unless they prove slow. */
const MANY_CHANGED_FILES = 40;
/** From nothing, a lesser language would also wait in the workers' queues behind the largest. */
const MANY_FILES = 300;

/** What a graph depends on besides its files. */
interface Surroundings {
  /** Those that give the files their aliases, with their targets. */
  readonly links: readonly (readonly [string, string])[];
  readonly settings: ResolverSettings | undefined;
}

interface Step extends Work {
  readonly graph: number;
}

export class GraphBuilder {
  readonly sources: IndexedSources;
  /** The one that this thread uses, here and for the questions that are not stored. */
  readonly resolver: () => Resolver;
  readonly #store: Store;
  readonly #language: Language;
  readonly #links: Surroundings["links"];
  readonly #settings: ResolverSettings | undefined;
  #resolved: Resolved | undefined;

  constructor(store: Store, language: Language, sources: IndexedSources, { links, settings }: Surroundings) {
    this.#links = links;
    this.sources = sources;
    this.resolver = lazy(() => language.createResolver(sources, sources.lookups, settings));
    this.#settings = settings;
    this.#store = store;
    this.#language = language;
  }

  /** Resolves on this thread, if `resolveAhead` has not done it. */
  resolved(): Resolved {
    for (const step of this.#steps(undefined)) {
      const writer = this.#writerFor(step);
      for (const task of step.tasks) writer.add(this.#resolveHere(step, [task]), 1);
      writer.flush();
    }
    return this.#resolved ?? lostRows();
  }

  /**
   * Resolves in the pool. `near` is a snapshot that is known to be much like this one.
   * `meanwhile` is other work, which this thread does once the workers have theirs.
   */
  async resolveAhead(near: GraphBuilder | undefined, meanwhile: () => Promise<void>): Promise<void> {
    const otherWork = lazy(meanwhile);
    // Workers that helped in one round have what the next needs.
    let isMuch = false;
    const { index, pool } = this.#store;
    const [path, digest] = [index.connection.path, this.sources.digest()];
    for (const step of this.#steps(near)) {
      const { graph, round, tasks, shards } = step;
      const writer = this.#writerFor(step);
      const batches = Array.from({ length: Math.ceil(tasks.length / FILES_PER_BATCH) }, (_, i) =>
        tasks.slice(i * FILES_PER_BATCH, (i + 1) * FILES_PER_BATCH),
      );
      const job = {
        kind: "resolve",
        index: path,
        language: this.#language.name,
        settings: this.#settings,
        graph,
        digest,
        round,
        shards,
      } as const;
      isMuch ||= tasks.length >= (near ? MANY_CHANGED_FILES : MANY_FILES);
      const work: SharedWork<FileTask[], NewShard[]> = {
        // Neighbours need the same declarations, so this thread and the workers begin at opposite ends.
        take: (isForWorker) => (isForWorker ? batches.pop() : batches.shift()),
        here: (batch) => this.#resolveHere(step, batch),
        // No other thread can open an index in memory.
        jobOf: path === ":memory:" ? undefined : (batch) => ({ ...job, tasks: batch }),
        isMuch,
        onDone: (batch, made) => writer.add(made, batch.length),
      };
      await pool.share(work, otherWork);
      writer.flush();
    }
    await otherWork();
  }

  /** Equal for equal graphs. */
  readonly key = lazy(() => `${this.#family()} ${this.sources.digest()}`);

  *#steps(near: GraphBuilder | undefined): Generator<Step> {
    if (this.#resolved) return;
    const { sources } = this;
    const tables = this.#store.index.graphs;
    const [family, key] = [this.#family(), this.key()];
    const known = near && near.#family() === family ? near.resolved() : undefined;
    let row =
      tables.find(key) ?? tables.begin(key, family, sources, known?.id ?? tables.nearest(family, sources.blobs));
    if (!row.shards) {
      const { id } = row;
      const origin = row.origin === known?.id ? known : this.#load(row.origin);
      const steps = plan(tables, this.#language, { id, sources }, origin);
      let next = steps.next();
      for (; !next.done; next = steps.next()) {
        if (next.value.shards) sources.showSummariesOf(next.value.shards);
        if (next.value.tasks.length > 0) yield { ...next.value, graph: id };
      }
      tables.complete(id, next.value);
      row = tables.row(id);
    }
    const shards = row.shards?.length === sources.paths.length ? row.shards : lostRows();
    sources.showSummariesOf(shards);
    this.#resolved = { id: row.id, sources, shards };
  }

  /** Only graphs of one family can be deltas of each other. A link that came or went could change any import. */
  #family(): string {
    const parts = [resolversId(), this.#language.name, ...this.#links, this.#settings];
    return createHash("sha256").update(JSON.stringify(parts)).digest("base64");
  }

  #load(id: number | undefined): Resolved | undefined {
    if (id === undefined) return undefined;
    const { index, files } = this.#store;
    const sources = new IndexedSources(index, files, index.graphs.listing(id), this.#settings);
    const shards = index.graphs.row(id).shards ?? lostRows();
    sources.showSummariesOf(shards);
    return { id, sources, shards };
  }

  #resolveHere({ round }: Step, tasks: readonly FileTask[]): NewShard[] {
    const tools = { tables: this.#store.index.graphs, sources: this.sources, resolver: this.resolver() };
    return tasks.flatMap((task) => resolveFile(tools, round, task) ?? []);
  }

  #writerFor({ graph, round, tasks }: Step): { add(shards: readonly NewShard[], files: number): void; flush(): void } {
    const store = this.#store;
    const unstored: NewShard[] = [];
    const report = store.progress.begin(round === "summarise" ? "resolving" : "linking", tasks.length);
    const flush = (): void => store.index.graphs.storeShards(graph, unstored.splice(0), round === "resolve");
    const add = (shards: readonly NewShard[], files: number): void => {
      if (unstored.push(...shards) >= SHARDS_PER_TRANSACTION) flush();
      if (round === "summarise") store.resolvedCount += files;
      report(files);
    };
    return { add, flush };
  }
}
