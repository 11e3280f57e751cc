// Which paths matter: close ones, first ones, and those from a new kind of entry point.
import { expect, test } from "vitest";
import { classify, impact } from "../../src/index.ts";
import { changeFrom, testCases } from "../support/cases.ts";

const times = (count: number, line: (i: number) => string) =>
  Array.from({ length: count }, (_, i) => line(i)).join("\n");

const PUMP = `--- Pump/Pump.fpp
 module Rig {
   passive component Pump {
     command recv port cmdIn
     command reg port cmdRegOut
     command resp port cmdResponseOut
+    sync command SET(rate: U32)
   }
   passive component Dispatcher {
     output port send: Fw.Cmd
     sync input port reg: Fw.CmdReg
     sync input port status: Fw.CmdResponse
   }
   instance pump: Pump base id 0x100
   instance dispatcher: Dispatcher base id 0x200
   topology Top {
     instance pump
     instance dispatcher
     command connections instance dispatcher
   }
 }`;

testCases(`
=== a new caller is close for two functions, and far from the third on
--- app.py
 def third():
     return eval("3")   @@ introduced effect=background blocks=false
 def second():
     eval("2")   @@ blocks effect=called
     return third()
 def first(text):
     eval(text)   @@ blocks effect=fed
     return second()
 def old():
     first("0")
 def new(text):
+    first(text)
     return 1

=== code that no product code ran is opened at any depth, up to where old callers join
--- app.py
 def shared():
     return eval("0")   @@ introduced effect=background
 def fourth():
     eval("4")   @@ blocks effect=opened chain=app.new>app.first>app.second>app.third>app.fourth
     return shared()
 def third():
     return fourth()
 def second():
     return third()
 def first():
     return second()
 def old():
     shared()
 def new():
+    first()
     return 1

=== eight users make wide use, and the methods of one class are one user
--- app.py
 def wide():
     eval("1")   @@ introduced effect=background
     return behind()
 def behind():
     return eval("2")   @@ introduced effect=background
 def narrow():
     return eval("3")   @@ blocks effect=called
 def own():
     return eval("4")   @@ blocks effect=called
${times(8, (i) => ` def user${i}(): wide()`)}
${times(7, (i) => ` def other${i}(): narrow()`)}
 class Machine:
${times(20, (i) => `     def step${i}(self): own()`)}
 def new():
+    wide()
+    narrow()
+    own()
     return 1

=== guessed callers make wide use only for another guess
--- app.py
 class Cache:
     def fetch_one(self):
         return eval("1")   @@ introduced effect=background
     def fetch_all(self):
         return eval("2")   @@ blocks effect=called
     def fetch_rare(self):
         return eval("3")   @@ blocks certain=false
${times(8, (i) => ` def user${i}(thing): thing.fetch_one(), thing.fetch_all()`)}
 def new(thing):
+    thing.fetch_one()
+    Cache().fetch_all()
+    thing.fetch_rare()
     return 1

=== tests do not make wide use
--- app.py
 def parse():
     return eval("1")   @@ blocks effect=opened
 def new():
+    parse()
     return 1
--- tests/test_app.py
 from app import parse
${times(9, (i) => ` def test_${i}(): parse()`)}

=== losing the guard around a call opens even code in wide use, and losing an earlier exit does not
--- app.py
 def start():
     return eval("1")   @@ blocks effect=opened
 def log():
     return eval("2")   @@ introduced effect=background
${times(8, (i) => ` def user${i}(): start(), log()`)}
 def accept(error):
-    if not error:
-        start()
+    start()
 def finish(error):
-    if error:
-        return
     log()

=== examples and benchmarks are no product, unless the product imports them
--- kit/__init__.py
 from kit import test
--- kit/core.py
 def shown():
     return eval("1")   @@ introduced effect=tested
 def timed():
     return eval("2")   @@ introduced effect=tested
 def offered():
     return eval("3")   @@ blocks effect=opened
--- kit/test.py
 from kit import core
 def client():
+    core.offered()
     return 1
--- examples/hello.py
 from kit import core
+core.shown()
--- tools/core_bench.py
 from kit import core
+core.timed()

=== one more use of a global runs no initializer, but its first import does
--- conf.py
 def read():
     return eval("1")   @@ introduced effect=background
 LIMIT = read()
 def old():
     return LIMIT
--- plugin.py
 SECRET = eval("2")   @@ blocks effect=opened
--- app.py
 import conf
+import plugin
 def new():
+    return conf.LIMIT

=== a function that becomes public is opened
--- app.c
-static int parse(int n) {
+int parse(int n) {
   CHECK(n);   @@ blocks effect=opened reason=exposed
 }
 int old(void) { return parse(1); }

=== a new ground command opens far code that no command reached, and feeds code in wide use
${PUMP}
--- Pump/Pump.cpp
 namespace Rig {
 void third() {
   FW_ASSERT(ready);   @@ blocks effect=opened
 }
 void second() { third(); }
 void first() { second(); }
 void store(U32 value, U32 slot) {
   FW_ASSERT(value < 8);   @@ blocks effect=fed
   FW_ASSERT(slot < 8);   @@ introduced effect=background
 }
${times(8, (i) => ` void user${i}() { store(0, ${i}); }`)}
 void boot() { first(); }
 class Pump : public PumpComponentBase {
+  void SET_cmdHandler(FwOpcodeType opCode, U32 cmdSeq, U32 rate) {
+    first();
+    store(rate, 1);
+  }
 };
 }

=== a renamed instance is wired as it was
--- Top/model.fpp
 module Rig {
   passive component Clock {
     output port tickOut: Svc.Sched
   }
   passive component Valve {
     sync input port tickIn: Svc.Sched
   }
   instance clock: Clock base id 0x100
-  instance valve: Valve base id 0x200
+  instance inlet: Valve base id 0x200
   topology Top {
     instance clock
-    instance valve
+    instance inlet
     connections Ticks {
-      clock.tickOut -> valve.tickIn
+      clock.tickOut -> inlet.tickIn
     }
   }
 }
--- Top/Valve.cpp
 namespace Rig {
 class Valve : public ValveComponentBase {
   Valve(const char* name) {
     FW_ASSERT(name);   @@ introduced effect=unchanged
   }
   void tickIn_handler(FwIndexType port, U32 context) {
     FW_ASSERT(context);   @@ introduced effect=unchanged
   }
 };
 }
`);

const MIXED = `--- app.py
 def kept():
     return eval("1")
 def tried():
     return eval("2")
 def first():
     return eval("3")
 def main():
-    kept( )
+    kept()
+    first()
 if __name__ == "__main__":
     main()
--- tests/test_app.py
 import app
+def test_app():
+    app.tried()
+    app.first()
--- tool.rb
 eval(ARGV[0])
+puts 1`;

test("impact gives each symbol its effect", async () => {
  const { reached } = await impact(changeFrom(MIXED));
  expect(Object.fromEntries(reached.map(({ symbol, effect }) => [symbol, effect]))).toEqual({
    "app.kept": "unchanged",
    "app.tried": "tested",
    "app.first": "opened",
  });
});

test("the settings choose the effects that block, and a reviewer's confirmation always does", async () => {
  const change = changeFrom(MIXED);
  const findings = [
    ...[2, 4, 6].map((line) => ({ path: "app.py", line })),
    { path: "tool.rb", line: 1 },
    { path: "app.py", line: 4, properties: { class: "confirmed defect" } },
  ];
  const blocking = async (blockOn?: "all" | "tested"[]) =>
    (await classify({ ...change, findings, blockOn })).findings.map(({ tag }) => tag === "must fix");
  expect(await blocking()).toEqual([false, false, true, false, true]);
  expect(await blocking(["tested"])).toEqual([false, true, false, false, true]);
  expect(await blocking("all")).toEqual([true, true, true, true, true]);
});

test("a moved line is written anew for a rule about the line itself", async () => {
  const change = changeFrom(`--- app.py
 import os
-def home():
-    return max(1, 2)
 def other():
-    return os.sep+"a"
+    return os.sep + "a"
--- places.py
+def home():
+    return max(1, 2)`);
  const findings = [
    { path: "places.py", line: 2, tool: "ruff", ruleId: "T100" },
    { path: "places.py", line: 2 },
    { path: "app.py", line: 3, tool: "ruff", ruleId: "T100" },
  ];
  const result = await classify({ ...change, findings });
  expect(result.findings.map(({ effect }) => effect)).toEqual(["written", "unchanged", "unchanged"]);
});

test("what a new call could reach through text that was not understood is unknown", async () => {
  const change = changeFrom(`--- app.py
 def risky():
     return eval("1")
 def old():
     risky()
 def broken():
     risky( $$ ]
 def new():
+    broken()
     return 1`);
  const { findings } = await classify({ ...change, findings: [{ path: "app.py", line: 2 }] });
  expect(findings).toMatchObject([{ reason: "unclear", effect: "unknown", tag: "must fix" }]);
});

test("entry points can be limited to a kind, and leave tests out when those are no callers", async () => {
  const change = { ...changeFrom(MIXED), findings: [{ path: "app.py", line: 6 }] };
  const kindsWith = async (options: object) =>
    (await classify({ ...change, ...options })).findings[0].entryPoints?.map(({ kind }) => kind);
  expect(await kindsWith({ entryPoints: true })).toEqual(["main", "test"]);
  expect(await kindsWith({ entryKinds: ["test"] })).toEqual(["test"]);
  expect(await kindsWith({ entryPoints: true, ignoreTests: true })).toEqual(["main"]);
});
