import { expect, test } from "vitest";
import { classify, parseFindings } from "../../src/index.ts";
import { repoWith } from "../support/repo.ts";

const FORM = "def form(request):\n    ctx = {}\n    ctx['priority'] = 3\n    show(ctx)\n    log(ctx)\n    done(1)\n";
const { dir: repo } = repoWith(
  {
    "form.html": "{{ priority }}\n",
    "src/views.py": FORM,
    "defaults.ini": "priority = 3\n",
    "src/tidy.py": "x = f(1)\n",
  },
  {
    "form.html": "{{ priority }}\n",
    "src/views.py": FORM.replace("    ctx['priority'] = 3\n", "").replace("done(1)", "done(2)"),
    "src/tidy.py": "x = f( 1 )\n",
  },
);
const read = (cause: unknown) => parseFindings(JSON.stringify({ path: "form.html", line: 1, cause }), "review");

async function judged(cause: unknown) {
  const { findings, notes } = await classify({ repo, base: "HEAD~1", findings: await read(cause) });
  return { ...findings[0], notes };
}

test.each([
  ["an added line", { path: "src/views.py", line: 5 }, 5],
  ["a range with an added line, by another path", "./src/views.py:4-5", 5],
  ["the line after a deletion", { file: "views.py", line: 3 }, 3],
  ["the line before a deletion", "src/views.py:2", 3],
])("%s introduces the finding", async (_, cause, line) => {
  const anchor = { path: "src/views.py", line };
  expect(await judged(cause)).toMatchObject({ reason: "trace", effect: "fed", tag: "must fix", anchor, notes: [] });
});

test("a deleted file introduces it, and a reformatted line does not block", async () => {
  expect(await judged("defaults.ini:1")).toMatchObject({ tag: "must fix", anchor: null });
  expect(await judged("src/tidy.py:1")).toMatchObject({ effect: "unchanged", tag: "could fix" });
});

test.each(["src/views.py:1", "src/views.py:4", "absent.py:1"])(
  "%s did not change, and a note says so",
  async (cause) => {
    expect(await judged(cause)).toMatchObject({ verdict: "preexisting", notes: [expect.stringContaining(cause)] });
  },
);

test("a cause in words stays a property, and half a place is an error", async () => {
  expect(await read("a missing default")).toMatchObject([{ properties: { cause: "a missing default" } }]);
  await expect(read({ path: "src/views.py" })).rejects.toThrow(/cause.line is missing/);
  await expect(read(["src/views.py:5"])).rejects.toThrow(/cause is/);
});
