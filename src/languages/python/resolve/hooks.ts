// What runs because a class is instantiated, though nothing in the repository is seen to call it.
import type { Confidence } from "../../resolver.ts";
import { firstIn, type Lineage } from "./lineage.ts";
import { isStandard } from "./standard-library.ts";
import { type Definition, definitionsIn, symbolsOf } from "./unit.ts";

/** A method that a base calls is `implicit`; the initializer of a field is `use`. */
export type HookSummary = readonly [symbol: string, kind: "implicit" | "use", confidence: Confidence];

export function hooksOf(definition: Definition, lineage: Lineage): HookSummary[] {
  return [...fieldFactories(lineage), ...methodsCalledByBases(definition, lineage)];
}

/** A generated constructor calls the factories in `items: list = field(default_factory=make)`. */
function fieldFactories({ order }: Lineage): HookSummary[] {
  return order
    .flatMap(({ annotatedVariables }) => annotatedVariables)
    .filter(({ home, values }) => values.some((id) => home.unit.expression(id).kind === "call"))
    .flatMap((field) =>
      symbolsOf(field).map((symbol) => [field.home.unit.sources.idOf(symbol), "use", "dispatch"] as const),
    );
}

/** The methods that standard-library classes leave for subclasses to fill in. */
const STANDARD_HOOKS: readonly [base: RegExp, method: RegExp][] = [
  [/^(?:threading|multiprocessing)\./, /^run$/],
  [/^logging\./, /^(?:emit|handle|handleError|format\w*|filter|flush|close|process|createLock|\w+Rollover)$/],
  [/^ast\./, /^(?:visit|visit_\w+|generic_visit)$/],
  [
    /^(?:cmd|http|socketserver|wsgiref|xmlrpc)\./,
    /^(?:do|help|complete|log|handle|server|process)_|^(?:handle|setup|finish|default|emptyline|(?:pre|post)(?:cmd|loop))$/,
  ],
  [/^json\./, /^(?:default|encode|iterencode|decode)$/],
  [/^enum\./, /^_(?:missing|generate_next_value)_$/],
  [/^(?:builtins|collections|typing)\./, /^__missing__$/],
  [/^builtins\.\w*(?:Error|Exception|Warning)$/, /^__str__$/],
  [
    /^collections\.abc\.|^typing\.(?:Mutable|Mapping|Sequence)/,
    /^(?:__(?:getitem|setitem|delitem|iter|len|contains)__|insert|add|discard)$/,
  ],
  [
    /^(?:html|xml|asyncio|argparse|optparse|io|codecs|importlib|urllib|textwrap|string|pickle|configparser|code)\./,
    /^(?!__(?!call__))/,
  ],
];

/**
 * A library base calls methods that nothing in the repository calls. So does the product for a subclass in a test,
 * which it cannot see. Whoever makes the instance is taken to cause those calls.
 */
function methodsCalledByBases(definition: Definition, lineage: Lineage): HookSummary[] {
  const { order } = lineage;
  const blindBases = order.filter(({ unit }) => !unit.realmsSeen.includes(definition.unit.realm));
  const libraries = lineage.libraries.filter((name) => name !== "" && !name.startsWith("typing_extensions."));
  const patterns = STANDARD_HOOKS.filter(([base]) => libraries.some((name) => base.test(name))).map(
    ([, method]) => method,
  );
  const hasUnknownBase = libraries.some((name) => !isStandard(name));
  const isCalledByLibrary = patterns.length > 0 || hasUnknownBase;
  if (blindBases.length === 0 && !isCalledByLibrary) return [];
  const searched = isCalledByLibrary ? order : order.filter((one) => !blindBases.includes(one));
  const names = new Set(searched.flatMap(({ variables }) => variables.map(({ name }) => name)));
  return [...names].flatMap((name) => {
    const member = firstIn(order, name);
    const overrides = member && !blindBases.includes(member.home) && firstIn(blindBases, name);
    const isCalled = overrides || patterns.some((pattern) => pattern.test(name));
    if (!member || !(isCalled || (hasUnknownBase && /^(?:[^_]|__call__)/.test(name)))) return [];
    return definitionsIn(member)
      .filter(({ scope }) => scope.kind === "function")
      .map(({ id }) => [id, "implicit", isCalled ? "dispatch" : "guess"] as const);
  });
}
