// SARIF 2.1.0. Section numbers are those of the OASIS standard.

import type { Severity } from "../../contract/findings.ts";
import { DiffreachError } from "../../support/errors.ts";
import type { Draft } from "./draft.ts";
import { failure } from "./failures.ts";
import { analysisFailed, type Field, isRecord } from "./field.ts";
import { readEach } from "./results.ts";
import { readSarifRule } from "./rule-help.ts";
import { readLocation } from "./sarif-location.ts";
import { severityOf } from "./severity.ts";

export function readSarif(log: Field): Draft[] {
  const version = log.get("version");
  if (version.text()?.startsWith("1.")) throw version.malformed("2.1.0: ask the analyser for that version of SARIF");
  if (!log.get("runs").exists) throw analysisFailed(log.get("runs"));
  return log.get("runs").items().flatMap(readRun);
}

function readRun(run: Field): Draft[] {
  const results = run.get("results");
  // Only an empty list means clean (3.14.23), and then only if the tool ran to its end.
  if (!results.exists) throw analysisFailed(results);
  const causes = run.get("invocations").items().flatMap(causesOfFailure);
  if (!results.get(0).exists && causes[0]) throw analysisFailed(causes[0]);

  const tool = run.get("tool", "driver", "name").text();
  const findRule = createRuleFinder(run.get("tool"));
  const drafts = readEach(results.items(), (result) =>
    isLive(result) ? readResult(result, findRule(result), run, tool) : [],
  );
  return [
    ...drafts.filter(({ ruleId }) => ruleId !== "checkersReport"),
    ...causes.map(({ value }) => failure(tool, typeof value === "string" ? value : undefined)),
  ];
}

/** An error among the notifications means a failed run, whatever `executionSuccessful` says (3.20.21, 3.20.22). */
function causesOfFailure(invocation: Field): Field[] {
  const errors = ["toolConfigurationNotifications", "toolExecutionNotifications"]
    .flatMap((key) => invocation.get(key).items())
    .filter((notification) => /^\s*error\s*$/i.test(notification.get("level").text() ?? ""))
    .map((notification) => notification.get("message", "text").or(notification.get("level")));
  const success = invocation.get("executionSuccessful");
  return errors.length === 0 && success.flag() === false ? [success] : errors;
}

function isLive(result: Field): boolean {
  if (!isRecord(result.value)) throw result.malformed("a result object");
  const kind = result.get("kind").value;
  if (kind === "pass" || kind === "notApplicable" || result.get("baselineState").value === "absent") return false;
  const suppressions = result.get("suppressions").items();
  const isAccepted = (suppression: Field) => (suppression.get("status").text() ?? "accepted") === "accepted";
  return suppressions.length === 0 || !suppressions.every(isAccepted);
}

function readResult(result: Field, rule: Field, run: Field, tool: string | undefined): Draft {
  const read = (location: Field) => readLocation(location, run);
  const places = result.get("locations").items().map(read);
  const locations = places.filter(({ path }) => path !== undefined);
  // cppcheck lists the steps that lead to a fault, then the fault.
  const primary = tool?.toLowerCase() === "cppcheck" ? locations.pop() : locations.shift();
  const others = locations.filter(({ path, line }) => path !== primary?.path || line !== primary?.line);
  const ruleId = result.get("ruleId").or(result.get("rule", "id")).or(rule.get("id")).text();
  const level = levelOf(result, rule, run);
  return {
    ...(primary ?? { path: undefined }),
    ruleId,
    message: withoutLinks(messageOf(result.get("message"), rule, run), result),
    ruleHelp: readSarifRule(rule, result),
    severity: securitySeverityOf(result, rule) ?? severityOf(level),
    tool,
    hasFix: result.get("fixes", 0).exists,
    trace: [
      ...others.map((other) => ({ ...other, endLine: undefined })),
      ...stepsOf(result, run).flatMap((step) => readStep(step, run)),
    ],
    properties: result.get("properties").record(),
    // Clang writes each note as a result, under the number of its diagnostic.
    isNote: tool === "clang" && level === "note" && /^\d+$/.test(ruleId ?? ""),
  };
}

/** A step only adds to a finding, so one that cannot be read is dropped. */
function readStep(location: Field, run: Field): Draft[] {
  try {
    return [{ ...readLocation(location, run), endLine: undefined }];
  } catch (error) {
    if (error instanceof DiffreachError) return [];
    throw error;
  }
}

/** The locations of code flows, call stacks and related places, in that order. */
function stepsOf(result: Field, run: Field): Field[] {
  const under = (key: string) => (owner: Field) => owner.get(key).items();
  const flowSteps = under("codeFlows")(result).flatMap(under("threadFlows")).flatMap(under("locations"));
  const frames = under("stacks")(result).flatMap(under("frames"));
  const shared = (step: Field) => run.get("threadFlowLocations", step.get("index").integer() ?? -1, "location");
  return [
    ...flowSteps.map((step) => step.get("location").or(shared(step))),
    ...frames.map((frame) => frame.get("location")),
    ...under("relatedLocations")(result),
  ];
}

/** A result names its rule by index or by id, in the driver or in an extension (3.27.5 to 3.27.7). */
function createRuleFinder(tool: Field): (result: Field) => Field {
  const components = [...tool.get("extensions").items(), tool.get("driver")];
  const rules = components.flatMap((component) => component.get("rules").items());
  const ruleById = new Map(rules.map((rule) => [rule.get("id").text(), rule]));
  return (result) => {
    const extension = result.get("rule", "toolComponent", "index").integer();
    const component = extension === undefined ? tool.get("driver") : tool.get("extensions", extension);
    const index = result.get("ruleIndex").integer() ?? result.get("rule", "index").integer();
    const byIndex = component.get("rules", index ?? -1);
    const id = result.get("ruleId").or(result.get("rule", "id")).text();
    return (id === undefined ? undefined : ruleById.get(id)) ?? byIndex;
  };
}

/** 3.27.10 */
function levelOf(result: Field, rule: Field, run: Field): string {
  const level = result.get("level").text();
  if (level !== undefined) return level;
  if ((result.get("kind").text() ?? "fail") !== "fail") return "none";

  const invocation = run.get("invocations", result.get("provenance", "invocationIndex").integer() ?? 0);
  const override = invocation
    .get("ruleConfigurationOverrides")
    .items()
    .find((candidate) => {
      const descriptor = candidate.get("descriptor");
      const indexed = run.get("tool", "driver", "rules", descriptor.get("index").integer() ?? -1);
      return descriptor.get("id").or(indexed.get("id")).value === rule.get("id").or(result.get("ruleId")).value;
    });
  return (
    override?.get("configuration", "level").text() ?? rule.get("defaultConfiguration", "level").text() ?? "warning"
  );
}

/** GitHub's score from 0 to 10, which is finer than the level. */
function securitySeverityOf(result: Field, rule: Field): Severity | undefined {
  const written = result.get("properties", "security-severity").or(rule.get("properties", "security-severity")).text();
  const score = Number(written);
  if (score >= 9) return "critical";
  if (score >= 7) return "high";
  if (score >= 4) return "medium";
  return score > 0 ? "low" : severityOf(written);
}

/** 3.11 */
function messageOf(message: Field, rule: Field, run: Field): string | undefined {
  if (typeof message.value === "string") return message.value;
  const id = message.get("id").text() ?? "";
  const template = message
    .get("text")
    .or(rule.get("messageStrings", id, "text"))
    .or(run.get("tool", "driver", "globalMessageStrings", id, "text"))
    .or(message.get("markdown"))
    .or(rule.get("shortDescription", "text"))
    .text();
  // Most tools do not double their braces, so plain text without arguments is taken as it is.
  if (message.has("text") && !message.has("arguments")) return template;
  return template?.replace(/\{\{|\}\}|\{(\d+)\}/g, (match, index: string | undefined) =>
    index === undefined ? match.charAt(0) : (message.get("arguments", Number(index)).text() ?? match),
  );
}

/** 3.11.6. A number is a link only if a location has it, since many tools would not escape `table[0](1)`. */
function withoutLinks(message: string | undefined, result: Field): string | undefined {
  const isLocation = (id: string): boolean =>
    ["locations", "relatedLocations"].some((key) =>
      result
        .get(key)
        .items()
        .some((location) => location.get("id").value === Number(id)),
    );
  return message
    ?.replace(
      /(?<!\\)\[((?:\\.|[^[\]\\]){1,500})\]\((\d+|https?:[^\s()]+)\)/g,
      (link, text: string, target: string) => {
        if (target.startsWith("http")) return `${text} (${target})`;
        return isLocation(target) ? text : link;
      },
    )
    .replace(/\\([[\]])/g, "$1");
}
