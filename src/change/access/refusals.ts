// When a check's code turns away a request to one route, as a formula over tests that both sides number alike.
//
// A comparison with texts is one test for each text, and false for those that name other routes. So one more entry in
// a list of public paths changes the formula of that route alone.
import { conventionsOf } from "../../languages/registry.ts";
import type { Arrival } from "../../values/arrival.ts";
import type { Flows } from "../../values/flows.ts";
import { type Code, controlsOf, isPlainCondition, partsOf, plainSourceOf, type Value } from "../../values/value.ts";
import type { Side } from "../ancestry.ts";
import type { Differences } from "../values/differences.ts";
import type { Numbering } from "../values/numbering.ts";
import type { Numbers } from "../values/numbers.ts";
import { type Aspect, aspectOf, type Choice } from "./choices.ts";
import {
  answersForView,
  continuationsIn,
  errorPassedBy,
  isResponse,
  isReturned,
  raises,
  refuses,
  resultGivenBy,
  sendsRefusal,
} from "./exits.ts";
import { argumentsOf, catches, clauseOf, handlersAround, mayFail, mayRaise } from "./failures.ts";

/** In which runs of a routine each thing happens. */
export interface Outcomes {
  /** A failure leaves it. */
  raised: number;
  /** It returns a refusal, or sends one. */
  answered: number;
  /** Its result is true. */
  approved: number;
  /** It hands the request on. */
  continued: number;
  /** It comes to one of the values that were asked for. */
  marked: number;
}

interface Question {
  /** Whether the result counts as a yes or a no. */
  readonly isAsked?: boolean;
  readonly isMarked?: (value: Value) => boolean;
}

/** A walk through one routine, as far as it has come. */
interface Walk {
  readonly numbering: Numbering;
  readonly isAsked: boolean;
  readonly outcomes: Outcomes;
  /** The runs that have returned or raised. */
  ended: number;
  /** The runs that have gone to each handler. */
  readonly caught: Map<Value, number>;
}

export interface RefusalTerms {
  readonly differences: Differences;
  /** Where a changed value comes, at head. */
  arrivalAt(value: Value): Arrival | undefined;
  choiceAt(side: Side, test: Value): Choice | undefined;
  mayHold(aspect: Aspect | undefined, matcher: string, text: string): boolean;
}

/** A predicate that is called from deeper down counts as one test. */
const MAX_DEPTH = 3;

export class Refusals {
  /** The numbers of the tests that are no comparisons with texts. */
  readonly tests = new Set<number>();
  /** Those of the comparisons that can hold for the route. */
  readonly texts = new Set<number>();
  /** The routines that it has read. */
  readonly codes = new Set<Code>();
  /** Those that it has met at all, under whatever conditions. */
  readonly met = new Set<keyof Outcomes>();
  readonly #around: RefusalTerms;
  readonly #side: Side;
  readonly #flows: Flows;
  readonly #numbers: Numbers;
  /** The numbers of the calls that lead to the routine in hand. */
  readonly #calls: number[] = [];
  /** What the latest call of a helper gave each of its parameters. */
  readonly #arguments = new Map<Value, Value>();

  constructor(around: RefusalTerms, side: Side) {
    this.#around = around;
    this.#side = side;
    this.#flows = around.differences.flows[side];
    this.#numbers = around.differences.code.numbers;
  }

  of(code: Code, question: Question): Outcomes {
    return this.#in(this.#around.differences.code.numberings[this.#side].whole(code), question);
  }

  #in(numbering: Numbering, { isAsked = false, isMarked }: Question): Outcomes {
    const [always, never] = [this.#all([]), this.#any([])];
    const outcomes = { raised: never, answered: never, approved: never, continued: never, marked: never };
    const walk: Walk = { numbering, isAsked, outcomes, ended: never, caught: new Map() };
    const continuations = continuationsIn(numbering.code);
    this.codes.add(numbering.code);
    for (const value of numbering.code.values) {
      const [helper, given] = [numbering.inlined.get(value), resultGivenBy(value)];
      if (isMarked?.(value)) this.#note(walk, "marked", value, always);
      if (continuations.includes(value)) this.#continue(walk, value);
      else if (helper) this.#enter(walk, value, helper, isMarked);
      else if (raises(value)) this.#raise(walk, value, always);
      else if (sendsRefusal(value)) this.#note(walk, "answered", value, always);
      else if (mayRaise(this.#flows, value) || (mayFail(this.#flows, value) && handlersAround(value).length > 0))
        this.#fail(walk, value, this.#failureOf(numbering, value));
      if (given) this.#return(walk, value, given);
    }
    return outcomes;
  }

  #note(walk: Walk, outcome: keyof Outcomes, value: Value, when: number): void {
    if (when === this.#any([])) return;
    this.met.add(outcome);
    walk.outcomes[outcome] = this.#any([walk.outcomes[outcome], this.#all([this.#pathTo(walk, value), when])]);
  }

  #continue(walk: Walk, call: Value): void {
    const error = errorPassedBy(call);
    const isMade = error?.kind === "call" || error?.name === "object";
    const fails = isMade ? this.#all([]) : error ? this.#formulaOf(walk.numbering, error) : this.#any([]);
    this.#note(walk, "answered", call, fails);
    this.#note(walk, "continued", call, this.#numbers.not(fails));
  }

  #enter(walk: Walk, call: Value, helper: Numbering, isMarked?: (value: Value) => boolean): void {
    this.#bind(call);
    const inner = this.#in(helper, { isMarked });
    this.#note(walk, "marked", call, inner.marked);
    this.#note(walk, "continued", call, inner.continued);
    if (isReturned(call) || helper.code.values.some(sendsRefusal)) this.#note(walk, "answered", call, inner.answered);
    const failing =
      handlersAround(call).length > 0 ? helper.code.values.filter((one) => mayFail(this.#flows, one)) : [];
    const unguarded = failing.filter((one) => handlersAround(one).length === 0);
    const inside: Walk = { ...walk, numbering: helper, ended: this.#any([]) };
    const failures = unguarded.map((one) => this.#all([this.#pathTo(inside, one), this.#failureOf(helper, one)]));
    this.#fail(walk, call, this.#any([inner.raised, ...failures]));
  }

  #return(walk: Walk, exit: Value, given: Value): void {
    const isAnswer = refuses(given) || (answersForView(exit.code) && isResponse(given));
    const isRefusal = isAnswer && !walk.numbering.inlined.has(plainSourceOf(given));
    if (isRefusal) this.#note(walk, "answered", exit, this.#all([]));
    if (walk.isAsked)
      this.#note(walk, "approved", exit, isRefusal ? this.#all([]) : this.#formulaOf(walk.numbering, given));
    walk.ended = this.#any([walk.ended, this.#pathTo(walk, exit)]);
  }

  /** It goes to the first handler that catches it. */
  #raise(walk: Walk, raise: Value, when: number): void {
    const handlers = handlersAround(raise).flat();
    const handler = handlers.find((one) => catches(clauseOf(this.#flows, one), raise));
    const path = this.#all([this.#pathTo(walk, raise), when]);
    if (handler) walk.caught.set(handler, this.#any([this.#caughtBy(walk, handler), path]));
    else {
      this.#note(walk, "raised", raise, when);
      walk.ended = this.#any([walk.ended, path]);
    }
  }

  /** What a call raises is not known, so which of several handlers takes it is a test of its own. */
  #fail(walk: Walk, call: Value, when: number): void {
    if (when === this.#any([])) return;
    const [handlers] = handlersAround(call);
    if (!handlers) {
      this.#raise(walk, call, when);
      return;
    }
    let rest = this.#all([this.#pathTo(walk, call), when]);
    for (const handler of handlers) {
      const isLast = handler === handlers.at(-1);
      const takes = isLast ? this.#all([]) : this.#numbers.of(clauseOf(this.#flows, handler).join(" "));
      walk.caught.set(handler, this.#any([this.#caughtBy(walk, handler), this.#all([rest, takes])]));
      rest = this.#all([rest, this.#numbers.not(takes)]);
    }
  }

  #caughtBy({ caught }: Walk, handler: Value): number {
    return caught.get(handler) ?? this.#any([]);
  }

  /** Its conditions hold, no exit came before, and nothing has failed so far in a `try` around it. */
  #pathTo(walk: Walk, value: Value): number {
    const { numbering } = walk;
    const own = [...controlsOf(value)].flatMap((control) => {
      if (control.name === "handler") return this.#caughtBy(walk, control);
      if (control.name === "assertion") return [];
      if (!isPlainCondition(control)) return followsJump(control) ? this.#test("stays", numbering.of(control)) : [];
      const formula = this.#formulaOf(numbering, control.from[0] as Value);
      return control.node.isNegated ? this.#numbers.not(formula) : formula;
    });
    const diverted = handlersAround(value).flatMap((handlers) => handlers.map((one) => this.#caughtBy(walk, one)));
    return this.#all([...own, this.#numbers.not(this.#any([walk.ended, ...diverted]))]);
  }

  /** A call is known by its callee and its switches. Each argument is one more way to fail, so a new one loses none. */
  #failureOf(numbering: Numbering, call: Value): number {
    const numbers = this.#numbers;
    const { terms } = this.#around.differences.code.numberings[this.#side];
    const given = argumentsOf(call).map(({ key, value, role }) => {
      const inputs = role === "examined" ? [] : [this.#isChanged(value) ? 0 : numbering.of(value)];
      return { role, number: numbers.of(`argument ${key}`, inputs) };
    });
    const switches = given.flatMap(({ role, number }) => (role === "switch" ? number : []));
    const callee = numbers.of(`callee ${terms.sharedName(call)}`, switches.sort());
    const ways = given.map(({ number }) => numbers.of("rejects", [callee, number]));
    return this.#any([callee, ...ways].map((way) => this.#test("fails", way)));
  }

  #formulaOf(numbering: Numbering, written: Value): number {
    const numbers = this.#numbers;
    const value = plainSourceOf(written);
    const { kind, name, from } = value;
    if (kind === "literal") return numbering.of(value);
    if (kind === "operation" && name === "element") return this.#all([]);
    if (kind === "operation" && /^(?:and|or|not)$/.test(name))
      return numbers.operation(
        name,
        from.map((operand) => this.#formulaOf(numbering, operand)),
      );
    const choice = this.#around.choiceAt(this.#side, value);
    if (choice) return this.#chosen(numbering, choice);
    const [tested, none] = kind === "operation" && name === "is" ? from.map(plainSourceOf) : [];
    if (tested && none?.name === "None" && this.#predicateAt(tested))
      return numbers.not(this.#formulaOf(numbering, tested));
    const predicate = this.#calls.length < MAX_DEPTH ? this.#predicateAt(value) : undefined;
    if (!predicate) return this.#asChanged(value, numbering.of(value));
    this.#bind(value);
    // A new helper's tests are numbered as the caller's were.
    const inlined = numbering.inlined.get(value);
    if (inlined) return this.#in(inlined, { isAsked: true }).approved;
    this.#calls.push(numbering.of(value));
    const { approved } = this.of(predicate, { isAsked: true });
    this.#calls.pop();
    return approved;
  }

  /** An entry that is computed may be any text. */
  #chosen(numbering: Numbering, { subject, texts, computed, matcher }: Choice): number {
    const numberOf = (part: Value): number => (this.#isChanged(part) ? 0 : numbering.of(part));
    const compared = [...this.#calls, numberOf(subject)];
    const aspect = aspectOf(subject, this.#arguments);
    const possible = texts.filter((text) => this.#around.mayHold(aspect, matcher, text));
    const tests = [
      ...possible.map((text) => this.#numbers.of(`is ${matcher} ${text}`, compared)),
      ...computed.flatMap(({ entry, literals }) =>
        ["", ...literals].map((literal) =>
          this.#numbers.of(`is ${matcher} made of ${literal}`, [...compared, numberOf(entry)]),
        ),
      ),
    ];
    for (const test of tests) this.texts.add(test);
    return this.#any(tests);
  }

  #bind(call: Value): void {
    const { transfers, calls } = this.#flows;
    for (const crossing of transfers.crossingsOf(call))
      for (const [parameter, at] of calls.pairsOf(crossing) ?? [])
        this.#arguments.set(parameter, call.from[at] as Value);
  }

  /** The one function of ours that a call runs, if it only answers yes or no, or else with a refusal or nothing. */
  #predicateAt(call: Value): Code | undefined {
    const { transfers, files } = this.#flows;
    const [crossing, other] = call.kind === "call" ? transfers.crossingsOf(call) : [];
    const code = crossing && !other ? files.codeOf(crossing.callee) : undefined;
    const isAnswer = (given: Value): boolean =>
      /^(?:and|or|not|in|is|[=!]==?|[<>]=?|true|false|none|undefined)$/i.test(given.name) ||
      refuses(given) ||
      !!this.#around.choiceAt(this.#side, given);
    const results = code?.values.flatMap((value) => resultGivenBy(value) ?? []) ?? [];
    return results.length > 0 && results.map(plainSourceOf).every(isAnswer) ? code : undefined;
  }

  /** A test of a changed flag or constant holds in more runs than it did, in fewer, or in others. */
  #asChanged(test: Value, number: number): number {
    const numbers = this.#numbers;
    const own = this.#test("holds", number);
    if (!this.#isChanged(test)) return own;
    const { turn } = this.#around.arrivalAt(test) ?? {};
    const { falsy } = conventionsOf(test.code.file.path).lexicon.literals;
    const way = typeof turn === "object" ? !falsy.test(turn.now) : turn;
    const fresh = numbers.of("changed", [own]);
    return way === true ? this.#any([own, fresh]) : way === false ? this.#all([own, fresh]) : fresh;
  }

  /** Whether a flag, or something that the program is set up with, comes to it changed. */
  #isChanged(test: Value): boolean {
    const arrivals = this.#side === "head" ? partsOf([test]).flatMap((part) => this.#around.arrivalAt(part) ?? []) : [];
    return arrivals.some(({ hop, turn, source: { value, passed } }) => {
      const given = passed?.argument ?? (value.kind === "store" ? value : undefined);
      const isSetUp = given && (given.code.line === 0 || /^(?:list|tuple|set|array)$/.test(given.name));
      return hop && (turn !== undefined || isSetUp);
    });
  }

  /** Within a predicate, a test is of the arguments of one call. */
  #test(role: string, number: number): number {
    const numbers = this.#numbers;
    const test = role === "holds" && this.#calls.length === 0 ? number : numbers.of(role, [...this.#calls, number]);
    for (const each of numbers.testsIn(test)) this.tests.add(each);
    return test;
  }

  #all(formulas: readonly number[]): number {
    return this.#numbers.operation("and", formulas);
  }

  #any(formulas: readonly number[]): number {
    return this.#numbers.operation("or", formulas);
  }
}

/** Whether some exits may have left only a loop's round or a callback, which no result or raise then shows. */
function followsJump(exits: Value): boolean {
  const isInLoop = [...controlsOf(exits)].some(({ from }) => from[0]?.name === "element");
  return (
    isInLoop || exits.code.values.some(({ name, startLine }) => name === "callback" && startLine <= exits.startLine)
  );
}
