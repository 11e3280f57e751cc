// The tools that run changed code without being changed in it themselves.

import type { Limit } from "../contract/limits.ts";
import type { AgentBinding } from "../frameworks/agents/model.ts";
import { forward } from "../graph/directions.ts";
import type { Graph } from "../graph/graph.ts";
import { limitsOfCuts } from "../graph/limits.ts";
import { type Bounds, pathTo, Search, type SearchStart, type Visit } from "../graph/search.ts";
import { stepOf } from "../graph/steps.ts";
import type { CodeSymbol, Confidence, Edge } from "../languages/resolver.ts";
import { encloses } from "../languages/spans.ts";
import { uniqueBy } from "../support/collections.ts";
import type { ReachingTool } from "./result.ts";
import type { BindingSlot } from "./rows.ts";
import type { ChangedCode } from "./versions/changed-code.ts";
import type { Versions } from "./versions/versions.ts";

/** Each search admits one more kind of edge, so that the surest chain is found first. */
const TIERS: readonly (readonly Confidence[])[] = [["exact"], ["exact", "dispatch"], ["exact", "dispatch", "guess"]];

export function toolsReaching(
  changedCode: ChangedCode,
  slots: readonly BindingSlot[],
  versions: Versions,
  graph: Graph,
  bounds: Bounds,
): { reaching: ReachingTool[]; limits: Limit[] } {
  const search = (origins: readonly SearchStart[], admitted: readonly Confidence[] = ["exact"]): Search => {
    // Top levels and class bodies run when the application starts, whichever tool is used.
    const admits = ({ kind, caller, confidence }: Edge): boolean =>
      kind !== "import" && caller.kind !== "class" && admitted.includes(confidence);
    return new Search(origins, forward(graph, admits), bounds);
  };
  const reaching: ReachingTool[] = [];
  const limits: Limit[] = [];
  for (const { key, base, head, agents } of changedCode.isEmpty ? [] : slots) {
    if (base.length === 0 || !agents.head) continue;
    const { owner } = agents.head;
    const own = head.flatMap(({ functions }) => functions);
    const named = head.flatMap((binding) => namedByOptions(binding, owner, versions));
    const origins = [...own.map((symbol) => ({ symbol })), ...named];
    const tiers = TIERS.map((admitted) => search(origins, admitted));
    // By dispatch, a decorator's wrapper leads to every function that has that decorator.
    const searches = tiers.toSpliced(1, 0, search(head.flatMap(decoratorsOf)));
    const inRows = [...own, ...named.map(({ symbol }) => symbol)];
    const visits = searches.flatMap((one) => [...one.exhaust().values()]);
    const reached = new Set(visits.map(({ symbol }) => symbol));
    const isNews = ({ symbol }: Visit): boolean =>
      !inRows.some((one) => one.path === symbol.path && encloses(one, symbol)) && changedCode.has(symbol, reached);
    const changed = uniqueBy(visits, ({ symbol }) => symbol).filter(isNews);
    limits.push(...limitsOfCuts(new Set(searches.flatMap(({ cuts }) => [...cuts])), bounds));
    const [nearest] = changed;
    if (!nearest) continue;
    const edges = pathTo(nearest);
    reaching.push({
      ...key,
      changed: changed.map(({ symbol }) => graph.nameOf(symbol)),
      certain: edges.every(({ confidence }) => confidence !== "guess"),
      chain: edges.map((edge) => stepOf(graph, edge)),
    });
  }
  return { reaching, limits };
}

/** Callbacks such as `on_handoff`, and functions that compute an option. */
function namedByOptions(binding: AgentBinding, owner: CodeSymbol, versions: Versions): SearchStart[] {
  return versions
    .optionsOf("head", binding)
    .flatMap(({ functions }) => functions)
    .map(({ definition, path, line }) => referenceTo(definition.symbol, binding.functions[0] ?? owner, path, line));
}

function decoratorsOf({ decorators, functions: [tool] }: AgentBinding): SearchStart[] {
  return tool ? decorators.map((decorator) => referenceTo(decorator, tool, tool.path, tool.startLine)) : [];
}

function referenceTo(callee: CodeSymbol, caller: CodeSymbol, path: string, line: number): SearchStart {
  const site = { path, line, startLine: line, endLine: line };
  return { symbol: callee, edge: { ...site, caller, callee, kind: "reference", confidence: "exact" } };
}
