import type { Limit } from "../contract/limits.ts";
import { capped } from "../support/abridge.ts";
import { type Palette, placeText, printable } from "./terminal.ts";

const MAX_SHOWN = 12;

/** The closing section of a text result. Empty when nothing limited it. */
export function limitLines(limits: readonly Limit[], { bold, dim }: Palette): string[] {
  if (limits.length === 0) return [];
  const lines = limits.map(({ kind, path, line, message }) => {
    const place = path === undefined ? "" : `${placeText({ path, line })}: `;
    return `  ${place}${printable(message)} ${dim(`[${kind}]`)}`;
  });
  return [
    "",
    bold("Limits"),
    ...capped(lines, MAX_SHOWN, (rest) => dim(`  and ${rest} more; --format json lists all`)),
  ];
}
