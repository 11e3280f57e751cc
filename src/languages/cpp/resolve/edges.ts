// Collects the edges that leave one symbol, from one walk over its code or, for a template, from several.
import type { Confidence, Edge, EdgeKind } from "../../resolver.ts";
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

export function collectEdges(entity: Entity, { program, walks, pointers, instances }: EdgeFinders): Edge[] {
  const { symbol } = entity;
  const edges = new Map<string, Edge>();
  let isDependent = false;

  const edge = ({ symbol: callee }: Entity, kind: EdgeKind, confidence: Confidence, site: Site) => {
    // A macro's parameters have no types. Its users make the guesses, if any are needed.
    if (confidence === "guess" && symbol.kind === "macro") return;
    const { line, startLine, endLine } = site;
    const key = `${callee.path}:${callee.index} ${kind} ${line} ${startLine} ${endLine}`;
    const known = edges.get(key);
    if (known && RANKS[known.confidence] <= RANKS[confidence]) return;
    edges.set(key, { caller: symbol, callee, path: symbol.path, line, startLine, endLine, kind, confidence });
  };

  const observer: Observer = {
    edge,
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

  walks.walk(entity, observer);
  for (const instance of isDependent ? instances.of(entity) : []) walks.walk(entity, observer, instance);
  return [...edges.values()];
}
