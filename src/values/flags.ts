// Which way a changed flag lets control go that it did not go before.
//
// If `allowed()` gives `active` for `active && admin`, it can newly be true, but not newly false.
// So it opens what `if (allowed())` guards, and nothing after `if (allowed()) return;`.
import { constantOf, truthIf } from "./constants.ts";
import type { Value } from "./value.ts";

/** What a flag can be in a run in which it was not. For a condition, `true` is that it holds. */
export type Turn = boolean | "either" | Swap;

/** One constant takes the place of others: `run(FAST)` for `run(SLOW)`. It is a flag once it is tested. */
export interface Swap {
  readonly now: string;
  readonly before: readonly string[];
}

const CARRIERS: ReadonlySet<Value["kind"]> = new Set(["read", "assign", "store", "result", "emit", "merge"]);

/** Within one function. Undefined once the flag has gone into something that is none. */
export function turnAfter(turn: Turn, previous: Value, value: Value): Turn | undefined {
  const { kind, name, from, node } = value;
  if (!from.includes(previous)) return undefined;
  if (kind !== "condition" && kind !== "operation") return CARRIERS.has(kind) ? turn : undefined;
  const isLogical = kind === "condition" || name === "and" || name === "or" || name === "not";
  if (typeof turn === "object") {
    const tested = testOf(turn, previous, isLogical ? previous : value);
    return isLogical && tested !== undefined ? turnAfter(tested, previous, value) : tested;
  }
  // An exit that stands for several holds where none of their branches does.
  if (previous.kind === "condition") return flipped(turn, previous.name === "branch");
  if (isLogical) return flipped(turn, node.isNegated ?? name === "not");
  const other = /^(?:[=!]=|is)$/.test(name) ? from.find((operand) => operand !== previous) : undefined;
  const truth = other && truthIf(other);
  // A flag that turns true need not come to equal some other true literal, such as 7.
  const isTold = truth === false || (truth && /^(?:true|1)$/i.test(other?.name ?? ""));
  return isTold ? flipped(turn, truth === (name === "!=")) : undefined;
}

export function isLowered(turn: Turn | undefined): boolean {
  return typeof turn === "object" && turn.before.some((former) => Number(turn.now) < Number(former));
}

function testOf({ now, before }: Swap, holder: Value, test: Value): boolean | undefined {
  const [truth, ...formers] = [now, ...before].map((constant) => truthIf(test, holder, constant));
  if (truth !== undefined) return formers.every((former) => former === truth) ? undefined : truth;
  // Two names are not known to differ, but `mode == SLOW` held for `SLOW` and will hardly do so for `FAST`.
  const isOfNames = test.from.some((operand) => before.includes(constantOf(operand) ?? ""));
  return isOfNames && formers[0] !== undefined && formers.every((former) => former === formers[0])
    ? !formers[0]
    : undefined;
}

function flipped(turn: boolean | "either", isNegated: boolean): Turn {
  return isNegated && turn !== "either" ? !turn : turn;
}
