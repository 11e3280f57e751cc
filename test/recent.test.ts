import fc from "fast-check";
import { expect, test } from "vitest";
import { Recent } from "../src/recent.ts";

test("forgets what was used longest ago", () => {
  const recent = new Recent(10);
  for (const key of ["a", "b", "c"]) recent.set(key, key, 3);
  recent.get("a");
  recent.set("d", "d", 2);
  expect(["a", "b", "c", "d"].map((key) => recent.get(key))).toEqual(["a", undefined, "c", "d"]);
});

test("never holds more than its capacity, nor any but the last value of a key", () => {
  const writes = fc.array(fc.tuple(fc.nat(8), fc.integer({ min: 1, max: 25 })));
  const property = fc.property(writes, (entries) => {
    const recent = new Recent(20);
    for (const [key, weight] of entries) recent.set(key, weight, weight);
    const kept = [...new Map(entries)].filter(([key]) => recent.get(key) !== undefined);
    expect(kept.map(([key]) => recent.get(key))).toEqual(kept.map(([, weight]) => weight));
    expect(kept.reduce((sum, [, weight]) => sum + weight, 0)).toBeLessThanOrEqual(20);
  });
  fc.assert(property, { seed: 1 });
});
