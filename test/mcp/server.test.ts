import { join } from "node:path";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";
import { afterAll, expect, test } from "vitest";
import { COMMAND, diffreach } from "../support/command.ts";
import { repoWith, scratchDir } from "../support/repo.ts";

const agent = (tools: string) =>
  `from agents import Agent\ndef refund(): pass\nhelper = Agent(name="helper", tools=[${tools}])\n`;

const BASE = {
  "app/main.py": agent(""),
  "store.cpp": "void grow() {\n  abort();\n}\nvoid put() { grow(); }\nvoid idle() {\n  abort();\n}\n",
  "api.cpp": "void put();\nvoid handle() {\n}\nvoid twice(int) {}\nvoid twice(char*) {}\n",
  "run.py": "import sys\ncode = sys.argv[1]\neval(code)\n",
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

async function connect(folder: string, options = {}) {
  const client = new Client({ name: "test", version: "1" }, options);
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

test("lists tools with their arguments, and says which can create files", async () => {
  const { tools } = await client.listTools();
  expect(tools.map(({ name }) => name)).toEqual(
    expect.arrayContaining(["classify", "impact", "callers", "callees", "reach", "topology", "scope"]),
  );
  expect(tools.filter(({ annotations }) => !annotations.readOnlyHint).map(({ name }) => name)).toEqual([
    "bundle",
    "gate",
  ]);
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
    ["trace", { place: "run.py:3" }, ["run.py:3"], "[process]"],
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

async function structured(name: string, args: object) {
  return (await client.callTool({ name, arguments: args })).structuredContent;
}

const IDLE = { path: "store.cpp", line: 6, message: "It aborts." };
const CAUSED = { ...IDLE, cause: { path: "api.cpp", line: 3 } };

test("classify takes a finding as a reviewer writes it for the gate", async () => {
  const finding = { ...CAUSED, category: "correctness", repro: "Call it twice.", evidence: ["It has no guard."] };
  const { findings } = await structured("classify", { ...change, findings: [finding] });
  expect(findings).toMatchObject([{ reason: "trace", tag: "must fix" }]);
});

test("the structured result is the command's JSON, and counts what is cut from it", async () => {
  const { stdout } = diffreach(repo.dir, ["classify", "--base", change.base, "--format", "json"], {
    input: JSON.stringify(CAUSED),
  });
  const result = await structured("classify", { ...change, findings: [CAUSED] });
  expect(result).toEqual(JSON.parse(stdout));
  expect(result.findings).toMatchObject([{ reason: "trace", tag: "must fix" }]);

  const [cut, whole] = [
    await structured("callers", { symbol: "hub" }),
    await structured("callers", { symbol: "hub", uncut: true }),
  ];
  const [[name, count]] = Object.entries(cut.omitted);
  expect([cut[name].length + count, whole[name].length, whole.omitted]).toEqual([900, 900, undefined]);
});

test("classify gives the origin of a finding that does not block, if asked", async () => {
  const ask = (origins: boolean) =>
    structured("classify", { ...change, findings: [{ path: "run.py", line: 3 }], origins });
  expect((await ask(true)).findings).toMatchObject([{ verdict: "preexisting", origin: { kind: "process" } }]);
  expect((await ask(false)).findings[0].origin).toBeUndefined();
});

test.each([
  ["classify", ["at", "output"]],
  ["bundle", ["format"]],
  ["gate", ["at"]],
  ["trace", ["format"]],
])("%s has every flag of the command that does not concern the process", async (tool, others) => {
  const flags = [...diffreach(repo.dir, [tool, "--help"]).stdout.matchAll(/^ {2}--(?:no-)?([a-z-]+)/gm)];
  const names = flags.map(([, flag]) => flag.replace(/-./g, (part) => part[1].toUpperCase()));
  const { properties } = (await client.listTools()).tools.find(({ name }) => name === tool).inputSchema;
  expect(names.filter((name) => !(name in properties))).toEqual([...others, "repo", "index", "workers"]);
});

test("classify accepts a finding by its key, and obeys a baseline, a scope and a choice of effects", async () => {
  const ask = (more: object) =>
    structured("classify", { ...change, findings: [CAUSED], failOn: ["must-fix"], ...more });
  const { failed, findings } = await ask({});
  expect(failed).toBe(true);
  expect(await ask({ accept: { [findings[0].key]: "It cannot happen." } })).toMatchObject({
    failed: false,
    findings: [{ verdict: "introduced", accepted: { reason: "It cannot happen.", by: "flag" } }],
  });
  expect(await ask({ blockOn: ["written"] })).toMatchObject({ failed: false });
  expect(await ask({ scope: ["app"] })).toMatchObject({ findings: [], outOfScope: 1 });
  expect(await ask({ findings: [IDLE], baseline: [] })).toMatchObject({ findings: [{ reason: "not-in-baseline" }] });
});

test("a review goes from bundle to gate, and on to a second round", async () => {
  const [first, second, save] = ["first", "second", "result.json"].map((name) => join(scratchDir(), name));
  expect(await call("bundle", { ...change, out: first })).toMatch(/^READY/);
  expect(await structured("bundle", { check: first })).toMatchObject({ status: "ready" });
  const review = { bundle: first, findings: [{ ...CAUSED, repro: "Call handle." }], save };
  expect(await call("gate", review)).toMatch(/DO NOT APPROVE.*repro: Call handle\./s);
  expect(await call("gate", review)).toMatch(/^ERROR cannot save/);

  expect(await call("bundle", { ...change, out: second, prior: [save] })).toContain("P1  medium  store.cpp:6");
  const record = { head: change.head, rechecks: [{ id: "P1", status: "withdrawn", evidence: "Nothing calls it." }] };
  expect(await structured("gate", { bundle: second, findings: [] })).toMatchObject({ status: "INCOMPLETE" });
  expect(await call("gate", { bundle: second, findings: [], record, format: "markdown" })).toContain("**APPROVE**");
});

test.each([
  ["an earlier protocol", {}],
  ["the current protocol", { versionNegotiation: { mode: { pin: "2026-07-28" } } }],
])("in %s, indexing reports progress, and stops when it is cancelled", async (_, options) => {
  const text = (i: number) => `def f${i}():\n${"    print(1, 2, 3)\n".repeat(150)}`;
  const large = repoWith(Object.fromEntries(Array.from({ length: 300 }, (_, i) => [`m${i}.py`, text(i)])));
  const own = await connect(large.dir, options);
  const [controller, heard] = [new AbortController(), []];
  const ask = (more: object) => own.callTool({ name: "callers", arguments: { symbol: "f1" } }, more);
  await expect(ask({ signal: controller.signal, onprogress: () => controller.abort() })).rejects.toThrow();
  // This waits for the first call. Had that run to its end, the next would have nothing to index.
  await call("bundle", {}, own);
  const { content } = await ask({ onprogress: ({ message }) => heard.push(message) });
  expect(content[0].text).toContain("no callers");
  await own.close();
  expect(heard.filter((message) => /^\w+ \d+ of \d+ files$/.test(message)).length).toBeGreaterThan(0);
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
  expect(await call("scope", { ...change, maxAgentBytes: 1 })).toMatch(/This answer is partial.*`maxAgentBytes`/s);
});

test.each([
  ["callers", { symbol: "grwo" }, /no symbol is named grwo.*\n.+/],
  ["callers", { symbol: "twice" }, /ambiguous.*`allMatches`.*api\.cpp:5/s],
  ["callers", { symbol: "grow", depth: 2 }, /depth/],
  ["impact", { base: "nowhere" }, /nowhere.*\n.+/],
  ["classify", { ...change, files: ["-"] }, /Standard input carries the protocol/],
  ["gate", { ...change, findings: [], record: { chekcs: [] } }, /record: chekcs is not a known field/],
  ["bundle", change, /name one folder/],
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
