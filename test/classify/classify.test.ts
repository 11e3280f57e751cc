import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { findingKey } from "../../src/classify/keys.ts";
import { maintainerLookup } from "../../src/classify/maintainers.ts";
import { explanationOf } from "../../src/formats/wording.ts";
import { Repository } from "../../src/git/index.ts";
import { classify, fails } from "../../src/index.ts";
import { changeFrom } from "../support/cases.ts";
import { repoWith, scratchDir } from "../support/repo.ts";

const APP = `
--- app.py
 def risky(text):
     return eval(text)
 def idle(text):
     return eval(text)
 class Store:
     def wipe_all(self):
         raise SystemExit
 def run(thing):
+    risky("1")
+    thing.wipe_all()
     return 0
`;
const [REACHED, IDLE, DOUBTFUL, ADDED] = [2, 4, 7, 9].map((line) => ({ path: "app.py", line }));

const untouched = (path: string, text: string) => `--- ${path}\n${text.replace(/^/gm, " ")}\n`;
const withSettings = (settings: object) => changeFrom(APP + untouched(".diffreach.json", JSON.stringify(settings)));

test("a verdict carries its proof", async () => {
  const result = await classify({
    ...changeFrom(APP),
    findings: [{ ...REACHED, ruleId: "S307", properties: { id: 7 } }],
  });
  expect(result).toMatchObject({ schemaVersion: 1, status: "complete", limits: [], unplaced: [], notes: [] });
  expect(result.findings).toEqual([
    {
      ...REACHED,
      ruleId: "S307",
      properties: { id: 7 },
      severity: "high",
      verdict: "introduced",
      rule: 2,
      reason: "new-call",
      effect: "fed",
      certain: true,
      cosmetic: false,
      tag: "must fix",
      symbol: "app.risky",
      key: findingKey("", "app.py", "app.risky", "return eval(text)", "S307"),
      ping: [],
      anchor: ADDED,
      chain: [{ ...ADDED, caller: "app.run", callee: "app.risky", kind: "call", confidence: "exact" }],
      origin: { kind: "constant", flow: [9, 9, 2].map((line) => expect.objectContaining({ path: "app.py", line })) },
      source: "    return eval(text)",
    },
  ]);
});

describe("placing", () => {
  test("a finding that is nowhere at head is kept, and makes the result partial", async () => {
    const findings = [{ path: "/usr/include/string.h", line: 9 }, { path: "app.py", line: 99 }, IDLE];
    const result = await classify({ ...changeFrom(APP), findings });
    expect(result.status).toBe("partial");
    expect(result.findings).toMatchObject([IDLE]);
    expect(result.unplaced).toEqual([
      { ...findings[0], why: "not in the repository" },
      { ...findings[1], why: "the file has only 11 lines" },
    ]);
  });

  test("a finding with no line is introduced when its file is new; a range, when any of its lines is", async () => {
    const findings = [{ path: "new.txt" }, { path: "app.py" }, { path: "app.py", line: 8, endLine: 11 }];
    const result = await classify({ ...changeFrom(`${APP}--- new.txt\n+text`), findings });
    expect(result.findings.map(({ reason }) => reason)).toEqual(["added-line", "unreached", "added-line"]);
  });

  test("scopes limit what is reported and count the rest", async () => {
    const findings = [REACHED, { path: "lib/a.py", line: 1 }];
    const result = await classify({ ...changeFrom(`${APP}--- lib/a.py\n+x = 1`), findings, scopes: ["lib"] });
    expect(result).toMatchObject({ outOfScope: 1, findings: [{ path: "lib/a.py" }] });
  });

  test("a working tree that differs from the judged commit is noted", async () => {
    const change = changeFrom(APP);
    writeFileSync(join(change.repo, "app.py"), "\n\n");
    expect((await classify({ ...change, findings: [IDLE] })).notes).toEqual([
      expect.stringMatching(/app\.py.*--worktree/),
    ]);
  });
});

describe("the analyser's own evidence", () => {
  test("a trace counts only if it passes through an added line", async () => {
    const findings = [ADDED, REACHED].map((step) => ({ ...IDLE, trace: [{ ...step, path: "./app.py" }] }));
    const result = await classify({ ...changeFrom(APP), findings });
    expect(result.findings).toMatchObject([{ reason: "trace", certain: true, anchor: ADDED }, { reason: "unreached" }]);
  });

  test("each finding of the baseline answers for one at head, wherever its line drifted", async () => {
    const change = changeFrom("--- a.py -> b.py\n+# new\n x = eval(a)\n y = eval(b)\n z = 0\n w = 1");
    const finding = (path: string, line: number) => ({ path, line, ruleId: "S307", message: `eval in line ${line}` });
    const findings = [finding("b.py", 2), finding("b.py", 2), finding("b.py", 3)];
    const result = await classify({ ...change, findings, baseline: [finding("a.py", 1)] });
    expect(result.findings.map(({ reason }) => reason)).toEqual(["unreached", "not-in-baseline", "not-in-baseline"]);
  });
});

test("what was not analysed is named, and clouds no finding that it cannot reach", async () => {
  const repo = repoWith({ "a.py": "x = eval(y)\n" });
  repo.write({ "web.vue": "go();\n", "TopAi.xml": "<assembly/>\n", "b.py": "def f():\n    x = = g( ]\n" });
  repo.git("add", "-A");
  repo.git("update-index", "--add", "--cacheinfo", `160000,${"1".repeat(40)},vendor`);
  repo.git("update-index", "--add", "--cacheinfo", `120000,${repo.git("rev-parse", "HEAD:a.py")},link.py`);
  repo.git("commit", "-qm", "change");
  const result = await classify({
    repo: repo.dir,
    base: "HEAD~1",
    findings: [
      { path: "a.py", line: 1 },
      { path: "vendor/x.c", line: 1 },
    ],
  });
  expect(result.limits.map(({ kind, path }) => `${kind} ${path}`)).toEqual([
    "unsupported-language TopAi.xml",
    "unparsed-region b.py",
    "link link.py",
    "submodule vendor",
    "unsupported-language web.vue",
  ]);
  expect(result).toMatchObject({ status: "partial", findings: [{ verdict: "preexisting", certain: true }] });
  expect(result.unplaced[0].why).toContain("submodule vendor");
});

test("a clone that lacks a changed file's content answers, unless that file is source", async () => {
  const repo = repoWith(
    { "a.py": "x = 1\n", "logo.png": "old", "b.txt": "1" },
    { "a.py": "x = 2\n", "logo.png": "new", "b.txt": "2" },
  );
  const lose = (name: string) =>
    rmSync(join(repo.dir, ".git/objects", repo.git("rev-parse", name).replace(/^../, "$&/")));
  const ask = () =>
    classify({
      repo: repo.dir,
      base: "HEAD~1",
      index: join(scratchDir(), "index"),
      findings: [{ path: "a.py", line: 1 }],
    });
  lose("HEAD:logo.png");
  expect((await ask()).findings).toMatchObject([{ reason: "added-line" }]);
  lose("HEAD~1:a.py");
  await expect(ask()).rejects.toMatchObject({ remedy: expect.stringContaining("git fetch --refetch") });
});

test("the explanation is of the path that is shown, though a new test gives the reason", async () => {
  const change = changeFrom(`
--- app.py
 def risky(text):
     return eval(text)
 def run(text, is_trusted):
-    if not is_trusted:
-        return None
     return risky(text)
--- test_app.py
+from app import risky
+def test_risky():
+    risky("1")
`);
  const [finding] = (await classify({ ...change, findings: [REACHED] })).findings;
  expect(finding).toMatchObject({ certain: true, effectReason: "guard-changed", anchor: { path: "app.py" } });
  expect(finding.reason).toMatch(/^new-/);
  expect(explanationOf(finding)).toMatch(/^a condition on the way to it changed/);
  expect((await classify({ ...change, findings: [REACHED], ignoreTests: true })).findings[0]).not.toHaveProperty(
    "effectReason",
  );
  expect((await classify({ ...changeFrom(APP), findings: [finding] })).findings[0]).not.toHaveProperty(
    "properties.effectReason",
  );
});

describe("settings", () => {
  test("come from the base, so a change cannot relax its own review", async () => {
    const change = changeFrom(`${APP}--- .diffreach.json\n+{"doubt": "ignore"}`);
    expect((await classify({ ...change, findings: [DOUBTFUL] })).findings[0].verdict).toBe("introduced");
  });

  test("say what doubt does, unless an option says otherwise", async () => {
    const options = { ...withSettings({ doubt: "advise" }), findings: [DOUBTFUL] };
    const advised = await classify(options);
    expect(advised.findings).toMatchObject([{ verdict: "introduced", tag: "could fix", advisory: true }]);
    expect(fails(advised, ["introduced"])).toBe(false);
    expect((await classify({ ...options, doubt: "ignore" })).findings).toMatchObject([
      { verdict: "preexisting", certain: false },
    ]);
    expect(fails(await classify({ ...options, settings: false }), ["must-fix"])).toBe(true);
  });

  test("override severity and scope by rule, and turn reasons off", async () => {
    const change = withSettings({
      rules: { "E*": { scope: "line", severity: "nit" }, E999: { severity: "high" } },
      disabledReasons: ["trace"],
    });
    const findings = [
      { ...REACHED, ruleId: "E501" },
      { ...ADDED, ruleId: "E501" },
      { ...ADDED, ruleId: "E999" },
      { ...REACHED, ruleId: "SE1" },
      { ...IDLE, trace: [ADDED] },
    ];
    const result = await classify({ ...change, findings });
    expect(result.findings.map(({ severity, tag }) => `${severity} ${tag}`)).toEqual([
      "nit future work",
      "nit could fix",
      "high must fix",
      "medium must fix",
      "medium future work",
    ]);
  });

  test("that are not valid are an error which names the key and a way round", async () => {
    const change = withSettings({ maxHop: 3 });
    await expect(classify({ ...change, findings: [] })).rejects.toMatchObject({
      message: expect.stringContaining("maxHop"),
      remedy: expect.stringContaining("--no-settings"),
    });
    const file = join(scratchDir(), "settings.json");
    writeFileSync(file, '\ufeff{"defaultSeverity": "low"}\r\n');
    expect((await classify({ ...change, settings: file, findings: [IDLE] })).findings[0].severity).toBe("low");
  });
});

test("tags follow verdict, severity and the presence of a fix; gates follow them", async () => {
  const findings = [
    { ...IDLE, severity: "critical" },
    { ...ADDED, severity: "low", hasFix: true },
    { ...DOUBTFUL, severity: "nit" },
  ] as const;
  const result = await classify({ ...changeFrom(APP), findings });
  expect(result.findings.map(({ tag }) => tag)).toEqual(["future work", "suggestion", "could fix"]);
  const failing = (["introduced", "certain", "must-fix", "medium", "low", "partial", "never"] as const).filter((when) =>
    fails(result, [when]),
  );
  expect(failing).toEqual(["introduced", "certain", "low"]);
});

describe("keys", () => {
  test("follow F Prime's rule", () => {
    const key = findingKey(
      "security-review",
      "Svc/Foo/Foo.cpp",
      "Foo::handle",
      "  FW_ASSERT(arg  < MAX);",
      "ground-reachable-assert",
    );
    expect(key).toBe("f9d70409e4ee4c722c3b8133746928e4046f3508b0d48666c8c2bcef93bd5a3b");
  });

  test("use a heading or a top-level key where there is no symbol", async () => {
    const change = changeFrom("--- a.md\n+# Title\n+## Use\n+text\n--- a.yml\n+jobs:\n+  x: 1");
    const { findings } = await classify({
      ...change,
      findings: [
        { path: "a.md", line: 3 },
        { path: "a.yml", line: 2 },
      ],
    });
    expect(findings.map(({ key }) => key)).toEqual([
      findingKey("", "a.md", "Use", "text", ""),
      findingKey("", "a.yml", "jobs", "x: 1", ""),
    ]);
  });
});

describe("a doubt pings", () => {
  const README = untouched(
    "README.md",
    "# X\n| Role | Who |\n|---|---|\n| Lead | @lead |\n| Core maintainer | [One](https://github.com/one), @two |",
  );
  const pingOf = async (files: string) =>
    (await classify({ ...changeFrom(APP + files), findings: [DOUBTFUL, REACHED] })).findings.map(({ ping }) => ping);

  test("the last matching code owners", async () => {
    const owners = untouched(".github/CODEOWNERS", "* @all\n*.py @org/python dev@example.com # note\n/docs/ @writers");
    expect(await pingOf(owners + README)).toEqual([["@org/python", "dev@example.com"], []]);
  });

  test("else the README's maintainers, and never owners that the change itself adds", async () => {
    expect(await pingOf(`${README}--- CODEOWNERS\n+* @author`)).toEqual([["@one", "@two"], []]);
  });

  test.each([
    ["old Mac line ends", Buffer.from("# Owners\r* @all\r")],
    ["UTF-16", Buffer.from("\ufeff* @all\r\n", "utf16le")],
  ])("code owners saved with %s", async (_, CODEOWNERS) => {
    const repository = Repository.open(repoWith({ CODEOWNERS }).dir);
    expect(await maintainerLookup(repository, repository.tree("HEAD")).of("a.py")).toEqual(["@all"]);
  });

  test("no bot, and no address that takes no reply", async () => {
    const repo = repoWith({ "a.py": "1" });
    repo.write({ "a.py": "2" });
    repo.git("commit", "-qam", "format", "--author", "formatter[bot] <bot@example.com>");
    repo.write({ "a.py": "3" });
    repo.git("commit", "-qam", "export", "--author", "The Team <no-reply@example.com>");
    const repository = Repository.open(repo.dir);
    expect(await maintainerLookup(repository, repository.tree("HEAD")).of("a.py")).toEqual(["test <test@example.com>"]);
  });

  test("past eight paths, authors only for what blocks", async () => {
    const paths = [..."abcdefghi"].map((name) => `${name}.py`);
    const repository = Repository.open(repoWith(Object.fromEntries(paths.map((path) => [path, "1"]))).dir);
    const maintainers = maintainerLookup(repository, repository.tree("HEAD"));
    const countFor = async (path, blocks) => (await maintainers.of(path, blocks)).length;
    expect(maintainers.notes()).toEqual([]);
    expect(await Promise.all(paths.map((path) => countFor(path, false)))).toEqual([1, 1, 1, 1, 1, 1, 1, 1, 0]);
    expect(maintainers.notes()).toEqual([expect.stringContaining("do not block in i.py.")]);
    expect([await countFor("a.py", false), await countFor("i.py", true)]).toEqual([1, 1]);
  });

  test("else recent authors, else the configured maintainers", async () => {
    expect(await pingOf("")).toEqual([["test <test@example.com>"], []]);
    const repository = Repository.open(changeFrom(APP).repo);
    expect(await maintainerLookup(repository, repository.tree("HEAD"), ["@fallback"]).of("new.py")).toEqual([
      "@fallback",
    ]);
  });
});

test("entry points are listed with those that newly reach the finding first", async () => {
  const change = changeFrom(`
--- lib.py
 def risky():
     return eval("1")
--- test_lib.py
 import lib
 def test_old():
     lib.risky()
 def test_now():
+    lib.risky()
     pass
 def test_never():
     pass`);
  const { findings } = await classify({ ...change, entryPoints: true, findings: [{ path: "lib.py", line: 2 }] });
  expect(findings[0].entryPoints).toMatchObject([
    { symbol: "test_lib.test_now", kind: "test", isNew: true, certain: true },
    { symbol: "test_lib.test_old", kind: "test", isNew: false },
  ]);
});
