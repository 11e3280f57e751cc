import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { topology } from "../../../src/index.ts";
import { diffreach } from "../../support/command.ts";
import { repoWith } from "../../support/repo.ts";
import { ALL_PATTERNS, SERVICES, SPECIAL_PORTS } from "./support.ts";

const expand = (files, options = {}) => topology({ repo: repoWith(files).dir, ...options });
const arrowsOf = ({ connections }) => connections.map(({ from, to }) => `${from} -> ${to}`);
const connectionsOf = async (files, name = "T") => arrowsOf((await expand(files, { names: [name] })).topologies[0]);

const NODES = `passive component Node { sync input port in: Go; output port out: Go; time get port time }
  instance a: Node base id 1; instance b: Node base id 2; instance c: Node base id 3\n`;

test("the setting `exclude` leaves a model unread, as it does for every other query", async () => {
  const { topologies } = await expand({
    ".diffreach.json": '{ "exclude": ["old"] }',
    "old/top.fpp": "topology Old {}\n",
    "top.fpp": "topology New {}\n",
  });
  expect(topologies.map(({ name }) => name)).toEqual(["New"]);
});

describe("patterns", () => {
  test("all seven find their ports by kind and type, and skip an instance that lacks one", async () => {
    const model = `passive component Full { ${SPECIAL_PORTS}; sync input port pingIn: Svc.Ping; output port pingOut: Svc.Ping }
      passive component Half { command recv port cmdIn; param get port get; sync input port pingIn: Svc.Ping }
      instance x: Full base id 1; instance half: Half base id 2
      topology T { instance x; instance half; instance hub\n${ALL_PATTERNS} }`;
    expect(await connectionsOf({ ...SERVICES, "m.fpp": model })).toEqual([
      ...["x.cmdReg -> hub.reg", "hub.cmd -> x.cmdIn", "x.cmdResp -> hub.status"],
      ...["x.log -> hub.log", "x.logText -> hub.text", "x.tlm -> hub.tlm", "x.time -> hub.time"],
      ...["x.prmGet -> hub.get", "x.prmSet -> hub.set", "hub.ping -> x.pingIn", "x.pingOut -> hub.pong"],
    ]);
  });

  test("a list limits the clients, and a written connection is not made twice", async () => {
    const model = `${NODES} topology T { instance a; instance b; instance c; instance hub
      connections G { a.time -> hub.time }; time connections instance hub { a, b } }`;
    expect(await connectionsOf({ ...SERVICES, "m.fpp": model })).toEqual(["a.time -> hub.time", "b.time -> hub.time"]);
  });

  test("an importer's pattern covers imported instances, but not the other way round", async () => {
    const files = {
      ...SERVICES,
      "m.fpp": `${NODES} topology Served { instance a; instance hub; time connections instance hub }
        topology Plain { instance b }
        topology T { import Served; instance c }
        topology U { instance Plain; instance hub; time connections instance hub }`,
    };
    expect(await connectionsOf(files, "T")).toEqual(["a.time -> hub.time"]);
    expect(await connectionsOf(files, "U")).toEqual(["b.time -> hub.time"]);
  });
});

describe("imports", () => {
  test("a private instance keeps its connections only if the importer lists it", async () => {
    const files = {
      "m.fpp": `${NODES} topology S { instance a; private instance b; connections G { a.out -> b.in } }
        topology T { import S }; topology U { import S; instance b }`,
    };
    expect(await connectionsOf(files, "T")).toEqual([]);
    expect(await connectionsOf(files, "U")).toEqual(["a.out -> b.in"]);
  });

  test("topology ports nest", async () => {
    const model = `${NODES} topology Inner { instance a; port start = a.in }
      topology Outer { instance Inner; port go = Inner.start }
      topology T { instance Outer; instance b; connections G { b.out -> Outer.go } }`;
    expect(await connectionsOf({ "m.fpp": model })).toEqual(["b.out -> a.in"]);
  });

  test("a topology has the connections of all that it imports, once each, even in a cycle", async () => {
    const imports = fc.array(fc.uniqueArray(fc.nat(3)), { minLength: 4, maxLength: 4 });
    const property = fc.asyncProperty(imports, async (lists) => {
      const definitions = lists.map(
        (list, i) =>
          `topology T${i} { instance a; ${list.map((j) => `import T${j};`).join("")} connections G { a.p${i} -> a.in } }`,
      );
      const reachable = new Set([0]);
      for (const i of reachable) for (const j of lists[i]) reachable.add(j);
      const found = await connectionsOf({ "m.fpp": NODES + definitions.join("\n") }, "T0");
      expect(found.sort()).toEqual([...reachable].sort().map((i) => `a.p${i} -> a.in`));
    });
    await fc.assert(property, { seed: 1, numRuns: 10 });
  });
});

describe("names", () => {
  test("are looked up from the innermost module, across files and includes", async () => {
    const files = {
      "a.fpp": `${NODES} module M { instance a: Node base id 4 }\nmodule N { include "sub/i.fppi" }`,
      "sub/i.fppi": "instance b: Node base id 5",
      "t.fpp": 'module M { topology T { instance a; instance b; instance N.b; include "sub/g.fppi" } }',
      "sub/g.fppi": "connections G { a.out -> b.in, b.out -> N.b.in }",
    };
    expect(await connectionsOf(files)).toEqual(["M.a.out -> b.in", "b.out -> N.b.in"]);
  });

  const timed = (port) => `passive component C { time get port ${port} }\ninstance x: C base id 1`;
  const served = "topology T { instance x; instance hub; time connections instance hub }";

  test("each deployment keeps to its own duplicates", async () => {
    const { topologies } = await expand({
      ...SERVICES,
      ...{
        "One/x.fpp": timed("one"),
        "One/Top/t.fpp": served,
        "docs/Two/x.fpp": timed("two"),
        "docs/Two/Top/t.fpp": served,
      },
    });
    expect(topologies.map(arrowsOf)).toEqual([["x.one -> hub.time"], ["x.two -> hub.time"]]);
  });

  test("a project's file overrides the framework's of the same name", async () => {
    const framework = { "lib/Fw/Cmd/Cmd.fpp": "", "lib/Sub/t.fpp": served, "lib/Sub/Config.fpp": timed("stock") };
    expect(await connectionsOf({ ...SERVICES, ...framework, "config/Config.fpp": timed("own") })).toEqual([
      "x.own -> hub.time",
    ]);
  });
});

test("what is broken or missing costs only itself, and is a limit", async () => {
  const { status, limits, topologies } = await expand({
    "m.fpp": `${NODES}topology T {
      instance a
      include "gone.fppi"
      include "loop.fppi"
      connections G {
        a.out -> -> a.in
        a.out -> ghost.in
      }
    }`,
    "loop.fppi": 'include "loop.fppi"',
  });
  expect(status).toBe("partial");
  expect(arrowsOf(topologies[0])).toEqual(["a.out -> ghost.in"]);
  expect(limits.map(({ kind, path, line }) => `${kind} ${path}:${line}`)).toEqual([
    "incomplete-model loop.fppi:1",
    "incomplete-model m.fpp:5",
    "unparsed-region m.fpp:8",
    "incomplete-model m.fpp:9",
  ]);
});

describe("the command", () => {
  const { dir } = repoWith({
    ...SERVICES,
    "m.fpp": `${NODES}topology T { instance a; instance hub\nconnections Loop { a.out -> a.in }\ntime connections instance hub }`,
  });
  const run = (...args) => diffreach(dir, ["topology", ...args]);

  test("prints each connection with the line that causes it", () => {
    expect(run().stdout.split("\n")).toEqual([
      "topology T  m.fpp:3  2 instances, 2 connections",
      "  connections Loop",
      "    a.out -> a.in  m.fpp:4",
      "  time connections",
      "    a.time -> hub.time  m.fpp:5",
      "",
    ]);
    expect(JSON.parse(run("--format", "json", "--no-patterns").stdout).topologies[0].connections).toMatchObject([
      { from: "a.out", to: "a.in", path: "m.fpp", line: 4, via: "connections Loop" },
    ]);
  });

  test("draws instances as boxes", () => {
    expect(run("--format", "mermaid").stdout).toContain('n0 -->|"time to time"| n1');
    expect(run("--format", "dot").stdout).toContain('n0 -> n0 [label="out to in"];');
  });

  test("names the topologies when asked for another", () => {
    expect(run("Nope")).toMatchObject({ status: 2, stderr: expect.stringContaining("Name one of: T.") });
  });
});

test("an absent topology is imported by either keyword, and holds its module's instances", async () => {
  const model = (keyword) => `passive component C { sync input port in: Go }
    module Core { instance own: C base id 1 }
    topology T { ${keyword} Core.Sub }`;
  for (const keyword of ["import", "instance"]) {
    expect(await connectionsOf({ "m.fpp": model(keyword) })).toEqual(["Core.Sub.<any output> -> Core.own.in"]);
  }
});
