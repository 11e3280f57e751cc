// The values of a model's constants.
import type { FppExpression } from "../../../languages/fpp/members.ts";
import { lastPartOf, scopeOf } from "../../../languages/fpp/names.ts";
import type { Definitions, MemberPlacement, Placed } from "./definitions.ts";

/** An integer, or else a text that is equal for equal values. */
export type ConstantValue = bigint | string;

export interface Evaluated {
  readonly value: ConstantValue;
  /** The constants and expansions that it names. */
  readonly sources: readonly Placed<"constant" | "expansion">[];
}

/** Beyond these, a value is not worked out, and is unequal to any other. */
const MAX_DEPTH = 1000;
const MAX_LENGTH = 10_000;

const ARITHMETIC: Record<string, (a: bigint, b: bigint) => bigint | undefined> = {
  "+": (a, b) => a + b,
  "-": (a, b) => a - b,
  "*": (a, b) => a * b,
  "/": (a, b) => (b === 0n ? undefined : a / b),
  "<<": (a, b) => (b < 0n || b > 255n ? undefined : a << b),
  ">>": (a, b) => (b < 0n ? undefined : a >> b),
};

class TooComplex extends Error {}

export class Constants {
  readonly #definitions: Definitions;
  readonly #known = new Map<Placed, Evaluated | undefined>();

  constructor(definitions: Definitions) {
    this.#definitions = definitions;
  }

  /** Undefined if it is defined by itself, or is too complex. */
  evaluate(constant: Placed<"constant">): Evaluated | undefined {
    try {
      return this.#ofConstant(constant, 0);
    } catch (error) {
      if (error instanceof TooComplex) return undefined;
      throw error;
    }
  }

  #ofConstant(constant: Placed<"constant">, depth: number): Evaluated {
    const known = this.#known.get(constant);
    if (known) return known;
    if (this.#known.has(constant)) throw new TooComplex();
    this.#known.set(constant, undefined);
    const { container, value: written } = constant;
    const sources: Placed<"constant" | "expansion">[] = [];
    const position = () => BigInt(container ? this.#definitions.membersOf(container).indexOf(constant) : 0);
    const evaluated = { value: written ? this.#valueOf(written, constant, sources, depth) : position(), sources };
    this.#known.set(constant, evaluated);
    return evaluated;
  }

  #valueOf(expression: FppExpression, user: MemberPlacement, sources: Placed[], depth: number): ConstantValue {
    if (depth > MAX_DEPTH) throw new TooComplex();
    if (typeof expression === "string") {
      if (/^(?:\d+|0x[\da-f]+)$/i.test(expression)) return BigInt(expression);
      return /^\.?[A-Za-z_]/.test(expression) ? this.#named(expression, user, sources, depth + 1) : expression;
    }
    const [operator, operands] = expression;
    const values = operands.map((operand) => this.#valueOf(operand, user, sources, depth + 1));
    const [a, b] = values;
    const result = typeof a === "bigint" && typeof b === "bigint" ? ARITHMETIC[operator]?.(a, b) : undefined;
    const value = result ?? `${operator}(${values.join()})`;
    if (String(value).length > MAX_LENGTH) throw new TooComplex();
    return value;
  }

  /** A name that is not in the repository stands for itself. */
  #named(name: string, user: MemberPlacement, sources: Placed[], depth: number): ConstantValue {
    const bound = this.#definitions.argumentFor(name, user);
    if (bound) {
      sources.push(bound.site);
      return this.#valueOf(bound.argument, bound.site, sources, depth);
    }
    const constant = this.#definitions.find("constant", name, user);
    if (!constant) {
      const holder = scopeOf(name);
      return holder ? `${this.#valueOf(holder, user, sources, depth)}.${lastPartOf(name)}` : name;
    }
    sources.push(constant);
    return this.#ofConstant(constant, depth).value;
  }
}
