// Source as people save and link it gets the verdicts of the plain form.
import { mkdirSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { describe, expect, test } from "vitest";
import { classify } from "../../src/index.ts";
import { type Files, TestRepo } from "../support/repo.ts";

async function verdicts(base: Files, changes: Files, places: string[], links: Record<string, string> = {}) {
  const repo = new TestRepo();
  for (const [link, target] of Object.entries(links)) {
    mkdirSync(dirname(join(repo.dir, link)), { recursive: true });
    symlinkSync(target, join(repo.dir, link));
  }
  for (const files of [base, changes]) {
    repo.write(files);
    repo.git("add", "-A");
    repo.git("commit", "-qm", "change");
  }
  const findings = places.map((place) => ({ path: place.split(":")[0] ?? "", line: Number(place.split(":")[1]) }));
  const result = await classify({ repo: repo.dir, base: "HEAD~1", findings });
  return [result.status, ...result.findings.map(({ path, line, reason }) => `${path}:${line} ${reason}`)];
}

const C_SINK = "int hot(int x) {\n  return 1 / x; }\nint cold(int x) {\n  return 1 / x; }\n";
const C_RELAY = "// Passes on.\nint hot(int);\nint relay(int x) {\n  return hot(x);\n}\n";
const cApp = (call: string) => `// Starts.\nint relay(int);\nint run(int x) {\n${call}  return x;\n}\n`;
const PY_SINK = "def hot(x):\n    return eval(x)\ndef cold(x):\n    return eval(x)\n";
const pyApp = (module: string, call = "") => `import ${module}\ndef run(x):\n${call}    return x\n`;

const FORMS: Record<string, (text: string) => string | Buffer> = {
  "UTF-16": (text) => Buffer.from(`\ufeff${text.replaceAll("\n", "\r\n")}`, "utf16le"),
  "big-endian UTF-16": (text) => Buffer.from(`\ufeff${text}`, "utf16le").swap16(),
  "CR line ends": (text) => text.replaceAll("\n", "\r"),
  "CR line ends and a last LF": (text) => `${text.trimEnd().replaceAll("\n", "\r")}\n`,
};

describe.each(Object.entries(FORMS))("with %s", (_, saved) => {
  test("C is read and compared by line", async () => {
    const base = { "sink.c": saved(C_SINK), "relay.c": saved(C_RELAY), "app.c": saved(cApp("")) };
    expect(
      await verdicts(base, { "app.c": saved(cApp("  relay(x);\n")) }, ["sink.c:2", "sink.c:4", "app.c:4", "app.c:5"]),
    ).toEqual(["complete", "sink.c:2 new-call", "sink.c:4 unreached", "app.c:4 added-line", "app.c:5 unreached"]);
  });

  test("Python that is saved another way changes only by its edit", async () => {
    const base = { "sink.py": saved(PY_SINK), "app.py": pyApp("sink") };
    const changes = { "sink.py": PY_SINK, "app.py": saved(pyApp("sink", "    sink.hot(x)\n")) };
    expect(await verdicts(base, changes, ["sink.py:2", "sink.py:4", "app.py:4"])).toEqual([
      "complete",
      "sink.py:2 new-call",
      "sink.py:4 unreached",
      "app.py:4 unreached",
    ]);
  });
});

test("a call that a stray carriage return parts from a comment is not lost", async () => {
  const relay = C_RELAY.replace("  return hot", "  // Now.\r  return hot");
  const base = { "sink.c": C_SINK, "relay.c": relay, "app.c": cApp("") };
  expect(await verdicts(base, { "app.c": cApp("  relay(x);\n") }, ["sink.c:2", "sink.c:4"])).toEqual([
    "partial",
    "sink.c:2 unclear",
    "sink.c:4 unreached",
  ]);
});

describe("through a link", () => {
  const REACHED = ["complete", "common/lib.py:2 new-call", "common/lib.py:4 unreached"];
  const calling = (module: string, links: Record<string, string>, path = "common/lib.py") =>
    verdicts(
      { "common/lib.py": PY_SINK, "app/main.py": pyApp(module) },
      { "app/main.py": pyApp(module, `    ${module}.hot(x)\n`) },
      [`${path}:2`, `${path}:4`],
      links,
    );

  test.each([
    ["to a file", "shared", { "app/shared.py": "../common/lib.py" }],
    ["to a folder", "shared.lib", { "app/shared": "../common/" }],
    ["to a link", "shared", { "app/shared.py": "../alias/../common/lib.py", alias: "common" }],
    ["to a folder that holds one", "shared.util", { "app/shared": "../more", "more/util.py": "../common/lib.py" }],
  ])("%s, a module is imported", async (_, module, links) => {
    expect(await calling(module, links)).toEqual(REACHED);
  });

  test.each(["inc/pkg/lib.py", "/ci/work/inc/pkg/lib.py", "inc/up/inc/up/common/lib.py", "app/shared.py"])(
    "a finding is reported as %s",
    async (path) => {
      const links = { "inc/pkg": "../common", "inc/up": "..", "app/shared.py": "../common/lib.py" };
      expect(await calling("common.lib", links, path)).toEqual(REACHED);
    },
  );

  test("that loops, dangles or leaves the repository, nothing changes", async () => {
    const links = { a: "b", b: "a", "gone.py": "nowhere.py", out: "../common", root: "/common" };
    expect(await calling("common.lib", links)).toEqual(REACHED);
    expect(await calling("common.lib", links, "out/lib.py")).toEqual(["partial"]);
  });

  test("a header is included, and not its namesake", async () => {
    const header = "static inline int hot(int x) {\n  return 1 / x;\n}\n";
    const app = (call: string) => `#include <pkg/api.h>\nvoid run(int x) {\n${call}}\n`;
    const base = { "src/real.h": header, "app/api.h": header, "app/app.c": app("") };
    const links = { "include/pkg/api.h": "../../src/real.h" };
    expect(await verdicts(base, { "app/app.c": app("  hot(x);\n") }, ["src/real.h:2", "app/api.h:2"], links)).toEqual([
      "complete",
      "src/real.h:2 new-call",
      "app/api.h:2 unreached",
    ]);
  });
});
