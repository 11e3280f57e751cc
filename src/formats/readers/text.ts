// Findings in text, a line at a time: compilers, linters, and the annotations that CI services read.

import type { TraceStep } from "../../contract/findings.ts";
import { readAnnotation } from "./annotations.ts";
import { BiomeReader } from "./biome.ts";
import type { Draft } from "./draft.ts";
import { readDuplicate } from "./duplicates.ts";
import { StylishReader } from "./eslint.ts";
import { Field } from "./field.ts";
import { readRemark } from "./remark.ts";

/** Some layouts spread a finding over several lines, so the reader remembers a little. */
export class TextReader {
  /** GCC names the call sites before the warning that they lead to. */
  #callSites: Partial<TraceStep>[] = [];
  /** The line before, which holds the message when this one is ` --> path:line:column`. */
  #previousLine = "";
  /** The heading above lines of `  line:column message`. */
  #groupPath: string | undefined;
  /** The last finding was tsc's, which indents the places that bear on it. */
  #isAfterTypeError = false;
  readonly #stylish = new StylishReader();
  readonly #biome = new BiomeReader();

  /** Undefined for a line that means nothing to it. */
  read(rawLine: string, isUnderlined: boolean, where: string): Draft[] | undefined {
    const line = rawLine.replace(LOG_PREFIX, "").replaceAll(NO_BREAK_SPACE, " ").trimEnd();
    const drafts =
      this.#biome.read(line, where) ?? this.#stylish.read(line, where) ?? this.#readOther(line, isUnderlined, where);
    this.#previousLine = line;
    return drafts;
  }

  #readOther(line: string, isUnderlined: boolean, where: string): Draft[] | undefined {
    const isExcerpt = GUTTER.test(line) || (isUnderlined && !LABELLED.test(line));
    const draft = isExcerpt ? undefined : (readAnnotation(line, where) ?? this.#readLine(line, where));
    // cppcheck's closing summary is dressed as a finding.
    return draft && draft.ruleId !== "checkersReport" ? [draft] : undefined;
  }

  #readLine(line: string, where: string): Draft | undefined {
    const text = line.trimStart();
    if (INCLUDE_STACK.test(text) || TYPE_ERROR_TALLY.test(text)) return undefined;
    const duplicate = readDuplicate(line);
    if (duplicate) return { ...duplicate, isNote: true };

    if (text.startsWith("--> ")) {
      const place = splitPlace(text.slice(4), where);
      return place && { ...place, ...readRemark(this.#previousLine, place.column) };
    }
    if (text.startsWith("inlined from ")) {
      const at = text.lastIndexOf(" at ");
      const place = splitPlace(text.slice(at + 4).replace(/,$/, ""), where);
      this.#callSites.push({ ...place, message: text.slice(0, at) });
      return undefined;
    }

    const isGrouped = this.#groupPath !== undefined && GROUPED.test(line);
    const place = isGrouped ? splitPlace(`${this.#groupPath}:${text}`, where) : findPlace(text, where);
    if (!place) {
      if (text !== "" && text === line) this.#groupPath = GROUP_HEADING.exec(line)?.[1];
      return undefined;
    }
    if (INSTANTIATION.test(place.message)) {
      this.#callSites.push(place);
      return undefined;
    }
    const draft = { ...place, ...readRemark(place.message, place.column), trace: this.#callSites };
    if (this.#isAfterTypeError && text !== line && !isGrouped && !draft.severity && !draft.ruleId) {
      return { ...place, message: place.message.replace(/^- /, ""), isNote: true };
    }
    this.#isAfterTypeError = /^TS\d+$/.test(draft.ruleId ?? "");
    this.#callSites = [];
    return draft;
  }
}

type Place = Draft & { readonly message: string };

/** For a line that could be anything. */
function findPlace(text: string, where: string): Place | undefined {
  const match = matchPlace(text);
  return match && namesFile(match) ? toPlace(match, where) : undefined;
}

/** For text that its context says is a place. */
function splitPlace(text: string, where: string): Place | undefined {
  const match = matchPlace(text);
  return match ? toPlace(match, where) : undefined;
}

function matchPlace(text: string): RegExpExecArray | null {
  return MSVC_PLACE.exec(text) ?? VI_PLACE.exec(text) ?? GNU_PLACE.exec(text) ?? WHOLE_FILE.exec(text);
}

function messageAfter(match: RegExpExecArray): string {
  return match.input.slice(match[0].length).trim();
}

function toPlace(match: RegExpExecArray, where: string): Place {
  const numbers = new Field(match.groups, where);
  return {
    path: match.groups?.path,
    // The lines of a notebook's cell are not the lines of its file.
    line: match.groups?.cell ? undefined : numbers.get("line").integer(),
    column: numbers.get("column").integer(),
    // In `3-9` the last number is a line, and in `3:1-9` a column.
    endLine: numbers.get(!match.groups?.column && match.groups?.last ? "last" : "endLine").integer(),
    message: messageAfter(match),
  };
}

/** Tells a file from a time of day, a host and port, or a sentence that mentions a place. */
function namesFile(match: RegExpExecArray): boolean {
  const path = match.groups?.path ?? "";
  const message = messageAfter(match);
  if (/^[\d\s[/T-]*$/.test(path) || /\s\[?\d{1,2}$/.test(path)) return false;
  if (LABELLED.test(`: ${message}`)) return true;
  const hasExtension = /\.[A-Za-z][\w+]{0,15}$/.test(path);
  const hasMessage = match[0].endsWith(":") && message !== "";
  return /\s/.test(path) ? hasExtension && hasMessage : hasExtension || hasMessage || path.includes("/");
}

// Each pattern is anchored and the path's length is bounded, so a long line costs no more than a short one.
const PATH = String.raw`(?<path>(?:file:/{1,3})?(?:[A-Za-z]:[\\/])?[^:"|\t]{1,4096}?)`;
/** `path:line[:column]`, which may have a range (`:3:1:4:9`, `:3.1-4.9`, `:3-4`) or a notebook's cell. */
const GNU_PLACE = new RegExp(
  String.raw`^${PATH}:(?<cell>cell \d+:)?(?<line>\d+)(?:[:.](?<column>\d+))?(?:[:-](?<endLine>\d+)[:.]\d+|-(?<last>\d+))?(?::|(?=\s|$))`,
);
const MSVC_PLACE = new RegExp(String.raw`^${PATH}\((?<line>\d+)(?:, ?(?<column>\d+))?(?:,(?<endLine>\d+),\d+)?\) ?:`);
const VI_PLACE = new RegExp(String.raw`^${PATH} \+(?<line>\d+):(?<column>\d+):`);
/** Not `ld.gold: error:` or `cl.exe: warning:`, where the name is the program's own. */
const WHOLE_FILE = /^(?<path>[^\s:"|]{1,4096}\.[A-Za-z]\w{0,15})(?<!\.(?:exe|gold|lld|bfd|o)):(?= (?:error|warning):)/;

/** The timestamp of a downloaded GitHub Actions log, and MSBuild's project number. */
const LOG_PREFIX = /^(?:\d{4}-\d\d-\d\dT[\d:.]+Z (?:##\[\w+\])?)?(?: *\d+>)?/;
const NO_BREAK_SPACE = "\u00A0";
const GUTTER = /^(?:> )? *(?:\d+ *)?[|│┆]/;
const LABELLED = /: (?:fatal error|error|warning|note)\b/;
const INCLUDE_STACK = /^(?:In file included |In module imported )?from /;
/** tsc ends by saying where the first error of each file is: `3  src/a.ts:1`, or `Found 1 error in src/a.ts:1`. */
const TYPE_ERROR_TALLY = /^(?:\d+ {2}|Found \d+ errors? in (?:the same file, starting at: )?)[^\s:][^:]*:\d+$/;
const INSTANTIATION = /^(?:(?:recursively )?required (?:from|by|for) |in \S+ expansion of |\[ skipping \d)/;
const GROUP_HEADING = /^([^:"|]{1,4096}\.\w{1,15}):?$/;
const GROUPED = /^ +(?:cell \d+:)?\d+:\d+ /;
