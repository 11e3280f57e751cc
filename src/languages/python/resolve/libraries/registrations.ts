// The first round, for libraries: what each symbol's code enters in their registries.
import type { Registration } from "../../../models.ts";
import type { CodeSymbol, Summary } from "../../../resolver.ts";
import { templateNameOf } from "../../conventions.ts";
import type { PythonSite } from "../../detail.ts";
import { type Call, callAt } from "../calls.ts";
import type { Statics } from "../flow.ts";
import { importTargets } from "../import-targets.ts";
import { SUMMARY } from "../keys.ts";
import { baseOf, parentOf, stemOf } from "../layout.ts";
import { type Definition, definitionsIn, type Unit } from "../unit.ts";
import { originalNames } from "../uses.ts";
import { isDecoration, type ModelUse, type Written } from "./model-uses.ts";
import { referentsOfPath } from "./paths.ts";
import { tableEntriesIn } from "./tables.ts";

/** One entry of a registry. */
export interface Registered {
  /** The id of a function or class. */
  readonly id?: string;
  /** The dotted name of a library's, from the settings. */
  readonly library?: string;
  /** The identity of a router that is mounted. */
  readonly router?: string;
  /** The id of a class, or the name of a library's. */
  readonly sender?: string;
}

/** A property that a field gives to the class that it holds. */
export interface RelatedProperty {
  /** The id of that class. Absent for a library's. */
  readonly target?: string;
  /** The id of the field's class. */
  readonly owner: string;
  readonly makes?: string;
}

export function registrationsBy(statics: Statics, unit: Unit, symbol: CodeSymbol): Summary[] {
  const sites = unit.sitesOf(symbol);
  const ofCalls = registeringUses(statics, unit, symbol).flatMap((use) => ofUse(statics, use));
  const definition = unit.definitionOf(symbol);
  if (symbol.kind === "file") return [...ofCalls, ...ofFile(statics, unit)];
  if (symbol.kind === "variable") return [...ofCalls, ...ofSetting(statics, unit, symbol.name, sites)];
  return definition?.scope.kind === "class" ? [...ofCalls, ...ofClass(statics, definition)] : ofCalls;
}

/** The calls and decorators in a symbol's code that register or serve something. */
export function registeringUses({ program, evident }: Statics, unit: Unit, symbol: CodeSymbol): ModelUse[] {
  // The file or class has an initializer's calls too.
  if (symbol.kind === "variable" || symbol.kind === "field") return [];
  const { registrars } = program.catalog;
  return unit.sitesOf(symbol).flatMap((site) => {
    const call = site.kind === "call" || site.kind === "decoration" ? callAt(unit, site.expression) : undefined;
    if (!call || !mayRegister(call, registrars)) return [];
    return evident.usesAt(call).filter((use) => {
      const { registers, serves } = use.model;
      const callback = registers?.callback ?? serves?.callback;
      return evident.argumentsFor(use, callback).length > 0;
    });
  });
}

/** The routes and receivers that a module's top level adds to objects which other modules made. */
export function subscribersIn(statics: Statics, unit: Unit): CodeSymbol[] {
  return [unit, ...importedByHooks(statics, unit)].flatMap((one) => ownSubscribersIn(statics, one));
}

/** The classes that a library makes when it imports the module. */
export function foundClassesIn({ hierarchy }: Statics, module: Definition): Definition[] {
  return module.variables
    .flatMap(definitionsIn)
    .filter((one) => one.scope.bases && hierarchy.modelsOf(one).some(({ isFound }) => isFound));
}

/** `def ready(self): from . import signals` is as good as an import at the top level. */
function importedByHooks(statics: Statics, unit: Unit): Unit[] {
  const methods = foundClassesIn(statics, unit.module).flatMap(({ variables }) => variables.flatMap(definitionsIn));
  const sites = methods.flatMap(({ symbol }) => unit.sitesOf(symbol));
  const targets = sites.flatMap(({ kind, expression }) =>
    kind === "import" ? importTargets(statics, unit, expression) : [],
  );
  return targets.flatMap(({ kind, callee }) => (kind === "import" && statics.program.unit(callee?.path)) || []);
}

function ownSubscribersIn(statics: Statics, unit: Unit): CodeSymbol[] {
  const { evident } = statics;
  return registeringUses(statics, unit, unit.module.symbol).flatMap((use) => {
    const { model, receiver } = use;
    const { registers, serves } = model;
    const isShared = receiver?.identity !== undefined && receiver.call?.unit !== unit;
    if (serves ? serves.kind !== "route" || !isShared : registers?.registry !== "signal") return [];
    const callbacks = evident.argumentsFor(use, (serves ?? registers)?.callback);
    return callbacks.flatMap((callback) => evident.definitions(callback)).map(({ symbol }) => symbol);
  });
}

/** Spares following the names of nearly all calls. */
function mayRegister(call: Call, registrars: ReadonlySet<string>): boolean {
  const { unit, callee } = call;
  if (isDecoration(call)) return true;
  const inner = callAt(unit, callee);
  const names = originalNames(unit, inner?.callee ?? callee);
  return names.some((name) => name !== "" && registrars.has(name) && (inner || name !== "get"));
}

function ofUse(statics: Statics, use: ModelUse): Summary[] {
  const { evident } = statics;
  const { model, receiver } = use;
  const summaries = model.registers ? ofRegistration(statics, use, model.registers) : [];
  if (!model.serves) return summaries;
  summaries.push({ key: SUMMARY.serving });
  const key = receiver?.identity;
  if (key === undefined) return summaries;
  for (const callback of evident.argumentsFor(use, model.serves.callback)) {
    const routers = evident.objects(callback.unit, callback.id).flatMap(({ identity }) => identity ?? []);
    const entries = [
      ...evident.definitions(callback).map(({ id }) => ({ id })),
      ...routers.map((router) => ({ router })),
    ];
    for (const value of entries) summaries.push({ key: SUMMARY.registered("served", key), value });
  }
  return summaries;
}

function ofRegistration(statics: Statics, use: ModelUse, registration: Registration): Summary[] {
  const { evident } = statics;
  const { registry, key, callback, sender } = registration;
  const objects =
    key === "self"
      ? [use.receiver]
      : evident.argumentsFor(use, key).flatMap(({ unit, id }) => evident.objects(unit, id));
  const keys = [...evident.literalsFor(use, key), ...objects.flatMap((object) => object?.identity ?? [])];
  const senders = evident.argumentsFor(use, sender).map((written) => senderAt(statics, written));
  const callbacks = evident.argumentsFor(use, callback).flatMap((written) => evident.definitions(written));
  return callbacks.flatMap(({ id, name }) =>
    entered(registry, keys.length > 0 ? keys : [name], { id, sender: senders[0] }),
  );
}

function senderAt({ names, program }: Statics, { unit, id }: Written): string | undefined {
  const library = names.libraryName(unit, id);
  if (library === undefined) return names.definitionsAt(unit, id)[0]?.id;
  return program.catalog.classes([library]).length > 0 ? library : undefined;
}

function entered(registry: string, keys: readonly string[], value: Registered): Summary[] {
  return [undefined, ...new Set(keys)].map((key) => ({ key: SUMMARY.registered(registry, key), value }));
}

function ofFile(statics: Statics, unit: Unit): Summary[] {
  const template = unit.path.endsWith(".py") ? undefined : templateNameOf(unit.path);
  if (template) return [{ key: SUMMARY.template(template) }, { key: SUMMARY.template(), value: template }];
  // `MIDDLEWARE.append("shop.guard.Audit")`
  const added = unit.detail.stores.flatMap(({ object, attribute, value }) =>
    attribute === undefined
      ? ofSetting(statics, unit, unit.spelling(object), [{ kind: "path", expression: value }])
      : [],
  );
  const stored = tableEntriesIn(statics, unit).flatMap(({ registry, keys, callback }) =>
    entered(registry, keys, { id: callback.id }),
  );
  return [...added, ...stored, { key: SUMMARY.modules(parentOf(stemOf(unit.path))) }];
}

function ofSetting(
  statics: Statics,
  unit: Unit,
  name: string,
  sites: readonly Pick<PythonSite, "kind" | "expression">[],
): Summary[] {
  const registry =
    sites.length > 0 && unit.realm === "product" ? statics.program.catalog.settings.get(name) : undefined;
  if (!registry) return [];
  return sites.flatMap(({ kind, expression }) => {
    const path = kind === "path" ? unit.literal(expression) : undefined;
    if (typeof path !== "string" || !/[.:]/.test(path)) return [];
    const definitions = statics.names.definitionsBehind(referentsOfPath(statics, unit, path));
    const entries = definitions.length > 0 ? definitions.map(({ id }) => ({ id })) : [{ library: path }];
    return entries.flatMap((entry) => entered(registry, [], entry));
  });
}

function ofClass(statics: Statics, definition: Definition): Summary[] {
  const { program, lineages } = statics;
  const models = definition.scope.bases ? program.catalog.classes(lineages.of(definition).libraries) : [];
  const summaries: Summary[] = models.some(({ serves, handlers }) => serves || handlers)
    ? [{ key: SUMMARY.serving }]
    : [];
  if (models.some(({ validates }) => validates)) summaries.push({ key: SUMMARY.validating });
  const kind = models.find(({ serves }) => serves)?.serves;
  if (kind) summaries.push(...entered(kind, [baseOf(stemOf(definition.unit.path))], { id: definition.id }));
  if (!models.some(({ isRecord }) => isRecord)) return summaries;
  summaries.push({ key: SUMMARY.records(definition.name) });
  for (const { values } of definition.variables) {
    const calls = values.flatMap((id) => callAt(definition.unit, id) ?? []);
    summaries.push(...calls.flatMap((call) => ofField(statics, definition, call)));
  }
  return summaries;
}

/** `objects = NoteManager()` tells the manager its model, and `ForeignKey(Note)` gives a note the way back. */
function ofField(statics: Statics, owner: Definition, call: Call): Summary[] {
  const { names, evident } = statics;
  const { unit } = owner;
  const callee = unit.expression(call.callee);
  const made = names.definitionsAt(unit, callee.kind === "attribute" ? callee.object : call.callee);
  const holders = [...made, ...names.definitionsAt(unit, call.callee)].map(({ id }) => ({ key: SUMMARY.holders(id) }));
  const relations = evident.usesAt(call).flatMap((use) => {
    const { relates, holds } = use.model;
    if (!relates) return [];
    const [name = owner.name.toLowerCase() + (relates.suffix ?? "")] = evident.literalsFor(use, relates.name);
    const [held] = evident.argumentsFor(use, holds).flatMap((written) => evident.definitions(written));
    const value: RelatedProperty = { target: held?.id, owner: owner.id, makes: relates.makes };
    return { key: SUMMARY.relations(name), value };
  });
  return [...holders, ...relations];
}
