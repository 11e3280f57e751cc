// Current forms of the SDKs, factories, models and renames. Each text has its two versions in place: `«before|after»`.
import { describe, expect, test } from "vitest";
import { classify } from "../../src/index.ts";
import { repoWith } from "../support/repo.ts";
import { scopeOf } from "./support.ts";

type Texts = Record<string, string>;
const sidesOf = (files: Texts) =>
  ["$1", "$2"].map((one) =>
    Object.fromEntries(
      Object.entries(files).map(([path, text]) => [path, `${text.replace(/«(.*?)\|(.*?)»/gs, one)}\n`]),
    ),
  ) as [Texts, Texts];

async function outcome(text: string, others: Texts = {}) {
  const report = await scopeOf(...sidesOf({ "app/__init__.py": "", "app/bot.py": text, ...others }));
  return {
    ...report,
    rows: report.rows.map(({ agent, tool, change }) => `${agent} ${tool.replace(/.*:/, "")} ${change}`),
    whys: report.rows.map(({ why }) => why),
  };
}

const TOOLS = "def a(): pass\ndef b(): pass\n";
const OPENAI = `from agents import Agent\n${TOOLS}`;
const ADK = `from google.adk import Agent, Workflow\nfrom google.adk.workflow import START, Edge, node\n${TOOLS}x = Agent(name="x")\n`;
const SANDBOX =
  "from agents.sandbox import SandboxAgent\nfrom agents.sandbox.capabilities import Capabilities, Compaction, Filesystem, Memory, Shell\n";

test.each([
  ["a chain", `${ADK}w = Workflow(name="w", edges=[("START", a«|, x»)])`, ["w x added"]],
  ["a route's fan-out", `${ADK}w = Workflow(name="w", edges=[(START, a, {"yes": (x,«| node(b)»)})])`, ["w b added"]],
  [
    "an explicit edge",
    `${ADK}w = Workflow(name="w", edges=[Edge(from_node=START, to_node=«a|x»)])`,
    ["w a removed", "w x added"],
  ],
  ["a capability", `${SANDBOX}s = SandboxAgent(name="s", capabilities=[Filesystem()«|, Shell()»])`, ["s Shell added"]],
  [
    "the default capabilities",
    `${SANDBOX}s = SandboxAgent(name="s"«, capabilities=[Filesystem(), Compaction()]|»)`,
    ["s Shell added"],
  ],
  [
    "an addition to those",
    `${SANDBOX}s = SandboxAgent(name="s"«|, capabilities=Capabilities.default() + [Memory()]»)`,
    ["s Memory added"],
  ],
  [
    "a namespace",
    `${OPENAI}from agents import tool_namespace\nfrom agents.decorators import tool\ns = Agent(name="s", tools=tool_namespace(name="n", description="d", tools=[tool(a)«|, tool(b)»]))`,
    ["s b added"],
  ],
  [
    "a managed agent",
    `from google.adk.agents import ManagedAgent\n${TOOLS}s = ManagedAgent(name="s", tools=[«|a»])`,
    ["s a added"],
  ],
])("%s is compared in full", async (_, text, rows) => {
  expect(await outcome(text)).toMatchObject({ status: "compared", rows });
});

test("capabilities are rewired only where the sandbox is at hand", async () => {
  const added = await outcome(
    `${SANDBOX}s = SandboxAgent(name="s", capabilities=[])\n«|s.capabilities.append(Shell())»`,
  );
  expect(added).toMatchObject({ status: "partial", rows: ["s Shell added"] });
  const other = await outcome(
    `${OPENAI}s = Agent(name="s")\ndef link(graph):\n    graph.edges.append(«a|b»)\n    graph.capabilities = []`,
  );
  expect(other).toMatchObject({ status: "compared", rows: [] });
});

describe("the agents of one factory stay apart", () => {
  const make = (name: string) =>
    `${OPENAI}def make(role, tools):\n    agent = Agent(name=${name}, tools=tools)\n    return agent\n`;
  const NAMED = make('f"shop-{role}"');

  test.each([
    ["by an f-string", `${NAMED}x = make("billing", [b])\ny = make("support", [a«|, b»])`, ["support b added"]],
    ["under one name", `${make('"worker"')}x = make(1, [b])\ny = make(2, [a«|, b»])`, ["y b added"]],
    [
      "when a tool passes from one to the other",
      `${NAMED}ALL = [make("p", [«b|»]), make("q", [«|b»])]`,
      ["p b removed", "q b added"],
    ],
    [
      "through a wrapper",
      `${NAMED}def shop(role, tools):\n    return make(role, tools)\nshop("p", [b])\nshop("q", [«|b»])`,
      ["q b added"],
    ],
    ["when the second is new", `${NAMED}x = make("p", [a])\n«|y = make("q", [a])»`, ["q a added"]],
    [
      "as targets",
      `${NAMED}x, y = make("p", []), make("q", [])\nr = Agent(name="r", handoffs=[x«|, y»])`,
      ["r q added"],
    ],
    [
      "in a subclass",
      `${OPENAI}class Shop(Agent):\n    def __init__(self, role, tools):\n        super().__init__(name=f"shop-{role}", tools=tools)\nShop("p", [b])\nShop("q", [«|b»])`,
      ["q b added"],
    ],
  ])("%s", async (_, text, rows) => {
    expect((await outcome(text)).rows).toEqual(rows);
  });

  const PAIRS = 'TEAM = [("p", [«b|»]), ("q", [a«|, b»])]\n';
  const TABLE = 'TEAM = {"p": [«b|»], "q": [a«|, b»]}\n';
  const SPECS = 'TEAM = ({"role": "p", "tools": [«b|»]}, {"role": "q", "tools": [a«|, b»]})\n';

  test.each([
    `${NAMED}${PAIRS}for role, tools in TEAM:\n    agent = make(role, tools)`,
    `${NAMED}${PAIRS}ALL = [make(*row) for row in TEAM]`,
    `${NAMED}${TABLE}ALL = {role: make(role, tools) for role, tools in TEAM.items()}`,
    `${NAMED}${TABLE}def build():\n    return [make(role, TEAM[role]) for role in TEAM]`,
    `${NAMED}${TABLE}ALL = [make(role, [one for one in TEAM[role]]) for role in ("p", "q")]`,
    `${NAMED}${SPECS}ALL = [make(spec["role"], spec["tools"]) for spec in TEAM]`,
    `${NAMED}${SPECS}ALL = [make(**spec) for spec in TEAM]`,
    `${NAMED}${PAIRS}def team():\n    return [make(role, tools) for role, tools in TEAM]\nx = team()`,
    `${NAMED}${PAIRS}def shop(role, tools):\n    return make(role, tools)\nx = [shop(role, tools) for role, tools in TEAM]`,
    `${make("role")}${PAIRS}ALL = [make(role, tools) for role, tools in TEAM]`,
    `${OPENAI}${TABLE}for role, tools in TEAM.items():\n    agent = Agent(name=role, tools=tools)`,
    `${OPENAI}${TABLE}ALL = [Agent(name=f"shop-{role}", tools=tools) for role, tools in TEAM.items()]`,
    `${OPENAI}from shop import Spec\ndef make(spec):\n    return Agent(name=f"shop-{spec.role}", tools=spec.tools)\nALL = [make(one) for one in [Spec(role="p", tools=[«b|»]), Spec(role="q", tools=[a«|, b»])]]`,
  ])("in a loop over a table: %#", async (text) => {
    expect((await outcome(text)).rows).toEqual(["p b removed", "q b added"]);
  });

  test.each([
    ["a new row is a new agent", '{"p": [a]«|, "q": [a]»}', "[]", ["q a added"]],
    ["rows may change places", '{«"p": [a], "q": [b]|"q": [b], "p": [a]»}', "[]", []],
    ["a key selects one", '{"p": [a], "q": [b]}', '[«|ALL["q"]»]', ["r q added"]],
    ["all can be targets", '{"p": [a], "q": [b]}', "«[]|list(ALL.values())»", ["r p added", "r q added"]],
  ])("in a loop, %s", async (_, table, handoffs, rows) => {
    const all = `ALL = {role: make(role, tools) for role, tools in ${table}.items()}`;
    expect((await outcome(`${NAMED}${all}\nr = Agent(name="r", handoffs=${handoffs})`)).rows).toEqual(rows);
  });

  test.each([
    ["is not known", "from shop import TEAM\nx = [make(role, [«|b»]) for role in TEAM]"],
    ["is looped over within the call", 'x = make("p", [one for one in [a«|, b»]])'],
    [
      "is searched by a callee",
      'def pick():\n    for one in ([a], [«|b»]):\n        return one\nx = make("p", pick())',
    ],
    [
      "has a second loop, which could lie within the first",
      'TEAM = [("p", a), ("q", «a|b»)]\nx = [make(role, [one for _, one in TEAM])\n     for role, _ in TEAM]',
    ],
  ])("but they are one agent if the table %s", async (_, text) => {
    expect((await outcome(NAMED + text)).rows).toEqual(["agent b added"]);
  });

  test.each([
    ["long", `{${Array.from({ length: 150 }, (_, i) => `"k${i}": a`)}«|, "z": b»}`],
    ["keyed by more than literals", '{key(): a«|, "z": b»}'],
  ])("a table of tools is read in full when it is %s", async (_, table) => {
    const text = `${OPENAI}from shop import key\nALL = ${table}\nx = Agent(name="x", tools=[tool for _, tool in ALL.items()])`;
    expect(await outcome(text)).toMatchObject({ status: "compared", rows: ["x b added"] });
  });

  test("but one that its callers cannot alter is one agent", async () => {
    const text = `${OPENAI}def make():\n    return Agent(name="m", tools=[«|a»])\nx = make()\ny = make()`;
    expect((await outcome(text)).rows).toEqual(["m a added"]);
  });
});

describe("a model", () => {
  const bot = (model: string) =>
    `${OPENAI}import os\nfrom app import config\ns = Agent(name="s", instructions="«a|b»"${model})`;

  test.each([
    [', model="«small|large»"', "It was small, and is large."],
    ['«|, model="large"»', "It was the default, and is large."],
    [", model=config.MODEL", "It was small, and is large."],
    [', model=LiteLlm(model="«a/x|b/y»")', "It is chosen or configured differently."],
    [', model=os.environ["«SMALL|LARGE»"]', "It is chosen or configured differently."],
  ])("is a row when it changes: %s", async (model, why) => {
    expect(await outcome(bot(model), { "app/config.py": 'MODEL = "«small|large»"' })).toMatchObject({
      rows: ["s model changed"],
      whys: [why],
    });
  });

  test("is a row when a clone is given another", async () => {
    const text = `${OPENAI}s = Agent(name="s", model="small")\ncopy = s.clone(model="«medium|large»")`;
    expect(await outcome(text)).toMatchObject({ rows: ["copy model changed"], whys: ["It was medium, and is large."] });
  });

  test.each([', model=«"small"|config.MODEL»', ', model=os.environ["M"]', ', model=os.getenv("M", "small")'])(
    "is none when it stays: %s",
    async (model) => {
      expect((await outcome(bot(model), { "app/config.py": 'MODEL = "small"' })).rows).toEqual([]);
    },
  );
});

describe("a renamed agent is one agent", () => {
  test.each([
    [
      "in its variable",
      `${ADK}s = Agent(name="«old|new»", tools=[«a|b»])\nr = Agent(name="r", sub_agents=[s])`,
      ["new a removed", "new b added"],
    ],
    [
      "by its tools",
      `${OPENAI}«old|new» = Agent(name="«Old|New»", tools=[a«|, b»])\nr = Agent(name="r", handoffs=[«old|new»])`,
      ["new b added"],
    ],
  ])("%s", async (_, text, rows) => {
    const report = await outcome(text);
    expect(report.rows).toEqual(rows);
    expect(report.comparisons[0].agents.head).toContainEqual(
      expect.objectContaining({ agent: "new", formerName: "old" }),
    );
  });

  test("but not if it has nothing in common with the old", async () => {
    expect((await outcome(`${OPENAI}«old|new» = Agent(name="«Old|New»", tools=[«a|b»])`)).rows).toEqual([
      "new b added",
      "old a removed",
    ]);
  });

  test("for classify too", async () => {
    const text = `from google.adk import Agent\ndef a(x):\n    eval(x)\nTOOLS = [a]\ns = Agent(\n    name="«old|new»",\n    tools=TOOLS)`;
    const { findings } = await classify({
      repo: repoWith(...sidesOf({ "bot.py": text })).dir,
      base: "HEAD~",
      findings: [{ path: "bot.py", line: 3 }],
    });
    expect(findings[0].reason).not.toBe("new-registration");
  });
});

test("an SDK's own repository has its examples for applications", async () => {
  const sdk = {
    "src/agents/__init__.py": "from .agent import Agent\nfrom .tool import function_tool",
    "src/agents/agent.py": "class Agent:\n    def clone(self):\n        return replace(self, tools=[])",
    "src/agents/tool.py": "def function_tool(f):\n    return Wrapped(lambda: f())",
    "src/agents/run_context.py": "",
    "src/agents/function_schema.py": "",
  };
  const report = await outcome(
    `${OPENAI}from agents import function_tool\ns = Agent(name="s", tools=[«|function_tool(a)»])`,
    sdk,
  );
  expect(report).toMatchObject({ status: "compared", rows: ["s a added"], scopeSelection: { scopes: ["app"] } });
});

test("a file that defines a compared tool is not unrelated, though no agent file imports it", async () => {
  const { rows, limits } = await outcome(
    "from agents import Agent\nclass Shop:\n    def make(self, tools):\n        return Agent(name='s', instructions='«a|b»', tools=tools)",
    {
      "app/main.py": "from app.bot import Shop\nfrom app.tools import a\nShop().make([a])",
      "app/tools.py": "def a(): return «1|2»",
      "app/idle.py": "x = «1|2»",
    },
  );
  expect(rows).toEqual(["s a changed"]);
  expect(limits.filter(({ kind }) => kind === "unrelated-file").map(({ path }) => path)).toEqual(["app/idle.py"]);
});

test("the callers of a builder are found, however common its name is elsewhere", async () => {
  const { rows } = await outcome(
    "from agents import Agent\ndef run(tools):\n    s = Agent(name='s', tools=tools)\ndef a(): pass\ndef b(): pass\nrun([a«|, b»])",
    { "app/other.py": `from app import bot\n${Array.from({ length: 1100 }, (_, i) => `x.run(${i})\n`).join("")}` },
  );
  expect(rows).toEqual(["s b added"]);
});

test("the arguments of another function of the same name are no options", async () => {
  const bot = (url: string) =>
    `import asyncio\nfrom agents import Agent\nfrom agents.mcp import MCPServerSse\ndef run(url):\n    s = Agent(name='s', mcp_servers=[MCPServerSse(name='m', params=url)])\nrun(${url})\nasyncio.run(«1|2»)`;
  expect((await outcome(bot("'a'"))).rows).toEqual([]);
  expect((await outcome(bot("'«a|b»'"))).rows).toEqual(["s m changed"]);
});

test("another name for the SDK's decorator changes no tool, but another decorator does", async () => {
  const bot = (source: string) =>
    `from agents import Agent, function_tool\nfrom ${source} import tool\n@«function_tool|tool»\ndef a(): pass\n@«function_tool|tool»(strict_mode=False)\ndef b(): pass\ns = Agent(name='s', tools=[a, b])`;
  expect((await outcome(bot("agents.decorators"))).rows).toEqual([]);
  expect((await outcome(bot("elsewhere"))).rows).toEqual(["s a changed", "s b changed"]);
});

describe("an untouched call with a new target", () => {
  const backends = { "app/safe.py": "def run(): pass", "app/fast.py": "def run(): pass" };

  test("is a row if the tool's import was swapped", async () => {
    const text = `from agents import Agent\nfrom app.«safe|fast» import run\ndef a(): run()\ns = Agent(name="s", tools=[a])`;
    expect((await outcome(text, backends)).whys).toEqual(["It uses run, which is now imported from elsewhere."]);
  });

  test("is changed code for the tool that makes it, and for no other", async () => {
    const text = `from agents import Agent\nfrom app import fast, pick\ndef a(): pick.go()\ndef b(): fast.run()\ns = Agent(name="s", tools=[a, b])`;
    const { rows, reaching } = await outcome(text, {
      ...backends,
      "app/pick.py": "from app import «safe|fast» as impl\ndef go(): impl.run()",
    });
    expect([rows, reaching.map(({ tool, changed }) => `${tool} ${changed}`)]).toEqual([[], ["a app.fast.run"]]);
  });
});
