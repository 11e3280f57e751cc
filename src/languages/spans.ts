import type { Span } from "./facts.ts";

export function covers(span: Span, line: number): boolean {
  return span.startLine <= line && line <= span.endLine;
}

export function encloses(outer: Span, inner: Span): boolean {
  return outer.startLine <= inner.startLine && inner.endLine <= outer.endLine;
}

export function overlaps(a: Span, b: Span): boolean {
  return a.startLine <= b.endLine && b.startLine <= a.endLine;
}
