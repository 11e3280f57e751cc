import { expect, test } from "vitest";
import { Numbers } from "../../src/change/values/numbers.ts";

/** A random formula over four tests, as a number and as a function of their truths. */
function formula(numbers, random, depth) {
  const pick = Math.floor(random() * (depth === 0 ? 4 : 7));
  if (pick < 4) return { number: numbers.of(`test ${pick}`), holds: (row) => ((row >> pick) & 1) === 1 };
  const [a, b] = [formula(numbers, random, depth - 1), formula(numbers, random, depth - 1)];
  if (pick === 4) return { number: numbers.not(a.number), holds: (row) => !a.holds(row) };
  return {
    number: numbers.operation(pick === 5 ? "and" : "or", [a.number, b.number]),
    holds: (row) => (pick === 5 ? a.holds(row) && b.holds(row) : a.holds(row) || b.holds(row)),
  };
}

test("one formula implies another exactly if no run tells otherwise, and its turn says which way it differs", () => {
  let seed = 7;
  const random = () => {
    seed = (seed * 48271) % 2147483647;
    return seed / 2147483647;
  };
  const rows = Array.from({ length: 16 }, (_, row) => row);
  const numbers = new Numbers();
  const turns = new Set();
  for (let i = 0; i < 500; i++) {
    const [before, after] = [formula(numbers, random, 3), formula(numbers, random, 3)];
    const [loses, gains] = [before, after].map((own) =>
      rows.some((row) => own.holds(row) && before.holds(row) !== after.holds(row)),
    );
    expect(numbers.implies(before.number, after.number)).toBe(!loses);
    const turn = numbers.turnOf(after.number, [before.number]);
    turns.add(turn);
    if (turn !== undefined && (loses || gains)) expect(turn).toBe(loses && gains ? "either" : gains);
  }
  expect(turns).toEqual(new Set([true, false, "either", undefined]));
});

test("a path past hundreds of exits is compared with one that lacks any of them", () => {
  const numbers = new Numbers();
  const passed = Array.from({ length: 900 }, (_, i) => numbers.not(numbers.of(`test ${i}`)));
  const [whole, shorter] = [passed, passed.toSpliced(250, 1)].map((all) => numbers.joined("and", all));
  expect([numbers.implies(whole, shorter), numbers.implies(shorter, whole)]).toEqual([true, false]);
  expect(numbers.cut).toBeUndefined();
});

test("a formula whose diagram is exponential gives no answer, and says so", () => {
  const numbers = new Numbers();
  const tests = Array.from({ length: 60 }, (_, i) => numbers.of(`test ${i}`));
  const pairs = tests.slice(30).map((test, i) => numbers.joined("and", [test, tests[i]]));
  expect(numbers.implies(numbers.joined("or", pairs), tests[0])).toBeUndefined();
  expect(numbers.cut).toBeDefined();
});
