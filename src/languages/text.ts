// Source text before any grammar sees it.
import { decodeText, withLineFeeds } from "../support/user-text.ts";
import type { Facts } from "./facts.ts";

const WORD = /[A-Za-z_\u0080-\uffff][\w\u0080-\uffff]*/g;
/** Those that a parenthesis often follows. */
const KEYWORD = /^(?:if|for|while|switch|return|sizeof|catch|and|or|not|in)$/;

/** How far git, too, looks for a NUL before it calls content binary. */
const BINARY_PROBE_LENGTH = 8000;

/** Undefined for binary content. */
export function decodeSource(content: Uint8Array): string | undefined {
  const text = decodeText(content);
  return text.slice(0, BINARY_PROBE_LENGTH).includes("\0") ? undefined : withLineFeeds(text);
}

/** A compiler ends a line at a lone carriage return. Git and the grammars do not, so a comment could swallow code. */
export function withStrayReturnsUnparsed<Detail>(facts: Facts<Detail>, text: string): Facts<Detail> {
  const stray = /\r[^\S\r\n]*\S/;
  if (!stray.test(text)) return facts;
  const regions = linesOf(text).flatMap((line, index) =>
    stray.test(line) ? { startLine: index + 1, endLine: index + 1, names: calledWordsOf(line) } : [],
  );
  return { ...facts, unparsed: [...facts.unparsed, ...regions].sort((a, b) => a.startLine - b.startLine) };
}

/** Everything that looks like an identifier, in comments and strings too. */
export function wordsOf(text: string): string[] {
  return text.match(WORD) ?? [];
}

/** The words that stand before an opening parenthesis: all that can be said of calls without a parser. */
export function calledWordsOf(text: string): string[] {
  const called = new Set<string>();
  for (const match of text.matchAll(WORD)) {
    const next = match.index + match[0].length;
    if (text[next] === "(" || text.startsWith(" (", next)) called.add(match[0]);
  }
  return [...called].filter((word) => !KEYWORD.test(word));
}

/** Lines as git counts them: only a line feed ends one. */
export function linesOf(text: string): string[] {
  const lines = text.split(/\r?\n/);
  if (lines.at(-1) === "") lines.pop();
  return lines;
}
