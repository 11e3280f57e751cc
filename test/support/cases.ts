// Small changes with their expected verdicts, written as diffs.
//
//   === name of the case
//   args: --ignore-tests
//   --- path, or: old path -> new path
//    an untouched line   @@ introduced reason=new-call anchor=app.py:3 chain=run>helper
//   -a deleted line
//   +an added line
//
// A line that ends in `@@ verdict field=value…` is a finding, with the answer it must get.
// In place of the verdict, `blocks` means introduced and `must fix`, and `quiet` anything that is not `must fix`.
import { expect, test } from "vitest";
import { type ClassifiedFinding, classify } from "../../src/index.ts";
import { bareRepoWith, type Files, repoWith } from "./repo.ts";

const ANSWERS = { blocks: { verdict: "introduced", blocks: "true" }, quiet: { blocks: "false" } };

/** Declares one test for each case in the text. */
export function testCases(text: string) {
  for (const block of text.split(/^=== /m).slice(1)) {
    test(block.slice(0, block.indexOf("\n")), async () => {
      const { options, expected, base, head } = parseCase(block);
      const findings = expected.map(({ path, line }) => ({ path, line: Number(line) }));
      const result = await classify({ repo: bareRepoWith(base, head), base: "HEAD~1", ...options, findings });
      expect(expected).not.toEqual([]);
      expect(result.findings.map(inShorthand)).toMatchObject(expected);
    });
  }
}

/** Commits both sides of a diff in the format above, and gives the options that name the change. */
export function changeFrom(diff: string) {
  const { base, head } = parseCase(`\n${diff}`);
  return { repo: repoWith(base, head).dir, base: "HEAD~1" };
}

function parseCase(block: string) {
  const [header, ...sections] = block.split(/^--- /m);
  const [base, head]: Files[] = [{}, {}];
  const expected: Record<string, string>[] = [];
  for (const section of sections) {
    const [heading, ...lines] = section.trimEnd().split("\n");
    const [oldPath, path = oldPath] = heading.split(" -> ");
    const [before, after]: string[][] = [[], []];
    for (const line of lines) {
      const [code, marker] = line.slice(1).split(/ +@@ /);
      if (line[0] !== "+") before.push(`${code}\n`);
      if (line[0] !== "-") after.push(`${code}\n`);
      if (!marker) continue;
      const [word, ...fields] = marker.split(" ");
      expected.push({
        path,
        line: String(after.length),
        ...(ANSWERS[word] ?? { verdict: word }),
        ...Object.fromEntries(fields.map((field) => field.split("="))),
      });
    }
    if (before.length > 0 || lines.length === 0) base[oldPath] = before.join("");
    if (after.length > 0 || lines.length === 0) head[path] = after.join("");
  }
  return { base, head, expected, options: optionsOf(/^args: (.*)/m.exec(header)?.[1] ?? "") };
}

function optionsOf(args: string) {
  const flags = [...args.matchAll(/--([\w-]+)(?: (\w+))?/g)];
  const camelCase = (flag: string) => flag.replace(/-(\w)/g, (_, letter) => letter.toUpperCase());
  return Object.fromEntries(flags.map(([, flag, value]) => [camelCase(flag), value ? Number(value) || value : true]));
}

function inShorthand(finding: ClassifiedFinding) {
  const { anchor, chain } = finding;
  const names = [chain[0]?.caller, ...chain.map(({ callee }) => callee)];
  const fields = {
    ...finding,
    blocks: finding.tag === "must fix",
    anchor: anchor && `${anchor.path}:${anchor.line}`,
    chain: names.join(">"),
    origin: finding.origin?.kind,
  };
  return Object.fromEntries(Object.entries(fields).map(([name, value]) => [name, String(value)]));
}
