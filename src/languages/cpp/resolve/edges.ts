// Collects the edges that leave one symbol, from one walk over its code or, for a template, from several.
import { type Confidence, type EdgeKind, EXPANDED, type Resolution } from "../../resolver.ts";
import { messagesFor } from "./budgets.ts";
import { type CallContext, encodeTrampoline } from "./contexts.ts";
import { EdgeSet } from "./edge-set.ts";
import type { Instances, Instantiations } from "./instances.ts";
import { type Entity, isFunction, isMacro } from "./names/entity.ts";
import type { Pointers } from "./pointers.ts";
import type { CppProgram } from "./program.ts";
import { isDirect, isPlace, type ValueOrigin } from "./types/type.ts";
import type { Observer } from "./walk/observer.ts";
import type { Walks } from "./walk/walks.ts";

export interface Analyses {
  readonly program: CppProgram;
  readonly walks: Walks;
  readonly pointers: Pointers;
  readonly instances: Instances;
}

/** What a walk reports for the sake of summaries. */
export type SummaryObserver = Pick<Observer, "flow" | "instantiation" | "making">;

export class EdgeCollector {
  readonly #entity: Entity;
  readonly #analyses: Analyses;
  readonly #edges = new EdgeSet();
  /** The places through which calls have gone so far. */
  readonly #pointers: ValueOrigin[] = [];
  #maySeeSummaries = true;
  #followsPointers = false;
  #isDependent = false;
  #isContextual = false;
  /** No edge of the walk in progress is surer than this. */
  #ceiling: Confidence = "exact";

  constructor(entity: Entity, analyses: Analyses) {
    this.#entity = entity;
    this.#analyses = analyses;
  }

  /** The walk of the first round. Undefined if the edges need other symbols' summaries. */
  withoutSummaries(summaries: SummaryObserver): Resolution | undefined {
    this.#maySeeSummaries = false;
    const resolution = this.#resolution(() => this.#analyses.walks.walk(this.#entity, this.#observer(summaries, {})));
    return this.#followsPointers || this.#isDependent ? undefined : resolution;
  }

  inContext(given?: CallContext): Resolution {
    const context = given ?? {};
    const { template } = context;
    const { walks, instances } = this.#analyses;
    const entity = this.#entity;
    const observer = this.#observer({}, context);
    let instantiations: Instantiations | undefined;
    const resolution = this.#resolution(() => {
      walks.walk(entity, observer, template && instances.with(entity, ...template));
      if (template || !this.#isDependent) return;
      instantiations = instances.of(entity);
      const { instances: known, merged } = instantiations;
      if (known.length > 1 || merged) this.#ceiling = "dispatch";
      for (const instance of known) walks.walk(entity, observer, instance);
      this.#ceiling = "guess";
      if (merged) walks.walk(entity, observer, merged);
    });
    if (!instantiations || given || this.#followsPointers || resolution.cuts) return resolution;
    return { ...resolution, basis: instances.digestOf(instantiations) };
  }

  #resolution(walk: () => void): Resolution {
    const exhausted = this.#analyses.program.memo.exhaustedBy(walk);
    const line = Math.max(1, this.#entity.symbol.line);
    const cuts = exhausted ? messagesFor(exhausted).map((message) => ({ line, message })) : undefined;
    const edges = this.#edges.all;
    const isExpanded = edges.length > 0 && (isMacro(this.#entity) || this.#entity.declaration.nameParts !== undefined);
    return { edges, isContextual: this.#isContextual || isExpanded, cuts };
  }

  #observer(
    { flow, instantiation, making }: SummaryObserver,
    { coversCallbacks = false, objects, self, relays, trampolineOf }: CallContext,
  ): Observer {
    const { walks, pointers } = this.#analyses;
    const [edge, edges] = [this.#edge, this.#edges];
    return {
      edge: (target, kind, confidence, site, context) =>
        edge(target, kind, confidence, site, context ?? this.#contextOfTrampoline(target, kind, coversCallbacks)),
      flow,
      instantiation,
      making,
      relays,
      classOfArgument: (parameter) => {
        this.#isContextual = true;
        return parameter === "this" ? self : objects?.[parameter];
      },
      coversCallbacks: () => {
        this.#isContextual = true;
        return coversCallbacks;
      },
      lambda: () => {
        const [first, firstPointer] = [edges.all.length, this.#pointers.length];
        // A call of the stored lambda enters this symbol as `EXPANDED`.
        this.#isContextual = true;
        return () => {
          const body = edges.distinctFrom(first);
          const rerun = (line: number) => {
            for (const each of body) edges.add({ ...each, line, startLine: line, endLine: line });
          };
          const called = this.#pointers.slice(firstPointer).map((place) => ({ ...place, lambda: "pointer" as const }));
          return { rerun, origins: [...this.#originsOfLambda(body), ...called] };
        };
      },
      indirectCall: (origins, site, kind) => {
        this.#pointers.push(...origins.filter(isPlace));
        this.#isContextual ||= this.#entity.symbol.visibility === "internal";
        const needsSummaries = !origins.every(isDirect);
        this.#followsPointers ||= needsSummaries;
        if (needsSummaries && !this.#maySeeSummaries) return;
        for (const [target, confidence, lambda] of pointers.targetsOf(origins, trampolineOf))
          edge(
            target,
            kind ?? (lambda ? "implicit" : "call"),
            confidence,
            site,
            lambda === "holder" ? EXPANDED : undefined,
          );
      },
      defaults(holder, site, firstParameter) {
        if (holder.symbol.kind === "field" || holder.symbol.declarationOnly) edge(holder, "use", "exact", site);
        // In `void put(Key key = next())`, the caller constructs the `Key`. The call of `next` is an edge of `put`.
        const constructions: Observer["edge"] = (callee, kind, confidence) => {
          if (kind === "construct") edge(callee, kind, confidence, site);
        };
        walks.walkDefaults(holder, { edge: constructions }, firstParameter);
      },
      dependence: (on) => {
        this.#isContextual = true;
        this.#isDependent ||= on === "callees";
      },
    };
  }

  /**
   * A lambda is no symbol, so what it calls is stored in its place, and the symbol that holds its lines:
   *   m_done = [this] { flush(); };
   *   m_done();   // reaches flush and, as a guess, the lines of the function above
   */
  #originsOfLambda(body: EdgeSet["all"]): ValueOrigin[] {
    const entity = this.#entity;
    const called = body.flatMap((each): ValueOrigin | never[] => {
      if (each.confidence === "guess") return [];
      if ("slot" in each) return { entity, slot: each.slot, lambda: "overrides" };
      const callee = this.#analyses.program.catalog.entityOf(each.callee);
      return callee && isFunction(callee) ? { entity: callee, lambda: "callee" } : [];
    });
    return [{ entity, lambda: this.#isDependent ? "template" : "holder" }, ...called];
  }

  /**
   * The helper's caller has an edge to the callback that it passed, so a trampoline needs none to other callers':
   *   int spawn(routine run) { job->run = run; return native_spawn(trampoline, job); }
   */
  #contextOfTrampoline(target: Entity | string, kind: EdgeKind, coversCallbacks: boolean): string | undefined {
    const { program } = this.#analyses;
    const helper = this.#entity;
    const isHandedOn = kind === "reference" && typeof target !== "string" && target.symbol.visibility === "internal";
    if (!isHandedOn || !program.types.parametersOf(helper).some((type) => type.kind === "function")) return undefined;
    this.#isContextual = true;
    return coversCallbacks ? encodeTrampoline(program.catalog.idOf(helper)) : undefined;
  }

  readonly #edge: NonNullable<Observer["edge"]> = (target, kind, found, { line, startLine, endLine }, given) => {
    // A macro's parameters have no types. Its users make the guesses, if any are needed.
    if (found === "guess" && isMacro(this.#entity)) return;
    const isMerged = this.#ceiling === "guess";
    const confidence = found === "exact" || isMerged ? this.#ceiling : found;
    const context = isMerged ? undefined : given;
    const { symbol: caller, file } = this.#entity;
    const { path } = file;
    this.#edges.add(
      typeof target === "string"
        ? { caller, slot: target, path, line, startLine, endLine, kind, confidence, context }
        : { caller, callee: target.symbol, path, line, startLine, endLine, kind, confidence, context },
    );
  };
}
