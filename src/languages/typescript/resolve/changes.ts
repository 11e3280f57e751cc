// Which look-ups an edit alters. It takes a digest of what each gets from either version of a file, and compares those.
import { append } from "../../../support/collections.ts";
import { hash32 } from "../../../support/hash.ts";
import { type ChangedLookup, Lookups } from "../../lookups.ts";
import type { CodeSymbol, Sources } from "../../resolver.ts";
import type { Shape, Term, TermId, TypeScriptDetail, Variable } from "../detail.ts";
import { Holds } from "../packing.ts";
import { LOOKUP } from "./keys.ts";
import { stemOf } from "./modules.ts";
import { Unit } from "./unit.ts";

type Snapshot = Sources<TypeScriptDetail>;

/** One part of what a look-up gets. */
interface Entry {
  readonly digest: number | string;
  readonly line: number;
}

export function* changedLookups(before: Snapshot, after: Snapshot, paths: readonly string[]): Generator<ChangedLookup> {
  for (const path of paths) {
    const [old, now] = [entriesOf(before, after, path), entriesOf(after, before, path)];
    for (const key of new Set([...now.keys(), ...old.keys()])) {
      const [was, is] = [old.get(key) ?? [], now.get(key) ?? []];
      if (was.length === is.length && was.every(({ digest }, i) => digest === is[i]?.digest)) continue;
      const known = new Set(was.map(({ digest }) => digest));
      const added = is.find(({ digest }) => !known.has(digest));
      const cause = added ?? was.find(({ digest }, i) => digest !== is[i]?.digest) ?? was[0];
      yield { key, path, side: added ? "after" : "before", line: cause?.line ?? 1 };
    }
  }
}

function entriesOf(own: Snapshot, other: Snapshot, path: string): Map<string, Entry[]> {
  const entries = new Map<string, Entry[]>();
  const add = (key: string, digest: Entry["digest"] = "", line = 1): void => append(entries, key, { digest, line });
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
  const digests = new Digests(unit, own);
  for (const id of unit.idsOf("variable")) {
    const variable = unit.term(id) as Variable;
    add(unit.lookupOf(variable), mixed(digests.of(id), digests.ofFields(id)), variable.line);
  }
  for (const id of unit.idsOf("shape")) {
    const { label, members } = unit.term(id) as Shape;
    for (const member of label ? members : []) {
      const { name, line } = unit.term(member) as Variable;
      const digest = mixed(digests.ofName(id), digests.of(member));
      for (const key of [LOOKUP.name(path, name), LOOKUP.members(path, label as string)]) add(key, digest, line);
    }
  }
  const sites = unit.sitesOf(file.symbols[0] as CodeSymbol);
  for (const base of (unit.term(unit.exports) as Shape).bases)
    add(LOOKUP.stars(path), digests.of(base), sites.find(({ term }) => term === base)?.line);
  return entries;
}

/** Equal for equal terms, down to the next variables. An edit leaves one as it is once in four billion times. */
class Digests {
  readonly #unit: Unit;
  readonly #sources: Snapshot;
  readonly #names: (number | undefined)[];
  readonly #known: (number | undefined)[];

  constructor(unit: Unit, sources: Snapshot) {
    this.#unit = unit;
    this.#sources = sources;
    this.#names = new Array(unit.rows.size);
    this.#known = new Array(unit.rows.size);
    const counts = new Map<number, number>();
    const name = (id: TermId, label: string): void => {
      const hash = hash32(label);
      const count = counts.get(hash) ?? 0;
      counts.set(hash, count + 1);
      this.#names[id] = mixed(hash, count);
    };
    for (const id of unit.idsOf("variable")) {
      const variable = unit.term(id) as Variable;
      name(id, `${variable.role} ${variable.owner === 0} ${unit.labelOf(variable)}`);
      this.#known[id] = this.#names[id];
    }
    for (const id of unit.idsOf("shape")) {
      const { label } = unit.term(id) as Shape;
      if (label) name(id, label);
    }
  }

  /** A variable or a shape is known by its label, and by how many before it have that too. */
  ofName(id: TermId): number {
    return this.#names[id] ?? 0;
  }

  of(id: TermId): number {
    this.#known[id] ??= mixed(this.ofName(id), this.ofFields(id));
    return this.#known[id];
  }

  ofFields(id: TermId): number {
    const term = this.#unit.term(id);
    const { number, names, holds } = this.#unit.rows.layoutOf(id);
    let digest = number;
    for (let i = 0; i < names.length; i++) {
      const value: unknown = term[names[i] as keyof Term];
      if (value === undefined || holds[i] === Holds.line || (names[i] === "members" && (term as Shape).label)) continue;
      digest = mixed(mixed(digest, i), this.#ofValue(value, holds[i]));
    }
    return digest;
  }

  #ofValue(value: unknown, holds: number | undefined): number {
    switch (holds) {
      case Holds.term:
        return this.of(value as TermId);
      case Holds.terms:
        return (value as TermId[]).reduce((digest, id) => mixed(digest, this.of(id)), 1);
      case Holds.text:
        return hash32(value as string);
      case Holds.symbol: {
        const symbol = this.#unit.symbolAt(value as number);
        return symbol ? hash32(this.#sources.idOf(symbol)) : 0;
      }
      default:
        return Number(value);
    }
  }
}

function mixed(digest: number, next: number): number {
  const product = Math.imul(digest ^ (digest >>> 15), 0x85ebca6b);
  return ((product ^ (product >>> 13)) + next + 1) | 0;
}
