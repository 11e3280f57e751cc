// The special methods that syntax and builtins call.
import type { Call } from "./calls.ts";
import { constructionTargets } from "./construction.ts";
import type { Flow } from "./flow.ts";
import { acrossValues, methodTargets, type Target } from "./targets.ts";
import type { Value } from "./values.ts";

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
  .set("os.fspath", "__fspath__");

export function protocolTargets(flow: Flow, operands: readonly Value[], method: string): Target[] {
  return acrossValues(operands, (operand) => {
    if (operand.kind === "class" && method === "__init__") return constructionTargets(flow, operand);
    if (operand.kind === "class" && method === "__getitem__")
      return methodTargets(flow, operand, "__class_getitem__", "implicit");
    return operand.kind === "instance" && method !== "__init__" ? specialMethodTargets(flow, operand, method) : [];
  });
}

/** What a call of a library function or of a builtin's method does with its arguments. */
export function libraryCallTargets(flow: Flow, callee: Value, call: Call): Target[] {
  const name = call.unit.spelling(call.callee);
  const method =
    callee.kind === "library"
      ? (BUILTIN_PROTOCOLS.get(callee.name) ?? (name === "enter_context" ? "__enter__" : undefined))
      : { join: "__iter__", extend: "__iter__", format: "__format__" }[name];
  if (typeof method !== "string") return [];
  const operands = [...call.positional, ...(name === "format" ? (call.keywords ?? []).map(([, value]) => value) : [])];
  const elementMethod = callee.kind === "library" ? ELEMENT_PROTOCOLS[callee.name] : undefined;
  return operands.flatMap((id) => {
    const values = flow.valuesOf(call.unit, id);
    const elements = elementMethod ? values.flatMap((value) => flow.solve(flow.containers.element(value))) : [];
    return [...protocolTargets(flow, values, method), ...protocolTargets(flow, elements, elementMethod ?? method)];
  });
}

function specialMethodTargets(flow: Flow, operand: Value, method: string): Target[] {
  const targets = methodTargets(flow, operand, method, "implicit");
  const [companion, step] = [COMPANIONS[method], STEPS[method]];
  if (companion) targets.push(...methodTargets(flow, operand, companion, "implicit"));
  if (step && targets.length > 0) {
    const iterators = flow.solve(flow.results.ofMethod(operand, method));
    // `__iter__` often returns `self` under the annotation `Iterator[T]`.
    for (const iterator of new Set([operand, ...iterators]))
      targets.push(...methodTargets(flow, iterator, step, "implicit"));
  }
  const inPlace = /^__i(add|sub|mul|matmul|truediv|floordiv|mod|pow|lshift|rshift|and|or|xor)__$/.exec(method)?.[1];
  const fallback = inPlace ? `__${inPlace}__` : FALLBACKS[method];
  const isDefined = flow.attributes.membersOf(operand, method)?.inherited !== undefined;
  return isDefined || !fallback ? targets : [...targets, ...specialMethodTargets(flow, operand, fallback)];
}
