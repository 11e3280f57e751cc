// Classes, instance objects, the generated topology functions, phases, and wiring by hand.
import { describe, expect, test } from "vitest";
import { cppClass, implementation, routesIn } from "./support.ts";

test("an instance runs the class that its definition names", async () => {
  const { reached } = await routesIn({
    "Drv/Stream.fpp": "module Drv { passive component Stream { sync input port send: Go } }",
    "Drv/Stream.hpp": '#include "Serial.hpp"\nnamespace Drv { typedef SerialImpl Stream; }',
    "Drv/Serial.hpp": `namespace Drv { ${cppClass("SerialImpl : public StreamComponentBase", "void send_handler(int);")} }`,
    "Drv/SerialLinux.cpp": '#include "Serial.hpp"\nnamespace Drv { void SerialImpl ::\n send_handler(int) {} }',
    "Drv/SerialStub.cpp": '#include "Serial.hpp"\nnamespace Drv { void SerialImpl ::send_handler(int) {} }',
    "Drv/Socket.hpp": `namespace Drv { ${cppClass("Socket : public StreamComponentBase", "send_handler")}
      class TcpImpl : public Socket {}; using Tcp = TcpImpl; }`,
    "Other/Stream.hpp": `namespace Other { ${implementation("Stream", "send_handler")} }`,
    "Top/m.fpp": `instance plain: Drv.Stream base id 0
      instance tcp: Drv.Stream base id 1 type "Drv::Tcp" at "../Drv/Socket.hpp"
      instance custom: Drv.Stream base id 2 { phase Fpp.ToCpp.Phases.instances "Drv::Socket custom(1);" }
      instance unknown: Drv.Stream base id 3 type "Elsewhere"`,
  });
  const variants = ["Drv::SerialImpl::send_handler", "Drv::SerialImpl::send_handler"];
  expect(reached("plain.send")).toEqual(variants);
  expect(reached("tcp.send")).toEqual(["Drv::Socket::send_handler"]);
  expect(reached("custom.send")).toEqual(["Drv::Socket::send_handler"]);
  expect(reached("unknown.send")).toEqual([...variants, "Drv::Socket::send_handler"]);
});

describe("a deployment", async () => {
  const { reached, chain } = await routesIn({
    "Fw/Comp/ActiveComponentBase.hpp": `namespace Fw { struct ActiveComponentBase {
      ActiveComponentBase(const char*) {}
      void init() {} void start() { preamble(); doDispatch(); } void exit() {} void join() {} void setIdBase(int) {}
      virtual void preamble() {} virtual int doDispatch() = 0; }; }`,
    "App/m.fpp": `module App {
      active component Relay { sync input port in: Go; output port next: Go }
      active component Sink { sync input port left: Go; sync input port right: Go; sync input port spare: Go }
    }`,
    "App/Relay.hpp": `namespace App { ${implementation(
      "Relay",
      "Relay(const char* name) : RelayComponentBase(name) {}",
      "void init(int n) { RelayComponentBase::init(n); }",
      "void kick() { helper(); }",
      "void helper() { next_out(0); }",
      "void in_handler() { kick(); }",
      "preamble",
    )} }`,
    "App/Sink.hpp": `namespace App { ${implementation("Sink", "left_handler", "right_handler", "spare_handler", "preamble", "open", "void use(Codec&) {}")} }`,
    "App/Codec.hpp": "struct Codec { Codec() {} void tune() {} };",
    "App/Top/m.fpp": `module App {
      constant configure = 4
      instance a: Relay base id 0
      instance b: Relay base id 1
      instance sink: Sink base id 2 {
        phase Fpp.ToCpp.Phases.configObjects "Codec codec;"
        phase configure """
        ConfigObjects::App_sink::codec.tune();
        sink.use(
          ConfigObjects::App_sink::codec);
        """
        phase Fpp.ToCpp.Phases.startTasks "sink.open();"
      }
      topology Main { instance a; instance b; instance sink
        connections G { a.next -> sink.left, b.next -> sink.right } }
    }`,
    "App/Top/MainTopology.cpp": `#include <App/Top/MainTopologyAc.hpp>
      using namespace App;
      void kickA() { a.kick(); }
      void kickB() { App::b.kick(); }
      void wire() { a.set_next_OutputPort(1, sink.get_spare_InputPort(0)); connectComponents(); }
      void invoke() { auto port = sink.get_right_InputPort(0); }
      void configure(const TopologyState& state) { configComponents(state); }
      void start(const TopologyState& state) { startTasks(state); }
      void all(const TopologyState& state) { setup(state); }
      void stop(const TopologyState& state) { teardown(state); }`,
  });
  const base = (...methods) => methods.map((method) => `Fw::ActiveComponentBase::${method}`);

  test("a call on an instance's object follows that instance's wiring, through plain C++", () => {
    expect(reached("kickB")).toEqual(["App::Relay::helper", "App::Relay::kick", "App::Sink::right_handler"]);
    expect(reached("App::Relay::kick")).toEqual(
      expect.arrayContaining(["App::Sink::left_handler", "App::Sink::right_handler"]),
    );
  });

  test("wiring by hand is a connection, not a call", () => {
    expect(reached("wire")).toEqual([]);
    expect(chain("kickA", "App::Sink::spare_handler")).toContain("App/Top/MainTopology.cpp:5 App.sink.spare");
    expect(reached("invoke")).toEqual(["App::Sink::right_handler"]);
  });

  test("phase code stands on the model's lines", () => {
    expect(chain("configure", "Codec::tune")).toEqual([
      "App/Top/MainTopology.cpp:7 App.Main.configComponents",
      "App/Top/m.fpp:14 App.sink.configure",
      "App/Top/m.fpp:8 Codec::tune",
    ]);
    expect(chain("configure", "App::Sink::use").at(-1)).toBe("App/Top/m.fpp:9 App::Sink::use");
  });

  test("phase code replaces the default, and a task runs only its own component", () => {
    expect(reached("start")).toEqual(["App::Relay::preamble", "App::Sink::open", ...base("preamble", "start")]);
  });

  test("set-up, tear-down and construction", () => {
    expect(reached("all")).toEqual(
      expect.arrayContaining(["App::Relay::init", "App::Sink::use", ...base("init", "setIdBase", "start")]),
    );
    expect(reached("stop")).toEqual(base("exit", "join"));
    expect(reached("App.Main.instances")).toEqual([
      "App::Relay::Relay",
      "Codec::Codec",
      ...base("ActiveComponentBase"),
    ]);
  });
});

test("a call on a value of an FPP type is not guessed at", async () => {
  const { reached } = await routesIn({
    "m.fpp": "module M { enum Mode { ON }; passive component C { struct Pair { x: U8 }; param P: Pair } }",
    "C.hpp": `namespace M { ${implementation("C", "void f(Mode mode) { mode.serialize(1); paramGet_P(v).toString(); }")} }`,
    "Other.hpp": cppClass("Other", "void serialize(int) {}", "toString"),
  });
  expect(reached("M::C::f")).toEqual([]);
});

describe("the unit-test harness", async () => {
  const tester = (...methods) => cppClass("Tester : public CGTestBase", "C component;", ...methods);
  const { reached } = await routesIn({
    "C/C.fpp": `active component C {
        command recv port cmdIn; command resp port resp; event port log; text event port text; telemetry port tlm
        product request port request; async product recv port recv; product container K
        async input port in: Go; output port out: Go; sync command GO; sync command STOP; param P: U32
        event E severity fatal format ""; telemetry T: U32
      }
      passive component Peer { sync input port in: Go }
      instance c: C base id 0; instance peer: Peer base id 1
      topology Top { instance c; instance peer; connections G { c.out -> peer.in } }`,
    "C/C.hpp":
      implementation(
        "C",
        "void in_handler() { out_out(0); }",
        "void send() { out_out(0); }",
        "void GO_cmdHandler() { log_FATAL_E(); tlmWrite_T(1); dpRequest_K(1); }",
        ...["STOP_cmdHandler", "parameterUpdated", "dpRecv_K_handler", "init"],
      ) + implementation("Peer", "in_handler"),
    "C/test/ut/Tester.hpp": `#include "C/C.hpp"\n${tester(
      ...["from_out_handler", "cmdResponseIn", "logIn_FATAL_E", "textLogIn", "tlmInput_T", "productRequest_handler"],
      'void initComponents(); Tester() : CGTestBase("", 1) { initComponents(); }',
      "void invoke() { this->invoke_to_in(0); }",
      "void direct() { component.send(); }",
      "void command() { sendCmd_GO(0, 1); }",
      "void raw() { sendRawCmd(0, 1, args); }",
      "void store() { paramSet_P(1, valid); }",
      "void update() { paramSend_P(0, 1); }",
      "void product() { sendProductResponse(1, buffer, ok); }",
      "void dispatch() { dispatchOne(component); }",
      "void connectPorts() { connect_to_in(0, component.get_in_InputPort(0)); component.set_out_OutputPort(0, get_from_out(0)); }",
      "void history() { ASSERT_EVENTS_E_SIZE(eventHistory_E->size()); }",
    )}`,
    "Queue.hpp": cppClass("Queue", "size"),
  });
  const heard = ["cmdResponseIn", "logIn_FATAL_E", "productRequest_handler", "textLogIn", "tlmInput_T"].map(
    (name) => `Tester::${name}`,
  );

  test.each([
    ["invoke", ["C::in_handler", "Tester::from_out_handler"]],
    ["direct", ["C::send", "Tester::from_out_handler"]],
    ["command", ["C::GO_cmdHandler", ...heard]],
    ["raw", ["C::GO_cmdHandler", "C::STOP_cmdHandler", "C::parameterUpdated", ...heard]],
    ["Tester", ["C::init"]],
    ["store", []],
    ["update", ["C::parameterUpdated", "Tester::cmdResponseIn"]],
    ["product", ["C::dpRecv_K_handler"]],
    ["dispatch", ["C::dpRecv_K_handler", "C::in_handler", "Tester::from_out_handler"]],
    ["connectPorts", []],
    ["history", []],
  ])("from %s", (from, expected) => {
    expect(reached(`Tester::${from}`)).toEqual(expected);
  });

  test("a deployed instance never reaches the tester, while the component's code reaches both", () => {
    expect(reached("c.in")).toEqual(["C::in_handler", "Peer::in_handler"]);
    expect(reached("C::send")).toEqual(["Peer::in_handler", "Tester::from_out_handler"]);
  });
});

test("starting a task runs the routine that the caller names, and no other", async () => {
  const { reached } = await routesIn({
    "m.fpp": "",
    "Os/Task.hpp":
      "struct Task { void (*m_routine)(void*); void start(void (*routine)(void*)) { m_routine = routine; m_routine(0); } };",
    "a.cpp": `#include "Os/Task.hpp"
      void reader(void*) {} void writer(void*) {}
      void read(Task& task) { auto routine = reader;
        task.start(routine); }
      void write(Task& task) { task.start(writer); }`,
  });
  expect(reached("read")).toEqual(["Task::start", "reader"]);
  expect(reached("Task::start")).toEqual([]);
  expect(reached("write")).toEqual(["Task::start", "writer"]);
});

test("a scenario applies the rules of its own module's tests", async () => {
  const suite = (name) => `#include "STest/Rule.hpp"
    struct ${name}Rule : Rule { void action() {} };
    void run${name}(Rule& rule) { rule.apply(); }`;
  const { reached } = await routesIn({
    "m.fpp": "",
    "STest/Rule.hpp": "struct Rule { void apply() { action(); } virtual void action() = 0; };",
    "Svc/A/test/ut/main.cpp": suite("A"),
    "Svc/B/test/ut/main.cpp": suite("B"),
  });
  expect(reached("runA")).toEqual(["ARule::action", "Rule::apply"]);
});

test("a phase may stand outside its instance, as before FPP 1.0", async () => {
  const { reached } = await routesIn({
    "m.fpp": 'passive component C {}\ninstance c: C base id 0\ninit c phase 4 "c.open();"\ntopology T { instance c }',
    "C.hpp": implementation("C", "open"),
  });
  expect(reached("T.configComponents")).toEqual(["C::open"]);
});
