// Reads a corpus: JSON Lines of `{id, repo, base, head, findings}`.
import { type BrokenEntry, type CorpusEntry, type EntryId, failureOf } from "../../batch/entries.ts";
import { expectationOf } from "../../batch/score.ts";
import type { Finding } from "../../contract/findings.ts";
import { DiffreachError } from "../../support/errors.ts";
import { createFinding } from "../readers/draft.ts";
import { Field, isRecord, preview } from "../readers/field.ts";
import { readPlain } from "../readers/plain.ts";
import { type Line, nameOf, readLines } from "./lines.ts";

const EXAMPLE = '{"id": "pr-7", "base": "main", "head": "fix", "findings": [{"path": "a.cpp", "line": 42}]}';

/** Comments, and the Markdown fences that an agent puts around its answer. */
const IGNORED_LINE = /^(?:#|\/\/|```)/;

/** A line that cannot be read becomes a broken entry, so that it stops no other. `-` is standard input. */
export async function* readCorpus(file: string): AsyncGenerator<CorpusEntry | BrokenEntry> {
  let isFirst = true;
  for await (const line of readLines(file)) {
    if (IGNORED_LINE.test(line.text)) continue;
    if (isFirst && /^(?:\[|\{$)/.test(line.text)) {
      throw new DiffreachError(
        `${nameOf(file)} is JSON, but not JSON Lines`,
        "Put each change on one line, with no list around them: `jq -c '.[]'` does that for a list.",
      );
    }
    isFirst = false;
    yield readEntry(line);
  }
}

function readEntry({ text, number }: Line): CorpusEntry | BrokenEntry {
  // The file's name stays out of the messages: they are results, and the same on every machine.
  const where = `line ${number}`;
  let id: EntryId = where;
  try {
    const entry = new Field(parseObject(text, where), where);
    const given = fieldOf(entry, "id");
    id = typeof given.value === "number" ? given.value : given.text() || where;
    const revision = (name: string): string =>
      (fieldOf(entry, name).required("a branch, tag or commit").text() ?? "").trim();
    return {
      id,
      repo: fieldOf(entry, "repo").text()?.trim() || undefined,
      base: revision("base"),
      head: revision("head"),
      findings: fieldOf(entry, "findings").items().map(readFinding),
    };
  } catch (error) {
    return failureOf(id, error);
  }
}

function parseObject(text: string, where: string): unknown {
  try {
    const value: unknown = JSON.parse(text);
    if (isRecord(value)) return value;
  } catch {
    // The engine's own wording differs between Node versions.
  }
  throw new DiffreachError(
    `${where}: ${preview(text)} is not a JSON object`,
    `Write it on one line, with double quotes and no NaN or trailing comma, as ${EXAMPLE}.`,
  );
}

function readFinding(field: Field): Finding {
  const draft = readPlain(field);
  const label = fieldOf(field, "expect");
  if (!label.exists || label.value === "") return createFinding(draft);
  const finding = createFinding({ ...draft, properties: { ...draft.properties, expect: label.value } });
  if (!expectationOf(finding)) throw label.malformed('"introduced" or "preexisting"');
  return finding;
}

/** Case and surrounding spaces do not count. An overlooked `Findings` or `Expect` would otherwise pass in silence. */
function fieldOf(record: Field, name: string): Field {
  const key = Object.keys(record.value ?? {}).find((written) => written.trim().toLowerCase() === name);
  return record.get(key ?? name);
}
