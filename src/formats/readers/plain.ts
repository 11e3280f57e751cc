// Our own format: objects of `{path, line, …}`, as people, scripts, review agents and `classify` itself write them.

import { SEVERITIES, type Severity } from "../../contract/findings.ts";
import { looseName } from "../../support/user-text.ts";
import type { Draft } from "./draft.ts";
import { failure } from "./failures.ts";
import { Field, isRecord } from "./field.ts";
import { readOwnRule } from "./rule-help.ts";
import { severityOf } from "./severity.ts";

export function readPlain(finding: Field): Draft {
  if (!isRecord(finding.value)) throw finding.malformed(`a finding, such as ${EXAMPLE}`);
  const unread = new Map(Object.entries(finding.record()));
  const take = (name: keyof typeof SPELLINGS): Field => {
    const key = keyFor(finding, name) ?? name;
    unread.delete(key);
    return finding.get(key);
  };

  const path = take("path");
  if (!path.exists) throw finding.malformed(`a finding with a "path", such as ${EXAMPLE}, or a supported report`);
  if (typeof path.value !== "string") throw path.malformed("the path of a file");
  const draft: Draft = {
    path: path.value,
    ...readRange(take("line"), take("endLine")),
    column: take("column").integer(),
    ruleId: take("ruleId").text() ?? ruleNameOf(finding.get("rule")),
    message: take("message").text(),
    severity: readSeverity(take("severity")),
    tool: take("tool").text(),
    hasFix: take("hasFix").flag() ?? FIX_FIELDS.some((key) => Boolean(finding.get(key).value)),
    ruleHelp: readOwnRule(take("ruleHelp")),
    unreadable: take("unreadable").text(),
    isFailure: take("isFailure").flag(),
    trace: take("trace").items().map(readTraceStep),
    cause: namesPlace(finding.get(keyFor(finding, "cause") ?? "cause")) ? readCause(take("cause")) : undefined,
  };
  if (draft.path === "" && !finding.has("why") && !draft.isFailure && !draft.unreadable)
    throw path.malformed("the path of a file");
  // Without this, another tool's JSON would read as findings on whole files, and all of them would be cleared.
  const lostPlace = draft.line === undefined && [...unread.keys()].find((key) => PLACE_KEY.test(key));
  if (lostPlace && finding.get(lostPlace).exists) {
    throw finding.get(lostPlace).error('may hold a place, but there is no "line"', `Add "line", as in ${EXAMPLE}.`);
  }
  const secret = finding.get("secret").value === true && unread.delete("secret");
  const given = take("properties").record();
  for (const key of VERDICT_FIELDS) unread.delete(key);
  // A script's own `origin` passes through.
  if (finding.get("origin").has("flow")) unread.delete("origin");
  return { ...draft, secret, properties: { ...given, ...Object.fromEntries(unread) } };
}

/** `{findings: […]}`. What an earlier run could not place is still a finding, and may be placed now. */
export function readPlainReport(report: Field): Draft[] {
  const unplaced = report
    .get("unplaced")
    .items()
    .map(readPlain)
    .map(({ properties: { why, candidates, ...properties } = {}, ...draft }) => ({ ...draft, properties }));
  const listed = (key: string): Field[] => (Array.isArray(report.get(key).value) ? report.get(key).items() : []);
  const rules = new Map(listed("rules").map((rule) => [rule.get("id").value, readOwnRule(rule)]));
  const failures = listed("limits")
    .filter((limit) => limit.get("kind").value === "analyser-failure")
    .map((limit) =>
      failure(
        undefined,
        limit
          .get("message")
          .text()
          ?.replace(/^.*? did not finish: /, ""),
      ),
    );
  const findings = [...report.get("findings").required("a list").items().map(readPlain), ...unplaced];
  return [...findings.map((draft) => ({ ...draft, ruleHelp: rules.get(draft.ruleId) ?? draft.ruleHelp })), ...failures];
}

export function hasPath(finding: Field): boolean {
  return keyFor(finding, "path") !== undefined;
}

/** In order of preference. Case, spaces, hyphens and underscores do not count. */
const SPELLINGS = {
  path: ["path", "file", "filename", "filepath"],
  line: ["line", "linenumber", "lineno", "startline", "linestart", "row", "lines"],
  endLine: ["endline", "lineend"],
  column: ["column", "col", "startcolumn", "columnnumber"],
  ruleId: ["ruleid", "checkid"],
  message: ["message", "msg"],
  severity: ["severity"],
  tool: ["tool"],
  hasFix: ["hasfix"],
  ruleHelp: ["rulehelp"],
  unreadable: ["unreadable"],
  isFailure: ["isfailure"],
  trace: ["trace"],
  cause: ["cause"],
  properties: ["properties"],
} as const;

function keyFor(finding: Field, name: keyof typeof SPELLINGS): string | undefined {
  if (finding.has(name)) return name;
  const keys = isRecord(finding.value) ? Object.keys(finding.value) : [];
  const spellings = keys.map(looseName);
  const spelling = SPELLINGS[name].find((candidate) => spellings.includes(candidate));
  return spelling && keys[spellings.indexOf(spelling)];
}

/** An earlier verdict must not leak into the next one. `key` and `inScope` stay, for a re-review. */
const VERDICT_FIELDS =
  "verdict rule reason effect effectReason certain cosmetic advisory accepted tag symbol ping anchor chain entryPoints source".split(
    " ",
  );

const PLACE_KEY = /^(?:range|region|span|start|begin|loc|locations?|position|pos|messages|labels)$/i;

const FIX_FIELDS = ["fix", "suggestion"];

const EXAMPLE = '{"path": "src/store.cpp", "line": 42}';

function readRange(start: Field, end: Field): Pick<Draft, "line" | "endLine"> {
  const written = typeof start.value === "string" ? /^([1-9]\d{0,8}) ?[-–] ?(\d{1,9})$/.exec(start.value) : null;
  const line = written ? Number(written[1]) : readLine(start);
  const endLine = written ? Number(written[2]) : readLine(end);
  if (endLine === undefined) return { line };
  if (line === undefined) throw start.malformed("the first line of the range, since it has a last one");
  if (endLine < line) throw (written ? start : end).malformed(`a range that ends on line ${line} or later`);
  return { line, endLine };
}

function readLine(field: Field): number | undefined {
  if (!field.exists || field.value === "") return undefined;
  const line = field.integer();
  if (!line) throw field.malformed("a line number from 1, or leave it out to mean the whole file");
  return line;
}

/** `rule` is a number in our output, and the rule's name in many a script's. */
function ruleNameOf({ value }: Field): string | undefined {
  return typeof value === "string" ? value : undefined;
}

function readSeverity(field: Field): Severity | undefined {
  const word = field.text();
  const severity = severityOf(word);
  if (word && !severity) throw field.malformed(`one of ${SEVERITIES.join(", ")}`);
  return severity;
}

function readTraceStep(step: Field): Draft {
  return {
    path: step.get("path").required("the path of a file").text(),
    line: readLine(step.get("line").required("a line number")),
    endLine: readLine(step.get("endLine")),
    message: step.get("message").text(),
  };
}

const PLACE = /^(\S+):([1-9]\d{0,8}(?:-\d{1,9})?)$/;

/** A `cause` in words is one more property. */
function namesPlace(cause: Field): boolean {
  if (typeof cause.value === "string") return PLACE.test(cause.value);
  return Array.isArray(cause.value) ? cause.items().some(namesPlace) : hasPath(cause) || cause.has("line");
}

function readCause(cause: Field): Draft["cause"] {
  if (Array.isArray(cause.value)) throw cause.malformed(`one place, such as ${EXAMPLE}`);
  const [, writtenPath, writtenLines] = (typeof cause.value === "string" && PLACE.exec(cause.value)) || [];
  const place = writtenPath ? new Field({ path: writtenPath, line: writtenLines }, "place", cause) : cause;
  const part = (name: keyof typeof SPELLINGS): Field => place.get(keyFor(place, name) ?? name);
  const path = part("path").required("the path of a changed file").text() ?? "";
  const { line = 1, endLine = 0 } = readRange(part("line").required("the number of a changed line"), part("endLine"));
  return { path, line, ...(endLine > line && { endLine }) };
}
