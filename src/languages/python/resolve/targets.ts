// The symbols that a site leads to, before they are given the site's position.
import type { CodeSymbol, Confidence, EdgeKind } from "../../resolver.ts";
import type { Flow } from "./flow.ts";
import type { Definition } from "./unit.ts";
import type { Value } from "./values.ts";

export interface Target {
  readonly callee: CodeSymbol;
  readonly kind: EdgeKind;
  readonly confidence: Confidence;
  readonly context?: string;
}

export function targetsOf(definitions: readonly Definition[], kind: EdgeKind, confidence: Confidence): Target[] {
  return definitions.map(({ symbol }) => ({ callee: symbol, kind, confidence }));
}

/** The functions that `object.name` can be. The one that the object's own class has is exact. */
export function methodTargets(flow: Flow, object: Value, name: string, kind: EdgeKind): Target[] {
  const { inherited, variables = [] } = flow.attributes.membersOf(object, name) ?? {};
  return variables.flatMap((binding) => {
    const methods = flow
      .solve(flow.variable(binding))
      .flatMap((value) => (value.kind === "function" ? value.definition : []));
    return targetsOf(methods, kind, binding === inherited ? "exact" : "dispatch");
  });
}

/** For targets that were reached through one of several possible values. */
export function asDispatch(target: Target): Target {
  return target.confidence === "exact" ? { ...target, confidence: "dispatch" } : target;
}

/** The targets of each of an expression's values. None is exact if the values disagree. */
export function acrossValues(values: readonly Value[], find: (value: Value) => Target[]): Target[] {
  if (values.length < 2) return values.flatMap(find);
  const groups = values.map(find).filter((group) => group.length > 0);
  const exact = groups.map(
    (group) => new Set(group.flatMap(({ callee, confidence }) => (confidence === "exact" ? callee : []))),
  );
  const all = new Set(exact.flatMap((callees) => [...callees]));
  return exact.some(({ size }) => size < all.size) ? groups.flat().map(asDispatch) : groups.flat();
}
