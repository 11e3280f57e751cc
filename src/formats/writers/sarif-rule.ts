// A rule in SARIF, with what its analyser said of it. Its tags and score are what make a security alert on GitHub.
import type { RuleHelp } from "../../contract/findings.ts";
import { shortened } from "../../support/abridge.ts";
import { webAddress } from "../../support/uri.ts";
import { printable } from "../terminal.ts";

/** GitHub refuses a file that goes past these. */
const MAX_NAME_LENGTH = 255;
const MAX_DESCRIPTION_LENGTH = 1024;
const MAX_TAGS = 20;
const PRECISIONS = ["very-high", "high", "medium", "low"];

export function sarifRule(id: string, help: RuleHelp = {}): object {
  const { name, title = id, markdown, securitySeverity = "", precision = "" } = help;
  const description =
    help.description ?? help.title ?? `A finding of the rule ${id}, attributed to a change by diffreach.`;
  const brief = (text: string) => ({ text: shortened(plainMessage(...text.split("\n")).text, MAX_DESCRIPTION_LENGTH) });
  const tags = [...new Set(help.tags?.map(printable))].sort(
    (a, b) => Number(b === "security") - Number(a === "security"),
  );
  const score = Number(securitySeverity);
  const properties = {
    ...(tags.length > 0 && { tags: tags.slice(0, MAX_TAGS) }),
    ...(score > 0 && score <= 10 && { "security-severity": securitySeverity }),
    ...(PRECISIONS.includes(precision) && { precision }),
  };
  return {
    id,
    name: name && shortened(printable(name), MAX_NAME_LENGTH),
    shortDescription: brief(title),
    fullDescription: brief(description),
    help: { ...plainMessage(...(help.text ?? description).split(/\r?\n/)), markdown },
    helpUri: webAddress(help.url),
    ...(Object.keys(properties).length > 0 && { properties }),
  };
}

/** Even in SARIF's plain text, `[label](target)` is a link. */
export function plainMessage(...lines: string[]): { text: string } {
  return { text: lines.map(printable).join("\n").replaceAll("](", "] (") };
}
