// A least fixpoint, computed on demand. A cell's rule adds to that cell alone, and only ever adds.
// So a cell's final content depends on nothing but the rules, whatever is asked first and whatever cycles there are.

export class Solver<Item> {
  private pending: (() => void)[] = [];
  private unsettled: Cell<Item>[] = [];

  /** `rule` runs when the cell is first needed, and never inside another rule, so chains of any length are safe. */
  cell(rule: (cell: Cell<Item>) => void): Cell<Item> {
    return new Cell(this, rule);
  }

  /** Must not be called from a rule. The order of the items means nothing. */
  solve(cell: Cell<Item>): ReadonlySet<Item> {
    cell.demand();
    try {
      while (this.pending.length > 0) this.runRound();
    } finally {
      for (const started of this.unsettled.splice(0)) started.settle();
    }
    return cell.items;
  }

  schedule(step: () => void): void {
    this.pending.push(step);
  }

  track(cell: Cell<Item>): void {
    this.unsettled.push(cell);
  }

  private runRound(): void {
    const round = this.pending;
    this.pending = [];
    for (const step of round) step();
  }
}

export class Cell<Item> {
  readonly items = new Set<Item>();
  private readonly solver: Solver<Item>;
  private rule: ((cell: Cell<Item>) => void) | undefined;
  /** Undefined once the content is final. */
  private listeners: ((item: Item) => void)[] | undefined = [];
  /** The items that no listener has been told of. */
  private fresh = new Set<Item>();

  constructor(solver: Solver<Item>, rule: (cell: Cell<Item>) => void) {
    this.solver = solver;
    this.rule = rule;
  }

  add(item: Item): void {
    if (this.items.has(item)) return;
    this.items.add(item);
    if (!this.listeners?.length) return;
    if (this.fresh.size === 0) this.solver.schedule(() => this.announce());
    this.fresh.add(item);
  }

  include(other: Cell<Item>): void {
    if (other !== this) other.each((item) => this.add(item));
  }

  /** Calls `listener` once for every item that the cell has or will have. */
  each(listener: (item: Item) => void): void {
    this.demand();
    this.listeners?.push(listener);
    for (const item of this.items) if (!this.fresh.has(item)) listener(item);
  }

  demand(): void {
    const { rule } = this;
    if (!rule) return;
    this.rule = undefined;
    this.solver.track(this);
    this.solver.schedule(() => rule(this));
  }

  settle(): void {
    this.listeners = undefined;
  }

  private announce(): void {
    const { fresh } = this;
    this.fresh = new Set();
    for (const listener of this.listeners?.slice() ?? []) for (const item of fresh) listener(item);
  }
}
