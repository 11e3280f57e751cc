import type { Limit } from "../limits.ts";
import { type Palette, placeText, printable } from "./terminal.ts";

const MAX_SHOWN = 12;

/** The closing section of a text result. Empty when nothing limited it. */
export function limitLines(limits: readonly Limit[], { bold, dim }: Palette): string[] {
  if (limits.length === 0) return [];
  const shown = limits.slice(0, MAX_SHOWN).map(({ kind, path, line, message }) => {
    const place = path === undefined ? "" : `${placeText({ path, line })}: `;
    return `  ${place}${printable(message)} ${dim(`[${kind}]`)}`;
  });
  const rest = limits.length - shown.length;
  return ["", bold("Limits"), ...shown, ...(rest > 0 ? [dim(`  and ${rest} more; --format json lists all`)] : [])];
}
