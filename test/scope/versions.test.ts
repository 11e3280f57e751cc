// Each text has its two versions in place: `«before|after»`.
import { describe, expect, test } from "vitest";
import { rowsOf, scopeOfBot } from "./support.ts";

const versionsOf = (text: string) =>
  ["$1", "$2"].map((one) => text.replace(/«(.*?)\|(.*?)»/gs, one)) as [string, string];
const TOOLS = "def a(): pass\ndef b(): pass\n";
const server = (params: string) => `MCPServerStdio(name="git", params=${params})`;
const bot = (tools: string) => `bot = Agent(name="B", tools=[${tools}])`;

describe("options change with", () => {
  test.each([
    ["a local", `def main():\n    p = {"run": "«uvx|sh»"}\n    ${bot(server("p"))}`],
    ["an item set later", `P = {}\nP["run"] = "«uvx|sh»"\n${bot(server("P"))}`],
    ["a constant inside another", `HOST = "«a|b»"\nURL = f"https://{HOST}"\n${bot(server('{"url": URL}'))}`],
    ["a function that computes them", `def p():\n    return «1|2»\n${bot(server("p()"))}`],
    ["an argument of their factory", `def make(p):\n    return ${server("p")}\n${bot("make(«1|2»)")}`],
    ["a default of their factory", `def make(p=«1|2»):\n    return ${server("p")}\n${bot("make()")}`],
    ["an argument of the agent's factory", `def make(p):\n    ${bot(server("p"))}\nmake(p=«1|2»)`],
    ["the list that they are made from", `ALL = [«1|1, 2»]\n${bot(`${server("p")} for p in ALL`)}`],
    ["a setting", `class Settings:\n    p = «1|2»\nsettings = Settings()\n${bot(server("settings.p"))}`],
    [
      "a field",
      `class App:\n    def __init__(self):\n        self.p = «1|2»\n    def start(self):\n        ${bot(server("self.p"))}`,
    ],
    ["what a closure captures", `def make(root):\n    def git(): return root\n    return git\n${bot("make(«1|2»)")}`],
    ["a method's object", `class Kit:\n    def git(self): pass\nkit = Kit(safe=«True|False»)\n${bot("kit.git")}`],
    ["the arguments of partial", `def git(root): pass\n${bot("partial(git, «1|2»)")}`],
    ["a decorator applied by hand", `def git(): pass\n${bot("function_tool(needs_approval=«True|False»)(git)")}`],
    [
      "a decorator's callback",
      `def may(): return «a|b»\n@function_tool(is_enabled=may)\ndef git(): pass\n${bot("git")}`,
    ],
    ["the second of two calls on a line", bot(`MCPServerStdio(name="other"), ${server("«1|2»")}`)],
  ])("%s", async (_, text) => {
    expect(await rowsOf(...versionsOf(text))).toEqual(["git changed: Its options changed."]);
  });
});

describe("a condition changes with", () => {
  const make = (...lines: string[]) => `${TOOLS}SAFE = [a]\nMORE = [b]\ndef make(user):\n    ${lines.join("\n    ")}`;

  test.each([
    ["a choice between lists", make('return Agent(name="B", tools=SAFE + MORE« if user else SAFE|»)')],
    [
      "the test around an extension",
      make("tools = [a]", "if «user.admin|user»:", "    tools.extend(MORE)", 'Agent(name="B", tools=tools)'),
    ],
    ["a choice between locals", make("more = [b]", 'return Agent(name="B", tools=[a] + (more if «x|y» else []))')],
    [
      "an earlier exit",
      `${make("tools = [a]", "«if not user: return tools|pass»", "tools.append(b)", "return tools")}\nbot = Agent(name="B", tools=make(1))`,
    ],
    ["a filter", make('return Agent(name="B", tools=[a] + [f for f in MORE« if f.safe|»])')],
    ["a slice", make('return Agent(name="B", tools=[a] + MORE«[:0]|»)')],
    ["the branch that makes the agent", make("if «x|y»:", `    ${bot("a, b")}`, "else:", `    ${bot("a")}`)],
  ])("%s", async (_, text) => {
    expect(await rowsOf(...versionsOf(text))).toEqual(["b changed: The condition under which it is bound changed."]);
  });
});

describe("a schema changes with", () => {
  test.each([
    ["a field", "class Mail:\n    to: str\n«|    force: bool\n»"],
    ["a field's own class", "class To:\n    name: «str|int»\nclass Mail:\n    to: list[To] | None\n"],
    ["a base", "class Base:\n    to: «str|int»\nclass Mail(Base): pass\n"],
    ["an alias", 'Mail = Literal["draft"«|, "sent"»]\n'],
  ])("%s", async (_, types) => {
    expect(await rowsOf(...versionsOf(`${types}def send(mail: Mail): pass\n${bot("send")}`))).toEqual([
      "send changed: The type of a parameter changed.",
    ]);
  });
});

test("a tool changes when an import gives one of its names another meaning", async () => {
  const text = `import «json|pickle» as codec\ndef load(text): return codec.loads(text)\n${TOOLS}${bot("a, load")}`;
  expect(await rowsOf(...versionsOf(text))).toEqual([
    "load changed: It uses codec, which is now imported from elsewhere.",
  ]);
});

test.each([
  ["added", bot("McpToolset(url=1)«|, McpToolset(url=2)»")],
  ["removed", bot("McpToolset(url=1)«, McpToolset(url=2)|»")],
])("an object that shares its name with another is %s", async (change, text) => {
  expect(await rowsOf(...versionsOf(text))).toEqual([expect.stringContaining(`McpToolset ${change}`)]);
});

test("the agents that one variable holds in turn are kept apart", async () => {
  const text = `${TOOLS}x = Agent(name="X", tools=[a])\nx = Agent(name="Y", tools=[«|a»])`;
  expect(await rowsOf(...versionsOf(text))).toEqual(["a added: The agent did not have it before."]);
});

describe("no row comes of", () => {
  test.each([
    ["another variable for the agent", `${TOOLS}«x|y» = Agent(name="B", tools=[a])`],
    ["another name= for the agent", `${TOOLS}x = Agent(name="«B|C»", tools=[a])`],
    ["a prompt on the same line", `P = "«a|b»"\nbot = Agent(name="B", instructions=P, tools=[${server("1")}])`],
    [
      "another setting",
      `class Settings:\n    p = 1\n    q = «1|2»\nsettings = Settings()\n${bot(server("settings.p"))}`,
    ],
    [
      "what a closure leaves alone",
      `def make(x, y):\n    def git(): return x\n    return git\n${bot("make(1, «1|2»)")}`,
    ],
    [
      "the class of the context",
      `class State:\n    x: «int|str»\ndef a(state: RunContextWrapper[State]): pass\n${bot("a")}`,
    ],
    ["a library's other module", `from «kit.inner|kit» import go\ndef a(): go()\n${bot("a")}`],
    [
      "an exit before the whole agent",
      `${TOOLS}def make(x):\n    «pass|if x: return»\n    tools = [a]\n    return Agent(name="B", tools=tools)`,
    ],
    [
      "an exit before its factory is called",
      `${TOOLS}def make(tools):\n    return Agent(name="B", tools=tools)\ndef run(x):\n    «pass|if x: return»\n    make([a])`,
    ],
    [
      "the same condition in another form",
      `${TOOLS}«T = [a, b] if x else [a]|T = [a]\nif x:\n    T.append(b)»\nbot = Agent(name="B", tools=T)`,
    ],
  ])("%s", async (_, text) => {
    const { rows, comparisons } = await scopeOfBot(...versionsOf(text));
    expect([rows, comparisons[0]?.agents.head[0]?.tools.length]).toEqual([[], expect.toSatisfy((count) => count > 0)]);
  });
});

describe("changed code is reached through", () => {
  const wrapper = "def guarded(f):\n    def inner(): return «check(f)|f»()\n    return inner\n";

  test.each([
    ["a decorator", `${wrapper}@guarded\ndef a(): pass\ndef b(): pass\n${bot("a, b")}`, "a guarded"],
    [
      "a handoff's callback",
      'def log(): return «1|2»\ndef seen(): log()\nx = Agent(name="X")\nbot = Agent(name="B", handoffs=[handoff(x, on_handoff=seen)])',
      "handoff:app/bot.py:x log",
    ],
    [
      "a helper's import",
      `from yaml import «safe_load|load» as load\ndef read(): load()\ndef a(): read()\n${bot("a")}`,
      "a read",
    ],
    [
      "an override that is gone",
      `class Base:\n    def check(self): pass\nclass Strict(Base):\n    «def check(self): fail()|pass»\ndef a(): Strict().check()\n${bot("a")}`,
      "a check",
    ],
  ])("%s", async (_, text, expected) => {
    const { rows, reaching } = await scopeOfBot(...versionsOf(text));
    expect([rows, reaching.map(({ tool, changed }) => `${tool} ${changed[0]?.replace(/.*\./, "")}`)]).toEqual([
      [],
      [expected],
    ]);
  });

  test("a decorator, but not on to its other functions", async () => {
    const text = `def logged(f):\n    return lambda: f()\n@logged\ndef a(): pass\n@logged\ndef b(): return «1|2»\n${bot("a")}`;
    expect(await scopeOfBot(...versionsOf(text))).toMatchObject({ status: "compared", reaching: [] });
  });
});
