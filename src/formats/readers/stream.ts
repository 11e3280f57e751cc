// Reads what a pipe really carries: JSON documents, lines of text, or both (`2>&1`, several tools in a row).

import { DiffreachError } from "../../errors.ts";
import type { Finding } from "../../findings.ts";
import { createFindings, type Draft } from "./draft.ts";
import { Field, preview } from "./field.ts";
import { isKnownJson, isSingleFinding, readJson } from "./json.ts";
import { isCleanReport } from "./summaries.ts";
import { TextReader } from "./text.ts";

export function readStream(text: string, sourceName: string): Finding[] {
  const drafts: Draft[] = [];
  const textReader = new TextReader();
  const seen = { json: false, jsonLines: false, text: false };
  let stray: { where: string; line: string } | undefined;

  for (const { source, lineNumber, mayBeJson, nextLine } of splitStream(text)) {
    const where = `${sourceName}, line ${lineNumber}`;
    // Among a compiler's messages, a line that starts like JSON may be quoted source code.
    const document = mayBeJson ? parseDocument(source, where, seen.text) : undefined;
    if (document) {
      for (const draft of readJson(document)) drafts.push(draft);
      seen.json = true;
      seen.jsonLines ||= isSingleFinding(document);
      continue;
    }
    for (const line of source.split("\n")) {
      const draft = textReader.read(line, nextLine, where);
      if (draft) drafts.push(draft);
      seen.text ||= draft !== undefined;
      if (!draft && line.trim() !== "") stray ??= { where, line };
    }
  }

  if (stray && !seen.text) {
    if (seen.jsonLines) throw brokenJsonLine(stray.where, stray.line);
    if (!seen.json && !isCleanReport(text)) throw unrecognised(sourceName, stray.line);
  }
  return createFindings(drafts);
}

interface Piece {
  /** One line, or all the lines of what starts like a JSON document. */
  readonly source: string;
  readonly lineNumber: number;
  readonly mayBeJson: boolean;
  readonly nextLine: string;
}

function* splitStream(text: string): Generator<Piece> {
  // `[1/9] Building` and `[ 50%]` start with a bracket too.
  const jsonStart = /[ \t]*(?:\{\s*(?:["'}]|\w+\s*:)|\[\s*[{\]"])/y;
  for (let start = 0, lineNumber = 1; start < text.length; ) {
    jsonStart.lastIndex = start;
    const mayBeJson = jsonStart.test(text);
    const end = mayBeJson ? endOfDocument(text, start) : endOfLine(text, start);
    const source = text.slice(start, end);
    start = text[end] === "\n" ? end + 1 : end;
    yield { source, lineNumber, mayBeJson, nextLine: mayBeJson ? "" : text.slice(start, endOfLine(text, start)) };
    lineNumber += countLineEnds(source) + (start - end);
  }
}

function endOfLine(text: string, start: number): number {
  const end = text.indexOf("\n", start);
  return end < 0 ? text.length : end;
}

function countLineEnds(text: string): number {
  let count = 0;
  for (let at = text.indexOf("\n"); at >= 0; at = text.indexOf("\n", at + 1)) count++;
  return count;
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

function parseDocument(source: string, where: string, mayBeSourceCode: boolean): Field | undefined {
  let document: Field;
  try {
    document = new Field(JSON.parse(source), where);
  } catch (error) {
    if (mayBeSourceCode) return undefined;
    throw invalidJson(source, where, error);
  }
  return mayBeSourceCode && !isKnownJson(document) ? undefined : document;
}

function invalidJson(source: string, where: string, error: unknown): DiffreachError {
  // The engine's wording differs between Node versions and may quote raw input, so only its position is used.
  const position = Number(/at position (\d+)/.exec(String(error))?.[1] ?? 0);
  const near = source.slice(Math.max(0, Math.min(position, source.length) - 30), position + 60);
  return new DiffreachError(
    `${where}: the JSON that starts here is not valid, near ${preview(near.replace(/\s+/g, " "))}`,
    "Check that the report was written to its end, with double quotes, no comments and no trailing commas.",
  );
}

function brokenJsonLine(where: string, line: string): DiffreachError {
  return new DiffreachError(
    `${where}: ${preview(line)} is not a finding, but other lines are JSON findings`,
    'Remove it, or write it as {"path": "src/store.cpp", "line": 42}. JSON Lines has no commas between lines.',
  );
}

function unrecognised(sourceName: string, firstLine: string): DiffreachError {
  return new DiffreachError(
    `${sourceName} holds no finding or report in a known format; it starts with ${preview(firstLine)}`,
    "Check that the analyser ran, and ask it for SARIF, JSON or `path:line:column: message` lines. " +
      "Compilers and cppcheck report on standard error, so add 2>&1. For no findings, pass empty input.",
  );
}
