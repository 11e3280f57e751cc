import { describe, expect, test } from "vitest";
import { shortKey } from "../../src/contract/keys.ts";
import { batch, type Classification, classify, fails, gate, parseFindings } from "../../src/index.ts";
import { diffreach } from "../support/command.ts";
import { repoWith } from "../support/repo.ts";

const LIB =
  "def risky(text):\n    return eval(text)\ndef wipe(text):\n    exec(text)\ndef both(text):\n    wipe(risky(text))\n";
const app = (body: string) => `import lib\ndef run(text):\n${body}    return 0\n`;
const CALL = "    lib.both(text)\n";
const findings = [
  { path: "lib.py", line: 2, ruleId: "S307" },
  { path: "lib.py", line: 4, ruleId: "S102" },
];

function change(body: string, settings: object = {}, { before = "", later = settings } = {}) {
  const side = (text: string, json: object) => ({
    "lib.py": LIB,
    "app.py": app(text),
    ".diffreach.json": JSON.stringify(json),
  });
  return { repo: repoWith(side(before, settings), side(body, later)).dir, base: "HEAD~1", findings };
}

const reasons = ({ findings }: Classification) => findings.map(({ accepted }) => accepted?.reason);
const [EVAL = "", EXEC = ""] = (await classify(change(CALL))).findings.map(({ key }) => key);

describe("by key", () => {
  test("a finding keeps its verdict, and fails no gate", async () => {
    const accept = { [shortKey(EVAL)]: "our own text" };
    const result = await classify({ ...change(CALL, { accept: { [EXEC]: "sandboxed" } }), accept });
    expect(result.findings).toMatchObject([
      { verdict: "introduced", tag: "could fix", accepted: { reason: "our own text", by: "flag" } },
      { verdict: "introduced", tag: "could fix", accepted: { reason: "sandboxed", by: "settings" } },
    ]);
    expect(fails(result, ["introduced", "certain", "must-fix", "nit"])).toBe(false);
    expect(result.notes).toEqual([]);
  });

  test("a change cannot accept its findings in its own settings, or in an earlier result", async () => {
    const options = change(CALL, {}, { later: { accept: { [EVAL]: "mine" } } });
    const earlier = await classify({ ...options, accept: { [EVAL]: "once" } });
    for (const again of [earlier.findings, await parseFindings(JSON.stringify(earlier), "result")]) {
      const result = await classify({ ...options, findings: again });
      expect(result.findings.map(({ tag, accepted }) => accepted ?? tag)).toEqual(["must fix", "must fix"]);
    }
  });

  test("a key that no finding has is noted, and one of a preexisting finding is not", async () => {
    const result = await classify({ ...change("    pass\n"), accept: { [EVAL]: "old", "0123456789ab": "gone" } });
    expect(reasons(result)).toEqual([undefined, undefined]);
    expect(result.notes).toEqual(["No finding has the accepted key 0123456789ab."]);
  });

  test("a short key or a blank reason is an error", async () => {
    await expect(classify({ ...change(CALL), accept: { abc: "why" } })).rejects.toThrow(/not a key/);
    await expect(classify({ ...change(CALL), accept: { [EVAL]: " " } })).rejects.toThrow(/no reason/);
    await expect(classify(change(CALL, { accept: { abc: "why" } }))).rejects.toThrow(/accept.abc: Give at least 12/);
  });

  test("the gate, a batch and the command honour it", async () => {
    const options = change(CALL);
    const accept = { [EVAL]: "ours", [EXEC]: "ours too" };
    const gated = await gate({ ...options, accept });
    expect(gated).toMatchObject({ recommendation: "APPROVE", score: { value: 100 } });
    expect(gated.findings.map(({ disposition }) => disposition)).toEqual(["accepted", "accepted"]);
    expect((await gate({ ...options, accept: { [EVAL]: "ours" } })).recommendation).toBe("DO NOT APPROVE");

    const lines = [];
    for await (const { line } of batch({ corpus: [{ ...options, id: 1, head: "HEAD" }], accept, workers: 1 }))
      lines.push(line);
    expect(lines).toMatchObject([{ result: { findings: [{ tag: "could fix" }, { tag: "could fix" }] } }]);

    const status = (...flags: string[]) =>
      diffreach(options.repo, ["classify", "--base", "HEAD~1", "--fail-on", "must-fix", ...flags], {
        input: JSON.stringify(findings.slice(0, 1)),
      }).status;
    expect([status(), status("--accept", `${shortKey(EVAL)}=a = b`), status("--accept", EVAL)]).toEqual([1, 0, 2]);
  });
});

describe("by comment", () => {
  const ALLOWED = { acceptComments: true };

  test.each([
    ["on the line", "    lib.both(text)  # diffreach-accept: ours\n", ["ours", "ours"]],
    ["above it", `    # diffreach-accept: ours\n${CALL}`, ["ours", "ours"]],
    ["for one rule", "    lib.both(text)  # diffreach-accept(S102): ours\n", [undefined, "ours"]],
    ["for one key", `    lib.both(text)  # diffreach-accept(E1, ${shortKey(EVAL)}): ours\n`, ["ours", undefined]],
  ])("%s", async (_, body, expected) => {
    const result = await classify(change(body, ALLOWED));
    expect([reasons(result), result.notes]).toEqual([expected, []]);
  });

  test.each([
    ["the settings", "    lib.both(text)  # diffreach-accept: ours\n", {}, /do not turn on acceptComments/],
    ["a reason", "    lib.both(text)  # diffreach-accept\n", ALLOWED, /no reason/],
    ["a finding on its line", `    print(1)  # diffreach-accept: ours\n${CALL}`, ALLOWED, /app.py:3 accepts nothing/],
  ])("without %s it is only noted", async (_, body, settings, note) => {
    const result = await classify(change(body, settings, { later: ALLOWED }));
    expect([reasons(result), result.notes]).toEqual([[undefined, undefined], [expect.stringMatching(note)]]);
  });

  test("it counts at any changed line that leads to the finding, and at no other", async () => {
    const second = await classify(change(`${CALL}    lib.risky(text)  # diffreach-accept: ours\n`, ALLOWED));
    expect([reasons(second), second.notes]).toEqual([["ours", undefined], []]);
    const twice = await classify(change(`${CALL}    lib.both(text)  # diffreach-accept: ours\n`, ALLOWED));
    expect(twice.findings.map(({ anchor, accepted }) => [anchor?.line, accepted?.reason])).toEqual([
      [3, "ours"],
      [3, "ours"],
    ]);
  });

  test("a written line is accepted within its statement, but not by its caller", async () => {
    const body =
      "    own(text)  # diffreach-accept: caller\ndef own(text):\n    eval(text)\n    exec(\n        text)  # diffreach-accept: here\n";
    const result = await classify({
      ...change(body, ALLOWED),
      findings: [5, 6].map((line) => ({ path: "app.py", line })),
    });
    expect(reasons(result)).toEqual([undefined, "here"]);
  });

  test("an old comment excuses no new line", async () => {
    const before = "    # diffreach-accept: ours\n";
    expect(reasons(await classify(change(before + CALL, ALLOWED, { before })))).toEqual([undefined, undefined]);
  });

  test("one that stands where a guard was deleted accepts what that guarded", async () => {
    const side = (first: string) => ({
      ".diffreach.json": JSON.stringify(ALLOWED),
      "a.c": `int at(int* cells, int i) {\n${first}\n  trace(i);\n  return cells[i];\n}\n`,
    });
    const repo = repoWith(side("  if (i > 9) return 0;"), side("  /* diffreach-accept: callers check */")).dir;
    const result = await classify({ repo, base: "HEAD~1", findings: [{ path: "a.c", line: 4 }] });
    expect(reasons(result)).toEqual(["callers check"]);
  });
});
