// Keeps helpers and wrappers from joining their callers to each other's callbacks.
//
// `retry(fetch)` must reach `fetch`, but not what other callers pass to `retry`. So the caller gets the edge to its own
// callback, and enters the helper in a context in which the helper's calls of its parameters lead nowhere.
// A search that starts inside the helper has no context, and reaches every callback.
import type { CodeSymbol } from "../../resolver.ts";
import type { ExpressionId, PythonSite } from "../detail.ts";
import { type Call, mayFill, slotOf } from "./calls.ts";
import type { Flow, Statics } from "./flow.ts";
import { type EdgeTarget, targetsOf } from "./targets.ts";
import { type Definition, decoratedForms, isReturned } from "./unit.ts";
import type { FunctionValue } from "./values.ts";

/** The caller has edges to whatever it passes for the parameters that the callee calls. */
const ARGUMENTS_COVERED = "arguments";
/** The callee is a decorator's wrapper, and the caller has an edge to the function that it wraps. */
export const WRAPPED_COVERED = "wrapped";

/** Applying a decorator runs neither the function that it is given nor those that it was given before. */
export function asDecorating(target: EdgeTarget): EdgeTarget {
  return target.kind === "call" && !target.context ? { ...target, context: WRAPPED_COVERED } : target;
}

/** Making a wrapper does not run what it wraps: whoever calls the result has that edge. */
export function asMadeIn(maker: Definition, context: string | undefined, target: EdgeTarget): EdgeTarget {
  const { unit } = maker;
  const isHandedOn = target.kind === "reference" || target.kind === "registration";
  const made = isHandedOn && target.callee?.path === unit.path ? unit.definitionOf(target.callee) : undefined;
  const isWrapper = made?.parent === maker && (context === WRAPPED_COVERED || isReturned(made));
  return isWrapper ? { ...target, context: WRAPPED_COVERED } : target;
}

export function functionCallTargets(flow: Flow, { definition, receiver }: FunctionValue, call: Call): EdgeTarget[] {
  const { unit, scope, symbol } = definition;
  const target: EdgeTarget = { callee: symbol, kind: "call", confidence: "exact" };
  // A decorator may change the arguments on their way.
  const called = scope.decorators ? undefined : definition.parameterUses?.called;
  if (!called?.size) return [target];
  const passed = [...called].flatMap((index) => {
    const parameter = scope.parameters?.[index];
    const slot = parameter && slotOf(parameter, receiver ? index - 1 : index);
    if (slot && mayFill(call, slot)) return flow.solve(flow.arguments.givenBy(call, slot));
    return parameter?.default === undefined ? [] : flow.valuesOf(unit, parameter.default);
  });
  // Only functions are covered by an edge of the caller's.
  if (passed.length === 0 || passed.some(({ kind }) => !/^(?:function|none|library)$/.test(kind))) return [target];
  const callbacks = passed.flatMap((value) => (value.kind === "function" ? value.definition : []));
  return [{ ...target, context: ARGUMENTS_COVERED }, ...targetsOf(callbacks, "reference", "dispatch")];
}

/** Marks the wrappers among one site's targets. */
export function withWrappersMarked(flow: Flow, targets: readonly EdgeTarget[]): readonly EdgeTarget[] {
  const functions = new Set<CodeSymbol>();
  for (const { callee, confidence } of targets)
    if (callee?.kind === "function" && confidence !== "guess") functions.add(callee);
  if (functions.size < 2) return targets;
  const wrappers = new Set<CodeSymbol | undefined>();
  for (const symbol of functions) {
    const definition = flow.program.definitionOf(symbol);
    if (!definition) continue;
    const found = flow.targets.get(flow.pool.function(definition), "wrappers", () => wrappersOf(flow, definition));
    for (const { callee } of found) wrappers.add(callee);
  }
  if (wrappers.size === 0) return targets;
  return targets.map((target) => (wrappers.has(target.callee) ? { ...target, context: WRAPPED_COVERED } : target));
}

/** The context, if there is one, in which the caller may already have the edges from this site. */
export function contextCovering(caller: Definition, site: PythonSite): string | undefined {
  const call = caller.unit.expression(site.expression);
  if (site.kind !== "call" || call.kind !== "call") return undefined;
  if (isOwnParameter(caller, call.callee)) return ARGUMENTS_COVERED;
  return isCapturedParameter(caller, call.callee) ? WRAPPED_COVERED : undefined;
}

/** Whether the caller that entered in the context which covers a site has this one of its edges. */
export function isCovered({ program }: Statics, context: string, { callee, confidence }: EdgeTarget): boolean {
  if (context === ARGUMENTS_COVERED) return true;
  if (!callee) return confidence === "guess";
  const target = program.definitionOf(callee);
  // Reading its variable notes its header.
  target?.parent?.variable(target.name);
  return target?.scope.decorators !== undefined || target?.parent?.scope.kind === "function";
}

function wrappersOf(flow: Flow, decorated: Definition): EdgeTarget[] {
  const { unit, parent } = decorated;
  const wrappers = decoratedForms(decorated)
    .flatMap((id) => flow.valuesOf(unit, id))
    .flatMap((value) => (value.kind === "function" && value.definition.parent !== parent ? value.definition : []));
  return targetsOf(wrappers, "call", "dispatch");
}

function isOwnParameter(user: Definition, id: ExpressionId): boolean {
  const read = user.unit.expression(id);
  return (
    read.kind === "parameter" && user.unit.definition(read.scope) === user && (read.index > 0 || !user.scope.receiver)
  );
}

/** Whether the name is the first parameter of an enclosing function, which is how a decorator gets its function. */
function isCapturedParameter(user: Definition, id: ExpressionId): boolean {
  const read = user.unit.expression(id);
  const [variable] = read.kind === "name" ? user.lookUp(read.name) : [];
  if (!variable || variable.home === user) return false;
  const { parameters, receiver } = variable.home.scope;
  return parameters?.[receiver ? 1 : 0]?.name === variable.name;
}
