// What `init` and `skill` did, for a terminal.
import { shortId } from "../git/ids.ts";
import type { InitFile } from "../init/files.ts";
import type { InitResult } from "../init/init.ts";
import type { Preview, PreviewedChange } from "../init/preview.ts";
import type { InstalledSkill } from "../init/skill.ts";
import { shortened } from "../support/abridge.ts";
import { causesOf } from "./causes.ts";
import { counted, type Palette, placeText, printable, textOf } from "./terminal.ts";

const MAX_SUBJECT_LENGTH = 80;

export function initText({ stacks, submodules, files, preview, nextSteps }: InitResult, palette: Palette): string {
  const found = [...stacks, ...(submodules.length > 0 ? [counted(submodules.length, "submodule")] : [])];
  return textOf([
    ...(found.length > 0 ? [`Found ${found.join(", ")}.`, ""] : []),
    ...files.flatMap((file) => fileLines(file, palette)),
    ...(preview ? ["", ...previewLines(preview, palette)] : []),
    ...(nextSteps.length > 0 ? ["", palette.bold("Next"), ...nextSteps.map((step) => `  ${step}`)] : []),
  ]);
}

export function installedSkillText({ agents, files }: InstalledSkill, palette: Palette): string {
  return textOf([
    ...files.flatMap((file) =>
      file.status === "kept"
        ? fileLines(file, palette)
        : `${file.status === "replaced" ? "updated" : file.status} ${palette.cyan(file.path)}`,
    ),
    "",
    `This is for ${agents.join(", ")}; --agent names others. With diffreach on your path, restart the agent and ask it to review a change.`,
  ]);
}

function fileLines({ path, content, status }: InitFile, { cyan, dim, yellow }: Palette): string[] {
  if (status === "kept") return [`${yellow(status)} ${cyan(path)}, which exists already; --force replaces it`];
  const shown = status === "proposed" ? content.trimEnd().split("\n") : [];
  return [`${status} ${cyan(path)}`, ...shown.map((line) => line && dim(`    ${line}`))];
}

function previewLines(preview: Preview, palette: Palette): string[] {
  const { changes } = preview;
  if (changes.length === 0) return ["There is no earlier change to try the settings on. Is the clone shallow?"];
  const blocked = changes.filter(({ blockers }) => blockers.length > 0).length;
  const partial = changes.filter(({ status }) => status === "partial").length;
  const isBlind = changes.every(({ findings }) => findings === 0);
  return [
    palette.bold(`The settings would have blocked ${blocked} of the last ${counted(changes.length, "change")}.`),
    ...basisLines(preview),
    ...(isBlind ? [palette.yellow("There was no finding to judge, so this shows nothing.")] : []),
    ...(partial > 0 ? [`Not everything could be analysed in ${partial} of them.`] : []),
    ...changes.flatMap((change) => changeLines(change, palette)),
  ];
}

function basisLines({ findings, probes, unplaced, changes }: Preview): string[] {
  if (findings === "given") {
    return [
      "The findings are yours, traced back to each change. Those that have been fixed or rewritten since are missing.",
      ...(unplaced > 0 ? [`${counted(unplaced, "finding")} had no place at HEAD.`] : []),
    ];
  }
  return [
    `No analyser was run. The ${counted(changes[0]?.findings ?? 0, "line")} that these patterns match stood in for its findings:`,
    `  ${probes.join(", ") || "none"}`,
    "For a true picture, pass your analyser's output: diffreach init --dry-run FILE",
  ];
}

function changeLines(
  { commit, subject, error, blockers }: PreviewedChange,
  { cyan, dim, red, yellow }: Palette,
): string[] {
  const title = `  ${dim(shortId(commit))}  ${printable(shortened(subject, MAX_SUBJECT_LENGTH))}`;
  if (error) return [title, `    ${yellow("not judged")}: ${printable(error)}`];
  const [lead] = causesOf(blockers);
  const [first] = lead?.blocking ?? [];
  if (!lead || !first) return [];
  const rule = first.ruleId ? ` [${printable(first.ruleId)}]` : "";
  const cause = first.rule === 2 && lead.anchor ? `, through ${cyan(placeText(lead.anchor))}` : "";
  return [title, `    ${red(`${blockers.length} must fix`)}, first ${cyan(placeText(first))}${rule}${cause}`];
}
