// What a change to the model introduces, and on which line that is anchored.
import { describe, expect, test } from "vitest";
import { classify } from "../../../src/index.ts";
import { repoWith } from "../../support/repo.ts";
import { ALL_PATTERNS, classifyMarked, cppClass, implementation, marked, SERVICES } from "./support.ts";

const PORTS = "command recv port cmdIn; command reg port cmdReg; command resp port cmdResp";
const valve = {
  ...SERVICES,
  "Valve.fpp": `active component Valve { ${PORTS}
    sync command OPEN; sync input port tick: Go; async input port reset: Go; output port out: Go }
    instance valve: Valve base id 1`,
  "Valve.hpp": implementation(
    "Valve",
    ...["OPEN_cmdHandler", "tick_handler", "reset_handler", "preamble"].map((each) => marked(each)),
  ),
};
const UNREACHED = {
  OPEN_cmdHandler: "unreached",
  tick_handler: "unreached",
  reset_handler: "unreached",
  preamble: "unreached",
};
const topology = (...lines) => ({ ...valve, "T.fpp": ["topology T { instance hub", ...lines, "}"].join("\n") });
const verdictsOn = async (files) => (await classifyMarked(files)).verdicts;

describe("new wiring", () => {
  test("a written connection", async () => {
    const files = topology("instance valve; connections G {", "+valve.out -> valve.tick", "}");
    expect(await verdictsOn(files)).toEqual({ ...UNREACHED, tick_handler: "new-wiring T.fpp:3" });
  });

  test("an instance joins the patterns, and is started", async () => {
    expect(await verdictsOn(topology("+instance valve", ALL_PATTERNS))).toEqual({
      ...UNREACHED,
      OPEN_cmdHandler: "new-wiring T.fpp:2",
      preamble: "new-wiring T.fpp:2",
    });
  });

  test("a pattern, or one more of its targets", async () => {
    const pattern = topology("instance valve", "+command connections instance hub");
    expect(await verdictsOn(pattern)).toEqual({ ...UNREACHED, OPEN_cmdHandler: "new-wiring T.fpp:3" });
    const target = topology("instance valve", "command connections instance hub { hub", "+valve", "}");
    expect(await verdictsOn(target)).toEqual({ ...UNREACHED, OPEN_cmdHandler: "new-wiring T.fpp:4" });
  });

  test("an import deploys a subtopology's connections", async () => {
    const sub = "topology Sub { instance valve; connections G { valve.out -> valve.tick } }";
    expect((await verdictsOn({ ...topology("+import Sub"), "Sub.fpp": sub })).tick_handler).toBe("new-wiring T.fpp:2");
  });

  test("the last port that a pattern needs", async () => {
    const files = topology("instance valve", ALL_PATTERNS);
    files["Valve.fpp"] = files["Valve.fpp"].replace("command recv port cmdIn;", "\n+command recv port cmdIn\n");
    expect(await verdictsOn(files)).toEqual({ ...UNREACHED, OPEN_cmdHandler: "new-wiring Valve.fpp:2" });
  });

  test("a deletion that widens a pattern", async () => {
    const files = topology("instance valve", "command connections instance hub {", "-hub", "}");
    expect((await verdictsOn(files)).OPEN_cmdHandler).toBe("new-wiring T.fpp:3");
  });

  test("another class for an instance", async () => {
    const files = topology("instance valve; connections G { valve.out -> valve.tick }");
    files["Valve.fpp"] += ' \\\n-type "Valve"\n+type "Spare"';
    files["Spare.hpp"] = cppClass("Spare : public ValveComponentBase", "void tick_handler() {} @@ spare");
    expect(await verdictsOn(files)).toEqual({ ...UNREACHED, spare: "new-wiring Valve.fpp:4" });
  });

  test("a connection in C++", async () => {
    const files = topology("instance valve");
    files["Top.cpp"] =
      '#include "TTopologyAc.hpp"\nvoid wire() {\n+valve.set_out_OutputPort(0, valve.get_tick_InputPort(0));\n}';
    expect(await verdictsOn(files)).toEqual({ ...UNREACHED, tick_handler: "new-wiring Top.cpp:3" });
  });

  test("a transition into a state whose entry action is untouched", async () => {
    const files = {
      "m.fpp": `state machine M { signal s; initial enter A
        state A {\n+on s enter B\n}\nstate B { entry do { arm } }\nstate C { entry do { fire } } }
        queued component C { state machine instance m: M }`,
      "C.hpp": implementation("C", marked("M_action_arm"), marked("M_action_fire")),
    };
    expect(await verdictsOn(files)).toEqual({ M_action_arm: "new-wiring m.fpp:3", M_action_fire: "unreached" });
  });

  test("a copy of a deployment, under the same name", async () => {
    const files = topology("instance valve");
    const verdicts = await verdictsOn({ ...files, "Copy/T.fpp": files["T.fpp"].replace(/^/gm, "+") });
    expect(verdicts).toEqual({ ...UNREACHED, preamble: "new-wiring Copy/T.fpp:2" });
  });

  test("what a port runs now that it is guarded, if it is wired", async () => {
    const guarded = (connections) =>
      verdictsOn({
        "m.fpp": `passive component C { output port out: Go\n-sync input port in: Go\n+guarded input port in: Go\n}
          instance c: C base id 0; topology T { instance c; connections G { ${connections} } }`,
        "C.hpp": implementation("C", marked("in_handler"), marked("lock")),
      });
    expect(await guarded("c.out -> c.in")).toEqual({ in_handler: "unreached", lock: "new-wiring m.fpp:2" });
    expect(await guarded("")).toEqual({ in_handler: "unreached", lock: "unreached" });
  });

  test("an instance of a machine that is written outside FPP is initialized", async () => {
    const verdicts = await verdictsOn({
      "m.fpp": "state machine M\nqueued component C {\n+state machine instance m: M\n}",
      "M.hpp": cppClass("M", marked("init"), marked("update")),
    });
    expect(verdicts).toEqual({ init: "new-wiring m.fpp:3", update: "unreached" });
  });
});

describe("other C++ behind the same model", () => {
  const handlers = (name) => [`void tick_handler() {} @@ ${name}`, `void reset_handler() {} @@ unwired${name}`];
  const classes = ["Old", "New"].map((name) => cppClass(`${name} : public ValveComponentBase`, ...handlers(name)));
  const wired = (more) => ({
    ...topology("instance valve; connections G { valve.out -> valve.tick }"),
    "Valve.hpp": classes.join("") + more,
  });
  const none = { Old: "unreached", unwiredOld: "unreached", New: "unreached", unwiredNew: "unreached" };

  test("the alias names another class", async () => {
    const verdicts = await verdictsOn(wired("-using Valve = Old;\n+using Valve = New;"));
    expect(verdicts).toEqual({ ...none, New: "rebound Valve.hpp:9" });
  });

  test("an alias behind the alias names another class", async () => {
    const verdicts = await verdictsOn(wired("-using Chosen = Old;\n+using Chosen = New;\nusing Valve = Chosen;"));
    expect(verdicts).toEqual({ ...none, New: "rebound Valve.hpp:9" });
  });

  test("the instances phase names another class", async () => {
    const files = wired("");
    files["Valve.fpp"] += ' { phase 2 """\n-Old valve;\n+New valve;\n""" }';
    expect(await verdictsOn(files)).toEqual({ ...none, New: "rebound Valve.fpp:4" });
  });

  test("an override is deleted", async () => {
    const verdicts = await verdictsOn(wired(cppClass("Valve : public Old", "-void tick_handler() {}")));
    expect(verdicts).toEqual({ ...none, Old: "rebound Valve.hpp:10" });
  });

  test("a renamed class is the same class", async () => {
    const files = wired("");
    files["Valve.hpp"] = `-class Impl\n+class Valve\n: public ValveComponentBase {\n${marked("tick_handler")}\n};`;
    expect(await verdictsOn(files)).toEqual({ tick_handler: "unreached" });
  });
});

describe("a broken model is a doubt and a limit", () => {
  const sender = { "Valve.hpp": valve["Valve.hpp"].replace("\n};", "\nvoid send() {\n+out_out(0);\n}\n};") };
  const wired = topology("instance valve; connections G { valve.out -> valve.tick }");
  const withFault = (intact, broken) => ({
    ...wired,
    "Valve.fpp": valve["Valve.fpp"].replace(intact, broken),
    ...sender,
  });

  test.each([
    [
      "a new connection",
      topology("instance valve; connections G {", "+valve.out => valve.tick", "}"),
      { tick_handler: "unclear? T.fpp:3" },
    ],
    [
      "an old connection that a new call may use",
      { ...topology("instance valve; connections G { valve.out => valve.tick }"), ...sender },
      { tick_handler: "unclear? Valve.hpp:7" },
    ],
    ["a new instance", topology("+instanse valve", ALL_PATTERNS), { OPEN_cmdHandler: "unclear? T.fpp:2" }],
    ["a port", withFault("output port", "output prot"), { tick_handler: "new-call Valve.hpp:7" }],
    ["a component's head", withFault("Valve {", "Valve is new {"), { tick_handler: "new-call Valve.hpp:7" }],
  ])("%s", async (_, files, introduced) => {
    const { verdicts, limits } = await classifyMarked(files);
    expect(verdicts).toEqual({ ...UNREACHED, ...introduced });
    expect(limits.map(({ kind }) => kind)).toContain("unparsed-region");
  });
});

describe("no new wiring", () => {
  test.each([
    ["a moved instance", topology("-instance valve", ALL_PATTERNS, "+instance valve")],
    ["a commented connection", topology("instance valve; connections G {", "+# valve.out -> valve.tick", "}")],
    [
      "an instance that no topology holds",
      { ...topology(ALL_PATTERNS), "more.fpp": "+instance spare: Valve base id 2" },
    ],
    [
      "a renamed module",
      {
        ...valve,
        "T.fpp": `-module Old {\n+module New {
          instance own: Valve base id 2; topology T { instance own; connections G { own.out -> own.tick } } }`,
      },
    ],
    [
      "an edited port",
      {
        ...topology("instance valve; connections G { valve.out -> valve.reset }"),
        "Valve.fpp": valve["Valve.fpp"].replace(
          "async input port reset: Go;",
          "\n-async input port reset: Go\n+async input port reset: Go priority 1\n",
        ),
      },
    ],
  ])("%s", async (_, files) => {
    expect(await verdictsOn(files)).toEqual(UNREACHED);
  });
});

test("a new parameter or event registers with its services, even from an included file", async () => {
  const hub = implementation("Hub", ...["reg", "get", "set", "log", "tlm"].map((port) => marked(`${port}_handler`)));
  const verdicts = await verdictsOn({
    ...SERVICES,
    "Hub/Hub.hpp": hub,
    "C.fpp": `passive component C { ${PORTS}; param get port get; param set port set; event port log; telemetry port tlm
      include "more.fppi" }
      instance c: C base id 1
      topology T { instance c; instance hub\n${ALL_PATTERNS} }`,
    "more.fppi": 'telemetry Old: U32\n+param P: U32\n+event E severity fatal format ""\n',
  });
  expect(verdicts).toEqual({
    reg_handler: "new-registration more.fppi:2",
    get_handler: "new-registration more.fppi:2",
    set_handler: "new-registration more.fppi:2",
    log_handler: "new-registration more.fppi:3",
    tlm_handler: "unreached",
  });
});

test("an added argument in a phase makes its call new, and no other", async () => {
  const verdicts = await verdictsOn({
    "m.fpp": `passive component C {}\ninstance c: C base id 0 { phase 4 """\nc.open(\n+1\n);\nc.close();\n""" }\ntopology T { instance c }`,
    "C.hpp": implementation("C", "void open(int = 0) {} @@ open", marked("close")),
  });
  expect(verdicts).toEqual({ open: expect.stringMatching(/^new-call m.fpp/), close: "unreached" });
});

test("a changed condition in a phase is a changed guard of the calls after it", async () => {
  const verdictsWith = (change) =>
    verdictsOn({
      "m.fpp": `passive component C {}\ninstance c: C base id 0 { phase 4 """\nc.reset();\n${change}\nc.open();\n""" }`,
      "C.hpp": implementation("C", marked("reset"), marked("open")),
    });
  expect(await verdictsWith("-if (a && (b))\n+if (a)")).toEqual({ reset: "unreached", open: "guard-changed? m.fpp:4" });
  expect(await verdictsWith("+if (a)")).toEqual({ reset: "unreached", open: "unreached" });
});

test("a finding on a connection is introduced when a new call uses that connection", async () => {
  const { verdicts, findings } = await classifyMarked({
    "m.fpp": `passive component C { output port used: Go; output port idle: Go; sync input port in: Go }
      instance c: C base id 0
      topology T { instance c; connections G {\nc.used -> c.in @@ used\nc.idle -> c.in @@ idle\n} }`,
    "C.hpp": implementation("C", "void send() {\n+used_out(0);\n}"),
  });
  expect(verdicts).toEqual({ used: "new-call C.hpp:3", idle: "unreached" });
  expect(findings[0].symbol).toBe("T.G.(c.used -> c.in)");
});

test("findings on the model's own lines", async () => {
  const { verdicts, findings } = await classifyMarked({
    "m.fpp": `passive component C {
      sync input port wired: Go @@ wired
      sync input port idle: Go @@ idle
+     output port out: Go @@ added
    }
    instance c: C base id 0
    topology T { instance c; connections G {\n+c.out -> c.wired\n} }`,
  });
  expect(verdicts).toEqual({ wired: "new-wiring m.fpp:8", idle: "unreached", added: "added-line m.fpp:4" });
  expect(findings.map(({ symbol }) => symbol)).toEqual(["C.wired", "C.idle", "C.out"]);
});

test("C++ that uses a changed constant of the model", async () => {
  const verdicts = await verdictsOn({
    "m.fpp": "module M {\n-constant SIZE = 8\n+constant SIZE = 4\nconstant OTHER = 1\n}",
    "a.cpp": "namespace M {\nvoid f(int* a) {\na[SIZE] = 0; @@ size\na[OTHER] = 0; @@ other\n}\n}",
  });
  expect(verdicts).toEqual({ size: "declaration-changed? m.fpp:2", other: "unreached" });
});

test("entry points are the commands, parameters and driven ports of deployed instances", async () => {
  const { findings } = await classifyMarked(
    {
      ...SERVICES,
      "m.fpp": `module Drv { passive component Uart { output port out: Go } }
        passive component C { ${PORTS}; sync command OLD; sync command NEW; sync command IDLE; param P: U32; sync input port bytes: Go }
        instance c: C base id 1; instance unused: C base id 2; instance uart: Drv.Uart base id 3
        topology T { instance c; instance hub; instance uart; connections G { uart.out -> c.bytes }\n${ALL_PATTERNS} }`,
      "C.hpp": implementation(
        "C",
        marked("risky"),
        ...["OLD_cmdHandler", "parameterUpdated", "bytes_handler"].map((name) => `void ${name}() { risky(); }`),
        "void NEW_cmdHandler() {\n+risky();\n}",
        "IDLE_cmdHandler",
      ),
    },
    { entryPoints: true },
  );
  expect(findings[0].entryPoints.map(({ kind, symbol, isNew }) => `${kind} ${symbol}${isNew ? " (new)" : ""}`)).toEqual(
    ["command c.NEW (new)", "command c.OLD", "parameter c.P_PRM_SET", "port c.bytes"],
  );
});

describe("without the framework", () => {
  const project = (change) => ({
    "App.fpp": `passive component App { import Fw.Command; import Svc.Time; import Svc.Com
        sync command GO; sync input port done: Go; sync input port sched: Go; output port cancel: Go }
      passive component Guard { sync input port fatal: Go }
      instance app: App base id 0; instance seq: Svc.Sequencer base id 1; instance rate: Svc.RateGroup base id 2
      module Core { instance guard: Guard base id 3 }`,
    "App.hpp":
      implementation(
        "App",
        ...["GO_cmdHandler", "done_handler", "sched_handler", "dataIn_handler", "timeGet_handler"].map((each) =>
          marked(each),
        ),
      ) + implementation("Guard", marked("fatal_handler")),
    "T.fpp": `topology T { instance app; instance seq; instance rate; import Core.Sub
      command connections instance Core.disp; time connections instance app
      connections G { seq.done -> app.done, seq.command -> Core.disp.commandIn, rate.out -> app.sched, Core.radio.out -> app.dataIn
+${change}
      } }`,
  });
  const introducedBy = async (change) => {
    const entries = Object.entries(await verdictsOn(project(change)));
    return entries.flatMap(([name, verdict]) =>
      verdict === "unreached" ? [] : `${name}${verdict.includes("?") ? "?" : ""}`,
    );
  };

  test("a port of an absent interface is inferred from its connection", async () => {
    expect(await introducedBy("rate.more -> app.dataIn")).toEqual(["dataIn_handler"]);
  });

  test("a path through an opaque instance is a guess, which stops at a hub", async () => {
    expect(await introducedBy("app.cancel -> seq.cancel")).toEqual(["done_handler?", "timeGet_handler?"]);
  });

  test("a connection straight into a hub reaches its clients, and the rest of its topology", async () => {
    expect(await introducedBy("app.cancel -> Core.disp.commandIn")).toEqual([
      "GO_cmdHandler?",
      "dataIn_handler?",
      "timeGet_handler?",
      "fatal_handler?",
    ]);
  });

  test("a new test may call a port that only an absent interface declares", async () => {
    const { limits } = await classifyMarked({
      "Radio/Radio.fpp": "passive component Radio { import Svc.Com }",
      "Radio/Radio.hpp": implementation("Radio", marked("dataIn_handler")),
      "Radio/test/Tester.hpp": cppClass("Tester : public RadioGTestBase", "+void send() { invoke_to_dataIn(0); }"),
    });
    expect(limits).toMatchObject([{ kind: "incomplete-model", path: "Radio/Radio.fpp" }]);
  });

  test("what is missing is named", async () => {
    const { status, limits } = await classifyMarked(project("app.cancel -> seq.cancel"));
    expect(status).toBe("partial");
    expect(limits.map(({ message }) => message).join("\n")).toMatch(/Interface Svc.Com.*for seq.*Topology Core.Sub/s);
  });
});

test("a framework in a submodule is read at its pinned commit", async () => {
  const framework = repoWith({
    "Relay.fpp":
      "passive component Relay { sync input port in: Go; sync input port idle: Go; output port a: Go; output port b: Go }",
    "Relay.hpp": implementation("Relay", "void in_handler() { a_out(0); }", "void idle_handler() { b_out(0); }"),
  });
  const model = (more) => `passive component App { output port out: Go; sync input port a: Go; sync input port b: Go }
    instance app: App base id 0; instance relay: Relay base id 1
    topology T { instance app; instance relay; connections G { relay.a -> app.a, relay.b -> app.b\n${more} } }`;
  const repo = repoWith({ "m.fpp": model(""), "App.hpp": implementation("App", "a_handler", "b_handler") });
  repo.git("-c", "protocol.file.allow=always", "submodule", "add", framework.dir, "lib/fprime");
  repo.git("commit", "-qm", "add the framework");
  repo.write({ "m.fpp": model("app.out -> relay.in") });
  repo.git("commit", "-qam", "wire");
  const { findings } = await classify({
    repo: repo.dir,
    base: "HEAD~",
    findings: [2, 3].map((line) => ({ path: "App.hpp", line })),
  });
  expect(findings.map(({ verdict, certain }) => [verdict, certain])).toEqual([
    ["introduced", true],
    ["preexisting", true],
  ]);
});

test("a bump of a submodule is compared like any other change", async () => {
  const subtopology = (more) => ({
    "Sub.fpp": `passive component Clock { output port tick: Go; output port tock: Go }
      instance clock: Clock base id 0
      topology Sub { instance clock; instance app; connections G { clock.tick -> app.a\n${more}\n} }`,
  });
  const framework = repoWith(subtopology(""), subtopology("clock.tock -> app.b"));
  const repo = repoWith({
    "m.fpp": `passive component App { sync input port a: Go; sync input port b: Go }
      instance app: App base id 1; topology T { import Sub }`,
    "App.hpp": implementation("App", "a_handler", "b_handler"),
  });
  repo.git("-c", "protocol.file.allow=always", "submodule", "add", framework.dir, "lib");
  repo.git("-C", "lib", "checkout", "-q", "HEAD~");
  repo.git("commit", "-qam", "add the framework");
  repo.git("-C", "lib", "checkout", "-q", "-");
  repo.git("commit", "-qam", "bump");
  const findings = [2, 3].map((line) => ({ path: "App.hpp", line }));
  expect(await classify({ repo: repo.dir, base: "HEAD~", findings })).toMatchObject({
    status: "complete",
    findings: [{ verdict: "preexisting" }, { reason: "new-wiring", anchor: { path: "lib/Sub.fpp", line: 4 } }],
  });
});

test("starting a task reaches the routine that an untouched line chose", async () => {
  const verdicts = await verdictsOn({
    "m.fpp": "",
    "Os/Task.hpp": "struct Task { void start(void (*routine)(void*)) { routine(0); } };",
    "a.cpp":
      '#include "Os/Task.hpp"\nvoid reader(void*) {} @@ reader\nvoid f(Task& task) {\nauto routine = reader;\n+task.start(routine);\n}',
  });
  expect(verdicts).toEqual({ reader: "new-call a.cpp:5" });
});

test("a framework that only the head can read does not make all wiring new", async () => {
  const repo = repoWith({
    "m.fpp": `passive component App { ${PORTS}; sync command GO }
      instance app: App base id 1
      topology T { instance app; instance hub; command connections instance hub }`,
    "App.hpp": implementation("App", "GO_cmdHandler"),
  });
  repo.git("-c", "protocol.file.allow=always", "submodule", "add", repoWith(SERVICES).dir, "lib");
  repo.git("update-index", "--cacheinfo", `160000,${"1".repeat(40)},lib`);
  repo.git("commit", "-qm", "pin a commit that is not here");
  repo.git("commit", "-qam", "bump");
  const { findings, limits } = await classify({
    repo: repo.dir,
    base: "HEAD~",
    findings: [{ path: "App.hpp", line: 2 }],
  });
  expect(findings[0].reason).not.toBe("new-wiring");
  expect(limits.map(({ kind }) => kind)).toContain("submodule");
});
