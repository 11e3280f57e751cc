// What goes into a batch, and what comes out of it.
import { createHash } from "node:crypto";
import type { Classification } from "../classify/result.ts";
import type { Finding } from "../contract/findings.ts";
import { Repository } from "../git/index.ts";
import type { Impact } from "../queries/impact.ts";
import type { ScopeReport } from "../scope/result.ts";
import { causeOf, DiffreachError } from "../support/errors.ts";

export type Corpus = Iterable<CorpusEntry | BrokenEntry> | AsyncIterable<CorpusEntry | BrokenEntry>;

export type EntryId = string | number;

/** One change. */
export interface CorpusEntry {
  readonly id: EntryId;
  /** The path of its repository, or the name of a folder among the clones. */
  readonly repo?: string;
  readonly base: string;
  readonly head: string;
  /** To be scored, a finding has its expected verdict as `properties.expect`. */
  readonly findings?: readonly Finding[];
}

/** An entry that could not be read. It keeps its place, and becomes its own line of the results. */
export type BrokenEntry = Failure;

export type BatchLine = Success | Failure;

export interface Success {
  readonly id: EntryId;
  readonly result: Classification | Impact | ScopeReport;
  /** Of the entry that it answers. */
  readonly digest?: string;
}

export interface Failure {
  readonly id: EntryId;
  readonly error: string;
  readonly remedy: string;
  readonly digest?: string;
}

export interface Outcome {
  readonly entry: CorpusEntry | BrokenEntry;
  readonly line: BatchLine;
  /** The line was taken from an earlier run. */
  readonly isReused: boolean;
}

/** Each commit of a range such as `v1..main` against its first parent, oldest first. A root commit is no change. */
export function corpusOfRange(range: string, repo = "."): CorpusEntry[] {
  return Repository.open(repo)
    .commits(range)
    .flatMap(({ id, parents: [base] }) => (base ? { id, base, head: id } : []));
}

export function failureOf(id: EntryId, error: unknown): Failure {
  if (error instanceof DiffreachError) return { id, error: error.message, remedy: error.remedy };
  return {
    id,
    error: `internal error: ${causeOf(error)}`,
    remedy: "Please report it, with the output of a run on this change alone under DIFFREACH_DEBUG=1.",
  };
}

export function classificationOf(line: BatchLine): Classification | undefined {
  return "result" in line && "findings" in line.result ? line.result : undefined;
}

/** Whether a stored line can be the answer to this entry. A line without a digest is judged by what its result repeats. */
export function isAnswerTo(line: BatchLine, entry: CorpusEntry | BrokenEntry): boolean {
  if (line.id !== entry.id) return false;
  if ("error" in entry) return "error" in line && line.digest === undefined;
  if (line.digest !== undefined) return line.digest === digestOf(entry);
  if ("error" in line) return true;
  const result = classificationOf(line);
  if (!result) return true;
  const isOtherCommit = (end: "base" | "head"): boolean =>
    /^[0-9a-f]{40,}$/.test(entry[end]) && entry[end] !== result.boundary[end];
  const gist = (findings: readonly Finding[]): string =>
    findings
      .map(({ line, ruleId, properties }) => JSON.stringify([line, ruleId, properties?.expect]))
      .sort()
      .join();
  const isSameFindings = gist([...result.findings, ...result.unplaced]) === gist(entry.findings ?? []);
  return !isOtherCommit("base") && !isOtherCommit("head") && isSameFindings;
}

/** Of named fields only, so that it stays the same from one version to the next. */
export function digestOf({ repo, base, head, findings = [] }: CorpusEntry): string {
  const asked = findings.map(
    ({ path, line, endLine, ruleId, message, severity, tool, hasFix, trace, cause, properties }) => [
      ...[path, line, endLine, ruleId, message, severity, tool, hasFix, properties?.expect],
      trace?.map((step) => [step.path, step.line]),
      ...(cause ? [cause.path, cause.line] : []),
    ],
  );
  return createHash("sha256")
    .update(JSON.stringify([repo, base, head, asked]))
    .digest("hex")
    .slice(0, 16);
}
