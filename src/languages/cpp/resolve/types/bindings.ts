// The arguments of template parameters, by name.
import { type CppType, identityOf, withoutValue } from "./type.ts";

export class Bindings {
  static readonly NONE = new Bindings([]);
  readonly #types = new Map<string, CppType>();
  #identity: string | undefined;

  /** Of two entries with one name, the later holds. */
  constructor(entries: Iterable<readonly [string, CppType]>) {
    for (const entry of entries) this.#types.set(entry[0], withoutValue(entry[1]));
  }

  get(name: string): CppType | undefined {
    return this.#types.get(name);
  }

  has(name: string): boolean {
    return this.#types.has(name);
  }

  entries(): Iterable<readonly [string, CppType]> {
    return this.#types;
  }

  with(entries: Iterable<readonly [string, CppType]>): Bindings {
    return new Bindings([...this.#types, ...entries]);
  }

  /** Any text means the same under two bindings with one identity. */
  get identity(): string {
    this.#identity ??= Array.from(this.#types, (entry) => `${entry[0]}=${identityOf(entry[1])}`).join();
    return this.#identity;
  }
}
