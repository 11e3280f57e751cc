// Which look-ups an edit alters. It spells out what each gets from either version of a file, and compares the texts.
import { append } from "../../../support/collections.ts";
import { type ChangedLookup, Lookups } from "../../lookups.ts";
import type { Sources } from "../../resolver.ts";
import type { Shape, Term, TermId, TypeScriptDetail, Variable } from "../detail.ts";
import { LOOKUP } from "./keys.ts";
import { stemOf } from "./modules.ts";
import { Unit } from "./unit.ts";

type Snapshot = Sources<TypeScriptDetail>;

/** One part of what a look-up gets. */
interface Entry {
  readonly text: string;
  readonly line: number;
}

export function* changedLookups(before: Snapshot, after: Snapshot, paths: readonly string[]): Generator<ChangedLookup> {
  for (const path of paths) {
    const numbers = new Map<string, number>();
    const [old, now] = [entriesOf(before, after, path, numbers), entriesOf(after, before, path, numbers)];
    for (const key of new Set([...now.keys(), ...old.keys()])) {
      const [was, is] = [old.get(key) ?? [], now.get(key) ?? []];
      if (was.length === is.length && was.every(({ text }, i) => text === is[i]?.text)) continue;
      const known = new Set(was.map(({ text }) => text));
      const added = is.find(({ text }) => !known.has(text));
      const cause = added ?? was.find(({ text }, i) => text !== is[i]?.text) ?? was[0];
      yield { key, path, side: added ? "after" : "before", line: cause?.line ?? 1 };
    }
  }
}

function entriesOf(own: Snapshot, other: Snapshot, path: string, numbers: Map<string, number>): Map<string, Entry[]> {
  const entries = new Map<string, Entry[]>();
  const add = (key: string, text = "", line = 1): void => append(entries, key, { text, line });
  const file = own.file(path);
  if (file || own.aliases.has(path)) add(LOOKUP.module(stemOf(path)), own.aliases.get(path));
  if (!file) return entries;

  const kept = new Set(other.file(path)?.keys);
  for (const key of file.keys ?? []) {
    add(LOOKUP.all(key));
    if (!kept.has(key) && other.pathsDeclaring(key).length === 0) add(LOOKUP.any(key));
  }
  if (file.detail.manifest) {
    add(LOOKUP.manifest(path), JSON.stringify(file.detail.manifest));
    return entries;
  }

  const unit = new Unit(file, new Lookups());
  const spelling = new Spelling(unit, own, numbers);
  for (const [name, ids] of unit.variables())
    for (const id of ids) add(LOOKUP.name(path, name), spelling.ofVariable(id), (unit.term(id) as Variable).line);
  const addMembers = (holder: string, shape: TermId): void => {
    for (const id of (unit.term(shape) as Shape).members) {
      const { name, line } = unit.term(id) as Variable;
      for (const key of [LOOKUP.name(path, name), LOOKUP.members(path)]) add(key, `${holder} ${spelling.of(id)}`, line);
    }
  };
  addMembers("exports", unit.detail.exports);
  for (const term of unit.detail.terms) {
    if (term.kind !== "class") continue;
    addMembers(spelling.ofSymbol(term.symbol), term.instance);
    addMembers(`static ${spelling.ofSymbol(term.symbol)}`, term.statics);
  }
  for (const base of (unit.term(unit.detail.exports) as Shape).bases) {
    const site = unit.detail.sites[0]?.find(({ term }) => term === base);
    add(LOOKUP.stars(path), `${spelling.of(base)}`, site?.line);
  }
  return entries;
}

/** The fields of terms that hold other terms, and those that hold symbols. */
const TERM_FIELDS = new Set(
  "of parts type value items callee arguments typeArguments generics parameters result members bases base interfaces instance statics call values getter setter".split(
    " ",
  ),
);
const SYMBOL_FIELDS = new Set(["symbol", "owner"]);

/** Numbers the terms of both versions of a file, so that equal numbers mean equal terms down to the next variables. */
class Spelling {
  readonly #unit: Unit;
  readonly #sources: Snapshot;
  readonly #numbers: Map<string, number>;
  readonly #known = new Map<TermId, number>();

  constructor(unit: Unit, sources: Snapshot, numbers: Map<string, number>) {
    this.#unit = unit;
    this.#sources = sources;
    this.#numbers = numbers;
    // A variable is known by its label, and by how many before it have that too.
    const counts = new Map<string, number>();
    for (const [id, term] of unit.detail.terms.entries()) {
      if (term.kind !== "variable") continue;
      const label = `${term.role} ${term.owner === 0} ${unit.labelOf(term)}`;
      counts.set(label, (counts.get(label) ?? 0) + 1);
      this.#known.set(id, this.#numberOf(`${counts.get(label)} ${label}`));
    }
  }

  of(id: TermId): number {
    const number = this.#known.get(id) ?? this.#numberOf(this.#spell(this.#unit.term(id)));
    this.#known.set(id, number);
    return number;
  }

  ofVariable(id: TermId): string {
    return `${this.of(id)} ${this.#spell(this.#unit.term(id))}`;
  }

  ofSymbol(index: number): string {
    const symbol = this.#unit.symbolAt(index);
    return symbol ? this.#sources.idOf(symbol) : "";
  }

  #spell(term: Term): string {
    const isOpen = term.kind === "shape" && term.isOpen;
    let text = "";
    for (const [field, value] of Object.entries(term)) {
      if (field === "line" || (isOpen && field === "members")) continue;
      if (TERM_FIELDS.has(field))
        text += `${field} ${Array.isArray(value) ? value.map((id) => this.of(id)) : this.of(value)};`;
      else text += `${field} ${SYMBOL_FIELDS.has(field) ? this.ofSymbol(value) : JSON.stringify(value)};`;
    }
    return text;
  }

  #numberOf(text: string): number {
    const number = this.#numbers.get(text) ?? this.#numbers.size;
    this.#numbers.set(text, number);
    return number;
  }
}
