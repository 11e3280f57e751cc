// The tools that run changed code without being changed in it themselves.
import { LineDiff } from "../change/line-diff.ts";
import { pairSymbols } from "../change/pairing.ts";
import { isPythonTest } from "../frameworks/agents/paths.ts";
import type { Change } from "../git/types.ts";
import { forward } from "../graph/directions.ts";
import { isAnonymous } from "../graph/enclosing.ts";
import type { Graph } from "../graph/graph.ts";
import { limitsOfCuts } from "../graph/limits.ts";
import { type Bounds, pathTo, Search } from "../graph/search.ts";
import { stepOf } from "../graph/steps.ts";
import type { CodeSymbol, Edge } from "../languages/resolver.ts";
import { encloses } from "../languages/spans.ts";
import type { Limit } from "../limits.ts";
import type { ReachingTool } from "./result.ts";
import type { Slot, Versions } from "./rows.ts";
import type { Sides } from "./side.ts";

/** Tells the functions and variables at head that are new, or whose syntax differs from their former selves'. */
export class ChangedCode {
  readonly #formerSelves = new Map<CodeSymbol, CodeSymbol | undefined>();
  readonly #shapes: Versions["shapes"];

  constructor({ files }: Change, sides: Sides, { shapes }: Versions) {
    this.#shapes = shapes;
    for (const { base, head, hunks, opaque } of files) {
      if (!head || !sides.head.changed.includes(head.path) || isPythonTest(head.path)) continue;
      const diff = LineDiff.ofHead(hunks);
      const symbols = sides.head.graph.symbolsIn(head.path);
      const formerSelves = pairSymbols(base ? sides.base.graph.symbolsIn(base.path) : [], symbols, diff);
      for (const symbol of symbols) {
        const isCode = symbol.kind !== "file" && symbol.kind !== "class" && !isAnonymous(symbol);
        // Lines that are deleted from the end of a function leave their gap just after it.
        const isTouched = opaque || diff.firstTouched({ ...symbol, endLine: symbol.endLine + 1 }) !== undefined;
        if (isCode && isTouched) this.#formerSelves.set(symbol, formerSelves.get(symbol));
      }
    }
  }

  get isEmpty(): boolean {
    return this.#formerSelves.size === 0;
  }

  async has(symbol: CodeSymbol): Promise<boolean> {
    const former = this.#formerSelves.get(symbol);
    if (!former) return this.#formerSelves.has(symbol);
    const { base, head } = this.#shapes;
    if (base.textOf(former) === head.textOf(symbol)) return false;
    const kind = "definition";
    return (await base.ofPart({ kind, region: former })) !== (await head.ofPart({ kind, region: symbol }));
  }
}

export async function toolsReaching(
  changedCode: ChangedCode,
  slots: readonly Slot[],
  graph: Graph,
  bounds: Bounds,
): Promise<{ reaching: ReachingTool[]; limits: Limit[] }> {
  const reaching: ReachingTool[] = [];
  const limits: Limit[] = [];
  for (const { key, head } of changedCode.isEmpty ? [] : slots.filter(({ base }) => base.length > 0)) {
    const functions = head.flatMap((binding) => binding.functions);
    const search = (admits: (edge: Edge) => boolean): Search =>
      new Search(
        functions.map((symbol) => ({ symbol })),
        // Top levels and class bodies run when the application starts, whichever tool is used.
        forward(graph, (edge) => edge.kind !== "import" && edge.caller.kind !== "class" && admits(edge)),
        bounds,
      );
    const [sure, any] = [search(({ confidence }) => confidence !== "guess"), search(() => true)];
    const visits = [
      ...sure.exhaust().values(),
      ...[...any.exhaust().values()].filter((v) => !sure.exhaust().has(v.symbol)),
    ];
    const changed = [];
    for (const visit of visits) {
      const isOwn = functions.some((own) => own.path === visit.symbol.path && encloses(own, visit.symbol));
      if (!isOwn && (await changedCode.has(visit.symbol))) changed.push(visit);
    }
    limits.push(...limitsOfCuts(any.cuts, bounds));
    const [nearest] = changed;
    if (!nearest) continue;
    reaching.push({
      ...key,
      changed: changed.map(({ symbol }) => graph.nameOf(symbol)),
      certain: sure.exhaust().has(nearest.symbol),
      chain: pathTo(nearest).map((edge) => stepOf(graph, edge)),
    });
  }
  return { reaching, limits };
}
