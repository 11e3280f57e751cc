// The branches that a call with a constant argument cannot take.
//
// After `refresh(GAIN)`, the `default` of a `switch (which)` that has a `case GAIN` does not run.
import type { Edge } from "../languages/resolver.ts";
import type { Flows } from "./flows.ts";
import { controlsOf, plainSourceOf, type Value } from "./value.ts";

const FALSE = /^(?:false|False|None|NULL|nullptr|0[uUlL]*|"")$/;
const TRUE = /^(?:true|True|[1-9]\d*[uUlL]*|".+")$/s;
/** Two of these differ in value if they differ in text. */
const DISTINCT = /^(?:None|[1-9]\d*|0|"[^\\]*")$/;

/** Whether every call by these edges passes constants that keep control from that line of the callee. */
export function rulesOut({ calls, files }: Flows, edges: readonly Edge[], line: number): boolean {
  const crossings = calls.crossingsBy(edges);
  const [first] = crossings;
  if (!first?.call.from.some((argument) => constantOf(argument) !== undefined)) return false;
  const [value] = files.at(first.callee.path).operandsOn({ startLine: line, endLine: line });
  const controls = value ? [...controlsOf(value)] : [];
  return crossings.every((crossing) => {
    const pairs = calls.pairsOf(crossing) ?? [];
    const given = new Map(pairs.map(([parameter, at]) => [parameter, constantOf(crossing.call.from[at] as Value)]));
    return controls.some(({ from: [tested], node, name }) => {
      const isPlain = tested && tested.kind !== "condition" && (name === "branch" || name === "exit");
      return isPlain && truthOf(tested, given) === (node.isNegated ?? false);
    });
  });
}

type Given = ReadonlyMap<Value, string | undefined>;

/** The text of a literal, or the name of what is written like a constant. */
function constantOf(value: Value, given?: Given): string | undefined {
  const source = plainSourceOf(value);
  if (source.kind === "parameter") return given?.get(source);
  const isNamed = source.kind === "load" && /^(?:[A-Z]|k[A-Z])/.test(source.name);
  return isNamed || source.kind === "literal" ? source.name : undefined;
}

function truthOf(value: Value, given: Given): boolean | undefined {
  const constant = constantOf(value, given);
  if (constant !== undefined) return FALSE.test(constant) ? false : TRUE.test(constant) || undefined;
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
      return areEqual(subject, others[0]);
    case "!=":
      return negation(areEqual(subject, others[0]));
    case "case":
    case "default":
      // The labels of one switch differ in value, whatever their names stand for.
      if (subject === undefined || others.includes(subject)) return subject === undefined ? undefined : true;
      return constants(inputs.at(-1)?.from).includes(subject) ? false : undefined;
  }
  return undefined;
}

function areEqual(a: string | undefined, b: string | undefined): boolean | undefined {
  if (a === undefined || b === undefined) return undefined;
  return a === b || (DISTINCT.test(a) && DISTINCT.test(b) ? false : undefined);
}

function negation(truth: boolean | undefined): boolean | undefined {
  return truth === undefined ? undefined : !truth;
}
