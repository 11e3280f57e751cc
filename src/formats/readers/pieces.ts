// Cuts input into JSON documents and lines of text, in one pass.

export interface Piece {
  /** One line, or all the lines of what starts like a JSON document. */
  readonly source: string;
  /** Of its first line, from 1. */
  readonly lineNumber: number;
  readonly mayBeJson: boolean;
  /** Whether the next line is only `^~~~` or `~~~`, which is how compilers mark quoted source code. */
  readonly isUnderlined: boolean;
}

export function* splitIntoPieces(text: string): Generator<Piece> {
  let lineEnd = -1;
  let isUnderlined = false;
  for (let start = 0, lineNumber = 1; start < text.length; ) {
    // Documents can follow each other on one line, so its end is not searched for again.
    if (start > lineEnd) {
      lineEnd = endOfLine(text, start);
      isUnderlined = matchesAt(UNDERLINE, text, lineEnd + 1);
    }
    const mayBeJson = !isUnderlined && matchesAt(JSON_START, text, start);
    const end = mayBeJson ? endOfDocument(text, start) : lineEnd;
    const source = text.slice(start, end);
    yield { source, lineNumber, mayBeJson, isUnderlined };
    start = text[end] === "\n" ? end + 1 : end;
    lineNumber += countLineEnds(source) + (start - end);
  }
}

/** More than a bracket, because `[1/9] Building` and `[ 50%]` start with one too. */
const JSON_START = /[ \t]*(?:\{\s*(?:["'}]|\w+\s*:)|\[\s*[{\]"])/y;
const UNDERLINE = /(?:[ \t~]*\^| +~)[ ~^]*$/my;

export function countLineEnds(text: string): number {
  let count = 0;
  for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) count++;
  return count;
}

function matchesAt(sticky: RegExp, text: string, index: number): boolean {
  sticky.lastIndex = index;
  return sticky.test(text);
}

function endOfLine(text: string, start: number): number {
  const end = text.indexOf("\n", start);
  return end < 0 ? text.length : end;
}

/** Where the brackets balance, or where a line ends inside a string, which no JSON does. */
function endOfDocument(text: string, start: number): number {
  let depth = 0;
  let inString = false;
  for (let at = start; at < text.length; at++) {
    const character = text[at];
    if (inString) {
      if (character === "\n") return at;
      if (character === "\\") at++;
      else if (character === '"') inString = false;
    } else if (character === '"') inString = true;
    else if (character === "{" || character === "[") depth++;
    else if ((character === "}" || character === "]") && --depth === 0) return at + 1;
  }
  return text.length;
}
