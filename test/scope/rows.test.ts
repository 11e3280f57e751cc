import { describe, expect, test } from "vitest";
import { diffreach } from "../support/command.ts";
import { repoWith } from "../support/repo.ts";
import { agent, application, check, edited, rowsOf, scopeOf, tool } from "./support.ts";

describe("a tool's own syntax", () => {
  const BEFORE = `@function_tool
def send(to, urgent=False):
    """Sends."""
    if urgent:
        page(to, 'now')
    log(to)
    return to, 1
bot = Agent(name="B", tools=[send])`;

  test.each([
    ["a default", "urgent=False", "urgent=True"],
    ["an annotation", "(to,", "(to: int,"],
    ["a decorator", "@function_tool", "@function_tool(needs_approval=True)"],
    ["a string", "'now'", "'now '"],
    ["indentation", "    log(to)", "        log(to)"],
    ["a last statement", "    return to, 1\n", ""],
  ])("changes with %s", async (_, old, now) => {
    expect(await rowsOf(BEFORE, BEFORE.replace(old, now))).toEqual(["send changed: Its definition changed."]);
  });

  test.each([
    ["a docstring", '"""Sends."""', '"""Sends a message.\n\n    At once."""'],
    ["a comment", "    log(to)", "    # Always.\n    log(to)  # Even now."],
    ["a formatter's work", "page(to, 'now')", 'page(\n            to,\n            "now",\n        )'],
    ["brackets", "return to, 1", "return ((to), 1)"],
    ["its place", "@function_tool", "import os\n\n@function_tool"],
  ])("does not change with %s", async (_, old, now) => {
    expect(await rowsOf(BEFORE, BEFORE.replace(old, now))).toEqual([]);
  });
});

describe("a binding changes with", () => {
  const bot = (capability: string) => `${tool()}other = Agent(name="O")\nbot = Agent(name="B", ${capability})`;

  test("the options of its wrapper", async () => {
    expect(
      await rowsOf(bot("tools=[function_tool(search, needs_approval=True)]"), bot("tools=[function_tool(search)]")),
    ).toEqual(["search changed: Its options changed."]);
  });

  test("the options of a handoff", async () => {
    expect(await rowsOf(bot("handoffs=[other]"), bot("handoffs=[handoff(other, is_enabled=False)]"))).toEqual([
      "handoff:app/bot.py:other changed: Its options changed.",
    ]);
  });

  test("what a server runs, even in a constant", async () => {
    const server = (command: string) =>
      `RUN = {"command": "${command}"}\n${bot('mcp_servers=[MCPServerStdio(name="git", params=RUN)]')}`;
    expect(await rowsOf(server("uvx"), server("sh"))).toEqual(["git changed: Its options changed."]);
  });

  test.each([
    [
      "an if",
      (condition: string) => `${tool()}T = []\nif ${condition}:\n    T.append(search)\nbot = Agent(name="B", tools=T)`,
    ],
    ["an expression", (condition: string) => bot(`tools=[search] if ${condition} else []`)],
  ])("its condition in %s", async (_, text) => {
    expect(await rowsOf(text("admin"), text("admin or guest"))).toEqual([
      "search changed: The condition under which it is bound changed.",
    ]);
  });

  test("neither order, nor a wrapper without options, nor a condition on the whole agent", async () => {
    const before = `${tool()}if a:\n    bot = Agent(name="B", tools=[search, function_tool(len, x=1, y=2)])`;
    const after = `${tool()}if b:\n    bot = Agent(name="B", tools=[function_tool(len, y=2, x=1), function_tool(search)])`;
    expect(await rowsOf(before, after)).toEqual([]);
  });
});

describe("a row", () => {
  test("says where the tool is listed and defined", async () => {
    const { rows } = await scopeOf(
      { ...application("app"), "app/agent.py": agent("", "") },
      application("app") as Record<string, string>,
    );
    expect(rows).toEqual([
      {
        scope: "app",
        agent: "bot",
        agentSource: "app/agent.py",
        tool: "search",
        kind: "tool",
        change: "added",
        why: "The agent did not have it before.",
        before: null,
        after: { path: "app/agent.py", line: 3, definition: { path: "app/tools.py", line: 1 } },
      },
    ]);
  });

  test("is not established when the other side could not be read", async () => {
    const { status, rows } = await scopeOf(
      { "app/agent.py": agent(`from plugins import load\n${tool()}`, "*load()") },
      { "app/agent.py": agent(tool()) },
    );
    expect([status, rows]).toMatchObject(["partial", [{ change: "not_established", candidateChange: "added" }]]);
  });

  test("is not made by moving a tool or a sub-agent to another file", () => {
    const helper = 'helper = Agent(name="helper", tools=[search])\n';
    const root = 'root = Agent(name="root", sub_agents=[helper])\n';
    const imports = "from google.adk import Agent\n";
    return check(
      { "app/agent.py": imports + tool() + helper + root },
      { "app/agent.py": `${imports}from helper import helper\n${root}`, "app/helper.py": imports + tool() + helper },
      { status: "compared", rows: [] },
    );
  });

  test("tells namesakes in one file apart", async () => {
    const two = (first: string, second: string) =>
      `${tool()}def x():\n    bot = Agent(name="X", tools=[${first}])\ndef y():\n    bot = Agent(name="Y", tools=[${second}])`;
    expect(await rowsOf(two("search", ""), two("", "search"))).toEqual([
      "search removed: The agent no longer has it.",
      "search added: The agent did not have it before.",
    ]);
  });
});

describe("tools that reach changed code", () => {
  const store = (limit: number, comment = "") =>
    `def fetch(query):\n    return query[:${limit}]${comment}\ndef unused():\n    return ${limit}\n`;
  const base = {
    ...application("app"),
    "app/agent.py": agent("from .tools import other, search", "search, other"),
    "app/tools.py": `from .store import fetch\ndef search(query):\n    return clean(query)\ndef clean(query):\n    return fetch(query)\n${tool(1, "other")}`,
    "app/store.py": store(5),
  };

  test("are listed apart from the rows, with the chain", async () => {
    const { reaching } = await check(base, { "app/store.py": store(6) }, { status: "compared", rows: [] });
    expect(reaching).toMatchObject([
      {
        agent: "bot",
        tool: "search",
        changed: ["app.store.fetch"],
        certain: true,
        chain: [
          { path: "app/tools.py", line: 3, callee: "app.tools.clean" },
          { path: "app/tools.py", line: 5, callee: "app.store.fetch" },
        ],
      },
    ]);
  });

  test("are none for a comment", async () => {
    expect((await scopeOf(base, { "app/store.py": store(5, "  # Enough.") })).reaching).toEqual([]);
  });

  test("may lie beyond a bound, which is a limit", async () => {
    expect(await scopeOf(base, { "app/store.py": store(6) }, { maxHops: 1 })).toMatchObject({
      status: "partial",
      limits: [{ kind: "max-hops" }],
    });
  });

  test("are printed by the command, the same cold and warm", () => {
    const edits = {
      "app/store.py": store(6),
      "app/agent.py": agent("from .tools import clean, search", "search, clean"),
      "x.py": "print(1)\n",
    };
    const { dir } = repoWith(base, edited(base, edits));
    const [cold, warm] = [1, 2].map(() => diffreach(dir, ["scope", "--base", "HEAD~"]));
    expect(warm).toEqual(cold);
    expect(cold?.status).toBe(0);
    expect(cold?.stdout.replace(/\w{10}\.\.\w{10}/, "RANGE")).toMatchInlineSnapshot(`
      "partial: 1 added, 1 removed  RANGE

      Scope app  1 agent, 2 changed files
        bot  app/agent.py
          + tool clean  app/tools.py:4
          - tool other  was at app/tools.py:6

        Tools that reach changed code
          search of bot reaches app.store.fetch
            app/tools.py:3  app.tools.search -> app.tools.clean
            app/tools.py:5  app.tools.clean -> app.store.fetch

      Limits
        x.py: This changed file neither imports an agent file nor is imported by one. [unrelated-file]
      "
    `);
  });
});

test("the command exits 2 for a base scope alone", () => {
  const { status, stderr } = diffreach(repoWith(application("app")).dir, ["scope", "--base-scope", "app"]);
  expect([status, stderr]).toEqual([2, expect.stringContaining("--base-scope needs --scope")]);
});
