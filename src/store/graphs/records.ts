// The records of a shard's symbols, as bytes. The edges, of which there are millions, are read in place.
//
// Two integers give the count and the size of the numbers that follow. After those, all the rest is JSON.
import type { BudgetCut, Confidence, EdgeKind } from "../../languages/resolver.ts";
import { countWhile, lazy } from "../../support/collections.ts";
import { hash32 } from "../../support/hash.ts";
import { lostRows, parseStored } from "../index-failure.ts";
import { guessedTarget, type ShardRows, type StoredEdge, type SymbolRecord } from "./shard.ts";

const HEADER_BYTES = 8;
/** Each edge is this many numbers: its target, kind, confidence and context among the texts, and its three lines. */
const EDGE_WIDTH = 7;

type Row =
  | null
  | [
      isResolved: 0 | 1,
      name: string | 0,
      isContextual: 0 | 1,
      basis: string | 0,
      related?: number[],
      cuts?: readonly BudgetCut[],
    ];
/** For each symbol, `ends` has the count of its edges and of all before it. */
type Rest = [texts: string[], ends: number[], rows: Row[]];

export function encodeRecords(
  records: readonly SymbolRecord[],
  moreTargets: readonly string[],
): Pick<ShardRows, "edges" | "targets" | "isWaiting"> {
  const positions = new Map<string, number>();
  const [sure, guessed] = [new Set(moreTargets), new Set<string>()];
  const at = (text: string): number => positions.get(text) ?? positions.set(text, positions.size).size - 1;
  const [numbers, ends]: [number[], number[]] = [[], []];
  const rows = records.map(({ name, isContextual, edges, cuts, related, basis }): Row => {
    for (const { target, kind, confidence, context, line, startLine, endLine } of edges ?? []) {
      (confidence === "guess" ? guessed : sure).add(target);
      numbers.push(
        at(target),
        at(kind),
        at(confidence),
        context === undefined ? -1 : at(context),
        line,
        startLine,
        endLine,
      );
    }
    ends.push(numbers.length / EDGE_WIDTH);
    if (edges && name === undefined && basis === undefined && !isContextual && cuts.length + related.length === 0)
      return null;
    const row: Row = [edges ? 1 : 0, name ?? 0, isContextual ? 1 : 0, basis ?? 0];
    if (related.length + cuts.length > 0) row[4] = related.map(at);
    if (cuts.length > 0) row[5] = cuts;
    return row;
  });
  return {
    edges: bytesOf(numbers, [[...positions.keys()], ends, rows]),
    targets: JSON.stringify([...sure, ...[...guessed].map(guessedTarget)].map(hash32)),
    isWaiting: records.some(({ edges }) => !edges),
  };
}

function bytesOf(numbers: readonly number[], rest: Rest): Uint8Array {
  const packed = numbers.every((number) => number < 2 ** 15) ? new Int16Array(numbers) : new Int32Array(numbers);
  const header = new Int32Array([packed.length, packed.BYTES_PER_ELEMENT]);
  return Buffer.concat([Buffer.from(header.buffer), Buffer.from(packed.buffer), Buffer.from(JSON.stringify(rest))]);
}

/** By the index of their symbol. Edges are also found by their target. */
export class Records {
  readonly #numbers: Int16Array | Int32Array;
  readonly #texts: readonly string[];
  readonly #ends: readonly number[];
  readonly #rows: readonly Row[];

  constructor(stored: Uint8Array) {
    const bytes = Buffer.from(stored.buffer, stored.byteOffset, stored.length);
    const numbersIn = (start: number, end: number): ArrayBuffer => new Uint8Array(bytes.subarray(start, end)).buffer;
    const [count = 0, size = 0] = bytes.length < HEADER_BYTES ? [] : new Int32Array(numbersIn(0, HEADER_BYTES));
    const end = HEADER_BYTES + count * size;
    if (size !== 2 && size !== 4) lostRows();
    [this.#texts, this.#ends, this.#rows] = parseStored<Rest>(bytes.toString("utf8", end));
    this.#numbers = new (size === 2 ? Int16Array : Int32Array)(numbersIn(HEADER_BYTES, end));
  }

  record(index: number): SymbolRecord {
    const basis = this.#rows[index]?.[3];
    return {
      name: this.name(index),
      isContextual: this.isContextual(index),
      edges: this.#rows[index]?.[0] === 0 ? undefined : this.edgesFrom(index),
      cuts: this.cuts(index),
      related: this.related(index),
      basis: basis === 0 ? undefined : basis,
    };
  }

  name(index: number): string | undefined {
    const row = this.#rows[index];
    return row && row[1] !== 0 ? row[1] : undefined;
  }

  isContextual(index: number): boolean {
    return this.#rows[index]?.[2] === 1;
  }

  cuts(index: number): readonly BudgetCut[] {
    return this.#rows[index]?.[5] ?? [];
  }

  related(index: number): string[] {
    return this.#rows[index]?.[4]?.map((at) => this.#texts[at] as string) ?? [];
  }

  edgesFrom(index: number): StoredEdge[] {
    const edges: StoredEdge[] = [];
    for (let at = this.#ends[index - 1] ?? 0, end = this.#ends[index] ?? 0; at < end; at++)
      edges.push(this.#edgeAt(at));
    return edges;
  }

  *edgesTo(target: string): Generator<[caller: number, edge: StoredEdge]> {
    const { first, next } = this.#byTarget();
    for (let at = first.get(target) ?? -1; at >= 0; at = next[at] as number)
      yield [countWhile(this.#ends, (end) => end <= at), this.#edgeAt(at)];
  }

  /** The edges to each target, as a linked list. */
  readonly #byTarget = lazy(() => {
    const next = new Int32Array(this.#numbers.length / EDGE_WIDTH);
    const heads = new Int32Array(this.#texts.length).fill(-1);
    for (let at = next.length - 1; at >= 0; at--) {
      const target = this.#numbers[at * EDGE_WIDTH] as number;
      next[at] = heads[target] as number;
      heads[target] = at;
    }
    const first = new Map<string, number>();
    this.#texts.forEach((text, position) => void first.set(text, heads[position] as number));
    return { first, next };
  });

  #edgeAt(position: number): StoredEdge {
    const texts = this.#texts;
    const numbers = this.#numbers;
    const at = position * EDGE_WIDTH;
    const context = numbers[at + 3] as number;
    return {
      target: texts[numbers[at] as number] as string,
      kind: texts[numbers[at + 1] as number] as EdgeKind,
      confidence: texts[numbers[at + 2] as number] as Confidence,
      context: context < 0 ? undefined : texts[context],
      line: numbers[at + 4] as number,
      startLine: numbers[at + 5] as number,
      endLine: numbers[at + 6] as number,
    };
  }
}
