// Where a call leads.

import { functionCallTargets } from "./callbacks.ts";
import { accepts, type Call, callAt } from "./calls.ts";
import { constructionTargets, inheritedClassMethodTargets } from "./construction.ts";
import type { Flow } from "./flow.ts";
import { guessedTargets, isData, needsGuess, type Wanted } from "./guesses.ts";
import { SUMMARY } from "./keys.ts";
import { libraryCallTargets } from "./protocols.ts";
import { blindlyFetchedTargets, fetchedTargets } from "./reflection.ts";
import { acrossValues, asDispatch, type EdgeTarget, methodTargets, targetsOf } from "./targets.ts";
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
    const wanted: Wanted = { role: "method", kind: "call", fits: (method) => accepts(method, call) };
    if (needsGuess(flow, unit, callee)) targets.push(...guessedTargets(flow, unit, callee, wanted));
  }
  const fetched = callAt(unit, call.callee);
  return [...targets, ...fetchedTargets(flow, call), ...(fetched ? blindlyFetchedTargets(flow, fetched) : [])];
}

/** A callee that was cut off is any function that is taken as a value, unless it can only be a method. */
function cutOffTargets(flow: Flow, { unit, callee }: Call): EdgeTarget[] {
  const read = unit.expression(callee);
  const isMethod =
    read.kind === "attribute" && flow.valuesOf(unit, read.object).includes(CUT_VALUE) && !isData(flow, read.name);
  return isMethod ? [] : [{ slot: SUMMARY.callbacks(unit.realm), kind: "call", confidence: "guess" }];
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
