// The argument of `--at`.

import type { Finding } from "../../contract/findings.ts";
import { DiffreachError } from "../../support/errors.ts";
import { createFinding } from "./draft.ts";

/** Reads `PATH`, `PATH:LINE`, `PATH:LINE-END` or `PATH:LINE:COLUMN`. */
export function parsePlace(text: string): Finding {
  // A place copied from a compiler's message ends in a colon.
  const place = text.trim().replace(/(?<=\d):$/, "");
  const position = /:(\d+)(?:-(\d+)|:(\d+))?$/.exec(place);
  const path = place.slice(0, position?.index);
  if (path === "") throw malformed(text, "it names no file");
  if (position === null) {
    if (/:[^:\\/.]*$/.test(path)) throw malformed(text, "what follows the colon is not a line number");
    return { path };
  }
  const [line, endLine, column] = position.slice(1).map((digits) => (digits ? Number(digits) : undefined));
  if (!line) throw malformed(text, "lines start at 1");
  if (!Number.isSafeInteger(endLine ?? line)) throw malformed(text, "no file has that many lines");
  if (endLine !== undefined && endLine < line) throw malformed(text, "the range ends before it starts");
  return createFinding({ path, line, endLine, column });
}

function malformed(text: string, problem: string): DiffreachError {
  return new DiffreachError(
    `${JSON.stringify(text)} is not a place: ${problem}`,
    "Write PATH, PATH:LINE, PATH:LINE-END or PATH:LINE:COLUMN, for example src/store.cpp:42.",
  );
}
