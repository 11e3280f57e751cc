import { describe, expect, test } from "vitest";
import { classifyWithExcerpts, formatClassification, impact, trace } from "../../src/index.ts";
import { changeFrom } from "../support/cases.ts";
import { repoWith } from "../support/repo.ts";

/** The origin of the line that ends in `HERE`. */
async function traced(files: Record<string, string>, options = {}) {
  const [path, text] = Object.entries(files).find(([, each]) => each.includes("HERE"));
  const line = text.split("\n").findIndex((each) => each.includes("HERE")) + 1;
  return trace({ repo: repoWith(files).dir, place: `${path}:${line}`, ...options });
}

const PUMP = {
  "Pump.fpp": `module Rig { passive component Pump {
    command recv port cmdIn
    command reg port cmdRegOut
    command resp port cmdResponseOut
    sync command SET(rate: U32)
    param LIMIT: U32
  } }`,
};
const pump = (body: string) => ({
  ...PUMP,
  "Pump.cpp": `namespace Rig {\nclass Pump : public PumpComponentBase {\n${body}\n};\n}\n`,
});
const valve = (invocation: string) => ({
  "Rig.fpp": `module Rig {
    port Set(level: U32)
    passive component Panel { output port set: Set }
    passive component Valve { sync input port set: Set }
    instance panel: Panel base id 0x100
    instance valve: Valve base id 0x200
    topology Top {
      instance panel
      instance valve
      connections All { panel.set -> valve.set }
    }
  }`,
  "Panel.cpp": `namespace Rig {\nclass Panel : public PanelComponentBase {\nvoid run() { ${invocation} }\n};\n}\n`,
  "Valve.cpp": `namespace Rig {\nclass Valve : public ValveComponentBase {
    void set_handler(FwIndexType port, U32 level) {\nFW_ASSERT(level < 9); // HERE\n}\n};\n}\n`,
});

describe("trace", () => {
  test("gives each step with its line, and the checks that the value passes", async () => {
    const { origin, operands, status } = await traced(
      pump(`U32 m_rate = 1;
      void SET_cmdHandler(FwOpcodeType opCode, U32 seq, U32 rate) {
        if (rate > 100) return;
        if (seq == 0) return;
        U32 scaled = rate * 2;
        this->keep(scaled);
      }
      void keep(U32 value) { this->m_rate = value; }
      void run() {
        FW_ASSERT(this->m_rate < 200); // HERE
      }`),
    );
    expect(status).toBe("complete");
    expect(operands.map(({ name }) => name)).toEqual(["m_rate"]);
    expect(origin.kind).toBe("ground");
    expect(
      origin.flow.map(({ kind, name, line, checks }) => [kind, name, line, checks.map(({ source }) => source)]),
    ).toEqual([
      ["source", "rate", 4, []],
      ["assignment", "scaled", 7, ["if (rate > 100) return;"]],
      ["argument", "keep", 8, []],
      ["store", "m_rate", 10, []],
      ["operand", "m_rate", 12, []],
    ]);
  });

  test.each([
    [
      "internal",
      "a command's sequence number",
      pump("void SET_cmdHandler(FwOpcodeType opCode, U32 seq, U32 rate) {\nFW_ASSERT(seq); // HERE\n}"),
    ],
    ["constant", "a port that is invoked with a literal", valve("this->set_out(0, 3);")],
    ["unknown", "a port that no code invokes", valve("")],
    [
      "ground",
      "a parameter",
      pump(
        "void run() {\nFw::ParamValid valid;\nU32 limit = this->paramGet_LIMIT(valid);\nFW_ASSERT(limit); // HERE\n}",
      ),
    ],
    [
      "hardware",
      "what a socket gives",
      { "a.c": "void poll(int fd) {\nchar in[4];\nrecv(fd, in, 4, 0);\nassert(in[0]); // HERE\n}" },
    ],
    [
      "hardware",
      "a register",
      { "a.c": "#define STATUS (*(volatile int*)0x40)\nvoid poll(void) {\nassert(STATUS < 4); // HERE\n}" },
    ],
    [
      "hardware",
      "a local pointer to a register",
      { "a.c": "void poll(void) {\nvolatile int *status = STATUS;\nassert(*status < 4); // HERE\n}" },
    ],
    [
      "unknown",
      "a pointer that is volatile against the optimiser",
      { "a.c": "void wipe(char *key) {\nvolatile char *p = key;\nassert(*p); // HERE\n}" },
    ],
    [
      "process",
      "an argument of main",
      {
        "a.c":
          "static void use(char* text) {\nsystem(text); // HERE\n}\nint main(int n, char** argv) { use(argv[1]); }",
      },
    ],
    [
      "unknown",
      "a parameter that only tests pass",
      { "a.py": "def run(text):\n    eval(text) # HERE\n", "test_a.py": "import a, sys\na.run(sys.argv[0])\n" },
    ],
    ["internal", "a clock", { "a.py": "import time\ndef run():\n    now = time.time()\n    assert now # HERE\n" }],
    [
      "constant",
      "a result that ignores its argument",
      { "a.py": "def one(x):\n    return 1\ndef run():\n    n = one(input())\n    assert n # HERE\n" },
    ],
    [
      "constant",
      "a helper that another caller gives input",
      {
        "a.py":
          "def same(x):\n    return x\ndef other():\n    same(input())\ndef run():\n    n = same(1)\n    assert n # HERE\n",
      },
    ],
    [
      "process",
      "the condition of a line that only fails",
      { "a.py": "import os\ndef run():\n    if os.getenv('X'):\n        raise ValueError # HERE\n" },
    ],
    [
      "agent",
      "an argument of a tool",
      {
        "a.py":
          "import os\nfrom agents import Agent, function_tool\n@function_tool\ndef shell(text):\n    os.system(text) # HERE\nagent = Agent(name='a', tools=[shell])\n",
      },
    ],
  ])("says %s of %s", async (kind, _, files) => {
    expect((await traced(files)).origin.kind).toBe(kind);
  });

  test("takes the sources that the settings add", async () => {
    const files = { "a.c": "void poll(void) {\nint level = adc_sample();\nassert(level); // HERE\n}" };
    const models = [{ library: "board", language: "cpp", inputs: { "adc_*": "hardware" } }];
    expect((await traced(files)).origin.kind).toBe("internal");
    expect((await traced({ ...files, ".diffreach.json": JSON.stringify({ models }) })).origin.kind).toBe("hardware");
  });

  test("names the budget that ran out", async () => {
    const files = {
      "a.py": "def last(x):\n    assert x # HERE\n",
      "b.py": "from a import last\ndef middle(x):\n    last(x)\n",
      "c.py": "from b import middle\nmiddle(input())\n",
    };
    expect((await traced(files)).origin.kind).toBe("process");
    expect(await traced(files, { maxFiles: 1 })).toMatchObject({
      status: "partial",
      limits: [{ kind: "budget" }],
      origin: { kind: "unknown", isCut: true },
    });
  });

  test("says what is wrong with a place", async () => {
    const repo = repoWith({ "a.py": "# a comment\nx = 1\n" }).dir;
    await expect(trace({ repo, place: "a.py" })).rejects.toThrow("a.py names no line");
    await expect(trace({ repo, place: "a.py:1" })).rejects.toThrow("a.py:1 computes nothing");
    await expect(trace({ repo, place: "b.py:1" })).rejects.toThrow("b.py is no source file");
  });
});

const NEW_INPUT = `--- tools.py
 import os
 def convert(name):
     os.system("convert " + name)
 def clean(folder):
     os.system("rm " + folder)
--- app.py
 import sys
 from tools import clean, convert
 def main():
+    clean("cache")
+    convert(sys.argv[1])
     print()
`;

describe("outside input", () => {
  test("ranks first in a report, and is a code flow in SARIF", async () => {
    const findings = [5, 3].map((line) => ({ path: "tools.py", line }));
    const { result, excerpts } = await classifyWithExcerpts({ ...changeFrom(NEW_INPUT), findings });
    const text = await formatClassification("text", result, { excerpts });
    expect(text.match(/tools\.py:\d/g)).toEqual(["tools.py:3", "tools.py:5"]);
    expect(text).toContain("sys.argv at app.py:5, unchecked");
    const { runs } = JSON.parse(await formatClassification("sarif", result, { excerpts }));
    expect(runs[0].results.map(({ codeFlows }) => codeFlows.length)).toEqual([2, 1]);
  });

  test("opens `impact`, at the sinks to which it newly comes", async () => {
    const { surface } = await impact(changeFrom(NEW_INPUT));
    expect(surface.sinks).toMatchObject([
      { kind: "shell", path: "tools.py", line: 3, effect: "fed", anchor: { line: 5 }, origin: { kind: "process" } },
    ]);
  });

  test("has the sinks of an old view that gains a route, but not of one that had it", async () => {
    const { surface } = await impact(
      changeFrom(`--- urls.py
 from django.urls import path
 import views
 urlpatterns = [
     path("old/<name>", views.old),
+    path("new/<name>", views.new),
 ]
--- views.py
 import os
 def old(request, name): os.system(name)
 def new(request, name):
     os.system("date")
     os.system(name)
`),
    );
    expect(surface.sinks).toMatchObject([
      {
        path: "views.py",
        line: 5,
        effect: "opened",
        anchor: { path: "urls.py", line: 5 },
        origin: { kind: "request" },
      },
    ]);
  });

  test("has entry points that are new, or lost a check", async () => {
    const { surface } = await impact(
      changeFrom(`--- main.c
 int main(int count, char** words) {
-  if (count < 2) return 1;
   return system(words[1]) + count;
 }
--- tool.c
+int main(void) { return 0; }
--- same.c
 int main(void) { return 0; }
`),
    );
    expect(surface.entryPoints.map(({ path, change }) => `${path} ${change}`)).toEqual([
      "main.c lost-check",
      "tool.c new",
    ]);
  });
});
