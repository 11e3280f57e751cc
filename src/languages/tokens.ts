// A file's tokens, so that two pieces of code can be compared apart from layout and comments.
import { createHash } from "node:crypto";
import type { Span } from "./facts.ts";
import type { Extent } from "./syntax.ts";

export class Tokens {
  readonly #text: string;
  readonly #tokens: readonly Extent[];
  /** For each offset, how many tokens start before it. */
  readonly #counts: Uint32Array;
  /** The lines on which each token starts and ends. */
  readonly #spans: Span[] = [];
  /** Running hashes, so that a digest costs the same for any length and nested statements stay cheap. */
  readonly #prefixHashes = [0n];
  readonly #powers = [1n];

  constructor(text: string, tokens: readonly Extent[]) {
    this.#text = text;
    this.#tokens = tokens;
    this.#counts = new Uint32Array(text.length + 1);
    let [line, lineEnd, prefixHash] = [0, -1, 0n];
    const lineAt = (offset: number): number => {
      for (; lineEnd < offset; line++) lineEnd = endOfLine(text, lineEnd + 1);
      return line;
    };
    tokens.forEach(({ start, end }, i) => {
      this.#counts.fill(i + 1, start + 1, (tokens[i + 1]?.start ?? text.length) + 1);
      this.#spans.push({ startLine: lineAt(start), endLine: lineAt(end - 1) });
      prefixHash = BigInt.asUintN(128, prefixHash * BASE + hashOf(text.slice(start, end)));
      this.#prefixHashes.push(prefixHash);
    });
  }

  textOf({ start, end }: Extent): string {
    return this.#text.slice(start, end);
  }

  /** Equal for extents that hold the same tokens. */
  digest({ start, end }: Extent): string {
    const [from, to] = [this.#tokensBefore(start), this.#tokensBefore(end)];
    while (this.#powers.length <= to - from) this.#powers.push(BigInt.asUintN(128, (this.#powers.at(-1) ?? 1n) * BASE));
    const earlier = (this.#prefixHashes[from] ?? 0n) * (this.#powers[to - from] ?? 1n);
    return BigInt.asUintN(128, (this.#prefixHashes[to] ?? 0n) - earlier).toString(32);
  }

  /** The lines of the tokens within an extent; undefined if there are none. */
  span({ start, end }: Extent): Span | undefined {
    const [from, to] = [this.#tokensBefore(start), this.#tokensBefore(end)];
    const [first, last] = [this.#spans[from], this.#spans[to - 1]];
    return first && last && from < to ? { startLine: first.startLine, endLine: last.endLine } : undefined;
  }

  /** Whether no token precedes the extent on its first line, apart from a leading `,` or `:`. */
  opensLine(extent: Extent): boolean {
    const position = this.#tokensBefore(extent.start) - 1;
    const isSeparator = /[,:]/.test(this.#text.charAt(this.#tokens[position]?.start ?? -1));
    const previous = this.#spans[isSeparator ? position - 1 : position];
    return !previous || previous.endLine !== this.span(extent)?.startLine;
  }

  lines(): Extent[] {
    const lines: Extent[] = [];
    for (let start = 0; start < this.#text.length; ) {
      const end = endOfLine(this.#text, start) + 1;
      lines.push({ start, end });
      start = end;
    }
    return lines;
  }

  #tokensBefore(offset: number): number {
    return this.#counts[offset] ?? this.#tokens.length;
  }
}

/** The tokens of a text in which the grammar has found the comments and literals. */
export function tokensAround(text: string, comments: readonly Extent[], literals: readonly Extent[]): Extent[] {
  const commentEnds = new Map(comments.map(({ start, end }) => [start, end]));
  const literalEnds = new Map(literals.map(({ start, end }) => [start, end]));
  const tokens: Extent[] = [];
  // A backslash at the end of a line is layout.
  const next = /\w+|&&|\|\||\+\+|--|\\(?!\r?\n)|[^\s\\]/g;
  for (let match = next.exec(text); match; match = next.exec(text)) {
    const start = match.index;
    next.lastIndex = Math.max(next.lastIndex, commentEnds.get(start) ?? literalEnds.get(start) ?? 0);
    if (!commentEnds.has(start)) tokens.push({ start, end: next.lastIndex });
  }
  return tokens;
}

function endOfLine(text: string, from: number): number {
  const end = text.indexOf("\n", from);
  return end < 0 ? text.length : end;
}

const BASE = 0x9e3779b97f4a7c15f39cc0605cedc835n;

/** The two sides of a change have nearly the same words, and so have the files of a project. */
const HASHES = new Map<string, bigint>();
const MAX_KEPT_HASHES = 50_000;

export function hashOf(text: string): bigint {
  const known = HASHES.get(text);
  if (known !== undefined) return known;
  if (HASHES.size >= MAX_KEPT_HASHES) HASHES.clear();
  const hash = BigInt(`0x${createHash("sha256").update(text.replaceAll("\r\n", "\n")).digest("hex").slice(0, 32)}`);
  // A slice would keep the whole of its file alive.
  HASHES.set(` ${text}`.slice(1), hash);
  return hash;
}
