// Boxes and arrows, as Mermaid and as Graphviz DOT.
import { uniqueBy } from "../support/collections.ts";
import { printable, textOf } from "./terminal.ts";

export interface Arrow {
  readonly from: Box;
  readonly to: Box;
  readonly label?: string;
  readonly isDashed?: boolean;
}

export interface Box {
  /** Tells namesakes apart. It is never shown. */
  readonly key: string;
  readonly label: string;
}

export function toMermaid(arrows: readonly Arrow[], loneBoxes: readonly Box[] = []): string {
  const quoted = (text: string): string =>
    `"${printable(text).replace(/[^\p{L}\p{N} _.:/()+=,~*-]/gu, (character) => `#${character.codePointAt(0)};`)}"`;
  const { boxes, links } = numbered(arrows, loneBoxes);
  return textOf([
    "flowchart LR",
    ...boxes.map(({ label }, i) => `  n${i}[${quoted(label)}]`),
    ...links.map(({ from, to, label, isDashed }) => {
      return `  n${from} ${isDashed ? "-.->" : "-->"}${label ? `|${quoted(label)}|` : ""} n${to}`;
    }),
  ]);
}

export function toDot(arrows: readonly Arrow[], loneBoxes: readonly Box[] = []): string {
  const quoted = (text: string): string => `"${printable(text).replace(/["\\]/g, "\\$&").replaceAll("&", "&amp;")}"`;
  const { boxes, links } = numbered(arrows, loneBoxes);
  return textOf([
    "digraph diffreach {",
    "  rankdir=LR;",
    "  node [shape=box];",
    ...boxes.map(({ label }, i) => `  n${i} [label=${quoted(label)}];`),
    ...links.map(({ from, to, label, isDashed }) => {
      const attributes = [label && `label=${quoted(label)}`, isDashed && "style=dashed"].filter(Boolean).join(", ");
      return `  n${from} -> n${to}${attributes && ` [${attributes}]`};`;
    }),
    "}",
  ]);
}

interface Link extends Pick<Arrow, "label" | "isDashed"> {
  readonly from?: number;
  readonly to?: number;
}

function numbered(arrows: readonly Arrow[], loneBoxes: readonly Box[]): { boxes: Box[]; links: Link[] } {
  const boxes = uniqueBy([...loneBoxes, ...arrows.flatMap(({ from, to }) => [from, to])], ({ key }) => key);
  const numbers = new Map(boxes.map(({ key }, i) => [key, i]));
  const links = arrows.map((arrow) => ({ ...arrow, from: numbers.get(arrow.from.key), to: numbers.get(arrow.to.key) }));
  return { boxes, links: uniqueBy(links, (link) => JSON.stringify(link)) };
}
