// ESLint's JSON, and `stylish`, which it prints by default.

import { type Draft, lastLine } from "./draft.ts";
import { Field } from "./field.ts";
import { readEach } from "./results.ts";
import { severityOf } from "./severity.ts";

/** What it found in one file. `rules` is the `rulesMeta` of `json-with-metadata`. */
export function readEslintFile(file: Field, rules?: Field): Draft[] {
  const messages = file.get("messages").items();
  const drafts = readEach(messages, (message) => {
    const ruleId = message.get("ruleId").text();
    const docs = ruleId === undefined ? undefined : rules?.get(ruleId, "docs");
    return {
      path: file.get("filePath").text(),
      line: message.get("line").integer(),
      endLine: lastLine(message.get("endLine").integer(), message.get("endColumn").integer()),
      column: message.get("column").integer(),
      ruleId,
      message: message.get("message").text(),
      severity: message.get("severity").integer() === 1 ? "medium" : "high",
      ruleHelp: { url: docs?.get("url").text() },
      hasFix: message.get("fix").exists || message.get("suggestions", 0).exists,
    };
  });
  return drafts.flatMap(fromEslint);
}

export function readEslintReport(report: Field): Draft[] {
  const files = report.get("results").items();
  // Its keys are common ones, and another tool's results must not pass for a clean run.
  for (const file of files) file.get("messages").required("a list of ESLint's messages, or ask for SARIF");
  return files.flatMap((file) => readEslintFile(file, report.get("metadata", "rulesMeta")));
}

/**
 * A file's name, and a row for each finding. A message may go on for many lines, and the rule then ends the last:
 *     12:5  error  Calling setState in an effect…
 *     > 12 |   setOpen(true)  react-hooks/set-state-in-effect
 */
export class StylishReader {
  #path: string | undefined;
  #lastHeading: string | undefined;
  /** The last finding, for as long as its rule may still come. */
  #open: { ruleId?: string } | undefined;

  /** Undefined for a line that is not its own. */
  read(line: string, where: string): Draft[] | undefined {
    const row = ROW.exec(line);
    if (row?.groups && (this.#lastHeading ?? this.#path)) {
      [this.#path, this.#lastHeading] = [this.#lastHeading ?? this.#path, undefined];
      const numbers = new Field(row.groups, where);
      const drafts = fromEslint({
        path: this.#path,
        line: numbers.get("line").integer(),
        column: numbers.get("column").integer(),
        severity: severityOf(row.groups.level ?? row.groups.label),
        ...splitRule(line.slice(row[0].length)),
      });
      this.#open = drafts.find(({ ruleId }) => ruleId === undefined);
      return drafts;
    }
    this.#lastHeading = HEADING.test(line) ? line : undefined;
    if (SUMMARY.test(line)) [this.#path, this.#open] = [undefined, undefined];
    if (!this.#open) return undefined;
    const { ruleId } = splitRule(line);
    if (ruleId && /[/-]/.test(ruleId)) [this.#open.ruleId, this.#open] = [ruleId, undefined];
    // Such a message repeats its own place above an excerpt.
    return line.startsWith(`${this.#path}:`) ? [] : undefined;
  }
}

/** `next lint` writes `Warning:`, and does not indent. */
const ROW = /^ *(?<line>\d+):(?<column>\d+) +(?:(?<level>error|warning) {2,}|(?<label>Error|Warning): )/;
const HEADING = /^(?:[A-Za-z]:[\\/])?[^\s:"|][^:"|]{0,4096}\.\w{1,15}$/;
const SUMMARY = /^✖ \d+ problems? /;

/** The columns are two or more spaces apart. */
function splitRule(text: string): Pick<Draft, "message" | "ruleId"> {
  const start = text.lastIndexOf("  ");
  const ruleId = text.slice(start + 2);
  return start >= 0 && /^@?[a-z][\w@/-]*$/i.test(ruleId)
    ? { message: text.slice(0, start).trimEnd(), ruleId }
    : { message: text };
}

/** What ESLint says by itself has no rule. That it was told to ignore a file is no finding. */
function fromEslint(draft: Draft): Draft[] {
  const { ruleId, message = "" } = draft;
  if (ruleId === undefined && message.startsWith("File ignored ")) return [];
  const own = /^Unused (?:eslint-|inline config)/.test(message) ? "unused-directive" : undefined;
  return [{ ...draft, ruleId: ruleId ?? own, tool: "eslint" }];
}
