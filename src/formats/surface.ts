// A change of the attack surface as text, a line or two for each entry point and each sink.
import type { SinkKind } from "../languages/models.ts";
import type { ChangedEntryPoint, ReachedSink } from "../queries/surface.ts";
import { listed } from "../support/abridge.ts";
import { inputText } from "./origins.ts";
import { type Palette, placeText, printable } from "./terminal.ts";

const SINK_LABELS: Record<SinkKind, string> = {
  shell: "shell command",
  eval: "eval",
  deserialisation: "deserialisation",
  sql: "SQL",
  copy: "copy",
  assertion: "assertion",
};

export function entryPointLine(entry: ChangedEntryPoint, { cyan, green, red, yellow }: Palette): string {
  const { kind, name, change, checks, lostChecks } = entry;
  const what = `${kind} ${printable(name)}  ${cyan(placeText(entry))}`;
  if (change === "lost-check")
    return `${red("!")} ${what}  ${red(`lost a check: ${printable(listed(lostChecks, 3))}`)}`;
  const behind = checks.length > 0 ? `  behind ${printable(listed(checks, 3))}` : "";
  return `${green("+")} ${what}${behind || (kind === "route" ? `  ${yellow("no authentication")}` : "")}`;
}

export function sinkLines(sink: ReachedSink, { cyan, dim }: Palette): string {
  const cause = sink.effect === "written" ? "written by the change" : `${sink.effect} from ${placeText(sink.anchor)}`;
  const head = `${SINK_LABELS[sink.kind]}  ${cyan(placeText(sink))}  in ${printable(sink.symbol)}  ${dim(cause)}`;
  return `${head}\n    ${printable(inputText(sink.origin))}`;
}
