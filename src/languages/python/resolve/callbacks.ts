// Keeps helpers and wrappers from joining their callers to each other's callbacks.
//
// `retry(fetch)` must reach `fetch`, but not what other callers pass to `retry`. So the caller gets the edge to its own
// callback, and enters the helper in a context in which the helper's calls of its parameters lead nowhere.
// A search that starts inside the helper has no context, and reaches every callback.
import type { CodeSymbol, Edge, SlotEdge } from "../../resolver.ts";
import type { ExpressionId, PythonSite } from "../detail.ts";
import { type Call, mayFill, slotOf } from "./calls.ts";
import type { Flow, Statics } from "./flow.ts";
import { LOOKUP } from "./keys.ts";
import { type EdgeTarget, targetsOf } from "./targets.ts";
import { type Definition, decoratedForms, isReturned, receiverClassOf } from "./unit.ts";
import type { AbstractValue, FunctionValue } from "./values.ts";

/** The caller has edges to whatever it passes for the parameters that the callee calls. */
const ARGUMENTS_COVERED = "arguments";
/** The callee is a decorator's wrapper, and the caller has an edge to the function that it wraps. */
const WRAPPED_COVERED = "wrapped";

/** The callee is a decorator, or makes one, and is being applied. It runs no wrapper that it makes. */
const DECORATING = "decorating";

/** Applying a decorator runs neither the function that it is given nor those that it was given before. */
export function asDecorating(target: EdgeTarget): EdgeTarget {
  return target.kind === "call" && !target.context ? { ...target, context: DECORATING } : target;
}

/** The wrappers that applying a decorator puts in its function's place. */
export function wrapperTargets(flow: Flow, { unit, id }: Call): EdgeTarget[] {
  const wrappers = flow
    .valuesOf(unit, id)
    .flatMap((value) => (value.kind === "function" && isWrapper(value.definition) ? value.definition : []));
  return targetsOf(wrappers, "registration", "dispatch").map((target) => ({ ...target, context: WRAPPED_COVERED }));
}

function isWrapper(made: Definition): boolean {
  return made.parent?.scope.kind === "function" && isReturned(made);
}

/** The edge that a function has to a target in a context, if any. Making a wrapper does not run what it wraps. */
export function asMadeIn(maker: Definition, context: string | undefined, target: EdgeTarget): EdgeTarget | undefined {
  const made = madeBy(maker, target);
  if (!made) return target;
  if (context === DECORATING && isReturned(made)) return undefined;
  return coversWrapped(context) || isReturned(made) ? { ...target, context: WRAPPED_COVERED } : target;
}

/** Narrows the stored edges to a context. Undefined if that covers some call, since finding its edges takes value flow. */
export function narrowedToMade(
  maker: Definition,
  context: string,
  edges: readonly (Edge | SlotEdge)[],
): (Edge | SlotEdge)[] | undefined {
  const sites = maker.unit.sitesOf(maker.symbol);
  if (sites.some((site) => covers(context, contextCovering(maker, site) ?? ""))) return undefined;
  return edges.flatMap<Edge | SlotEdge>((edge) => {
    const target = "slot" in edge ? edge : asMadeIn(maker, context, edge);
    return target ? { ...edge, context: target.context } : [];
  });
}

/** The nested function that `maker` hands on by this edge. */
export function madeBy(maker: Definition, { kind, callee }: EdgeTarget): Definition | undefined {
  const isHandedOn = (kind === "reference" || kind === "registration") && callee?.path === maker.unit.path;
  const made = isHandedOn ? maker.unit.definitionOf(callee) : undefined;
  return made?.parent === maker ? made : undefined;
}

/** Whether entering in `context` covers a site that `covering` covers. */
export function covers(context: string | undefined, covering: string): boolean {
  return covering === WRAPPED_COVERED ? coversWrapped(context) : covering === context;
}

function coversWrapped(context: string | undefined): boolean {
  return context === WRAPPED_COVERED || context === DECORATING;
}

/**
 * Where a decorator wraps its function in an object, `purge.later()` runs `purge`, and none of the other functions
 * that objects of that class hold. `values` are those of `purge`.
 */
export function withWrapperObjects(flow: Flow, values: readonly AbstractValue[], targets: EdgeTarget[]): EdgeTarget[] {
  const wrapped = values.flatMap((value) =>
    value.kind === "function" && value.definition.scope.decorators ? value.definition : [],
  );
  const classes = values.flatMap((value) => (value.kind === "instance" ? flow.hierarchy.order(value.definition) : []));
  if (wrapped.length === 0 || wrapped.length + values.filter(({ kind }) => kind === "instance").length < values.length)
    return targets;
  return targets.flatMap((target) => {
    const method = flow.program.definitionOf(target.callee);
    if (!method?.owner || !classes.includes(method.owner)) return target;
    flow.program.lookups.note(LOOKUP.file(method.unit.path));
    const callsField = method.unit
      .sitesOf(method.symbol)
      .some((site) => contextCovering(method, site) === WRAPPED_COVERED);
    return callsField
      ? [{ ...target, context: WRAPPED_COVERED }, ...targetsOf(wrapped, "implicit", "dispatch")]
      : target;
  });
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
  return isCapturedParameter(caller, call.callee) || isOwnField(caller, call.callee) ? WRAPPED_COVERED : undefined;
}

/** Whether the caller has this edge itself: `retry(fetch)` has the one to `fetch` from `job()` inside `retry`. */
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

function isOwnField({ unit, owner }: Definition, id: ExpressionId): boolean {
  const read = unit.expression(id);
  return (
    read.kind === "attribute" &&
    !!owner &&
    receiverClassOf(unit, read.object) === owner &&
    owner.own.fields.has(read.name)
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
