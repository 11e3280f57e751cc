import { describe, expect, test, vi } from "vitest";
import { parseFindings } from "../../../src/index.ts";
import { repoWith } from "../../support/repo.ts";
import { altered, BASE, classified, FINDINGS, HEAD, repeated, sarifErrors, written } from "./support.ts";

const sample = await classified(Object.values(FINDINGS));
const [preexisting, direct, indirect] = sample.result.findings;
const json = async (format, of = sample, options = {}) => JSON.parse((await written(format, of, options)).text);
const places = (findings) => findings.filter(({ path }) => path).map(({ path, line }) => `${path}:${line}`);

describe.each(["sarif", "rdjsonl", "github", "gitlab"])("%s", (format) => {
  const readBack = async (of, options = {}) => parseFindings((await written(format, of, options)).text, format);

  test("reads back with each introduced finding on its anchor, the most pressing first", async () => {
    const findings = (await readBack(sample)).filter(({ path }) => path);
    expect(places(findings)).toEqual(["api.py:4", "guard.py:2", "api.py:5"]);
    expect(findings.map(({ ruleId }) => ruleId)).toEqual(["assert", "zero", "print"]);
    expect(findings[0].message).toMatch(/Aborts.*store\.py:5.*store\.grow.*a new call reaches it/s);
    expect(findings[0].severity).toBe("high");
    if (format !== "github") expect(places(findings[0].trace)).toContain("store.py:5");
  });

  test("has preexisting findings only on request, and then at a level that cannot block", async () => {
    const last = (await readBack(sample, { all: true })).at(-1);
    expect(last).toMatchObject({ path: "store.py", line: 8, severity: format === "gitlab" ? "nit" : "low" });
  });

  test("leaves out what a re-review put out of scope", async () => {
    const findings = [{ ...direct, inScope: false }, indirect];
    expect(places(await readBack(altered(sample, { findings }), { all: true }))).toEqual(["api.py:4"]);
  });

  test("is empty and readable when there is nothing to say", async () => {
    expect(await readBack(altered(sample, { status: "complete", findings: [], unplaced: [] }))).toEqual([]);
  });

  test.each([
    ["none", null, "store.py:5"],
    ["one past the end of a file", { path: "guard.py", line: 4 }, "guard.py:3"],
    ["in a deleted file", { path: "gone.py", line: 1 }, "store.py:5"],
  ])("goes on a line that exists when the anchor is %s", async (_, anchor, expected) => {
    expect(places(await readBack(altered(sample, { findings: [{ ...indirect, anchor }] })))).toEqual([expected]);
  });
});

test.each(["sarif", "rdjsonl", "github", "github-review", "gitlab", "markdown", "html"])(
  "%s tells of limits and unplaced findings",
  async (format) => {
    const limits = [{ kind: "unread-file", path: "big.c", message: "It is too large." }];
    const { text, notices } = await written(format, altered(sample, { limits }));
    const told = ["rdjsonl", "gitlab"].includes(format) ? notices.join("\n") : text;
    for (const part of ["big.c", "It is too large.", "/usr/include/string.h:9", "Elsewhere"]) {
      expect(told).toContain(part);
    }
  },
);

describe("sarif", () => {
  test("is valid, and has the chain as a code flow", async () => {
    const log = await json("sarif", sample, { all: true });
    expect(sarifErrors(log)).toEqual([]);
    expect(sarifErrors({ ...log, runs: [{ results: [] }] })).not.toEqual([]);
    const flow = log.runs[0].results[0].codeFlows[0].threadFlows[0].locations.map(({ location }) => {
      const { artifactLocation, region } = location.physicalLocation;
      return `${artifactLocation.uri}:${region.startLine} ${location.message.text}`;
    });
    expect(flow).toEqual([
      "api.py:4 api.handle calls store.put",
      "store.py:2 store.put calls store.grow",
      "store.py:5 Aborts",
    ]);
  });

  test("suppresses a cause whose findings are accepted, and no other", async () => {
    const accepted = { ...indirect, tag: "could fix", accepted: { reason: "Bounded", by: "comment" } };
    const log = await json("sarif", altered(sample, { findings: [accepted, accepted, direct] }));
    expect(sarifErrors(log)).toEqual([]);
    expect(log.runs[0].results).toMatchObject([
      { level: "note", suppressions: [{ kind: "inSource", justification: "Bounded" }] },
      { level: "warning", suppressions: [] },
    ]);
  });

  test("keeps the analyser's trace, less the steps outside the repository", async () => {
    const trace = [FINDINGS.unplaced, { path: "store.py", line: 1, message: "From here" }];
    const [flow] = (await json("sarif", altered(sample, { findings: [{ ...direct, trace }] }))).runs[0].results[0]
      .codeFlows;
    expect(flow.threadFlows[0].locations.map(({ location }) => location.message.text)).toEqual(["From here"]);
  });

  test("encodes paths, and puts a finding on a whole file on line 1", async () => {
    const path = "dir é/a#1%.txt";
    const { text } = await written("sarif", await classified([{ path }], {}, [BASE, { ...BASE, [path]: "" }]));
    expect(sarifErrors(JSON.parse(text))).toEqual([]);
    expect(places(await parseFindings(text, "sarif"))).toEqual([`${path}:1`]);
  });

  test("keeps the 5,000 most pressing results, each with its own fingerprint, and says so", async () => {
    const many = altered(sample, { findings: [...repeated(5000, () => direct), indirect] });
    const { text, notices } = await written("sarif", many, { all: true });
    const [{ results, invocations }] = JSON.parse(text).runs;
    expect(new Set(results.map((result) => result.partialFingerprints["diffreach/v1"])).size).toBe(5000);
    expect(results[0].ruleId).toBe("assert");
    expect(notices).toEqual([expect.stringContaining("5000 most pressing of 5001")]);
    expect(invocations[0].toolExecutionNotifications[0].message.text).toBe(notices[0]);
  });
});

describe("gitlab", () => {
  test("fingerprints differ between twins, and survive a drift of lines", async () => {
    const fingerprints = async (padding, line) => {
      const head = { ...HEAD, "store.py": padding + HEAD["store.py"] };
      const twins = repeated(2, () => ({ ...FINDINGS.indirect, line }));
      const issues = await json("gitlab", await classified(twins, {}, [BASE, head]), { all: true });
      return issues.map(({ fingerprint }) => fingerprint);
    };
    const before = await fingerprints("", 5);
    expect(new Set(before).size).toBe(2);
    expect(await fingerprints("# one\n# two\n", 7)).toEqual(before);
  });

  test("an advisory finding is minor", async () => {
    const [issue] = await json("gitlab", await classified([FINDINGS.unguarded], { doubt: "advise" }));
    expect(issue.severity).toBe("minor");
  });
});

test("github stays within ten annotations of a level, and says what was cut", async () => {
  const findings = [indirect, direct, preexisting].flatMap((finding) => repeated(15, () => finding));
  const { text } = await written("github", altered(sample, { findings }), { all: true });
  for (const level of ["error", "warning", "notice"]) expect(text.match(RegExp(`^::${level} `, "gm"))).toHaveLength(10);
  expect(text).toMatch(/^::warning title=diffreach::.*only 29 of 45 annotations/);
});

describe("github-review", () => {
  test("comments on added lines only, and puts the rest in its body", async () => {
    const review = await json("github-review");
    expect(review).toMatchObject({ commit_id: sample.result.boundary.head, event: "COMMENT" });
    expect(places(review.comments)).toEqual(["api.py:4", "api.py:5"]);
    expect(review.body).toMatch(/May divide by zero.*Ask @org\/owners/s);
    expect(review.body).not.toContain("Aborts");
  });

  test("requests changes only when asked to, and something must be fixed", async () => {
    const eventOf = async (classification) =>
      JSON.parse((await written("github-review", classification, { requestChanges: true })).text).event;
    expect(await eventOf(sample)).toBe("REQUEST_CHANGES");
    expect(await eventOf(altered(sample, { findings: [preexisting, direct] }))).toBe("COMMENT");
  });

  test("gathers the findings of one line in one comment, and counts all but the first few", async () => {
    const findings = repeated(80, (i) => ({ ...indirect, message: `Finding ${i}. ${"long ".repeat(400)}` }));
    const { comments, body } = await json("github-review", altered(sample, { findings }));
    expect(comments).toHaveLength(1);
    for (const text of [comments[0].body, body]) expect(text.length).toBeLessThan(65_536);
    expect(comments[0].body).toMatch(/Finding 4\..*75 more must fix/s);
  });

  test("has no comment for a cause that is harmless", async () => {
    const findings = [{ ...indirect, effect: "tested", tag: "could fix" }];
    const { comments, body } = await json("github-review", altered(sample, { findings }));
    expect(comments).toEqual([]);
    expect(body).toContain("`api.py:4`: 1 that does not block (reached only from tests)");
  });

  test("has at most 30 comments", async () => {
    const findings = repeated(35, (i) => ({ path: "new.txt", line: i + 1 }));
    const { comments, body } = await json(
      "github-review",
      await classified(findings, {}, [BASE, { ...BASE, "new.txt": "text\n".repeat(35) }]),
    );
    expect(comments).toHaveLength(30);
    expect(body).toMatch(/5 lines could not be shown on the diff.*new\.txt:35/s);
  });

  test("does not comment on a new file that has no lines", async () => {
    const head = { ...BASE, "empty.txt": "", "image.png": Buffer.from([137, 0, 0, 0, 1, 0, 0, 0]) };
    const review = await json(
      "github-review",
      await classified([{ path: "empty.txt" }, { path: "image.png" }], {}, [BASE, head]),
    );
    expect(review.comments).toEqual([]);
    expect(review.body).toMatch(/empty\.txt.*image\.png/s);
  });

  test("does not comment inside a submodule", async () => {
    const library = repoWith(BASE, HEAD);
    const repo = repoWith({});
    repo.git("clone", "-q", library.dir, "lib");
    for (const revision of ["HEAD~1", "main"]) {
      repo.git("-C", "lib", "checkout", "-q", revision);
      repo.git("add", "lib");
      repo.git("commit", "-qm", "pin");
    }
    const review = await json("github-review", await classified([{ path: "lib/api.py", line: 5 }], { repo: repo.dir }));
    expect(review).toMatchObject({ comments: [], body: expect.stringContaining("+ lib/api.py:5") });
  });

  test.each(["uncommitted work", "CI's merge commit"])("has no comments for %s", async (what) => {
    const { boundary } = sample.result;
    vi.stubEnv("GITHUB_BASE_REF", "main")
      .stubEnv("GITHUB_REF", "refs/pull/1/merge")
      .stubEnv("GITHUB_SHA", boundary.head);
    const head = what === "uncommitted work" ? `sha256:${"0".repeat(64)}` : boundary.head;
    const { text, notices } = await written("github-review", altered(sample, { boundary: { ...boundary, head } }));
    expect(JSON.parse(text)).toEqual({
      event: "COMMENT",
      body: expect.stringContaining("Aborts"),
      comments: [],
    });
    expect(notices).toHaveLength(1);
  });
});

describe("markdown", () => {
  test("shows each path as a diff", async () => {
    const { text } = await written("markdown", sample);
    expect(text.replace(/\w{10}\.\.\w{10}/, "RANGE")).toMatchSnapshot();
  });

  test("shows what a changed condition was before", async () => {
    const head = { ...BASE, "guard.py": BASE["guard.py"].replace("x == 0", "x < 0") };
    const { text } = await written("markdown", await classified([{ path: "guard.py", line: 5 }], {}, [BASE, head]));
    expect(text).toContain("- guard.py:2  if x == 0:\n+ guard.py:2  if x < 0:\n  └─ guard.py:5  return 1 / y");
  });

  test("keeps a message's own code spans", async () => {
    const findings = [{ ...direct, message: "`*args` of <b> is `@x`, not `y" }];
    expect((await written("markdown", altered(sample, { findings }))).text).toContain(
      " `*args` of \\<b> is `@x`, not \\`y",
    );
  });

  test("counts the people whom it does not name", async () => {
    const ping = Array.from({ length: 12 }, (_, i) => `@person${i}`);
    const { text } = await written("markdown", altered(sample, { findings: [{ ...indirect, ping }] }));
    expect(text).toContain("@person9 and 2 more.");
  });

  test("keeps both ends of a long path", async () => {
    const chain = repeated(40, (i) => ({ ...indirect.chain[0], callee: `hop${i}` }));
    const { text } = await written("markdown", altered(sample, { findings: [{ ...indirect, chain }] }));
    expect(text).toMatch(/hop0\n.*… 34 more hops ….*hop39\n {2}└─ store\.py:5/s);
  });

  test.each([
    [false, 65_536],
    [true, 2 ** 20],
  ])("fits its cap under a flood of everything, and counts what it cut (all: %s)", async (all, cap) => {
    const flood = (item) => repeated(3000, () => ({ ...item, message: "é".repeat(500) }));
    const { text, notices } = await written(
      "markdown",
      altered(sample, {
        findings: [...flood(indirect), ...flood(preexisting)],
        unplaced: flood(sample.result.unplaced[0]),
        limits: flood({ kind: "link", path: "a" }),
        notes: repeated(3000, () => "note ".repeat(50)),
        reReview: { since: null, resolved: flood(FINDINGS.direct) },
      }),
      { all },
    );
    expect(Buffer.byteLength(text)).toBeLessThan(cap);
    const cut = [...text.matchAll(/^- (\d+) more did not fit/gm)].reduce((sum, [, count]) => sum + Number(count), 0);
    const counted = [...text.matchAll(/(\d+) more(?: must fix|; `--all`)/g)].reduce(
      (sum, [, count]) => sum + Number(count),
      0,
    );
    expect(cut + counted + text.match(/^(?:- |\*\*).*(?:é|note)/gm).length).toBe(6 * 3000);
    expect(notices).toEqual([expect.stringContaining(`${cut} more`)]);
  });
});
