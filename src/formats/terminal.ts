// Text for a terminal or a CI log, where what comes from a repository or a finding must stay text.

export type Palette = Record<"bold" | "dim" | "red" | "green" | "yellow" | "cyan", (text: string) => string>;

export function palette(isColoured: boolean): Palette {
  const paint = (on: number, off: number) => (text: string) => (isColoured ? `\x1b[${on}m${text}\x1b[${off}m` : text);
  return {
    bold: paint(1, 22),
    dim: paint(2, 22),
    red: paint(31, 39),
    green: paint(32, 39),
    yellow: paint(33, 39),
    cyan: paint(36, 39),
  };
}

export const PLAIN = palette(false);

/** One line with no control character, no change of writing direction, and nothing that CI would run as a command. */
export function printable(text: string): string {
  return text
    .replace(/\r?\n|\t/g, " ")
    .replace(/[\p{Cc}\u2028-\u202e\u2066-\u2069]/gu, (character) => `\\u{${character.charCodeAt(0).toString(16)}}`)
    .replace(/^(\s*)::(?=[\w-]+(?:::| ))/, "$1\\::")
    .replace(/##(?=\w*\[)/g, "#\\#");
}

/** `path:line`, or the path alone for a whole file. */
export function placeText({ path, line }: { readonly path: string; readonly line?: number }): string {
  return printable(line ? `${path}:${line}` : path);
}

export function counted(count: number, noun: string, plural = `${noun}s`): string {
  return `${count} ${count === 1 ? noun : plural}`;
}

/** Joins lines into a text that ends with a line feed, unless there are none. */
export function textOf(lines: readonly string[]): string {
  return lines.map((line) => `${line}\n`).join("");
}
