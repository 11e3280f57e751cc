// As much of Markdown as guidance needs: headings with their sections, and links.

import { createRequire } from "node:module";
import type * as CommonMark from "commonmark";
import { lazy } from "../../support/collections.ts";
import { decodePercents } from "../../support/uri.ts";

const commonMark = lazy((): typeof CommonMark => createRequire(import.meta.url)("commonmark"));

export interface Section {
  readonly level: number;
  readonly title: string;
  /** From the heading up to the next one of the same or a higher level. */
  readonly lines: readonly string[];
  /** Nothing follows the heading. */
  readonly isEmpty: boolean;
}

export function sectionsOf(lines: readonly string[]): Section[] {
  const headings = nodesOf(lines)
    .filter(({ type, parent }) => type === "heading" && parent?.type === "document")
    .map((node) => ({ level: node.level, ...linesOfBlock(node) }));
  return headings.map(({ level, start, end }, position) => {
    const next = headings.slice(position + 1).find((other) => other.level <= level);
    const own = lines.slice(start, next?.start);
    const isEmpty = own.slice(end - start).every((line) => line.trim() === "");
    return { level, title: titleOf(lines.slice(start, end)), lines: own, isEmpty };
  });
}

/** As it is written, since reviewers repeat it. An underlined heading has more than one line. */
function titleOf(heading: readonly string[]): string {
  if (heading.length > 1)
    return heading
      .slice(0, -1)
      .map((line) => line.trim())
      .join(" ");
  return heading
    .join()
    .trim()
    .replace(/^#+|\s#+$/g, "")
    .trim();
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

/** Inline links and the uses of reference links. */
export function linksOf(lines: readonly string[]): Link[] {
  const taken = new Map<string, number>();
  return nodesOf(lines).flatMap((node) => {
    if (node.type !== "link") return [];
    const target = node.destination ?? "";
    const { start, end } = linesOfBlock(node);
    // The parser gives no position within a block, so the line is the one that spells the link.
    const block = lines.slice(start, end);
    const label = node.firstChild?.literal ?? target;
    const spellings = block.filter((line) => [target, decodePercents(target)].some((text) => line.includes(text)));
    const earlier = taken.get(`${start} ${target}`) ?? 0;
    taken.set(`${start} ${target}`, earlier + 1);
    return {
      target,
      line: spellings[earlier] ?? spellings.at(-1) ?? block.find((line) => line.includes(label)) ?? block.join(" "),
    };
  });
}

/** The same lines, with those of fenced blocks left blank. */
export function withoutCode(lines: readonly string[]): string[] {
  const prose = [...lines];
  for (const node of nodesOf(lines)) {
    const { start, end } = linesOfBlock(node);
    if (node.type === "code_block" && node.info !== null) prose.fill("", start, end);
  }
  return prose;
}

/** In document order. */
function nodesOf(lines: readonly string[]): CommonMark.Node[] {
  // Front matter is no CommonMark, and its last line would underline a heading.
  const hasFrontMatter = lines[0] === "---" && /^[\w-]+:/.test(lines[1] ?? "");
  const body = hasFrontMatter ? lines.indexOf("---", 1) + 1 : 0;
  const walker = new (commonMark().Parser)().parse("\n".repeat(body) + lines.slice(body).join("\n")).walker();
  const nodes: CommonMark.Node[] = [];
  for (let step = walker.next(); step; step = walker.next()) if (step.entering) nodes.push(step.node);
  return nodes;
}

/** Of the innermost block that is or holds a node, as for `slice`. */
function linesOfBlock(node: CommonMark.Node): { start: number; end: number } {
  let block = node;
  while (!block.sourcepos && block.parent) block = block.parent;
  const [[first], [last]] = block.sourcepos;
  return { start: first - 1, end: last };
}
