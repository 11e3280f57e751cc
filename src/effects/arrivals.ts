// Where the openings of a change arrive with an effect that matters: close by, or in code that the product did not run.
import { backward, contextAfter, forward } from "../graph/directions.ts";
import { type Direction, Search, type Visit } from "../graph/search.ts";
import type { EntryPointKind } from "../languages/facts.ts";
import type { CodeSymbol, Edge } from "../languages/resolver.ts";
import { append, groupBy, lazy, remembered, uniqueBy } from "../support/collections.ts";
import type { Knowledge, Opening } from "./openings.ts";
import { ANY_PARAMETER } from "./source.ts";
import { NO_VALUES, type ValueFlow, type Values } from "./values.ts";

/** A close path enters at most this many functions. */
const CLOSE = 2;

export interface Arrival {
  readonly visit: Visit<Opening>;
  /** For every line of the symbol. */
  readonly effect?: Opening["effect"];
  /** The lines in whose operands these arrive are `fed`. */
  readonly values: Values;
}

/** How far a path has come. */
interface Progress {
  readonly functions: number;
  readonly values: Values;
}

export class Arrivals {
  readonly #knowledge: Knowledge;
  readonly #flow: ValueFlow;
  readonly #openings: readonly Opening[];
  readonly #formerKinds = new Map<CodeSymbol, ReadonlySet<EntryPointKind | undefined>>();

  constructor(knowledge: Knowledge, flow: ValueFlow, openings: readonly Opening[]) {
    this.#knowledge = knowledge;
    this.#flow = flow;
    this.#openings = openings.filter(({ edge, symbol }) =>
      edge ? this.#enters(edge) : this.#knowledge.product.has(symbol),
    );
  }

  at(symbol: CodeSymbol): Arrival[] {
    const first = this.#firstReached().get(symbol);
    const entered = [...this.#fromNewEntryPoints()].flatMap(([kind, visits]) => {
      const visit = visits.get(symbol);
      return visit && !this.#kindsThatReached(symbol).has(kind) ? visit : [];
    });
    return [
      ...(this.#close().get(symbol) ?? []),
      ...[first ?? [], entered].flat().map((visit): Arrival => ({ visit, effect: "opened", values: NO_VALUES })),
    ];
  }

  readonly #close = lazy(() => {
    const { usage, ancestry } = this.#knowledge;
    const arrivals = new Map<CodeSymbol, Arrival[]>();
    // All that a wholly new function does starts on its own lines.
    const holdsOldCode = ({ symbol, reason }: Opening): boolean =>
      reason === "unclear" ||
      symbol.kind === "element" ||
      !!ancestry.formerOf(symbol) ||
      ancestry.donorsOf(symbol).size > 0;
    const isWide = ({ symbol, edge }: Visit): boolean => usage.isInWideUse(symbol, edge);

    for (const opening of distinct(this.#openings.filter(holdsOldCode))) {
      const { effect, weakening, edge } = opening;
      // Losing the very guard around a call, or being offered to outsiders, counts even for code in wide use.
      const isDirect = !edge || (weakening?.wasAround && !weakening.isRewritten);
      for (const [visit, { functions, values }] of this.#walk(opening, opening.values, (visit) => !isWide(visit))) {
        // A guard that may be no weaker tells against the function that it guards. Beyond that, only its values do.
        const holds = !weakening?.isRewritten || functions <= 1;
        if (!isWide(visit)) append(arrivals, visit.symbol, { visit, effect: holds ? effect : undefined, values });
        else if (isDirect && !visit.previous) append(arrivals, visit.symbol, { visit, effect, values: NO_VALUES });
      }
    }
    for (const opening of this.#openings) {
      const input = this.#outsideInputOf(opening);
      if (input.size === 0) continue;
      // A port does not tell its arguments apart, so all that enters a service would seem to be input.
      const goesOn = (visit: Visit, { values }: Progress): boolean =>
        values.size > 0 && !(visit.symbol.kind === "element" && isWide(visit));
      for (const [visit, { values }] of this.#walk(opening, input, goesOn))
        append(arrivals, visit.symbol, { visit, values });
    }
    return arrivals;
  });

  /** The close paths from one opening. */
  #walk(
    opening: Opening,
    supplied: Values,
    goesOn: (visit: Visit, progress: Progress) => boolean,
  ): Map<Visit<Opening>, Progress> {
    const { comparison, policy } = this.#knowledge.analysis;
    const direction = forward(comparison.head, (edge) => this.#follows(edge));
    const known = new Map<Visit, Progress>();
    const onward = new Map<Visit, ReadonlyMap<CodeSymbol, readonly Edge[]>>();
    const progressOf = (visit: Visit): Progress =>
      remembered(known, visit, () => {
        const { previous, symbol, edge } = visit;
        if (!previous) return { functions: edge ? costOf(edge) : 1, values: supplied };
        const { functions, values } = progressOf(previous);
        const calls = onward.get(previous)?.get(symbol) ?? [];
        const passed =
          values.size > 0 ? new Set(calls.flatMap((call) => [...this.#flow.across(call, values)])) : values;
        return { functions: functions + (edge ? costOf(edge) : 0), values: passed };
      });
    const edgesAt: Direction["edgesAt"] = (visit) => {
      const progress = progressOf(visit);
      const isSpent = progress.functions >= CLOSE || (!opening.effect && progress.values.size === 0);
      if (isSpent || !goesOn(visit, progress)) return [];
      const edges = [...direction.edgesAt(visit)].filter((edge) => progress.functions + costOf(edge) <= CLOSE);
      onward.set(
        visit,
        groupBy(edges, ({ callee }) => callee),
      );
      return edges.sort((a, b) => costOf(a) - costOf(b));
    };
    const visits = new Search([opening], { ...direction, edgesAt }, policy).exhaust().values();
    return new Map([...visits].map((visit) => [visit, progressOf(visit)]));
  }

  /** What a call hands on of the arguments with which an entry point starts its caller. */
  #outsideInputOf({ edge, values, effect }: Opening): Values {
    if (edge?.caller.kind !== "function" || edge.confidence === "guess") return NO_VALUES;
    const { head } = this.#knowledge.analysis.comparison;
    const isEntry = isOutside(edge.caller) || head.edgesTo(edge.caller).some(({ caller }) => isOutside(caller));
    const input = isEntry ? this.#flow.across(edge, new Set([ANY_PARAMETER])) : NO_VALUES;
    return effect === "opened" ? input : new Set([...input].filter((parameter) => values.has(parameter)));
  }

  /** The code that no product code called, and the code that only such code called. */
  readonly #firstReached = lazy(() => {
    const { analysis, ancestry, usage } = this.#knowledge;
    const opened = new Set<CodeSymbol | undefined>();
    const wasUnreached = (symbol: CodeSymbol): boolean =>
      !ancestry.formerOf(symbol)?.entryPoint && !usage.hadCaller(symbol, (caller) => !opened.has(caller));
    const isOld = (symbol: CodeSymbol): boolean => symbol.kind === "element" || !!ancestry.formerOf(symbol);
    const isSure = (edge: Edge): boolean => edge.confidence !== "guess" && isOld(edge.callee);
    const calls = this.#openings.filter(({ effect, edge }) => effect === "called" && edge && isSure(edge));
    const search = (): ReadonlyMap<CodeSymbol, Visit<Opening>> => {
      const admits = (edge: Edge): boolean => isSure(edge) && this.#enters(edge) && wasUnreached(edge.callee);
      const direction = forward(analysis.comparison.head, admits);
      const edgesAt: Direction["edgesAt"] = (visit) => {
        opened.add(ancestry.formerOf(visit.symbol));
        return direction.edgesAt(visit);
      };
      const seeds = calls.filter(({ symbol }) => wasUnreached(symbol));
      return new Search(seeds, { ...direction, edgesAt }, analysis.policy).exhaust();
    };
    // The first search enters a symbol from its last caller. The second knows them all, and finds the shortest paths.
    search();
    return search();
  });

  /** By kind, all that new entry points reach without passing through code in wide use. */
  readonly #fromNewEntryPoints = lazy(() => {
    const { analysis, ancestry, usage } = this.#knowledge;
    const isNarrow = (edge: Edge): boolean => edge.confidence !== "guess" && !usage.isInWideUse(edge.callee);
    const direction = forward(analysis.comparison.head, (edge) => this.#follows(edge) && isNarrow(edge));
    const entryOf = ({ edge, symbol }: Opening): CodeSymbol | undefined =>
      [edge?.caller ?? symbol, symbol].find((entry) => isOutside(entry) && !ancestry.formerOf(entry)?.entryPoint);
    const byKind = groupBy(this.#openings.filter(entryOf), (opening) => entryOf(opening)?.entryPoint);
    return new Map([...byKind].map(([kind, seeds]) => [kind, new Search(seeds, direction, analysis.policy).exhaust()]));
  });

  #kindsThatReached(symbol: CodeSymbol): ReadonlySet<EntryPointKind | undefined> {
    const { analysis, ancestry } = this.#knowledge;
    return remembered(this.#formerKinds, symbol, () => {
      const former = ancestry.formerOf(symbol);
      const direction = backward(analysis.comparison.base, ({ caller }) => this.#knowledge.product.has(caller));
      const ancestors = new Search(former ? [{ symbol: former }] : [], direction, analysis.policy).exhaust();
      return new Set([...ancestors.keys()].map(({ entryPoint }) => entryPoint));
    });
  }

  /** A global's initializer and an imported module ran already. Only the functions in a table run anew. */
  #follows(edge: Edge): boolean {
    const hasRun = edge.kind === "import" || (edge.caller.kind === "variable" && !HANDS_ON.includes(edge.kind));
    return !hasRun && this.#enters(edge);
  }

  #enters(edge: Edge): boolean {
    return this.#knowledge.product.has(edge.callee) && !this.#knowledge.usage.leadsToUnusedClass(edge);
  }
}

const HANDS_ON: readonly Edge["kind"][] = ["reference", "registration", "use"];

/** The ports and connections of a model are no functions. A guess at a receiver uses up all that is close. */
function costOf({ callee, kind, confidence }: Edge): number {
  if (confidence === "guess" && kind !== "unparsed") return CLOSE;
  return callee.kind === "element" ? 0 : 1;
}

/** An entry point through which input comes from outside the program while it runs. */
function isOutside({ entryPoint }: CodeSymbol): boolean {
  return entryPoint !== undefined && entryPoint !== "test" && entryPoint !== "main" && entryPoint !== "script";
}

/** Many calls of one function need one walk. */
function distinct(openings: readonly Opening[]): Opening[] {
  return [...groupBy(openings, ({ symbol }) => symbol).values()].flatMap((own) =>
    uniqueBy(own, ({ effect, values, weakening, doubt, edge }) =>
      JSON.stringify([
        effect,
        [...values],
        weakening?.wasAround,
        weakening?.isRewritten,
        doubt,
        edge?.confidence,
        edge && contextAfter(edge),
      ]),
    ),
  );
}
