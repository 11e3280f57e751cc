// Whatever is done to a report, the answer is well-formed findings or a DiffreachError.

import fc from "fast-check";
import { expect, test } from "vitest";
import { DiffreachError } from "../../../src/support/errors.ts";
import { EXPECTED, fixture, read } from "./support.ts";

const OPTIONS = { seed: 1, numRuns: Number(process.env.FUZZ_RUNS ?? 500) };
const reports = Object.keys(EXPECTED).map((name) => fixture(name).toString());
const documents = reports.flatMap((report) => {
  try {
    return [JSON.parse(report)];
  } catch {
    return [];
  }
});

async function checkAnswer(input) {
  const findings = await read(input).catch((error) => {
    expect(error).toBeInstanceOf(DiffreachError);
    expect(error.message).toMatch(/^report[^\n]*$/);
    return [];
  });
  for (const { path, line, endLine, column, trace = [] } of findings) {
    expect(path).toBeTypeOf("string");
    const numbers = [line, endLine, column, ...trace.map((step) => step.line)].filter((value) => value !== undefined);
    expect(numbers.filter((value) => !Number.isSafeInteger(value) || value < 1)).toEqual([]);
    if (endLine !== undefined) expect(endLine).toBeGreaterThan(line);
  }
}

test("text is cut, dropped and inserted", async () => {
  const insertion = fc.oneof(fc.constantFrom(...'\n\0:"\\{}[]<>&%-0', "9".repeat(30)), fc.string({ unit: "binary" }));
  const edit = fc.tuple(fc.noBias(fc.nat()), fc.constantFrom(0, 1, 5, 50, 1e6), insertion);
  const apply = (text, [at, length, inserted]) => {
    const start = at % (text.length + 1);
    return text.slice(0, start) + inserted + text.slice(start + length);
  };
  await fc.assert(
    fc.asyncProperty(fc.constantFrom(...reports), fc.array(edit, { minLength: 1, maxLength: 4 }), (report, edits) =>
      checkAnswer(Buffer.from(edits.reduce(apply, report))),
    ),
    OPTIONS,
  );
});

test("a JSON value is replaced", async () => {
  const value = fc.oneof(
    fc.constantFrom(undefined, null, 0, -1, -2, 1e99, "", "constructor", [], {}, [null]),
    fc.jsonValue(),
  );
  await fc.assert(
    fc.asyncProperty(fc.constantFrom(...documents), fc.noBias(fc.nat()), value, (document, choice, replacement) => {
      let count = 0;
      JSON.stringify(document, (_, item) => ++count && item);
      let remaining = choice % count;
      return checkAnswer(JSON.stringify(document, (_, item) => (remaining-- === 0 ? replacement : item)) ?? "");
    }),
    OPTIONS,
  );
});
