// Each host gets the lines by which it counts.
import { describe, expect, test, vi } from "vitest";
import { classifyWithExcerpts } from "../../../src/index.ts";
import { repoWith } from "../../support/repo.ts";
import { BASE, classified, FINDINGS, HEAD, written } from "./support.ts";

describe("on a test merge, after the target has moved and renamed the files", () => {
  const repo = repoWith(BASE);
  repo.git("checkout", "-qb", "topic");
  const head = repo.commit(HEAD);
  repo.git("checkout", "-q", "main");
  const { "api.py": api, ...others } = BASE;
  repo.commit({ ...others, "web.py": `#\n#\n${api}`, "store.py": `#\n${BASE["store.py"]}` });
  repo.git("merge", "-q", "topic");

  async function output(format: string) {
    vi.stubEnv("GITHUB_BASE_REF", "main").stubEnv("GITHUB_REF", "refs/pull/1/merge");
    vi.stubEnv("GITHUB_SHA", repo.git("rev-parse", "HEAD"));
    const findings = [{ ...FINDINGS.indirect, line: 6 }];
    return (await written(format, await classifyWithExcerpts({ repo: repo.dir, findings }))).text;
  }

  test("annotations and diagnostics have the request's own lines", async () => {
    expect(await output("github")).toMatch(/file=api\.py,line=4,.*Introduced at store\.py:5,.*api\.py:4: /);
    expect(JSON.parse(await output("rdjsonl"))).toMatchObject({
      location: { path: "api.py", range: { start: { line: 4 } } },
      related_locations: [{ location: { path: "store.py", range: { start: { line: 5 } } } }],
    });
    expect(JSON.parse(await output("gitlab"))).toMatchObject([{ location: { path: "api.py", lines: { begin: 4 } } }]);
  });

  test("a review is of the request's own commit", async () => {
    const review = JSON.parse(await output("github-review"));
    expect(review).toMatchObject({ commit_id: head, comments: [{ path: "api.py", line: 4 }] });
  });

  test("code scanning has the lines of the commit that it is uploaded for", async () => {
    const [{ physicalLocation }] = JSON.parse(await output("sarif")).runs[0].results[0].locations;
    expect(physicalLocation).toMatchObject({ artifactLocation: { uri: "web.py" }, region: { startLine: 6 } });
  });
});

test("code scanning gets an added line for a deletion, and a line hash only where findings share one", async () => {
  const head = { ...HEAD, "guard.py": `${HEAD["guard.py"]}\n\nDONE = 1\n` };
  const findings = [FINDINGS.unguarded, { ...FINDINGS.unguarded, line: 2 }];
  const { text } = await written("sarif", await classified(findings, {}, [BASE, head]), { all: true });
  const { results } = JSON.parse(text).runs[0];
  expect(results.map(({ locations }) => locations[0].physicalLocation.region.startLine)).toEqual([4, 4]);
  expect(results.map(({ partialFingerprints }) => "primaryLocationLineHash" in partialFingerprints)).toEqual([
    false,
    true,
  ]);
});

test("a review has no comment in a file that its host takes for binary", async () => {
  const saved = (text: string) => ({ "a.py": Buffer.from(`\ufeff${text}`, "utf16le") });
  const classification = await classified([{ path: "a.py", line: 2 }], {}, [saved("a = 1\n"), saved("a = 1\nb = 2\n")]);
  const review = JSON.parse((await written("github-review", classification)).text);
  expect(review).toMatchObject({ comments: [], body: expect.stringContaining("a.py:2") });
});
