// Source text before any grammar sees it.

const WORD = /[A-Za-z_\u0080-\uffff][\w\u0080-\uffff]*/g;
/** Those that a parenthesis often follows. */
const KEYWORD = /^(?:if|for|while|switch|return|sizeof|catch|and|or|not|in)$/;
const STRICT_UTF8 = new TextDecoder("utf-8", { fatal: true });

/** How far git, too, looks for a NUL byte before it calls content binary. */
const BINARY_PROBE_BYTES = 8000;

/** UTF-8 without its byte order mark, else Latin-1; undefined for binary content. */
export function decodeSource(content: Uint8Array): string | undefined {
  if (content.subarray(0, BINARY_PROBE_BYTES).includes(0)) return undefined;
  try {
    return STRICT_UTF8.decode(content);
  } catch {
    return Buffer.from(content).toString("latin1");
  }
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
