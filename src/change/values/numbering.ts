// Value numbering across a change: two values, of either side, get one number if they are computed alike.
//
// A local stands for its value, and a helper or a constant that only one side has for its body. So renaming, extracting
// and inlining change no number.

import { Opaque, Passed } from "../../languages/flow/nodes.ts";
import { conventionsOf } from "../../languages/registry.ts";
import { groupBy } from "../../support/collections.ts";
import { makesFailure } from "../../values/constants.ts";
import type { Flows } from "../../values/flows.ts";
import {
  type Code,
  controlsOf,
  controlsOfAll,
  hasReceiver,
  isCase,
  isPlainCondition,
  listedIn,
  plainSourceOf,
  type Value,
} from "../../values/value.ts";
import { type Numbers, sorted } from "./numbers.ts";

/** What numbering needs to know of one side. */
export interface Terms {
  readonly flows: Flows;
  /** What the other side calls a function, a variable or a parameter. */
  sharedName(value: Value): string;
  /** Whether only this side has it. */
  isHelper(code: Code): boolean;
  /** The value of a constant that only this side has. */
  constantNamed(name: string): Value | undefined;
  /** Whether a call could be of such a helper. It spares looking at the others. */
  namesHelper(call: Value): boolean;
  /** Whether it is the entry of an initializer for a field that only this side has, which no untouched line reads. */
  setsOwnField(entry: Value): boolean;
  /** The positions of a call's arguments for parameters that only this side has. What they alter is found in the callee. */
  ownArgumentsOf(call: Value): readonly number[];
  /** Whether it gives a constant to a local that had no value there. */
  isNewInitializer(assignment: Value): boolean;
}

const UNSET = `opaque ${Opaque.unset}`;

/** Past these bounds a helper counts as new code. */
const MAX_DEPTH = 4;
const MAX_INLINED = 64;

/** The numbers of one routine's values: by itself, or as a helper that one call enters. */
export class Numbering {
  readonly code: Code;
  readonly entry: { readonly call: Value; readonly from: Numbering } | undefined;
  /** The helpers that it calls. */
  readonly inlined = new Map<Value, Numbering>();
  readonly #all: Numberings;
  readonly #numbers = new Map<Value, number>();
  readonly #depth: number;

  constructor(all: Numberings, code: Code, entry?: Numbering["entry"], given: ReadonlyMap<Value, number> = new Map()) {
    this.#all = all;
    this.code = code;
    this.entry = entry;
    this.#depth = entry ? entry.from.#depth + 1 : 0;
    // A loop's head follows from later values, so it takes a second round to tell two loops apart.
    const isHead = ({ kind, node }: Value): boolean => kind === "merge" && !node.gates && node.from.length > 1;
    for (const value of code.values.some(isHead) ? [...code.values, ...code.values] : code.values) {
      const number = given.get(value) ?? this.#compute(value);
      this.#numbers.set(value, number);
      if (/^(?:literal|load|operation)$/.test(value.kind)) all.numbers.noteConstant(number, value);
    }
  }

  /** The routine that it is a part of, through any helpers. */
  get root(): Numbering {
    return this.entry?.from.root ?? this;
  }

  of(value: Value): number {
    if (value.code === this.code) return this.#numbers.get(value) ?? 0;
    return this.entry?.from.code === value.code ? this.entry.from.of(value) : this.#all.of(value.code).of(value);
  }

  /** What the conditions that lead to some values test, within this routine and in the callers that it is a part of. */
  testsBefore(values: readonly Value[]): Set<number> {
    const own = [...controlsOfAll(values)].flatMap((control) =>
      control.name === "assertion" ? [] : this.#all.numbers.testsIn(this.of(control)),
    );
    return new Set([...own, ...(this.entry?.from.testsBefore([this.entry.call]) ?? [])]);
  }

  /** What a condition says of the runs that pass it. */
  signed(condition: Value): number {
    return condition.node.isNegated ? this.#all.numbers.not(this.of(condition)) : this.of(condition);
  }

  /** When a value is computed. Undefined below a handler or nested exits. */
  readonly pathTo = this.pathsBy(() => true);

  /** As `pathTo`, by those branches and exits that count. Paths share what they have in common. */
  pathsBy(counts: (condition: Value) => boolean): (value: Value) => number | undefined {
    const known = new Map<Value, number | undefined>();
    return (value) => {
      const { numbers } = this.#all;
      const unknown: Value[] = [];
      let { control } = value;
      for (; control && !known.has(control); control = control.control) unknown.push(control);
      let path = control ? known.get(control) : numbers.operation("and", []);
      for (const each of unknown.reverse()) {
        if (each.name !== "assertion" && counts(each))
          path = isPlainCondition(each) ? numbers.joined("and", [path, this.signed(each)]) : undefined;
        known.set(each, path);
      }
      return path;
    };
  }

  /** An alternative that lies in a branch on one of these tests, and when that branch is taken. */
  #choiceAmong(alternatives: readonly Value[], tested: readonly Value[]): { taken: number; when: number } | undefined {
    const [first] = tested;
    for (const alternative of first && alternatives.length === 2 ? alternatives : []) {
      for (const control of controlsOf(alternative)) {
        if (isPlainCondition(control) && tested.includes(control.from[0] as Value))
          return { taken: this.of(alternative), when: this.signed(control) };
        if (control === first?.control) break;
      }
    }
    return undefined;
  }

  /** A helper that calls itself is inlined once: its lines are those of one function at the other side. */
  #isWithin(code: Code): boolean {
    if (this.code === code) return true;
    return this.entry ? this.entry.from.#isWithin(code) : false;
  }

  #compute(value: Value): number {
    const { numbers, terms } = this.#all;
    const { kind, name, node } = value;
    const inputs = kind === "operation" ? value.from.filter((input) => !terms.setsOwnField(input)) : value.from;
    const from = inputs.map((input) => this.of(input));
    switch (kind) {
      case "assign":
        return terms.isNewInitializer(value) ? numbers.of(UNSET) : (from[0] ?? numbers.of("nothing"));
      case "read":
      case "store":
      case "emit":
        return from[0] ?? numbers.of("nothing");
      case "result":
        return name === "yield" ? numbers.of(name, from) : (from[0] ?? numbers.of("nothing"));
      // A caller tells exceptions apart by their class, not by their message.
      case "raise":
        return numbers.of(`raise ${value.from[0] && terms.sharedName(value.from[0])}`);
      case "output":
        return from[1] === numbers.of(UNSET) || (node.isSure && terms.flows.transfers.writes(value))
          ? numbers.of("output", from)
          : (from[1] as number);
      case "merge":
        // In the first round, what comes back to a loop's head has no number yet.
        return (
          this.#asChainOfIfs(value) ??
          numbers.merge(
            from.filter((number) => number > 0),
            value.inputs.slice(from.length).map((gate) => this.of(gate)),
            this.#choiceAmong(value.from, value.inputs.slice(from.length).map(testedBy)),
          )
        );
      case "condition":
        return name === "handler"
          ? numbers.of(name)
          : from.length === 1
            ? (from[0] as number)
            : numbers.operation("or", from);
      case "operation":
        return (
          (value.from.some(isMerged) ? undefined : numbers.fold(name, from)) ??
          this.#membership(value, from) ??
          this.#comparisonWithZero(value, name, from) ??
          (joinsTruths(value)
            ? numbers.operation(
                name,
                from.map((test) => numbers.withoutDoubleNegation(test)),
              )
            : numbers.operation(name, from, name === "or"))
        );
      case "literal":
        return numbers.literal(terms.sharedName(value), value);
      case "parameter":
        return numbers.of(`${kind} ${terms.sharedName(value)}`);
      case "load": {
        const loaded = this.#all.constantNamed(name) ?? numbers.of(`load ${terms.sharedName(value)}`, from);
        return node.isOptional ? numbers.operation("and", [...from, loaded]) : loaded;
      }
      case "call":
        return this.#inline(value, from) ?? this.#call(value, from);
      default:
        return numbers.of(`${kind} ${name}`, from);
    }
  }

  /** `x in (a, b)` is `x == a or x == b`, as is `case a: case b:`. A last `default` is none of the other labels. */
  #membership(test: Value, [subject = 0]: readonly number[]): number | undefined {
    const { numbers } = this.#all;
    const { name, from, inputs } = test;
    const equalityWith = (item: Value): number => {
      const operands = [subject, this.of(item)];
      return this.#comparisonWithZero(test, "==", operands) ?? numbers.operation("==", operands);
    };
    const [labels, isDefault] = [inputs[from.length], name === "default"];
    // Numbered before the tests within their cases, the labels would make the diagrams grow exponentially.
    if (labels?.users.at(-1) === test) numbers.markAsExclusive(labels.from.map(equalityWith));
    else if (isDefault) return undefined;
    const items = isDefault
      ? labels?.from.filter((label) => !from.includes(label))
      : labels
        ? from.slice(1)
        : listedIn(test);
    const any =
      items &&
      (items.length === 1 ? equalityWith(items[0] as Value) : numbers.operation("or", items.map(equalityWith)));
    return any && isDefault ? numbers.not(any) : any;
  }

  /** Where each case of a switch but one gives a variable its own value, it holds what `if` and `else if` would give it. */
  #asChainOfIfs({ from, inputs }: Value): number | undefined {
    const gates = inputs.slice(from.length);
    if (from.length < 3 || gates.length === 0 || !gates.every(isCase)) return undefined;
    const arms = groupBy(from, ({ control }) =>
      control?.from[0]?.name === "case" && gates.includes(control) ? control : undefined,
    );
    const [rest, ...others] = arms.get(undefined) ?? [];
    if (!rest || others.length > 0 || arms.size < from.length) return undefined;
    const cases = from.filter((value) => value !== rest).sort((a, b) => b.startLine - a.startLine);
    return cases.reduce((otherwise, value) => {
      const [taken, when] = [this.of(value), this.of(value.control as Value)];
      return this.#all.numbers.merge([taken, otherwise], [when], { taken, when });
    }, this.of(rest));
  }

  /** Where only zeros are false, `p == NULL` is `!p`. No count is negative, so `size() > 0` is `size() != 0`. */
  #comparisonWithZero(
    { from: [left], code }: Value,
    name: string,
    [first = 0, second]: readonly number[],
  ): number | undefined {
    const { numbers } = this.#all;
    const { zeros, emptiness } = conventionsOf(code.file.path).lexicon;
    // A C struct's `size` may be a signed field.
    const isCount =
      !left?.node.isOptional && left?.name === emptiness?.count && left?.kind === (emptiness?.test ? "call" : "load");
    // Only to an order does the sign matter.
    const isWithZero = second === numbers.of("literal 0") || (name !== ">" && second === numbers.of("literal 0u"));
    if ((zeros.length === 0 && !isCount) || !isWithZero) return undefined;
    const isZero = numbers.not(first);
    if (name === "==") return isZero;
    return name === "!=" || (name === ">" && isCount) ? numbers.not(isZero) : undefined;
  }

  /** Keywords may stand in any order. */
  #call(call: Value, from: readonly number[]): number {
    const { numbers, terms } = this.#all;
    const keys = call.node.keys ?? [];
    const isKeyword = (key = ""): boolean => !Object.values<string>(Passed).includes(key);
    const own = terms.ownArgumentsOf(call);
    const named = from.flatMap((number, at) =>
      isKeyword(keys[at]) && !own.includes(at) ? numbers.of(`keyword ${keys[at]}`, [number]) : [],
    );
    const placed = from.filter((_, at) => !isKeyword(keys[at]) && !own.includes(at));
    const name = callsCopy(call) ? "" : terms.sharedName(call);
    const { emptiness } = conventionsOf(call.code.file.path).lexicon;
    if (name === emptiness?.test && from.length === 1) return numbers.not(numbers.of(`call ${emptiness.count}`, from));
    const number = numbers.of(`call ${name}`, [...placed, ...sorted(named)]);
    if (makesFailure(call)) numbers.markAsFailure(number, name);
    return number;
  }

  #inline(call: Value, from: readonly number[]): number | undefined {
    const { numbers, terms } = this.#all;
    const { files, calls, transfers } = terms.flows;
    const [crossing, ...others] = this.#depth < MAX_DEPTH && terms.namesHelper(call) ? transfers.crossingsOf(call) : [];
    const code = crossing && others.length === 0 ? files.codeOf(crossing.callee) : undefined;
    if (!crossing || !code || !terms.isHelper(code) || this.#isWithin(code) || !this.#all.mayInline(code))
      return undefined;
    const given = new Map(calls.pairsOf(crossing)?.map(([parameter, at]) => [parameter, from[at] as number]));
    // The fields that it reads are those of the call's object, so `file.getSize()` is `file.size`.
    const isOnObject = hasReceiver(call);
    for (const load of isOnObject ? terms.flows.receiverLoadsOf(crossing) : [])
      given.set(load, numbers.of(`load ${terms.sharedName(load)}`, from.slice(0, 1)));
    const helper = new Numbering(this.#all, code, { call, from: this }, given);
    this.inlined.set(call, helper);
    const results = code.values.filter(({ kind }) => kind === "result");
    const gates = results.flatMap(({ control }) => (control && control.name !== "assertion" ? helper.of(control) : []));
    return results.length === 0
      ? undefined
      : numbers.merge(
          results.map((result) => helper.of(result)),
          gates,
          helper.#choiceAmong(
            results,
            results.flatMap(({ control }) => (control ? testedBy(control) : [])),
          ),
        );
  }
}

/** Those of one side. */
export class Numberings {
  readonly numbers: Numbers;
  readonly terms: Terms;
  readonly #own = new Map<Code, Numbering | undefined>();
  readonly #inlined = new Map<Code, number>();

  constructor(numbers: Numbers, terms: Terms) {
    this.numbers = numbers;
    this.terms = terms;
  }

  /** A top level that calls a helper whose default it computes meets itself. It then has no numbers yet. */
  of(code: Code): Pick<Numbering, "of"> {
    return this.#own.has(code) ? (this.#own.get(code) ?? { of: () => 0 }) : this.whole(code);
  }

  whole(code: Code): Numbering {
    const known = this.#own.get(code);
    if (known) return known;
    this.#own.set(code, undefined);
    const numbering = new Numbering(this, code);
    this.#own.set(code, numbering);
    return numbering;
  }

  constantNamed(name: string): number | undefined {
    const store = this.terms.constantNamed(name);
    const [value] = store?.from ?? [];
    return value?.kind === "literal"
      ? this.numbers.literal(value.name, value)
      : store && (this.of(store.code).of(store) || undefined);
  }

  mayInline(code: Code): boolean {
    const count = (this.#inlined.get(code) ?? 0) + 1;
    this.#inlined.set(code, count);
    return count <= MAX_INLINED;
  }

  wasInlined(code: Code): boolean {
    return this.#inlined.has(code);
  }
}

/** After `read = stream.read`, the name of the local says nothing more. It does of a function that is defined there. */
function callsCopy({ from: [callee], node }: Value): boolean {
  if (callee?.kind !== "read" || node.keys?.[0] !== Passed.asCallee) return false;
  return /^(?:load|parameter|call)$/.test(plainSourceOf(callee).kind);
}

/** Where more than zeros are false, `given or fallback` is one of its operands instead, and their order says which. */
function joinsTruths({ name, code }: Value): boolean {
  return name === "not" || (/^(?:and|or)$/.test(name) && conventionsOf(code.file.path).lexicon.zeros.length > 0);
}

/** In the first round, a loop's counter has the number of its first value alone. */
function isMerged(value: Value): boolean {
  return plainSourceOf(value).kind === "merge";
}

function testedBy(gate: Value): Value {
  return (gate.kind === "condition" && gate.from[0]) || gate;
}
