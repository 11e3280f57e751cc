// The symbols that a site leads to, before they are given the site's position.
import type { CodeSymbol, Confidence, EdgeKind } from "../../resolver.ts";
import type { Flow } from "./flow.ts";
import { SUMMARY } from "./keys.ts";
import { type BoundVariable, type Definition, definitionsIn, symbolsOf } from "./unit.ts";
import { type AbstractValue, CUT_VALUE } from "./values.ts";

export type EdgeTarget = {
  readonly kind: EdgeKind;
  readonly confidence: Confidence;
  readonly context?: string;
  /** A library runs it later, so code that runs on import only registers it. */
  readonly isDeferred?: true;
} & ({ readonly callee: CodeSymbol; readonly slot?: never } | { readonly slot: string; readonly callee?: never });

export function targetsOf(definitions: readonly Definition[], kind: EdgeKind, confidence: Confidence): EdgeTarget[] {
  return definitions.map(({ symbol }) => ({ callee: symbol, kind, confidence }));
}

export function initializersOf(variable: BoundVariable, confidence: Confidence): EdgeTarget[] {
  return symbolsOf(variable).map((callee) => ({ callee, kind: "use", confidence }));
}

export function guessAt(slot: string, kind: EdgeKind): EdgeTarget {
  return { slot, kind, confidence: "guess" };
}

/** The functions that `object.name` can be. The one that the object's own class has is exact. */
export function methodTargets(flow: Flow, object: AbstractValue, name: string, kind: EdgeKind): EdgeTarget[] {
  const members = flow.attributes.membersOf(object, name);
  const targets: EdgeTarget[] = [];
  for (const variable of members?.variables ?? []) {
    const confidence = variable === members?.inherited ? "exact" : "dispatch";
    for (const value of flow.solve(flow.variable(variable))) {
      if (value.kind === "function") targets.push({ callee: value.definition.symbol, kind, confidence });
      else if (value === CUT_VALUE) {
        const own = definitionsIn(variable).filter(({ scope }) => scope.kind === "function");
        targets.push(...targetsOf(own, kind, confidence), guessAt(SUMMARY.callbacks(variable.home.unit.realm), kind));
      }
    }
  }
  if (members?.overrides?.owners.has("method"))
    targets.push({ slot: members.overrides.slot, kind, confidence: "dispatch" });
  return targets;
}

/** For targets that were reached through one of several possible values. */
export function asDispatch(target: EdgeTarget): EdgeTarget {
  return target.confidence === "exact" ? { ...target, confidence: "dispatch" } : target;
}

export function asDeferred(targets: readonly EdgeTarget[]): EdgeTarget[] {
  return targets.map((target) => ({ ...target, isDeferred: true }));
}

/** The targets of each of an expression's values. None is exact if the values disagree. */
export function acrossValues(
  values: readonly AbstractValue[],
  find: (value: AbstractValue) => readonly EdgeTarget[],
): readonly EdgeTarget[] {
  const groups = values.map(find).filter((group) => group.length > 0);
  if (groups.length < 2) return groups[0] ?? [];
  const exact = groups.map(
    (group) => new Set(group.flatMap(({ callee, confidence }) => (callee && confidence === "exact" ? callee : []))),
  );
  const all = new Set(exact.flatMap((callees) => [...callees]));
  return exact.some(({ size }) => size < all.size) ? groups.flat().map(asDispatch) : groups.flat();
}
