// A file's tokens, so that two pieces of code can be compared apart from layout and comments.
import { createHash } from "node:crypto";
import type { Node } from "web-tree-sitter";
import { countWhile, remembered } from "../collections.ts";
import type { Span } from "./facts.ts";

/** Offsets in UTF-16 code units; the end is exclusive. */
export interface Extent {
  readonly start: number;
  readonly end: number;
}

export function extentOf(node: Node): Extent {
  return { start: node.startIndex, end: node.endIndex };
}

/** The part of `node` that precedes its body. */
export function headOf(node: Node, body: Node): Extent {
  return { start: node.startIndex, end: body.startIndex };
}

export class Tokens {
  readonly #text: string;
  readonly #tokens: Extent[] = [];
  readonly #lineStarts = [0];
  /** Running hashes, so that a digest costs the same for any length and nested statements stay cheap. */
  readonly #prefixHashes = [0n];
  readonly #hashesByText = new Map<string, bigint>();

  constructor(text: string, comments: readonly Node[], literals: readonly Node[]) {
    this.#text = text;
    for (const { index } of text.matchAll(/\n/g)) this.#lineStarts.push(index + 1);
    const commentEnds = new Map(comments.map((node) => [node.startIndex, node.endIndex]));
    const literalEnds = new Map(literals.map((node) => [node.startIndex, node.endIndex]));
    // A backslash at the end of a line is layout.
    const next = /\w+|\\(?!\r?\n)|[^\s\\]/g;
    for (let match = next.exec(text); match; match = next.exec(text)) {
      const end = commentEnds.get(match.index) ?? literalEnds.get(match.index) ?? 0;
      next.lastIndex = Math.max(next.lastIndex, end);
      if (!commentEnds.has(match.index)) this.#push({ start: match.index, end: next.lastIndex });
    }
  }

  /** The lines and digest of the tokens within an extent; undefined if there are none. */
  describe({ start, end }: Extent): (Span & { readonly digest: string }) | undefined {
    const [from, to] = [this.#tokensBefore(start), this.#tokensBefore(end)];
    const [first, last] = [this.#tokens[from], this.#tokens[to - 1]];
    if (from === to || !first || !last) return undefined;
    const earlier = (this.#prefixHashes[from] ?? 0n) * power(to - from);
    const digest = (((this.#prefixHashes[to] ?? 0n) - (earlier % MODULUS) + MODULUS) % MODULUS).toString(36);
    return { startLine: this.lineAt(first.start), endLine: this.lineAt(last.end - 1), digest };
  }

  lineAt(offset: number): number {
    return countWhile(this.#lineStarts, (start) => start <= offset);
  }

  lineExtents(): Extent[] {
    return this.#lineStarts.map((start, i) => ({ start, end: this.#lineStarts[i + 1] ?? this.#text.length }));
  }

  #tokensBefore(offset: number): number {
    return countWhile(this.#tokens, ({ start }) => start < offset);
  }

  #push(token: Extent): void {
    const text = this.#text.slice(token.start, token.end).replaceAll("\r\n", "\n");
    const hash = remembered(this.#hashesByText, text, () =>
      createHash("sha256").update(text).digest().readBigUInt64LE(),
    );
    this.#tokens.push(token);
    this.#prefixHashes.push(((this.#prefixHashes.at(-1) ?? 0n) * BASE + hash) % MODULUS);
  }
}

const MODULUS = 2n ** 89n - 1n;
const BASE = 0x9e3779b97f4a7c15n;
const powers = [1n];

function power(exponent: number): bigint {
  while (powers.length <= exponent) powers.push(((powers.at(-1) ?? 1n) * BASE) % MODULUS);
  return powers[exponent] ?? 1n;
}
