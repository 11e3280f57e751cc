import { execSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { classify, type InitResult, init, readFindings } from "../../src/index.ts";
import { diffreach } from "../support/command.ts";
import { repoWith, scratchDir } from "../support/repo.ts";

const LIB = "def risky(text):\n    return eval(text)\n";
const app = (body: string) => `import lib\ndef run(text):\n${body}    return 0\n`;
const PYTHON = { "lib.py": LIB, "app.py": app("") };
const WORKFLOW = ".github/workflows/diffreach.yml";

const statuses = ({ files }: InitResult) => files.map(({ path, status }) => `${status} ${path}`);
const read = (dir: string, path: string) => readFileSync(join(dir, path), "utf8");

describe("the files", () => {
  test("a Python project gets ruff, and settings that open", async () => {
    const repo = repoWith({ ...PYTHON, "tests/native.c": "int x;\n" });
    const result = await init({ repo: repo.dir, action: "acme/diffreach@v1" });
    expect(result).toMatchObject({ stacks: ["Python"], host: "github", preview: { changes: [] } });
    expect(statuses(result)).toEqual(["written .diffreach.json", `written ${WORKFLOW}`]);
    expect(parse(read(repo.dir, WORKFLOW)).jobs.diffreach.steps.slice(1)).toEqual([
      { run: expect.stringContaining("ruff check") },
      { uses: "acme/diffreach@v1", with: { findings: "ruff.json\n" } },
    ]);
    const settings = join(repo.dir, ".diffreach.json");
    expect(await classify({ repo: repo.dir, base: "HEAD", findings: [], settings })).toMatchObject({
      acceptComments: true,
    });
  });

  test("a TypeScript project gets its own ESLint, and a preview of what a new call reaches", async () => {
    const side = (body: string) => ({
      "package.json": "{}",
      "pnpm-lock.yaml": "",
      "eslint.config.js": "export default [];\n",
      "tsconfig.json": "{}",
      "lib.ts": "export function risky(text: string) {\n  /a/.exec(text);\n  return eval(text);\n}\n",
      "app.ts": `import { risky } from "./lib";\nexport function run(text: string) {\n${body}}\n`,
    });
    const { dir } = repoWith(side(""), side("  risky(text);\n"));
    const result = await init({ repo: dir, action: "acme/diffreach@v1" });
    expect(result).toMatchObject({
      stacks: ["TypeScript and JavaScript"],
      preview: { changes: [{ findings: 1, blockers: [{ path: "lib.ts", line: 3, ruleId: "probe/eval" }] }] },
      nextSteps: expect.arrayContaining([expect.stringContaining("tsc --noEmit")]),
    });
    expect(parse(read(dir, WORKFLOW)).jobs.diffreach.steps.slice(1)).toEqual([
      { run: expect.stringContaining("pnpm exec eslint") },
      { uses: "acme/diffreach@v1", with: { findings: "eslint.json\n" } },
    ]);
  });

  test("an F Prime project on GitLab gets its submodules, and a step that lists its assertions", async () => {
    const repo = repoWith({
      "Valve.fpp": "module Probe {}\n",
      "Valve.cpp": "void pulse(int n) {\n  FW_ASSERT(n > 0 ? 1 : 0);\n}\n",
      ".gitlab-ci.yml": "build: {}\n",
    });
    repo.git("update-index", "--add", "--cacheinfo", `160000,${"1".repeat(40)},lib/fprime`);
    repo.git("commit", "-qm", "Add the framework");
    const result = await init({ repo: repo.dir, changes: 0 });
    expect(result).toMatchObject({ stacks: ["C and C++", "F Prime"], host: "gitlab", submodules: ["lib/fprime"] });
    expect(read(repo.dir, ".gitlab-ci.yml")).toBe("build: {}\n");
    expect(result.nextSteps).toContainEqual(expect.stringContaining("- local: .gitlab/diffreach.yml"));

    const { variables, script } = parse(read(repo.dir, ".gitlab/diffreach.yml")).diffreach;
    expect(variables.GIT_SUBMODULE_STRATEGY).toBe("recursive");
    expect(script.at(-1)).toContain("classify cppcheck.xml asserts.txt --fail-on must-fix --output");
    execSync(
      script.find((line: string) => line.includes("FW_ASSERT")),
      { cwd: repo.dir },
    );
    expect(await readFindings([join(repo.dir, "asserts.txt")])).toMatchObject([
      { path: "Valve.cpp", line: 2, ruleId: "fw-assert" },
    ]);
  });

  test.each([
    ["git@gitlab.example.com:team/github-tools.git", "gitlab"],
    ["https://gitlab-bot@github.com/team/app", "github"],
  ])("the remote %s means %s, whatever files a mirror has", async (url, host) => {
    const repo = repoWith({ ...PYTHON, ".gitlab-ci.yml": "", ".github/CODEOWNERS": "" });
    repo.git("remote", "add", "origin", url);
    expect((await init({ repo: repo.dir, dryRun: true, changes: 0 })).host).toBe(host);
    expect(repo.git("status", "--porcelain")).toBe("");
  });

  test("nothing is overwritten unless that is asked for", async () => {
    const { dir } = repoWith({ ...PYTHON, ".diffreach.json": "{}" });
    const again = async (force = false) => statuses(await init({ repo: dir, changes: 0, force }));
    expect(await again()).toEqual(["kept .diffreach.json", `written ${WORKFLOW}`]);
    expect(read(dir, ".diffreach.json")).toBe("{}");
    expect(await again(true)).toEqual(["replaced .diffreach.json", `unchanged ${WORKFLOW}`]);
  });

  test("nothing is written through a link, or for an action that is not one", async () => {
    const [{ dir }, elsewhere] = [repoWith(PYTHON), scratchDir()];
    await expect(init({ repo: dir, action: "a/b@c\n  run: x" })).rejects.toThrow(/where to get diffreach/);
    symlinkSync(elsewhere, join(dir, ".github"));
    await expect(init({ repo: dir, changes: 0, force: true })).rejects.toThrow(/\.github is a link/);
    expect(readdirSync(elsewhere)).toEqual([]);
    expect(existsSync(join(dir, ".diffreach.json"))).toBe(false);
  });

  test("a project in no language of ours gets no workflow", async () => {
    const result = await init({ repo: repoWith({ "main.rb": "" }).dir, changes: 0 });
    expect([result.host, ...statuses(result)]).toEqual(["none", "written .diffreach.json"]);
  });
});

describe("the preview", () => {
  const called = { ...PYTHON, "app.py": app("    lib.risky(text)\n") };
  const history = (more = {}) =>
    repoWith(PYTHON, called, { ...called, "lib.py": `# One.\n# Two.\n${LIB}`, ...more }).dir;
  const blockers = ({ preview }: InitResult) =>
    preview?.changes.map((change) => change.blockers.map(({ path, line, ruleId }) => `${path}:${line} ${ruleId}`));

  test("probes stand in for an analyser, and the text says so", () => {
    const { stdout } = diffreach(history(), ["init", "--dry-run"]);
    expect(stdout).toContain("would have blocked 1 of the last 2 changes.\nNo analyser was run.");
    expect(stdout).toContain("1 must fix, first lib.py:2 [probe/eval], through app.py:3");
  });

  test("given findings are traced back to their former lines", async () => {
    const findings = [{ path: "lib.py", line: 4, ruleId: "S307" }, { path: "lib.py", line: 1 }, { path: "gone.py" }];
    const result = await init({ repo: history(), dryRun: true, findings });
    expect(blockers(result)).toEqual([["lib.py:1 undefined"], ["lib.py:2 S307"]]);
    expect(result.preview).toMatchObject({ findings: "given", unplaced: 1 });
  });

  test("it does not repeat a secret", async () => {
    const repo = repoWith(PYTHON, { ...PYTHON, "conf.py": 'WORD = "tangerine-lantern"\n' }).dir;
    const result = await init({ repo, dryRun: true, findings: [{ path: "conf.py", line: 1, secret: true }] });
    expect(blockers(result)).toEqual([["conf.py:1 undefined"]]);
    expect(JSON.stringify(result)).not.toContain("tangerine");
  });

  test("it uses the settings that stay in place", async () => {
    const repo = history({ ".diffreach.json": '{"blockOn": ["written"]}' });
    expect(blockers(await init({ repo }))).toEqual([[], []]);
  });

  test("writing an assertion blocks nothing", async () => {
    const code = (body: string) => ({ "a.c": `void copy(char* to, char* from) {\n${body}}\n` });
    const repo = repoWith(code(""), code("  assert(to);\n  strcpy(to, from);\n  // strcpy(a, b);\n")).dir;
    expect(blockers(await init({ repo }))).toEqual([["a.c:3 probe/unbounded-copy"]]);
  });
});
