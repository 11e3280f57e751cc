// Keeps helpers and wrappers from joining their callers to each other's callbacks.
//
// `retry(fetch)` must reach `fetch`, but not what other callers pass to `retry`. So the caller gets the edge to its own
// callback, and enters the helper in a context in which the helper's calls of its parameters lead nowhere.
// A search that starts inside the helper has no context, and reaches every callback.
import type { ExpressionId, Site } from "../detail.ts";
import { type Call, callAt, mayFill, slotOf } from "./calls.ts";
import type { Flow, Statics } from "./flow.ts";
import { type Target, targetsOf } from "./targets.ts";
import { type Definition, isReturned } from "./unit.ts";
import type { FunctionValue } from "./values.ts";

/** The caller has edges to whatever it passes for the parameters that the callee calls. */
const ARGUMENTS_COVERED = "arguments";
/** The callee is a decorator's wrapper, and the caller has an edge to the function that it wraps. */
const WRAPPED_COVERED = "wrapped";

/** Applying a decorator runs neither the function that it is given nor those that it was given before. */
export function asDecorating(target: Target): Target {
  return target.kind === "call" && !target.context ? { ...target, context: WRAPPED_COVERED } : target;
}

/** Making a wrapper does not run what it wraps: whoever calls the result has that edge. */
export function asMadeIn(maker: Definition, context: string | undefined, target: Target): Target {
  const { unit } = maker;
  const isHandedOn = target.kind === "reference" || target.kind === "registration";
  const made = isHandedOn && target.callee.path === unit.path ? unit.definitionOf(target.callee) : undefined;
  const isWrapper = made?.parent === maker && (context === WRAPPED_COVERED || isReturned(made));
  return isWrapper ? { ...target, context: WRAPPED_COVERED } : target;
}

export function functionCallTargets(flow: Flow, { definition, receiver }: FunctionValue, call: Call): Target[] {
  const { unit, scope, symbol } = definition;
  const target: Target = { callee: symbol, kind: "call", confidence: "exact" };
  const called = new Set(unit.detail.sites[symbol.index]?.flatMap((site) => parameterCalledAt(definition, site) ?? []));
  if (called.size === 0) return [target];
  const passed = [...called].flatMap((index) => {
    const parameter = scope.parameters?.[index];
    const slot = parameter && slotOf(parameter, receiver ? index - 1 : index);
    if (slot && mayFill(call, slot)) return flow.solve(flow.arguments.givenBy(call, slot));
    return parameter?.default === undefined ? [] : flow.valuesOf(unit, parameter.default);
  });
  // A decorator may change the arguments on their way, and only functions are covered by an edge of the caller's.
  if (scope.decorators || passed.length === 0 || passed.some(({ kind }) => !/^(?:function|none|library)$/.test(kind)))
    return [target];
  const callbacks = passed.flatMap((value) => (value.kind === "function" ? value.definition : []));
  return [{ ...target, context: ARGUMENTS_COVERED }, ...targetsOf(callbacks, "reference", "dispatch")];
}

/** Marks the wrappers among one site's targets. */
export function withWrappersMarked(flow: Flow, targets: Target[]): Target[] {
  if (targets.length < 2) return targets;
  const wrappers = new Set(
    targets.flatMap(({ callee }) => {
      const definition = flow.program.unit(callee.path)?.definitionOf(callee);
      return definition?.scope.decorators ? wrappersOf(flow, definition) : [];
    }),
  );
  return targets.map((target) => (wrappers.has(target.callee) ? { ...target, context: WRAPPED_COVERED } : target));
}

/** Whether the caller that entered in `context` already has the edge from this site to `target`. */
export function isCovered(
  { program }: Statics,
  caller: Definition,
  context: string,
  site: Site,
  { callee }: Target,
): boolean {
  if (context === ARGUMENTS_COVERED) return parameterCalledAt(caller, site) !== undefined;
  const call = site.kind === "call" ? callAt(caller.unit, site.expression) : undefined;
  if (context !== WRAPPED_COVERED || !call || !isCapturedParameter(caller, call.callee)) return false;
  const target = program.unit(callee.path)?.definitionOf(callee);
  return target?.scope.decorators !== undefined || target?.parent?.scope.kind === "function";
}

function wrappersOf(flow: Flow, decorated: Definition) {
  const { unit, name, parent } = decorated;
  const values = parent?.variables.get(name)?.values.filter((id) => unit.expression(id).kind === "definition") ?? [];
  return values
    .flatMap((id) => flow.valuesOf(unit, id))
    .flatMap((value) =>
      value.kind === "function" && value.definition.parent !== parent ? value.definition.symbol : [],
    );
}

function parameterCalledAt(definition: Definition, site: Site): number | undefined {
  const { unit, scope } = definition;
  const call = unit.expression(site.expression);
  const callee = site.kind === "call" && call.kind === "call" ? unit.expression(call.callee) : undefined;
  if (callee?.kind !== "parameter" || unit.definition(callee.scope) !== definition) return undefined;
  return callee.index === 0 && scope.receiver ? undefined : callee.index;
}

/** Whether the name is the first parameter of an enclosing function, which is how a decorator gets its function. */
function isCapturedParameter(user: Definition, id: ExpressionId): boolean {
  const read = user.unit.expression(id);
  const [binding] = read.kind === "name" ? user.lookUp(read.name) : [];
  if (!binding || binding.home === user) return false;
  const { parameters, receiver } = binding.home.scope;
  return parameters?.[receiver ? 1 : 0]?.name === binding.name;
}
