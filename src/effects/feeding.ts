// What a value that a change supplies, alters or stops checking does for a line at which it arrives.
import type { Analysis } from "../change/analysis.ts";
import type { Effect } from "../contract/effects.ts";
import { isOutside } from "../contract/origins.ts";
import type { Span } from "../languages/facts.ts";
import type { CodeSymbol } from "../languages/resolver.ts";
import { lazy } from "../support/collections.ts";
import { rulesOut } from "../values/constants.ts";
import { operandsOf } from "../values/origin.ts";
import { type Arrival, type Arrived, type Source, Spread } from "../values/spread.ts";
import { traceBack } from "../values/trace.ts";
import { partsOf } from "../values/value.ts";
import type { Opening } from "./openings.ts";

/** A value says more than a call does, so it stays close for one function more. */
const CLOSE_FOR_VALUES = 3;

/** A value that a lost guard used to check. */
export interface Unchecked extends Source {
  readonly opening: Opening;
}

export class Feeding {
  readonly #analysis: Analysis;
  readonly #openings: () => readonly Opening[];

  constructor(analysis: Analysis, openings: () => readonly Opening[]) {
    this.#analysis = analysis;
    this.#openings = openings;
  }

  uncheckedAt(path: string, span: Span): Arrived<Unchecked>[] {
    return this.#unchecked().at(path, span);
  }

  unchecked(): Iterable<Arrival<Unchecked>> {
    return this.#unchecked().arrivals();
  }

  /** Whether a value comes close by into a symbol that nothing else of the change runs anew. */
  feeds(symbol: CodeSymbol): boolean {
    return this.#fed().has(symbol);
  }

  readonly #fed = lazy(() => {
    const { values } = this.#analysis;
    const close = [...values.arrivals(), ...this.unchecked()].filter(
      ({ distance, isDiffuse }) => distance <= CLOSE_FOR_VALUES && !isDiffuse,
    );
    const called = new Set(this.#openings().flatMap(({ effect, symbol }) => (effect === "called" ? symbol : [])));
    return new Set(close.map(({ value }) => values.flows.files.ownerOf(value)).filter((owner) => !called.has(owner)));
  });

  effectOf({ arrival, role }: Arrived<Source>, span: Span): Effect {
    if (role === "remote" || this.#isRuledOut(arrival, span.startLine)) return "background";
    if (arrival.distance <= CLOSE_FOR_VALUES && !arrival.isDiffuse) return role === "operand" ? "fed" : "opened";
    return role === "operand" && this.#isNewInput(arrival, span) ? "fed" : "background";
  }

  /** Input that is altered, or no longer checked, is new. So is one more way for it to a shell, but not to an assertion. */
  #isNewInput({ source, value, isGuess }: Arrival, span: Span): boolean {
    const { values, comparison } = this.#analysis;
    if (isGuess || !values.isGrave(source)) return false;
    if (!source.isNew) return true;
    const { path } = value.code.file;
    const sinks = value.code.file.operandsOn(span).flatMap((each) => values.flows.library.sinkAt(each) ?? []);
    if (
      sinks.some(({ kind, operands }) => kind !== "assertion" && kind !== "copy" && partsOf(operands).includes(value))
    )
      return true;
    const former = comparison.formerPlace({ path, line: span.startLine });
    const operands =
      former && operandsOf(comparison.flows.base, former.path, { startLine: former.line, endLine: former.line });
    const before = operands && traceBack(comparison.flows.base, operands);
    return !before || (!isOutside(before.kind) && !before.isCut);
  }

  /** Whether the constants of the call by which it came keep control from the line. */
  #isRuledOut(arrival: Arrival, line: number): boolean {
    let step: Arrival | undefined = arrival;
    while (step && !step.hop) step = step.previous;
    return step?.hop?.kind === "call" && rulesOut(this.#analysis.values.flows, step.hop.edges, line);
  }

  readonly #unchecked = lazy(() => {
    const { values } = this.#analysis;
    const { calls, admits } = values.flows;
    const sources = this.#openings().flatMap((opening) => {
      const { edge, weakening, anchor } = opening;
      if (!edge || !weakening?.checked.size || edge.caller.kind === "element") return [];
      const made = values.flows.files.at(edge.path).writtenOn({ startLine: edge.line, endLine: edge.line });
      const crossings = made.flatMap((call) => (call.kind === "call" ? calls.crossingsFrom(call) : []));
      return crossings
        .filter(({ edges, callee }) => edges[0]?.callee === edge.callee && admits(callee.path))
        .flatMap((crossing) =>
          (calls.pairsOf(crossing) ?? []).flatMap(([value, at]): Unchecked | never[] => {
            const argument = crossing.call.from[at];
            const wasChecked =
              argument &&
              partsOf([argument]).some(
                ({ kind, name }) => (kind === "read" || kind === "load") && weakening.checked.has(name),
              );
            return wasChecked ? { value, anchor, opening, passed: { edges: crossing.edges, argument } } : [];
          }),
        );
    });
    return new Spread(values.flows, sources, values);
  });
}
