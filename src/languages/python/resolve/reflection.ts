// `getattr` with a computed name.
import { type ExpressionId, UNKNOWN } from "../detail.ts";
import { type Call, callAt } from "./calls.ts";
import type { Flow } from "./flow.ts";
import type { Names } from "./names.ts";
import { type EdgeTarget, targetsOf } from "./targets.ts";
import { type BoundVariable, definitionsIn, type Unit } from "./unit.ts";
import { type AbstractValue, CUT_VALUE, isObject, UNKNOWN_VALUE, unknownFrom, type ValueCell } from "./values.ts";

type Matcher = (name: string) => boolean;

/** The result of a call of `getattr`: the attributes whose names fit, and the default. */
export function includeFetched(flow: Flow, out: ValueCell, call: Call): void {
  const [object, , fallback] = call.positional;
  const matches = matcherOf(flow.names, call);
  if (fallback !== undefined) out.include(flow.of(call.unit, fallback));
  if (!matches || object === undefined) {
    out.add(UNKNOWN_VALUE);
    return;
  }
  flow.of(call.unit, object).each((value) => {
    if (isObject(value) && value.orSubclass && flow.hierarchy.familySize(value.definition) > flow.reach)
      return out.add(CUT_VALUE);
    const names = new Set(
      variablesOf(flow, value)
        .map(({ name }) => name)
        .filter(matches),
    );
    if (names.size === 0 && value.kind !== "none") out.add(unknownFrom(value));
    const there = flow.follow(out, names.size);
    if (there) for (const name of names) out.include(there.attributes.of(value, name));
  });
}

/** The functions that a call of `getattr` takes as values, if it is one and its name has a known form. */
export function fetchedTargets(flow: Flow, call: Call): EdgeTarget[] {
  const matches = matcherOf(flow.names, call);
  return matches ? targetsOf(functionsOn(flow, call, matches), "reference", "dispatch") : [];
}

/** When the name is wholly unknown and the result is called, anything public could be meant. */
export function blindlyFetchedTargets(flow: Flow, call: Call): EdgeTarget[] {
  if (!isComputedGetattr(call) || matcherOf(flow.names, call)) return [];
  return targetsOf(
    functionsOn(flow, call, (name) => !name.startsWith("_")),
    "call",
    "guess",
  );
}

export function isComputedGetattr({ unit, callee, positional: [, name] }: Call): boolean {
  return name !== undefined && unit.spelling(callee) === "getattr" && unit.literal(name) === undefined;
}

function functionsOn(flow: Flow, { unit, positional: [object = 0] }: Call, matches: Matcher) {
  return flow
    .valuesOf(unit, object)
    .flatMap((value) => variablesOf(flow, value))
    .filter(({ name }) => matches(name))
    .flatMap(definitionsIn)
    .filter(({ scope }) => scope.kind === "function");
}

/** Understands a template such as `"visit_" + kind`, a constant, and an element of a list of literals. */
export function matcherOf(names: Names, call: Call): Matcher | undefined {
  return isComputedGetattr(call) ? matcherAt(names, call.unit, call.positional[1] ?? UNKNOWN) : undefined;
}

/** `globals()[f"do_{verb}"]` is any function of the module whose name fits. */
export function globalsTargets({ names }: Flow, { unit, callee }: Call): EdgeTarget[] {
  return names.denote(unit, callee).flatMap((value) => {
    const item = value.kind === "computed" && value.unit === unit ? unit.expression(value.id) : undefined;
    const table = item?.kind === "item" ? callAt(unit, item.object) : undefined;
    if (item?.kind !== "item" || !table || unit.spelling(table.callee) !== "globals") return [];
    const matches = matcherAt(names, unit, item.keys[0] ?? UNKNOWN);
    const variables = unit.module.variables.filter(({ name }) => matches?.(name) ?? name[0] !== "_");
    const functions = variables.flatMap(definitionsIn).filter(({ scope }) => scope.kind === "function");
    return targetsOf(functions, "call", matches ? "dispatch" : "guess");
  });
}

function matcherAt(names: Names, unit: Unit, id: ExpressionId): Matcher | undefined {
  const patterns: { prefix: string; suffix?: string }[] = [];
  const written = unit.expression(id);
  for (const denotation of names.denote(unit, written.kind === "element" ? written.object : id)) {
    if (denotation.kind !== "computed") return undefined;
    const source = denotation.unit.expression(denotation.id);
    for (const option of source.kind === "display" ? (source.keys ?? source.items) : [denotation.id]) {
      const text = denotation.unit.expression(option);
      if (text.kind === "literal") patterns.push({ prefix: String(text.value) });
      else if (text.kind === "template" && /[^_]/.test(text.prefix + text.suffix)) patterns.push(text);
      else return undefined;
    }
  }
  if (patterns.length === 0) return undefined;
  return (name) =>
    patterns.some(({ prefix, suffix }) =>
      suffix === undefined ? name === prefix : name.startsWith(prefix) && name.endsWith(suffix),
    );
}

export function variablesOf({ program, hierarchy }: Flow, value: AbstractValue): BoundVariable[] {
  if (value.kind === "module") return program.moduleAt(value.stem)?.module.variables ?? [];
  if (!isObject(value)) return [];
  const classes = value.orSubclass ? hierarchy.family(value.definition) : [value.definition];
  return [...new Set(classes.flatMap((one) => hierarchy.order(one)))].flatMap(({ variables }) => variables);
}
