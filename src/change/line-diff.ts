import type { Hunk } from "../git/types.ts";
import type { Span } from "../languages/facts.ts";
import { spanOf } from "../languages/spans.ts";
import { countWhile } from "../support/collections.ts";

/** A file's hunks, seen from one side of the change. */
export class LineDiff {
  readonly #hunks: readonly SidedHunk[];

  static ofHead(hunks: readonly Hunk[]): LineDiff {
    return new LineDiff(
      hunks.map((h) => ({ line: h.headLine, count: h.headCount, otherLine: h.baseLine, otherCount: h.baseCount })),
    );
  }

  static ofBase(hunks: readonly Hunk[]): LineDiff {
    return new LineDiff(
      hunks.map((h) => ({ line: h.baseLine, count: h.baseCount, otherLine: h.headLine, otherCount: h.headCount })),
    );
  }

  private constructor(hunks: readonly SidedHunk[]) {
    this.#hunks = hunks;
  }

  /** The runs of lines that only this side has: at head the `+` lines, at base the `-` lines. */
  get changedSpans(): Span[] {
    return this.#hunks.flatMap(({ line, count }) => (count > 0 ? { startLine: line, endLine: line + count - 1 } : []));
  }

  /** The first line of the span that only this side has. */
  firstChanged(span: Span): number | undefined {
    if (span.endLine < span.startLine) return undefined;
    for (let i = this.#endedBefore(span.startLine); ; i++) {
      const hunk = this.#hunks[i];
      if (!hunk || hunk.line > span.endLine) return undefined;
      if (hunk.count > 0) return Math.max(hunk.line, span.startLine);
    }
  }

  /** Like `firstChanged`, or else the line that follows a gap within the span where the other side has lines. */
  firstTouched(span: Span): number | undefined {
    if (span.endLine < span.startLine) return undefined;
    const gap = this.#hunks[this.#endedBefore(span.startLine)];
    return this.firstChanged(span) ?? (gap && gap.line <= span.endLine ? gap.line : undefined);
  }

  /** The first line of the span that follows lines which only the other side has, with nothing in their place. */
  firstGap({ startLine, endLine }: Span): number | undefined {
    return this.#hunks.find(({ line, count }) => count === 0 && startLine <= line && line <= endLine)?.line;
  }

  isChanged(line: number): boolean {
    return this.firstChanged(spanOf(line)) !== undefined;
  }

  isWhollyChanged({ startLine, endLine }: Span): boolean {
    const hunk = this.#hunks[this.#endedBefore(startLine)];
    return hunk !== undefined && hunk.line <= startLine && endLine < hunk.line + hunk.count;
  }

  /** Where a line stands on the other side. For a changed line, the nearest line of what replaces it. */
  across(line: number): number {
    const position = this.#endedBefore(line);
    const [previous, next] = [this.#hunks[position - 1], this.#hunks[position]];
    if (next && next.line <= line) return next.otherLine + Math.max(0, Math.min(line - next.line, next.otherCount - 1));
    return previous ? line - (previous.line + previous.count) + previous.otherLine + previous.otherCount : line;
  }

  /** The start of the last hunk at or before a line, else of the first. */
  nearestHunk(line: number): number {
    const position = countWhile(this.#hunks, (hunk) => hunk.line <= line);
    return this.#hunks[Math.max(position - 1, 0)]?.line ?? line;
  }

  #endedBefore(line: number): number {
    return countWhile(this.#hunks, (hunk) => hunk.line + hunk.count <= line);
  }
}

interface SidedHunk {
  readonly line: number;
  readonly count: number;
  readonly otherLine: number;
  readonly otherCount: number;
}
