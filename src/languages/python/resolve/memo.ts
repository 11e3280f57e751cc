// Remembering answers. Only whole answers may be remembered, never one that a cycle or a bound cut short on the way.

export function remember<Key, Result>(answers: Map<Key, Result>, key: Key, compute: () => Result): Result {
  const known = answers.get(key);
  if (known !== undefined || answers.has(key)) return known as Result;
  const answer = compute();
  answers.set(key, answer);
  return answer;
}

/** Answers by an object and a second key. */
export class Memo<Owner, Key, Result> {
  private readonly answers = new Map<Owner, Map<Key, Result>>();

  get(owner: Owner, key: Key, compute: () => Result): Result {
    return remember(
      remember(this.answers, owner, () => new Map()),
      key,
      compute,
    );
  }
}

export function append<Key, Item>(groups: Map<Key, Item[]>, key: Key, item: Item): void {
  remember(groups, key, () => []).push(item);
}
