// Blanks broken statements, keeping every line in its place, so that the code around them parses.
// Left alone, one open bracket can make the parser lose the function that holds it and all that follow.
import type { Span } from "../../facts.ts";

/** A statement or a clause's header, with its continuation lines. */
export interface LogicalLine extends Span {
  readonly isBalanced: boolean;
}

const TOKEN =
  /#.*|"""(?:[^\\]|\\[\s\S])*?"""|'''(?:[^\\]|\\[\s\S])*?'''|"[^"\\\n]*(?:\\[\s\S][^"\\\n]*)*"|'[^'\\\n]*(?:\\[\s\S][^'\\\n]*)*'|\\\r?\n|[\n()[\]{}]/g;
/** No line inside brackets can start like this. */
const STATEMENT = /^\s*(?:async\s+)?(?:def|class|return|import|raise|while|try|with|except|elif)\b/;
export const HEADER = /^[ \t]*(?:async\s+)?(def|class)\s+(\p{XID_Continue}+)/mu;

export function logicalLinesOf(text: string): LogicalLine[] {
  const lines = text.split("\n");
  const { depthChanges, continued } = scan(text, lines.length);
  const logical: LogicalLine[] = [];
  for (let first = 0; first < lines.length; ) {
    let last = first;
    let depth = depthChanges[first] ?? 0;
    while (last + 1 < lines.length && (continued.has(last) || (depth > 0 && !STATEMENT.test(lines[last + 1] ?? "")))) {
      depth += depthChanges[++last] ?? 0;
    }
    if (depth > 0) {
      // The bracket is never closed, so indentation has to say where the statement ends.
      const limit = HEADER.test(lines[first] ?? "") ? first : last;
      for (last = first; last < limit && indentOf(lines[last + 1]).length > indentOf(lines[first]).length; ) last++;
    }
    logical.push({ startLine: first + 1, endLine: last + 1, isBalanced: depth === 0 });
    first = last + 1;
  }
  return logical;
}

/** A definition keeps its name, and anything else with a body keeps its place in the nesting. */
export function withBlanked(text: string, spans: readonly Span[]): string {
  const lines = text.split("\n");
  const isCode = (line: string | undefined) => /^\s*[^\s#]/.test(line ?? "x");
  for (const { startLine, endLine } of spans) {
    const first = lines[startLine - 1] ?? "";
    if (!isCode(first)) continue;
    let next = endLine;
    while (!isCode(lines[next])) next++;
    const hasBody = indentOf(lines[next]).length > indentOf(first).length;
    const [, keyword, name] = HEADER.exec(first) ?? [];
    const header =
      keyword === "def" ? `def ${name}(self=None, *args, **kwargs):` : keyword ? `class ${name}:` : "if True:";
    lines.fill("", startLine - 1, endLine);
    lines[startLine - 1] = indentOf(first) + (hasBody ? header : keyword ? `${header} pass` : "pass");
  }
  return lines.join("\n");
}

/** For each line, counted from 0: how many more brackets it opens than it closes, and whether it runs into the next. */
function scan(text: string, lineCount: number) {
  const depthChanges = new Int32Array(lineCount);
  const continued = new Set<number>();
  let line = 0;
  for (const [token] of text.matchAll(TOKEN)) {
    if (token === "\n") line++;
    else if (token.length === 1 && token !== "#")
      depthChanges[line] = (depthChanges[line] ?? 0) + ("([{".includes(token) ? 1 : -1);
    else for (let breaks = token.split("\n").length - 1; breaks > 0; breaks--) continued.add(line++);
  }
  return { depthChanges, continued };
}

function indentOf(line = ""): string {
  return /^[ \t]*/.exec(line)?.[0] ?? "";
}
