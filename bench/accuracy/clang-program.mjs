// Joins what clang-plugin.cpp printed for each translation unit into one call graph, as a linker would.
import { relative } from "node:path";

export class Program {
  /** By USR, then by place: programs of one project can each define the same name. */
  #definitions = new Map();
  /** The classes that derive directly from each class. */
  #derived = new Map();
  /** The overriding methods of each class. */
  #overrides = new Map();

  addUnit(records) {
    for (const record of records) {
      if (record.function) this.#addFunction(record);
      else this.#addClass(record);
    }
  }

  /** The `functions` and `calls` of a truth file. */
  graph(root) {
    const definitions = [...this.#definitions.values()].flatMap((byPlace) => [...byPlace.values()]).sort(byPosition);
    const numbers = new Map(definitions.map((definition, number) => [definition, number]));
    const calls = definitions.flatMap((caller) => {
      const kinds = new Map();
      for (const { callee, kind, path } of [...caller.uses.values()].flatMap((use) => this.#dispatch(use))) {
        const number = numbers.get(this.#definitionFor(callee, path ?? caller.path));
        if (number === undefined) continue;
        if (!kinds.has(number) || KINDS.indexOf(kind) < KINDS.indexOf(kinds.get(number))) kinds.set(number, kind);
      }
      return [...kinds].sort(([left], [right]) => left - right).map((call) => [numbers.get(caller), ...call]);
    });
    const functions = definitions.map(({ path, start, end, name }) => [relative(root, path), start, end, name]);
    return { functions, calls };
  }

  #addFunction(record) {
    const byPlace = getOrAdd(this.#definitions, record.function, new Map());
    const { uses } = getOrAdd(byPlace, `${record.path}:${record.start}`, { ...record, uses: new Map() });
    for (const use of record.uses) uses.set(JSON.stringify(use), use);
  }

  #addClass(record) {
    for (const base of record.bases) getOrAdd(this.#derived, base, new Set()).add(record.class);
    const overrides = getOrAdd(this.#overrides, record.class, new Map());
    for (const override of record.overrides) overrides.set(JSON.stringify(override), override);
  }

  /** The use itself and, for a virtual call, a use of each override below the receiver's class. */
  #dispatch(use) {
    const uses = new Map([[targetKey(use), use]]);
    for (const { callee, receiver } of uses.values()) {
      const classes = new Set(this.#derived.get(receiver));
      for (const name of classes) {
        for (const child of this.#derived.get(name) ?? []) classes.add(child);
        const overrides = [...this.#overrides.get(name).values()].filter(({ of }) => of.includes(callee));
        for (const target of overrides.flatMap((override) => override.uses)) {
          const kind = target.kind === "implicit" || use.kind === "implicit" ? "implicit" : "virtual";
          uses.set(targetKey(target), { ...target, kind });
        }
      }
    }
    return [...uses.values()];
  }

  /** The compilation database does not say what is linked together, so the nearest definition is taken. */
  #definitionFor(usr, nearPath) {
    const candidates = [...(this.#definitions.get(usr)?.values() ?? [])].sort(byPosition);
    const nearness = ({ path }) => sharedPrefixLength(path, nearPath);
    return candidates.sort((left, right) => nearness(right) - nearness(left))[0];
  }
}

/** A pair that is connected in several ways keeps the first of these. */
const KINDS = ["call", "virtual", "construct", "ref", "implicit"];

function targetKey({ callee, path, receiver }) {
  return `${callee} ${path} ${receiver}`;
}

function byPosition(left, right) {
  if (left.path !== right.path) return left.path < right.path ? -1 : 1;
  return left.start - right.start || (left.function < right.function ? -1 : 1);
}

function sharedPrefixLength(left, right) {
  let length = 0;
  while (length < left.length && left[length] === right[length]) length++;
  return length;
}

function getOrAdd(map, key, initial) {
  if (!map.has(key)) map.set(key, initial);
  return map.get(key);
}
