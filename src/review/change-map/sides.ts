// One hunk's lines and statements, before and after.
import type { ChangedFile, Comparison, FileSide } from "../../change/comparison.ts";
import type { Hunk } from "../../git/types.ts";
import type { Graph } from "../../graph/graph.ts";
import type { Span } from "../../languages/facts.ts";
import type { Statement } from "../../languages/outline.ts";
import type { CodeSymbol } from "../../languages/resolver.ts";
import { overlapping } from "../../languages/spans.ts";

export interface HunkSides {
  readonly base: HunkSide;
  readonly head: HunkSide;
}

export interface HunkSide {
  /** Where the side has no lines, it ends on the line before its start. */
  readonly span: Span;
  /** Of the whole file. */
  readonly fileLines: readonly string[];
  readonly lines: readonly string[];
  /** Those whose span meets the hunk. */
  readonly symbols: readonly CodeSymbol[];
  /** Those that have a line in the hunk, or lines on both sides of it. */
  readonly statements: readonly Statement[];
}

export function sidesOf(comparison: Comparison, file: ChangedFile, hunk: Hunk): HunkSides {
  return {
    base: sideOf(comparison.base, file.base, hunk.baseLine, hunk.baseCount),
    head: sideOf(comparison.head, file.head, hunk.headLine, hunk.headCount),
  };
}

function sideOf({ snapshot }: Graph, side: FileSide | undefined, startLine: number, count: number): HunkSide {
  const span = { startLine, endLine: startLine + count - 1 };
  const fileLines = side ? snapshot.lines(side.path) : [];
  return {
    span,
    fileLines,
    lines: count > 0 ? fileLines.slice(startLine - 1, span.endLine) : [],
    symbols: side ? [...new Set([...side.symbols.slice(0, 1), ...overlapping(side.symbols, span)])] : [],
    statements: overlapping(side?.outline.statements ?? [], span),
  };
}
