// Annotations for GitHub Actions, as workflow commands.

import type { Classification, Excerpts } from "../../classify/result.ts";
import { shortened } from "../../support/abridge.ts";
import type { Cause } from "../causes.ts";
import { printable, textOf } from "../terminal.ts";
import { caveatLines } from "./caveats.ts";
import { plainLines } from "./message.ts";
import { type Level, levelOf, remarksOf } from "./selection.ts";
import { siteOf } from "./site.ts";
import type { WriterContext } from "./writer.ts";

/** GitHub shows this many of each level for a step, and drops the rest without a word. */
const MAX_OF_A_LEVEL = 10;
const MAX_TITLE_LENGTH = 255;

const COMMANDS: Record<Level, string> = { error: "error", warning: "warning", note: "notice" };

export function github(result: Classification, { excerpts, all, onNotice }: WriterContext): string {
  const reported = remarksOf(result, all);
  // One warning is kept for what has no line to go on.
  const room: Record<Level, number> = { error: MAX_OF_A_LEVEL, warning: MAX_OF_A_LEVEL - 1, note: MAX_OF_A_LEVEL };
  const shown = reported.filter(({ lead }) => room[levelOf(lead)]-- > 0);

  const cuts = shown.length < reported.length ? [cutNotice(shown.length, reported.length)] : [];
  for (const cut of cuts) onNotice?.(cut);
  const caveats = [...cuts, ...caveatLines(result)];
  return textOf([
    ...(caveats.length > 0 ? [command("warning", { title: "diffreach" }, caveats)] : []),
    ...shown.map((cause) => annotationOf(cause, result, excerpts)),
  ]);
}

function cutNotice(shown: number, total: number): string {
  return `GitHub has room for only ${shown} of ${total} annotations; --format markdown lists more.`;
}

function annotationOf(cause: Cause, result: Classification, excerpts: Excerpts): string {
  const { lead: finding } = cause;
  const { ruleId, tool = "diffreach" } = finding;
  const { path, line } = siteOf(finding, excerpts);
  const title = shortened(printable(`${tool} (${ruleId ?? "finding"})`), MAX_TITLE_LENGTH);
  return command(
    COMMANDS[levelOf(finding)],
    { file: path, line: String(line), title },
    plainLines(cause, result, { excerpts, withPath: true }),
  );
}

function command(name: string, properties: Record<string, string>, lines: readonly string[]): string {
  const pairs = Object.entries(properties).map(([key, value]) => `${key}=${escaped(printable(value), /[%:,]/g)}`);
  return `::${name} ${pairs.join(",")}::${escaped(lines.join("\n"), /[%\n]/g)}`;
}

function escaped(text: string, special: RegExp): string {
  return text.replace(special, (character) => encodeURIComponent(character));
}
