// The finding key of F Prime's review process. It holds no line number, so it survives edits elsewhere in the file.
import { createHash } from "node:crypto";
import type { Finding } from "../contract/findings.ts";
import type { Graph } from "../graph/graph.ts";
import type { PlacedFinding } from "./placement.ts";

const FINGERPRINT_LENGTH = 40;

export function findingKey(
  reviewer: string,
  path: string,
  symbol: string,
  source: string,
  findingClass: string,
): string {
  const characters = [
    ...source
      .trim()
      .replace(/\s+/g, " ")
      .padEnd(2 * FINGERPRINT_LENGTH),
  ];
  const fingerprint = characters.slice(0, FINGERPRINT_LENGTH).join("");
  return createHash("sha256").update(`${reviewer}|${path}|${symbol}:${fingerprint}|${findingClass}`).digest("hex");
}

export function keyOf(graph: Graph, placed: PlacedFinding): string {
  const { finding, source = "" } = placed;
  const symbol = symbolNameOf(graph, placed) ?? sectionOf(graph, finding) ?? finding.path;
  return findingKey(
    finding.tool ?? textProperty(finding, "agent") ?? "",
    finding.path,
    symbol,
    source,
    classOf(finding),
  );
}

export function symbolNameOf(graph: Graph, { symbol }: PlacedFinding): string | undefined {
  return symbol && symbol.kind !== "file" ? graph.nameOf(symbol) : undefined;
}

export function classOf(finding: Finding): string {
  return finding.ruleId ?? textProperty(finding, "findingClass") ?? "";
}

function textProperty({ properties }: Finding, name: string): string | undefined {
  const value = properties?.[name];
  return typeof value === "string" ? value : undefined;
}

const SECTION_HEADS: readonly (readonly [path: RegExp, head: RegExp])[] = [
  [/\.(md|markdown)$/i, /^#{1,6} +(.*)/],
  [/\.ya?ml$/i, /^["']?([\w.-]+)["']?:/],
];

/** Prose and data have no symbols: a Markdown heading or a top-level YAML key stands in. */
function sectionOf(graph: Graph, { path, line = 0 }: Finding): string | undefined {
  const [, head] = SECTION_HEADS.find(([pattern]) => pattern.test(path)) ?? [];
  const heading = head && graph.snapshot.lines(path).findLast((text, i) => i < line && head.test(text));
  return heading && head.exec(heading)?.[1]?.trim();
}
