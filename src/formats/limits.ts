import type { Limit } from "../contract/limits.ts";
import { capped } from "../support/abridge.ts";
import { type Palette, placeText, printable } from "./terminal.ts";

const MAX_SHOWN = 12;

/** The closing section of a text result. Empty when nothing limited it. */
export function limitLines(limits: readonly Limit[], { bold, dim }: Palette): string[] {
  if (limits.length === 0) return [];
  const lines = limits.map((limit) => `  ${limitText(limit)} ${dim(`[${limit.kind}]`)}`);
  return [
    "",
    bold("Limits"),
    ...capped(lines, MAX_SHOWN, (rest) => dim(`  and ${rest} more; --format json lists all`)),
  ];
}

export function limitText({ path, line, message }: Limit): string {
  return `${path === undefined ? "" : `${placeText({ path, line })}: `}${printable(message)}`;
}
