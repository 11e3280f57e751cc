// Which look-ups an edit alters. It lists what each look-up gets from either version of a file, and compares the lists.
import { append } from "../../../support/collections.ts";
import { type ChangedLookup, Lookups } from "../../lookups.ts";
import type { Sources } from "../../resolver.ts";
import { type ExpressionId, FACT_KEY, type PythonDetail } from "../detail.ts";
import type { Call } from "./calls.ts";
import { ExpressionDigests, partsOf, type TextNumbers } from "./digests.ts";
import { LOOKUP } from "./keys.ts";
import { baseOf, parentOf, stemOf } from "./layout.ts";
import { Catalog } from "./libraries/catalog.ts";
import { PythonProgram } from "./program.ts";
import { type BoundVariable, type Definition, symbolsOf } from "./unit.ts";
import type { PlacedStore } from "./uses.ts";

type Side = ChangedLookup["side"];
type Programs = Readonly<Record<Side, PythonProgram>>;

export function* changedLookups(
  before: Sources<PythonDetail>,
  after: Sources<PythonDetail>,
  paths: readonly string[],
): Generator<ChangedLookup> {
  const programOf = (sources: Sources<PythonDetail>) => new PythonProgram(sources, new Lookups(), new Catalog([]));
  const programs = { before: programOf(before), after: programOf(after) };
  for (const path of paths) {
    const changed = [...changedModules(programs, path), ...changedContents(programs, path)];
    yield* changed;
    const [first = { side: after.has(path) ? "after" : "before", path, line: 1 } as const] = changed;
    yield { ...first, key: LOOKUP.file(path) };
    if (changed.length > 0) yield { ...first, key: LOOKUP.anything };
    if (changed.length > 0 && programs.before.isLarge !== programs.after.isLarge) yield { ...first, key: LOOKUP.size };
  }
}

/** A file that comes or goes takes with it the directories in which it is alone. */
function* changedModules({ before, after }: Programs, path: string): Generator<ChangedLookup> {
  const has = ({ sources }: PythonProgram): boolean => sources.has(path) || sources.aliases.has(path);
  if (has(before) === has(after)) return;
  const cause = { side: has(after) ? "after" : "before", path, line: 1 } as const;
  for (const name of [baseOf(stemOf(path)), baseOf(path).replace(/\.\w+$/, "")])
    yield { ...cause, key: LOOKUP.module(name) };
  for (let directory = parentOf(path); directory; directory = parentOf(directory)) {
    if (before.layout.hasDirectory(directory) !== after.layout.hasDirectory(directory))
      yield { ...cause, key: LOOKUP.module(baseOf(directory)) };
  }
}

function* changedContents(programs: Programs, path: string): Generator<ChangedLookup> {
  const numbering: TextNumbers = new Map();
  const [before, after] = [programs.before, programs.after].map((program) => {
    const unit = program.unit(path);
    return unit && new Contents(new ExpressionDigests(unit, numbering));
  });
  for (const key of new Set([...(after?.entries.keys() ?? []), ...(before?.entries.keys() ?? [])])) {
    const cause = firstDifference(before, after, key);
    if (cause) yield { key, path, ...cause };
  }
  for (const [side, own, other] of [
    ["after", after, before],
    ["before", before, after],
  ] as const) {
    if (!own) continue;
    for (const { name, line } of own.membersNotIn(other)) yield { key: LOOKUP.missing(name), side, path, line };
    const elsewhere = programs[side === "after" ? "before" : "after"];
    for (const [name, line] of own.declared) {
      // Nothing asks whether a name is called or filled anywhere, and finding out would decode many files.
      if (name.endsWith(FACT_KEY.called("")) || name.endsWith(FACT_KEY.filled(""))) continue;
      if (!other?.declared.has(name) && !elsewhere.isDeclared(name))
        yield { key: LOOKUP.declared(name), side, path, line };
    }
  }
}

function firstDifference(
  before: Contents | undefined,
  after: Contents | undefined,
  key: string,
): { side: Side; line: number } | undefined {
  const [old, now] = [before?.entries.get(key) ?? [], after?.entries.get(key) ?? []];
  if (old.length === now.length && old.every(({ text }, index) => text === now[index]?.text)) return undefined;
  const firstNotIn = (entries: readonly Entry[], others: readonly Entry[]) => {
    const texts = new Set(others.map(({ text }) => text));
    return entries.find(({ text }) => !texts.has(text));
  };
  const removed = firstNotIn(old, now);
  const added =
    firstNotIn(now, old) ?? (removed ? undefined : now.find(({ text }, index) => text !== old[index]?.text));
  if (after && added) return { side: "after", line: after.lineOf(added, before) };
  return { side: "before", line: before?.lineOf((removed ?? old.at(-1)) as Entry, after) ?? 1 };
}

/** One part of what a look-up gets. */
interface Entry {
  /** Equal in two versions only if the part is. */
  readonly text: string;
  readonly expressions: readonly (ExpressionId | undefined)[];
  /** Where it is, if its expressions do not say. */
  readonly line: number;
}

/** All that other files can look up in one version of a file. */
class Contents {
  readonly entries = new Map<string, Entry[]>();
  /** The names under which `Sources.declaring` finds the file, each with a line. */
  readonly declared = new Map<string, number>();
  readonly digests: ExpressionDigests;

  constructor(digests: ExpressionDigests) {
    this.digests = digests;
    const { path, sources, symbols, detail, definitions } = digests.unit;
    for (const key of sources.file(path)?.keys ?? []) this.declared.set(key, 1);
    for (const { name, line } of symbols) if (name.startsWith("__")) this.declared.set(name, line);
    for (const definition of definitions) this.#addDefinition(definition);
    for (const symbol of symbols.filter(({ kind }) => kind === "variable" || kind === "field")) {
      for (const { kind, method, expression, line } of detail.sites[symbol.index] ?? [])
        this.#add(LOOKUP.initializer(sources.idOf(symbol)), method ?? kind, [expression], line);
    }
    for (const { module, level, line } of digests.unit.starImports)
      this.#add(LOOKUP.stars(path), `${level} ${module}`, [], line);
    const listed = digests.unit.module.own.variables.get("__all__");
    if (detail.exported) this.#add(LOOKUP.stars(path), detail.exported.join(), [], listed ? lineOfVariable(listed) : 1);
    this.#addUses();
    this.#addStores();
  }

  /** The members of the classes that both versions have, where the other has none of that name. */
  *membersNotIn(other: Contents | undefined): Generator<{ name: string; line: number }> {
    if (!other) return;
    const twins = new Map(other.digests.unit.definitions.map((definition) => [definition.id, definition]));
    for (const { id, scope, own } of this.digests.unit.definitions) {
      const twin = scope.kind === "class" ? twins.get(id) : undefined;
      for (const kind of twin ? (["variables", "fields"] as const) : []) {
        for (const member of own[kind].values()) {
          if (!twin?.own[kind].has(member.name)) yield { name: member.name, line: lineOfVariable(member) };
        }
      }
    }
  }

  /** The line of the innermost part of an entry that the other version does not have. */
  lineOf({ expressions, line }: Entry, other: Contents | undefined): number {
    const { digests } = this;
    const isNew = (id: ExpressionId | undefined) => id !== undefined && !other?.digests.has(digests.of(id));
    let innermost = line;
    for (let id = expressions.find(isNew); id !== undefined; id = partsOf(digests.unit.expression(id)).find(isNew)) {
      const expression = digests.unit.expression(id);
      const defined = expression.kind === "definition" ? digests.unit.definition(expression.scope) : undefined;
      innermost = defined?.symbol.line ?? this.digests.unit.lineOf(id) ?? innermost;
    }
    return Math.max(1, innermost);
  }

  #add(key: string, text: string, expressions: Entry["expressions"], line: number): void {
    const digests = expressions.map((id) => this.digests.of(id));
    append(this.entries, key, { text: `${text} ${digests}`, expressions, line });
  }

  #addDefinition(definition: Definition): void {
    const { id, scope, symbol, own, unit, parameterUses } = definition;
    const header = this.digests.header(definition);
    for (const variable of [...own.variables.values(), ...own.fields.values()]) {
      const { name, annotation, values } = variable;
      const isField = own.fields.get(name) === variable;
      const keys = [
        LOOKUP.variable(id, name),
        ...(isField || scope.kind === "function" ? [] : [LOOKUP.variables(id)]),
        ...(isField || annotation === undefined ? [] : [LOOKUP.annotatedVariables(id)]),
      ];
      const text = `${name} ${isField} ${header} ${symbolsOf(variable).map((one) => unit.sources.idOf(one))}`;
      for (const key of keys) this.#add(key, text, [annotation, ...values], lineOfVariable(variable));
    }
    if (scope.kind !== "function") return;
    const { returns, yields } = scope;
    this.#add(
      LOOKUP.result(id),
      `${header} ${returns?.length} ${yields?.length}`,
      [...(returns ?? []), ...(yields ?? [])],
      symbol.line,
    );
    const { called = [], kept = [] } = parameterUses ?? {};
    this.#add(LOOKUP.parameterUses(id), `${[...called].sort()} ${[...kept].sort()}`, [], symbol.line);
  }

  #addUses(): void {
    const { path, realm, uses } = this.digests.unit;
    const addCall = (key: string, { id }: Call) => this.#add(key, "", [id], this.digests.unit.lineOf(id) ?? 1);
    const keysOf = (name: string) => [LOOKUP.calls(realm, name), LOOKUP.callsIn(path, name)];
    for (const [name, calls] of uses.calls)
      for (const key of keysOf(name)) for (const call of calls) addCall(key, call);
    for (const [name, { line }] of uses.handedOn) for (const key of keysOf(name)) this.#add(key, "handed on", [], line);
    // The files that have these keys are counted against a bound.
    for (const key of [...this.declared.keys()].sort()) {
      const name = key.slice(0, -1);
      if (key === FACT_KEY.called(name) || key === FACT_KEY.handedOn(name))
        this.#add(LOOKUP.calls(realm, name), key, [], 1);
    }
    for (const call of uses.indirectCalls) addCall(LOOKUP.indirectCalls(path), call);
    for (const [name, decorations] of uses.decorations)
      for (const { call } of decorations) addCall(LOOKUP.decorations(path, name), call);
  }

  #addStores(): void {
    const { path, realm, stores } = this.digests.unit;
    const addAll = (key: string, all: readonly PlacedStore[]) => {
      for (const { object, key: index, value, line } of all) this.#add(key, "", [value, object, index], line);
    };
    for (const [name, all] of stores.byAttribute) addAll(LOOKUP.attributeStores(realm, name), all);
    for (const [name, all] of stores.byContainer) addAll(LOOKUP.itemStores(realm, name), all);
    for (const [{ id }, all] of stores.byScope) addAll(LOOKUP.itemStoresIn(id), all);
    addAll(LOOKUP.itemStoresIn(path), stores.aliased);
  }
}

function lineOfVariable(variable: BoundVariable): number {
  const { home, name, values } = variable;
  const { unit } = home;
  const first = unit.expression(values[0]);
  if (first.kind === "definition") return unit.definition(first.scope).symbol.line;
  const stored = () => unit.storesTo(name).find(({ value }) => value === values[0])?.line;
  return (
    symbolsOf(variable)[0]?.line ??
    (home.own.fields.get(name) === variable ? stored() : undefined) ??
    Math.max(1, home.symbol.line)
  );
}
