// The state that a path carries from edge to edge: whose code is running, and how it was entered.
import { remembered } from "../../../collections.ts";
import type { Owner } from "../owners.ts";

export interface Context {
  /** The owner of an instance. Absent in a unit test, where every component is standalone. */
  readonly owner?: Owner;
  readonly entry: Entry;
}

/**
 * `service`: by a special or pattern port, so the path does not leave by an output port.
 * `guessed`: the path has just crossed an opaque instance, by a guess.
 */
export type Entry = "plain" | "service" | "guessed";

export const STANDALONE: Context = { entry: "plain" };

export function contextIn(owner: Owner, entry: Entry = "plain"): Context | undefined {
  if (owner.topology) return undefined;
  return { owner: owner.instance && owner, entry };
}

/** Contexts travel on edges as text. */
export class Contexts {
  readonly #positions: ReadonlyMap<Owner | undefined, number>;
  readonly #byText = new Map<string, Context>();

  constructor(owners: readonly Owner[]) {
    this.#positions = new Map(owners.map((owner, position) => [owner, position]));
  }

  write(context: Context | undefined): string | undefined {
    if (!context) return undefined;
    const text = `${this.#positions.get(context.owner) ?? "standalone"} ${context.entry}`;
    remembered(this.#byText, text, () => context);
    return text;
  }

  read(text: string | undefined): Context | undefined {
    return text === undefined ? undefined : this.#byText.get(text);
  }
}
