// Runs the shell steps of action.yml as GitHub's runner would, in a checkout as shallow as actions/checkout makes.
import { spawnSync } from "node:child_process";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { packageFile } from "../../src/support/package-files.ts";
import { BASE, FINDINGS, HEAD } from "../formats/writers/support.ts";
import { repoWith, scratchDir, TestRepo } from "../support/repo.ts";

const action = parse(readFileSync(packageFile("action.yml"), "utf8"));

// The target branch moves on after the pull request starts, and gains a call that is not the pull request's doing.
const origin = repoWith(BASE);
origin.git("checkout", "-qb", "topic");
const pullRequestHead = origin.commit(HEAD);
origin.git("checkout", "-q", "main");
origin.commit({ ...BASE, "other.py": "import store\nstore.unused(1)\n" });
origin.git("checkout", "-q", "--detach");
origin.git("merge", "-q", "topic");
origin.git("update-ref", "refs/pull/1/merge", "HEAD");
const merge = origin.git("rev-parse", "HEAD");

function checkOut(commit: string) {
  const checkout = new TestRepo();
  checkout.git("remote", "add", "origin", pathToFileURL(origin.dir).href);
  checkout.git("fetch", "-q", "--depth=1", "origin", commit);
  checkout.git("checkout", "-q", commit);
  checkout.write({ "lint output.json": JSON.stringify([FINDINGS.indirect, FINDINGS.preexisting]) });
  return checkout;
}

function runAction(checkout: TestRepo, given = {}) {
  const temp = scratchDir();
  const inputs = { findings: "lint output.json\n", ...given };
  const expand = (text: string) =>
    text.replace(/\$\{\{ (inputs|runner)\.([\w-]+) \}\}/g, (_, context, name) =>
      context === "runner" ? temp : (inputs[name] ?? action.inputs[name].default),
    );
  const runner = {
    GITHUB_ACTION_PATH: packageFile(""),
    GITHUB_BASE_REF: "main",
    GITHUB_REF: "refs/pull/1/merge",
    GITHUB_SHA: merge,
    GITHUB_OUTPUT: join(temp, "output"),
    GITHUB_STEP_SUMMARY: join(temp, "summary"),
    RUNNER_TEMP: temp,
  };
  for (const file of [runner.GITHUB_OUTPUT, runner.GITHUB_STEP_SUMMARY]) writeFileSync(file, "");

  const [fetched, classified] = ["fetch", "classify"].map((id) => {
    const step = action.runs.steps.find((candidate) => candidate.id === id);
    const own = Object.entries(step.env).map(([name, value]) => [name, expand(value)]);
    return spawnSync("bash", ["--noprofile", "--norc", "-eo", "pipefail", "-c", expand(step.run)], {
      cwd: join(checkout.dir, expand(step["working-directory"])),
      env: { ...process.env, ...runner, ...Object.fromEntries(own) },
      encoding: "utf8",
    });
  });
  expect(fetched.status).toBe(0);
  return {
    status: classified.status,
    log: [fetched, classified].map(({ stdout, stderr }) => stdout + stderr).join(""),
    summary: readFileSync(runner.GITHUB_STEP_SUMMARY, "utf8"),
    reports: /^reports=(.*)/.exec(readFileSync(runner.GITHUB_OUTPUT, "utf8"))?.[1],
    cached: expand(action.runs.steps.at(-1).with.path),
  };
}

test("on GitHub's merge commit, fetches just its parents and blames just the pull request", () => {
  const checkout = checkOut(merge);
  const { status, log, summary, reports, cached } = runAction(checkout, { formats: "sarif html" });
  expect(log).toMatch(/^::error file=api\.py,line=4,title=lint \(assert\)::Aborts.*\n$/);
  expect(status).toBe(1);
  expect(summary).toContain("1 introduced, 1 preexisting");
  expect(readdirSync(reports)).toEqual(["report.html", "report.markdown", "report.sarif"]);
  expect(readdirSync(cached)).toContain("index.db");
  expect(checkout.git("rev-parse", "--is-shallow-repository")).toBe("true");
});

test("on the pull request's own head, fetches back to the merge base", () => {
  const { status, summary } = runAction(checkOut(pullRequestHead), { "fail-on": "critical", args: "--ignore-tests\n" });
  expect(summary).toContain("1 introduced, 1 preexisting");
  expect(status).toBe(0);
});

test("when the history cannot be fetched, fails with the remedy", () => {
  const checkout = checkOut(merge);
  checkout.git("remote", "set-url", "origin", scratchDir());
  const { status, log } = runAction(checkout);
  expect(status).toBe(2);
  expect(log).toContain("fetch-depth");
});

test("no findings input is an error, not a clean result", () => {
  expect(runAction(checkOut(merge), { findings: " \n" })).toMatchObject({ status: 2, summary: "" });
});

test.each(["findings", "fail-on", "base", "formats", "args"])("the input %s never becomes shell code", (name) => {
  const checkout = checkOut(merge);
  const { status } = runAction(checkout, { [name]: '$(touch ran) `touch ran` "; touch ran; "' });
  expect(status).toBe(2);
  expect(existsSync(join(checkout.dir, "ran"))).toBe(false);
});

test("no expression is expanded into a script", () => {
  expect(action.runs.steps.filter(({ run }) => run?.includes("${{"))).toEqual([]);
});
