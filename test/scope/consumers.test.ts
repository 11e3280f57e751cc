// In each case `app` has the changed tool and an agent of its own, and `server.py` may hand that tool to `lib`.
import { describe, test } from "vitest";
import type { Files } from "../support/repo.ts";
import { agent, application, check, packages, tool } from "./support.ts";

const ADK = "from google.adk.agents import Agent\n";
const TAKES_TOOLS = `${ADK}class Builder:\n    def build(self, tools):\n        return Agent(name="made", tools=tools)\n`;
const READS_GLOBAL = `${ADK}TOOLS = []\ndef register(tool):\n    TOOLS.append(tool)\nclass Builder:\n    def build(self):\n        return Agent(name="made", tools=TOOLS)\n`;
const FIXED = `${ADK}${tool(1, "own")}MODEL = "a"\nfixed = Agent(name="made", model=MODEL, tools=[own])\ndef run(prompt):\n    return prompt\n`;
const SEARCH = "from app.tools import search\n";

function checkServer(factory: string, server: string, limits: string[], more: Files = {}) {
  return check(
    { ...application("app"), ...packages("lib"), "lib/factory.py": factory, "server.py": server, ...more },
    { "app/tools.py": tool(2) },
    { status: limits.length > 0 ? "partial" : "compared", scopes: ["app"], limits },
  );
}
const CONSUMER = ["consumer server.py"];

describe("a consumer builds through", () => {
  test("a wrapper class", () =>
    checkServer(TAKES_TOOLS, `${SEARCH}from lib.factory import Builder\nBuilder().build([search])\n`, CONSUMER));

  test("a static method", () =>
    checkServer(
      TAKES_TOOLS.replace("    def build(self, ", "    @staticmethod\n    def build("),
      `${SEARCH}from lib import factory\nfactory.Builder.build([search])\n`,
      CONSUMER,
    ));

  test("a chain of functions", () =>
    checkServer(
      `${ADK}def inner(tools):\n    return Agent(name="made", tools=tools)\ndef outer(tools):\n    return inner(tools)\n`,
      `${SEARCH}from lib.factory import outer\nouter([search])\n`,
      CONSUMER,
    ));

  test("a subclass", () =>
    checkServer(
      `${ADK}class Special(Agent):\n    pass\n`,
      `${SEARCH}from lib.factory import Special\nSpecial(extra=search)\n`,
      CONSUMER,
    ));
});

describe("a consumer gets the tool through", () => {
  const builds = (imports: string, tools: string) =>
    `${imports}\nfrom lib.factory import Builder\nBuilder().build(${tools})\n`;

  test("a package", () =>
    checkServer(TAKES_TOOLS, builds("from app import search", "[search]"), CONSUMER, { "app/__init__.py": SEARCH }));
  test("a list", () =>
    checkServer(TAKES_TOOLS, builds("from app.lists import ALL", "ALL"), CONSUMER, {
      "app/lists.py": `${SEARCH}ALL = [search]\n`,
    }));
  test("an agent file", () => checkServer(TAKES_TOOLS, builds("from app.agent import search", "[search]"), CONSUMER));
});

describe("a consumer feeds the builder by", () => {
  test.each([
    "factory.register(search)",
    "factory.TOOLS = [search]",
    'setattr(factory, "TOOLS", [search])',
    "factory.TOOLS[:] = [search]",
  ])("%s", (statement) => checkServer(READS_GLOBAL, `${SEARCH}from lib import factory\n${statement}\n`, CONSUMER));

  test("a settings object", () =>
    checkServer(
      `${ADK}from lib.config import config\nclass Builder:\n    def build(self):\n        return Agent(name="made", tools=config.extra)\n`,
      `${SEARCH}import lib.factory\nfrom lib.config import config\nconfig.extra = [search]\n`,
      CONSUMER,
      { "lib/config.py": "class Config:\n    extra = []\nconfig = Config()\n" },
    ));
});

describe("a module that rewires an agent with fixed tools is named", () => {
  test.each([
    "fixed.tools[:] = [search]",
    "handle = fixed.tools\nhandle.append(search)",
    'handle = getattr(fixed, "tools")\nhandle += [search]',
    'setattr(fixed, "tools", [search])',
    "del fixed.tools[0]",
    "fixed.tools.clear()",
  ])("%s", (statement) =>
    checkServer(FIXED, `${SEARCH}from lib.factory import fixed\n${statement}\n`, ["outside-agent server.py"]),
  );

  test("when it has the agent at second hand", () =>
    checkServer(FIXED, `${SEARCH}from lib.shelf import fixed\nfixed.tools.append(search)\n`, CONSUMER, {
      "lib/shelf.py": "from lib.factory import fixed\n",
    }));
});

describe("a consumer in a compared scope", () => {
  const use = `${SEARCH}from lib.factory import Builder\nBuilder().build([search])\n`;

  test("is named when that is another scope", () =>
    check(
      {
        ...application("app"),
        ...application("other"),
        ...packages("lib"),
        "lib/factory.py": TAKES_TOOLS,
        "other/use.py": use,
      },
      { "app/tools.py": tool(2), "other/tools.py": tool(2) },
      { status: "partial", scopes: ["app", "other"], limits: ["consumer other/use.py"] },
    ));

  test("is not named when the change and the builder are there too", () =>
    check(
      { ...application("app"), "app/factory.py": TAKES_TOOLS, "app/use.py": use.replace("lib.", "app.") },
      { "app/tools.py": tool(2) },
      { scopes: ["app"], limits: [], rows: ["bot search changed", "made search changed"] },
    ));
});

describe("no consumer", () => {
  test("only returns an agent", () =>
    checkServer(TAKES_TOOLS, "import lib.factory\nfrom app.agent import root\ndef current():\n    return root\n", []));

  test("only calls main", () =>
    checkServer(`${TAKES_TOOLS}def main():\n    pass\n`, `${SEARCH}from lib.factory import main\nmain()\n`, []));

  test("only passes arguments and settings to a builder with fixed tools", () =>
    checkServer(FIXED, `${SEARCH}from lib import factory\nfactory.MODEL = "b"\nfactory.run(search("x"))\n`, []));

  test("only feeds a module whose own objects have handoffs", () =>
    checkServer(
      "import agents\nclass Trace:\n    def __init__(self):\n        self.handoffs = []\ndef note(trace: Trace, name):\n    trace.handoffs.append(name)\n",
      `${SEARCH}from lib.factory import Trace, note\nnote(Trace(), search)\n`,
      [],
    ));

  test("only reads an agent's tools", () =>
    checkServer(FIXED, `${SEARCH}from lib.factory import fixed\nhandle = fixed.tools\nprint(len(handle))\n`, []));

  test("only imports a package on the way to something else", () =>
    check(
      {
        "app/__init__.py": tool(),
        "app/agent.py": agent("from app import search"),
        "app/other.py": "X = 1\n",
        ...packages("lib"),
        "lib/factory.py": TAKES_TOOLS,
        "server.py": "from app.other import X\nfrom lib.factory import Builder\nBuilder().build(X)\n",
      },
      { "app/__init__.py": tool(2) },
      { status: "compared", scopes: ["app"] },
    ));
});
