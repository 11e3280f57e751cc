// What runs because a class is instantiated, though nothing in the repository is seen to call it.
import { wordsIn } from "../../models.ts";
import type { Confidence } from "../../resolver.ts";
import type { Statics } from "./flow.ts";
import { fitsMember } from "./libraries/catalog.ts";
import { firstIn, type Lineage } from "./lineage.ts";
import { isStandard } from "./standard-library.ts";
import { type BoundVariable, type Definition, definitionsIn, symbolsOf } from "./unit.ts";

/**
 * A method that a base calls is `implicit`; the initializer of a field is `use`. A framework calls its hooks long
 * after the instance is made, so those are deferred.
 */
export type HookSummary = readonly [
  symbol: string,
  kind: "implicit" | "use",
  confidence: Confidence,
  isDeferred?: true,
];

export function hooksOf(statics: Statics, definition: Definition, lineage: Lineage): HookSummary[] {
  return [...fieldFactories(lineage), ...membersUsedByBases(statics, definition, lineage)];
}

/** A generated constructor calls the factories in `items: list = field(default_factory=make)`. */
function fieldFactories({ order }: Lineage): HookSummary[] {
  return order
    .flatMap(({ annotatedVariables }) => annotatedVariables)
    .filter(({ home, values }) => values.some((id) => home.unit.expression(id).kind === "call"))
    .flatMap((field) => initializerIdsOf(field).map((id) => [id, "use", "dispatch"] as const));
}

/** Whether a class has a base from a library of which no model says what it calls. */
export function hasUnknownBase({ program }: Statics, { libraries }: Lineage): boolean {
  return libraries.some((name) => isThirdParty(name) && program.catalog.classes([name]).length === 0);
}

/**
 * A library base calls methods that nothing in the repository calls. So does the product for a subclass in a test,
 * which it cannot see. Whoever makes the instance is taken to cause those calls.
 */
function membersUsedByBases(statics: Statics, definition: Definition, lineage: Lineage): HookSummary[] {
  const { order, libraries } = lineage;
  const { program, evident } = statics;
  const blindBases = order.filter(({ unit }) => !unit.realmsSeen.includes(definition.unit.realm));
  const patterns = program.catalog
    .classes(libraries)
    .flatMap(({ hooks, handlers = {} }) => [hooks, ...Object.keys(handlers)].flatMap((names) => wordsIn(names)));
  const marks = patterns.filter((pattern) => program.catalog.marks.has(pattern));
  const isUnknown = hasUnknownBase(statics, lineage);
  const isCalledByLibrary = patterns.length > 0 || isUnknown;
  if (blindBases.length === 0 && !isCalledByLibrary) return [];
  const deferred = libraries.some(isThirdParty) ? ([true] as const) : ([] as const);
  const isMarked = (method: Definition) =>
    evident.decoratorsOf(method).some(({ model }) => marks.includes(model.marks ?? ""));
  const searched = isCalledByLibrary ? order : order.filter((one) => !blindBases.includes(one));
  const names = new Set(searched.flatMap(({ variables }) => variables.map(({ name }) => name)));
  return [...names].flatMap((name): HookSummary[] => {
    const member = firstIn(order, name);
    if (!member) return [];
    const methods = definitionsIn(member).filter(({ scope }) => scope.kind === "function");
    const overrides = !blindBases.includes(member.home) && firstIn(blindBases, name);
    const isHook =
      patterns.some((pattern) => fitsMember(pattern, name)) || (marks.length > 0 && methods.some(isMarked));
    if (!overrides && !isHook && !(isUnknown && /^(?:[^_]|__call__)/.test(name))) return [];
    return [
      ...methods.map(({ id }) => [id, "implicit", overrides || isHook ? "dispatch" : "guess", ...deferred] as const),
      ...(isHook && deferred.length > 0 ? initializerIdsOf(member) : []).map((id) => [id, "use", "dispatch"] as const),
    ];
  });
}

function initializerIdsOf(field: BoundVariable): string[] {
  return symbolsOf(field).map((symbol) => field.home.unit.sources.idOf(symbol));
}

function isThirdParty(name: string): boolean {
  return name !== "" && !isStandard(name) && !name.startsWith("typing_extensions.");
}
