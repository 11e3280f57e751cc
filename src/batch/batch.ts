// Runs one job on every change of a corpus, and streams the answers in corpus order.

import type { AcceptOptions } from "../classify/acceptance.ts";
import type { SettingsOptions } from "../settings/settings.ts";
import type { WorkspaceOptions } from "../store/workspace.ts";
import { DiffreachError } from "../support/errors.ts";
import { type CloneOptions, findClone } from "./clones.ts";
import { Cursor } from "./cursor.ts";
import {
  type BatchLine,
  type BrokenEntry,
  type Corpus,
  type CorpusEntry,
  digestOf,
  failureOf,
  isAnswerTo,
  type Outcome,
} from "./entries.ts";
import { type BatchJob, isResultOf } from "./jobs.ts";
import { Lanes } from "./lanes.ts";
import { type Shard, shardOf } from "./shards.ts";

/** How far the workers may run ahead of a slow entry. It bounds memory, and the run that each further worker follows. */
const LOOKAHEAD = 16;
const LOOKAHEAD_PER_FURTHER_WORKER = 256;

export interface BatchOptions
  extends CloneOptions,
    SettingsOptions,
    AcceptOptions,
    Omit<WorkspaceOptions, "onProgress"> {
  readonly corpus: Corpus;
  /** Default: `classify`. */
  readonly job?: BatchJob;
  readonly shard?: Shard;
  /** The lines of an interrupted run. Their entries are not run again. */
  readonly earlier?: AsyncIterable<BatchLine>;
}

/** An entry that fails gives a line with `error`, and the run goes on. */
export async function* batch(options: BatchOptions): AsyncGenerator<Outcome> {
  const { job = "classify", workers, index, accept } = options;
  const { maxHops, maxFiles, ignoreCosmetic, ignoreTests, throughServices, doubt, blockOn, settings } = options;
  const policy = { maxHops, maxFiles, ignoreCosmetic, ignoreTests, throughServices, doubt, blockOn, settings, accept };
  const lanes = new Lanes(workers, options.onNotice);

  const run = async (entry: CorpusEntry | BrokenEntry): Promise<BatchLine> => {
    if ("error" in entry) return entry;
    try {
      const line = await lanes.answer({ job, entry, repo: findClone(entry.repo, options), index, policy });
      return { ...line, digest: digestOf(entry) };
    } catch (error) {
      return { ...failureOf(entry.id, error), digest: digestOf(entry) };
    }
  };

  const entries = new Cursor(shardOf(options.corpus, options.shard));
  const pending: Promise<Outcome>[] = [];
  try {
    if (options.earlier) yield* replay(options.earlier, entries, job);
    while (true) {
      const [oldest] = pending;
      const isFull = pending.length >= LOOKAHEAD + LOOKAHEAD_PER_FURTHER_WORKER * (lanes.size - 1);
      // A finished line does not wait for a corpus that arrives slowly.
      if (oldest && (isFull || (await isSooner(oldest, entries.peek())))) {
        yield* pending.splice(0, 1);
        continue;
      }
      const entry = await entries.take();
      if (!entry) break;
      pending.push(run(entry).then((line) => ({ entry, line, isReused: false })));
    }
    yield* pending;
  } finally {
    await Promise.all([lanes.close(), entries.close()]);
  }
}

/** Lines are written in corpus order, so those of an interrupted run answer the corpus's first entries. */
async function* replay(
  lines: AsyncIterable<BatchLine>,
  entries: Cursor<CorpusEntry | BrokenEntry>,
  job: BatchJob,
): AsyncGenerator<Outcome> {
  for await (const line of lines) {
    const entry = await entries.take();
    const isSameJob = "error" in line || isResultOf(job, line.result);
    if (!entry || !isSameJob || !isAnswerTo(line, entry)) {
      throw new DiffreachError(
        `the results so far are of another corpus, shard or job, from the line of ${JSON.stringify(line.id)} on`,
        "Resume with the arguments of the first run, or discard those results with --fresh.",
      );
    }
    yield { entry, line, isReused: true };
  }
}

function isSooner(one: Promise<unknown>, other: Promise<unknown>): Promise<boolean> {
  return Promise.race([other.then(() => false), one.then(() => true)]);
}
