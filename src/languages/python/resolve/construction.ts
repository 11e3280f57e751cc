// What runs when a class is defined or instantiated, and which of its methods outside code will then call.
import type { Flow } from "./flow.ts";
import { sees } from "./layout.ts";
import { isStandard } from "./standard-library.ts";
import { asDispatch, methodTargets, type Target, targetsOf } from "./targets.ts";
import { type Definition, definitionsIn, symbolsOf } from "./unit.ts";
import type { ObjectValue, Value } from "./values.ts";

export function constructionTargets(flow: Flow, made: ObjectValue): Target[] {
  const { definition, orSubclass } = made;
  const classes = orSubclass ? flow.hierarchy.family(definition) : [definition];
  return [
    ...targetsOf([definition], "construct", "exact"),
    ...["__new__", "__init__"].flatMap((name) => methodTargets(flow, made, name, "construct")),
    ...["__post_init__", "__attrs_post_init__", "__del__"].flatMap((name) =>
      methodTargets(flow, made, name, "implicit"),
    ),
    ...metaclassTargets(flow, definition, ["__call__"]),
    ...classes.flatMap((one) => [...fieldFactories(flow, one), ...hookTargets(flow, one)]).map(asDispatch),
  ];
}

/** `Home.as_view()`: a library base's class method can make instances, and hand them to the library. */
export function inheritedClassMethodTargets(flow: Flow, object: Value, name: string): Target[] {
  if (object.kind !== "class" || name.startsWith("_") || flow.hierarchy.has(object.definition, name)) return [];
  return hookTargets(flow, object.definition).map((target) => ({ ...target, kind: "registration" }));
}

export function classDefinitionTargets(flow: Flow, definition: Definition): Target[] {
  const notified = flow.hierarchy
    .order(definition)
    .slice(1)
    .find(({ variables }) => variables.has("__init_subclass__"));
  return [
    ...targetsOf([definition], "use", "exact"),
    ...(notified
      ? methodTargets(flow, flow.pool.object("class", notified, false), "__init_subclass__", "implicit")
      : []),
    ...metaclassTargets(flow, definition, ["__prepare__", "__new__", "__init__"]),
  ];
}

function metaclassTargets(flow: Flow, definition: Definition, methods: readonly string[]): Target[] {
  const declarer = flow.hierarchy.order(definition).find(({ scope }) => scope.metaclass !== undefined);
  const metaclasses = declarer ? flow.names.definitionsAt(declarer.unit, declarer.scope.metaclass ?? 0) : [];
  return metaclasses.flatMap((metaclass) =>
    methods.flatMap((name) => methodTargets(flow, flow.pool.object("class", metaclass, false), name, "implicit")),
  );
}

/** A generated constructor calls the factories in `items: list = field(default_factory=make)`. */
function fieldFactories(flow: Flow, definition: Definition): Target[] {
  return flow.hierarchy
    .order(definition)
    .flatMap(({ annotatedVariables }) => annotatedVariables)
    .filter(({ home, values }) => values.some((id) => home.unit.expression(id).kind === "call"))
    .flatMap(symbolsOf)
    .map((callee) => ({ callee, kind: "use", confidence: "exact" }));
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
function hookTargets(flow: Flow, definition: Definition): Target[] {
  const { hierarchy } = flow;
  const order = hierarchy.order(definition);
  const blindBases = order.filter(({ unit }) => !sees(unit.path, definition.unit.path));
  const libraries = hierarchy
    .libraryBases(definition)
    .filter((name) => name !== "" && !name.startsWith("typing_extensions."));
  if (blindBases.length === 0 && libraries.length === 0) return [];
  const patterns = STANDARD_HOOKS.filter(([base]) => libraries.some((name) => base.test(name))).map(
    ([, method]) => method,
  );
  const hasUnknownBase = libraries.some((name) => !isStandard(name));
  const names = new Set(order.flatMap(({ variables }) => [...variables.keys()]));
  return [...names].flatMap((name) => {
    const binding = hierarchy.members(definition, name, false).inherited;
    const methods = binding ? definitionsIn(binding).filter(({ scope }) => scope.kind === "function") : [];
    const overrides =
      binding && !blindBases.includes(binding.home) && blindBases.some(({ variables }) => variables.has(name));
    if (overrides || patterns.some((pattern) => pattern.test(name))) return targetsOf(methods, "implicit", "dispatch");
    return hasUnknownBase && /^(?:[^_]|__call__)/.test(name) ? targetsOf(methods, "implicit", "guess") : [];
  });
}
