// Starts at untouched calls that now bind to a target which they did not have: the delta of the stored graph.
import { isSlotEdge } from "../../graph/code-graph.ts";
import { runs } from "../../graph/directions.ts";
import { innermostSymbol } from "../../graph/enclosing.ts";
import { LANGUAGES } from "../../languages/registry.ts";
import type { CodeSymbol, Edge, SlotEdge } from "../../languages/resolver.ts";
import type { GraphDelta } from "../../store/graphs/delta.ts";
import { groupBy, lazy, remembered } from "../../support/collections.ts";
import type { Comparison } from "../comparison.ts";
import type { Cosmetics } from "../statements.ts";
import { firstObjectStarts } from "./first-objects.ts";
import { Causes } from "./rebound-causes.ts";
import { type Start, startAt } from "./start.ts";

export function reboundStarts(comparison: Comparison, cosmetics: Cosmetics, languages = LANGUAGES): Start[] {
  const { base, head } = comparison;
  const bindings = new Bindings(comparison, cosmetics);
  return languages.flatMap((language) => {
    const delta = head.snapshot.deltaSince(base.snapshot, language);
    const causes = new Causes(comparison, delta);
    const rebound = [...candidatesIn(comparison, delta)]
      .filter(({ path }) => head.snapshot.tree.entries.has(path))
      .flatMap((caller) => bindings.newIn(caller))
      .map((edge) => startAt(edge, "rebound", causes.of(edge)));
    return [...rebound, ...firstObjectStarts(comparison, delta)];
  });
}

function candidatesIn(comparison: Comparison, delta: GraphDelta): Set<CodeSymbol> {
  const widened = delta.widenedSlots().filter(({ fillers }) => fillers.some((each) => !isWhollyNew(comparison, each)));
  return new Set([...delta.changedSymbols(), ...widened.flatMap(({ callers }) => callers())]);
}

/** All that such a callee does starts on added lines anyway. */
function isWhollyNew(comparison: Comparison, callee: CodeSymbol): boolean {
  return comparison.fileAt(callee.path)?.head?.diff.isWhollyChanged(callee) ?? false;
}

class Bindings {
  readonly #comparison: Comparison;
  readonly #cosmetics: Cosmetics;
  readonly #leadsElsewhere = new Map<CodeSymbol, Map<string, boolean>>();

  constructor(comparison: Comparison, cosmetics: Cosmetics) {
    this.#comparison = comparison;
    this.#cosmetics = cosmetics;
  }

  newIn(caller: CodeSymbol): Edge[] {
    const comparison = this.#comparison;
    const former = comparison.formerSelf(caller);
    if (!former) return [];
    const folded = groupBy(comparison.base.outgoing(former), ({ line }) => line);
    const anywhere = lazy(() => this.#byCallee(comparison.base.edgesFrom(former)));
    const byLine = new Map<number, Map<string, Edge[]>>();
    const namesakesOn = (at: number | undefined, name: string): readonly Edge[] => {
      const line = at ?? -1;
      const byName = () => groupBy(comparison.base.unfold(folded.get(line) ?? []), ({ callee }) => callee.name);
      return remembered(byLine, line, byName).get(name) ?? [];
    };
    const wasBound = (line: number | undefined, name: string): boolean => {
      const namesakes = namesakesOn(line, name);
      return namesakes.length > 0 && namesakes.every(({ confidence }) => confidence !== "guess");
    };
    const gained = this.#withoutOldEdges(caller, folded).filter((edge) => {
      const { path, callee, kind } = edge;
      if (!runs(edge) || kind === "wiring" || path !== caller.path) return false;
      if (isWhollyNew(comparison, callee)) return false;
      const isTouched = comparison.firstTouched(path, edge) !== undefined;
      if (isTouched && !this.#cosmetics.isCosmetic(path, edge)) return false;
      const formerLine = comparison.formerPlace(edge)?.line;
      // A guess binds to nothing. It counts only where it replaces a call that was bound: `Memory()` became `load()`.
      if (edge.confidence === "guess" && !wasBound(formerLine, callee.name)) return false;
      const wasOnlyNamed = (before: Edge): boolean => before.kind === "reference" && kind === "implicit";
      const wasOnlyGuessed = (before: Edge): boolean =>
        before.confidence === "guess" && edge.confidence !== "guess" && this.#isOfNewObject(callee);
      const formerName = (comparison.formerSelf(callee) ?? callee).name;
      const formerEdges = isTouched ? anywhere() : this.#byCallee(namesakesOn(formerLine, formerName));
      const same = formerEdges(callee).filter((each) => !wasOnlyNamed(each) && !wasOnlyGuessed(each));
      return this.#allLeadElsewhere(same, edge);
    });
    return gained.length > 0 && comparison.head.code.isContextual(caller)
      ? this.#inOldContexts(gained, former)
      : gained;
  }

  /** Leaves out what plainly stands as it did, before a guess at thousands of functions is spelled out. */
  #withoutOldEdges(caller: CodeSymbol, before: ReadonlyMap<number, readonly (Edge | SlotEdge)[]>): readonly Edge[] {
    const comparison = this.#comparison;
    const isTwin = (old: Edge | SlotEdge, edge: Edge | SlotEdge): boolean => {
      if (old.kind !== edge.kind || old.confidence !== edge.confidence || old.context !== edge.context) return false;
      // Any other slot may have gained a filler that counts.
      if (isSlotEdge(edge)) return isSlotEdge(old) && old.slot === edge.slot && edge.confidence === "guess";
      return !isSlotEdge(old) && old.callee === comparison.formerSelf(edge.callee);
    };
    const isOld = (edge: Edge | SlotEdge): boolean =>
      before.get(comparison.formerPlace(edge)?.line ?? 0)?.some((old) => isTwin(old, edge)) ?? false;
    return comparison.head.unfold(comparison.head.outgoing(caller).filter((edge) => !isOld(edge)));
  }

  /**
   * Whether an added line makes an object of a method's class. An annotation settles a guess too, but changes no run:
   *   + return Disk()     // was `return given`, on which `save` was a guess
   */
  #isOfNewObject({ path, line }: CodeSymbol): boolean {
    const owner = innermostSymbol(this.#comparison.head.symbolsIn(path), line, ({ kind }) => kind === "class");
    return owner !== undefined && this.#newlyConstructed().has(owner);
  }

  readonly #newlyConstructed = lazy(() => {
    const comparison = this.#comparison;
    const { head, files, product } = comparison;
    const makers = files.flatMap((file) => file.head?.symbols ?? []).filter((symbol) => product.has(symbol));
    const edges = makers.flatMap((maker) => head.outgoing(maker).filter(({ kind }) => kind === "construct"));
    const added = head.unfold(edges.filter((edge) => comparison.firstAdded(edge.path, edge) !== undefined));
    return new Set(added.map(({ callee }) => callee));
  });

  /**
   * What a template or a helper calls only in a new context counts for the call that enters it so:
   *   + retry(upload)     // a new call; `job()` within `retry` has not been rebound for its other callers
   */
  #inOldContexts(gained: Edge[], former: CodeSymbol): Edge[] {
    const { base, head } = this.#comparison;
    const { caller } = gained[0] as Edge;
    const contexts = new Set(head.edgesTo(caller).map(({ context }) => context));
    if (contexts.size === 0 || contexts.has(undefined)) return gained;
    const old = new Set(base.edgesTo(former).flatMap(({ context }) => (contexts.has(context) ? [context] : [])));
    const edges = [...old].flatMap((context) => head.edgesFrom(caller, { context }));
    return gained.filter(({ callee, line }) => edges.some((edge) => edge.callee === callee && edge.line === line));
  }

  /** For a symbol at head, those of the base's edges that led to its former self. */
  #byCallee(edges: readonly Edge[]): (callee: CodeSymbol) => readonly Edge[] {
    // A model's symbol may have moved to another file.
    const byCallee = groupBy(edges, ({ callee }) => (callee.kind === "element" ? callee.qualifiedName : callee));
    return (callee) => {
      const former = callee.kind === "element" ? callee.qualifiedName : this.#comparison.formerSelf(callee);
      return (former && byCallee.get(former)) || [];
    };
  }

  #allLeadElsewhere(before: readonly Edge[], after: Edge): boolean {
    if (before.some(({ context }) => context === after.context)) return false;
    return before.every((edge) => this.#differsInContext(edge, after));
  }

  /**
   * Whether the same untouched function, entered in another context, comes to call other code at any depth:
   *   using Backend = Disk;         // was Memory
   *   void run(Backend b) { flush(b); }   // flush<T> calls b.save()
   */
  #differsInContext(before: Edge, after: Edge): boolean {
    const comparison = this.#comparison;
    const known = remembered(this.#leadsElsewhere, after.callee, () => new Map<string, boolean>());
    return remembered(known, `${before.context}\n${after.context}`, () => {
      const pairs: [before: Edge, after: Edge][] = [[before, after]];
      const seen = new Map<CodeSymbol, Set<string>>();
      for (const [old, now] of pairs) {
        const { callee, context } = now;
        if (!context || !old.context || callee.kind !== "function") continue;
        const contexts = remembered(seen, callee, () => new Set<string>());
        if (contexts.has(context) || comparison.firstTouched(callee.path, callee) !== undefined) continue;
        contexts.add(context);
        const formerEdges = this.#byCallee(comparison.base.edgesFrom(old.callee, { context: old.context }));
        for (const edge of comparison.head.edgesFrom(callee, { context })) {
          if (edge.confidence === "guess" || edge.callee.kind !== "function") continue;
          const same = formerEdges(edge.callee);
          const twin = same.find(({ line }) => line === comparison.formerPlace(edge)?.line) ?? same[0];
          if (!twin) return true;
          if (same.every((each) => each.context !== edge.context)) pairs.push([twin, edge]);
        }
      }
      return false;
    });
  }
}
