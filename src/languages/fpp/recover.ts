// Confines a syntax error to the member that holds it.
//
// Tree-sitter's own recovery may give up on a whole module, and with it on the qualified names of all that is inside.
// FPP's members end at line ends, so a broken file is instead read member by member, and what does not parse is blanked.
import type { UnparsedRegion } from "../facts.ts";
import type { Grammar } from "../syntax.ts";

export interface Isolated {
  /** Parses without error, and has every intact member on its own line. */
  readonly intact: string;
  readonly unparsed: readonly UnparsedRegion[];
}

/** A line of the source, or several where a long string or a `\` joins them. */
interface Line {
  readonly text: string;
  /** Without comments and the content of strings. */
  readonly code: string;
  readonly startLine: number;
  readonly endLine: number;
}

const LINE = /(?:"""(?:\\.|[^\\])*?"""|"(?:\\[^\n]|[^"\\\n])*"|[#@][^\n]*|\\[ \t\r]*(?:#[^\n]*)?\n|[^\n])*\n/gs;
const NOT_CODE = /"""(?:\\.|[^\\])*?"""|"(?:\\[^\n]|[^"\\\n])*"|[#@][^\n]*/gs;
/** The head of a definition whose members are worth saving one by one. */
const OPENS_BLOCK = /^\s*(\w+\s+)?(module|component|interface|topology|connections|machine|state)\s[^{}]*\{\s*$/;
const CONTINUES = /(->|[-+*/:=])\s*$/;
/** Deeper than any real model. It bounds the text that each trial parses. */
const MAX_DEPTH = 32;

export function isolateErrors(text: string, grammar: Grammar): Isolated {
  const lines = linesOf(text);
  const open: Line[] = [];
  const fits = (member: string, depth = open.length) => {
    const heads = open.slice(0, depth).map((head) => head.text);
    return grammar.parse(`${heads.join("")}${member}${"}".repeat(depth)}`, (root) => !root.hasError);
  };
  const kept: string[] = [];
  const unparsed: UnparsedRegion[] = [];

  for (let index = 0; index < lines.length; ) {
    const member = memberAt(lines, index);
    const [first] = member as [Line];
    const opens = OPENS_BLOCK.test(first.code);
    const source = member.map((line) => line.text).join("");
    const trial = opens ? `${source}}` : source;
    // A member that belongs further out, and is indented so, shows where a closing brace is missing.
    const outer = open.findIndex((head) => indentOf(head) >= indentOf(first));
    index += member.length;

    if (first.code.trim() === "") {
      kept.push(source);
    } else if (first.code.trim() === "}" && open.length > 0) {
      open.pop();
      kept.push(source);
    } else if (open.length < MAX_DEPTH && fits(trial)) {
      if (opens) open.push(first);
      kept.push(source);
    } else if (outer >= 0 && fits(trial, outer)) {
      const unclosed = open.splice(outer, open.length, ...(opens ? [first] : []));
      unparsed.push(...unclosed.map(missingBrace));
      kept.push(`${"}".repeat(unclosed.length)};${source}`);
    } else {
      const broken = brokenPart(lines, index - member.length, opens);
      index += broken.length - member.length;
      unparsed.push(regionOf(broken));
      kept.push(...broken.map((line) => line.text.replace(/[^\n]/g, "")));
    }
  }
  unparsed.push(...open.map(missingBrace));
  unparsed.sort((left, right) => left.startLine - right.startLine);
  return { intact: kept.join("") + "}".repeat(open.length), unparsed };
}

function linesOf(text: string): Line[] {
  let endLine = 0;
  return Array.from(`${text}\n`.matchAll(LINE), ([line]) => {
    const startLine = endLine + 1;
    endLine += line.split("\n").length - 1;
    return { text: line, code: line.replace(NOT_CODE, (part) => (part[0] === '"' ? '""' : "")), startLine, endLine };
  });
}

/** The lines of the member that starts at `start`; of a block, only its head. */
function memberAt(lines: readonly Line[], start: number): Line[] {
  const member: Line[] = [];
  let depth = 0;
  for (let line = lines[start]; line; line = lines[start + member.length]) {
    const [first = line] = member;
    const isCode = line.code.trim() !== "";
    // An unclosed bracket must not swallow the members that follow it.
    if (isCode && indentOf(line) <= indentOf(first) && depth > 0 && !/^\s*[)\]}]/.test(line.code)) break;
    member.push(line);
    if (OPENS_BLOCK.test(first.code)) break;
    depth += count(line.code, /[([{]/g) - count(line.code, /[)\]}]/g);
    if (depth <= 0 && (isCode || line === first) && !CONTINUES.test(line.code)) break;
  }
  return member;
}

/** A broken line, with the lines that are indented under it and the bracket that closes them. */
function brokenPart(lines: readonly Line[], start: number, opens: boolean): Line[] {
  const first = lines[start] as Line;
  const hasBody = opens || /[([{]\s*$/.test(first.code);
  if (!hasBody) return [first];
  const isUnder = (line?: Line) => line && (line.code.trim() === "" || indentOf(line) > indentOf(first));
  let end = start + 1;
  while (isUnder(lines[end])) end += 1;
  const closer = lines[end];
  const closes = closer && /^\s*[)\]}]/.test(closer.code) && indentOf(closer) === indentOf(first);
  return lines.slice(start, closes ? end + 1 : end);
}

function regionOf(lines: readonly Line[]): UnparsedRegion {
  const code = lines.filter((line) => line.code.trim() !== "");
  return {
    startLine: (code[0] as Line).startLine,
    endLine: (code.at(-1) as Line).endLine,
    names: [...new Set(code.flatMap((line) => line.code.match(/[A-Za-z_]\w*/g) ?? []))],
  };
}

/** Nothing is lost, but where the block ends was a guess. */
function missingBrace({ startLine, endLine }: Line): UnparsedRegion {
  return { startLine, endLine, names: [] };
}

function indentOf(line: Line): number {
  return line.text.search(/\S/);
}

function count(text: string, pattern: RegExp): number {
  return text.match(pattern)?.length ?? 0;
}
