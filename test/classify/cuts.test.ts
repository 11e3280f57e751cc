// A resolver's budget that ran out could hide any path from there on.
import { expect, test } from "vitest";
import { classify } from "../../src/index.ts";
import { repoWith } from "../support/repo.ts";

const macros = Array.from({ length: 70 }, (_, n) => `#define M${n + 1}(x) M${n}(x)\n`).join("");
const BASE = {
  "hot.h": `struct Hot {\n  void operator!() { abort(); }\n};\n#define M0(x) !x\n${macros}`,
  "deep.cpp": '#include "hot.h"\nvoid deep(Hot& hot) { M70(hot); }\nvoid plain() {}\n',
  "other.py": "def idle():\n    abort()\n",
};
const USER = '#include "hot.h"\n#include "pick.h"\nvoid deep(Hot& hot) { PICK(hot); }\n';
const findings = [
  { path: "hot.h", line: 2 },
  { path: "other.py", line: 2 },
];

test.each([
  ["the product", "app.cpp", "deep(hot)", { reason: "unclear", certain: false, effect: "unknown" }],
  ["a test", "test/app.cpp", "deep(hot)", { reason: "unclear", certain: false, effect: "tested" }],
  ["nothing", "app.cpp", "plain()", { reason: "unreached", certain: true }],
])("a cut that %s newly reaches", async (_, path, call, expected) => {
  const app = (body) => `#include "hot.h"\nvoid deep(Hot&);\nvoid plain();\nvoid run(Hot& hot) {\n${body}}\n`;
  const repo = repoWith({ ...BASE, [path]: app("") }, { ...BASE, [path]: app(`  ${call};\n`) }).dir;
  const result = await classify({ repo, base: "HEAD~1", findings });
  expect(result.findings).toMatchObject([expected, { reason: "unreached", certain: true }]);
  expect([...new Set(result.limits.map(({ kind }) => kind))]).toEqual(expected.certain ? [] : ["budget"]);
});

test("a cut that an edit elsewhere brings about in untouched code", async () => {
  const files = (macro) => ({ ...BASE, "pick.h": `#define PICK(x) ${macro}(x)\n`, "deep.cpp": USER });
  const result = await classify({ repo: repoWith(files("ignore"), files("M70")).dir, base: "HEAD~1", findings });
  expect(result.findings[0]).toMatchObject({ reason: "unclear", anchor: { path: "pick.h", line: 1 } });
  expect(result.limits).toContainEqual(expect.objectContaining({ kind: "budget", path: "deep.cpp" }));
});
