// Annotations that a step prints for its CI service: GitHub workflow commands and Azure Pipelines logging commands.

import type { Draft } from "./draft.ts";
import { Field } from "./field.ts";
import { severityOf } from "./severity.ts";

export function readAnnotation(line: string, where: string): Draft | undefined {
  const text = line.trimStart();
  return readWorkflowCommand(text, where) ?? readLoggingCommand(text, where);
}

/** `::warning file=F,line=L,title=T::message` */
function readWorkflowCommand(text: string, where: string): Draft | undefined {
  const [prefix, level] = /^::(error|warning|notice)(?= |::)/.exec(text) ?? [];
  if (!prefix) return undefined;
  const end = text.includes("::", prefix.length) ? text.indexOf("::", prefix.length) : text.length;
  // Not every tool escapes the commas in a file's name, so only a comma before a key separates.
  const properties = readProperties(text.slice(prefix.length, end).split(/,(?= ?\w+=)/), where);
  const title = properties.get("title").text();
  const [, tool, ruleId = title] = /^([\w-]+) \(([^\s()]+)\)$/.exec(title ?? "") ?? [];
  return {
    path: properties.get("file").text(),
    line: properties.get("line").integer(),
    endLine: properties.get("endLine").integer(),
    column: properties.get("col").integer(),
    ruleId,
    message: withoutRepeatedPlace(unescapeValue(text.slice(end + 2)), ruleId),
    severity: severityOf(level),
    tool,
  };
}

/** `##vso[task.logissue type=warning;sourcepath=F;linenumber=L;]message` */
function readLoggingCommand(text: string, where: string): Draft | undefined {
  const [prefix, list] = /^##vso\[task\.logissue ([^\]]*)\]/.exec(text) ?? [];
  if (!prefix || !list) return undefined;
  const properties = readProperties(list.split(";"), where);
  return {
    path: properties.get("sourcepath").text(),
    line: properties.get("linenumber").integer(),
    column: properties.get("columnnumber").integer(),
    ruleId: properties.get("code").text(),
    message: unescapeValue(text.slice(prefix.length)),
    severity: severityOf(properties.get("type").text()),
  };
}

function readProperties(pairs: readonly string[], where: string): Field {
  const entries = pairs.map((pair) => {
    const [key = "", ...value] = pair.split("=");
    return [key.trim(), unescapeValue(value.join("="))];
  });
  return new Field(Object.fromEntries(entries), where);
}

function unescapeValue(value: string): string {
  return value.replace(/%(?:25|0D|0A|3A|2C|3B|5D)/gi, (code) => decodeURIComponent(code));
}

/** ruff starts the message with `path:line:column: rule`. A line number there would change whenever lines drift. */
function withoutRepeatedPlace(message: string, ruleId: string | undefined): string {
  const [prefix, code] = /^[^\n]{1,4096}?:\d+:\d+: ([\w-]+):? /.exec(message) ?? [];
  return prefix && code === ruleId ? message.slice(prefix.length) : message;
}
