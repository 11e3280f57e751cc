// When a check's code turns away a request to one route, as a formula over tests that both sides number alike.
//
// A comparison with texts is one test for each text, and false for those that name other routes. So one more entry in
// a list of public paths changes the formula of that route alone.
import { conventionsOf } from "../../languages/registry.ts";
import type { Arrival } from "../../values/arrival.ts";
import { type Code, controlsOf, partsOf, plainSourceOf, type Value } from "../../values/value.ts";
import type { Side } from "../ancestry.ts";
import type { Differences } from "../values/differences.ts";
import type { Numbering } from "../values/numbering.ts";
import type { Choice } from "./choices.ts";

/** What counts as a refusal: an exit or a report of one, also a false result, or else coming to these values. */
export type Refusing = "exits" | "results" | ((value: Value) => boolean);

export interface RefusalTerms {
  readonly differences: Differences;
  /** Where a changed value comes, at head. */
  arrivalAt(value: Value): Arrival | undefined;
  choiceAt(side: Side, test: Value): Choice | undefined;
  mayHold(choice: Choice, text: string): boolean;
}

const REFUSAL =
  /(?<!\d)40[13](?!\d)|forbidden|unauthori[sz]ed|denied|notauthenticated|authenticationfailed|redirect(?:response|_to_login)?$/i;
/** A predicate that is called from deeper down counts as one test. */
const MAX_DEPTH = 3;

export class Refusals {
  /** The numbers of the tests that are no comparisons with texts. */
  readonly tests = new Set<number>();
  /** Those of the comparisons that can hold for the route. */
  readonly texts = new Set<number>();
  /** The routines that it has read. */
  readonly codes = new Set<Code>();
  /** Whether it has met a refusal at all. */
  hasAny = false;
  readonly #around: RefusalTerms;
  readonly #side: Side;
  /** The numbers of the calls that lead to the routine in hand. */
  readonly #calls: number[] = [];

  constructor(around: RefusalTerms, side: Side) {
    this.#around = around;
    this.#side = side;
  }

  of(code: Code, refusing: Refusing): number {
    return this.#in(this.#around.differences.code.numberings[this.#side].whole(code), refusing);
  }

  /** The first exit whose branches are all taken decides. */
  #in(numbering: Numbering, refusing: Refusing): number {
    const { numbers } = this.#around.differences.code;
    const [always, never] = [this.#all([]), this.#any([])];
    this.codes.add(numbering.code);
    return numbering.code.values.reduceRight((otherwise, value) => {
      const helper = numbering.inlined.get(value);
      const given = resultGivenBy(value);
      const isRefusal =
        typeof refusing === "function"
          ? refusing(value)
          : value.kind === "raise" || ((given || value.node.isStatement) && refuses(given ?? value));
      if (!isRefusal && !given && !helper) return otherwise;
      this.hasAny ||= isRefusal || refusing === "results";
      const taken = this.#pathTo(numbering, value);
      if (isRefusal || (helper && !given)) {
        const inner = isRefusal || !helper ? always : this.#in(helper, refusing === "results" ? "exits" : refusing);
        return this.#any([this.#all([taken, inner]), otherwise]);
      }
      const answer = given && refusing === "results" ? numbers.not(this.#formulaOf(numbering, given)) : never;
      return this.#any([this.#all([taken, answer]), this.#all([numbers.not(taken), otherwise])]);
    }, never);
  }

  /** Its branches are taken, and nothing fails in the `try` around it. */
  #pathTo(numbering: Numbering, value: Value): number {
    const { numbers } = this.#around.differences.code;
    const own = [...controlsOf(value)].flatMap((control) => {
      if (control.name === "handler") return this.#failureOf(numbering, control);
      if (control.name !== "branch") return [];
      const formula = this.#formulaOf(numbering, control.from[0] as Value);
      return control.node.isNegated ? numbers.not(formula) : formula;
    });
    const isAround = ({ kind, name, from: [first], startLine }: Value): boolean =>
      kind === "condition" &&
      name === "handler" &&
      !!first &&
      first.startLine <= value.startLine &&
      value.endLine < startLine;
    const sound = numbering.code.values.filter(isAround).map((one) => numbers.not(this.#failureOf(numbering, one)));
    return this.#all([...own, ...sound]);
  }

  /** One of the calls fails that give or check something. A library's call that stands alone only reports. */
  #failureOf(numbering: Numbering, handler: Value): number {
    const { calls } = this.#around.differences.flows[this.#side];
    const counts = (call: Value): boolean =>
      call.kind === "call" &&
      call.users.every(({ kind }) => kind !== "call" && kind !== "raise") &&
      (!call.node.isStatement || calls.edgesOf(call).length > 0 || /verif|valid|check|decode|auth/i.test(call.name));
    return this.#any(handler.from.filter(counts).map((call) => this.#test("fails", numbering.of(call))));
  }

  #formulaOf(numbering: Numbering, written: Value): number {
    const around = this.#around;
    const { numbers, numberings } = around.differences.code;
    const value = plainSourceOf(written);
    const { kind, name, from } = value;
    if (kind === "literal") return numbering.of(value);
    if (kind === "operation" && name === "element") return this.#all([]);
    if (kind === "operation" && /^(?:and|or|not)$/.test(name))
      return numbers.operation(
        name,
        from.map((operand) => this.#formulaOf(numbering, operand)),
      );
    const choice = around.choiceAt(this.#side, value);
    if (choice) {
      const subject = choice.subject.map((part) => (this.#isChanged(part) ? 0 : numbering.of(part))).sort();
      const texts = choice.texts.filter((text) => around.mayHold(choice, text));
      const tests = texts.map((text) => numbers.of(`is ${choice.matcher} ${text}`, [...this.#calls, ...subject]));
      for (const test of tests) this.texts.add(test);
      return this.#any(tests);
    }
    const inlined = numbering.inlined.get(value);
    const predicate = this.#calls.length < MAX_DEPTH ? this.#predicateAt(value) : undefined;
    if (!predicate) return this.#asChanged(value, numbering.of(value));
    // A new helper's tests are numbered as the caller's were.
    if (inlined) return numbers.not(this.#in(inlined, "results"));
    this.#calls.push(numbering.of(value));
    const refusal = this.#in(numberings[this.#side].whole(predicate), "results");
    this.#calls.pop();
    return numbers.not(refusal);
  }

  /** The one function of ours that a call runs, if it only answers yes or no. */
  #predicateAt(call: Value): Code | undefined {
    const { transfers, files } = this.#around.differences.flows[this.#side];
    const [crossing, other] = call.kind === "call" ? transfers.crossingsOf(call) : [];
    const code = crossing && !other ? files.codeOf(crossing.callee) : undefined;
    const isAnswer = (given: Value): boolean =>
      /^(?:and|or|not|in|is|[=!]==?|[<>]=?|true|false)$/i.test(given.name) ||
      !!this.#around.choiceAt(this.#side, given);
    const results = code?.values.flatMap((value) => resultGivenBy(value) ?? []) ?? [];
    return results.length > 0 && results.map(plainSourceOf).every(isAnswer) ? code : undefined;
  }

  /** A test of a changed flag or constant holds in more runs than it did, in fewer, or in others. */
  #asChanged(test: Value, number: number): number {
    const { numbers } = this.#around.differences.code;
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
    const { numbers } = this.#around.differences.code;
    const test = role === "holds" && this.#calls.length === 0 ? number : numbers.of(role, [...this.#calls, number]);
    for (const each of numbers.testsIn(test)) this.tests.add(each);
    return test;
  }

  #all(formulas: readonly number[]): number {
    return this.#around.differences.code.numbers.operation("and", formulas);
  }

  #any(formulas: readonly number[]): number {
    return this.#around.differences.code.numbers.operation("or", formulas);
  }
}

/** What a result gives. Of `return a if c else b`, each arm is an exit of its own. */
function resultGivenBy(value: Value): Value | undefined {
  const isSelection = ({ kind, name }: Value): boolean => kind === "merge" && name === "";
  const [given] = value.kind === "result" ? value.from : [];
  if (given) return isSelection(given) ? undefined : given;
  const [user] = value.users;
  return user && isSelection(user) && user.from.includes(value) && user.users[0]?.kind === "result" ? value : undefined;
}

export function refuses(value: Value): boolean {
  const isWord = ({ kind, name }: Value): boolean =>
    /^(?:call|load|literal)$/.test(kind) && name[0] !== '"' && REFUSAL.test(name);
  return partsOf([value, ...value.from].map(plainSourceOf)).some(isWord);
}
