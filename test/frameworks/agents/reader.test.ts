import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { ApplicationCode } from "../../../src/frameworks/agents/python.ts";
import { readAgents } from "../../../src/frameworks/agents/reader.ts";
import { Roles } from "../../../src/frameworks/agents/roles.ts";
import { python } from "../../../src/languages/python/index.ts";
import { withGraph } from "../../support/graph.ts";
import type { Files } from "../../support/repo.ts";

const SDK = "from agents import Agent, FunctionTool, function_tool, handoff\n";
const ADK = "from google.adk.agents import LlmAgent\n";
const TOOLS = ["a", "b", "c"].map((name) => `def ${name}():\n    pass\n`).join("");

/** Each agent's bindings by name, and the messages of the gaps. `main.py` has the functions `a`, `b` and `c`. */
function read(main: string, others: Files = {}) {
  return withGraph({ "main.py": TOOLS + main, ...others }, ({ snapshot }) => {
    const code = new ApplicationCode(snapshot.graphOf(python).resolver());
    const { agents, gaps } = readAgents(code, new Roles(code), code.sources.paths);
    const bound = agents.map(({ name, bindings }) => {
      const names = bindings.map(({ kind, name }) => (kind === "tool" ? name : `${kind}:${name}`));
      return [name, [...new Set(names)].sort().join(" ")];
    });
    return { agents: Object.fromEntries(bound), gaps: gaps.map(({ message }) => message) };
  });
}

async function check(main: string, agents: Record<string, string>, gaps: string[] = [], others: Files = {}) {
  expect(await read(main, others)).toEqual({ agents, gaps: gaps.map((part) => expect.stringContaining(part)) });
}

describe("a list of tools is read through", () => {
  test.each([
    ["a global", "T = [a, b]", "T"],
    ["a sum and a spread", "T = [a]", "[*T] + [b]"],
    ["later additions", "T = list()\nT.append(a)\nT.extend([b])", "T"],
    ["itself", "T = [a]\nT = T + [b]", "T"],
    ["a condition", "import os", "[a] if os.name else [b]"],
    ["a key", 'T = {"x": [a], "y": [c], **{"z": [b]}}', 'T["x"] + T.get("z", [])'],
    ["a dictionary's values", 'T = {"x": a}\nT["y"] = b', "list(T.values())"],
    ["a dictionary's items", 'T = {"x": a, "y": b}', "[f for _, f in T.items()]"],
    ["a comprehension", "T = (a, b)", "[function_tool(f) for f in T]"],
    ["a function", "def pick(first):\n    found = [first]\n    found.append(b)\n    return found\npick(c)", "pick(a)"],
    ["a pair of results", "def pick():\n    return [a, b], [c]\nT, U = pick()", "T"],
    ["any number of arguments", "def pick(*tools):\n    return list(tools)", "pick(a, b)"],
    ["a helper that fills it", "def fill(tools):\n    tools.append(b)\nT = [a]\nfill(T)", "T"],
    ["recursion", "def pick(n):\n    return pick(n - 1) + [a] if n else [b]", "pick(2)"],
    ["a field", "class Kit:\n    def __init__(self):\n        self.all = [a]\n        self.all.append(b)", "Kit().all"],
    [
      "methods",
      "class Kit:\n    def a(self): pass\n    def b(self): pass\n    def all(self):\n        return [self.a, self.b]",
      "Kit().all()",
    ],
    ["another agent", "def other():\n    return Config(tools=[a])", "other().tools + [b]"],
  ])("%s", (_, prelude, tools) => check(`${SDK}${prelude}\nbot = Agent(name="B", tools=${tools})\n`, { bot: "a b" }));

  test("keywords in a dictionary", () =>
    check(`${SDK}options = dict(name="B", tools=[a])\nbot = Agent(**options)\n`, { bot: "a" }));

  test("another module that adds to it, but not a test", () =>
    check(`${SDK}T = [a]\nbot = Agent(name="B", tools=T)\n`, { bot: "a b" }, [], {
      "plugin.py": "import main\nmain.T.append(main.b)\n",
      "tests/test_main.py": "import main\nmain.T.append(main.c)\n",
    }));

  test("any nesting of these", async () => {
    const { list } = fc.letrec<{ list: { text: string; names: string[] } }>((tie) => ({
      list: fc.oneof(
        { maxDepth: 4 },
        fc.subarray(["a", "b", "c"]).map((names) => ({ text: `[${names}]`, names })),
        fc.tuple(tie("list"), tie("list"), fc.nat(4)).map(([x, y, form]) => {
          const texts = [`(${x.text} + ${y.text})`, `[*${x.text}, *${y.text}]`, `join(${x.text}, ${y.text})`];
          const picks = [`{"x": ${x.text}, "y": ${y.text}}["x"]`, `first(${x.text}, ${y.text})`];
          return { text: [...texts, ...picks][form] ?? "", names: form < 3 ? [...x.names, ...y.names] : x.names };
        }),
      ),
    }));
    const lists = fc.sample(list, { seed: 7, numRuns: 80 });
    const helpers = "def first(x, y):\n    return x\ndef join(x, y):\n    return first(x, None) + y\n";
    await check(
      SDK + helpers + lists.map(({ text }, i) => `bot${i} = Agent(name="B", tools=${text})\n`).join(""),
      Object.fromEntries(lists.map(({ names }, i) => [`bot${i}`, [...new Set(names)].sort().join(" ")])),
    );
  });
});

describe("an entry is named as the model sees it", () => {
  test.each([
    ["function_tool(a)", "a"],
    ['function_tool(a, name_override="x")', "x"],
    ["function_tool(strict_mode=False)(a)", "a"],
    ['FunctionTool(name="x", on_invoke_tool=a)', "x"],
    ['function_tool(name_override="x")(a)', "x"],
    ["LangchainTool(tool=Shell())", "Shell"],
    ["renamed", "x"],
    ["logged(a), logged(b)", "a b"],
    ["functools.partial(a, 1)", "a"],
    ["WebSearchTool()", "WebSearchTool"],
    ["google_search", "google_search"],
    ["Lookup()", "Lookup"],
    ["helper.as_tool(tool_name='ask')", "ask"],
    ["AgentTool(agent=helper)", "helper"],
    ["files", "mcp-server:files"],
  ])("%s", (entries, names) => {
    const prelude = `import functools
from library import AgentTool, LangchainTool, McpToolset, Shell, WebSearchTool, google_search
@function_tool(name_override="x")
def renamed(): pass
def logged(inner):
    @functools.wraps(inner)
    def wrapper(): return inner()
    return wrapper
class Lookup:
    def run_async(self): pass
files = McpToolset(connection_params=None)
helper = Agent(name="Helper")
`;
    return check(`${SDK}${prelude}bot = Agent(name="B", tools=[${entries}])\n`, { helper: "", bot: names });
  });

  test("handoffs and servers", () =>
    check(
      `${SDK}from agents.mcp import MCPServerSse, MCPServerStdio
x = Agent(name="X")
y = Agent(name="Y")
async def main():
    async with MCPServerStdio(name="git") as first, MCPServerSse(params={}) as remote:
        bot = Agent(name="B", handoffs=[x, handoff(y, tool_name_override="go")], mcp_servers=[first, remote])
`,
      { x: "", y: "", bot: "handoff:x handoff:y mcp-server:git mcp-server:remote" },
    ));
});

describe("agents", () => {
  test("of a factory that is given their names are kept apart", () =>
    check(
      `${ADK}def make(name, tools):
    return LlmAgent(name=name, tools=tools)
def team():
    return LlmAgent(name="root", sub_agents=[make("x", [a]), make(name="y", tools=[b])])
`,
      { x: "a", y: "b", root: "sub-agent:x sub-agent:y" },
      ["tools of x are chosen by the callers of make", "tools of y are chosen by the callers of make"],
    ));

  test("of a subclass have what it passes on", () =>
    check(
      `${ADK}class Special(LlmAgent):
    def __init__(self, **options):
        super().__init__(tools=[a], **options)
root = LlmAgent(name="root", sub_agents=[Special(name="x")])
`,
      { x: "a", root: "sub-agent:x" },
      ["Special subclasses an agent class"],
    ));

  test("that are copies keep what they do not override", () =>
    check(
      `${SDK}x = Agent(name="X")\ny = Agent(name="Y", tools=[a], handoffs=[x.clone(model="m")])\nz = y.clone(tools=[b])\n`,
      { x: "", y: "a handoff:x", z: "b handoff:x" },
      ["z is a copy"],
    ));

  test("gain what is added after construction", () =>
    check(
      `${SDK}x = Agent(name="X", tools=[a])\ny = Agent(name="Y")\nx.handoffs.append(y)\nx.tools += [b]\n`,
      { x: "a b handoff:y", y: "" },
      ["handoffs of x after construction", "tools of x after construction"],
    ));

  test("are not other objects that have tools", () =>
    check(
      `${SDK}class Shed:\n    def __init__(self):\n        self.tools = [a]\nshed = Shed()\nshed.tools.append(b)\n`,
      {},
    ));

  test("of another library are not read", () => check("from crewai import Agent\nbot = Agent(tools=[a])\n", {}));

  test("are read in a folder called agents", () =>
    check("", { bot: "x" }, [], {
      "app/agents/__init__.py": "",
      "app/agents/bot.py": `${SDK}def x(): pass\nbot = Agent(name="B", tools=[function_tool(x)])\n`,
    }));
});

describe("a gap names", () => {
  test.each([
    ["[a, *load()]", "load() at main.py:9"],
    ["[a, getattr(load, key)]", "getattr() at main.py:9"],
    ["[a] + extra", "the parameter extra of build"],
  ])("what %s depends on", (tools, gap) =>
    check(
      `${SDK}def build(extra, key):\n    bot = Agent(name="B", tools=${tools})\nfrom plugins import load\n`,
      { bot: "a" },
      [gap],
    ),
  );

  test("a rewired object that is unknown", () =>
    check(`${SDK}def arm(someone):\n    someone.tools.append(a)\n`, {}, ["could not be traced"]));
});

test("known gap: what is filtered out of a list still counts as bound", () =>
  check(`${SDK}bot = Agent(name="B", tools=[f for f in (a, b) if f is not b])\n`, { bot: "a b" }));
