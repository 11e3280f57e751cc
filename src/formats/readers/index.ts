// Reads findings from any supported analyser. The format is told from the content, never from a file's name.

import type { Finding } from "../../contract/findings.ts";
import { decode } from "./decode.ts";
import { loadSources } from "./sources.ts";

export { parsePlace } from "./place.ts";

/** The findings of files, globs and `-` (standard input), in input order. */
export async function readFindings(sources: readonly string[]): Promise<Finding[]> {
  const reports: Finding[][] = [];
  for await (const { name, content } of loadSources(sources)) reports.push(await parseFindings(content, name));
  return reports.flat();
}

/** The live findings of one report. `sourceName` is what error messages call it. */
export async function parseFindings(content: Buffer | string, sourceName: string): Promise<Finding[]> {
  const text = decode(content, sourceName);
  if (text.trim() === "") return [];
  if (XML_START.test(text)) return (await import("./xml.ts")).readXml(text.trimStart(), sourceName);
  return (await import("./stream.ts")).readStream(text, sourceName);
}

/** Narrower than `<`, because compilers begin lines with `<stdin>:` and `<command-line>:`. */
const XML_START = /^\s*<(?:[?!]|(?:checkstyle|results|testsuites?)[\s/>])/;
