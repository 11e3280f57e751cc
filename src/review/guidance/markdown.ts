// As much of Markdown as guidance needs: headings with their sections, and links.

export interface Section {
  readonly level: number;
  readonly title: string;
  /** From the heading up to the next one of the same or a higher level. */
  readonly lines: readonly string[];
  /** Nothing follows the heading. */
  readonly isEmpty: boolean;
}

export function sectionsOf(lines: readonly string[]): Section[] {
  const headings = withoutCode(lines).flatMap((_, index, prose) => headingAt(prose, index) ?? []);
  return headings.map(({ level, title, index, height }) => {
    const next = headings.find((other) => other.index > index && other.level <= level);
    const own = lines.slice(index, next?.index);
    return { level, title, lines: own, isEmpty: own.slice(height).every((line) => line.trim() === "") };
  });
}

/** `## Title`, or a paragraph of one line that is underlined. `height` counts the heading's own lines. */
function headingAt(lines: readonly string[], index: number) {
  const [above = "", line = "", below = ""] = [lines[index - 1], lines[index], lines[index + 1]];
  const [, marks, title] = /^ {0,3}(#{1,6})[ \t]+(.*)$/.exec(line) ?? [];
  if (marks && title) return { level: marks.length, title: title.trim().replace(/\s#+$/, "").trim(), index, height: 1 };
  const isUnderlined = above.trim() === "" && /^ {0,3}[^\s>*+|-]/.test(line) && /^ {0,3}(=+|-+)\s*$/.test(below);
  return isUnderlined ? { level: below.includes("=") ? 1 : 2, title: line.trim(), index, height: 2 } : undefined;
}

/** The anchor that GitHub gives a heading. */
export function slugOf(title: string): string {
  return title
    .toLowerCase()
    .replace(/<[^<>]*>|\]\([^()]*\)/g, "")
    .replace(/[^\p{L}\p{N} _-]/gu, "")
    .replaceAll(" ", "-");
}

export interface Link {
  readonly target: string;
  /** The whole line that it stands on. */
  readonly line: string;
}

/** Inline links and the definitions of reference links, outside code. */
export function linksOf(lines: readonly string[]): Link[] {
  return withoutCode(lines).flatMap((line) => {
    const found = line.replace(/`[^`]*`/g, "").matchAll(/(?:\]\(|^ {0,3}\[[^\]]+\]:)\s*(?:<([^<>]*)>|([^\s()]+))/g);
    return [...found].map(([, bracketed, bare]) => ({ target: bracketed ?? bare ?? "", line }));
  });
}

/** The same lines, with those of fenced blocks left blank. */
export function withoutCode(lines: readonly string[]): string[] {
  let open: string | undefined;
  return lines.map((line) => {
    const fence = /^\s*(`{3,}(?!.*`)|~{3,})/.exec(line)?.[1];
    const isCode = open !== undefined || fence !== undefined;
    if (open === undefined) open = fence;
    else if (fence?.startsWith(open)) open = undefined;
    return isCode ? "" : line;
  });
}
