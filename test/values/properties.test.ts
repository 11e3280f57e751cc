// Verdicts against what generated programs really compute.
import { describe, expect, test } from "vitest";
import { classify } from "../../src/index.ts";
import { repoWith } from "../support/repo.ts";
import { observe, type Program, print, randomExpression, randomProgram, statementsIn } from "./programs.ts";

const SEEDS = Array.from({ length: 40 }, (_, i) => i + 1);

function generator(seed: number) {
  let state = seed * 2654435761;
  return (limit: number) => {
    state = (Math.imul(state, 1103515245) + 12345) >>> 0;
    return (state >>> 16) % limit;
  };
}

/** One assignment or result gets another expression. */
function mutated(program: Program, below: (limit: number) => number) {
  const copy = structuredClone(program);
  const editable = statementsIn(copy[below(copy.length)]).filter((each) => "assign" in each || "result" in each);
  const edited = editable[below(editable.length)];
  Object.assign(edited, { ["result" in edited ? "result" : "value"]: randomExpression(below, 0) });
  return copy;
}

/** The verdicts on every probe of some pairs of programs, which one repository holds side by side. */
async function verdicts(language: string, texts: (seed: number) => string[]) {
  const sides = [0, 1].map((side) =>
    Object.fromEntries(SEEDS.map((seed) => [`p${seed}.${language}`, texts(seed)[side]])),
  );
  const findings = Object.entries(sides[1]).flatMap(([path, text]) =>
    text.split("\n").flatMap((source, i) => {
      const probe = /probe\((\d+)/.exec(source)?.[1];
      return probe ? { path, line: i + 1, message: probe } : [];
    }),
  );
  return (await classify({ repo: repoWith(...sides).dir, base: "HEAD~1", findings })).findings;
}

describe.each(["c", "py"] as const)("in .%s files", (language) => {
  test("a line that sees a value which it did not see at the base is introduced", async () => {
    const pairs = new Map(
      SEEDS.map((seed) => {
        const below = generator(seed);
        const base = randomProgram(below);
        return [seed, [base, mutated(base, below)]];
      }),
    );
    const found = await verdicts(language, (seed) => pairs.get(seed).map((each) => print(each, language, `p${seed}`)));
    const observed = new Map([...pairs].map(([seed, pair]) => [`p${seed}.${language}`, pair.map(observe)]));
    const widened = found.filter(({ path, message }) => {
      const [before, after] = observed.get(path).map((seen) => seen.get(Number(message)) ?? new Set());
      return before.size > 0 && [...after].some((value) => !before.has(value));
    });
    expect(widened.length).toBeGreaterThan(10);
    expect(
      widened.filter(({ verdict }) => verdict !== "introduced").map(({ path, line }) => `${path}:${line}`),
    ).toEqual([]);
    expect(found.filter(({ verdict }) => verdict === "preexisting").length).toBeGreaterThan(found.length / 3);
  });

  test("renaming locals and parameters changes no value", async () => {
    const found = await verdicts(language, (seed) => {
      const program = randomProgram(generator(seed));
      return [{}, { b: "second", d: "spare" }].map((renamed) => print(program, language, `p${seed}`, renamed));
    });
    expect(found.filter(({ rule }) => rule !== 1).length).toBeGreaterThan(50);
    expect(found.filter(({ reason, effect }) => reason === "value-changed" || effect === "fed")).toEqual([]);
  });
});
