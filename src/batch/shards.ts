// Spreads a corpus over machines, and puts their results together again.
import { DiffreachError } from "../support/errors.ts";
import { Cursor } from "./cursor.ts";
import {
  type BatchLine,
  type BrokenEntry,
  type Corpus,
  type CorpusEntry,
  isAnswerTo,
  type Outcome,
} from "./entries.ts";

export interface Shard {
  /** From 1 to `count`. */
  readonly number: number;
  readonly count: number;
}

/** Entries are dealt in turn, which needs no count beforehand and spreads a run of hard changes. */
export async function* shardOf(corpus: Corpus, shard?: Shard): AsyncGenerator<CorpusEntry | BrokenEntry> {
  let position = 0;
  for await (const entry of corpus) {
    if (!shard || position % shard.count === shard.number - 1) yield entry;
    position += 1;
  }
}

/** The lines of one run over the whole corpus. The shards may come in any order, but must cover it exactly. */
export async function* mergeShards(
  corpus: Corpus,
  shards: readonly AsyncIterable<BatchLine>[],
): AsyncGenerator<Outcome> {
  const cursors = shards.map((lines) => new Cursor(lines));
  const firstWhere = async (holds: (line: BatchLine) => boolean): Promise<BatchLine | undefined> => {
    for (const cursor of cursors) {
      const line = await cursor.peek();
      if (line && holds(line)) return cursor.take();
    }
    return undefined;
  };
  try {
    for await (const entry of corpus) {
      const line = await firstWhere((next) => isAnswerTo(next, entry));
      if (!line) {
        throw new DiffreachError(
          `no shard has the result of ${JSON.stringify(entry.id)} in its place`,
          "Name the results of every shard of this corpus. Finish an interrupted one by running it again with --out.",
        );
      }
      yield { entry, line, isReused: true };
    }
    const surplus = await firstWhere(() => true);
    if (surplus) {
      throw new DiffreachError(
        `the result of ${JSON.stringify(surplus.id)} is doubled, or is of another corpus`,
        "Name the results of each shard once.",
      );
    }
  } finally {
    await Promise.all(cursors.map((cursor) => cursor.close()));
  }
}
