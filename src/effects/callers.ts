// Whether all the calls by which a change comes to a line keep it from failing.

import type { Analysis } from "../change/analysis.ts";
import type { Span } from "../languages/facts.ts";
import type { CodeSymbol, Edge } from "../languages/resolver.ts";
import { spanOf } from "../languages/spans.ts";
import { lazy, remembered } from "../support/collections.ts";
import type { Arrival } from "../values/arrival.ts";
import type { Crossing } from "../values/calls.ts";
import type { Flows } from "../values/flows.ts";
import type { Opening } from "./openings.ts";
import { type CallChain, cannotFail, type Stop, stopOn } from "./proof.ts";

/** A test is looked for this many calls up. */
const MAX_ROUTE = 3;

/** Where the change comes with an effect that can block. */
export interface Traffic {
  openings(): readonly Opening[];
  values(): Iterable<Arrival>;
  isOnPath(symbol: CodeSymbol): boolean;
}

export class Callers {
  readonly #analysis: Analysis;
  readonly #traffic: Traffic;
  readonly #answers = new Map<string, boolean>();

  constructor(analysis: Analysis, traffic: Traffic) {
    this.#analysis = analysis;
    this.#traffic = traffic;
  }

  /** `shown` is the way into the line's function that a search found first. It may have passed over others. */
  keepFromFailing(path: string, span: Span, shown: readonly Edge[]): boolean {
    const sites = shown.map((edge) => `${edge.line} ${edge.path} ${edge.callee.qualifiedName}`);
    return remembered(this.#answers, `${span.startLine} ${span.endLine} ${path} ${sites}`, () =>
      this.#areSafe(path, span, shown),
    );
  }

  /** Whether the calls that a function made of an assertion's kept it from failing, and the one by this edge does not. */
  noLongerKeepFromFailing(path: string, span: Span, edge: Edge): boolean {
    const { comparison, ancestry } = this.#analysis;
    const { base, head } = comparison.flows;
    const isEdited = edge.confidence === "exact" && comparison.product.has(edge.caller) && this.#isTouched(edge.caller);
    const now = isEdited ? stopOn(head, path, span) : undefined;
    if (!now?.assertion) return false;
    const former = comparison.formerPlace({ path, line: span.startLine });
    const { same } = ancestry.formerCallsLike(edge);
    const calls = comparison.head.edgesFrom(edge.caller).filter(({ callee }) => callee === edge.callee);
    // One more call is no weaker guard.
    if (!former || same.length === 0 || calls.length > same.length) return false;
    const unproven = (flows: Flows, stop: Stop | undefined, edges: readonly Edge[]): number =>
      edges
        .flatMap((each) => flows.calls.crossingsBy([each]))
        .filter((crossing) => !stop?.assertion || !cannotFail(flows, stop, [crossing])).length;
    const then = stopOn(base, former.path, spanOf(former.line));
    return unproven(head, now, [edge]) > 0 && unproven(head, now, calls) > unproven(base, then, same);
  }

  #areSafe(path: string, span: Span, shown: readonly Edge[]): boolean {
    const { flows } = this.#analysis.values;
    const stop = stopOn(flows, path, span);
    if (!stop) return false;
    const isSafe = (route: CallChain): boolean => {
      if (cannotFail(flows, stop, route)) return true;
      const { call, edges } = route.at(-1) as Crossing;
      // In a function that changed, the call is new to all its callers, those outside the repository too.
      if (route.length === MAX_ROUTE || this.#isTouched(flows.files.ownerOf(call))) return false;
      const outer = this.#takenInto((edges[0] as Edge).caller);
      return outer.length > 0 && outer.every((crossing) => isSafe([...route, crossing]));
    };
    const areSafe = (all: readonly Crossing[]): boolean => all.every((crossing) => isSafe([crossing]));
    const first = flows.calls.crossingsBy(shown);
    return first.length > 0 && areSafe(first) && areSafe(this.#takenInto((shown.at(-1) as Edge).callee));
  }

  /** The calls of a function that are new or lost a guard, or to which a path or a value comes. */
  #takenInto(callee: CodeSymbol): Crossing[] {
    const { calls } = this.#analysis.values.flows;
    const { sites, values, owners } = this.#busy();
    return calls.entriesOf(callee).flatMap((edges) => {
      const { caller, path, line } = edges[0] as Edge;
      const isNew = this.#isTouched(edges[0] as Edge);
      if (isNew || sites.has(`${line} ${path}`) || this.#traffic.isOnPath(caller)) return calls.crossingsBy(edges);
      const crossings = owners.has(caller) ? calls.crossingsBy(edges) : [];
      return crossings.filter(({ call }) => call.from.some((argument) => values.has(argument)));
    });
  }

  #isTouched(code: CodeSymbol | Edge): boolean {
    return this.#analysis.comparison.firstTouched(code.path, code) !== undefined;
  }

  readonly #busy = lazy(() => {
    const { files } = this.#analysis.values.flows;
    const values = new Set([...this.#traffic.values()].flatMap(({ value, isDiffuse }) => (isDiffuse ? [] : value)));
    const oneOfEach = new Map([...values].map((value) => [value.code, value]));
    return {
      sites: new Set(this.#traffic.openings().flatMap(({ edge }) => (edge ? `${edge.line} ${edge.path}` : []))),
      values,
      owners: new Set([...oneOfEach.values()].map((value) => files.ownerOf(value))),
    };
  });
}
