import { describe, expect, test } from "vitest";
import { classify } from "../../../src/index.ts";
import { application, type Edits, edited, tool } from "../../scope/support.ts";
import { type Files, repoWith } from "../../support/repo.ts";

const TOOLS =
  "import subprocess\ndef run(line):\n    subprocess.call(line, shell=True)\ndef shell(line):\n    run(line)\ndef idle():\n    pass\n";
const GROUPS = 'from tools import idle, shell\nGROUPS = {"safe": [idle], "all": [idle, shell]}\n';
const IMPORTS = "from agents import Agent, function_tool\nfrom groups import GROUPS\nfrom tools import idle, shell\n";

function classified(base: Files, edits: Edits, places: [string, number][], scopes?: string[]) {
  const findings = places.map(([path, line]) => ({ path, line }));
  return classify({ repo: repoWith(base, edited(base, edits)).dir, base: "HEAD~", findings, scopes });
}

/** The verdict on the `subprocess` call, when the agents in `bot.py` change from `before` to `after`. */
async function verdict(before: string, after: string, more: Edits = {}) {
  const base = { "tools.py": TOOLS, "groups.py": GROUPS, "bot.py": `${IMPORTS}${before}\n` };
  const { findings } = await classified(base, { "bot.py": `${IMPORTS}${after}\n`, ...more }, [["tools.py", 3]]);
  return findings[0];
}

const bot = (tools: string) => `bot = Agent(\n    name="B",\n    tools=${tools},\n)`;

describe("binding a tool is a new registration", () => {
  test("with the chain from the agent", async () => {
    expect(await verdict(bot("[idle]"), bot("[idle, function_tool(shell)]"))).toMatchObject({
      reason: "new-registration",
      certain: true,
      anchor: { path: "bot.py", line: 6 },
      chain: [
        { caller: "bot.bot", callee: "tools.shell", kind: "registration" },
        { caller: "tools.shell", callee: "tools.run", kind: "call" },
      ],
    });
  });

  test("when no added line names it", async () => {
    expect(await verdict(bot('GROUPS["safe"]'), bot('GROUPS["all"]'))).toMatchObject({
      reason: "new-registration",
      anchor: { path: "bot.py", line: 6 },
      chain: [{ callee: "tools.shell" }, { callee: "tools.run" }],
    });
  });

  test("through new handoffs to an agent that had it", async () => {
    const team =
      'admin = Agent(name="A", tools=[shell])\ndesk = Agent(name="D", handoffs=[admin])\nfront = Agent(name="F")';
    expect(await verdict(team, `${team}\nfront.handoffs.append(desk)`)).toMatchObject({
      reason: "new-registration",
      anchor: { path: "bot.py", line: 7 },
      chain: [{ caller: "bot.front", callee: "tools.shell" }, { callee: "tools.run" }],
    });
  });
});

describe("a tool stays preexisting", () => {
  test("when it is still unbound", async () => {
    expect((await verdict(bot("[]"), bot("[idle]")))?.verdict).toBe("preexisting");
  });
  test("when it was bound already", async () => {
    expect((await verdict(bot("[shell]"), `${bot("[shell]")}\nLIMIT = 3`))?.verdict).toBe("preexisting");
  });
  test("when its agent's file is renamed", async () => {
    const moved = { "bot.py": null, "helper.py": `${IMPORTS}${bot("[shell]")}\n` };
    expect((await verdict(bot("[shell]"), "", moved))?.verdict).toBe("preexisting");
  });
});

describe("the scope auto", () => {
  const base = { ...application("alpha"), ...application("beta"), "notes.py": "X = 1\n" };
  const places: [string, number][] = [
    ["alpha/tools.py", 2],
    ["beta/tools.py", 2],
  ];

  test("keeps the findings of the touched application, and counts the rest", async () => {
    expect(await classified(base, { "alpha/tools.py": tool(2) }, places, ["auto"])).toMatchObject({
      status: "complete",
      findings: [{ path: "alpha/tools.py" }],
      outOfScope: 1,
      notes: ["Scope derived from the change: alpha."],
    });
  });

  test("is partial when it leaves out a changed file", async () => {
    const edits = { "alpha/tools.py": tool(2), "notes.py": "X = 2\n" };
    expect((await classified(base, edits, places, ["auto"])).limits).toMatchObject([
      { kind: "unrelated-file", path: "notes.py" },
    ]);
  });

  test("hides nothing when the change touches no agent", async () => {
    expect(await classified(base, { "notes.py": "X = 2\n" }, places, ["auto"])).toMatchObject({
      outOfScope: 0,
      notes: [expect.stringContaining("All findings are reported")],
    });
  });
});
