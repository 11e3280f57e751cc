import fc from "fast-check";
import { expect, test } from "vitest";
import { LineDiff } from "../../src/change/line-diff.ts";
import { LostGuards } from "../../src/change/lost-guards.ts";
import { covers } from "../../src/languages/spans.ts";

const LINES = 30;
const guard = fc
  .tuple(fc.constantFrom("a", "b", "c"), fc.integer({ min: 1, max: LINES }), fc.nat(LINES))
  .map(([digest, startLine, length]) => {
    const controls = [{ startLine, endLine: Math.min(startLine + length, LINES) }];
    return { kind: "exit", digest, startLine, endLine: startLine, controls };
  });

/** Each edit keeps some lines, then deletes and adds some. */
function hunksOf(edits) {
  let [baseLine, headLine] = [1, 1];
  return edits.map(([kept, baseCount, headCount]) => {
    const hunk = { baseLine: baseLine + kept, baseCount, headLine: headLine + kept, headCount };
    [baseLine, headLine] = [hunk.baseLine + baseCount, hunk.headLine + headCount];
    return hunk;
  });
}

test("an untouched line has lost a guard exactly when it has fewer of some digest than before", () => {
  const edits = fc.array(fc.tuple(fc.integer({ min: 1, max: 5 }), fc.nat(3), fc.nat(3)), { maxLength: 4 });
  const property = fc.property(edits, fc.array(guard), fc.array(guard), (edited, before, after) => {
    const hunks = hunksOf(edited);
    const base = { path: "a.c", symbols: [], diff: LineDiff.ofBase(hunks), outline: { guards: before } };
    const head = { path: "a.c", symbols: [], diff: LineDiff.ofHead(hunks), outline: { guards: after } };
    const lost = new LostGuards({ files: [], fileAt: () => ({ base, head }) });
    const count = (guards, digest, line) =>
      guards.filter((one) => one.digest === digest && covers(one.controls[0], line)).length;
    for (let line = 1; line <= 2 * LINES; line++) {
      const isFewer = (digest) => count(before, digest, head.diff.across(line)) > count(after, digest, line);
      expect(lost.at("a.c", line) !== undefined).toBe(!head.diff.isChanged(line) && ["a", "b", "c"].some(isFewer));
    }
  });
  fc.assert(property, { seed: 1 });
});
