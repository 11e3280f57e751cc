import { expect, test } from "vitest";
import { capped, listed, shortened } from "../src/support/abridge.ts";

test("a text is cut between characters, and only if it is too long", () => {
  expect(shortened("abcd", 4)).toBe("abcd");
  expect(shortened("abcde", 4)).toBe("abc…");
  expect(shortened("ab😀cd", 4)).toBe("ab…");
});

test("a list counts what it leaves out", () => {
  const more = (rest: number) => `+${rest}`;
  expect(capped(["a", "b"], 2, more)).toEqual(["a", "b"]);
  expect(capped(["a", "b", "c"], 2, more)).toEqual(["a", "b", "+1"]);
  expect(listed(["a", "b"], 2)).toBe("a, b");
  expect(listed(["a", "b", "c"], 2)).toBe("a, b and 1 more");
});
