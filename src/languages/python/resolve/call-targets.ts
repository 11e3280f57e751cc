// Where a call leads.

import { functionCallTargets } from "./callbacks.ts";
import { accepts, type Call, callAt } from "./calls.ts";
import { constructionTargets, inheritedClassMethodTargets } from "./construction.ts";
import type { Flow } from "./flow.ts";
import { guessedTargets, isData, needsGuess, type WantedMethod } from "./guesses.ts";
import { SUMMARY } from "./keys.ts";
import { libraryCallTargets } from "./protocols.ts";
import { blindlyFetchedTargets, fetchedTargets } from "./reflection.ts";
import { acrossValues, asDispatch, type EdgeTarget, guessAt, methodTargets, targetsOf } from "./targets.ts";
import { CUT_VALUE, type Value } from "./values.ts";

export function callTargets(flow: Flow, call: Call): EdgeTarget[] {
  const { unit } = call;
  const callee = unit.expression(call.callee);
  const named = new Set(namedTargets(flow, call).map((target) => target.callee));
  const targets = flow.valuesOf(unit, call.callee).flatMap((value) => {
    const found = targetsOfCalling(flow, value, call);
    const isNamed =
      value.kind === "function" || value.kind === "class"
        ? named.has(value.definition.symbol)
        : value.kind === "library";
    return isNamed ? found : found.map(asDispatch);
  });
  if (callee.kind === "attribute") {
    for (const object of flow.valuesOf(unit, callee.object))
      targets.push(...inheritedClassMethodTargets(flow, object, callee.name));
    const wanted: WantedMethod = { role: "method", kind: "call", fits: (method) => accepts(method, call) };
    if (needsGuess(flow, unit, callee)) targets.push(...guessedTargets(flow, unit, callee, wanted));
  }
  const fetched = callAt(unit, call.callee);
  return [...targets, ...fetchedTargets(flow, call), ...(fetched ? blindlyFetchedTargets(flow, fetched) : [])];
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
function holdsData(flow: Flow, object: Value, name: string): boolean {
  const { variables = [], overrides } = flow.attributes.membersOf(object, name) ?? {};
  const isPlain = (value: Value) => value.kind === "function" && !value.definition.scope.accessor;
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

function targetsOfCalling(flow: Flow, callee: Value, call: Call): readonly EdgeTarget[] {
  switch (callee.kind) {
    case "function":
      return functionCallTargets(flow, callee, call);
    case "overrides":
      return [{ slot: callee.overrides.slot, kind: "call", confidence: "dispatch" }];
    case "unknown":
      return callee === CUT_VALUE ? cutOffTargets(flow, call) : [];
    case "class":
      return constructionTargets(flow, callee);
    case "instance":
      return methodTargets(flow, callee, "__call__", "call");
    case "library":
    case "scalar":
    case "containerMethod":
      return libraryCallTargets(flow, callee, call);
    default:
      return [];
  }
}
