// The names that some lines of code use, read from their text: unchanged files have no outline.
import type { Graph } from "../graph/graph.ts";
import type { Span } from "../languages/facts.ts";
import { wordsOf } from "../languages/text.ts";

export interface UsedName {
  readonly name: string;
  readonly line: number;
  /** It follows `.`, `->` or `::`, so it is no local and no import. */
  readonly isMember: boolean;
}

/** Strings and comments. `//` and `#` count only where they can be neither a division nor a directive. */
const PROSE = /(f?)(["'])(?:\\.|(?!\2)[^\\])*\2|\/\*.*?\*\/|(?<=[;{}])\s*\/\/.*|\s#\s.*/g;
const MAX_LINES = 20;
const MAX_LINE_LENGTH = 2000;

/** Analysers report a call on its first line, so the lines that complete its arguments count too. */
export function namesUsedIn({ snapshot }: Graph, path: string, span: Span): UsedName[] {
  const used: UsedName[] = [];
  let open = 0;
  for (const [i, text] of snapshot
    .lines(path)
    .slice(span.startLine - 1, span.startLine - 1 + MAX_LINES)
    .entries()) {
    const [line, code] = [span.startLine + i, codeOf(text)];
    for (const part of code.split(/(?=\.|->|::)/)) {
      used.push(...wordsOf(part).map((name, at) => ({ name, line, isMember: at === 0 && /^(?:\.|->|::)/.test(part) })));
    }
    open += code.split("(").length - code.split(")").length;
    if (line >= span.endLine && (open <= 0 || code.trimEnd().endsWith("{"))) break;
  }
  return used;
}

export function codeOf(text: string): string {
  if (text.length > MAX_LINE_LENGTH) return text;
  return text.replace(PROSE, (prose, formatted) => (formatted ? (prose.match(/\{[^{}]*\}/g)?.join(" ") ?? "") : " "));
}
