import fc from "fast-check";
import { expect, test } from "vitest";
import { overlapping, overlaps } from "../../src/languages/spans.ts";

const span = fc
  .tuple(fc.nat(200), fc.oneof(fc.integer({ min: -1, max: 3 }), fc.nat(200)))
  .map(([startLine, length]) => ({ startLine, endLine: startLine + length }));

test("the index finds what a scan finds, in the same order", () => {
  const property = fc.property(fc.array(span, { maxLength: 150, size: "max" }), span, (items, wanted) => {
    expect(overlapping(items, wanted)).toEqual(items.filter((item) => overlaps(item, wanted)));
  });
  fc.assert(property, { seed: 1 });
});
