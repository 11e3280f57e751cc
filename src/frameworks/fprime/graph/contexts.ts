// The state that a path carries from edge to edge: whose code is running, and how it was entered.

import type { CodeSymbol } from "../../../languages/resolver.ts";
import { remembered } from "../../../support/collections.ts";
import type { Owner } from "../owners.ts";
import { testSuiteOf } from "./test-suites.ts";

export interface Context {
  /** The owner of an instance. Absent in a unit test, where every component is standalone. */
  readonly owner?: Owner;
  readonly entry: Entry;
  /** Where the unit test is that the path began in. */
  readonly testSuite?: string;
}

/**
 * `service`: by a special or pattern port, so the path does not leave by an output port.
 * `guessed`: the path has just crossed an opaque instance, by a guess.
 */
export type Entry = "plain" | "service" | "guessed";

/** The context of a path that begins in this symbol, if that is a unit test or part of one. */
export function contextOfTest({ path, entryPoint }: CodeSymbol): Context | undefined {
  const testSuite = testSuiteOf(path);
  return testSuite !== undefined || entryPoint === "test" ? { entry: "plain", testSuite } : undefined;
}

export function contextIn(owner: Owner, entry: Entry = "plain"): Context | undefined {
  if (owner.topology) return undefined;
  return { owner: owner.instance && owner, entry };
}

/** Contexts travel on edges as text. */
export class InstanceContexts {
  readonly #positions: ReadonlyMap<Owner | undefined, number>;
  readonly #byText = new Map<string, Context>();
  readonly #texts: Record<Entry, Map<Owner | string | undefined, string>> = {
    plain: new Map(),
    service: new Map(),
    guessed: new Map(),
  };

  constructor(owners: readonly Owner[]) {
    this.#positions = new Map(owners.map((owner, position) => [owner, position]));
  }

  write(context: Context | undefined): string | undefined {
    if (!context) return undefined;
    const { owner, entry, testSuite } = context;
    // The searches key their maps by it, which is quick only if equal texts are one string.
    return remembered(this.#texts[entry], owner ?? testSuite, () => {
      const text = `${entry} ${this.#positions.get(owner) ?? `standalone ${testSuite}`}`;
      this.#byText.set(text, context);
      return text;
    });
  }

  read(text: string | undefined): Context | undefined {
    return text === undefined ? undefined : this.#byText.get(text);
  }
}
