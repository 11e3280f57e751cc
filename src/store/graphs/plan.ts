// Works out what must be resolved to get one graph from another. A cold index is the delta from nothing.
//
// Round 1 redoes the changed files, and the symbols that made a look-up which the language says has changed.
// Round 2 does the symbols that waited for summaries, and redoes those that read a summary which round 1 changed.
// All progress is in the index, so a run that was stopped goes on where it was.
import type { Language } from "../../languages/language.ts";
import type { ChangedLookup } from "../../languages/lookups.ts";
import { remembered } from "../../support/collections.ts";
import { hash32 } from "../../support/hash.ts";
import { lostRows, parseStored } from "../index-failure.ts";
import { type IndexedSources, type Listing, summariesLookup } from "../sources.ts";
import type { FileTask, Round } from "./resolve-file.ts";
import { ALL_GROUPS, type Groups, groupsReading, type Summaries } from "./shard.ts";
import type { GraphTables } from "./tables.ts";

/** A complete graph. */
export interface Resolved {
  readonly id: number;
  readonly sources: IndexedSources;
  /** One for each of its paths. */
  readonly shards: Int32Array;
}

export interface Work {
  readonly round: Round;
  readonly tasks: readonly FileTask[];
  /** Whose summaries the resolver sees. There are none in round 1. */
  readonly shards?: Int32Array;
}

const NO_SHARD = 0;

/** Each step's shards must be stored before the next is asked for. Gives the graph's shards. */
export function* plan(
  tables: GraphTables,
  language: Language,
  graph: Omit<Resolved, "shards">,
  origin: Resolved | undefined,
): Generator<Work, Int32Array> {
  const { id, sources } = graph;
  const inherited = inheritedShards(sources, origin);
  const members = (): Int32Array => {
    const shards = inherited.slice();
    for (const [shard, position] of tables.ownShards(id)) shards[position] = shard;
    return shards.includes(NO_SHARD) ? lostRows() : shards;
  };
  const taskIn = (shards: Int32Array, position: number, groups: Groups): FileTask => {
    return { position, previous: shards[position] || undefined, groups };
  };

  const keys = origin && changedLookups(language, origin.sources, sources).map(({ key }) => key);
  const stale = keys ? readers(tables, inherited, keys) : () => ALL_GROUPS;
  const done = new Set(tables.ownShards(id).map(([, position]) => position));
  const first = [...inherited.keys()]
    .filter((position) => !done.has(position))
    .map((position) => taskIn(inherited, position, inherited[position] === NO_SHARD ? ALL_GROUPS : stale(position)));
  yield { round: "summarise", tasks: first.filter(({ groups }) => groups !== 0) };

  const shards = members();
  const summaries = origin ? changedSummaries(tables, origin.shards, shards) : [];
  const outdated = readers(tables, shards, summaries.map(summariesLookup));
  const waiting = new Set(tables.ownShards(id).flatMap(([, position, isWaiting]) => (isWaiting ? position : [])));
  const second = [...shards.keys()].map((position) => taskIn(shards, position, outdated(position)));
  yield { round: "resolve", tasks: second.filter(({ position, groups }) => groups || waiting.has(position)), shards };
  return members();
}

/** A delta asks again what its plan did. */
const CHANGED_LOOKUPS = new WeakMap<IndexedSources, WeakMap<IndexedSources, readonly ChangedLookup[]>>();

export function changedLookups(
  language: Language,
  before: IndexedSources,
  after: IndexedSources,
): readonly ChangedLookup[] {
  const since = remembered(CHANGED_LOOKUPS, before, () => new WeakMap());
  return remembered(since, after, () => [...language.changedLookups(before, after, changedPaths(before, after))]);
}

/** The files that were added, changed or deleted, and then the aliases that came or went with them. */
function changedPaths(before: IndexedSources, after: IndexedSources): string[] {
  const files = [
    ...after.paths.filter((path, position) => before.blobAt(path) !== after.blobs[position]),
    ...before.paths.filter((path) => !after.has(path)),
  ];
  const aliases = new Set([...before.aliases.keys(), ...after.aliases.keys()]);
  return [...files.sort(), ...[...aliases].filter((alias) => before.aliases.get(alias) !== after.aliases.get(alias))];
}

/** The keys whose summaries differ between two graphs. */
export function changedSummaries(tables: GraphTables, before: Int32Array, after: Int32Array): string[] {
  const byKey = (own: Int32Array, other: Int32Array): Map<string, string> => {
    const shared = new Set(other);
    const texts = new Map<string, string>();
    for (const shard of own.filter((each) => !shared.has(each))) {
      for (const [key, rows] of Object.entries(parseStored<Summaries>(tables.summariesOf(shard)))) {
        texts.set(key, (texts.get(key) ?? "") + JSON.stringify(rows));
      }
    }
    return texts;
  };
  const [old, now] = [byKey(before, after), byKey(after, before)];
  return [...new Set([...now.keys(), ...old.keys()])].filter((key) => old.get(key) !== now.get(key));
}

function inheritedShards({ paths, blobs }: Listing, origin: Resolved | undefined): Int32Array {
  return blobs.map((blob, position) => {
    const former = origin?.sources.positionOf(paths[position] as string);
    return origin && former !== undefined && origin.sources.blobs[former] === blob
      ? (origin.shards[former] as number)
      : NO_SHARD;
  });
}

/** For a file's position, the groups of its symbols that made any of these look-ups. */
function readers(tables: GraphTables, shards: Int32Array, keys: readonly string[]): (position: number) => Groups {
  const hashes = new Set(keys.map(hash32));
  // A shard whose row is lost is redone whole, which finds the loss.
  const groups = new Int32Array(shards.length).fill(hashes.size > 0 ? ALL_GROUPS : 0);
  if (hashes.size > 0) {
    tables.scanLookups(shards, (position, lookups) => {
      groups[position] = groupsReading(lookups, hashes);
    });
  }
  return (position) => groups[position] as number;
}
