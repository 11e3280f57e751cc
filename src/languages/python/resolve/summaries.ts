// The first round: what each symbol tells the rest of the program. It follows names, and never values.
import type { Tracked } from "../../lookups.ts";
import type { CodeSymbol, Summary } from "../../resolver.ts";
import { FACT_KEY, isPlainData } from "../detail.ts";
import { callAt, withoutArguments } from "./calls.ts";
import { fixturesOffered } from "./fixtures.ts";
import type { Statics } from "./flow.ts";
import { hooksOf } from "./hooks.ts";
import { type MethodRole, type Realm, SUMMARY } from "./keys.ts";
import { registrationsBy } from "./libraries/registrations.ts";
import type { Lineage, Lineages } from "./lineage.ts";
import type { Names } from "./names.ts";
import type { PythonProgram } from "./program.ts";
import { SCALAR_TYPES } from "./standard-library.ts";
import { type BoundVariable, type Definition, decoratedForms, definitionsIn, symbolsOf, type Unit } from "./unit.ts";

/** `other` is anything whose value has to be followed: an alias, a descriptor, a table. */
export type OverrideRole = "method" | "getter" | "constant" | "other";
export type OverrideSummary = readonly [role: OverrideRole, owner: string, decorators?: string];

export interface MixinSummary {
  readonly unrelated: readonly string[];
  readonly continuation: readonly string[];
}

export class Summariser {
  readonly #statics: Statics;
  readonly #program: PythonProgram;
  readonly #names: Names;
  readonly #lineages: Lineages;
  /** For the file in hand, the class-level variable that each symbol speaks for. */
  #members: { unit: Unit; bySymbol: Map<CodeSymbol, BoundVariable> } | undefined;
  readonly #ancestors = new Map<Definition, Tracked<readonly Definition[]>>();

  constructor(statics: Statics) {
    this.#statics = statics;
    this.#program = statics.program;
    this.#names = statics.names;
    this.#lineages = statics.lineages;
  }

  summarise(unit: Unit, symbol: CodeSymbol): Summary[] {
    const definition = unit.definitionOf(symbol);
    const member = this.#memberAt(unit, symbol);
    const summaries = [...(member ? this.#ofMember(member) : []), ...registrationsBy(this.#statics, unit, symbol)];
    if (!definition) return summaries;
    if (definition.scope.kind === "function") return [...summaries, ...this.#ofFunction(definition)];
    const fixtures = fixturesOffered(this.#names, definition);
    if (fixtures.length > 0) summaries.push({ key: SUMMARY.fixtures(definition.id), value: fixtures });
    return definition.scope.kind === "class" ? [...summaries, ...this.#ofClass(definition)] : summaries;
  }

  #ofClass(derived: Definition): Summary[] {
    const lineage = this.#lineages.of(derived);
    const summaries: Summary[] = [];
    if (derived.scope.bases || derived.scope.metaclass !== undefined) {
      const value: Lineage<string> = {
        ...lineage,
        order: idsOf(lineage.order),
        metaclasses: idsOf(lineage.metaclasses),
      };
      summaries.push({ key: SUMMARY.lineage(derived.id), value });
    }
    const hooks = hooksOf(this.#statics, derived, lineage);
    if (hooks.length > 0) summaries.push({ key: SUMMARY.hooks(derived.id), value: hooks });
    // A variable that only a loop, an import or an annotation makes has no symbol to speak for it.
    const unspoken = [...derived.own.variables.values()].filter((variable) => speakersFor(variable).length === 0);
    for (const base of this.#basesSeeing(derived)) {
      summaries.push({ key: SUMMARY.subclasses(base.id) });
      if (hooks.length > 0) summaries.push({ key: SUMMARY.subclassHooks(base.id), value: hooks });
      for (const name of derived.own.fields.keys()) summaries.push({ key: SUMMARY.fields(base.id, name) });
      for (const { name } of unspoken)
        summaries.push({
          key: SUMMARY.overrides(base.id, name),
          value: ["other", derived.id] satisfies OverrideSummary,
        });
      const value = this.#lineages.hasSeveralBases(derived) ? this.#mixedIn(lineage.order, base) : undefined;
      if (value) summaries.push({ key: SUMMARY.mixins(base.id), value });
    }
    return summaries;
  }

  #mixedIn(order: readonly Definition[], base: Definition): MixinSummary | undefined {
    const above = this.#lineages.of(base).order;
    const unrelated = order.filter((one) => !above.includes(one) && !this.#lineages.of(one).order.includes(base));
    if (unrelated.length === 0) return undefined;
    return { unrelated: idsOf(unrelated), continuation: idsOf(order.slice(order.indexOf(base) + 1)) };
  }

  #ofMember(member: BoundVariable): Summary[] {
    const { home, name } = member;
    const bases = this.#basesSeeing(home);
    const value = bases.length > 0 && this.#overrideBy(member);
    return [
      ...bases.map(({ id }) => ({ key: SUMMARY.overrides(id, name), value })),
      ...(this.#mayBeDescriptor(member) ? viewersOf(home.unit) : []).map((realm) => ({
        key: SUMMARY.descriptors(realm, name),
      })),
    ];
  }

  /** Whether code of ours makes its value, by a call or as a decorator. */
  #mayBeDescriptor({ home: { unit }, values }: BoundVariable): boolean {
    const makers = values.flatMap((id) => {
      const value = unit.expression(id);
      return value.kind === "definition" ? (value.decorations ?? []) : id;
    });
    return makers.some((id) => {
      const callee = callAt(unit, id)?.callee;
      return callee !== undefined && this.#names.definitionsAt(unit, withoutArguments(unit, callee)).length > 0;
    });
  }

  #overrideBy({ home, values, annotation }: BoundVariable): OverrideSummary {
    const { unit } = home;
    const written = values.map((id) => unit.expression(id));
    const isPlain = annotation === undefined || SCALAR_TYPES.has(unit.spelling(annotation));
    if (isPlain && written.every(isPlainData)) return ["constant", home.id];
    const [only] = written;
    const role = written.length === 1 && only?.kind === "definition" ? roleOf(unit.definition(only.scope)) : undefined;
    if (only?.kind !== "definition" || (role !== "method" && role !== "getter")) return ["other", home.id];
    const decorators = (only.decorations ?? []).flatMap((decoration) => {
      const decorator = withoutArguments(unit, decoration);
      return this.#names.denote(unit, withoutArguments(unit, decorator));
    });
    if (decorators.some(({ kind }) => kind === "computed")) return ["other", home.id];
    const ids = decorators.flatMap((decorator) => (decorator.kind === "definition" ? decorator.definition.id : []));
    return ids.length > 0 ? [role, home.id, ids.join("\n")] : [role, home.id];
  }

  #ofFunction(definition: Definition): Summary[] {
    const { unit, name } = definition;
    const role = unit.isShared ? roleOf(definition) : undefined;
    const isGlobal = unit.isShared && definition.parent === unit.module && !definition.symbol.declarationOnly;
    const isCallback = this.#isCallback(definition);
    return viewersOf(unit).flatMap((realm) => [
      ...(role ? [{ key: SUMMARY.methods(realm, role, name) }] : []),
      ...(isGlobal ? [{ key: SUMMARY.functions(realm, name) }] : []),
      ...(isCallback ? [{ key: SUMMARY.callbacks(realm) }] : []),
    ]);
  }

  /** Whether a function could be the value of something that does not bear its name. */
  #isCallback(definition: Definition): boolean {
    const { name, scope, symbol, parent, owner, isConstructor } = definition;
    if (scope.accessor || symbol.declarationOnly || symbol.entryPoint === "test") return false;
    if (name === "<lambda>" || name === "__call__" || parent?.scope.kind === "function") return true;
    const isDecorated = decoratedForms(definition).length > 0;
    return isDecorated || this.#program.isDeclared(FACT_KEY.handedOn(owner && isConstructor ? owner.name : name));
  }

  /** The bases for which a class counts as a subclass: those of the product do not see a test's. */
  #basesSeeing(derived: Definition): readonly Definition[] {
    return this.#program.lookups.memo(this.#ancestors, derived, () =>
      this.#lineages
        .of(derived)
        .order.filter((base) => base !== derived && base.unit.realmsSeen.includes(derived.unit.realm)),
    );
  }

  #memberAt(unit: Unit, symbol: CodeSymbol): BoundVariable | undefined {
    if (this.#members?.unit !== unit) {
      const classes = unit.definitions.filter(({ scope }) => scope.kind === "class");
      const members = classes.flatMap(({ own }) => [...own.variables.values()]);
      const spoken = members.flatMap((member) => speakersFor(member).map((speaker) => [speaker, member] as const));
      this.#members = { unit, bySymbol: new Map(spoken) };
    }
    return this.#members.bySymbol.get(symbol);
  }
}

/** The symbols that an edge to a class-level variable leads to when it is read. */
function speakersFor(member: BoundVariable): CodeSymbol[] {
  const defined = definitionsIn(member).filter(
    ({ parent, name, scope }) =>
      parent === member.home && name === member.name && (scope.accessor ?? "getter") === "getter",
  );
  return [...symbolsOf(member), ...defined.map(({ symbol }) => symbol)];
}

function viewersOf({ realm }: Unit): Realm[] {
  return realm === "product" ? ["product", "auxiliary"] : ["auxiliary"];
}

function idsOf(definitions: readonly Definition[]): string[] {
  return definitions.map(({ id }) => id);
}

/** Undefined for anything but a method. */
export function roleOf({ scope, symbol, owner, name }: Definition): MethodRole | undefined {
  const isMethod = owner && scope.kind === "function" && !symbol.declarationOnly && name !== "<lambda>";
  return isMethod ? (scope.accessor ?? "method") : undefined;
}
