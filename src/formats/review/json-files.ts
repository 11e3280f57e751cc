// Opens the JSON files that accompany a review: one document, or several in a row as paginated exports have them.
import { readFileSync } from "node:fs";
import { DiffreachError } from "../../support/errors.ts";
import { looseName } from "../../support/user-text.ts";
import { decode } from "../readers/decode.ts";
import { type Field, preview } from "../readers/field.ts";
import { splitIntoPieces } from "../readers/pieces.ts";
import { parseDocument } from "../readers/stream.ts";

/** `flag` is the option that named the file. */
export function readText(file: string, flag: string): string {
  try {
    return decode(readFileSync(file), file);
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === undefined) throw error;
    throw new DiffreachError(`cannot read ${file} (${code})`, `Check the path after ${flag}.`);
  }
}

export function parseDocuments(text: string, name: string): Field[] {
  if (text.trim() === "") {
    throw new DiffreachError(`${name} is empty`, "Check that its export succeeded. For nothing at all, write `[]`.");
  }
  return [...splitIntoPieces(text)].flatMap((piece) => {
    if (piece.mayBeJson) return parseDocument(piece, name, false) ?? [];
    // A review agent tends to fence its answer.
    if (/^\s*(```\w*\s*)?$/.test(piece.source)) return [];
    throw new DiffreachError(
      `${name}, line ${piece.lineNumber}: ${preview(piece.source)} is not part of a JSON object or list`,
      "Keep nothing but JSON in the file.",
    );
  });
}

/** The first of these fields that is there. Case, spaces, hyphens and underscores do not count in a name. */
export function pick(record: Field, name: string, ...otherNames: string[]): Field {
  const keys = Object.keys(record.record());
  const spellings = [name, ...otherNames].flatMap((wanted) => keys.filter((key) => isSpelling(key, wanted)));
  return spellings.map((key) => record.get(key)).find(({ exists }) => exists) ?? record.get(name);
}

export function isSpelling(key: string, name: string): boolean {
  return looseName(key) === looseName(name);
}
