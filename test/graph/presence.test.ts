import fc from "fast-check";
import { expect, test } from "vitest";
import { Choices, EVERYWHERE, type Presence } from "../../src/graph/builds/presence.ts";

const OPTIONS = [0, 1, 2];
const PROGRAMS = ["a", "b", "c", "d", "e", "f"];
const some = fc.subarray(OPTIONS, { minLength: 1 });
const wish = fc.tuple(some, some, fc.option(fc.constantFrom(...PROGRAMS), { nil: undefined }));

test("the visits that are made cover every build of those that were asked for, and few are made", () => {
  const property = fc.property(fc.array(wish, { maxLength: 200, size: "max" }), (wishes) => {
    const choices = new Choices();
    const [board, deployment] = [choices.add(OPTIONS), choices.add(OPTIONS)];
    const visits: Presence[] = [];
    for (const [boards, deployments, program] of wishes) {
      const visit = choices.beyond(visits, choices.presence(board(boards) & deployment(deployments), program));
      if (visit) visits.push(visit);
      for (const build of boards.flatMap((one) => deployments.map((other) => board([one]) & deployment([other])))) {
        expect(visits.some((each) => (each.program ?? program) === program && choices.narrow(each, build))).toBe(true);
      }
    }
    expect(visits.length).toBeLessThanOrEqual(22);
  });
  fc.assert(property, { seed: 1, numRuns: 30 });
});

test("a path needs an option of every choice", () => {
  const choices = new Choices();
  const board = choices.add(OPTIONS);
  const narrowed = choices.narrow(EVERYWHERE, board([0, 1])) as Presence;
  expect(choices.narrow(narrowed, board([1, 2]))).toBe(choices.narrow(EVERYWHERE, board([1])));
  expect(choices.narrow(narrowed, board([2]))).toBeUndefined();
  expect(choices.narrow(EVERYWHERE, choices.add([])([]))).toBeUndefined();
});
