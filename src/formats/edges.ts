// Edges of the call graph, in text and as arrows.
import type { GraphEdge, NamedSymbol, Step } from "../graph/steps.ts";
import type { Arrow, Box } from "./diagram.ts";
import { type Palette, placeText, printable } from "./terminal.ts";

export function stepLine(step: Step, palette: Palette): string {
  const { caller, callee } = step;
  return `${palette.cyan(placeText(step))}  ${printable(caller)} -> ${printable(callee)}${remarkOn(step, palette)}`;
}

export function symbolLine(symbol: NamedSymbol, palette: Palette): string {
  return `${printable(symbol.symbol)}  ${palette.cyan(placeText(symbol))}`;
}

/** What sets a step apart from a plain resolved call, ready to be appended. */
export function remarkOn(step: Step, { dim, yellow }: Palette): string {
  const remark = qualifiersOf(step);
  return remark && `  ${(step.confidence === "guess" ? yellow : dim)(`(${remark})`)}`;
}

export function arrowOf(edge: GraphEdge): Arrow {
  return {
    from: boxOf({ symbol: edge.caller, path: edge.callerPath, line: edge.callerLine }),
    to: boxOf({ symbol: edge.callee, path: edge.targetPath, line: edge.targetLine }),
    label: qualifiersOf(edge),
    isDashed: edge.confidence === "guess",
  };
}

export function boxOf({ symbol, path, line }: Omit<NamedSymbol, "kind">): Box {
  return { key: `${path}:${line}:${symbol}`, label: symbol };
}

export function qualifiersOf({ kind, confidence }: Step): string {
  return [kind, confidence].filter((word) => word !== "call" && word !== "exact").join(", ");
}
