// Checked access to a report's values. A field knows where it came from, so that any complaint can point there.

import { DiffreachError } from "../../support/errors.ts";

export class Field {
  readonly value: unknown;
  /** A key or index in the parent. For a root, the source and line. */
  readonly #name: string | number;
  readonly #parent: Field | undefined;

  constructor(value: unknown, name: string | number, parent?: Field) {
    this.value = value ?? undefined;
    this.#name = name;
    this.#parent = parent;
  }

  /** Null counts as missing. */
  get exists(): boolean {
    return this.value !== undefined;
  }

  has(key: string): boolean {
    return isRecord(this.value) && Object.hasOwn(this.value, key);
  }

  /** Follows keys and indices. Whatever is not there yields a missing field. */
  get(...keys: readonly (string | number)[]): Field {
    let field: Field = this;
    for (const key of keys) {
      const { value } = field;
      const isThere = typeof key === "number" ? Array.isArray(value) : field.has(key);
      field = new Field(isThere ? Reflect.get(Object(value), key) : undefined, key, field);
    }
    return field;
  }

  or(other: Field): Field {
    return this.exists ? this : other;
  }

  required(what: string): Field {
    if (!this.exists || this.value === "") throw this.malformed(what);
    return this;
  }

  items(): Field[] {
    if (!this.exists) return [];
    if (!Array.isArray(this.value)) throw this.malformed("a list");
    return this.value.map((item, index) => new Field(item, index, this));
  }

  record(): Readonly<Record<string, unknown>> {
    if (!this.exists) return {};
    if (!isRecord(this.value)) throw this.malformed("an object");
    if (isDeeperThan(this.value, MAX_DEPTH)) throw this.malformed(`an object at most ${MAX_DEPTH} levels deep`);
    return this.value;
  }

  text(): string | undefined {
    if (this.value === undefined || typeof this.value === "string") return this.value;
    if (typeof this.value === "number") return String(this.value);
    throw this.malformed("text");
  }

  /** A line, column or index, also when written as text. Analysers write 0 or -1 for "none". */
  integer(): number | undefined {
    const { value } = this;
    if (value === undefined || value === "") return undefined;
    const number = typeof value === "string" && /^\s*-?\d+(?:\.0+)?\s*$/.test(value) ? Number(value) : value;
    if (typeof number !== "number" || !Number.isSafeInteger(number) || number < -1) {
      throw this.malformed("a whole number, such as 42");
    }
    return number === -1 ? undefined : number;
  }

  /** Also when written as text. */
  flag(): boolean | undefined {
    const { value } = this;
    if (value === undefined || typeof value === "boolean") return value;
    if (typeof value !== "string" || !/^(true|false)$/i.test(value)) throw this.malformed("true or false");
    return value.toLowerCase() === "true";
  }

  malformed(expected: string): DiffreachError {
    return this.error(`is ${this.exists ? preview(this.value) : "missing"}`, `Make it ${expected}.`);
  }

  error(problem: string, remedy: string): DiffreachError {
    let keys = "";
    let field: Field = this;
    for (; field.#parent; field = field.#parent) {
      keys = (typeof field.#name === "number" ? `[${field.#name}]` : `.${field.#name}`) + keys;
    }
    return new DiffreachError(`${field.#name}: ${keys.replace(/^\./, "") || "the value"} ${problem}`, remedy);
  }
}

/** For a report with no findings whose `evidence` shows that the analyser broke down. */
export function analysisFailed(evidence: Field): DiffreachError {
  return evidence.error(
    `is ${evidence.exists ? preview(evidence.value) : "missing"}, so the analyser did not finish`,
    "Fix what stopped it and run it again: a failed run is not a clean one.",
  );
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** A value as an error message may quote it: short, and with control characters escaped. */
export function preview(value: unknown): string {
  const json = isDeeperThan(value, MAX_DEPTH) ? "deeply nested" : JSON.stringify(value);
  return json.length > 100 ? `${json.slice(0, 100)}…` : json;
}

/** Properties are written out again, and `JSON.stringify` overflows the stack where `JSON.parse` does not. */
const MAX_DEPTH = 200;

function isDeeperThan(value: unknown, depth: number): boolean {
  if (typeof value !== "object" || value === null) return false;
  return depth === 0 || Object.values(value).some((item) => isDeeperThan(item, depth - 1));
}
