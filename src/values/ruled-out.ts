// The lines of a function that a call's constant arguments keep control from.
//
// After `refresh(GAIN)`, neither `if (which == OFFSET)` nor the `default` beside a `case GAIN` runs.
import { conventionsOf } from "../languages/registry.ts";
import type { CodeSymbol, Edge } from "../languages/resolver.ts";
import { spanOf } from "../languages/spans.ts";
import { addNew } from "../support/collections.ts";
import { areEqual, constantOf, fails, type Given } from "./constants.ts";
import type { Flows } from "./flows.ts";
import {
  controlsOf,
  isPlainCondition,
  isSurelyWritten,
  listedIn,
  plainSourceOf,
  testsOf,
  type Value,
} from "./value.ts";

/** The calls whose every result is like no other. */
const UNIQUE = /^(?:auto|object|Symbol)$/;

/** Whether every call by these edges does so for that line of the callee. */
export function rulesOut(flows: Flows, edges: readonly Edge[], line: number): boolean {
  const { calls, files } = flows;
  const crossings = calls.crossingsBy(edges);
  const [first] = crossings;
  if (!first?.call.from.some((argument) => constantOf(argument) !== undefined)) return false;
  const [value] = files.at(first.callee.path).operandsOn(spanOf(line));
  const controls = [...(value ? controlsOf(value) : [])].filter(
    (it) => it.name !== "assertion" && isPlainCondition(it),
  );
  return crossings.every((crossing) => {
    const pairs = calls.pairsOf(crossing) ?? [];
    const passed = new Map(pairs.map(([parameter, at]) => [parameter, crossing.call.from[at] as Value]));
    const given: Given = new Map([...passed].map(([parameter, argument]) => [parameter, constantOf(argument)]));
    const outcomesIn = (control: Value) => testsOf(control).flatMap((test) => outcomeOf(flows, test, passed));
    return (
      controls.some((control) => fails(control, given)) ||
      controls.some((control) => fails(control, new Map([...given, ...outcomesIn(control)])))
    );
  });
}

/** What a test gives if it compares a parameter with constants, and the argument is another. */
function outcomeOf(flows: Flows, test: Value, passed: ReadonlyMap<Value, Value>): [Value, string][] {
  const { kind, name, from } = test;
  if (kind !== "operation" || !/^(?:[=!]=|is|case|in)$/.test(name)) return [];
  const operands = (name === "in" ? [...from.slice(0, 1), ...(listedIn(test) ?? [])] : from).map(plainSourceOf);
  const [argument] = operands.flatMap((operand) => passed.get(operand) ?? []);
  const others = operands.filter((operand) => passed.get(operand) !== argument);
  const isOther = argument && others.length > 0 && others.every((other) => differ(flows, argument, other));
  return isOther ? [[test, name === "!=" ? "1" : "0"]] : [];
}

function differ(flows: Flows, a: Value, b: Value): boolean {
  if (constantOf(a) === undefined || constantOf(b) === undefined) return false;
  const [first, second] = [meaningOf(flows, a), meaningOf(flows, b)];
  if (typeof first === "object" && typeof second === "object") return first !== second && first.path === second.path;
  const { distinct } = conventionsOf(a.code.file.path).lexicon.literals;
  return typeof first === "string" && typeof second === "string" && areEqual(first, second, distinct) === false;
}

/** The literal that a constant stands for. One that is given none, or a unique one, is its own value. */
function meaningOf({ variables }: Flows, constant: Value): string | CodeSymbol | undefined {
  const seen = new Set<Value>();
  for (let value = plainSourceOf(constant); addNew(seen, value); ) {
    if (value.kind !== "load") return constantOf(value);
    const [symbol, ...namesakes] = variables.denotedBy(value);
    const { values, unsearched } = variables.find("store", value);
    const stores = values.filter(isSurelyWritten);
    if (!symbol || namesakes.length > 0 || unsearched > 0 || stores.length > 1) return undefined;
    const given = stores[0]?.from[0];
    if (!given) return symbol.kind === "variable" ? symbol : undefined;
    if (given.kind === "call") return UNIQUE.test(given.name) ? symbol : undefined;
    value = plainSourceOf(given);
  }
  return undefined;
}
