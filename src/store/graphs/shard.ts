// A shard: all that was resolved of one file in one snapshot, and the look-ups that it rests on.
// It names other files' symbols by id alone, so it stays true while their lines move.
import type { BudgetCut, Confidence, EdgeKind } from "../../languages/resolver.ts";
import { append, lazy, remembered } from "../../support/collections.ts";
import { hash32 } from "../../support/hash.ts";
import { parseStored } from "../index-failure.ts";

/** A shard as the index holds it. It is flat, so that it crosses between threads cheaply. */
export interface ShardRows {
  /** Some of its symbols have no edges yet, because they need the summaries of all files. */
  readonly isWaiting: boolean;
  /** Pairs: the hash of a look-up, and the `Groups` that made it. */
  readonly lookups: Int32Array;
  /** JSON: `Summaries`. */
  readonly summaries: string;
  /** JSON, which `Shard` reads. */
  readonly edges: string;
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

/** Each edge is this many numbers: its target, kind, confidence and context among the texts, and its three lines. */
const EDGE_WIDTH = 7;

type Row =
  | null
  | [
      edges: number[] | null,
      name: string | 0,
      isContextual: 0 | 1,
      basis: string | 0,
      related?: number[],
      cuts?: readonly BudgetCut[],
    ];
type Encoded = [texts: string[], rows: Row[]];

const NOTHING: SymbolRecord = {
  name: undefined,
  isContextual: false,
  edges: [],
  cuts: [],
  related: [],
  basis: undefined,
};

export function encodeRecords(
  records: readonly SymbolRecord[],
  moreTargets: readonly string[],
): Pick<ShardRows, "edges" | "targets" | "isWaiting"> {
  const positions = new Map<string, number>();
  const targets = new Set(moreTargets);
  const at = (text: string): number => remembered(positions, text, () => positions.size);
  const rows = records.map(({ name, isContextual, edges, cuts, related, basis }): Row => {
    const isPlain = name === undefined && basis === undefined && !isContextual;
    if (isPlain && edges?.length === 0 && cuts.length + related.length === 0) return null;
    const numbers: number[] = [];
    for (const { target, kind, confidence, context, line, startLine, endLine } of edges ?? []) {
      targets.add(target);
      const contextAt = context === undefined ? -1 : at(context);
      numbers.push(at(target), at(kind), at(confidence), contextAt, line, line - startLine, endLine - line);
    }
    const row: Row = [edges ? numbers : null, name ?? 0, isContextual ? 1 : 0, basis ?? 0];
    if (related.length + cuts.length > 0) row[4] = related.map(at);
    if (cuts.length > 0) row[5] = cuts;
    return row;
  });
  return {
    edges: JSON.stringify([[...positions.keys()], rows] satisfies Encoded),
    targets: JSON.stringify([...targets].map(hash32)),
    isWaiting: records.some(({ edges }) => !edges),
  };
}

/** A shard's edges, by the index of their caller and by their target. */
export class Shard {
  readonly #texts: readonly string[];
  readonly #rows: readonly Row[];

  constructor(json: string) {
    [this.#texts, this.#rows] = parseStored<Encoded>(json);
  }

  record(index: number): SymbolRecord {
    const row = this.#rows[index];
    if (!row) return NOTHING;
    const [numbers, , , basis, , cuts = []] = row;
    const edges: StoredEdge[] = [];
    for (let at = 0; numbers && at < numbers.length; at += EDGE_WIDTH) edges.push(this.#edgeAt(numbers, at));
    return {
      name: this.name(index),
      isContextual: this.isContextual(index),
      edges: numbers ? edges : undefined,
      cuts,
      related: this.related(index),
      basis: basis === 0 ? undefined : basis,
    };
  }

  name(index: number): string | undefined {
    const row = this.#rows[index];
    return row && row[1] !== 0 ? row[1] : undefined;
  }

  isContextual(index: number): boolean {
    const row = this.#rows[index];
    return row ? row[2] === 1 : false;
  }

  cuts(index: number): readonly BudgetCut[] {
    return this.#rows[index]?.[5] ?? [];
  }

  related(index: number): string[] {
    return this.#rows[index]?.[4]?.map((at) => this.#texts[at] as string) ?? [];
  }

  edgesTo(target: string): [caller: number, edge: StoredEdge][] {
    const sites = this.#sitesByTarget().get(target) ?? [];
    return sites.map(([caller, numbers, at]) => [caller, this.#edgeAt(numbers, at)]);
  }

  readonly #sitesByTarget = lazy(() => {
    const sites = new Map<string | undefined, [caller: number, numbers: number[], at: number][]>();
    this.#rows.forEach((row, caller) => {
      const numbers = row?.[0] || [];
      for (let at = 0; at < numbers.length; at += EDGE_WIDTH) {
        append(sites, this.#texts[numbers[at] as number], [caller, numbers, at]);
      }
    });
    return sites;
  });

  #edgeAt(numbers: readonly number[], at: number): StoredEdge {
    const texts = this.#texts;
    const [context, line] = [numbers[at + 3] as number, numbers[at + 4] as number];
    return {
      target: texts[numbers[at] as number] as string,
      kind: texts[numbers[at + 1] as number] as EdgeKind,
      confidence: texts[numbers[at + 2] as number] as Confidence,
      context: context < 0 ? undefined : texts[context],
      line,
      startLine: line - (numbers[at + 5] as number),
      endLine: line + (numbers[at + 6] as number),
    };
  }
}

/** The groups that made any of these look-ups. */
export function groupsReading(lookups: Int32Array, keys: ReadonlySet<number>): Groups {
  let groups = 0;
  for (let at = 0; at < lookups.length; at += 2) {
    if (keys.has(lookups[at] as number)) groups |= lookups[at + 1] as number;
  }
  return groups;
}
