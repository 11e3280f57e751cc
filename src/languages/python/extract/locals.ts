// Which value each local holds at the current point of a function, where only one assignment can reach it.
import type { ExpressionId } from "../detail.ts";

/** Keyed by name, or by `object.name` for an attribute whose type a test has narrowed. */
export type Known = Map<string, ExpressionId>;

export class LocalNames {
  known: Known = new Map();
  /** Every name assigned so far, in order, so that a region can tell which ones it changed. */
  readonly #assigned: string[] = [];
  readonly #untracked = new Set<string>();

  assign(name: string, value: ExpressionId): void {
    this.#assigned.push(name);
    if (!this.#untracked.has(name)) this.known.set(name, value);
  }

  /** For a name that other code can assign at any time. */
  untrack(name: string): void {
    this.#untracked.add(name);
    this.forget(name);
  }

  forget(name: string): void {
    this.#assigned.push(name);
    this.known.delete(name);
  }

  /** Reads code that may run in part, or not at all. Afterwards, what it assigned is no longer known. */
  perhaps<Result>(read: () => Result): Result {
    const before = new Map(this.known);
    const firstAssignment = this.#assigned.length;
    const result = read();
    for (const name of this.#assigned.slice(firstAssignment)) before.delete(name);
    this.known = before;
    return result;
  }

  /** Reads a loop, in which a name that `mayAssign` accepts can hold a value from the previous round. */
  repeatedly(mayAssign: (name: string) => boolean, read: () => void): void {
    this.perhaps(() => {
      for (const name of this.known.keys()) if (mayAssign(name)) this.known.delete(name);
      read();
    });
  }

  /** Continues after alternatives, with what all those that can get here agree on. */
  join([first, ...others]: readonly Known[]): void {
    if (!first) return;
    for (const [name, value] of first) if (others.some((other) => other.get(name) !== value)) first.delete(name);
    this.known = first;
  }
}
