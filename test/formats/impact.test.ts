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

test("the product comes before its tests, and functions before the variables that they use", async () => {
  expect(impactText(result, PLAIN)).toMatch(
    /Changed\nz_app\.run .*\n.*test_it .*\n\nTests\n.*test_it .* itself changed/,
  );

  const names = leaves.map((name) => name.toUpperCase());
  const lib = `${names.map((name) => `${name} = int()\n`).join("")}def show(*all):\n    pass\n`;
  const app = (body: string) => ({ "lib.py": lib, "app.py": `import lib\ndef run():\n    pass\n${body}` });
  const call = `    lib.show(${names.map((name) => `lib.${name}`).join(", ")})\n`;
  const text = impactText(await impact({ repo: repoWith(app(""), app(call)).dir, base: "HEAD~1" }), PLAIN);
  expect(text).toMatch(/\[new-call\]\n├─ lib\.show /);
});
