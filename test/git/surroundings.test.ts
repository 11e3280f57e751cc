// What a machine's git, or the way a file was saved, must not alter.
import { execFileSync } from "node:child_process";
import { chmodSync, copyFileSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { describe, expect, test } from "vitest";
import { DiffreachError } from "../../src/index.ts";
import { scratchDir } from "../support/repo.ts";
import { branched, changeIn, cloneOf, expectRefusal, setVariables, summary, textOf, tripwire } from "./support.ts";

const EDIT = ["a.c -2,0+2,1"];
const edited = () => branched({ "a.c": "a\nc\n" }, { "a.c": "a\nb\nc\n" });

test("a git in the checkout is never run", () => {
  const repo = edited();
  const { program } = tripwire();
  copyFileSync(program, join(repo.dir, "git"));
  setVariables({ PATH: [".", "", process.env.PATH].join(delimiter) });
  expect(summary(changeIn(repo))).toEqual(EDIT);
});

test("a bare repository that is named opens under safe.bareRepository=explicit", () => {
  const bare = cloneOf(edited(), "--bare");
  const config = join(scratchDir(), "config");
  writeFileSync(config, "[safe]\nbareRepository = explicit\n");
  setVariables({ GIT_CONFIG_GLOBAL: config });
  expect(summary(changeIn(bare))).toEqual(EDIT);
});

describe("a clone without blobs", () => {
  function blobless() {
    const repo = branched({ "a.c": "a\nc\n" }, { "a.c": "a\nb\nc\n", "new.c": "n\n" });
    for (const key of ["allowFilter", "allowAnySHA1InWant"]) repo.git("config", `uploadpack.${key}`, "true");
    return cloneOf(repo, "--filter=blob:none");
  }

  test("is refused, though it has some of the changed files", () => {
    expectRefusal(() => changeIn(blobless()), /lacks the content of "a.c"/, /--refetch/);
  });

  test("is completed by the remedy for a git without --refetch", () => {
    const [clone, folder] = [blobless(), scratchDir()];
    const git = execFileSync("sh", ["-c", "command -v git"], { encoding: "utf8" }).trim();
    writeFileSync(join(folder, "git"), `#!/bin/sh\ncase "$*" in *"fetch -h") exit 129;; esac\nexec "${git}" "$@"\n`);
    chmodSync(join(folder, "git"), 0o755);
    setVariables({ PATH: `${folder}${delimiter}${process.env.PATH}` });
    let remedy = "";
    try {
      changeIn(clone);
    } catch (error) {
      if (error instanceof DiffreachError) remedy = error.remedy.split("`")[1] ?? "";
    }
    expect(remedy).toMatch(/^git rev-list/);
    execFileSync("sh", ["-c", remedy], { cwd: clone.dir, stdio: "pipe" });
    expect(summary(changeIn(clone))).toEqual([...EDIT, "+new.c -1,0+1,1"]);
  });
});

describe.each([
  ["LF", "\n"],
  ["CRLF", "\r\n"],
])("a patch of a file with %s", (_, end) => {
  const repo = branched({ "a.c": `é${end}c${end}` }, { "a.c": `é${end}ü${end}c${end}` });
  const plain = `${repo.git("diff", "main")}${end}`;
  const windows = plain.replace(/\r?\n/g, "\r\n");

  test.each([
    ["as git wrote it", plain],
    ["with CRLF", windows],
    ["with a CR before every LF", plain.replaceAll("\n", "\r\n")],
    ["with LF only", plain.replaceAll("\r", "")],
    ["with a byte order mark", `\ufeff${plain}`],
    ["as UTF-16", Buffer.from(`\ufeff${windows}`, "utf16le")],
    ["in colour", `${repo.git("diff", "--color=always", "main")}\n`],
    ["without its last line end", plain.trimEnd()],
  ])("applies when saved %s", (_, content) => {
    const patch = join(scratchDir(), "change.patch");
    writeFileSync(patch, content);
    const change = changeIn(repo, { base: "main", patch });
    expect(summary(change)).toEqual(EDIT);
    expect(textOf(change.head, "a.c")?.replaceAll("\r", "")).toBe("é\nü\nc\n");
  });
});
