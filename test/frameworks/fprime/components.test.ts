// Each kind of member, from the C++ that uses it to the C++ that it reaches.
import { describe, expect, test } from "vitest";
import { ALL_PATTERNS, cppClass, implementation, routesIn, SERVICES, SPECIAL_PORTS } from "./support.ts";

describe("ports", async () => {
  const { reached, chain } = await routesIn({
    "m.fpp": `port Go -> Result
      type Result
      interface Inner { sync input port imported: Go }
      interface Outer { import Inner }
      active component Source {
        output port toSync: Go; output port toGuarded: Go; output port toAsync: serial; output port toMore: [2] Go
        internal port later hook
      }
      active component Sink {
        sync input port $sync: Go; guarded input port locked: Go; async input port queued: serial hook
        async input port idle: Go
        import Outer
        include "parts/ports.fppi"
      }
      instance source: Source base id 0
      instance sink: Sink base id 1
      topology T {
        instance source; instance sink
        connections C {
          source.toSync -> sink.$sync
          source.toGuarded -> sink.locked
          source.toAsync -> sink.queued
          source.toMore[0] -> sink.imported, source.toMore[1] -> sink.included
        }
      }`,
    "parts/ports.fppi": 'include "nested.fppi"',
    "parts/nested.fppi": "sync input port included: Go",
    "Result.hpp": cppClass("Result", "check") + cppClass("Other", "check"),
    "Source.hpp": implementation(
      "Source",
      "void sync() { this->toSync_out(0, 1, 2); }",
      "void useResult() { toSync_out(0).check(); }",
      "void ask() { if (isConnected_toSync_OutputPort(0)) getNum_toSync_OutputPorts(); }",
      "static void task(void* p) { Source* self = static_cast<Source*>(p); self->toGuarded_out(0); }",
      "struct Helper { Source* m_owner; void send() { m_owner->toAsync_out(0); } };",
      "void more() { toMore_out(0); }",
      "void defer() { later_internalInterfaceInvoke(); }",
      "later_internalInterfaceHandler",
      "later_overflowHook",
    ),
    "Sink.hpp": implementation(
      "Sink",
      ...["sync", "locked", "queued", "idle", "imported", "included"].map((port) => `${port}_handler`),
      ...["lock", "unLock", "queued_preMsgHook", "queued_overflowHook", "preamble", "finalizer"],
      "void drain() { doDispatch(); }",
      "void run() { start(); }",
    ),
  });

  test("a chain names each instance's port, at its line", () => {
    expect(chain("Source::sync", "Sink::sync_handler")).toEqual([
      "Source.hpp:2 source.toSync",
      "m.fpp:20 sink.sync",
      "m.fpp:10 Sink::sync_handler",
    ]);
  });

  test.each([
    ["Source::sync", ["Sink::sync_handler"]],
    ["Source::useResult", ["Result::check", "Sink::sync_handler"]],
    ["Source::ask", []],
    ["Source::task", ["Sink::lock", "Sink::locked_handler", "Sink::unLock"]],
    ["Source::Helper::send", ["Sink::queued_handler", "Sink::queued_overflowHook", "Sink::queued_preMsgHook"]],
    ["Source::more", ["Sink::imported_handler", "Sink::included_handler"]],
    ["Source::defer", ["Source::later_internalInterfaceHandler", "Source::later_overflowHook"]],
    ["Sink::drain", ["Sink::idle_handler", "Sink::queued_handler"]],
    ["sink.doDispatch", ["Sink::queued_handler"]],
    ["sink.start", ["Sink::finalizer", "Sink::preamble", "Sink::queued_handler"]],
  ])("from %s", (from, expected) => {
    expect(reached(from)).toEqual(expected);
  });
});

describe("commands, events, telemetry, time and parameters", async () => {
  const severities = {
    "activity high": "ACTIVITY_HI",
    "activity low": "ACTIVITY_LO",
    "warning high": "WARNING_HI",
    "warning low": "WARNING_LO",
    command: "COMMAND",
    diagnostic: "DIAGNOSTIC",
    fatal: "FATAL",
  };
  const files = {
    ...SERVICES,
    "m.fpp": `active component C {
        ${SPECIAL_PORTS}
        async command GO hook
        ${Object.keys(severities)
          .map((severity, i) => `event E${i} severity ${severity} format ""`)
          .join("\n")}
        telemetry GO: U32
        param Plain: U32
        external param Outside: U32
        sync input port pingIn: Svc.Ping; output port pingOut: Svc.Ping
      }
      instance c: C base id 1
      topology T { instance c; instance hub\n${ALL_PATTERNS} }`,
    "C.hpp": implementation(
      "C",
      ...[
        "GO_cmdHandler",
        "GO_preMsgHook",
        "GO_cmdOverflowHook",
        "parameterUpdated",
        "parametersLoaded",
        "parameterLoaded",
      ],
      ...["serializeParam", "deserializeParam"],
      ...Object.values(severities).map((severity, i) => `void log${i}() { log_${severity}_E${i}(); }`),
      "void clear() { log_FATAL_E6_ThrottleClear(); }",
      "void respond() { cmdResponse_out(1, 2, 3); }",
      "void write() { tlmWrite_GO(1); }",
      "void now() { getTime(); }",
      "void cached() { paramGet_Plain(valid); }",
      "void delegated() { paramGet_Outside(valid); }",
      "void load() { loadParameters(); }",
      "void enrol() { regCommands(); }",
      "void pingIn_handler() { pingOut_out(0); }",
    ),
  };
  const { reached } = await routesIn(files);
  const hub = (...ports) => ports.map((port) => `Hub::${port}_handler`);

  test.each([
    ...Object.keys(severities).map((_, i) => [`C::log${i}`, hub("log", "text", "time")]),
    ["C::clear", []],
    ["C::respond", hub("status")],
    ["C::write", hub("time", "tlm")],
    ["C::now", hub("time")],
    ["C::cached", []],
    ["C::delegated", ["C::serializeParam"]],
    [
      "C::load",
      ["C::deserializeParam", "C::parameterLoaded", "C::parameterUpdated", "C::parametersLoaded", ...hub("get")],
    ],
    [
      "C::enrol",
      [
        ...["GO_cmdHandler", "GO_cmdOverflowHook", "GO_preMsgHook"].map((method) => `C::${method}`),
        ...["deserializeParam", "parameterUpdated", "serializeParam"].map((method) => `C::${method}`),
        ...hub("reg", "set", "status"),
      ],
    ],
    ["c.GO", ["C::GO_cmdHandler", "C::GO_cmdOverflowHook", "C::GO_preMsgHook", ...hub("status")]],
    ["c.doDispatch", ["C::GO_cmdHandler", ...hub("status")]],
    ["c.Plain_PRM_SET", ["C::parameterUpdated", ...hub("status")]],
    ["c.Plain_PRM_SAVE", hub("set", "status")],
    ["c.Outside_PRM_SET", ["C::deserializeParam", "C::parameterUpdated", ...hub("status")]],
    ["c.Outside_PRM_SAVE", ["C::serializeParam", ...hub("set", "status")]],
    ["hub.ping", ["C::pingIn_handler", ...hub("pong")]],
  ])("from %s", (from, expected) => {
    expect(reached(from)).toEqual(expected);
  });

  test("the dispatcher's own code reaches every command", () => {
    expect(reached("Hub::dispatch")).toEqual(expect.arrayContaining(["C::GO_cmdHandler", "C::parameterUpdated"]));
  });

  test("--through-services goes on from a response to every command", async () => {
    expect((await routesIn(files, { throughServices: true })).reached("C::respond")).toContain("C::GO_cmdHandler");
  });
});

test("external parameters may be kept by another class than the component's", async () => {
  const delegate = (name) =>
    cppClass(`${name} : public Fw::ParamExternalDelegate`, "serializeParam", "deserializeParam");
  const { reached } = await routesIn({
    "C/C.fpp": "passive component C { external param P: U32 }\ninstance c: C base id 0",
    "C/C.hpp": implementation("C") + delegate("Table"),
    "C/test/Mock.hpp": delegate("Mock"),
    "Other/Other.hpp": delegate("Other"),
  });
  expect(reached("c.P_PRM_SET")).toEqual(["Table::deserializeParam"]);
  expect(reached("c.P_PRM_SAVE")).toEqual(["Table::serializeParam"]);
});

test("a service runs its internal ports, and written connections obey the hub rule too", async () => {
  const { reached } = await routesIn({
    "m.fpp": `passive component C { event port log; event E severity fatal format ""; output port report: Fw.Log }
      active component Logger { sync input port in: Fw.Log; internal port queue; output port out: Go }
      passive component Radio { sync input port in: Go }
      instance c: C base id 0; instance logger: Logger base id 1; instance radio: Radio base id 2
      topology T { instance c; instance logger; instance radio
        connections G { c.log -> logger.in, c.report -> logger.in, logger.out -> radio.in } }`,
    "m.hpp":
      implementation("C", "void special() { log_FATAL_E(); }", "void general() { report_out(0); }") +
      implementation(
        "Logger",
        "void in_handler() { queue_internalInterfaceInvoke(); }",
        "void queue_internalInterfaceHandler() { out_out(0); }",
      ) +
      implementation("Radio", "in_handler"),
  });
  expect(reached("C::special")).toEqual(["Logger::in_handler", "Logger::queue_internalInterfaceHandler"]);
  expect(reached("C::general")).toContain("Radio::in_handler");
});

test("the assert hook is followed only through services", async () => {
  const files = {
    "m.fpp": "",
    "Fw/Types/Assert.hpp": "struct AssertHook { virtual void reportAssert(); };",
    "Fw/Types/Assert.cpp": '#include "Assert.hpp"\nAssertHook* hook;\nvoid SwAssert() { hook->reportAssert(); }',
    "Adapter.cpp": `#include "Fw/Types/Assert.hpp"\n${cppClass("Adapter : public AssertHook", "reportAssert")}`,
  };
  expect((await routesIn(files)).reached("SwAssert")).not.toContain("Adapter::reportAssert");
  expect((await routesIn(files, { throughServices: true })).reached("SwAssert")).toContain("Adapter::reportAssert");
});

test("data products", async () => {
  const { reached } = await routesIn({
    "m.fpp": `active component C {
        product get port get; product request port request; product send port send; async product recv port recv
        product container A; product container B; product record R: U32
      }
      passive component Manager {
        sync input port get: Fw.DpGet; sync input port request: Fw.DpRequest; sync input port send: Fw.DpSend
        output port response: Fw.DpResponse
      }
      instance c: C base id 0; instance m: Manager base id 1
      topology T { instance c; instance m
        connections G { c.get -> m.get, c.request -> m.request, c.send -> m.send, m.response -> c.recv } }`,
    "m.hpp":
      implementation(
        "C",
        "void get() { dpGet_A(1, c); }",
        "void request() { dpRequest_A(1); }",
        "void send(DpContainer& c) { c.serializeRecord_R(1); dpSend(c); }",
        ...["dpRecv_A_handler", "dpRecv_B_handler", "recv_preMsgHook"],
      ) + implementation("Manager", "get_handler", "send_handler", "void request_handler() { response_out(0); }"),
  });
  expect(reached("C::get")).toEqual(["Manager::get_handler"]);
  expect(reached("C::send")).toEqual(["Manager::send_handler"]);
  expect(reached("C::request")).toEqual([
    "C::dpRecv_A_handler",
    "C::dpRecv_B_handler",
    "C::recv_preMsgHook",
    "Manager::request_handler",
  ]);
});

describe("state machines", () => {
  test("a signal runs the actions of its transitions, choices and the states it leaves and enters", async () => {
    const actions = ["boot", "enterOn", "leaveOn", "enterLow", "leaveLow", "enterHigh", "enterOff", "leaveOff", "note"];
    const { reached } = await routesIn({
      "m.fpp": `module A { state machine M {
          signal power; signal raise; signal cut; signal poke; guard ready
          initial do { boot } enter Off
          state Off { entry do { enterOff }; exit do { leaveOff }; on power enter Check }
          choice Check { if ready enter On else enter Off }
          state On {
            entry do { enterOn }; exit do { leaveOn }; initial enter Low
            on cut enter Off
            include "on.fppi"
            state Low { entry do { enterLow }; exit do { leaveLow }; on raise enter High }
            state High { entry do { enterHigh } }
          }
        } }
        queued component C { state machine instance m: A.M hook }`,
      "on.fppi": "on poke do { note }",
      "C.hpp": implementation(
        "C",
        ...actions.map((action) => `A_M_action_${action}`),
        ...["A_M_guard_ready", "m_stateMachineOverflowHook"],
        ...["power", "raise", "cut", "poke"].map(
          (signal) => `void ${signal}() { m_sendSignal_${signal}(); m_getState(); }`,
        ),
        "void setUp() { init(1); }",
      ),
    });
    const run = (from) =>
      reached(`C::${from}`)
        .map((name) => name.replace(/.*_/, ""))
        .join(" ");
    expect(run("setUp")).toBe("boot enterOff");
    expect(run("power")).toBe("enterLow enterOff enterOn leaveOff ready stateMachineOverflowHook");
    expect(run("raise")).toBe("enterHigh leaveLow stateMachineOverflowHook");
    expect(run("cut")).toBe("enterOff leaveLow leaveOn stateMachineOverflowHook");
    expect(run("poke")).toBe("note stateMachineOverflowHook");
  });

  const external = {
    "m.fpp": "state machine M\nactive component C { state machine instance m: M }",
    "C.hpp": implementation(
      "C",
      "M_turnOn",
      "M_boot",
      "void send() { m_stateMachineInvoke(1, 2); }",
      "void setUp() { init(1); }",
    ),
  };

  test("one without a body runs its committed C++", async () => {
    const { reached } = await routesIn({
      ...external,
      "M.hpp": `struct M_Interface { virtual void M_turnOn() = 0; virtual void M_boot() = 0; };
        struct M { M_Interface* parent; void init() { parent->M_boot(); } void update() { parent->M_turnOn(); } };`,
    });
    expect(reached("C::send")).toEqual(["C::M_turnOn", "M::update"]);
    expect(reached("C::setUp")).toEqual(["C::M_boot", "M::init"]);
  });

  test("and any of its actions where that is not committed", async () => {
    expect((await routesIn(external)).reached("C::send")).toEqual(["C::M_boot", "C::M_turnOn"]);
  });
});

test("known gap: a call on one port number reaches the connections of all", async () => {
  const { reached } = await routesIn({
    "m.fpp": `passive component C { output port out: [2] Go; sync input port a: Go; sync input port b: Go }
      instance c: C base id 0
      topology T { instance c; connections G { c.out[0] -> c.a, c.out[1] -> c.b } }`,
    "C.hpp": implementation("C", "void first() { out_out(0); }", "a_handler", "b_handler"),
  });
  expect(reached("C::first")).toEqual(["C::a_handler", "C::b_handler"]);
});
