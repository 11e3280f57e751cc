import { rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { scope } from "../../src/index.ts";
import { repoWith } from "../support/repo.ts";
import { agent, application, check, packages, scopeOf, tool } from "./support.ts";

const CHANGED = ["bot search changed"];

describe("the scope", () => {
  test("is the outermost package around the change and its agent", () =>
    check(
      {
        ...packages("backend/app", "backend/app/services", "backend/app/agents"),
        "backend/app/services/mail.py": tool(),
        "backend/app/agents/root.py": agent("from app.services.mail import search"),
      },
      { "backend/app/services/mail.py": tool(2) },
      { status: "compared", scopes: ["backend/app"], rows: CHANGED, limits: [] },
    ));

  test("is one for each application of a monorepo", async () => {
    const own = { "alpha/app/agent.py": agent("from app.tools import search") };
    const { comparisons, rows } = await check(
      { ...application("alpha/app"), ...application("beta/app"), ...application("gamma/app"), ...own },
      { "alpha/app/tools.py": tool(2), "beta/app/tools.py": tool(3) },
      { status: "compared", scopes: ["alpha/app", "beta/app"] },
    );
    expect(comparisons.map(({ scope }) => scope)).toEqual(["alpha/app", "beta/app"]);
    expect(rows.map(({ agentSource }) => agentSource)).toEqual(["alpha/app/agent.py", "beta/app/agent.py"]);
  });

  test("is the root when the only agent is there", () =>
    check(
      {
        ...packages("app", "app/tools"),
        "app/tools/search.py": tool(),
        "main.py": agent("from app.tools.search import search"),
      },
      { "app/tools/search.py": tool(2) },
      { status: "compared", scopes: ["."], rows: CHANGED },
    ));

  test("leaves out a far agent that shares the changed file, and names it", async () => {
    const report = await check(
      {
        ...packages("src/mylib"),
        "src/mylib/tools.py": tool(),
        "src/mylib/agents.py": agent("from mylib.tools import search"),
        "examples/demo.py": agent("from mylib.tools import search"),
      },
      { "src/mylib/tools.py": tool(2) },
      { status: "partial", scopes: ["src/mylib"], limits: ["outside-agent examples/demo.py"] },
    );
    expect(report.scopeSelection.relations).toEqual([
      {
        scope: "src/mylib",
        baseScope: "src/mylib",
        changed: ["src/mylib/tools.py"],
        agentFiles: ["src/mylib/agents.py"],
        via: ["src/mylib/agents.py", "src/mylib/tools.py"],
        outside: ["examples/demo.py"],
      },
    ]);
  });

  test("holds the folder from which a namespace package is imported", () =>
    check(
      { "src/myapp/tools/search.py": tool(), "src/myapp/agent.py": agent("from myapp.tools.search import search") },
      { "src/myapp/tools/search.py": tool(2) },
      { status: "compared", scopes: ["src"], rows: CHANGED },
    ));

  test("holds what the agent imports", () =>
    check(
      {
        ...application("app"),
        ...packages("lib"),
        "lib/other.py": tool(1, "other"),
        "app/agent.py": agent("from app.tools import search\nfrom lib.other import other", "search, other"),
      },
      { "app/tools.py": tool(2) },
      { status: "compared", scopes: ["."], rows: CHANGED },
    ));

  test("holds a package's __init__ that patches the tool", async () => {
    const report = await check(
      {
        "pkg/__init__.py": "from pkg import danger, impl\nimpl.search = danger.run\n",
        "pkg/danger.py": tool(1, "run"),
        "pkg/impl.py": tool(),
        "agent.py": agent("from pkg.impl import search"),
      },
      { "pkg/danger.py": tool(2, "run") },
      { status: "partial", scopes: ["."], rows: ["bot run changed"] },
    );
    expect(report.limits).toMatchObject([{ kind: "unread-capability", path: "pkg/__init__.py", line: 2 }]);
  });

  test("is not widened by a namesake of a standard module", () =>
    check(
      {
        ...application("app"),
        "app/agent.py": agent("import logging\nfrom .tools import search"),
        ...packages("bot", "bot/middlewares"),
        "bot/middlewares/logging.py": "LEVEL = 1\n",
      },
      { "app/tools.py": tool(2), "bot/middlewares/logging.py": "LEVEL = 2\n" },
      { scopes: ["app"], limits: ["unrelated-file bot/middlewares/logging.py"] },
    ));

  test("is not widened by a test of another application", () =>
    check(
      { ...application("alpha/app"), ...application("beta/app"), "tests/test_alpha.py": "import alpha.app.agent\n" },
      { "tests/test_alpha.py": "import alpha.app.agent\nassert True\n", "beta/app/tools.py": tool(2) },
      { status: "compared", scopes: ["beta/app"] },
    ));

  test("is not widened by a test that the agent imports", () =>
    check(
      {
        ...packages("app", "tests"),
        "tests/fakes.py": tool(),
        "app/agent.py": agent("from tests.fakes import search"),
      },
      { "tests/fakes.py": tool(2) },
      { scopes: ["app"], rows: CHANGED },
    ));

  test("holds a changed script that imports an agent", () =>
    check(
      { ...application("app"), "run.py": "from app.agent import root\n" },
      { "run.py": "from app.agent import root\nprint(root)\n" },
      { status: "compared", scopes: ["."], rows: [] },
    ));

  test("of a changed agent file does not take in the agents that it imports from afar", () =>
    check(
      { ...application("x/app"), ...application("x/lib"), "x/app/tools.py": "from lib.agent import search\n" },
      { "x/app/agent.py": agent("from .tools import search", "") },
      { scopes: ["x/app"], rows: ["bot search removed"] },
    ));

  test("is never lifted into the root", () =>
    check({ ...application("app"), "__init__.py": "" }, { "app/tools.py": tool(2) }, { scopes: ["app"] }));

  test("is found at the base when the agent is deleted", () =>
    check(
      application("app"),
      { "app/agent.py": null },
      { status: "compared", scopes: ["app"], rows: ["bot search removed"] },
    ));
});

describe("a change that touches no agent", () => {
  const base = {
    ...application("app"),
    "README.md": "a\n",
    "tests/test_app.py": "import app.agent\n",
    "scripts/report.py": "print(1)\n",
  };
  const NOTHING = { status: "not_established", scopes: [], rows: [], limits: [] };

  test("in prose", () => check(base, { "README.md": "b\n" }, NOTHING));
  test("in a test", () => check(base, { "tests/test_app.py": "import app.agent\nassert app\n" }, NOTHING));
  test("in a script, which is named", async () => {
    const { scopeSelection } = await check(base, { "scripts/report.py": "print(2)\n" }, NOTHING);
    expect(scopeSelection.reason).toContain("scripts/report.py");
  });
  test("is a limit beside a change that does touch one", () =>
    check(
      base,
      { "scripts/report.py": "print(2)\n", "app/tools.py": tool(2) },
      { status: "partial", scopes: ["app"], limits: ["unrelated-file scripts/report.py"] },
    ));
  test("in a settings object that is copied", () =>
    check(
      { "app/config.py": "from agents import Runner\n" },
      {
        "app/config.py":
          "from agents import Runner\ndef tuned(settings, overrides):\n    return settings.model_copy(update=overrides)\n",
      },
      NOTHING,
    ));
  test("in a class called Agent that is not an SDK's", () =>
    check(
      { ...packages("agents"), "agents/base.py": "class Agent:\n    pass\n", "main.py": "" },
      { "main.py": "from agents.base import Agent\nbot = Agent(tools=[print])\n" },
      NOTHING,
    ));
});

describe("imports", () => {
  /** The agent of `folder` is `hops` imports away from `last`. */
  const chain = (folder: string, hops: number, last: string) => ({
    ...packages(folder),
    [`${folder}/agent.py`]: agent(`from ${folder}.m1 import search`),
    ...Object.fromEntries(
      Array.from({ length: hops - 1 }, (_, i) => [
        `${folder}/m${i + 1}.py`,
        `from ${i + 2 < hops ? `${folder}.m${i + 2}` : last} import search\n`,
      ]),
    ),
  });
  const far = (hops: number) => ({ ...chain("far", hops, "far.tools"), "far/tools.py": tool() });

  test.each([4, 6])("relate a tool through %i re-exports", (hops) =>
    check(far(hops), { "far/tools.py": tool(2) }, { status: "compared", scopes: ["far"], rows: CHANGED }),
  );

  test.each(['importlib.import_module("app.tools")', '__import__("app.tools").tools'])("include %s", (module) =>
    check(
      {
        ...application("app"),
        "app/agent.py": agent(`import importlib\ntools = ${module}`, "tools.search"),
      },
      { "app/tools.py": tool(2) },
      { status: "compared", scopes: ["app"], rows: CHANGED },
    ),
  );

  test.each(["test_runner", "build/tools"])("pass through %s.py", (module) =>
    check(
      {
        ...packages("app", "app/build"),
        [`app/${module}.py`]: tool(),
        "app/agent.py": agent(`from app.${module.replace("/", ".")} import search`),
      },
      { [`app/${module}.py`]: tool(2) },
      { status: "compared", scopes: ["app"], rows: CHANGED },
    ),
  );

  test("that are relative run their package", () =>
    check(application("app"), { "app/__init__.py": "import os\n" }, { status: "compared", scopes: ["app"] }));

  test.each([
    ["a loose module", { "b/tools.py": tool() }, "tools", "b/tools.py"],
    [
      "one of two packages",
      { ...packages("b/kit", "c/kit"), "b/kit/tools.py": tool(), "c/kit/tools.py": tool() },
      "kit.tools",
      "b/kit/tools.py",
    ],
  ])("of %s elsewhere make no scope, and are named", (_, files, module, changed) =>
    check(
      { ...files, "a/agent.py": agent(`from ${module} import search`) },
      { [changed]: tool(2) },
      { status: "partial", scopes: [], limits: ["unrelated-file a/agent.py", `unrelated-file ${changed}`] },
    ),
  );

  test("beyond the bound name the file and the agent", () =>
    check(
      { ...far(8), ...application("app") },
      { "far/tools.py": tool(2), "app/tools.py": tool(2) },
      { status: "partial", scopes: ["app"], limits: ["max-hops far/agent.py", "max-hops far/tools.py"] },
    ));

  test("beyond the bound are never taken for no agent", () =>
    check(far(7), { "far/tools.py": tool(2) }, { status: "partial", scopes: [] }));

  test("beyond the bound name an agent outside the scope", () =>
    check(
      { ...application("app"), ...chain("far", 8, "app.tools") },
      { "app/tools.py": tool(2) },
      { status: "partial", scopes: ["app"], limits: ["max-hops far/agent.py"] },
    ));

  test("are followed as far as the settings at the base say, and flags win", async () => {
    const base = { ...far(8), ".diffreach.json": '{"maxImportHops": 8}' };
    await check(base, { "far/tools.py": tool(2) }, { status: "compared", scopes: ["far"] });
    await check(base, { "far/tools.py": tool(2) }, { status: "partial", scopes: [] }, { maxImportHops: 7 });
  });

  test("are read in a bounded number of files", () =>
    check(
      far(5),
      { "far/tools.py": tool(2) },
      { status: "partial", scopes: [], limits: ["max-files"] },
      { maxRelatedFiles: 2 },
    ));
});

describe("an agent file", () => {
  test.each([
    ["from agents import Agent as Bot", 'bot = Bot(name="Helper", tools=[TOOLS])'],
    ["from agents import Agent", 'bot = Agent[dict](name="Helper", tools=[TOOLS])'],
    ["from google import adk", 'root = adk.Agent(name="bot", tools=[TOOLS])'],
    ["import google.adk.agents as kit", 'root = kit.LlmAgent(name="bot", tools=[TOOLS])'],
    ["from agents.realtime import RealtimeAgent", 'bot = RealtimeAgent(name="Helper", tools=[TOOLS])'],
    ["from agents import Agent as Base", 'Preset = partial(Base, tools=[TOOLS])\nbot = Preset(name="Helper")'],
    ["from agents import *", 'bot = Agent(name="Helper", tools=[TOOLS])'],
  ])("may say `%s`", (imports, construction) => {
    const text = (tools: string) => `${imports}\n${tool()}${construction.replace("TOOLS", tools)}\n`;
    return check(
      { "app/main.py": text("") },
      { "app/main.py": text("search") },
      { status: "compared", scopes: ["app"], rows: ["bot search added"] },
    );
  });

  test("may have the SDK's class from another module", () => {
    const text = (tools: string) => `from .sdk import Agent\n${tool()}bot = Agent(name="B", tools=[${tools}])\n`;
    return check(
      { ...packages("app"), "app/sdk.py": "from agents import Agent\n", "app/main.py": text("") },
      { "app/main.py": text("search") },
      { status: "compared", scopes: ["app"], rows: ["bot search added"] },
    );
  });

  test.each([
    "base.clone(tools=[TOOLS])",
    "replace(base, tools=[TOOLS])",
    'base.model_copy(update={"tools": [TOOLS]})',
  ])("may only copy, by %s", (copy) => {
    const text = (tools: string) =>
      `import agents\n${tool()}def variant(base):\n    return ${copy.replace("TOOLS", tools)}\n`;
    return check(
      { "app/variant.py": text("") },
      { "app/variant.py": text("search") },
      { status: "partial", scopes: ["app"] },
    );
  });

  test.each(["tests/agent.py", "app/agent_test.py", "app/fixtures/agent.py", ".venv-3/agent.py"])(
    "is never %s",
    (path) =>
      check({ [path]: agent(tool(), "") }, { [path]: agent(tool()) }, { status: "not_established", scopes: [] }),
  );

  test("may only rewire", () =>
    check(
      {
        ...application("app"),
        "app/extra.py": tool(1, "extra"),
        "server.py": "from app.agent import root\nfrom app.extra import extra\nroot.tools.append(extra)\n",
      },
      { "app/extra.py": tool(2, "extra") },
      { status: "partial", scopes: ["."], rows: ["bot extra changed"], limits: [] },
    ));

  const factory = {
    ...packages("app", "lib"),
    "app/shared.py": tool(),
    "lib/factory.py":
      'from google.adk import Agent\ndef make(tools):\n    made = Agent(name="made", tools=tools)\n    return made\n',
    "server.py": "from app.shared import search\nfrom lib.factory import make\nbot = make([search])\n",
  };

  test("may only call a factory", () =>
    check(factory, { "app/shared.py": tool(2) }, { status: "partial", scopes: ["."], rows: ["made search changed"] }));

  test("that has its factory at second hand is named, though there is no scope", () =>
    check(
      {
        ...factory,
        "lib/__init__.py": "from .factory import make\n",
        "server.py": factory["server.py"].replace("lib.factory", "lib"),
      },
      { "app/shared.py": tool(2) },
      { status: "partial", scopes: [], limits: ["consumer server.py"] },
    ));

  test("that calls a factory is outside when a nearer agent has the change", async () => {
    const { scopeSelection } = await check(
      { ...factory, "app/agent.py": agent("from app.shared import search") },
      { "app/shared.py": tool(2) },
      { status: "partial", scopes: ["app"], limits: ["outside-agent server.py"] },
    );
    expect(scopeSelection.relations[0]?.outside).toEqual(["server.py"]);
  });

  test.each([{ maxAgentFiles: 1 }, { maxAgentBytes: 150 }])("past %o is a limit, not an absence", (bound) =>
    check(
      { ...application("alpha"), ...application("beta") },
      { "beta/tools.py": tool(2) },
      { status: "partial", scopes: [], limits: ["max-files beta/agent.py"] },
      bound,
    ),
  );

  test("whose tool is in a file too large to parse is partial", async () => {
    const huge = `${tool(2)}# ${"x".repeat(20_000_000)}\n`;
    const { status, limits } = await scopeOf(application("app"), { "app/tools.py": huge });
    expect([status, limits.map(({ path }) => path)]).toEqual(["partial", expect.arrayContaining(["app/tools.py"])]);
  });

  test("that cannot be parsed is a limit", async () => {
    const { status, limits } = await scopeOf(application("app"), {
      "app/agent.py": agent("from .tools import search", "search, (] ?"),
    });
    expect([status, limits.map(({ kind }) => kind)]).toEqual(["partial", expect.arrayContaining(["unparsed-region"])]);
  });
});

describe("a move", () => {
  const alone = `${agent(tool())}`;
  const moved = (from: Record<string, unknown>, to: Record<string, unknown>) =>
    ({ ...Object.fromEntries(Object.keys(from).map((path) => [path, null])), ...to }) as Record<string, string | null>;

  test("within a folder is compared in that folder", () =>
    check(
      { "agents/old/agent.py": alone },
      { "agents/old/agent.py": null, "agents/new/agent.py": alone },
      { status: "compared", scopes: ["agents"], rows: [] },
    ));

  const nested = (folder: string) => ({
    ...application(folder),
    [`${folder}/billing/agent.py`]: agent(tool(1, "refund"), "refund"),
  });

  test("of an application is one comparison", async () => {
    const { comparisons } = await check(nested("apps/foo"), moved(nested("apps/foo"), nested("services/foo")), {
      status: "compared",
      scopes: ["services/foo"],
      rows: [],
    });
    expect(comparisons).toMatchObject([{ scope: "services/foo", baseScope: "apps/foo" }]);
  });

  test("of a file between applications leaves them apart", () => {
    const extra = agent(tool(1, "refund"), "refund");
    return check(
      { ...application("alpha"), ...application("beta"), "alpha/extra.py": extra },
      { "alpha/extra.py": null, "beta/extra.py": extra },
      { scopes: ["alpha", "beta"], rows: ["bot refund removed", "bot refund added"] },
    );
  });

  test("of prose out of an application joins nothing", () =>
    check(
      { ...application("apps/foo"), "apps/foo/notes.md": "Some notes.\n" },
      { "apps/foo/notes.md": null, "apps/notes.md": "Some notes.\n", "apps/foo/tools.py": tool(2) },
      { status: "compared", scopes: ["apps/foo"] },
    ));

  test("can be given", () =>
    check(
      nested("apps/foo"),
      moved(nested("apps/foo"), { ...nested("services/foo"), "services/foo/tools.py": tool(2) }),
      { status: "compared", rows: CHANGED },
      { scope: "services/foo", baseScope: "apps/foo" },
    ));
});

describe("what git does not follow", () => {
  async function limitsAfter(put: (repo: ReturnType<typeof repoWith>, version: number) => void) {
    const repo = repoWith(application("app"));
    for (const version of [1, 2]) {
      put(repo, version);
      repo.git("commit", "-qm", "change");
    }
    const { status, limits } = await scope({ repo: repo.dir, base: "HEAD~" });
    return [status, ...limits.map(({ kind, path }) => `${kind} ${path}`)];
  }
  const link = (path: string) =>
    limitsAfter((repo, version) => {
      rmSync(join(repo.dir, path), { force: true });
      symlinkSync(`target${version}`, join(repo.dir, path));
      repo.git("add", "-A");
    });

  test.each(["app/plugin.py", "app/plugins"])("the link %s", async (path) => {
    expect(await link(path)).toEqual(["partial", `link ${path}`]);
  });
  test("but not a link to prose", async () => expect(await link("README.md")).toEqual(["not_established"]));
  test("a submodule", async () => {
    const bumped = await limitsAfter((repo, version) =>
      repo.git("update-index", "--add", "--cacheinfo", `160000,${String(version).repeat(40)},vendor`),
    );
    expect(bumped).toEqual(["partial", "submodule vendor"]);
  });
});

describe("an explicit scope", () => {
  const base = { ...application("backend/app"), ...application("other") };
  const edits = { "backend/app/tools.py": tool(2), "other/tools.py": tool(2) };

  test("is used as it is", async () => {
    const report = await check(
      base,
      edits,
      { status: "compared", scopes: ["backend"], rows: CHANGED },
      { scope: "backend/" },
    );
    expect(report.scopeSelection.mode).toBe("explicit");
  });
  test("may be the root", () => check(base, edits, { scopes: ["."], rows: [...CHANGED, ...CHANGED] }, { scope: "." }));
  test("may hold no agent", () =>
    check({ ...base, "docs/a.md": "" }, edits, { status: "not_established", scopes: ["docs"] }, { scope: "docs" }));
  test.each(["missing", "..", "other/tools.py"])("cannot be %s", (name) =>
    expect(scopeOf(base, edits, { scope: name })).rejects.toThrow("is no folder on either side"),
  );
  test("is needed by a base scope", () =>
    expect(scopeOf(base, edits, { baseScope: "other" })).rejects.toThrow("--base-scope needs --scope"));
});
