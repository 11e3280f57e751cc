// Tells which tool wrote a JSON document, and hands it to that format's reader.

import { readBandit, readGcc, readMypy, readPylint, readRuff, readSemgrep } from "./analysers.ts";
import { readBiome } from "./biome.ts";
import type { Draft } from "./draft.ts";
import { readEslintFile, readEslintReport } from "./eslint.ts";
import { failure } from "./failures.ts";
import { analysisFailed, type Field, isRecord } from "./field.ts";
import { readCodeQuality, readSecurityReport } from "./gitlab.ts";
import { hasPath, readPlain, readPlainReport } from "./plain.ts";
import { readDiagnostic, readRdjson } from "./rdjson.ts";
import { readEach } from "./results.ts";
import { readSarif } from "./sarif.ts";

export function readJson(document: Field): Draft[] {
  if (!Array.isArray(document.value)) return readItem(document);
  const items = document.items();
  // A list that a person wrote can be mended, and a list of reports may hold a failed one.
  const isAnalysers = items.some(findingFormatOf) && !items.some(reportFormatOf);
  return isAnalysers ? readEach(items, readFinding) : items.flatMap(readItem);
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
  return (hasPath(field) ? REPORTS_OF_ONE_FILE : REPORTS).find(({ keys }) => keys.every((key) => field.has(key)));
}

function findingFormatOf(field: Field): Format<Draft> | undefined {
  const format = FINDINGS.find(({ keys }) => keys.every((key) => field.has(key)));
  return format ?? (field.get("location").has("path") && !hasPath(field) ? RDJSONL : undefined);
}

const REPORTS: readonly Format<Draft[]>[] = [
  { keys: ["runs"], read: readSarif },
  { keys: ["findings"], read: readPlainReport },
  { keys: ["summary", "diagnostics", "command"], read: readBiome },
  { keys: ["diagnostics"], read: readRdjson },
  { keys: ["vulnerabilities"], read: readSecurityReport },
  { keys: ["results", "errors"], read: readScan },
  { keys: ["results", "metadata"], read: readEslintReport },
  { keys: ["messages", "statistics"], read: (report) => readEach(report.get("messages").items(), readPylint) }, // pylint's json2
];

const REPORTS_OF_ONE_FILE: readonly Format<Draft[]>[] = [{ keys: ["filePath", "messages"], read: readEslintFile }];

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
  const errors = report
    .get("errors")
    .items()
    .filter((error) => error.get("level").value === "error" || error.has("reason"));
  const causeOf = (error: Field): Field => error.get("message").or(error.get("reason"));
  if (results.length === 0 && errors[0]) throw analysisFailed(causeOf(errors[0]));
  const live = results.filter((result) => result.get("extra", "is_ignored").value !== true);
  const failures = errors.map((error) => [error.get("filename").text(), causeOf(error).text()].filter(Boolean));
  return [...readEach(live, readFinding), ...failures.map((parts) => failure(undefined, parts.join(": ")))];
}
