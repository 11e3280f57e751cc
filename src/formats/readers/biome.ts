// Biome's JSON, and the default and concise layouts of its terminal output.

import { type Draft, lastLine } from "./draft.ts";
import { failure } from "./failures.ts";
import { Field } from "./field.ts";
import { countLineEnds } from "./pieces.ts";
import { readEach } from "./results.ts";
import { severityOf } from "./severity.ts";

const TOOL = "biome";

export function readBiome(report: Field): Draft[] {
  const hidden = report.get("summary", "diagnosticsNotPrinted").integer();
  return [...readEach(report.get("diagnostics").items(), readDiagnostic), ...(hidden ? [cutShort(hidden)] : [])];
}

function readDiagnostic(diagnostic: Field): Draft {
  const tags = diagnostic.get("tags").items();
  return {
    ...readLocation(diagnostic.get("location")),
    ruleId: diagnostic.get("category").text(),
    // Earlier releases have markup in `message`.
    message: diagnostic.get("description").or(diagnostic.get("message")).text(),
    severity: severityOf(diagnostic.get("severity").text()),
    tool: TOOL,
    hasFix: tags.some(({ value }) => value === "fixable"),
  };
}

/** Earlier releases give the whole source, and offsets into its bytes. */
function readLocation(location: Field): Draft {
  const path = location.get("path", "file").or(location.get("path")).text();
  const [start, end] = [location.get("start"), location.get("end")];
  if (!location.get("span").exists) {
    const endLine = lastLine(end.get("line").integer(), end.get("column").integer());
    return { path, line: start.get("line").integer(), column: start.get("column").integer(), endLine };
  }
  const source = Buffer.from(location.get("sourceCode").required("the text that the span is in").text() ?? "");
  const textUpTo = (side: number): string => source.toString("utf8", 0, location.get("span", side).integer() ?? 0);
  const before = textUpTo(0);
  return {
    path,
    line: countLineEnds(before) + 1,
    column: before.length - before.lastIndexOf("\n"),
    endLine: countLineEnds(textUpTo(1).slice(0, -1)) + 1,
  };
}

/** A heading with the place and the rule, then the message behind a mark for its severity, then indented advice. */
export class BiomeReader {
  /** Until its message comes. */
  #heading: Draft | undefined;
  #isInAdvice = false;

  /** Undefined for a line that is not its own. */
  read(line: string, where: string): Draft[] | undefined {
    if (this.#isInAdvice && (line === "" || line.startsWith(" "))) return this.#readMessage(line);
    const heading = line.endsWith("━") ? HEADING.exec(line)?.groups : undefined;
    this.#isInAdvice = heading !== undefined;
    this.#heading = heading && { ...placeAndRule(heading, where), hasFix: heading.tags?.includes("FIXABLE") };
    if (heading) return [];

    const hidden = /^Diagnostics not shown: (\d{1,9})\.$/.exec(line)?.[1];
    if (hidden) return [cutShort(Number(hidden))];
    const concise = CONCISE.exec(line);
    if (!concise?.groups) return undefined;
    const message = line.slice(concise[0].length);
    return [{ ...placeAndRule(concise.groups, where), message, severity: severityOfMark(line.charAt(0)) }];
  }

  #readMessage(line: string): Draft[] {
    const heading = this.#heading;
    if (!heading || line === "") return [];
    this.#heading = undefined;
    const [severity, message] = [severityOfMark(line.charAt(2)), line.slice(4)];
    if (heading.path !== undefined) return [{ ...heading, severity, message }];
    // Without a file it speaks of the run.
    const isClosing = /^Some \w+ were emitted /.test(message);
    return severity === "high" && !isClosing ? [failure(TOOL, message)] : [];
  }
}

const PLACE = String.raw`(?<path>(?:[A-Za-z]:[\\/])?[^:]{1,4096}?)(?::(?<line>\d+):(?<column>\d+))?`;
const HEADING = new RegExp(
  String.raw`^(?:${PLACE} )?(?<ruleId>[a-z][\w/-]{0,200})(?<tags>(?: {1,3}[A-Z]+){0,4}) {1,2}━`,
);
const CONCISE = new RegExp(String.raw`^[×✖!⚠iℹ] ${PLACE}: (?<ruleId>[a-z]\w*/[\w/-]+|format|parse|deserialize): `);

function placeAndRule(groups: Record<string, string | undefined>, where: string): Draft {
  const numbers = new Field(groups, where);
  const { path, ruleId } = groups;
  return { path, line: numbers.get("line").integer(), column: numbers.get("column").integer(), ruleId, tool: TOOL };
}

/** The second of each pair is for a terminal with colours. */
function severityOfMark(mark: string): Draft["severity"] {
  return "!⚠".includes(mark) ? "medium" : "iℹ".includes(mark) ? "low" : "high";
}

/** It shows twenty unless it is told otherwise. */
function cutShort(hidden: number): Draft {
  return failure(TOOL, `it left out ${hidden} findings. Run it with --max-diagnostics=none.`);
}
