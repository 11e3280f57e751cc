// One finding in the native JSON of GCC, ruff, pylint, mypy, bandit and semgrep.

import { type Draft, fromZero, lastLine } from "./draft.ts";
import type { Field } from "./field.ts";
import { tagsIn, wordsIn } from "./rule-help.ts";
import { severityOf } from "./severity.ts";

/** GCC nests some notes under their warning and lists others after it. */
export function readGcc(diagnostic: Field): Draft {
  const kind = diagnostic.get("kind").text();
  const caret = diagnostic.get("locations", 0, "caret");
  const events = diagnostic.get("path").items();
  const notes = diagnostic.get("children").items();
  return {
    ...gccStep(caret, diagnostic.get("message")),
    column: caret.get("column").integer(),
    ruleId: diagnostic.get("option").text(),
    severity: severityOf(kind),
    tool: "gcc",
    hasFix: diagnostic.get("fixits", 0).exists,
    trace: [
      ...events.map((event) => gccStep(event.get("location"), event.get("description"))),
      ...notes.map((note) => gccStep(note.get("locations", 0, "caret"), note.get("message"))),
    ],
    isNote: kind === "note",
  };
}

function gccStep(place: Field, message: Field): Draft {
  return { path: place.get("file").text(), line: place.get("line").integer(), message: message.text() };
}

export function readRuff(violation: Field): Draft {
  const end = violation.get("end_location");
  // In a notebook, rows count from the top of a cell and say nothing about the file's lines.
  const start = violation.get("cell").exists ? undefined : violation.get("location");
  return {
    path: violation.get("filename").text(),
    line: start?.get("row").integer(),
    endLine: lastLine(end.get("row").integer(), end.get("column").integer()),
    column: start?.get("column").integer(),
    ruleId: violation.get("code").or(violation.get("name")).text(),
    message: violation.get("message").text(),
    severity: severityOf(violation.get("severity").text()),
    tool: "ruff",
    ruleHelp: { url: violation.get("url").text() },
    hasFix: violation.get("fix").exists,
  };
}

export function readPylint(message: Field): Draft {
  return {
    path: message.get("path").text(),
    line: message.get("line").integer(),
    endLine: message.get("endLine").integer(),
    column: fromZero(message.get("column").integer()),
    ruleId: message.get("message-id").or(message.get("messageId")).text(),
    message: message.get("message").text(),
    severity: severityOf(message.get("type").text()),
    tool: "pylint",
  };
}

export function readMypy(error: Field): Draft {
  return {
    path: error.get("file").text(),
    line: error.get("line").integer(),
    endLine: error.get("end_line").integer(),
    column: fromZero(error.get("column").integer()),
    ruleId: error.get("code").text(),
    message: error.get("message").text(),
    severity: severityOf(error.get("severity").text()),
    tool: "mypy",
    isNote: error.get("severity").value === "note" && !error.get("code").exists,
  };
}

/** `line_number` may lie in the middle of `line_range`, whose first line is where the column belongs. */
export function readBandit(issue: Field): Draft {
  const line = issue.get("line_number").integer();
  const range = issue.get("line_range").items();
  return {
    path: issue.get("filename").text(),
    line,
    endLine: range.at(-1)?.integer(),
    column: range[0]?.integer() === line ? fromZero(issue.get("col_offset").integer()) : undefined,
    ruleId: issue.get("test_id").text(),
    message: issue.get("issue_text").text(),
    severity: severityOf(issue.get("issue_severity").text()),
    tool: "bandit",
    ruleHelp: { name: issue.get("test_name").text(), url: issue.get("more_info").text() },
  };
}

export function readSemgrep(match: Field): Draft {
  const extra = match.get("extra");
  return {
    path: match.get("path").text(),
    line: match.get("start", "line").integer(),
    endLine: lastLine(match.get("end", "line").integer(), match.get("end", "col").integer()),
    column: match.get("start", "col").integer(),
    ruleId: match.get("check_id").text(),
    message: extra.get("message").text(),
    severity: severityOf(extra.get("severity").text()),
    tool: "semgrep",
    ruleHelp: { ...wordsIn(extra.get("metadata"), { url: ["source"] }), tags: tagsIn(extra.get("metadata", "cwe")) },
    hasFix: extra.get("fix").exists,
    trace: ["taint_source", "intermediate_vars", "taint_sink"].flatMap((part) =>
      placesIn(extra.get("dataflow_trace", part)),
    ),
  };
}

/** A taint trace is a tree of tagged tuples whose shape varies by version; only its places matter here. */
function placesIn(node: Field, depth = 0): Draft[] {
  if (depth > MAX_TRACE_DEPTH) return [];
  if (Array.isArray(node.value)) return node.items().flatMap((item) => placesIn(item, depth + 1));
  const place = node.get("location").or(node);
  return [{ path: place.get("path").text(), line: place.get("start", "line").integer() }];
}

const MAX_TRACE_DEPTH = 200;
