// reviewdog's diagnostic format: rdjson (one report) and rdjsonl (a diagnostic a line).

import type { Severity } from "../../contract/findings.ts";
import { type Draft, lastLine } from "./draft.ts";
import type { Field } from "./field.ts";
import { hasPath, readPlain } from "./plain.ts";
import { readEach } from "./results.ts";
import { severityOf } from "./severity.ts";

export function readRdjson(report: Field): Draft[] {
  const diagnostics = report.get("diagnostics").items();
  return readEach(diagnostics, (diagnostic) => readDiagnostic(diagnostic, report));
}

/** A diagnostic inherits the severity and source of its report. */
export function readDiagnostic(diagnostic: Field, report: Field = diagnostic): Draft {
  // Protocol buffers allow both spellings.
  const related = diagnostic.get("related_locations").or(diagnostic.get("relatedLocations"));
  // Other tools call their list `diagnostics` too, and their places must not be lost without a word.
  if (hasPath(diagnostic)) return readPlain(diagnostic);
  diagnostic.get("message").or(diagnostic.get("location")).required("an object with a path");
  return {
    ...readPlace(diagnostic),
    ruleId: diagnostic.get("code", "value").text(),
    ruleHelp: { url: diagnostic.get("code", "url").text() },
    severity: readSeverity(diagnostic.get("severity")) ?? readSeverity(report.get("severity")),
    tool: diagnostic.get("source", "name").or(report.get("source", "name")).text(),
    hasFix: diagnostic.get("suggestions", 0).exists,
    trace: related.items().map(readPlace),
  };
}

function readPlace(owner: Field): Draft {
  const location = owner.get("location");
  const end = location.get("range", "end");
  return {
    path: location.get("path").text(),
    // Hand-written findings put the line beside the path.
    line: location.get("range", "start", "line").or(location.get("line")).integer(),
    endLine: lastLine(end.get("line").integer(), end.get("column").integer()),
    column: location.get("range", "start", "column").integer(),
    message: owner.get("message").text(),
  };
}

function readSeverity(field: Field): Severity | undefined {
  return severityOf(typeof field.value === "number" ? WORD_BY_NUMBER[field.value] : field.text());
}

const WORD_BY_NUMBER = [undefined, "error", "warning", "info"];
