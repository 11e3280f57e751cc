// Prints an answer that is made of edges, in whichever format was asked for.

import type { Answer } from "../contract/limits.ts";
import { type Box, toDot, toMermaid } from "../formats/diagram.ts";
import { arrowOf } from "../formats/edges.ts";
import { toJson, toJsonLines } from "../formats/json.ts";
import type { Palette } from "../formats/terminal.ts";
import type { GraphEdge } from "../graph/steps.ts";
import { noticeLimits, print, stdoutPalette } from "./output.ts";

export const GRAPH_FORMATS = ["text", "json", "jsonl", "mermaid", "dot"] as const;

export interface GraphFlags {
  readonly format: (typeof GRAPH_FORMATS)[number];
}

interface View<Result> {
  readonly text: (result: Result, palette: Palette) => string;
  readonly edges: readonly GraphEdge[];
  /** Drawn even when no edge touches them. */
  readonly boxes?: readonly Box[];
}

export function printGraphAnswer<Result extends Answer>(
  result: Result,
  { format }: GraphFlags,
  view: View<Result>,
): void {
  const writers = {
    text: () => view.text(result, stdoutPalette()),
    json: () => toJson(result),
    jsonl: () => toJsonLines(view.edges),
    mermaid: () => toMermaid(view.edges.map(arrowOf), view.boxes),
    dot: () => toDot(view.edges.map(arrowOf), view.boxes),
  };
  print(writers[format]());
  if (format !== "text" && format !== "json") noticeLimits(result);
}
