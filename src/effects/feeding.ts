// What a value that a change supplies, alters or stops checking does for a line at which it arrives.

import type { Analysis } from "../change/analysis.ts";
import type { Effect } from "../contract/effects.ts";
import type { Limit } from "../contract/limits.ts";
import { isOutside } from "../contract/origins.ts";
import type { Span } from "../languages/facts.ts";
import type { CodeSymbol } from "../languages/resolver.ts";
import { spanOf } from "../languages/spans.ts";
import { lazy } from "../support/collections.ts";
import { type Arrival, type Arrived, CLOSE, callBehind, type Source } from "../values/arrival.ts";
import { constantOf, isMetBy } from "../values/constants.ts";
import { operandsOf } from "../values/origin.ts";
import { rulesOut } from "../values/ruled-out.ts";
import { Spread } from "../values/spread.ts";
import { traceBack } from "../values/trace.ts";
import { isLoadOf, isVariable, partsOf, type Value } from "../values/value.ts";
import { Closeness, isWithinReach } from "./closeness.ts";
import { isDiluted } from "./dilution.ts";
import type { Opening } from "./openings.ts";

/** Further on, what is computed from input is seldom still of its sender's choosing. */
const MAX_INPUT_DISTANCE = 2 * CLOSE;

/** A value that a lost guard used to check. */
export interface Unchecked extends Source {
  readonly opening: Opening;
}

export class Feeding {
  readonly #analysis: Analysis;
  readonly #openings: () => readonly Opening[];
  #spread: Spread<Unchecked> | undefined;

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

  /** None before the first question. */
  limits(): readonly Limit[] {
    return this.#spread?.limits ?? [];
  }

  /** Whether a value comes close by into a symbol that nothing else of the change runs anew. */
  feeds(symbol: CodeSymbol): boolean {
    return this.#fed().has(symbol);
  }

  effectOf(arrived: Arrived<Source>, span: Span): Effect {
    const { arrival, role } = arrived;
    if (role === "remote" || this.#isRuledOut(arrival, span.startLine)) return "background";
    if (role === "operand" && this.#meetsAssertion(arrival, span)) return "background";
    if (isDiluted(this.#analysis.values.flows, arrived, span)) {
      // Whoever starts a program can stop it anyway.
      const isOfOthers = role === "operand" && this.#analysis.values.inputIn(arrival.source) !== "process";
      return isOfOthers && this.#isNewInput(arrival, span) ? "fed" : "background";
    }
    if (role === "guard") return this.#isClose(arrival) && !isTooFaintForGuard(arrival) ? "opened" : "background";
    return this.#isClose(arrival) || this.#isNewInput(arrival, span) ? "fed" : "background";
  }

  /**
   * An assertion fails by its operands alone. So a lost assertion that checked none of them is nothing to it, since the
   * runs that it stopped are no worse off. In code in wide use, nor is an edited guard:
   * `while (count > 0)` for `while (is_reading && count > 0)` does not make `start(w)` fail `assert(w->fd >= 0)`.
   */
  isBesideThePoint({ weakening }: Opening, isInWideUse: boolean, path: string, span: Span): boolean {
    if (!weakening || !(weakening.isOfAssertions || (isInWideUse && !weakening.isDeleted))) return false;
    const assertions = this.#analysis.values.flows.assertionsOn(path, span);
    const operands = partsOf(assertions).filter(isVariable);
    if (operands.length === 0 || operands.some((each) => isAmong(weakening.checked, each))) return false;
    return !this.uncheckedAt(path, span).some(({ arrival, role }) => role !== "remote" && arrival.distance === 1);
  }

  /** Outside input is worth a look wherever it comes. */
  #isClose(arrival: Arrival): boolean {
    if (!isWithinReach(arrival)) return false;
    return !this.#closeness().isCrowded(arrival) || this.#analysis.values.isGrave(arrival.source);
  }

  readonly #closeness = lazy(
    () => new Closeness(this.#analysis.comparison, [...this.#analysis.values.arrivals(), ...this.unchecked()]),
  );

  readonly #fed = lazy(() => {
    const { values } = this.#analysis;
    const close = [...values.arrivals(), ...this.unchecked()].filter((each) => this.#isClose(each) && !each.isRaised);
    const called = new Set(this.#openings().flatMap(({ effect, symbol }) => (effect === "called" ? symbol : [])));
    return new Set(close.map(({ value }) => values.flows.files.ownerOf(value)).filter((owner) => !called.has(owner)));
  });

  /** Input is new to a shell by any new way. To other lines it is if it is altered or unchecked, or if they had none. */
  #isNewInput({ source, value, distance, isGuess, isIndirect, isDiffuse, wasStored }: Arrival, span: Span): boolean {
    const { values } = this.#analysis;
    if (isGuess || isIndirect || !values.isGrave(source)) return false;
    const { path } = value.code.file;
    const sinks = values.flows.sinksOn(path, span);
    const injections = sinks.filter(({ kind }) => kind !== "assertion" && kind !== "copy");
    if (injections.some(({ operands }) => partsOf(operands).includes(value))) return true;
    // Past code in wide use or a field it is one input among many. Only a copy is still at its mercy.
    const isBlurred = (isDiffuse || wasStored) && distance >= CLOSE && !source.isNew;
    if (isBlurred && !sinks.some(({ kind }) => kind === "copy")) return false;
    return distance <= MAX_INPUT_DISTANCE && (!source.isNew || !this.#mayHaveHadInput(path, span.startLine));
  }

  #mayHaveHadInput(path: string, line: number): boolean {
    const { comparison } = this.#analysis;
    const former = comparison.formerPlace({ path, line });
    const operands = former && operandsOf(comparison.flows.base, former.path, spanOf(former.line));
    const before = operands && traceBack(comparison.flows.base, operands);
    return before !== undefined && (isOutside(before.kind) || before.isCut);
  }

  /** Whether the constants of the call by which it came keep control from the line. */
  #isRuledOut(arrival: Arrival, line: number): boolean {
    const edges = callBehind(arrival);
    return edges !== undefined && rulesOut(this.#analysis.values.flows, edges, line);
  }

  /** A new `state = IDLE` cannot fail `assert(state == IDLE)`, unless other values come to `state` too. */
  #meetsAssertion(arrival: Arrival, span: Span): boolean {
    const { value: store, isNew } = arrival.source;
    const constant = isNew && store.kind === "store" && store.from[0] ? constantOf(store.from[0]) : undefined;
    if (constant === undefined) return false;
    const { values } = this.#analysis;
    const [assertion] = values.flows.assertionsOn(arrival.value.code.file.path, span);
    if (!assertion || !isMetBy(assertion, store.name, constant)) return false;
    const isAlike = (given: Value): boolean => constantOf(given) === constant || isLoadOf(store.name, given);
    const isOther = ({ value: { kind, name, from } }: Arrival): boolean =>
      kind === "store" && name === store.name && !from.some(isAlike);
    return ![...values.arrivals()].some(isOther);
  }

  #unchecked(): Spread<Unchecked> {
    const { values } = this.#analysis;
    this.#spread ??= new Spread(
      values.flows,
      this.#openings().flatMap((opening) => this.#passedUncheckedBy(opening)),
      values,
    );
    return this.#spread;
  }

  /** The parameters to which the call under a lost guard gives what that guard checked. */
  #passedUncheckedBy(opening: Opening): Unchecked[] {
    const { edge, weakening, anchor } = opening;
    if (!edge || !weakening?.checked.size || edge.caller.kind === "element") return [];
    const { calls, files, admits } = this.#analysis.values.flows;
    const crossings = files
      .at(edge.path)
      .writtenOn(spanOf(edge.line))
      .flatMap((call) => (call.kind === "call" ? calls.crossingsFrom(call) : []))
      .filter(({ edges, callee }) => edges[0]?.callee === edge.callee && admits(callee.path));
    return crossings.flatMap((crossing) =>
      (calls.pairsOf(crossing) ?? []).flatMap(([value, at]): Unchecked | never[] => {
        const argument = crossing.call.from[at] as Value;
        const wasChecked = partsOf([argument]).some((part) => isAmong(weakening.checked, part));
        return wasChecked ? { value, anchor, opening, passed: { edges: crossing.edges, argument } } : [];
      }),
    );
  }
}

/**
 * What only decided another value has no step left for deciding whether a line runs. Nor does an old store under
 * fewer tests open it: `used += n` sent control both ways at `if (used == size) return;` before.
 */
function isTooFaintForGuard({ isIndirect, distance, source }: Arrival): boolean {
  return (isIndirect && distance === CLOSE) || (source.hasLostTest === true && source.value.kind === "store");
}

function isAmong(checked: ReadonlySet<string>, value: Value): boolean {
  return isVariable(value) && checked.has(value.name);
}
