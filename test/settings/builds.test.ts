// What the user says about the build: a compilation database, deployments and excluded folders.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { classify } from "../../src/index.ts";
import { changeFrom } from "../support/cases.ts";
import { scratchDir } from "../support/repo.ts";

async function introduced(change, places: string[], options) {
  const findings = places.map((place) => ({ path: place.split(":")[0], line: Number(place.split(":")[1]) }));
  const result = await classify({ ...change, ...options, findings });
  return places.filter((_, i) => result.findings[i].verdict === "introduced");
}

describe("a compilation database", () => {
  const change = changeFrom(`--- app/main.c
 #include <config.h>
 void save(void); void fresh(void); void prebuilt(void);
 void run(void) {
+  tune(); save(); fresh(); prebuilt();
 }
--- app/legacy/config.h
 static inline void tune(void) { abort(); }
--- my boards/new/config.h
 static inline void tune(void) { abort(); }
--- store/flash.c
 void save(void) {
 #if LEVEL > 1
   abort();
 #else
   abort();
 #endif
 #ifdef FROM_A_GENERATED_HEADER
   abort();
 #endif
 }
--- store/disk.c
 void save(void) { abort(); }
--- store/ram.c
 void save(void) { abort(); }
--- store/all.c
 #include "ram.c"
--- vendor/lib.c
 void prebuilt(void) { abort(); }
--- app/fresh.c
+void fresh(void) {}`);
  const places = [
    ...["app/legacy/config.h:1", "my boards/new/config.h:1", "store/flash.c:3", "store/flash.c:5", "store/flash.c:8"],
    ...["store/disk.c:1", "store/ram.c:1", "vendor/lib.c:1"],
  ];
  const built = ["my boards/new/config.h:1", "store/flash.c:3", "store/flash.c:8", "store/ram.c:1", "vendor/lib.c:1"];
  const given = (json: unknown) => {
    const compileCommands = join(scratchDir(), "compile_commands.json");
    writeFileSync(compileCommands, typeof json === "string" ? json : JSON.stringify(json));
    return introduced(change, places, { compileCommands });
  };
  const files = ["app/main.c", "store/flash.c", "store/all.c"];
  const entries = (directory: string, root: string, rest) =>
    files.map((file) => ({ directory, file: root + file, ...rest }));

  test("without one, the nearest header and every definition count", async () => {
    expect(await introduced(change, places, {})).toEqual(places.filter((place) => !place.startsWith("my")));
  });

  test.each([
    ["a command", entries("/ci/build", "/ci/", { command: 'cc -DLEVEL=2 -I"/ci/my boards/new/" -I/ci/app/legacy -c' })],
    [
      "arguments",
      entries("/ci/build", "../", {
        arguments: ["cc", "-D", "LEVEL=2", "-isystem", "../app/legacy", "-I", "../my boards/new"],
      }),
    ],
    [
      "Windows",
      entries("c:\\ci\\build", "C:\\ci\\", { command: 'C:\\bin\\cl.exe /DLEVEL=2 /I"C:\\ci\\my boards\\new"' }),
    ],
  ])("gives include paths, macros and the files that are built: %s", async (_, json) => {
    expect(await given(json)).toEqual(built);
  });

  test("a file that is compiled twice keeps the lines of both", async () => {
    const json = [1, 2].flatMap((level) => entries("/ci", "", { command: `cc -DLEVEL=${level}` }));
    expect(await given(json)).toEqual(expect.arrayContaining(["store/flash.c:3", "store/flash.c:5"]));
  });

  test.each([
    ["[{", /cannot read .* as compile commands/],
    [{}, /is not a list/],
    [[{ directory: "/", file: "a.c" }], /entry 1 of .* needs/],
    [[{ directory: "/", file: "other.c", command: "cc" }], /compiles no file of this repository/],
  ])("%j is refused", async (json, message) => {
    await expect(given(json)).rejects.toThrow(message);
  });
});

test("an excluded folder is not read as code", async () => {
  const change = changeFrom(`--- core.c
 void risky(void) { abort(); }
--- attic/old.c
 void risky(void);
 void old(void) {
+  risky();
 }
--- attic/start.s
+bl risky`);
  const places = ["core.c:1", "attic/old.c:3"];
  expect(await introduced(change, places, {})).toEqual(places);
  expect(await introduced(change, places, { settings: { exclude: ["./attic/"] } })).toEqual(["attic/old.c:3"]);
  await expect(introduced(change, places, { settings: { exclude: ["attic/**"] } })).rejects.toThrow(/wildcards/);
});

test("only the deployments that are named count, unless a name is wrong", async () => {
  const change = changeFrom(`--- m.fpp
 port Go
 passive component C { output port out: Go; sync input port a: Go; sync input port b: Go }
 instance c: C base id 0
 module M { topology Flight { instance c; connections G { c.out -> c.a } } }
 module M { topology Bench { instance c; connections G { c.out -> c.b } } }
--- C.hpp
 class C : public CComponentBase {
   void a_handler() { abort(); }
   void b_handler() { abort(); }
   void tick() {
+    out_out(0);
   }
 };`);
  const places = ["C.hpp:2", "C.hpp:3"];
  expect(await introduced(change, places, { settings: { deployments: ["Flight"] } })).toEqual(["C.hpp:2"]);
  const findings = [{ path: "C.hpp", line: 3 }];
  expect(await classify({ ...change, findings, settings: { deployments: ["Flite"] } })).toMatchObject({
    findings: [{ verdict: "introduced" }],
    limits: [{ message: expect.stringContaining("Flite") }],
  });
});
