// One implicit call can lead to no end of others: a copy copies each field, and passes an argument that is copied.
// They are worked through as a queue, each once, so that no class can overflow the stack.
import { MAX_GENERATED_CALLS } from "../budgets.ts";
import type { BoundedMemo } from "../memo.ts";
import { type CppType, describeTypes } from "../types/type.ts";

export class ImplicitCallQueue {
  readonly #memo: BoundedMemo;
  /** Set while calls are being followed. It grows as it is worked through. */
  #queue: Map<string, () => void> | undefined;

  constructor(memo: BoundedMemo) {
    this.#memo = memo;
  }

  /** Does the work now, or after the work in progress unless that has done the same for these types. */
  follow(purpose: string, types: readonly CppType[], work: () => void): void {
    if (this.#queue) {
      const key = `${purpose} ${describeTypes(types)}`;
      if (this.#queue.size >= MAX_GENERATED_CALLS) this.#memo.exhaust("generatedCalls");
      else if (!this.#queue.has(key)) this.#queue.set(key, work);
      return;
    }
    const queue = new Map<string, () => void>();
    this.#queue = queue;
    work();
    for (const next of queue.values()) next();
    this.#queue = undefined;
  }
}
