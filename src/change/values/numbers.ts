// The value numbers that both sides of a change share, and what each stands for.
import { conventionsOf } from "../../languages/registry.ts";
import { lazy, remembered, unique } from "../../support/collections.ts";
import { constantOf, truthIf } from "../../values/constants.ts";
import type { Turn } from "../../values/flags.ts";
import type { Value } from "../../values/value.ts";
import { ALWAYS, type Diagram, Diagrams, NEVER } from "./diagrams.ts";

const MERGE = "merge";
const COMMUTATIVE = new Set(["and", "or", "==", "!=", "is", "*", "&", "|", "^"]);
/** `a > b` is `b < a`, and `a >= b` the negation of `a < b`. */
const COMPARISONS: Readonly<Record<string, readonly [name: string, isSwapped: boolean, isNegated: boolean]>> = {
  ">": ["<", true, false],
  ">=": ["<", false, true],
  "<=": ["<", true, true],
  "!=": ["==", false, true],
};
const ARITHMETIC: Readonly<Record<string, (a: number, b: number) => number>> = {
  "+": (a, b) => a + b,
  "-": (a, b) => a - b,
  "*": (a, b) => a * b,
  "<<": (a, b) => a * 2 ** b,
  "|": (a, b) => a | b,
};

export class Numbers {
  readonly #numbers = new Map<string, number>();
  /** For a merge, its alternatives. For `not`, `and` and `or`, their operands. */
  readonly #parts = new Map<number, { readonly joint: string; readonly parts: readonly number[] }>();
  readonly #failures = new Map<number, number>();
  readonly #constants = new Map<number, { readonly text: string; readonly truth?: boolean }>();
  readonly #integers = new Map<number, number>();
  readonly #comparisons = new Set<number>();
  /** For a test of a switch's label, the formula that two of its labels fit, which no run meets. */
  readonly #clashes = new Map<number, () => number>();
  readonly #diagrams = new Diagrams();
  readonly #diagramsOf = new Map<number, Diagram | undefined>();
  /** The first formula that was too involved to be compared. */
  cut: number | undefined;

  of(name: string, inputs: readonly number[] = []): number {
    return remembered(this.#numbers, `${inputs} ${name}`, () => this.#numbers.size + 1);
  }

  literal(text: string, { users, code }: Value): number {
    const { plainNumber } = conventionsOf(code.file.path).lexicon;
    const isShifted = users.some(({ name }) => name === "<<");
    const plain = plainNumber(text, isShifted);
    const isInteger = /^(?:0|[1-9]\d*|0x[\da-f]+)$/.test(plain);
    return (isInteger ? this.#integer(Number(plain)) : undefined) ?? this.of(`literal ${plain}`);
  }

  /** Keeps what a number stands for, if the value that has it is a constant. */
  noteConstant(number: number, value: Value): number {
    const text = this.#constants.has(number) ? undefined : constantOf(value);
    if (text !== undefined) this.#constants.set(number, { text, truth: truthIf(value) });
    return number;
  }

  /** Of two alternatives, a `choice` says when one is taken. That tells `a < b ? a : b` from `a < b ? b : a`. */
  merge(alternatives: readonly number[], gates: readonly number[], choice?: { taken: number; when: number }): number {
    const parts = sorted(alternatives);
    if (parts.length === 1) return parts[0] as number;
    const whenFirst =
      choice && parts.length === 2 && this.#diagramOf(choice.taken === parts[0] ? choice.when : this.not(choice.when));
    const number = this.of(`${MERGE} ${whenFirst || ""}`, [
      ...parts,
      0,
      ...sorted(gates.flatMap((gate) => this.testsIn(gate))),
    ]);
    this.#parts.set(number, { joint: MERGE, parts });
    return number;
  }

  operation(name: string, operands: readonly number[], isOrdered = false): number {
    const [plain = name, isSwapped, isNegated] = (operands.length === 2 && COMPARISONS[name]) || [];
    const ordered =
      COMMUTATIVE.has(plain) && !isOrdered ? sorted(operands) : isSwapped ? operands.toReversed() : operands;
    const number = this.of(`operation ${plain}`, ordered);
    if (/^(?:not|and|or)$/.test(plain)) this.#parts.set(number, { joint: plain, parts: ordered });
    if (/^(?:<|==|is|in)$/.test(plain)) this.#comparisons.add(number);
    return isNegated ? this.not(number) : number;
  }

  /** The tests of the labels of one switch. `mode == SLOW` then implies `mode != FAST`. */
  markAsExclusive(labels: readonly number[]): void {
    const clash = lazy(() => {
      let [any, two] = [this.operation("or", []), this.operation("or", [])];
      for (const label of sorted(labels))
        [any, two] = [
          this.operation("or", [any, label]),
          this.operation("or", [two, this.operation("and", [any, label])]),
        ];
      return two;
    });
    for (const test of labels.flatMap((label) => this.testsIn(label))) this.#clashes.set(test, clash);
  }

  markAsFailure(number: number, maker: string): void {
    this.#failures.set(number, this.of(`failure ${maker}`));
  }

  /** The values among which merges choose. As with exceptions, failures that differ in their message are one. */
  alternativesIn(number: number): number[] {
    return [...new Set(this.#leavesOf(number, true).map((each) => this.#failures.get(each) ?? each))];
  }

  /** What a condition tests, however the tests are joined or negated. */
  testsIn(number: number): number[] {
    return this.#leavesOf(number, false);
  }

  /** The one alternative that a value has and those lack, if that is a constant. */
  newConstantIn(number: number, formers: readonly number[]): string | undefined {
    const old = new Set(formers.flatMap((former) => this.alternativesIn(former)));
    const all = this.alternativesIn(number);
    const [fresh, ...others] = all.filter((alternative) => !old.has(alternative));
    const keepsOthers = all.length > 1 && [...old].every((alternative) => all.includes(alternative));
    return keepsOthers && others.length === 0 ? this.#constants.get(fresh ?? 0)?.text : undefined;
  }

  /** For a value that takes the place of those. Undefined unless all are constants, or one is a flag. */
  turnOf(number: number, formers: readonly number[]): Turn | undefined {
    const now = this.#constants.get(number)?.text;
    const before = formers.flatMap((former) => this.#constants.get(former)?.text ?? []);
    if (formers.length === 0) return undefined;
    if (now !== undefined && before.length === formers.length) return { now, before };
    if (![number, ...formers].some((each) => this.isLogical(each))) return undefined;
    if (formers.every((former) => this.implies(former, number))) return true;
    return formers.every((former) => this.implies(number, former)) ? false : "either";
  }

  /** `a and b` implies `a`, and that implies `a or c`. Undefined if either is unknown, or they are too involved. */
  implies(a: number | undefined, b: number | undefined): boolean | undefined {
    if (a === undefined || b === undefined) return undefined;
    const diagram = a === b ? ALWAYS : this.#diagramOf(this.operation("or", [this.not(a), b]));
    if (diagram === undefined) return undefined;
    if (diagram === ALWAYS || this.#clashes.size === 0) return diagram === ALWAYS;
    const clashes = unique(this.testsIn(a).flatMap((test) => this.#clashes.get(test) ?? [])).map((clash) => clash());
    // If this is too involved the first answer stands, so nothing goes uncompared.
    const { cut } = this;
    const holds = this.#diagramOf(this.operation("or", [this.not(a), b, ...clashes])) === ALWAYS;
    this.cut = cut;
    return holds;
  }

  /** Undefined if one of them is unknown. */
  joined(joint: "and" | "or", parts: readonly (number | undefined)[]): number | undefined {
    return parts.every((part) => part !== undefined) ? this.operation(joint, parts) : undefined;
  }

  not(number: number): number {
    return this.operation("not", [number]);
  }

  withoutDoubleNegation(number: number): number {
    const negatedIn = (whole = 0) =>
      this.#parts.get(whole)?.joint === "not" ? this.#parts.get(whole)?.parts[0] : undefined;
    return negatedIn(negatedIn(number)) ?? number;
  }

  /** `a or b` need not be, since some languages give one of its operands. */
  isTruthValue(number: number): boolean {
    const isPlain = (test: number): boolean =>
      this.#comparisons.has(test) || /^(?:[01]|true|false)$/i.test(this.#constants.get(test)?.text ?? "");
    return this.#parts.get(number)?.joint === "not" || this.testsIn(number).every(isPlain);
  }

  isConstant(number: number): boolean {
    return this.#constants.has(number);
  }

  /** Whether it is a comparison, or joins tests. */
  isLogical(number: number): boolean {
    return this.#comparisons.has(number) || (this.#parts.get(number)?.joint ?? MERGE) !== MERGE;
  }

  /** Only within this range do all languages compute alike. */
  #integer(integer: number): number | undefined {
    if (integer < 0 || integer >= 2 ** 31) return undefined;
    const number = this.of(`literal ${integer}`);
    this.#integers.set(number, integer);
    return number;
  }

  /** `1 << 10` and `4 * 0x100` are `1024`. */
  fold(operator: string, [left = 0, right = 0, more]: readonly number[]): number | undefined {
    const [a, b] = [this.#integers.get(left), this.#integers.get(right)];
    if (a === undefined || b === undefined || more !== undefined || !Object.hasOwn(ARITHMETIC, operator))
      return undefined;
    const integer = ARITHMETIC[operator]?.(a, b) as number;
    const number = this.#integer(integer);
    if (number) remembered(this.#constants, number, () => ({ text: String(integer), truth: integer !== 0 }));
    return number;
  }

  /** Each formula is drawn once, after its parts, whose numbers are lower. */
  #diagramOf(formula: number): Diagram | undefined {
    const undrawn = new Set(this.#diagramsOf.has(formula) ? [] : [formula]);
    for (const each of undrawn)
      for (const part of this.#partsOf(each, false) ?? []) if (!this.#diagramsOf.has(part)) undrawn.add(part);
    for (const each of sorted([...undrawn])) this.#diagramsOf.set(each, this.#draw(each));
    if (this.#diagramsOf.get(formula) === undefined) this.cut ??= formula;
    return this.#diagramsOf.get(formula);
  }

  #draw(formula: number): Diagram | undefined {
    const [truth, parts] = [this.#constants.get(formula)?.truth, this.#partsOf(formula, false)];
    if (!parts) return truth === undefined ? this.#diagrams.of(formula) : truth ? ALWAYS : NEVER;
    const joint = this.#parts.get(formula)?.joint;
    let whole: Diagram | undefined = joint === "or" ? NEVER : ALWAYS;
    for (const part of parts.map((each) => this.#diagramsOf.get(each))) {
      if (part === undefined || whole === undefined) return undefined;
      const [then, otherwise]: [Diagram, Diagram] =
        joint === "and" ? [whole, NEVER] : [joint === "or" ? ALWAYS : NEVER, whole];
      whole = this.#diagrams.choose(part, then, otherwise);
    }
    return whole;
  }

  /** Those of a merge, or else those of a formula. */
  #partsOf(number: number, ofMerge: boolean): readonly number[] | undefined {
    const whole = this.#parts.get(number);
    return (whole?.joint === MERGE) === ofMerge ? whole?.parts : undefined;
  }

  #leavesOf(number: number, ofMerge: boolean): number[] {
    const all = new Set([number]);
    for (const each of all) for (const part of this.#partsOf(each, ofMerge) ?? []) all.add(part);
    return [...all].filter((each) => !this.#partsOf(each, ofMerge));
  }
}

/** Without repetitions. */
export function sorted(numbers: readonly number[]): number[] {
  return [...new Set(numbers)].sort((a, b) => a - b);
}
