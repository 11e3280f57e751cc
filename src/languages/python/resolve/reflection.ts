// `getattr` with a computed name.
import type { ExpressionId } from "../detail.ts";
import type { Call } from "./calls.ts";
import type { Flow } from "./flow.ts";
import { type Target, targetsOf } from "./targets.ts";
import { type Definition, definitionsIn, type Unit } from "./unit.ts";
import { isObject, type Value } from "./values.ts";

/** When the name is wholly unknown, anything public could be meant. That is worth saying only if the result is called. */
export function getattrTargets(flow: Flow, { unit, callee, positional }: Call, isCalled: boolean): Target[] {
  const [object, name] = positional;
  if (unit.spelling(callee) !== "getattr" || object === undefined || name === undefined) return [];
  if (unit.literal(name) !== undefined) return [];
  const matches = matcherFor(flow, unit, name);
  if (!matches && !isCalled) return [];
  const functions = flow
    .valuesOf(unit, object)
    .flatMap((value) => placesOf(flow, value))
    .flatMap(({ variables }) => [...variables.values()])
    .filter((binding) => (matches ? matches(binding.name) : !binding.name.startsWith("_")))
    .flatMap(definitionsIn)
    .filter(({ scope }) => scope.kind === "function");
  return targetsOf(functions, isCalled ? "call" : "reference", matches ? "dispatch" : "guess");
}

/** Understands a template such as `"visit_" + kind`, a constant, and an element of a list of literals. */
function matcherFor(flow: Flow, unit: Unit, id: ExpressionId): ((name: string) => boolean) | undefined {
  const patterns: { prefix: string; suffix?: string }[] = [];
  const written = unit.expression(id);
  for (const denotation of flow.names.denote(unit, written.kind === "element" ? written.object : id)) {
    if (denotation.kind !== "computed") return undefined;
    const source = denotation.unit.expression(denotation.id);
    for (const option of source.kind === "display" ? (source.keys ?? source.items) : [denotation.id]) {
      const text = denotation.unit.expression(option);
      if (text.kind === "literal") patterns.push({ prefix: String(text.value) });
      else if (text.kind === "template" && text.prefix + text.suffix !== "") patterns.push(text);
      else return undefined;
    }
  }
  return (name) =>
    patterns.some(({ prefix, suffix }) =>
      suffix === undefined ? name === prefix : name.startsWith(prefix) && name.endsWith(suffix),
    );
}

function placesOf({ program, hierarchy }: Flow, value: Value): readonly Definition[] {
  if (value.kind === "module")
    return program.unitsAt([program.layout.fileOf(value.stem) ?? ""]).map(({ module }) => module);
  if (!isObject(value)) return [];
  const classes = value.orSubclass ? hierarchy.family(value.definition) : [value.definition];
  return [...new Set(classes.flatMap((one) => hierarchy.order(one)))];
}
