// Where a call leads.

import type { ExpressionId } from "../detail.ts";
import { functionCallTargets, withWrapperObjects } from "./callbacks.ts";
import { accepts, type Call, callOf } from "./calls.ts";
import { constructionTargets, inheritedMethodTargets } from "./construction.ts";
import type { Flow } from "./flow.ts";
import { guessedTargets, isData, namesakeTargets, type WantedMethod } from "./guesses.ts";
import { SUMMARY } from "./keys.ts";
import { callableArgumentTargets, keptCallbackTargets } from "./libraries/handed-targets.ts";
import { instantiationTargets, modelTargets } from "./libraries/model-targets.ts";
import { invocationOf, madeOf, methodOf } from "./libraries/operands.ts";
import { libraryCallTargets } from "./protocols.ts";
import { withReceiver } from "./receivers.ts";
import { blindlyFetchedTargets, fetchedTargets, globalsTargets } from "./reflection.ts";
import { isStandard } from "./standard-library.ts";
import { acrossValues, asDispatch, type EdgeTarget, guessAt, methodTargets, targetsOf } from "./targets.ts";
import { type AbstractValue, CUT_VALUE, type ObjectValue } from "./values.ts";

export function callTargets(flow: Flow, call: Call): EdgeTarget[] {
  const { unit } = call;
  const callee = unit.expression(call.callee);
  const named = new Set(namedTargets(flow, call).map((target) => target.callee));
  const callees = flow.valuesOf(unit, call.callee);
  let targets = callees.flatMap((value) => {
    const found = targetsOfCalling(flow, value, call);
    const isNamed =
      value.kind === "function" || value.kind === "class"
        ? named.has(value.definition.symbol)
        : value.kind === "library";
    return isNamed ? found : found.map(asDispatch);
  });
  if (callee.kind === "attribute") {
    const objects = flow.valuesOf(unit, callee.object);
    targets = withReceiver(flow, objects, callee.name, withWrapperObjects(flow, objects, targets));
    for (const object of objects)
      targets.push(...inheritedMethodTargets(flow, object, callee.name), ...wrappedTargets(flow, object, callee.name));
    const wanted: WantedMethod = { role: "method", kind: "call", fits: (method) => accepts(method, call) };
    targets.push(...guessedTargets(flow, unit, callee, wanted));
  }
  return [
    ...withWrapperObjects(flow, callees, targets),
    ...fetchedTargets(flow, call),
    ...computedCalleeTargets(flow, call),
    ...namesakeTargets(flow, call),
    ...(callees.some(({ kind }) => kind === "function") ? [] : keptCallbackTargets(flow, call)),
  ];
}

function computedCalleeTargets(flow: Flow, call: Call): EdgeTarget[] {
  const { unit, callee } = call;
  if (unit.expression(callee).kind === "attribute") return [];
  const fetches = flow.names.denote(unit, callee).flatMap((one) => callOf(one) ?? []);
  return [...fetches.flatMap((fetch) => blindlyFetchedTargets(flow, fetch)), ...globalsTargets(flow, call)];
}

/** `purge.later()`: whatever a library without a model made of a function, its methods are there to run that. */
function wrappedTargets(flow: Flow, object: AbstractValue, name: string): EdgeTarget[] {
  if (object.kind !== "function" || name.startsWith("_")) return [];
  const { unit, scope } = object.definition;
  const isForeign = (id: ExpressionId) =>
    flow
      .valuesOf(unit, id)
      .some((value) => value.kind === "unknown" || (value.kind === "library" && !isStandard(value.name)));
  const isWrapped = scope.decorators?.some(isForeign) && madeOf(flow, object.definition).length === 0;
  return isWrapped ? targetsOf([object.definition], "implicit", "guess") : [];
}

/** A callee that was cut off is what its name says, or else any function that is taken as a value. */
function cutOffTargets(flow: Flow, call: Call): EdgeTarget[] {
  const { unit, callee } = call;
  const { pool, names, program } = flow;
  const targets = names
    .definitionsAt(unit, callee)
    .flatMap((named) =>
      named.scope.kind === "class"
        ? constructionTargets(flow, pool.object("class", named, false))
        : targetsOf([named], "call", "exact"),
    );
  const anyCallback = guessAt(SUMMARY.callbacks(unit.realm), "call");
  const read = unit.expression(callee);
  if (read.kind !== "attribute") return [...targets, anyCallback];
  const objects = flow.valuesOf(unit, read.object);
  targets.push(...objects.flatMap((object) => methodTargets(flow, object, read.name, "call")));
  // An object that was cut off may be a module. Its methods are guessed like any unknown object's.
  const functions = SUMMARY.functions(unit.realm, read.name);
  if (objects.includes(CUT_VALUE) && program.sources.summaries(functions).length > 0)
    targets.push(guessAt(functions, "call"));
  const mayHoldCallback =
    isData(flow, read.name) || objects.some((object) => object.kind === "module" || holdsData(flow, object, read.name));
  return mayHoldCallback ? [...targets, anyCallback] : targets;
}

/** Whether the attribute can be anything but a plain method: a property, an object, or a value that was cut off. */
function holdsData(flow: Flow, object: AbstractValue, name: string): boolean {
  const { variables = [], overrides } = flow.attributes.membersOf(object, name) ?? {};
  const isPlain = (value: AbstractValue) => value.kind === "function" && !value.definition.scope.accessor;
  return !!overrides?.owners.has("getter") || variables.some((one) => !flow.solve(flow.variable(one)).every(isPlain));
}

/** What the callee's name means here without any choice between values or overrides. */
function namedTargets(flow: Flow, { unit, callee }: Call): EdgeTarget[] {
  const definitions = flow.names.definitionsAt(unit, callee);
  const written = unit.expression(callee);
  if (definitions.length > 0) return targetsOf(definitions, "call", "exact");
  if (written.kind === "parameter" && written.index === 0) {
    const { owner, scope } = unit.definition(written.scope);
    return owner && scope.receiver === "class" ? targetsOf([owner], "construct", "exact") : [];
  }
  if (written.kind !== "attribute") return [];
  const objects = flow.valuesOf(unit, written.object);
  return acrossValues(objects, (object) => methodTargets(flow, object, written.name, "call")).filter(
    (target) => target.confidence === "exact" && target.callee?.name === written.name,
  );
}

function targetsOfCalling(flow: Flow, callee: AbstractValue, call: Call): readonly EdgeTarget[] {
  switch (callee.kind) {
    case "function":
      return [
        ...functionCallTargets(flow, callee, call),
        ...madeOf(flow, callee.definition).flatMap((made) => modelTargets(flow, invocationOf(flow, made, call))),
      ];
    case "overrides":
      return [{ slot: callee.overrides.slot, kind: "call", confidence: "dispatch" }];
    case "unknown":
      return callee === CUT_VALUE ? cutOffTargets(flow, call) : [];
    case "class":
      return instantiationTargets(flow, callee);
    case "instance":
      return instanceCallTargets(flow, callee, call);
    case "library":
      return [
        ...libraryCallTargets(flow, callee, call),
        ...modelTargets(flow, invocationOf(flow, callee, call)),
        ...(isStandard(callee.name) ? [] : callableArgumentTargets(flow, call)),
      ];
    case "scalar":
    case "containerMethod":
      return libraryCallTargets(flow, callee, call);
    default:
      return [];
  }
}

function instanceCallTargets(flow: Flow, callee: ObjectValue, call: Call): EdgeTarget[] {
  const own = methodTargets(flow, callee, "__call__", "call");
  if (flow.hierarchy.has(callee.definition, "__call__")) return own;
  const inherited = modelTargets(flow, methodOf(flow, callee, "__call__", call));
  return [...own, ...inherited, ...inheritedMethodTargets(flow, callee, "__call__")];
}
