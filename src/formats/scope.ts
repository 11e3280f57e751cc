// The answer of `scope` as text.

import type { ApplicationComparison, BindingKey, ReachingTool, Row, ScopeReport } from "../scope/result.ts";
import { groupBy } from "../support/collections.ts";
import { stepLine } from "./edges.ts";
import { limitLines } from "./limits.ts";
import { counted, type Palette, placeText, printable, textOf } from "./terminal.ts";
import { rangeOf } from "./wording.ts";

const MARKS = {
  added: ["+", "green"],
  removed: ["-", "red"],
  changed: ["~", "yellow"],
  not_established: ["?", "yellow"],
} as const;

export function scopeText(report: ScopeReport, palette: Palette): string {
  const { status, boundary, scopeSelection, comparisons, rows, limits } = report;
  const counts = Object.keys(MARKS).flatMap((change) => {
    const { length } = rows.filter((row) => row.change === change);
    return length > 0 ? `${length} ${inWords(change)}` : [];
  });
  const summary = comparisons.length > 0 ? `: ${counts.join(", ") || "no binding differs"}` : "";
  return textOf([
    `${palette.bold(inWords(status) + summary)}  ${palette.dim(rangeOf(boundary))}`,
    ...(comparisons.length === 1 ? [] : [printable(scopeSelection.reason)]),
    ...comparisons.flatMap((comparison) => ["", ...comparisonLines(report, comparison, palette)]),
    ...limitLines(limits, palette),
  ]);
}

function comparisonLines(report: ScopeReport, comparison: ApplicationComparison, palette: Palette): string[] {
  const { bold, dim } = palette;
  const { scope, baseScope, agents } = comparison;
  const isHere = (item: { readonly scope: string }): boolean => item.scope === scope;
  const relation = report.scopeSelection.relations.find(isHere);
  const remarks = [
    counted(agents.head.length, "agent"),
    relation ? counted(relation.changed.length, "changed file") : "given",
    ...(baseScope === scope ? [] : [`moved from ${printable(baseScope)}`]),
  ];
  const byAgent = groupBy(report.rows.filter(isHere), ({ agent, agentSource }) => `${agentSource} ${agent}`);
  // A tool that several agents share has one chain.
  const byTool = groupBy(report.reaching.filter(isHere), ({ tool, chain }) => JSON.stringify([tool, chain]));
  return [
    `${bold(`Scope ${printable(scope)}`)}  ${dim(remarks.join(", "))}`,
    ...agents.head.flatMap(({ agent, formerName }) =>
      formerName ? dim(`  ${printable(formerName)} is now called ${printable(agent)}`) : [],
    ),
    ...[...byAgent.values()].flatMap((rows) => [
      ...rows
        .slice(0, 1)
        .map(({ agent, agentSource }) => `  ${bold(printable(agent))}  ${dim(printable(agentSource))}`),
      ...rows.map((row) => `    ${rowLine(row, palette)}`),
    ]),
    ...(byTool.size > 0 ? ["", `  ${bold("Tools that reach changed code")}`] : []),
    ...[...byTool.values()].flatMap((tools) => reachingLines(tools, palette)).map((line) => `    ${line}`),
  ];
}

function rowLine(row: Row, palette: Palette): string {
  const [mark, colour] = MARKS[row.change];
  const bound = row.after ?? row.before;
  const place = bound ? placeText(bound.definition ?? bound) : "";
  const why = row.change === "changed" ? row.why : row.candidateChange && `Perhaps ${row.candidateChange}. ${row.why}`;
  const remarks = [row.after ? place : `was at ${place}`, ...(why ? [printable(why)] : [])];
  return `${palette[colour](`${mark} ${bindingText(row)}`)}  ${palette.dim(remarks.join("  "))}`;
}

function reachingLines(tools: readonly ReachingTool[], palette: Palette): string[] {
  const agents = printable(tools.map(({ agent }) => agent).join(", "));
  return tools.slice(0, 1).flatMap(({ changed: [nearest = "", ...others], certain, chain, ...key }) => {
    const reached = `${printable(nearest)}${others.length > 0 ? ` and ${others.length} more` : ""}`;
    return [
      `${key.kind === "tool" ? printable(key.tool) : bindingText(key)} ${palette.dim(`of ${agents}`)} reaches ${reached}${certain ? "" : " (uncertain)"}`,
      ...chain.map((step) => `  ${stepLine(step, palette)}`),
    ];
  });
}

function bindingText({ kind, tool }: BindingKey): string {
  if (kind === "model") return kind;
  const isTransfer = kind === "handoff" || kind === "sub-agent";
  return `${kind === "mcp-server" ? "MCP server" : kind} ${printable(isTransfer ? tool.replace(/.*:/, "") : tool)}`;
}

function inWords(status: string): string {
  return status.replace("_", " ");
}
