// Whether the conditions on the way to a line keep it from failing.
//
// `if (n > 0) take(n);` cannot fail the `assert(count != 0)` of `take(int count)`, nor can `take(1)`.
// Only locals and what they hold are compared. Anything may write a global or a field of the receiver meanwhile.

import type { Span } from "../languages/facts.ts";
import { Opaque, Passed } from "../languages/flow/nodes.ts";
import { conventionsOf } from "../languages/registry.ts";
import { remembered } from "../support/collections.ts";
import { isAddress } from "../values/assertions.ts";
import type { Crossing } from "../values/calls.ts";
import { constantOf } from "../values/constants.ts";
import type { Flows } from "../values/flows.ts";
import { callOf } from "../values/transfers.ts";
import {
  controlsOf,
  failureOn,
  hasReceiver,
  holdersOf,
  namesCallee,
  plainSourceOf,
  runsAfter,
  type Value,
} from "../values/value.ts";
import { atom, comparisonOf, type Formula, impliedBy } from "./conditions.ts";

/** Of the conditions above a line, only the nearest are weighed. */
const MAX_CONTROLS = 24;
/** A value that is computed in more steps is known only by itself. */
const MAX_DEPTH = 6;
const COMPARISON = /^(?:[<>]=?|[=!]=|is)$/;
const ARITHMETIC = /^(?:[-+*/%&|^]|<<|>>)$/;
const PREDICATE = /(?:^|_)(?:is|has)(?:_|$)/i;
const TELLS_SORT = /(?:^|_)(?:kind|type)(?:_of)?$/i;
const TESTS_SORT = /(?:^|_)(?:is|has)_(?:kind|type)$/i;

/** The calls that lead to a line, the last first. A value's `level` is 0 in the line's function, and 1 in its caller. */
export type CallChain = readonly Crossing[];

/** A line fails if its `way`, the conditions above it, all hold and its assertion, if it has one, does not. */
export interface Stop {
  readonly assertion?: Value;
  readonly way: readonly Value[];
}

/** Undefined for lines that are neither one assertion nor a bare failure, such as a `throw`. */
export function stopOn(flows: Flows, path: string, span: Span): Stop | undefined {
  const failure = failureOn(flows.files.at(path).operandsOn(span));
  if (failure) return { way: [failure, ...controlsOf(failure)] };
  const [assertion, ...others] = flows.assertionsOn(path, span);
  return assertion && others.length === 0 ? { assertion, way: [...controlsOf(assertion)] } : undefined;
}

export function cannotFail(flows: Flows, { assertion, way }: Stop, route: CallChain): boolean {
  const reading = new Reading(flows, route);
  const own = reading.conditions(way, 0);
  const premises = route.flatMap(({ call }, i) => [
    ...reading.conditions([...controlsOf(call)], i + 1),
    ...reading.shortCircuitsTo(call, i + 1),
    ...reading.dereferencesBefore(call, i + 1),
  ]);
  const goal = assertion ? reading.conditions([assertion], 0)[0] : { not: { all: own } };
  return goal !== undefined && impliedBy([...premises, ...(assertion ? own : []), ...reading.known])(goal);
}

/** Spells the values along a route, so that those which must be equal get one name. */
class Reading {
  /** What holds of the literals and addresses that were met. */
  readonly known: Formula[] = [];
  readonly #flows: Flows;
  readonly #route: CallChain;
  readonly #names = new Map<string, string>();
  readonly #ids = new Map<Value, number>();

  constructor(flows: Flows, route: CallChain) {
    this.#flows = flows;
    this.#route = route;
  }

  conditions(all: readonly Value[], level: number): Formula[] {
    return all.slice(0, MAX_CONTROLS).flatMap(({ name, from: [tested], node }) => {
      if (!tested || tested.kind === "condition" || name === "handler") return [];
      return node.isNegated ? { not: this.#truth(tested, level) } : this.#truth(tested, level);
    });
  }

  /** The `a` of `a && f(x)`. */
  shortCircuitsTo(call: Value, level: number): Formula[] {
    const found: Formula[] = [];
    for (let part = call, user = call.users.find(isOperation); user; part = user, user = user.users.find(isOperation)) {
      const before = user.from.slice(0, user.from.indexOf(part));
      if (user.name === "and") found.push(...before.map((each) => this.#truth(each, level)));
      if (user.name === "or") found.push(...before.map((each) => ({ not: this.#truth(each, level) })));
    }
    return found;
  }

  /** After `n = job->size;` the `job` of `run(job)` is not null. */
  dereferencesBefore(call: Value, level: number): Formula[] {
    if (conventionsOf(call.code.file.path).lexicon.zeros.length === 0) return [];
    const isSurelyMade = (load: Value): boolean =>
      load.node.via === "object" && load.code === call.code && runsAfter(call, load) && !maySkip(load);
    // To an object with an `operator bool`, `result.code` does no harm.
    const isPointer = (value: Value): boolean => !value.node.holds && (value.kind !== "assign" || !value.node.type);
    return call.from.flatMap((argument) => {
      const holders = argument.kind === "read" ? holdersOf(plainSourceOf(argument), true) : [];
      const pointer = holders.find(({ kind, users }) => kind === "read" && users.some(isSurelyMade));
      return pointer && holders.every(isPointer) ? atom(this.#term(pointer, level)) : [];
    });
  }

  #truth(value: Value, level: number): Formula {
    const { kind, name, from } = value;
    const [first, second] = from;
    const parts = (): Formula[] => from.map((part) => this.#truth(part, level));
    if (kind === "operation" && first) {
      if (name === "not") return { not: this.#truth(first, level) };
      if (name === "and") return { all: parts() };
      if (name === "or") return { any: parts() };
      if (name === "case") return { any: from.slice(1).map((label) => this.#comparison(first, "==", label, level)) };
      if (name === "default") {
        const others = value.inputs.at(-1)?.from.filter((label) => !from.includes(label)) ?? [];
        return { all: others.map((label) => this.#comparison(first, "!=", label, level)) };
      }
      if (second && from.length === 2 && COMPARISON.test(name))
        return this.#comparison(first, name === "is" ? "==" : name, second, level);
    }
    const [subject, sort, ...more] = kind === "call" && TESTS_SORT.test(name) ? argumentsOf(value) : [];
    return subject && sort && more.length === 0 && isNamedConstant(sort)
      ? this.#isOfSort(subject, sort, level)
      : atom(this.#term(value, level));
  }

  #comparison(left: Value, operator: string, right: Value, level: number): Formula {
    const spell = (side: Value): string => (side.kind === "literal" ? side.name : this.#term(side, level));
    const formula = comparisonOf(spell(left), operator, spell(right), conventionsOf(left.code.file.path).lexicon);
    const comparesSort = left.kind === "call" && TELLS_SORT.test(left.name) && /^[=!]=$/.test(operator);
    const [subject, ...more] = comparesSort ? argumentsOf(left) : [];
    if (subject && more.length === 0 && isNamedConstant(right))
      this.known.push({ any: [operator === "==" ? { not: formula } : formula, this.#isOfSort(subject, right, level)] });
    return formula;
  }

  /** `kind_of(x) == ARRAY` is taken to imply `HAS_KIND(x, ARRAY)`. Only their names say so. */
  #isOfSort(subject: Value, sort: Value, level: number): Formula {
    return atom(`${this.#term(subject, level, true)} is ${this.#term(sort, level)}`);
  }

  /** `isLookedInto`: it matters what the value points to, which any call that is given it may change. */
  #term(value: Value, level: number, isLookedInto = false, depth = 0): string {
    const source = this.#sourceOf(value, isLookedInto);
    const { kind, name, from } = source;
    const argument = kind === "parameter" ? this.#argumentFor(source, level) : undefined;
    if (argument) return this.#term(argument, level + 1, isLookedInto, depth);
    const looksInto = isLookedInto || kind !== "operation" || !ARITHMETIC.test(name) || from.length < 2;
    const parts = (): string[] => from.map((part) => this.#term(part, level, looksInto, depth + 1));
    let key = `${level} #${remembered(this.#ids, source, () => this.#ids.size)}`;
    if (kind === "literal" || isNamedConstant(source) || namesCallee(source)) key = name;
    else if (depth < MAX_DEPTH && this.#isRepeatable(source)) key = `${kind} ${name} ${parts()}`;
    return remembered(this.#names, key, () => {
      const term = `t${this.#names.size}`;
      const { lexicon } = conventionsOf(source.code.file.path);
      if (kind === "literal") this.known.push(comparisonOf(term, "==", name, lexicon));
      if (lexicon.zeros.length > 0 && isNeverNull(source)) this.known.push(atom(term));
      return term;
    });
  }

  /** Whether equal operands give it an equal value again. */
  #isRepeatable(value: Value): boolean {
    const { kind, name, from, node, code } = value;
    if (kind === "operation") return true;
    if (kind === "call") return this.#onlyLooks(value);
    if (kind !== "load" || !from[0] || node.via === "receiver") return false;
    const mayWrite = (other: Value): boolean =>
      other.kind === "store" ? other.name === name : other.kind === "call" && hasReceiver(other);
    return ![code, ...this.#route.map(({ call }) => call.code)].some(({ values }) => values.some(mayWrite));
  }

  /** A predicate, or a function that calls nothing but those and macros, and stores nothing. */
  #onlyLooks(call: Value): boolean {
    const { transfers, files } = this.#flows;
    if (argumentsOf(call).length === 0 || hasReceiver(call)) return false;
    if (PREDICATE.test(call.name) && !call.node.isStatement) return true;
    const acts = ({ kind, name, node }: Value): boolean =>
      kind === "call"
        ? node.isStatement === true || (/[a-z]/.test(name) && !PREDICATE.test(name))
        : kind === "store" || kind === "emit";
    const callees = transfers.crossingsOf(call).map(({ callee }) => files.codeOf(callee));
    return callees.length > 0 && callees.every((code) => code && !code.values.some(acts));
  }

  #argumentFor(parameter: Value, level: number): Value | undefined {
    const crossing = this.#route[level];
    const pairs = crossing && !crossing.isRelayed ? this.#flows.calls.pairsOf(crossing) : undefined;
    const [pair, ...others] = pairs?.filter(([each]) => each === parameter) ?? [];
    const isPlain = pair && crossing?.call.node.keys?.[pair[1]]?.startsWith(Passed.spread) === false;
    const takesMore = parameter.code.parameters.some(({ value, rest }) => value === parameter && rest);
    return isPlain && others.length === 0 && !takesMore ? crossing.call.from[pair[1]] : undefined;
  }

  /** Back through all that hands a value on unchanged, loops included. Else the last place where several join. */
  #sourceOf(value: Value, isLookedInto: boolean): Value {
    const isKept = (output: Value): boolean =>
      isLookedInto ? this.#onlyLooks(callOf(output)) : !this.#flows.transfers.writes(output);
    const seen = new Set([value]);
    const sources: Value[] = [];
    for (const each of seen) {
      const { kind, from } = each;
      if (kind === "output" && isKept(each)) seen.add(from[1] as Value);
      else if (kind === "read" || kind === "assign" || kind === "merge") for (const before of from) seen.add(before);
      else if (sources.push(each) > 1)
        return [...seen].find((join) => join.kind === "merge" && join.from.length > 1) ?? value;
    }
    return sources[0] ?? value;
  }
}

function argumentsOf({ from }: Value): Value[] {
  return from.filter((value) => !namesCallee(value));
}

function isOperation({ kind }: Value): boolean {
  return kind === "operation";
}

/** The `p->ready` of `p && p->ready` or of `sizeof(p->ready)`. A macro may do either. */
function maySkip({ users }: Value): boolean {
  return users.some(
    (user) =>
      (user.kind === "operation" && /^(?:and|or|&|sizeof)$/.test(user.name)) ||
      (user.kind === "call" && !/[a-z]/.test(user.name)) ||
      (/^(?:operation|load|call)$/.test(user.kind) && maySkip(user)),
  );
}

function isNamedConstant(value: Value): boolean {
  return value.kind === "load" && !namesCallee(value) && constantOf(value) !== undefined;
}

function isNeverNull(value: Value): boolean {
  const { kind, name } = value;
  return (
    isAddress(value) || (kind === "literal" ? name.startsWith('"') : kind === "opaque" && name === Opaque.receiver)
  );
}
