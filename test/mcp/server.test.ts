import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { afterAll, expect, test } from "vitest";
import { COMMAND, diffreach } from "../support/command.ts";
import { repoWith, scratchDir } from "../support/repo.ts";

const agent = (tools: string) =>
  `from agents import Agent\ndef refund(): pass\nhelper = Agent(name="helper", tools=[${tools}])\n`;

const BASE = {
  "app/main.py": agent(""),
  "store.cpp": "void grow() {\n  abort();\n}\nvoid put() { grow(); }\nvoid idle() {\n  abort();\n}\n",
  "api.cpp": "void put();\nvoid handle() {\n}\nvoid twice(int) {}\nvoid twice(char*) {}\n",
  "many.py": `def hub(): pass\n${Array.from({ length: 900 }, (_, i) => `def user${i}(): hub()\n`).join("")}`,
  "top.fpp": `port P
passive component C {
  output port out: P
  sync input port inn: P
}
instance a: C base id 1
instance b: C base id 2
topology T {
  instance a
  instance b
  connections G { a.out -> b.inn }
}
`,
};
const HEAD = { ...BASE, "app/main.py": agent("refund"), "api.cpp": BASE["api.cpp"].replace("{\n", "{\n  put();\n") };
const repo = repoWith(BASE, HEAD);
const change = { base: repo.git("rev-parse", "HEAD~1"), head: repo.git("rev-parse", "HEAD") };

async function connect(folder: string) {
  const client = new Client({ name: "test", version: "1" });
  await client.connect(
    new StdioClientTransport({ command: process.execPath, args: [COMMAND, "mcp", "--repo", folder] }),
  );
  return client;
}

const client = await connect(repo.dir);
afterAll(() => client.close());

async function call(name: string, args: object, to = client) {
  const { content, isError } = await to.callTool({ name, arguments: args });
  return `${isError ? "ERROR " : ""}${content[0].text}`;
}

test("lists read-only tools with their arguments", async () => {
  const { tools } = await client.listTools();
  expect(tools.map(({ name }) => name)).toEqual(
    expect.arrayContaining(["classify", "impact", "callers", "callees", "reach", "topology", "scope"]),
  );
  expect(tools.filter(({ annotations }) => !annotations.readOnlyHint)).toEqual([]);
  expect(tools.find(({ name }) => name === "reach").inputSchema.required).toEqual(["from", "to"]);
});

test("answers calls that arrive together, each as the command would", async () => {
  const range = ["--base", change.base];
  const questions = [
    [
      "classify",
      { ...change, findings: [{ path: "store.cpp", line: 2 }] },
      [...range, "--at", "store.cpp:2"],
      "new-call",
    ],
    ["impact", change, range, "grow"],
    ["callers", { symbol: "grow", maxHops: 2 }, ["grow", "--max-hops", "2"], "handle"],
    ["callees", { symbol: "api.cpp:3" }, ["api.cpp:3"], "put"],
    ["reach", { from: "handle", to: "grow" }, ["handle", "grow"], "in 2 hops"],
    ["topology", {}, [], "a.out -> b.inn"],
    ["scope", change, range, "refund"],
  ];
  const answers = await Promise.all(questions.map(([name, args]) => call(name, args)));
  for (const [i, [name, , flags, expected]] of questions.entries()) {
    expect(answers[i]).toContain(expected);
    expect(answers[i]).toBe(diffreach(repo.dir, [name, ...flags]).stdout.trimEnd());
  }
});

test("classifies an analyser's own output", async () => {
  const report = "store.cpp:2:3: warning: aborts [abort]\nstore.cpp:6:3: warning: aborts [abort]\n";
  expect(await call("classify", { ...change, report })).toMatch(/^1 introduced, 1 preexisting/);
});

test("gives a long answer in bounded pages that add up to the whole", async () => {
  const pages = [];
  for (let offset = 0; offset >= 0; ) {
    const page = await call("callers", { symbol: "hub", offset });
    expect(page.length).toBeLessThan(12_500);
    offset = Number(/Call again with offset (\d+)/.exec(page)?.[1] ?? -1);
    pages.push(page);
  }
  expect(pages.length).toBeGreaterThan(1);
  expect(pages.join("\n").match(/many\.user\d+/g)).toHaveLength(900);
  expect(await call("callers", { symbol: "hub", offset: 5000 })).toBe("The answer has only 901 lines.");
});

test("later pages continue the first, though a commit comes between them", async () => {
  const moving = repoWith(BASE);
  const own = await connect(moving.dir);
  await call("callers", { symbol: "hub" }, own);
  moving.commit({ "many.py": "def hub(): pass\n" });
  expect(await call("callers", { symbol: "hub", offset: 900 }, own)).toContain("many.user899");
  expect(await call("callers", { symbol: "hub" }, own)).toContain("no callers");
  await own.close();
});

test("says when an answer is partial, and names the argument that lifts the limit", async () => {
  expect(await call("callers", { symbol: "grow", maxHops: 1 })).toMatch(/This answer is partial.*`maxHops`/s);
});

test.each([
  ["callers", { symbol: "grwo" }, /no symbol is named grwo.*\n.+/],
  ["callers", { symbol: "twice" }, /ambiguous.*`allMatches`.*api\.cpp:5/s],
  ["callers", { symbol: "grow", depth: 2 }, /depth/],
  ["impact", { base: "nowhere" }, /nowhere.*\n.+/],
  ["classify", change, /no findings were given\nPass `findings`/],
  ["classify", { ...change, report: "ruff: command not found" }, /report/],
])("%s %j is a tool error with its remedy, and the server carries on", async (name, args, expected) => {
  const text = await call(name, args);
  expect(text).toMatch(/^ERROR /);
  expect(text).toMatch(expected);
  expect(await call("callers", { symbol: "grow" })).toContain("put");
});

test("sees commits and edits made while it runs", async () => {
  const moving = repoWith(BASE);
  const own = await connect(moving.dir);
  const edit = { base: "HEAD", worktree: true, findings: [{ path: "store.cpp", line: 2 }] };
  expect(await call("classify", edit, own)).toMatch(/^0 introduced/);
  moving.write(HEAD);
  expect(await call("classify", edit, own)).toMatch(/^1 introduced/);
  expect(await call("callers", { symbol: "put" }, own)).toContain("no callers");
  moving.commit(HEAD);
  expect(await call("callers", { symbol: "put" }, own)).toContain("handle");
  await own.close();
});

test("a folder that is no repository is explained to the agent", async () => {
  const lost = await connect(scratchDir());
  expect(await call("topology", {}, lost)).toMatch(/^ERROR .*repository.*\n.*--repo/);
  await lost.close();
});

test("answers what it has read, and then exits, when its input ends", () => {
  const request = { jsonrpc: "2.0", id: 1, method: "tools/call", params: { name: "topology", arguments: {} } };
  const { status, stdout, stderr } = diffreach(repo.dir, ["mcp"], { input: `${JSON.stringify(request)}\n` });
  expect({ status, stderr }).toEqual({ status: 0, stderr: "" });
  expect(JSON.parse(stdout).result.content[0].text).toContain("topology T");
});
