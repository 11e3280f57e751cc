// Remembers answers that rest on other files, with the look-ups and the exhausted budgets behind each.
//
// In broken or very generic code a question may depend on itself, or on no end of others. It is then interrupted and
// given a fallback. Such an answer depends on the questions around it, so it is reused only where there are none.
// Thus no answer, look-up or cut depends on the order in which symbols are resolved.
import type { Lookups, Tracked } from "../../lookups.ts";
import { type Budget, type Budgets, bitOf, MAX_NESTED_QUESTIONS, MAX_UNKEPT_ANSWERS } from "./budgets.ts";

interface Answer<Value> extends Tracked<Value> {
  /** How deeply the questions behind it nest. */
  readonly height: number;
  readonly exhausted: Budgets;
}

interface Unkept {
  readonly key: unknown;
  readonly state: () => string;
}

export type Answers<Key, Value> = Map<Key, Answer<Value> | "pending">;

export class BoundedMemo {
  readonly #lookups: Lookups;
  /** The questions in progress. Those that are kept show as pending in their `Answers` instead. */
  readonly #stack: (Unkept | undefined)[] = [];
  #deepest = 0;
  #interruptions = 0;
  #unkept = 0;
  #exhausted: Budgets = 0;

  constructor(lookups: Lookups) {
    this.#lookups = lookups;
  }

  /** For a question that can be nested in others. */
  get<Key, Value>(answers: Answers<Key, Value>, key: Key, fallback: Value, compute: () => Value): Value {
    if (this.#isOverBudget()) return this.#interrupt(fallback);
    const depth = this.#stack.length;
    const known = answers.get(key);
    if (known === "pending") return this.#interrupt(fallback);
    if (!known || depth + known.height > MAX_NESTED_QUESTIONS) return this.#computeKept(answers, key, compute);
    this.#deepest = Math.max(this.#deepest, depth + known.height);
    return this.#replay(known);
  }

  /**
   * For a question whose answer is not worth keeping, since it depends on a `state` such as template arguments.
   * If the same is in progress it gets the fallback: `A<N> : A<N - 1>` ends by a value, which we do not compute.
   */
  unkept<Value>(key: unknown, fallback: Value, compute: () => Value, state: () => string = noState): Value {
    if (this.#isOverBudget()) return this.#interrupt(fallback);
    for (let at = this.#stack.length - 1, outer = this.#stack.at(-1); outer; outer = this.#stack[--at]) {
      if (outer.key === key && outer.state() === state()) return fallback;
    }
    this.#unkept++;
    this.#deepest = Math.max(this.#deepest, this.#stack.push({ key, state }));
    try {
      return compute();
    } finally {
      this.#stack.pop();
    }
  }

  /** For work that no question of `get` leads to and that cannot lead to itself. Each of its questions starts afresh. */
  outermost<Key, Value>(answers: Answers<Key, Value>, key: Key, compute: () => Value): Value {
    const known = answers.get(key);
    const answer = typeof known === "object" ? known : this.#answer(compute);
    if (answer !== known) answers.set(key, answer);
    return this.#replay(answer);
  }

  /** The work in progress has run out of this budget. */
  exhaust(budget: Budget): void {
    this.#exhausted |= bitOf(budget);
  }

  /** Does some work, and gives the budgets of which it ran out. */
  exhaustedBy(work: () => void): Budgets {
    this.#exhausted = 0;
    work();
    return this.#exhausted;
  }

  #computeKept<Key, Value>(answers: Answers<Key, Value>, key: Key, compute: () => Value): Value {
    const deepest = this.#deepest;
    const interruptions = this.#interruptions;
    const unkept = this.#unkept;
    let kept = answers.get(key);
    answers.set(key, "pending");
    const depth = this.#stack.push(undefined);
    this.#deepest = depth;
    // A hit costs its asker nothing, so neither may a miss.
    this.#unkept = 0;
    try {
      const answer = this.#answer(compute);
      if (this.#interruptions === interruptions) {
        kept = answer;
        this.#unkept = 0;
      } else if (depth === 1) kept = { ...answer, height: MAX_NESTED_QUESTIONS };
      else this.#unkept++;
      return this.#replay(answer);
    } finally {
      if (kept) answers.set(key, kept);
      else answers.delete(key);
      this.#stack.pop();
      this.#deepest = Math.max(deepest, this.#deepest);
      this.#unkept += unkept;
    }
  }

  #answer<Value>(compute: () => Value): Answer<Value> {
    const outer = this.#exhausted;
    this.#exhausted = 0;
    const { value, reads } = this.#lookups.track(compute);
    const answer = { value, reads, height: this.#deepest - this.#stack.length + 1, exhausted: this.#exhausted };
    this.#exhausted = outer;
    return answer;
  }

  #replay<Value>({ value, reads, exhausted }: Answer<Value>): Value {
    this.#lookups.replay(reads);
    this.#exhausted |= exhausted;
    return value;
  }

  #interrupt<Value>(fallback: Value): Value {
    this.#interruptions++;
    return fallback;
  }

  #isOverBudget(): boolean {
    const depth = this.#stack.length;
    if (depth === 0) this.#unkept = 0;
    const isOver = depth >= MAX_NESTED_QUESTIONS || this.#unkept > MAX_UNKEPT_ANSWERS;
    if (isOver) this.exhaust("questions");
    return isOver;
  }
}

function noState(): string {
  return "";
}
