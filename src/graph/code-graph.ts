// The graph of the languages alone. It hands each question to the stored graph of the symbol's language.

import type { CodeView } from "../frameworks/framework.ts";
import type { Language } from "../languages/language.ts";
import { LANGUAGES } from "../languages/registry.ts";
import type {
  BudgetCut,
  CheckedInput,
  CodeSymbol,
  Edge,
  Request,
  ResolvedEntryPoint,
  Resolver,
  SlotEdge,
  Supply,
} from "../languages/resolver.ts";
import type { LanguageGraph, WantedEdges } from "../store/graphs/language-graph.ts";
import type { Snapshot } from "../store/snapshot.ts";
import { addNew, groupBy, remembered } from "../support/collections.ts";

export class CodeGraph implements CodeView {
  readonly #snapshot: Snapshot;
  readonly #graphs = new Map<string, LanguageGraph>();

  constructor(snapshot: Snapshot) {
    this.#snapshot = snapshot;
  }

  outgoing(symbol: CodeSymbol, context?: string): readonly (Edge | SlotEdge)[] {
    return this.#graphOf(symbol)?.edgesFrom(symbol, context) ?? [];
  }

  edgesFrom(symbol: CodeSymbol, context?: string): readonly Edge[] {
    return this.unfold(this.outgoing(symbol, context));
  }

  unfold(edges: readonly (Edge | SlotEdge)[]): readonly Edge[] {
    if (!edges.some(isSlotEdge)) return edges as readonly Edge[];
    // The method that a virtual call names may fill the call's own slot too.
    const named = groupBy(
      edges.filter((edge): edge is Edge => !isSlotEdge(edge)),
      ({ line }) => line,
    );
    const isNamed = (callee: CodeSymbol, { line, kind }: SlotEdge): boolean =>
      named.get(line)?.some((edge) => edge.callee === callee && edge.kind === kind) ?? false;
    return edges.flatMap((edge) => {
      if (!isSlotEdge(edge)) return edge;
      return this.fillersOf(edge).flatMap((callee) => (isNamed(callee, edge) ? [] : edgeTo(callee, edge)));
    });
  }

  /** Edges to the same slot get the same list. */
  fillersOf({ caller, slot }: SlotEdge): readonly CodeSymbol[] {
    return this.#graphOf(caller)?.fillersOf(slot) ?? [];
  }

  edgesNaming(callee: CodeSymbol): Edge[] {
    return [...(this.#graphOf(callee)?.edgesTo(callee) ?? [])];
  }

  edgesToSlotsOf(callee: CodeSymbol): (readonly SlotEdge[])[] {
    const graph = this.#graphOf(callee);
    return (
      graph
        ?.slotsOf(callee)
        .map((slot) => graph.edgesToSlot(slot))
        .filter(({ length }) => length > 0) ?? []
    );
  }

  /** Each is read when it is asked for. A call that names the symbol is not given again for a slot. */
  *eachEdgeTo(callee: CodeSymbol, wanted: WantedEdges = {}): Generator<Edge> {
    const graph = this.#graphOf(callee);
    if (!graph) return;
    const named = new Set<string>();
    for (const edge of graph.edgesTo(callee, wanted)) {
      named.add(siteOf(edge));
      yield edge;
    }
    for (const slot of graph.slotsOf(callee)) {
      for (const edge of graph.eachEdgeToSlot(slot, wanted))
        if (named.size === 0 || !named.has(siteOf(edge))) yield edgeTo(callee, edge);
    }
  }

  *callersOf(callee: CodeSymbol): Generator<CodeSymbol> {
    const seen = new Set<CodeSymbol>();
    for (const { caller } of this.eachEdgeTo(callee)) if (addNew(seen, caller)) yield caller;
  }

  isContextual(symbol: CodeSymbol): boolean {
    return this.#graphOf(symbol)?.isContextual(symbol) ?? false;
  }

  cutsIn(symbol: CodeSymbol): readonly BudgetCut[] {
    return this.#graphOf(symbol)?.cutsIn(symbol) ?? [];
  }

  nameOf(symbol: CodeSymbol): string {
    return this.#graphOf(symbol)?.nameOf(symbol) ?? symbol.qualifiedName;
  }

  definitionsOf(symbol: CodeSymbol): readonly CodeSymbol[] {
    return symbol.declarationOnly ? (this.#graphOf(symbol)?.relatedTo(symbol) ?? []) : [symbol];
  }

  basesOf(derived: CodeSymbol): readonly CodeSymbol[] {
    return derived.kind === "class" && !derived.declarationOnly
      ? (this.#graphOf(derived)?.relatedTo(derived) ?? [])
      : [];
  }

  childrenOf(base: CodeSymbol): readonly CodeSymbol[] {
    return this.#graphOf(base)?.childrenOf(base) ?? [];
  }

  mayDenote(user: CodeSymbol, line: number, target: CodeSymbol, written?: string): boolean {
    const graph = this.#graphOf(user);
    return (
      graph !== undefined && graph === this.#graphOf(target) && graph.resolver().mayDenote(user, line, target, written)
    );
  }

  entryPointsIn(language: Language): ResolvedEntryPoint[] {
    return this.#modelledResolvers([language]).flatMap((resolver) => resolver.entryPoints?.() ?? []);
  }

  checkedInputs(languages: readonly Language[], words: () => readonly string[]): CheckedInput[] {
    return this.#modelledResolvers(languages).flatMap((resolver) => resolver.checkedInputs?.(words) ?? []);
  }

  requests(): Request[] {
    return this.#modelledResolvers().flatMap((resolver) => resolver.requests?.() ?? []);
  }

  supplyOf(user: CodeSymbol, role: "parameter" | "field", name: string): Supply | undefined {
    if (!this.#snapshot.languageOf(user.path)?.models) return undefined;
    return this.#graphOf(user)?.resolver().supplyOf?.(user, role, name);
  }

  subscribersIn(file: CodeSymbol): readonly CodeSymbol[] {
    return this.#graphOf(file)?.resolver().subscribersIn?.(file) ?? [];
  }

  #modelledResolvers(languages: readonly Language[] = LANGUAGES): Resolver[] {
    const graphs = languages.flatMap((language) => (language.models ? this.#snapshot.graphOf(language) : []));
    return graphs.flatMap((graph) => (graph.sources.paths.length > 0 ? graph.resolver() : []));
  }

  /** No resolver sees a file that could not be read. */
  #graphOf({ path }: CodeSymbol): LanguageGraph | undefined {
    const known = this.#graphs.get(path);
    if (known) return known;
    const snapshot = this.#snapshot;
    const language = snapshot.languageOf(path);
    if (!language || snapshot.whyUnread(path)) return undefined;
    return remembered(this.#graphs, path, () => snapshot.graphOf(language));
  }
}

export function isSlotEdge(edge: Edge | SlotEdge): edge is SlotEdge {
  return "slot" in edge;
}

export function siteOf({ caller, line, kind }: Edge | SlotEdge): string {
  return `${caller.path} ${caller.index} ${line} ${kind}`;
}

export function edgeTo(callee: CodeSymbol, edge: SlotEdge): Edge {
  const { caller, path, line, startLine, endLine, kind, confidence, context } = edge;
  return { caller, callee, path, line, startLine, endLine, kind, confidence, context };
}
