import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { batch, classify, indexCommits } from "../../src/index.ts";
import { scratchDir } from "../support/repo.ts";
import { commitHistory, histories } from "./histories.ts";

const newIndex = () => join(scratchDir(), "index.db");

test("cold, warm, incremental, precomputed and batched runs give the same bytes", async () => {
  const reasons = new Set();
  const property = fc.asyncProperty(histories, fc.integer({ min: 1, max: 3 }), async (history, workers) => {
    const { repo, changes } = commitHistory(history);
    const answers = async (indexOf) => {
      const results = [];
      for (const change of changes) results.push(await classify({ ...change, repo, index: indexOf() }));
      for (const { reason } of results.flatMap(({ findings }) => findings)) reasons.add(reason);
      return JSON.stringify(results);
    };
    const cold = await answers(newIndex);

    const index = newIndex();
    expect(await answers(() => index), "incremental").toBe(cold);
    await indexCommits({ repo, index, revisions: changes.map(({ head }) => head) });
    expect(await answers(() => index), "warm").toBe(cold);

    const batched = [];
    for await (const { line } of batch({ corpus: changes, repo, index: newIndex(), workers }))
      batched.push(line.result);
    expect(JSON.stringify(batched), "batched").toBe(cold);
  });
  await fc.assert(property, { seed: 8, numRuns: 3, endOnFailure: true });
  expect([...reasons]).toEqual(expect.arrayContaining(["new-call", "unreached"]));
});

test("raising a bound never turns a certain verdict into its opposite", async () => {
  const ladder = [
    { maxHops: 1, maxFiles: 1 },
    { maxHops: 1, maxFiles: 3 },
    { maxHops: 2, maxFiles: 3 },
    { maxHops: 3, maxFiles: 5 },
    {},
  ];
  let settledLater = 0;
  const property = fc.asyncProperty(histories, async (history) => {
    const { repo, changes } = commitHistory(history);
    for (const change of changes.slice(0, 2)) {
      const settled = new Map();
      for (const bounds of ladder) {
        const { findings } = await classify({ ...change, ...bounds, repo });
        for (const { path, line, verdict, certain } of findings) {
          const place = `${path}:${line}`;
          expect(verdict, `${place} with ${JSON.stringify(bounds)}`).toBe(settled.get(place) ?? verdict);
          if (certain && !settled.has(place) && bounds !== ladder[0]) settledLater += 1;
          if (certain) settled.set(place, verdict);
        }
      }
    }
  });
  await fc.assert(property, { seed: 8, numRuns: 4, endOnFailure: true });
  expect(settledLater).toBeGreaterThan(0);
});
