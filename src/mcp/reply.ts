// Answers for an agent, whose context is small: a page at a time, and never cut without saying so.

import type { Limit } from "../contract/limits.ts";
import { limitText } from "../formats/limits.ts";
import { counted, printable } from "../formats/terminal.ts";
import { capped, shortened } from "../support/abridge.ts";
import type { DiffreachError } from "../support/errors.ts";

export interface Reply {
  readonly text: string;
  /** What the command prints with `--format json`. */
  readonly json: object;
  readonly limits: readonly Limit[];
}

/** About 4,000 tokens. */
const MAX_PAGE_LENGTH = 12_000;
const MAX_LINE_LENGTH = 1000;
const MAX_LIMITS = 5;
/** Some clients show the model the structured result, and refuse one of more than about 25,000 tokens. */
const MAX_JSON_LENGTH = 48_000;

/** `names` are the tool's arguments. */
export function pageText({ text, limits }: Reply, offset: number, names: readonly string[]): string {
  const lines = text.trimEnd().split("\n");
  if (offset >= lines.length) return `The answer has only ${counted(lines.length, "line")}.`;

  const page: string[] = [];
  let length = 0;
  for (const line of lines.slice(offset)) {
    const shown = shortened(line, MAX_LINE_LENGTH);
    length += shown.length + 1;
    if (length > MAX_PAGE_LENGTH) break;
    page.push(shown);
  }
  const end = offset + page.length;
  const cut = `Cut after line ${end} of ${lines.length}. Call again with offset ${end}, or ask a narrower question.`;
  return [
    ...page,
    ...(end < lines.length ? ["", cut] : []),
    ...limitLines(limits).map((line) => inArguments(line, names)),
  ].join("\n");
}

/** Shortens the longest lists until the result fits. `omitted` then counts what each has lost. */
export function abridged(json: object): Record<string, unknown> {
  const result: Record<string, unknown> = { ...json };
  const omitted: Record<string, number> = {};
  const lengthOf = (value: unknown): number => JSON.stringify(value).length;
  while (lengthOf(result) > MAX_JSON_LENGTH) {
    const lists = Object.entries(result).flatMap(([name, items]) =>
      Array.isArray(items) && items.length > 0 ? { name, items, length: lengthOf(items) } : [],
    );
    const [longest] = lists.sort((a, b) => b.length - a.length);
    if (!longest) break;
    const kept = Math.floor(longest.items.length * 0.75);
    omitted[longest.name] = (omitted[longest.name] ?? 0) + longest.items.length - kept;
    Object.assign(result, { [longest.name]: longest.items.slice(0, kept), omitted });
  }
  return result;
}

export function failureText({ message, remedy }: DiffreachError, names: readonly string[]): string {
  const lines = [...message.split("\n"), ...inArguments(remedy, names).split("\n")];
  return shortened(lines.map(printable).join("\n"), MAX_PAGE_LENGTH);
}

function limitLines(limits: readonly Limit[]): string[] {
  if (limits.length === 0) return [];
  const lines = limits.map((limit) => shortened(`  ${limitText(limit)}`, MAX_LINE_LENGTH));
  return ["", "This answer is partial. Its limits:", ...capped(lines, MAX_LIMITS, (rest) => `  and ${rest} more`)];
}

/** Remedies name the command's flags. An agent has `maxHops` where a person has `--max-hops`. */
function inArguments(text: string, names: readonly string[]): string {
  return text.replace(/(?<=\s)--([a-z-]+)/g, (flag, words: string) => {
    const name = words.replace(/-([a-z])/g, (_, letter: string) => letter.toUpperCase());
    return names.includes(name) ? `\`${name}\`` : flag;
  });
}
