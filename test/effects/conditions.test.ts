import { expect, test } from "vitest";
import { formulaOf, impliedBy } from "../../src/effects/conditions.ts";
import { tokenize } from "../../src/languages/lexicon.ts";
import { conventionsOf } from "../../src/languages/registry.ts";

function follows(path: string, premise: string, conclusion: string): boolean {
  const { lexicon } = conventionsOf(path);
  const [from, to] = [premise, conclusion].map((condition) =>
    formulaOf(
      tokenize(condition, lexicon).map(({ text }) => text),
      lexicon,
    ),
  );
  return impliedBy([from])(to);
}

test.each([
  ["a.c", "a && b", "b", true],
  ["a.c", "!(a || b)", "!b && !a", true],
  ["a.c", "n < m", "m >= n", true],
  ["a.c", "n == 3", "n > -1 && n", true],
  ["a.c", "n <= m", "n < m", false],
  ["a.c", "!a == b", "a != b", false],
  ["a.c", "a && b ? c : d", "a", false],
  ["a.c", "n < 010", "n < 9", false],
  ["a.c", 'is(s, "a")', 'is(s, "b")', false],
  ["a.py", "not a is None", "a is not None", true],
  ["a.py", "not a == b", "b != a", true],
  ["a.py", "a not in b and c", "not (a in b)", true],
  ["a.py", "a != 0", "a", false],
  ["a.py", "a and b if c else d", "a", false],
])("in %s, whether %s implies %s", (path, premise, conclusion, expected) => {
  expect(follows(path, premise, conclusion)).toBe(expected);
});

test("no implication is claimed that some values refute", () => {
  let seed = 7;
  const pick = <Item>(items: readonly Item[]): Item => {
    seed = (seed * 48271) % 2147483647;
    return items[seed % items.length];
  };
  type Condition = { text: string; holds: (a: number, b: number) => boolean };
  const operands = { a: (a: number) => a, b: (_: number, b: number) => b, 0: () => 0, 2: () => 2 };
  const signs = { "<": [-1], "<=": [-1, 0], "==": [0], "!=": [-1, 1], ">": [1], ">=": [0, 1] };
  const condition = (depth: number): Condition => {
    const form = depth === 0 ? "compare" : pick(["compare", "!", "&&", "||"]);
    if (form === "compare") {
      const [[left, x], [right, y]] = [pick(Object.entries(operands)), pick(Object.entries(operands))];
      const [operator, wanted] = pick(Object.entries(signs));
      return { text: `${left} ${operator} ${right}`, holds: (a, b) => wanted.includes(Math.sign(x(a, b) - y(a, b))) };
    }
    const [p, q] = [condition(depth - 1), condition(depth - 1)];
    if (form === "!") return { text: `!(${p.text})`, holds: (a, b) => !p.holds(a, b) };
    const holds = (a: number, b: number) =>
      form === "&&" ? p.holds(a, b) && q.holds(a, b) : p.holds(a, b) || q.holds(a, b);
    return { text: `(${p.text}) ${form} (${q.text})`, holds };
  };
  const values = [-1, 0, 1, 2, 3];
  const pairs = Array.from({ length: 1000 }, () => [condition(2), condition(2)]);
  const claimed = pairs.filter(([p, q]) => follows("a.c", p.text, q.text));
  const refuted = claimed.filter(([p, q]) => values.some((a) => values.some((b) => p.holds(a, b) && !q.holds(a, b))));
  expect(claimed.length).toBeGreaterThan(50);
  expect(refuted.map(([p, q]) => `${p.text} => ${q.text}`)).toEqual([]);
});
