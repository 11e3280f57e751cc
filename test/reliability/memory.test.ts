import { spawnSync } from "node:child_process";
import { expect, test } from "vitest";
import { COMMAND } from "../support/command.ts";
import { repoWith } from "../support/repo.ts";

test("a value that comes to a thousand overrides, which each make the virtual call, fits in a small heap", () => {
  const kind = (at: number) =>
    `#include "node.h"\nstruct Kind${at} : Node {\n  void visit(Node& next) override { next.visit(next); }\n};\n`;
  const app = (body: string) => ({ "app.cpp": `#include "node.h"\nvoid run(Node& node) {\n${body}}\n` });
  const files = {
    "node.h": "struct Node { virtual void visit(Node& next); };\n",
    ...Object.fromEntries(Array.from({ length: 1000 }, (_, at) => [`kind${at}.cpp`, kind(at)])),
    "apart.c": "int apart(int x) { return 1 / x; }\n",
  };
  const { dir } = repoWith({ ...files, ...app("") }, { ...files, ...app("  node.visit(node);\n") });
  const args = ["classify", "--base", "HEAD~", "--at", "apart.c:1", "--workers", "1"];
  const { status, stdout } = spawnSync(process.execPath, ["--max-old-space-size=64", COMMAND, ...args], {
    cwd: dir,
    encoding: "utf8",
  });
  expect({ status, stdout }).toEqual({ status: 0, stdout: expect.stringContaining("1 preexisting") });
});
