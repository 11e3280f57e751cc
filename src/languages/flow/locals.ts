// What each local holds at the present point of a walk through structured code.
import type { NodeId } from "./nodes.ts";

/** The variables that some stretch of code set. */
export type Changes = ReadonlyMap<string, NodeId>;

/** Undoing a trail costs only what a branch assigned, where copying would cost every variable at every branch. */
export class Locals {
  readonly #values = new Map<string, NodeId>();
  readonly #trail: [name: string, before: NodeId | undefined][] = [];

  get(name: string): NodeId | undefined {
    return this.#values.get(name);
  }

  set(name: string, value: NodeId): void {
    this.#trail.push([name, this.#values.get(name)]);
    this.#values.set(name, value);
  }

  mark(): number {
    return this.#trail.length;
  }

  changesSince(mark: number): Changes {
    return new Map(this.#trail.slice(mark).map(([name]) => [name, this.#values.get(name) as NodeId]));
  }

  undoTo(mark: number): void {
    for (const [name, before] of this.#trail.splice(mark).reverse()) {
      if (before === undefined) this.#values.delete(name);
      else this.#values.set(name, before);
    }
  }
}
