// Remembers answers that rest on other files, with the look-ups and the exhausted budgets behind each.
//
// In broken or very generic code a question may depend on itself, or on no end of others. It is then interrupted and
// given a fallback. An answer is reused only where working it out again would give the same, and reusing it takes as
// much of the budgets. Thus nothing depends on the order in which symbols are resolved.
import type { Lookups, Reads } from "../../lookups.ts";
import { type Budget, type Budgets, bitOf, MAX_NESTED_QUESTIONS, MAX_STEPS } from "./budgets.ts";

interface Answer<Value> {
  readonly value: Value;
  readonly reads: Reads | undefined;
  readonly exhausted: Budgets;
  /** How deeply the questions behind it nest. */
  height: number;
  /** What it costs whoever asks. */
  steps: number;
  /** If a cycle lies behind it, when it was begun. */
  begunAt: number;
}

interface Question<Value> {
  answer: Answer<Value> | undefined;
  /** Its depth while it is in progress, else 0. */
  depth: number;
  /** It was once asked from within a cycle through it, whose answers change when it is asked first. */
  isOnCycle: boolean;
}

export type Answers<Key, Value> = Map<Key, Question<Value>>;

export function noAnswers<Key, Value>(): Answers<Key, Value> {
  return new Map();
}

/** Above any depth or time. */
const NEVER = 2 ** 30 - 1;

export class BoundedMemo {
  readonly #lookups: Lookups;
  #depth = 0;
  #deepest = 0;
  #steps = 0;
  #exhausted: Budgets = 0;
  /** The least depth that a cycle in the work in progress led back to. 0 if a budget interrupted it. */
  #ledBackTo = NEVER;
  #clock = 0;
  /** When the innermost question in progress that is on a cycle was begun. */
  #onCycleSince = 0;

  constructor(lookups: Lookups) {
    this.#lookups = lookups;
  }

  /** For a question about a declaration. There are only so many, so it has a budget of steps of its own. */
  get<Key, Value>(answers: Answers<Key, Value>, key: Key, fallback: Value, compute: () => Value): Value {
    return this.#ask(questionIn(answers, key), fallback, compute, false);
  }

  /** For a question about an instance of a template. There is no end of those, so its steps count for its asker. */
  ofInstance<Key, Value>(answers: Answers<Key, Value>, key: Key, fallback: Value, compute: () => Value): Value {
    return this.#ask(questionIn(answers, key), fallback, compute, true);
  }

  /** For work that no question leads to and that cannot lead to itself. Each of its own questions starts afresh. */
  outermost<Key, Value>(answers: Answers<Key, Value>, key: Key, compute: () => Value): Value {
    const question = questionIn(answers, key);
    question.answer ??= this.#track(compute);
    return this.#replay(question.answer);
  }

  /** Work within a question that takes as much of the stack as another question would. */
  nested<Value>(fallback: Value, compute: () => Value): Value {
    if (this.#isOverBudget()) return fallback;
    this.#deepest = Math.max(this.#deepest, ++this.#depth);
    try {
      return compute();
    } finally {
      this.#depth--;
    }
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

  #ask<Value>(question: Question<Value>, fallback: Value, compute: () => Value, counts: boolean): Value {
    if (this.#depth === 0) this.#steps = 0;
    else if (this.#isOverBudget()) return fallback;
    if (question.depth > 0) {
      this.#ledBackTo = Math.min(this.#ledBackTo, question.depth);
      return fallback;
    }
    const { answer } = question;
    const holds =
      answer !== undefined &&
      answer.begunAt > this.#onCycleSince &&
      this.#depth + answer.height <= MAX_NESTED_QUESTIONS &&
      this.#steps + answer.steps <= MAX_STEPS;
    if (!holds) return this.#replay(this.#compute(question, compute, counts));
    if (answer.begunAt < NEVER) this.#ledBackTo = Math.min(this.#ledBackTo, this.#depth + 1);
    this.#deepest = Math.max(this.#deepest, this.#depth + answer.height);
    this.#steps += answer.steps;
    return this.#replay(answer);
  }

  #compute<Value>(question: Question<Value>, compute: () => Value, counts: boolean): Answer<Value> {
    const deepest = this.#deepest;
    const steps = this.#steps;
    const ledBackTo = this.#ledBackTo;
    const onCycleSince = this.#onCycleSince;
    const begunAt = ++this.#clock;
    const depth = ++this.#depth;
    const firstStep = counts ? steps : 0;
    question.depth = depth;
    if (question.isOnCycle) this.#onCycleSince = begunAt;
    this.#deepest = depth;
    this.#steps = firstStep + 1;
    this.#ledBackTo = NEVER;
    try {
      const answer = this.#track(compute);
      const standsAlone = this.#ledBackTo >= depth;
      const spent = counts || !standsAlone ? this.#steps - firstStep : 0;
      if (standsAlone) {
        answer.height = this.#deepest - depth + 1;
        answer.steps = spent;
        if (this.#ledBackTo < NEVER) answer.begunAt = begunAt;
      } else question.isOnCycle = true;
      // With the greatest height, an interrupted answer serves only another outermost question.
      if (standsAlone || depth === 1) question.answer = answer;
      this.#steps = steps + spent;
      return answer;
    } finally {
      question.depth = 0;
      this.#depth--;
      this.#deepest = Math.max(deepest, this.#deepest);
      this.#ledBackTo = Math.min(ledBackTo, this.#ledBackTo);
      this.#onCycleSince = onCycleSince;
    }
  }

  #track<Value>(compute: () => Value): Answer<Value> {
    const outer = this.#exhausted;
    this.#exhausted = 0;
    const { value, reads } = this.#lookups.track(compute);
    const exhausted = this.#exhausted;
    this.#exhausted = outer;
    return { value, reads, exhausted, height: MAX_NESTED_QUESTIONS, steps: 0, begunAt: NEVER };
  }

  #replay<Value>({ value, reads, exhausted }: Answer<Value>): Value {
    this.#lookups.replay(reads);
    this.#exhausted |= exhausted;
    return value;
  }

  #isOverBudget(): boolean {
    if (this.#depth < MAX_NESTED_QUESTIONS && this.#steps <= MAX_STEPS) return false;
    this.exhaust("questions");
    this.#ledBackTo = 0;
    return true;
  }
}

function questionIn<Key, Value>(answers: Answers<Key, Value>, key: Key): Question<Value> {
  let question = answers.get(key);
  if (!question) {
    question = { answer: undefined, depth: 0, isOnCycle: false };
    answers.set(key, question);
  }
  return question;
}
