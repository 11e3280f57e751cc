// What code hands to a library without calling it: a dotted path, a callable object, a parameter's dependency.

import { wordsIn } from "../../../models.ts";
import type { ExpressionId } from "../../detail.ts";
import { argumentsIn, type Call, callOf, keywordOf } from "../calls.ts";
import type { Flow } from "../flow.ts";
import { asDeferred, asDispatch, type EdgeTarget, methodTargets, targetsOf } from "../targets.ts";
import { type Definition, definitionsIn, type Unit } from "../unit.ts";
import type { Served } from "./entry-points.ts";
import { calledTargets, instantiationTargets, modelTargets } from "./model-targets.ts";
import { methodOf, valueOfDefinition } from "./operands.ts";
import { referentsOfPath } from "./paths.ts";
import { replacementsFor } from "./tables.ts";

/** Whoever reads `"shop.guard.Audit"` imports it and calls it. */
export function pathTargets(flow: Flow, unit: Unit, id: ExpressionId): EdgeTarget[] {
  const path = String(unit.literal(id));
  const definitions = /[.:]/.test(path) ? flow.names.definitionsBehind(referentsOfPath(flow, unit, path)) : [];
  const targets = definitions.flatMap((definition) => everyMethodTargets(flow, definition));
  return asDeferred(targets.map((target) => asDispatch({ ...target, kind: "reference" })));
}

/** What unknown code may run of a function or class that it is told of. */
export function everyMethodTargets(flow: Flow, definition: Definition): EdgeTarget[] {
  if (definition.scope.kind !== "class") return targetsOf([definition], "reference", "dispatch");
  if (flow.isRecord(definition)) return [];
  const made = flow.pool.object("class", definition, false);
  const members = flow.hierarchy.order(definition).flatMap(({ variables }) => variables);
  const methods = members.flatMap(definitionsIn).filter(({ name, scope }) => name[0] !== "_" && scope.parameters);
  const unseen = methods.filter((method) => !isCalledThroughBase(flow, definition, method));
  return [
    ...instantiationTargets(flow, made),
    ...methodTargets(flow, made, "__call__", "reference"),
    ...targetsOf(unseen, "reference", "guess"),
  ];
}

/** Where our own code uses a class through a base of ours, its calls lead to the methods that they name. */
function isCalledThroughBase({ hierarchy, program }: Flow, made: Definition, { name }: Definition): boolean {
  const { order, libraries } = hierarchy.lineage(made);
  const hasCalls = () => program.callsOf(made.unit, name, 0).some(({ calls }) => calls === undefined);
  return order.length > 1 && libraries.length === 0 && hasCalls();
}

/** `CharField(validators=[ZoneValidator()])`: the object is a function in all but name. */
export function callableArgumentTargets(flow: Flow, call: Call): EdgeTarget[] {
  const { unit } = call;
  const items = argumentsIn(call).flatMap((id) => {
    const argument = unit.expression(id);
    return argument.kind === "display" ? argument.items : id;
  });
  const calls = items.flatMap((id) => flow.names.denote(unit, id).flatMap((value) => callOf(value) ?? []));
  const classes = calls.flatMap((made) => flow.names.definitionsAt(made.unit, made.callee));
  const targets = classes
    .filter(({ scope }) => scope.kind === "class")
    .flatMap((made) => methodTargets(flow, flow.pool.object("instance", made, false), "__call__", "reference"));
  return asDeferred(targets.map(asDispatch));
}

/** Executors, event loops and iterators run whichever function they are given. Any other library may run a `key`. */
const RUNNERS =
  /^(?:call_(?:soon|later|at)\w*|submit|run_in_executor|to_thread|add_done_callback|i?map|starmap|filter|reduce)$/;

/** `loop.call_soon(self.callback)`, where the field holds what other code stored. A named function has its edge already. */
export function keptCallbackTargets(flow: Flow, call: Call): EdgeTarget[] {
  const { unit } = call;
  const key = keywordOf(call, "key");
  const given = RUNNERS.test(unit.spelling(call.callee)) ? call.positional.slice(0, 2) : key === undefined ? [] : [key];
  const kept = given.filter(
    (id) => unit.expression(id).kind !== "parameter" && flow.names.definitionsAt(unit, id).length === 0,
  );
  const functions = kept
    .flatMap((id) => flow.valuesOf(unit, id))
    .flatMap((value) => (value.kind === "function" ? value.definition : []));
  return targetsOf(functions, "reference", "dispatch");
}

/** What a library runs along with a function: its dependencies, what its decorators attach, and the validation of a body. */
export function argumentTargets(flow: Flow, definition: Definition): EdgeTarget[] {
  const { evident, types, program, hierarchy } = flow;
  const { unit, scope } = definition;
  const decorators = evident.decoratorsOf(definition);
  const attached = decorators.flatMap(({ model: { attaches }, name, call }) =>
    attaches ? modelTargets(flow, { model: { calls: attaches }, name, unit, call }) : [],
  );
  const routes = decorators.filter(({ model }) => model.serves?.kind === "route");
  const checks = routes.flatMap((route) => evident.argumentsFor(route, route.model.serves?.guards));
  const dependencies = [
    ...checks.flatMap((check) => evident.injectedBy(check)),
    ...(scope.parameters ?? []).flatMap((_, index) => evident.injectedFor(definition, index)),
  ];
  const bodies = (routes.length > 0 ? (scope.parameters ?? []) : []).flatMap(({ annotation }, index) => {
    const isInjected = annotation === undefined || evident.injectedFor(definition, index).length > 0;
    return isInjected ? [] : types.classesIn(unit, annotation);
  });
  const isValidated = (body: Definition) =>
    program.catalog.member(hierarchy.lineage(body).libraries, "__init__").method;
  const replacements = dependencies.flatMap((dependency) => replacementsFor(flow, dependency));
  const called = [
    ...dependencies.flatMap((dependency) => flow.valuesOf(dependency.unit, dependency.id)),
    ...[...replacements, ...bodies.filter(isValidated)].map((one) => valueOfDefinition(flow, one)),
  ];
  return [...attached, ...calledTargets(flow, called)];
}

/** Whether `argumentTargets` could find anything, to judge by the function's own text. */
export function mayHaveArgumentTargets({ unit, scope }: Definition): boolean {
  return (
    (scope.parameters ?? []).some(({ annotation, default: fallback }) => {
      return annotation !== undefined || (fallback !== undefined && unit.expression(fallback).kind !== "none");
    }) || scope.decorators !== undefined
  );
}

/** What the library's own handlers run, where it serves a route for a class of ours: `Note.delete`, for a `DeleteView`. */
export function delegatedTargets(flow: Flow, { definition, view, maker }: Served): EdgeTarget[] {
  if (!view) return maker?.call ? modelTargets(flow, { ...maker, unit: maker.call.unit, receiver: undefined }) : [];
  const instance = flow.pool.object("instance", view, false);
  const names = flow.hierarchy.modelsOf(view).flatMap(({ handlers = {} }) => Object.keys(handlers).flatMap(wordsIn));
  const inherited = definition === view ? names.filter((name) => !flow.hierarchy.has(view, name)) : [];
  return inherited.flatMap((name) => modelTargets(flow, methodOf(flow, instance, name)));
}
