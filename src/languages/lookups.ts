// Records which look-ups an answer rests on, so that a change redoes only the answers that it could alter.
//
// A look-up is a question to other files, named by a key of the language's choosing: `member size`, `includes a/b.h`.
// One that finds nothing counts too. A missed one gives a stale graph; a needless one costs only time.
import { remembered } from "../support/collections.ts";
import { hash32 } from "../support/hash.ts";

let clock = 0;

/** A look-up, or the work behind a remembered answer. They form a graph, which may have cycles. */
export class Reads {
  /** The hash of the key, for a look-up. */
  readonly key: number | undefined;
  parts: Reads[] | undefined = undefined;
  readonly serial = ++clock;
  /** The serial of its last reader, or the time of the last visit. It spares repeats without a set for each. */
  mark = 0;

  constructor(key?: number) {
    this.key = key;
  }
}

export interface Tracked<Value> {
  readonly value: Value;
  readonly reads: Reads | undefined;
}

/** A look-up that may now have another result, and the changed line that is the cause. */
export interface ChangedLookup {
  readonly key: string;
  /** In which version of the file `line` counts. */
  readonly side: "before" | "after";
  readonly path: string;
  readonly line: number;
}

export class Lookups {
  /** The work in progress. A solver that interleaves its tasks sets it for each. */
  current = new Reads();
  readonly #byKey = new Map<string, Reads>();

  /** The work in progress makes this look-up. */
  note(key: string): void {
    this.replay(this.named(key));
  }

  /** A hot path can keep this and `replay` it, instead of spelling the key again. */
  named(key: string): Reads {
    return remembered(this.#byKey, key, () => new Reads(hash32(key)));
  }

  /** For a resolver that has dropped all its answers. */
  forget(): void {
    this.#byKey.clear();
  }

  /** The work in progress rests on earlier work. */
  replay(reads: Reads | undefined): void {
    const { current } = this;
    if (!reads || reads.mark === current.serial) return;
    reads.mark = current.serial;
    if (current.parts) current.parts.push(reads);
    else current.parts = [reads];
  }

  /** Does some work apart from that in progress. */
  track<Value>(work: () => Value): Tracked<Value> {
    const outer = this.current;
    const own = new Reads();
    this.current = own;
    try {
      const value = work();
      if (!own.parts || own.parts.length === 1) return { value, reads: own.parts?.[0] };
      // A list that has grown has room for sixteen more, and there are millions of these.
      own.parts = own.parts.slice();
      return { value, reads: own };
    } finally {
      this.current = outer;
    }
  }

  /** The one way to remember an answer that rests on other files: a plain map would hide its look-ups on a hit. */
  memo<Key, Value>(answers: Map<Key, Tracked<Value>>, key: Key, work: () => Value): Value {
    let answer = answers.get(key);
    if (!answer) {
      answer = this.track(work);
      answers.set(key, answer);
    }
    this.replay(answer.reads);
    return answer.value;
  }

  /** The hashes of all the look-ups behind some work, each once. */
  keysBehind(works: readonly (Reads | undefined)[]): number[] {
    const visit = ++clock;
    const keys: number[] = [];
    const pending = works.filter((reads) => reads !== undefined);
    for (let reads = pending.pop(); reads; reads = pending.pop()) {
      if (reads.mark === visit) continue;
      reads.mark = visit;
      if (reads.key !== undefined) keys.push(reads.key);
      if (reads.parts) for (const part of reads.parts) if (part.mark !== visit) pending.push(part);
    }
    return keys;
  }
}
