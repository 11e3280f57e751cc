// A least fixpoint, computed on demand. A cell's rule adds to that cell alone, and only ever adds.
// So a cell's final content depends on nothing but the rules, whatever is asked first and whatever cycles there are.
//
// A cell that outgrows the solver's capacity overflows, and so does every cell that reads it. A cell that does not
// overflow has therefore seen only complete cells, which makes overflowing independent of order as well.

export class Solver<Item> {
  readonly capacity: number;
  /** The cell whose rule is running. */
  active: Cell<Item> | undefined;
  #pending: (() => void)[] = [];
  readonly #unsettled: Cell<Item>[] = [];

  constructor(capacity: number) {
    this.capacity = capacity;
  }

  /** `rule` runs when the cell is first needed, and never inside another rule, so chains of any length are safe. */
  cell(rule: (cell: Cell<Item>) => void): Cell<Item> {
    return new Cell(this, rule);
  }

  /** Undefined if the cell overflows. The order of the items means nothing. Not to be called from a rule. */
  solve(cell: Cell<Item>): ReadonlySet<Item> | undefined {
    cell.demand();
    while (this.#pending.length > 0) {
      const round = this.#pending;
      this.#pending = [];
      for (const step of round) step();
    }
    for (const started of this.#unsettled.splice(0)) started.settle();
    return cell.items;
  }

  schedule(step: () => void): void {
    this.#pending.push(step);
  }

  track(cell: Cell<Item>): void {
    this.#unsettled.push(cell);
  }
}

interface Subscription<Item> {
  readonly reader: Cell<Item>;
  readonly listener: (item: Item) => void;
}

export class Cell<Item> {
  /** Undefined once the cell has overflowed. */
  items: Set<Item> | undefined = new Set();
  readonly #solver: Solver<Item>;
  #rule: ((cell: Cell<Item>) => void) | undefined;
  /** Undefined once the content is final. */
  #subscriptions: Subscription<Item>[] | undefined = [];
  /** The items that no listener has been told of. */
  #fresh: Set<Item> | undefined;

  constructor(solver: Solver<Item>, rule: (cell: Cell<Item>) => void) {
    this.#solver = solver;
    this.#rule = rule;
  }

  add(item: Item): void {
    if (!this.items || this.items.has(item)) return;
    if (this.items.add(item).size > this.#solver.capacity) this.#overflow();
    if (!this.#subscriptions?.length) return;
    if (!this.#fresh) this.#solver.schedule(() => this.#announce());
    this.#fresh ??= new Set();
    this.#fresh.add(item);
  }

  include(other: Cell<Item>): void {
    if (other !== this) other.each((item) => this.add(item));
  }

  /** For use in a rule: calls `listener` once for every item that the cell has or will have. */
  each(listener: (item: Item) => void): void {
    const reader = this.#solver.active;
    if (!reader?.items) return;
    if (!this.items) reader.#overflow();
    this.demand();
    this.#subscriptions?.push({ reader, listener });
    for (const item of this.items ?? []) if (!this.#fresh?.has(item)) listener(item);
  }

  demand(): void {
    const [rule, solver] = [this.#rule, this.#solver];
    if (!rule) return;
    this.#rule = undefined;
    solver.track(this);
    solver.schedule(() => {
      solver.active = this;
      rule(this);
    });
  }

  settle(): void {
    this.#subscriptions = undefined;
  }

  #announce(): void {
    const fresh = this.#fresh ?? [];
    this.#fresh = undefined;
    for (const { reader, listener } of this.#subscriptions?.slice() ?? []) {
      this.#solver.active = reader;
      for (const item of fresh) if (reader.items) listener(item);
    }
  }

  #overflow(): void {
    const flooded: Cell<Item>[] = [this];
    for (const cell of flooded) {
      for (const { reader } of cell.#subscriptions ?? []) flooded.push(reader);
      cell.items = undefined;
      cell.settle();
    }
  }
}
