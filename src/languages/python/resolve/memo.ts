// Remembering answers. Only whole answers may be remembered, never one that a cycle or a bound cut short on the way.

import { remembered } from "../../../support/collections.ts";

/** Answers by an object and a second key. */
export class Memo<Owner, Key, Result> {
  readonly #answers = new Map<Owner, Map<Key, Result>>();

  get(owner: Owner, key: Key, compute: () => Result): Result {
    return remembered(
      remembered(this.#answers, owner, () => new Map()),
      key,
      compute,
    );
  }
}
