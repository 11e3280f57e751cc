// A shard: all that was resolved of one file in one snapshot, and the look-ups that it rests on.
// It names other files' symbols by id alone, so it stays true while their lines move.
import type { BudgetCut, Confidence, EdgeKind } from "../../languages/resolver.ts";

/** A shard as the index holds it. It is flat, so that it crosses between threads cheaply. */
export interface ShardRows {
  /** Some of its symbols have no edges yet, because they need the summaries of all files. */
  readonly isWaiting: boolean;
  /** Pairs: the hash of a look-up, and the `Groups` that made it. */
  readonly lookups: Int32Array;
  /** JSON: `Summaries`. */
  readonly summaries: string;
  /** The records of its symbols, which `Records` reads. */
  readonly edges: Uint8Array;
  /** JSON: the hashes under which the shard is found from its callees. */
  readonly targets: string;
}

/** By key, the id of each symbol that has such a summary, and its value. */
export type Summaries = Record<string, [symbol: string, value?: unknown][]>;

/**
 * A bit for each run of a file's symbols. Look-ups are kept by group: by file, one changed name would redo thousands of
 * lines, and by symbol they would outweigh the edges.
 */
export type Groups = number;
export const ALL_GROUPS: Groups = -1;
const MIN_GROUP_SIZE = 4;

export function groupSize(symbolCount: number): number {
  return Math.max(MIN_GROUP_SIZE, Math.ceil(symbolCount / 32));
}

export interface SymbolRecord {
  /** Absent where it is the qualified name. */
  readonly name: string | undefined;
  readonly isContextual: boolean;
  /** Absent while it waits. */
  readonly edges: readonly StoredEdge[] | undefined;
  readonly cuts: readonly BudgetCut[];
  /** The ids of a class's bases, or of a declaration's definitions. */
  readonly related: readonly string[];
  /** Absent unless it needed summaries. Empty if the resolver gave no `Resolution.basis`. */
  readonly basis: string | undefined;
}

export interface StoredEdge {
  /** A symbol's id, or what `slotTarget` makes. */
  readonly target: string;
  readonly kind: EdgeKind;
  readonly confidence: Confidence;
  readonly line: number;
  readonly startLine: number;
  readonly endLine: number;
  readonly context: string | undefined;
}

export function slotTarget(slot: string): string {
  return `*${slot}`;
}

export function slotOf(target: string): string | undefined {
  return target[0] === "*" ? target.slice(1) : undefined;
}

/** Among the targets of a file in which this name stands in an unparsed region. */
export function unparsedTarget(name: string): string {
  return `?${name}`;
}

/** Among the targets of a file that derives a class from this one. */
export function baseTarget(id: string): string {
  return `^${id}`;
}

/** In place of the target of a guess. In untyped code those are most edges, and most questions do without them. */
export function guessedTarget(target: string): string {
  return `~${target}`;
}

/** The groups that made any of these look-ups. */
export function groupsReading(lookups: Int32Array, keys: ReadonlySet<number>): Groups {
  let groups = 0;
  for (let at = 0; at < lookups.length; at += 2) {
    if (keys.has(lookups[at] as number)) groups |= lookups[at + 1] as number;
  }
  return groups;
}
