import { expect, test } from "vitest";
import { impactText } from "../../src/formats/impact.ts";
import { PLAIN } from "../../src/formats/terminal.ts";
import { impact } from "../../src/index.ts";
import { repoWith } from "../support/repo.ts";

const leaves = Array.from({ length: 30 }, (_, i) => `leaf${i}`);
const LIB = `def fan():\n${leaves.map((name) => `    ${name}()\n`).join("")}${[...leaves, "spare"].map((name) => `def ${name}():\n    pass\n`).join("")}`;
const side = (call: string, check: string) => ({
  "lib.py": LIB,
  "z_app.py": `import lib\ndef run():\n    pass\n${call}`,
  "tests/test_lib.py": `import lib\ndef test_it():\n    pass\n${check}`,
});
const repo = repoWith(side("", ""), side("    lib.fan()\n", "    lib.spare()\n")).dir;
const result = await impact({ repo, base: "HEAD~1" });

test("what matters is drawn first and within bounds, and the rest is counted", () => {
  const text = impactText(result, PLAIN);
  expect(text).toMatch(/Newly reached\nz_app.py:4 {2}\[new-call\]\n├─ lib.fan /);
  expect(text.match(/lib\.leaf/g)).toHaveLength(7);
  expect(text).toContain("└─ and 23 ");
  expect(text).toMatch(/Only counted.*\ntests\/test_lib.py:4 .*1 reached only from tests/);
  expect(text).not.toContain("lib.spare");
});

test("all of it is drawn on request", () => {
  expect(impactText(result, PLAIN, { all: true }).match(/─ lib\.\w+/g)).toHaveLength(32);
});
