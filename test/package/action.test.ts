// Runs the shell steps of action.yml as GitHub's runner would, in a checkout as shallow as actions/checkout makes.

import { execFileSync, spawnSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { describe, expect, test } from "vitest";
import { parse } from "yaml";
import { packageFile } from "../../src/support/package-files.ts";
import { BASE, FINDINGS, HEAD } from "../formats/writers/support.ts";
import { diffreach } from "../support/command.ts";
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
for (const key of ["allowFilter", "allowAnySHA1InWant"]) origin.git("config", `uploadpack.${key}`, "true");

function checkOut(commit: string, from = origin, ...options: string[]) {
  const checkout = new TestRepo();
  checkout.git("remote", "add", "origin", pathToFileURL(from.dir).href);
  checkout.git("fetch", "-q", "--depth=1", ...options, "origin", commit);
  checkout.git("checkout", "-q", commit);
  checkout.write({ "lint output.json": JSON.stringify([FINDINGS.indirect, FINDINGS.preexisting]) });
  return checkout;
}

function runAction(checkout: TestRepo, given = {}, variables = {}, temp = scratchDir()) {
  // Installing needs a registry.
  symlinkSync(packageFile(""), join(temp, "diffreach-command"));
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
    ...variables,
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

test.each([
  ["blob:none", merge],
  ["tree:0", merge],
  ["blob:none", pullRequestHead],
])("in a checkout filtered by %s, fetches the files that it lacks (%#)", (filter, commit) => {
  const { status, summary } = runAction(checkOut(commit, origin, `--filter=${filter}`));
  expect(summary).toContain("1 introduced, 1 preexisting");
  expect(status).toBe(1);
});

describe("a bump of a shallow submodule, itself in a submodule", () => {
  const allowed = ["-c", "protocol.file.allow=always"];
  /** A repository with a commit for each commit of `inner`, which it pins. */
  function pinning(inner: TestRepo, name: string) {
    const outer = new TestRepo();
    outer.git(...allowed, "submodule", "-q", "add", pathToFileURL(inner.dir).href, name);
    for (const revision of ["HEAD~1", "HEAD"]) {
      outer.git("update-index", "--cacheinfo", `160000,${inner.git("rev-parse", revision)},${name}`);
      outer.git("commit", "-qm", "pin");
    }
    inner.git("config", "uploadpack.allowAnySHA1InWant", "true");
    return outer;
  }
  const project = pinning(pinning(repoWith(BASE, HEAD), "core"), "lib");
  const [base, head] = ["HEAD~1", "HEAD"].map((revision) => project.git("rev-parse", revision));
  const variables = { GITHUB_EVENT_PATH: join(scratchDir(), "event.json"), GITHUB_SHA: head, GITHUB_REF: "" };
  writeFileSync(
    variables.GITHUB_EVENT_PATH,
    JSON.stringify({ pull_request: { base: { sha: base }, head: { sha: head } } }),
  );

  function bumped() {
    const checkout = checkOut(head, project);
    checkout.git(...allowed, "submodule", "-q", "update", "--init", "--recursive", "--depth=1");
    return checkout;
  }

  test("is fetched and judged", () => {
    const { status, summary } = runAction(bumped(), {}, variables);
    expect(summary).toContain("1 introduced, 1 preexisting");
    expect(status).toBe(1);
  });

  test("is not passed when it cannot be fetched", () => {
    const checkout = bumped();
    checkout.git("-C", "lib", "remote", "set-url", "origin", scratchDir());
    const { status, log } = runAction(checkout, {}, variables);
    expect([status, log]).toEqual([2, expect.stringMatching(/git -C lib fetch origin \w{40}/)]);

    const outsideCi = diffreach(checkout.dir, ["classify", "--base", base, "--at", "lib/core/store.py:5"]);
    expect(outsideCi.stdout).toMatch(/0 preexisting, 1 unplaced.*git -C lib fetch origin/s);
  });
});

test("the command's cache key follows its sources", () => {
  const copy = scratchDir();
  for (const path of ["package.json", "package-lock.json", "tsconfig.json", "src", "scripts", "queries", "grammars"]) {
    cpSync(packageFile(path), join(copy, path), { recursive: true });
  }
  const keyOf = (root: string) =>
    String(execFileSync(process.execPath, [join(root, "scripts/action/install.js"), "--key"]));
  expect(keyOf(copy)).toBe(keyOf(packageFile("")));
  writeFileSync(join(copy, "src/index.ts"), "");
  expect(keyOf(copy)).not.toBe(keyOf(packageFile("")));
});

test("the command is not installed over a project", () => {
  const project = repoWith({ "src/main.py": "" }).dir;
  const { status, stderr } = spawnSync(process.execPath, [packageFile("scripts/action/install.js"), project]);
  expect([status, String(stderr)]).toEqual([2, expect.stringContaining("new or empty folder")]);
  expect(readdirSync(join(project, "src"))).toEqual(["main.py"]);
});

test("a damaged index from the cache fails nothing, and is not kept", () => {
  const temp = scratchDir();
  mkdirSync(join(temp, "diffreach-index"));
  writeFileSync(join(temp, "diffreach-index/index.db"), "no database ".repeat(100));
  const { status, summary, cached } = runAction(checkOut(merge), { "fail-on": "never" }, {}, temp);
  expect([status, summary]).toEqual([0, expect.stringContaining("1 introduced")]);
  expect(readdirSync(cached)).toEqual([]);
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
