// Confines a syntax error to the member that holds it.
//
// Tree-sitter's own recovery may give up on a whole module, and with it on the qualified names of all that is inside.
// FPP's members end at line ends, so a broken file is instead read member by member, and what does not parse is blanked.
import type { UnparsedRegion } from "../facts.ts";
import type { Grammar, SyntaxNode } from "../syntax.ts";

export interface Isolated {
  /** Parses without error, and has every intact member on its own line. */
  readonly intact: string;
  readonly unparsed: readonly UnparsedRegion[];
}

/** A line of the source, several where a long string or a `\` joins them, or one member of a line that has more. */
interface Line {
  readonly text: string;
  /** Without comments and the content of strings. */
  readonly code: string;
  readonly indent: number;
  readonly startLine: number;
  readonly endLine: number;
}

const LINE =
  /(?:"""(?:\\.|[^\\])*?"""|"(?:\\[^\n]|[^"\\\n])*"|[#@][^\n]*|\\[ \t\r]*(?:#[^\n]*)?\n|[^\n"#@\\]+|[^\n])*\n/gs;
const NOT_CODE = /"""(?:\\.|[^\\])*?"""|"(?:\\[^\n]|[^"\\\n])*"|[#@][^\n]*/gs;
/** The head of a definition whose members are worth saving one by one. */
const OPENS_BLOCK = /^\s*(\w+\s+)?(module|component|interface|topology|connections|machine|state)\s[^{}]*\{\s*$/;
const CLOSES_BLOCK = /^\s*\}[\s;]*$/;
const CONTINUES = /(->|[-+*/:=])\s*$/;
/** Deeper than any real model. It bounds the text that each trial parses. */
const MAX_DEPTH = 32;

/** Deeper syntax counts as broken. It bounds the recursion of all that reads a model. */
const MAX_NESTING = 200;

export function parseModel(text: string, grammar: Grammar): { root: SyntaxNode; isSound: boolean } {
  const { root, hasError, cuts } = grammar.parse(text, { withTokens: true, maxDepth: MAX_NESTING });
  return { root, isSound: !hasError && cuts.length === 0 };
}

export function isolateErrors(text: string, grammar: Grammar): Isolated {
  const lines = linesOf(text);
  const open: Line[] = [];
  const fits = (member: string, depth = open.length) => {
    const heads = open.slice(0, depth).map((head) => head.text);
    return parseModel(`${heads.join("")}${member}${"}".repeat(depth)}`, grammar).isSound;
  };
  const kept: string[] = [];
  const unparsed: UnparsedRegion[] = [];

  for (let index = 0; index < lines.length; ) {
    const member = memberAt(lines, index);
    const [first] = member as [Line];
    const opens = OPENS_BLOCK.test(first.code);
    const source = member.map((line) => line.text).join("");
    const trial = opens ? `${source}}` : source;
    const plainHead = opens && plainHeadOf(first);
    // A member that belongs further out, and is indented so, shows where a closing brace is missing.
    const outer = open.findIndex((head) => head.indent >= first.indent);
    index += member.length;

    if (first.code.trim() === "") {
      kept.push(source);
    } else if (CLOSES_BLOCK.test(first.code) && open.length > 0) {
      open.pop();
      kept.push(source);
    } else if (open.length < MAX_DEPTH && fits(trial)) {
      if (opens) open.push(first);
      kept.push(source);
    } else if (outer >= 0 && fits(trial, outer)) {
      const unclosed = open.splice(outer, open.length, ...(opens ? [first] : []));
      unparsed.push(...unclosed.map(missingBrace));
      kept.push(`${"}".repeat(unclosed.length)};${source}`);
    } else if (plainHead && open.length < MAX_DEPTH && fits(`${plainHead}}`)) {
      open.push({ ...first, text: plainHead });
      unparsed.push(regionOf(member));
      kept.push(plainHead);
    } else {
      const broken = brokenPart(lines, index - member.length, opens);
      index += broken.length - member.length;
      unparsed.push(regionOf(broken));
      for (const line of broken) kept.push(line.text.replace(/[^\n]/g, ""));
    }
  }
  unparsed.push(...open.map(missingBrace));
  unparsed.sort((left, right) => left.startLine - right.startLine);
  return { intact: kept.join("") + "}".repeat(open.length), unparsed };
}

function linesOf(text: string): Line[] {
  let nextLine = 1;
  return Array.from(`${text}\n`.matchAll(LINE), ([line]) => line).flatMap((line) =>
    piecesOf(line).map((piece, position) => {
      const startLine = nextLine;
      nextLine += count(piece, /\n/g);
      const code = codeOf(piece);
      const indent = line.search(/\S/) + Number(position > 0 && !CLOSES_BLOCK.test(code));
      return { text: piece, code, indent, startLine, endLine: nextLine - Number(piece.endsWith("\n")) };
    }),
  );
}

/** Cuts a line after the head of a block, after a `;`, and before a `}` that closes what is outside the piece. */
function piecesOf(line: string): string[] {
  const masked = line.replace(NOT_CODE, (part) => (part[0] === '"' ? "_" : " ").repeat(part.length));
  const end = masked.trimEnd().length;
  const cuts = [0];
  let depth = 0;
  for (const { 0: mark, index } of masked.matchAll(/[;()[\]{}]/g)) {
    const piece = () => masked.slice(cuts.at(-1), index + 1);
    if (depth === 0 && (mark === ";" || (mark === "{" && OPENS_BLOCK.test(piece())))) {
      if (index + 1 < end) cuts.push(index + 1);
    } else if (depth === 0 && mark === "}") {
      if (piece().trim() !== "}") cuts.push(index);
    } else if (mark !== ";") {
      depth = "([{".includes(mark) ? depth + 1 : Math.max(depth - 1, 0);
    }
  }
  return cuts.map((cut, i) => line.slice(cut, cuts[i + 1]));
}

function codeOf(text: string): string {
  return text.replace(NOT_CODE, (part) => (part[0] === '"' ? '""' : ""));
}

/** The lines of the member that starts at `start`; of a block, only its head. */
function memberAt(lines: readonly Line[], start: number): Line[] {
  const member: Line[] = [];
  let depth = 0;
  for (let line = lines[start]; line; line = lines[start + member.length]) {
    const [first = line] = member;
    const isCode = line.code.trim() !== "";
    // An unclosed bracket must not swallow the members that follow it.
    if (isCode && line.indent <= first.indent && depth > 0 && !/^\s*[)\]}]/.test(line.code)) break;
    member.push(line);
    if (OPENS_BLOCK.test(first.code)) break;
    depth += count(line.code, /[([{]/g) - count(line.code, /[)\]}]/g);
    if (depth <= 0 && (isCode || line === first) && !CONTINUES.test(line.code)) break;
  }
  return member;
}

/** The head of a block with only its kind and name, so that its members outlive a fault in the rest. */
function plainHeadOf({ code, text }: Line): string | undefined {
  const [, kind, name] = /\b(component|interface|topology)\s+(\$?\w+)/.exec(code) ?? [];
  // Of the kinds of component, an active one has the most routes.
  const activity = kind === "component" ? (/\b(passive|queued)\b/.exec(code)?.[0] ?? "active") : "";
  return name && `${activity} ${kind} ${name} {${text.replace(/[^\n]/g, "")}`;
}

/** A broken line, with the lines that are indented under it and the bracket that closes them. */
function brokenPart(lines: readonly Line[], start: number, opens: boolean): Line[] {
  const first = lines[start] as Line;
  const hasBody = opens || /[([{]\s*$/.test(first.code);
  if (!hasBody) return [first];
  const isUnder = (line?: Line) => line && (line.code.trim() === "" || line.indent > first.indent);
  let end = start + 1;
  while (isUnder(lines[end])) end += 1;
  const closer = lines[end];
  const closes = closer && /^\s*[)\]}]/.test(closer.code) && closer.indent === first.indent;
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

function count(text: string, pattern: RegExp): number {
  return text.match(pattern)?.length ?? 0;
}
