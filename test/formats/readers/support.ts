import { readFileSync } from "node:fs";
import { parseFindings } from "../../../src/formats/readers/index.ts";
import { DiffreachError } from "../../../src/support/errors.ts";

export const fixture = (name: string) => readFileSync(new URL(`fixtures/${name}`, import.meta.url));

/** Real output of each tool on one small project, with the `path:line rule` of its findings (model-labelled). */
export const EXPECTED: Record<string, string[]> = JSON.parse(fixture("expected.json").toString());

/** Text and bytes are read as they are; anything else as its JSON. */
export function read(input: unknown) {
  return parseFindings(typeof input === "string" || Buffer.isBuffer(input) ? input : JSON.stringify(input), "report");
}

/** What the user is told when the input is refused. */
export async function refusal(input: unknown) {
  try {
    return `accepted: ${JSON.stringify(await read(input))}`;
  } catch (error) {
    if (!(error instanceof DiffreachError)) throw error;
    return `${error.message}. ${error.remedy}`;
  }
}
