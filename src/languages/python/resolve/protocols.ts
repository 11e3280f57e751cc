// The special methods that syntax and builtins call.
import { argumentsIn, type Call } from "./calls.ts";
import { constructionTargets } from "./construction.ts";
import type { Flow } from "./flow.ts";
import { everyMethodNamed } from "./guesses.ts";
import { acrossValues, type EdgeTarget, methodTargets } from "./targets.ts";
import type { Unit } from "./unit.ts";
import { type AbstractValue, CUT_VALUE } from "./values.ts";

/** What Python tries when a class lacks the method. */
const FALLBACKS: Readonly<Record<string, string>> = {
  __bool__: "__len__",
  __ne__: "__eq__",
  __format__: "__str__",
  __str__: "__repr__",
  __contains__: "__iter__",
  __reversed__: "__getitem__",
  __iter__: "__getitem__",
};

const COMPANIONS: Readonly<Record<string, string>> = {
  __enter__: "__exit__",
  __aenter__: "__aexit__",
  __hash__: "__eq__",
};
const STEPS: Readonly<Record<string, string>> = { __iter__: "__next__", __aiter__: "__anext__" };

/** What these call on each element of their argument. */
const ELEMENT_PROTOCOLS: Readonly<Record<string, string>> = {
  "builtins.sorted": "__lt__",
  "builtins.min": "__lt__",
  "builtins.max": "__lt__",
  "builtins.sum": "__add__",
  "builtins.set": "__hash__",
};

const BUILTIN_PROTOCOLS = new Map<string, string>(
  Object.entries({
    __iter__: "list tuple set frozenset sorted iter enumerate zip map filter sum min max any all dict",
    __str__: "str print",
    ...Object.fromEntries(
      "len repr hash bool int float bytes abs round format reversed next anext aiter dir"
        .split(" ")
        .map((name) => [`__${name}__`, name]),
    ),
  }).flatMap(([method, names]) => names.split(" ").map((name) => [`builtins.${name}`, method] as const)),
)
  .set("copy.copy", "__copy__")
  .set("copy.deepcopy", "__deepcopy__")
  .set("os.fspath", "__fspath__")
  .set("builtins.open", "__fspath__")
  .set("builtins.range", "__index__")
  .set("contextlib.closing", "close")
  .set("pickle.dump", "__getstate__")
  .set("pickle.dumps", "__getstate__");

export function protocolTargets(
  flow: Flow,
  unit: Unit,
  operands: readonly AbstractValue[],
  method: string,
): readonly EdgeTarget[] {
  return acrossValues(operands, (operand) => {
    if (operand === CUT_VALUE) return everySpecialMethod(flow, unit, method);
    if (operand.kind === "class" && method === "__init__") return constructionTargets(flow, operand);
    if (operand.kind === "class" && method === "__getitem__")
      return methodTargets(flow, operand, "__class_getitem__", "implicit");
    if (operand.kind !== "instance" || method === "__init__") return [];
    const targets = flow.targets.get(operand, method, () => specialMethodTargets(flow, operand, method));
    const step = STEPS[method];
    const isCut = step && targets.length > 0 && flow.solve(flow.results.ofMethod(operand, method)).includes(CUT_VALUE);
    return isCut ? [...targets, ...everySpecialMethod(flow, unit, step)] : targets;
  });
}

/** What a call of a library function or of a builtin's method does with its arguments. */
export function libraryCallTargets(flow: Flow, callee: AbstractValue, call: Call): EdgeTarget[] {
  const name = call.unit.spelling(call.callee);
  const method =
    callee.kind === "library"
      ? (BUILTIN_PROTOCOLS.get(callee.name) ?? (name === "enter_context" ? "__enter__" : undefined))
      : { add: "__hash__", join: "__iter__", extend: "__iter__", format: "__format__" }[name];
  if (typeof method !== "string") return [];
  const operands = name === "format" ? argumentsIn(call) : call.positional;
  const elementMethod = callee.kind === "library" ? ELEMENT_PROTOCOLS[callee.name] : undefined;
  return operands.flatMap((id) => {
    const values = flow.valuesOf(call.unit, id);
    const elements = elementMethod ? values.flatMap((value) => flow.solve(flow.containers.element(value))) : [];
    return [
      ...protocolTargets(flow, call.unit, values, method),
      ...protocolTargets(flow, call.unit, elements, elementMethod ?? method),
    ];
  });
}

function fallbackOf(method: string): string | undefined {
  const inPlace = /^__i(add|sub|mul|matmul|truediv|floordiv|mod|pow|lshift|rshift|and|or|xor)__$/.exec(method)?.[1];
  return inPlace ? `__${inPlace}__` : FALLBACKS[method];
}

/** Guesses at every special method that the syntax for this one could run. */
function everySpecialMethod({ program }: Flow, viewer: Unit, method: string): EdgeTarget[] {
  const kin = [method];
  for (const one of kin)
    kin.push(...[COMPANIONS[one], STEPS[one], fallbackOf(one)].filter((name) => name !== undefined));
  return kin.flatMap((name) => (program.isDeclared(name) ? everyMethodNamed(viewer, "method", name, "implicit") : []));
}

function specialMethodTargets(flow: Flow, operand: AbstractValue, method: string): EdgeTarget[] {
  const targets = methodTargets(flow, operand, method, "implicit");
  const [companion, step] = [COMPANIONS[method], STEPS[method]];
  if (companion) targets.push(...methodTargets(flow, operand, companion, "implicit"));
  if (step && targets.length > 0) {
    const iterators = flow.solve(flow.results.ofMethod(operand, method));
    // `__iter__` often returns `self` under the annotation `Iterator[T]`.
    for (const iterator of new Set([operand, ...iterators]))
      targets.push(...methodTargets(flow, iterator, step, "implicit"));
  }
  const fallback = fallbackOf(method);
  const isDefined = flow.attributes.membersOf(operand, method)?.inherited !== undefined;
  return isDefined || !fallback ? targets : [...targets, ...specialMethodTargets(flow, operand, fallback)];
}
