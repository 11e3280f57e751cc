// Small functions on lists and maps.

/** A `Map` or a `WeakMap`. */
interface Memory<Key, Value> {
  get(key: Key): Value | undefined;
  has(key: Key): boolean;
  set(key: Key, value: Value): unknown;
}

/** The value under `key`, made and kept on first use. */
export function remembered<Key, Value>(map: Memory<Key, Value>, key: Key, make: () => Value): Value {
  const known = map.get(key);
  if (known !== undefined || map.has(key)) return known as Value;
  const value = make();
  map.set(key, value);
  return value;
}

/** A function that computes its value on first use. */
export function lazy<Value>(make: () => Value): () => Value {
  let made: { value: Value } | undefined;
  return () => {
    made ??= { value: make() };
    return made.value;
  };
}

/** The items that pass. It can be read any number of times, and takes each from `items` when first asked for it. */
export function lazyList<Item>(items: Iterator<Item>, passes: (item: Item) => boolean): Iterable<Item> {
  const taken: Item[] = [];
  return {
    *[Symbol.iterator]() {
      for (let at = 0; ; at++) {
        while (at === taken.length) {
          const next = items.next();
          if (next.done) return;
          if (passes(next.value)) taken.push(next.value);
        }
        yield taken[at] as Item;
      }
    },
  };
}

export function append<Key, Value>(lists: Map<Key, Value[]>, key: Key, value: Value): void {
  const list = lists.get(key);
  if (list) list.push(value);
  else lists.set(key, [value]);
}

/** Tells whether the set lacked it. */
export function addNew<Item>(set: Set<Item>, item: Item): boolean {
  return set.size < set.add(item).size;
}

export function groupBy<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) append(groups, keyOf(item), item);
  return groups;
}

export function unique<Item>(items: readonly Item[]): readonly Item[] {
  return items.length > 1 ? [...new Set(items)] : items;
}

/** The items that pass, or all of them if none does. */
export function preferring<Item>(items: readonly Item[], passes: (item: Item) => boolean): readonly Item[] {
  if (items.length < 2) return items;
  const passing = items.filter(passes);
  return passing.length > 0 ? passing : items;
}

/** The first item with each key, in order. */
export function uniqueBy<Item>(items: Iterable<Item>, keyOf: (item: Item) => unknown): Item[] {
  const seen = new Set<unknown>();
  return [...items].filter((item) => addNew(seen, keyOf(item)));
}

/** Orders by code unit, so that no answer depends on the locale. */
export function compareText(a: string, b: string): number {
  return a < b ? -1 : Number(a > b);
}

/** By binary search, the length of the leading run for which `holds` is true. It must be false for all the rest. */
export function countWhile<Item>(items: readonly Item[], holds: (item: Item) => boolean): number {
  let [low, high] = [0, items.length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (holds(items[middle] as Item)) low = middle + 1;
    else high = middle;
  }
  return low;
}
