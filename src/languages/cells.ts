// A least fixpoint, computed on demand. A cell's rule adds to that cell alone, and only ever adds.
// So a cell's final content, and the look-ups behind it, depend on nothing but the rules, whatever is asked first.
//
// A set that grows too large is dealt with in one of two ways, neither of which depends on order:
// - Widening. Cells lie in strata, and a rule reads those of a lower stratum only once they are final. It is then given
//   a few items that stand for the set.
// - Overflow. The cell is given up, and so is every cell that reads it. One that is not has seen only complete cells.
import { type Lookups, Reads } from "./lookups.ts";

/** Thrown for a cell that has overflowed. */
export class Overflow {}

export class Solver<Item> {
  readonly lookups: Lookups;
  /** The cell whose rule or listener is running. */
  active: Cell<Item> | undefined;
  /** How many cells have been started. */
  size = 0;
  readonly capacity: number;
  /** What stands for more than `capacity` items. Without it, cells overflow. */
  readonly widened: readonly Item[] | undefined;
  /** By stratum, the cells with work to do. A cell stays listed until its stratum is solved. */
  readonly #queues: Cell<Item>[][] = [];

  constructor(lookups: Lookups, capacity: number, widened?: readonly Item[]) {
    this.lookups = lookups;
    this.capacity = capacity;
    this.widened = widened;
  }

  /** The order of the items means nothing. A rule may ask this only of a lower stratum. */
  solve(cell: Cell<Item>): readonly Item[] {
    if (!cell.isFinal) {
      const { active, lookups } = this;
      const { current } = lookups;
      cell.demand();
      const queue = this.#queues[cell.stratum] ?? [];
      for (const next of queue) next.step();
      for (const done of queue.splice(0)) done.finish();
      this.active = active;
      lookups.current = current;
    }
    this.lookups.replay(cell.reads);
    if (cell.hasOverflowed) throw new Overflow();
    return this.widened && cell.items.length > this.capacity ? this.widened : cell.items;
  }

  schedule(cell: Cell<Item>): void {
    const queue = this.#queues[cell.stratum];
    if (queue) queue.push(cell);
    else this.#queues[cell.stratum] = [cell];
  }
}

interface Subscription<Item> {
  readonly reader: Cell<Item>;
  readonly listener: (item: Item) => void;
  /** How many items the listener has been told of. */
  told: number;
}

/** Up to this many items, searching a list is quicker than keeping a set. */
const MAX_LISTED = 16;

export class Cell<Item> {
  readonly stratum: number;
  readonly items: Item[] = [];
  reads: Reads | undefined = undefined;
  isFinal = false;
  hasOverflowed = false;
  readonly #solver: Solver<Item>;
  #rule: ((cell: Cell<Item>) => void) | undefined;
  #isScheduled = false;
  #members: Set<Item> | undefined;
  #subscriptions: Subscription<Item>[] | undefined;

  /** `rule` runs when the cell is first needed, and never inside another of its stratum, so long chains take no stack. */
  constructor(solver: Solver<Item>, stratum: number, rule: (cell: Cell<Item>) => void) {
    this.#solver = solver;
    this.stratum = stratum;
    this.#rule = rule;
  }

  add(item: Item): void {
    const { items } = this;
    if (this.hasOverflowed) return;
    if (this.#members ? this.#members.has(item) : items.includes(item)) return;
    items.push(item);
    if (this.#members) this.#members.add(item);
    else if (items.length > MAX_LISTED) this.#members = new Set(items);
    if (items.length > this.#solver.capacity && !this.#solver.widened) this.#overflow();
    else if (this.#subscriptions) this.#schedule();
  }

  include(other: Cell<Item>): void {
    if (other !== this) other.each((item) => this.add(item));
  }

  /** For use in a rule: calls `listener` once for every item that the cell has or will have. */
  each(listener: (item: Item) => void): void {
    const solver = this.#solver;
    const reader = solver.active as Cell<Item>;
    if (this.stratum < reader.stratum) {
      for (const item of solver.solve(this)) listener(item);
      return;
    }
    if (this.hasOverflowed) reader.#overflow();
    if (reader.hasOverflowed) return;
    this.demand();
    solver.lookups.replay(this.reads);
    const subscription = { reader, listener, told: 0 };
    if (!this.isFinal) {
      if (this.#subscriptions) this.#subscriptions.push(subscription);
      else this.#subscriptions = [subscription];
    }
    this.#tell(subscription);
  }

  demand(): void {
    if (this.reads || this.isFinal) return;
    this.reads = new Reads();
    this.#solver.size++;
    this.#schedule();
  }

  /** Runs the rule if it has not run, and tells the listeners what is new. */
  step(): void {
    const rule = this.#rule;
    if (rule) {
      this.#rule = undefined;
      this.#activate();
      rule(this);
    }
    this.#isScheduled = false;
    for (const subscription of this.#subscriptions ?? []) {
      subscription.reader.#activate();
      this.#tell(subscription);
    }
  }

  finish(): void {
    if (this.isFinal) return;
    this.isFinal = true;
    this.#members = undefined;
    this.#subscriptions = undefined;
    const parts = this.reads?.parts;
    if (!parts || parts.length === 1) this.reads = parts?.[0];
  }

  #tell(subscription: Subscription<Item>): void {
    const { items } = this;
    while (subscription.told < items.length && !subscription.reader.hasOverflowed)
      subscription.listener(items[subscription.told++] as Item);
  }

  #overflow(): void {
    const flooded: Cell<Item>[] = [this];
    for (const cell of flooded) {
      for (const { reader } of cell.#subscriptions ?? []) flooded.push(reader);
      cell.hasOverflowed = true;
      cell.items.length = 0;
      cell.#subscriptions = undefined;
    }
  }

  #activate(): void {
    this.#solver.active = this;
    this.#solver.lookups.current = this.reads as Reads;
  }

  #schedule(): void {
    if (this.#isScheduled) return;
    this.#isScheduled = true;
    this.#solver.schedule(this);
  }
}
