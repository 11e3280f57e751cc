// Collects the edges that leave one symbol, from one walk over its code or, for a template, from several.
import { append, remembered, uniqueBy } from "../../../support/collections.ts";
import type { CodeSymbol, Confidence, Edge, EdgeKind } from "../../resolver.ts";
import type { Context } from "./contexts.ts";
import type { Instances } from "./instances.ts";
import type { Entity } from "./names/entity.ts";
import type { Pointers } from "./pointers.ts";
import type { Program } from "./program.ts";
import type { Observer, Site } from "./walk/observer.ts";
import type { Walks } from "./walk/walks.ts";

export interface EdgeFinders {
  readonly program: Program;
  readonly walks: Walks;
  readonly pointers: Pointers;
  readonly instances: Instances;
}

const RANKS: Record<Confidence, number> = { exact: 0, dispatch: 1, guess: 2 };

export function collectEdges(entity: Entity, { template, coversCallbacks }: Context, finders: EdgeFinders): Edge[] {
  const { program, walks, pointers, instances } = finders;
  const { symbol } = entity;
  const edges = new EdgeSet();
  let isDependent = false;
  let least: Confidence = "exact";

  const edge = (
    { symbol: callee }: Entity,
    kind: EdgeKind,
    found: Confidence,
    { line, startLine, endLine }: Site,
    context?: string,
  ) => {
    // A macro's parameters have no types. Its users make the guesses, if any are needed.
    if (found === "guess" && symbol.kind === "macro") return;
    const confidence = found === "exact" ? least : found;
    edges.add({ caller: symbol, callee, path: symbol.path, line, startLine, endLine, kind, confidence, context });
  };

  const observer: Observer = {
    edge,
    coversCallbacks,
    lambda() {
      const first = edges.all.length;
      return () => {
        const body = uniqueBy(
          edges.all.slice(first),
          ({ callee, context }) => `${callee.path} ${callee.index} ${context}`,
        );
        return (line) => {
          for (const each of body) edges.add({ ...each, line, startLine: line, endLine: line });
        };
      };
    },
    indirectCall(origins, site) {
      for (const [target, confidence] of pointers.targets(origins)) {
        for (const definition of program.linker.definitionsOf(target)) edge(definition, "call", confidence, site);
      }
    },
    defaults(holder, site, firstParameter) {
      if (holder.symbol.kind === "field" || holder.symbol.declarationOnly) edge(holder, "use", "exact", site);
      // The objects are made by the code that needs them. Named calls stay with the holder, whose text names them.
      const constructions: Observer["edge"] = (callee, kind, confidence) => {
        if (kind === "construct") edge(callee, kind, confidence, site);
      };
      walks.walkDefaults(holder, { edge: constructions }, firstParameter);
    },
    dependence() {
      isDependent = true;
    },
  };

  walks.walk(entity, observer, template && instances.with(entity, ...template));
  const instantiations = isDependent && !template ? instances.of(entity) : [];
  if (instantiations.length > 1) least = "dispatch";
  for (const instance of instantiations) walks.walk(entity, observer, instance);
  return edges.all;
}

/** Keeps one edge for each callee, kind, site and context: the surest. */
class EdgeSet {
  readonly all: Edge[] = [];
  /** Positions in `all`, by line and callee. */
  readonly #positions = new Map<number, Map<CodeSymbol, number[]>>();

  add(edge: Edge): void {
    const onLine = remembered(this.#positions, edge.line, () => new Map<CodeSymbol, number[]>());
    for (const position of onLine.get(edge.callee) ?? []) {
      const { kind, startLine, endLine, confidence, context } = this.all[position] as Edge;
      if (context !== edge.context) continue;
      if (kind !== edge.kind || startLine !== edge.startLine || endLine !== edge.endLine) continue;
      if (RANKS[edge.confidence] < RANKS[confidence]) this.all[position] = edge;
      return;
    }
    append(onLine, edge.callee, this.all.push(edge) - 1);
  }
}
