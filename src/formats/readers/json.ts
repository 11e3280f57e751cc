// Tells which tool wrote a JSON document, and hands it to that format's reader.

import { readBandit, readGcc, readMypy, readPylint, readRuff, readSemgrep } from "./analysers.ts";
import type { Draft } from "./draft.ts";
import { analysisFailed, type Field, isRecord } from "./field.ts";
import { readCodeQuality, readVulnerability } from "./gitlab.ts";
import { hasPath, readPlain, readPlainReport } from "./plain.ts";
import { readDiagnostic, readRdjson } from "./rdjson.ts";
import { readSarif } from "./sarif.ts";

export function readJson(document: Field): Draft[] {
  if (Array.isArray(document.value)) return document.items().flatMap(readItem);
  return readItem(document);
}

/** Whether the document is one line of JSON Lines, as opposed to a whole report. */
export function isSingleFinding(document: Field): boolean {
  return isRecord(document.value) && !reportFormatOf(document);
}

export function isKnownJson(document: Field): boolean {
  const first = Array.isArray(document.value) ? document.get(0) : document;
  return reportFormatOf(first) !== undefined || findingFormatOf(first) !== undefined || hasPath(first);
}

function readItem(item: Field): Draft[] {
  const report = reportFormatOf(item);
  return report ? report.read(item) : [readFinding(item)];
}

function readFinding(item: Field): Draft {
  return (findingFormatOf(item)?.read ?? readPlain)(item);
}

interface Format<Result> {
  /** The keys that give it away. */
  readonly keys: readonly string[];
  readonly read: (field: Field) => Result;
}

function reportFormatOf(field: Field): Format<Draft[]> | undefined {
  // A finding may have a field of its own called `runs` or `diagnostics`.
  return hasPath(field) ? undefined : REPORTS.find(({ keys }) => keys.every((key) => field.has(key)));
}

function findingFormatOf(field: Field): Format<Draft> | undefined {
  const format = FINDINGS.find(({ keys }) => keys.every((key) => field.has(key)));
  return format ?? (field.get("location").has("path") && !hasPath(field) ? RDJSONL : undefined);
}

const REPORTS: readonly Format<Draft[]>[] = [
  { keys: ["runs"], read: readSarif },
  { keys: ["findings"], read: readPlainReport },
  { keys: ["diagnostics"], read: readRdjson },
  { keys: ["vulnerabilities"], read: (report) => report.get("vulnerabilities").items().map(readVulnerability) },
  { keys: ["results", "errors"], read: readScan },
  { keys: ["messages", "statistics"], read: (report) => report.get("messages").items().map(readPylint) }, // pylint's json2
];

const FINDINGS: readonly Format<Draft>[] = [
  { keys: ["check_name", "location"], read: readCodeQuality },
  { keys: ["fingerprint", "description", "location"], read: readCodeQuality },
  { keys: ["kind", "locations", "message"], read: readGcc },
  { keys: ["filename", "location", "end_location"], read: readRuff },
  { keys: ["path", "obj", "symbol", "module"], read: readPylint },
  { keys: ["file", "hint", "code", "severity"], read: readMypy },
  { keys: ["filename", "test_id", "issue_text"], read: readBandit },
  { keys: ["check_id", "start", "extra"], read: readSemgrep },
];

const RDJSONL: Format<Draft> = { keys: ["location"], read: readDiagnostic };

/** bandit and semgrep write a well-formed report even when they could not scan. */
function readScan(report: Field): Draft[] {
  const results = report.get("results").items();
  const failure = report
    .get("errors")
    .items()
    .find((error) => error.get("level").value === "error" || error.has("reason"));
  if (results.length === 0 && failure) throw analysisFailed(failure.get("message").or(failure.get("reason")));
  return results.filter((result) => result.get("extra", "is_ignored").value !== true).map(readFinding);
}
