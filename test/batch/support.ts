// A small history with known verdicts, and corpora over it.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { scratchDir, TestRepo } from "../support/repo.ts";

const STORE = "void grow() {\n  abort();\n}\nvoid shrink() {\n  abort();\n}\n";

/** The first change adds a call of `grow`, and the second one of `shrink`. */
export function history() {
  const repo = new TestRepo();
  const commits = ["", "  grow();\n", "  grow();\n  shrink();\n"].map((calls) =>
    repo.commit({
      "store.h": "void grow();\nvoid shrink();\n",
      "store.cpp": STORE,
      "api.cpp": `#include "store.h"\nvoid handle() {\n${calls}}\n`,
    }),
  );
  const findings = (grow, shrink) => [
    { path: "store.cpp", line: 2, expect: grow },
    { path: "store.cpp", line: 5, expect: shrink },
  ];
  const added = { path: "api.cpp", line: 3, expect: "introduced" };
  const entries = [
    { id: "first", base: commits[0], head: commits[1], findings: [...findings("introduced", "preexisting"), added] },
    { id: "second", base: commits[1], head: commits[2], findings: findings("preexisting", "introduced") },
  ];
  return { repo, commits, entries };
}

export function jsonLines(values) {
  return values.map((value) => `${typeof value === "string" ? value : JSON.stringify(value)}\n`).join("");
}

export function fileWith(content, dir = scratchDir()) {
  const path = join(dir, "lines.jsonl");
  writeFileSync(path, Array.isArray(content) ? jsonLines(content) : content);
  return path;
}

export function linesOf(text) {
  return text
    .split("\n")
    .slice(0, -1)
    .map((line) => JSON.parse(line));
}

export async function collected(items) {
  const all = [];
  for await (const item of items) all.push(item);
  return all;
}
