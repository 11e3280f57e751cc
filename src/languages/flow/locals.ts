// What each local holds at the present point of a walk through structured code.
import type { NodeId } from "./nodes.ts";

/** The variables that some stretch of code set. */
export type Changes = Map<string, NodeId>;

/** Undoing a trail costs only what a branch assigned, where copying would cost every variable at every branch. */
export class Locals {
  readonly #values = new Map<string, NodeId | undefined>();
  readonly #trail: [name: string, before: NodeId | undefined][] = [];

  get(name: string): NodeId | undefined {
    return this.#values.get(name);
  }

  /** Undefined ends its life. */
  set(name: string, value: NodeId | undefined): void {
    this.#trail.push([name, this.#values.get(name)]);
    this.#values.set(name, value);
  }

  mark(): number {
    return this.#trail.length;
  }

  changesSince(mark: number): Changes {
    const changes = new Map<string, NodeId>();
    for (const [name] of this.#trail.slice(mark)) {
      const value = this.#values.get(name);
      if (value !== undefined) changes.set(name, value);
    }
    return changes;
  }

  undoTo(mark: number): void {
    for (const [name, before] of this.#trail.splice(mark).reverse()) this.#values.set(name, before);
  }
}
