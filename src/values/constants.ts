// The branches that a constant cannot take.
//
// A new `return -1` does not get past the caller's `if (size < 0) return;`.

import { conventionsOf } from "../languages/registry.ts";
import { isPlainCondition, partsOf, plainSourceOf, type Value } from "./value.ts";

/** A status code's value is not looked up. One named for a failure is taken to be negative, and never `OK`. */
const FAILURE = /(?:^|_)(?:ERR(?:OR)?|FAIL(?:ED|URE)?|INVALID|BAD|E(?:INVAL|NO[A-Z]+|IO|AGAIN|BUSY|FAULT|PERM))(?:_|$)/;
const SOME_FAILURE = "a failure";
const SUCCESS = /(?:^|_)(?:OK|SUCCESS)$/;
/** `NO_ERROR` and `ERR_NONE` name a failure only to deny it. */
const DENIAL = /(?:^|_)(?:NO_(?:ERR|FAIL)|NONE$)/;

/** Whether an assertion holds when a field or a global is that constant. */
export function isMetBy({ from: [tested] }: Value, variable: string, constant: string): boolean {
  const loads = partsOf(tested ? [tested] : []).filter(({ kind, name }) => kind === "load" && name === variable);
  // The fields of two objects need not both hold it.
  const isOfOne = new Set(loads.map(({ from }) => from[0]?.name)).size === 1;
  return isOfOne && truthOf(tested as Value, new Map(loads.map((load) => [load, constant]))) === true;
}

/** The constant that a function gives. To pass on what was just found to be negative is to give a failure. */
export function constantGivenBy(result: Value): string | undefined {
  const [given] = result.kind === "result" ? result.from : [];
  const isRuledOut = (constant: string): boolean =>
    !!given && !!result.control && fails(result.control, new Map([[plainSourceOf(given), constant]]));
  return (
    (given && constantOf(given)) ??
    (isRuledOut("0") && isRuledOut("1") && !isRuledOut(SOME_FAILURE) ? SOME_FAILURE : undefined)
  );
}

/** Whether a test is true if that value in it is that constant. Undefined where that does not decide it. */
export function truthIf(test: Value, holder?: Value, constant?: string): boolean | undefined {
  return truthOf(test, new Map(holder ? [[plainSourceOf(holder), constant]] : []));
}

/** A call that is named for a failure and given a message: `invalid("too deep")`, `Status::IOError("no such file")`. */
export function makesFailure(call: Value): boolean {
  const words = call.name.replace(/(?<=[a-z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])/g, "_").toUpperCase();
  const isMessage = ({ kind, name }: Value): boolean => kind === "literal" && /^\w?["'`].* /.test(name);
  return asResult(words) === SOME_FAILURE && partsOf(call.from).some(isMessage);
}

/** That one value of a function is some constant, and what follows from that. */
export class Assumption {
  readonly constant: string;
  readonly #given: Given;
  readonly #isExcluded = new Map<Value, boolean>();

  constructor(holder: Value, constant: string) {
    this.constant = constant;
    this.#given = new Map([[plainSourceOf(holder), asResult(constant)]]);
  }

  /** Whether it is that same value, as read or assigned. */
  holdsFor(value: Value): boolean {
    return this.#given.has(plainSourceOf(value));
  }

  /** Where paths join, the variable still holds the constant on the path that it came by. */
  after(previous: Value, next: Value): Assumption {
    const isJoined = next.kind === "merge" && next.from.includes(previous) && this.holdsFor(previous);
    return isJoined ? new Assumption(next, this.constant) : this;
  }

  /** Whether it lies past a condition that the constant does not meet, or is such a condition. */
  excludes(value: Value): boolean {
    const unknown: Value[] = [];
    let control = value.kind === "condition" && value.name !== "assertion" ? value : value.control;
    for (; control && !this.#isExcluded.has(control); control = control.control) unknown.push(control);
    let isExcluded = control ? this.#isExcluded.get(control) === true : false;
    for (const each of unknown.reverse()) {
      isExcluded ||= fails(each, this.#given);
      this.#isExcluded.set(each, isExcluded);
    }
    return isExcluded;
  }
}

/** The constants that some values are taken to be. */
export type Given = ReadonlyMap<Value, string | undefined>;

/** The text of a literal, or the name of what is written like a constant. */
export function constantOf(value: Value, given?: Given): string | undefined {
  const source = plainSourceOf(value);
  if (given?.has(source)) return given.get(source);
  const [operand, ...others] = source.name === "-" ? source.from : [];
  if (operand && others.length === 0) {
    const negated = operand.kind === "literal" ? operand.name : constantOf(operand);
    // `-EINVAL` is the failure that `EINVAL` is taken for.
    return negated === undefined || isFailure(negated) ? negated : `-${negated}`;
  }
  const isNamed = source.kind === "load" && /^(?:[A-Z]|k[A-Z])/.test(source.name);
  return isNamed || source.kind === "literal" ? source.name : undefined;
}

export function fails(condition: Value, given: Given): boolean {
  return (
    isPlainCondition(condition) && truthOf(condition.from[0] as Value, given) === (condition.node.isNegated ?? false)
  );
}

function truthOf(value: Value, given: Given): boolean | undefined {
  const constant = constantOf(value, given);
  const { falsy, truthy, distinct } = conventionsOf(value.code.file.path).lexicon.literals;
  if (constant !== undefined)
    return falsy.test(constant) ? false : truthy.test(constant) || isFailure(constant) || undefined;
  const { kind, name, from, inputs } = value;
  if (kind !== "operation") return undefined;
  const constants = (values: readonly Value[] = from): (string | undefined)[] =>
    values.map((each) => constantOf(each, given));
  const [subject, ...others] = constants();
  switch (name) {
    case "not":
      return negation(from[0] && truthOf(from[0], given));
    case "and":
    case "or": {
      const truths = from.map((part) => truthOf(part, given));
      return truths.includes(name === "or") ? name === "or" : truths.includes(undefined) ? undefined : name === "and";
    }
    case "==":
    case "is":
      return areEqual(subject, others[0], distinct);
    case "!=":
      return negation(areEqual(subject, others[0], distinct));
    case "<":
      return isLess(subject, others[0]);
    case ">":
      return isLess(others[0], subject);
    case ">=":
      return negation(isLess(subject, others[0]));
    case "<=":
      return negation(isLess(others[0], subject));
    case "case":
    case "default":
      // The labels of one switch differ in value, whatever their names stand for.
      if (subject === undefined || others.includes(subject)) return subject === undefined ? undefined : true;
      return constants(inputs.at(-1)?.from).includes(subject) ? false : undefined;
  }
  return undefined;
}

export function areEqual(a: string | undefined, b: string | undefined, distinct: RegExp): boolean | undefined {
  if (a === undefined || b === undefined) return undefined;
  const isSuccess = (text: string): boolean => text === "0" || SUCCESS.test(text);
  const areApart = (isFailure(a) && isSuccess(b)) || (isFailure(b) && isSuccess(a));
  return a === b || (areApart || (distinct.test(a) && distinct.test(b)) ? false : undefined);
}

function isLess(a = "", b = ""): boolean | undefined {
  if (isFailure(a) && b === "0") return true;
  if (a === "0" && isFailure(b)) return false;
  return /^-?(?:0|[1-9]\d*)$/.test(a) && /^-?(?:0|[1-9]\d*)$/.test(b) ? Number(a) < Number(b) : undefined;
}

function negation(truth: boolean | undefined): boolean | undefined {
  return truth === undefined ? undefined : !truth;
}

/** Only a result is a status: the `LOG_ERROR` that a call passes is not. */
function asResult(constant: string): string {
  const namesFailure = FAILURE.test(constant) && !SUCCESS.test(constant) && !DENIAL.test(constant);
  return namesFailure ? SOME_FAILURE : constant;
}

function isFailure(constant: string): boolean {
  return constant === SOME_FAILURE;
}
