// Turns the command's arguments (files, globs, `-`) into bytes.

import { createReadStream } from "node:fs";
import { stat } from "node:fs/promises";
import { causeOf, DiffreachError } from "../../support/errors.ts";
import { checkSize } from "./decode.ts";

export interface FindingSource {
  readonly name: string;
  readonly content: Buffer;
}

/** Yields one source at a time, so that only one report is in memory. A file that is named twice is read once. */
export async function* loadSources(sources: readonly string[]): AsyncGenerator<FindingSource> {
  const files = new Set<string>();
  for (const source of sources) for (const file of await expand(source)) files.add(file);
  for (const file of files) {
    const name = file === "-" ? "standard input" : file;
    yield { name, content: await collect(file === "-" ? process.stdin : createReadStream(file), name) };
  }
}

async function expand(source: string): Promise<string[]> {
  if (source === "-") return [source];
  // An existing file wins over a pattern: `report[1].json` is a fair name.
  const status = await stat(source).catch(() => undefined);
  if (status?.isDirectory()) {
    throw new DiffreachError(`${source} is a folder`, `Name the reports in it, for example '${source}/*.sarif'.`);
  }
  if (status !== undefined) return [source];

  const { default: glob } = await import("fast-glob");
  const pattern = process.platform === "win32" ? source.replaceAll("\\", "/") : source;
  if (pattern === "" || !glob.isDynamicPattern(pattern)) {
    const remedy = /:\d+$/.test(source) ? `To ask about one place, use --at ${source}.` : CHECK_THE_NAME;
    throw new DiffreachError(`there is no findings file ${JSON.stringify(source)}`, remedy);
  }
  const matches = await glob(pattern).catch((error: unknown) => {
    throw unreadable(source, error);
  });
  if (matches.length === 0) throw new DiffreachError(`no findings file matches ${source}`, CHECK_THE_NAME);
  return matches.sort();
}

/** Streams, because a pipe has no size to check beforehand. */
async function collect(stream: AsyncIterable<Buffer>, name: string): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of stream) {
      size += chunk.length;
      checkSize(size, name);
      chunks.push(chunk);
    }
  } catch (error) {
    throw error instanceof DiffreachError ? error : unreadable(name, error);
  }
  return Buffer.concat(chunks);
}

function unreadable(name: string, error: unknown): DiffreachError {
  return new DiffreachError(
    `cannot read ${name}: ${causeOf(error)}`,
    "Check its permissions, or pipe it to standard input.",
  );
}

const CHECK_THE_NAME = "Check the name, and that the analyser wrote its report. Paths start from the current folder.";
