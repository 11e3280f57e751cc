import { describe, expect, test } from "vitest";
import { callees, classify, impact, reach } from "../../src/index.ts";
import { repoWith } from "../support/repo.ts";

/** `run` is given each of some functions by a new line, and `idle` only by an old one. */
function changeWith(count) {
  const each = (line) => Array.from({ length: count }, (_, n) => line(n)).join("");
  const app = (body) => `struct Idle { static void go() {
  abort();
} };
template <class Job> void run() { Job::go(); }
void old() { run<Idle>(); }
${each((n) => `struct Job${n} { static void go() {} };\n`)}
void handle() {\n${body}}\n`;
  return repoWith({ "app.cpp": app("") }, { "app.cpp": app(each((n) => `  run<Job${n}>();\n`)) }).dir;
}

describe.each([
  [3, []],
  [600, [expect.objectContaining({ kind: "budget", message: expect.stringContaining("Past 512 contexts") })]],
])("with %i contexts of one function", (count, limits) => {
  const isMerged = limits.length > 0;

  test("a path that rests on the bound names it", async () => {
    const repo = changeWith(count);
    const change = { repo, base: "HEAD~1", head: "HEAD" };
    const classified = await classify({ ...change, findings: [{ path: "app.cpp", line: 2 }] });
    expect(classified).toMatchObject({ limits, findings: [{ verdict: isMerged ? "introduced" : "preexisting" }] });
    expect(await reach({ repo, from: "handle", to: "Idle::go" })).toMatchObject({ limits, reachable: isMerged });
    expect(await impact(change)).toMatchObject({ limits });
    expect(await callees({ repo, symbol: "handle", maxHops: 3 })).toMatchObject({ limits });
  });

  test("no other path does", async () => {
    const answer = await reach({ repo: changeWith(count), from: "handle", to: "Job1::go" });
    expect(answer).toMatchObject({ limits: [], reachable: true });
  });
});
