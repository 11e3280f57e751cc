// Reads what a pipe really carries: JSON documents, lines of text, or both (`2>&1`, several tools in a row).

import type { Finding } from "../../contract/findings.ts";
import { DiffreachError } from "../../support/errors.ts";
import { createFindings, type Draft } from "./draft.ts";
import { failuresInLine } from "./failures.ts";
import { Field, preview } from "./field.ts";
import { isKnownJson, isSingleFinding, readJson } from "./json.ts";
import { countLineEnds, type Piece, splitIntoPieces } from "./pieces.ts";
import { isCleanReport, refuseUnreadableLayouts } from "./summaries.ts";
import { TextReader } from "./text.ts";

export function readStream(text: string, sourceName: string): Finding[] {
  const drafts: Draft[] = [];
  const textReader = new TextReader();
  const seen = { json: false, jsonLines: false, text: false };
  let stray: { where: string; line: string } | undefined;

  for (const piece of splitIntoPieces(text)) {
    const where = `${sourceName}, line ${piece.lineNumber}`;
    const document = piece.mayBeJson ? parseDocument(piece, sourceName, seen.text) : undefined;
    if (document) {
      for (const draft of readJson(document)) drafts.push(draft);
      seen.json = true;
      seen.jsonLines ||= isSingleFinding(document);
      continue;
    }
    for (const line of piece.source.split("\n")) {
      if (IGNORED_LINE.test(line)) continue;
      if (!piece.isUnderlined) drafts.push(...failuresInLine(line));
      const found = textReader.read(line, piece.isUnderlined, where);
      drafts.push(...(found ?? []));
      seen.text ||= found?.some(({ isFailure }) => !isFailure) ?? false;
      if (found?.length) continue;
      refuseUnreadableLayouts(line, where);
      stray ??= { where, line };
    }
  }

  if (!seen.text) {
    if (seen.jsonLines && stray) throw brokenJsonLine(stray.where, stray.line);
    if (!seen.json && !isCleanReport(text)) throw unrecognised(sourceName, stray?.line ?? text.trim());
  }
  return createFindings(drafts);
}

/** Blank lines, comments, and the Markdown fences that a review agent puts around its answer. */
const IGNORED_LINE = /^\s*(?:$|```|\/\/ |# )/;

/** Among a tool's messages, what starts like JSON may be source code that it quotes. */
export function parseDocument(piece: Piece, sourceName: string, isAmongMessages: boolean): Field | undefined {
  let document: Field;
  try {
    document = new Field(JSON.parse(piece.source), `${sourceName}, line ${piece.lineNumber}`);
  } catch (error) {
    if (isAmongMessages && !REPORT_KEY.test(piece.source.slice(0, 1000))) return undefined;
    throw invalidJson(piece, sourceName, String(error));
  }
  return isAmongMessages && !isKnownJson(document) ? undefined : document;
}

const REPORT_KEY = /"(?:\$schema|runs|findings|diagnostics|results|path|file|filename|filePath|locations?)": ?["[{]/;

/** The engine's own wording is not passed on: it differs between Node versions and quotes raw input. */
function invalidJson({ source, lineNumber }: Piece, sourceName: string, complaint: string): DiffreachError {
  const position = positionOf(complaint, source);
  const line = lineNumber + countLineEnds(source.slice(0, position));
  const near = source.slice(Math.max(0, position - 20), position + 20).replace(/\s+/g, " ");
  return new DiffreachError(
    `${sourceName}, line ${line}: the JSON ${position < source.length ? "is not valid" : "breaks off"} near ${preview(near)}`,
    "Check that the report was written to its end, and has double quotes and no comments, NaN or trailing commas.",
  );
}

/** V8 gives an offset, or up to ten characters on either side of the fault, or neither if the input ends early. */
function positionOf(complaint: string, source: string): number {
  const [, cutBefore, context] = /, (\.\.\.)?"(.*)"(?:\.\.\.)? is not valid JSON$/s.exec(complaint) ?? [];
  if (context !== undefined) return source.indexOf(context) + (cutBefore ? 10 : 0);
  return Number(/at position (\d+)/.exec(complaint)?.[1] ?? source.length);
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
      "Compilers, cppcheck and Biome report on standard error, so add 2>&1. For no findings, pass empty input.",
  );
}
