import fc from "fast-check";
import { expect, test } from "vitest";
import { LineDiff } from "../../src/change/line-diff.ts";

/** An edit script, played out line by line, against which the binary searches are checked. */
function play(script: string[]) {
  const hunks = [];
  const kept = new Map<number, number>();
  let [baseLine, headLine] = [1, 1];
  for (const run of script.join("").match(/ |[+-]+/g) ?? []) {
    const [baseCount, headCount] = ["+", "-"].map((other) => run.replaceAll(other, "").length);
    if (run === " ") kept.set(headLine, baseLine);
    else hunks.push({ baseLine, baseCount, headLine, headCount });
    baseLine += baseCount;
    headLine += headCount;
  }
  return { hunks, kept, length: headLine - 1 };
}

test("a line diff agrees with its edit script", () => {
  const property = fc.property(fc.array(fc.constantFrom(" ", " ", "+", "-"), { maxLength: 30 }), (script) => {
    const { hunks, kept, length } = play(script);
    const [head, base] = [LineDiff.ofHead(hunks), LineDiff.ofBase(hunks)];
    for (const [headLine, baseLine] of kept)
      expect([head.across(headLine), base.across(baseLine)]).toEqual([baseLine, headLine]);
    for (let startLine = 1; startLine <= length; startLine++) {
      for (let endLine = startLine; endLine <= length; endLine++) {
        const lines = Array.from({ length: endLine - startLine + 1 }, (_, i) => startLine + i);
        const added = lines.filter((line) => !kept.has(line));
        const afterGap = lines.slice(1).find((line) => kept.get(line) !== Number(kept.get(line - 1)) + 1);
        const span = { startLine, endLine };
        expect([head.firstChanged(span), head.firstTouched(span), head.isWhollyChanged(span)]).toEqual([
          added[0],
          added[0] ?? afterGap,
          added.length === lines.length,
        ]);
      }
    }
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});
