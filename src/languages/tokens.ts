// A file's tokens, so that two pieces of code can be compared apart from layout and comments.
import { createHash } from "node:crypto";
import type { Node } from "web-tree-sitter";
import { countWhile, remembered } from "../support/collections.ts";
import type { Span } from "./facts.ts";

/** Offsets in UTF-16 code units; the end is exclusive. */
export interface Extent {
  readonly start: number;
  readonly end: number;
}

export class Tokens {
  readonly #text: string;
  readonly #tokens: Extent[] = [];
  readonly #lineStarts = [0];
  /** Running hashes, so that a digest costs the same for any length and nested statements stay cheap. */
  readonly #prefixHashes = [0n];
  readonly #powers = [1n];

  constructor(text: string, comments: readonly Node[], literals: readonly Node[]) {
    this.#text = text;
    for (const { index } of text.matchAll(/\n/g)) this.#lineStarts.push(index + 1);
    const commentEnds = new Map(comments.map((node) => [node.startIndex, node.endIndex]));
    const literalEnds = new Map(literals.map((node) => [node.startIndex, node.endIndex]));
    const hashes = new Map<string, bigint>();
    // A backslash at the end of a line is layout.
    const next = /\w+|&&|\|\||\+\+|--|\\(?!\r?\n)|[^\s\\]/g;
    for (let match = next.exec(text); match; match = next.exec(text)) {
      const start = match.index;
      next.lastIndex = Math.max(next.lastIndex, commentEnds.get(start) ?? literalEnds.get(start) ?? 0);
      if (commentEnds.has(start)) continue;
      const token = text.slice(start, next.lastIndex);
      const hash = remembered(hashes, token, () => hashOf(token.replaceAll("\r\n", "\n")));
      this.#tokens.push({ start, end: next.lastIndex });
      this.#prefixHashes.push(BigInt.asUintN(128, (this.#prefixHashes.at(-1) ?? 0n) * BASE + hash));
      this.#powers.push(BigInt.asUintN(128, (this.#powers.at(-1) ?? 1n) * BASE));
    }
  }

  /** Equal for extents that hold the same tokens. */
  digest({ start, end }: Extent): string {
    const [from, to] = [this.#tokensBefore(start), this.#tokensBefore(end)];
    const earlier = (this.#prefixHashes[from] ?? 0n) * (this.#powers[to - from] ?? 1n);
    return BigInt.asUintN(128, (this.#prefixHashes[to] ?? 0n) - earlier).toString(36);
  }

  /** The lines of the tokens within an extent; undefined if there are none. */
  span({ start, end }: Extent): Span | undefined {
    const [first, last] = [this.#tokens[this.#tokensBefore(start)], this.#tokens[this.#tokensBefore(end) - 1]];
    if (!first || !last || first.start >= end) return undefined;
    return { startLine: this.#lineAt(first.start), endLine: this.#lineAt(last.end - 1) };
  }

  /** Whether no token precedes the extent on its first line, apart from a leading `,` or `:`. */
  opensLine(extent: Extent): boolean {
    const position = this.#tokensBefore(extent.start) - 1;
    const isSeparator = /[,:]/.test(this.#text.charAt(this.#tokens[position]?.start ?? -1));
    const previous = this.#tokens[isSeparator ? position - 1 : position];
    return !previous || this.#lineAt(previous.end - 1) !== this.span(extent)?.startLine;
  }

  lines(): Extent[] {
    return this.#lineStarts.map((start, i) => ({ start, end: this.#lineStarts[i + 1] ?? Number.POSITIVE_INFINITY }));
  }

  #lineAt(offset: number): number {
    return countWhile(this.#lineStarts, (start) => start <= offset);
  }

  #tokensBefore(offset: number): number {
    return countWhile(this.#tokens, ({ start }) => start < offset);
  }
}

const BASE = 0x9e3779b97f4a7c15f39cc0605cedc835n;

export function hashOf(text: string): bigint {
  return BigInt(`0x${createHash("sha256").update(text).digest("hex").slice(0, 32)}`);
}

export function extentOf(node: Node): Extent {
  return { start: node.startIndex, end: node.endIndex };
}

/** The part of `node` that precedes its body. */
export function headOf(node: Node, body: Node): Extent {
  return { start: node.startIndex, end: body.startIndex };
}
