import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { changeFrom } from "../support/cases.ts";
import { diffreach } from "../support/command.ts";
import { scratchDir } from "../support/repo.ts";

const { repo, base } = changeFrom(`
--- src/app.py
 def risky(text):
     return eval(text)
 def middle(text):
     return risky(text)
 def idle(text):
     return eval(text)
 def run(text):
+    middle(text)
     return 0
`);
const classify = (args: string[], input?: string) => diffreach(repo, ["classify", "--base", base, ...args], { input });
const withoutIds = (text: string) => text.replace(/[0-9a-f]{10}/g, "ID");

describe("classify", () => {
  test("prints counts first, then each introduced finding with its path", () => {
    const { status, stdout, stderr } = classify(
      [],
      "src/app.py:2:12: warning: eval is unsafe [S307]\nsrc/app.py:6:12: warning: eval is unsafe [S307]\n",
    );
    expect({ status, stderr }).toEqual({ status: 0, stderr: "" });
    expect(withoutIds(stdout).replace(/ +\[new-call.*/, "")).toContain(`1 introduced, 1 preexisting; 1 must fix  ID..ID

+ src/app.py:8  middle(text)
  -> app.middle
  -> app.risky  at src/app.py:4  return risky(text)
  └─ must fix  src/app.py:2  eval is unsafe [S307]
     return eval(text)
     a new call reaches it, and a value from the change can arrive here

Preexisting (future work)
  src/app.py:6  eval is unsafe [S307]  in app.idle

To accept a finding, pass`);
  });

  test("exits 1 only when a requested gate fails", () => {
    const statusFor = (line: number) =>
      classify(["--at", `src/app.py:${line}`, "--fail-on", "partial,introduced"]).status;
    expect([statusFor(2), statusFor(6)]).toEqual([1, 0]);
  });

  test("takes paths from the folder where the user stands, and prints them from the root", () => {
    const { stdout } = diffreach(join(repo, "src"), [
      "classify",
      "--base",
      base,
      "--at",
      "app.py:2",
      "--format",
      "json",
    ]);
    expect(JSON.parse(stdout).findings).toMatchObject([{ path: "src/app.py", verdict: "introduced" }]);
  });

  test.each(["text", "json"])("keeps a finding's text inert in %s", (format) => {
    const message = "a\u001b[2J\u009b\u202e\n::error::b ##[error]c";
    const { stdout } = classify(["--format", format], JSON.stringify({ path: "src/app.py", line: 2, message }));
    for (const active of ["\u001b", "\u009b", "\u202e", "\n::", "##["]) expect(stdout).not.toContain(active);
    if (format === "json") expect(JSON.parse(stdout).findings[0].message).toBe(message);
  });
});

test("the queries print trees and diagrams", () => {
  expect(diffreach(repo, ["callers", "risky", "--max-hops", "5"]).stdout).toBe(
    "app.risky  src/app.py:1\n└─ app.middle  src/app.py:4\n   └─ app.run  src/app.py:8\n",
  );
  expect(diffreach(repo, ["callees", "middle", "--format", "mermaid"]).stdout).toBe(
    'flowchart LR\n  n0["app.middle"]\n  n1["app.risky"]\n  n0 --> n1\n',
  );
  expect(diffreach(repo, ["reach", "run", "risky", "--format", "dot"]).stdout).toContain('n0 [label="app.run"];');
  expect(diffreach(repo, ["impact", "--base", base]).stdout).toMatch(
    /src\/app.py:8 {2}\[new-call\]\n└─ app.middle {2}src\/app.py:3 .*\n {3}└─ app.risky {2}src\/app.py:1 /,
  );
});

test.each([
  ["an unknown revision", ["classify", "--base", "nope", "--at", "a:1"], /nope/],
  ["a revision that looks like an option", ["graph", "--rev=--output=x"], /--output=x/],
  ["a file of findings that is missing", ["classify", "--base", base, "nope.json"], /nope\.json/],
  ["an unknown symbol", ["callers", "risk"], /app\.risky/],
  ["a bound that is no number", ["callers", "risky", "--max-hops", "many"], /whole number/],
  ["an unknown format", ["graph", "--format", "xml"], /jsonl/],
  ["an unknown command", ["clasify"], /classify/],
  ["no command", [], /Usage/],
])("%s exits 2 with the cause, and no stack trace", (_, args, cause) => {
  const { status, stdout, stderr } = diffreach(repo, args);
  expect({ status, stdout }).toEqual({ status: 2, stdout: "" });
  expect(stderr).toMatch(cause);
  expect(stderr).not.toMatch(/^\s+at |internal error/m);
});

test("a folder that is no repository exits 2", () => {
  const folder = join(scratchDir(), "plain");
  mkdirSync(folder);
  expect(diffreach(folder, ["graph"])).toMatchObject({ status: 2, stderr: expect.stringContaining("repository") });
});
