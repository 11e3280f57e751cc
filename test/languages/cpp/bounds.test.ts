import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { edgesOf, withGraph } from "../../support/graph.ts";
import { check, symbolsOf } from "./support.ts";

const times = (count: number, line: (index: number) => string) =>
  Array.from({ length: count }, (_, i) => line(i)).join("");

async function calleesOfF(text: string) {
  const edges = await edgesOf({ "a.cpp": `int leaf() { return 0; }\n${text}` });
  return edges.filter(({ caller }) => caller.endsWith("f")).map(({ callee }) => callee);
}

describe("extreme input still gives the call", () => {
  it.each([
    ["nested parentheses", `void f() { ${"(".repeat(5000)}leaf()${")".repeat(5000)}; }`],
    ["nested blocks", `void f() ${"{".repeat(5000)} leaf(); ${"}".repeat(5000)}`],
    ["a long chain of operators", `void f() { leaf()${" + x".repeat(20_000)}; }`],
    ["a long chain of else-if", `void f() { ${"if (x) {} else ".repeat(3000)} leaf(); }`],
    ["nested template arguments", `void f() { ${"A<".repeat(150)}int${">".repeat(150)} a; leaf(); }`],
    ["nested conditionals", `void f() {\n${"#if X\n".repeat(3000)}leaf();\n${"#endif\n".repeat(3000)}}`],
    [
      "a chain of aliases",
      `struct T0 {};${times(3000, (i) => `typedef T${i} T${i + 1};`)} void f(T3000 t) { t.x(); leaf(); }`,
    ],
    [
      "a chain of bases",
      `struct C0 {};${times(500, (i) => `struct C${i + 1} : C${i} {};`)} void f() { C500 c; leaf(); }`,
    ],
    [
      "macros that double",
      `#define M0 leaf()\n${times(20, (i) => `#define M${i + 1} M${i} + M${i}\n`)}void f() { M20; }`,
    ],
    [
      "a template that grows",
      "template <class T> struct A : A<A<T>> { A<T*> a; }; void f() { A<int> a; a.x(); leaf(); }",
    ],
  ])("in %s", async (_, text) => {
    expect(await calleesOfF(text)).toContain("leaf");
  });

  it("in cycles of includes, bases, aliases, macros and deduced types", () =>
    check({
      "a.hpp": '#include "b.hpp"\nstruct A : B { void go() {} };\ntypedef Y X;\n#define P() Q() //> Q',
      "b.hpp": '#include "a.hpp"\nstruct B : A {};\ntypedef X Y;\n#define Q() P() //> P',
      "c.cpp": `#include "a.hpp"
        auto loop() { return loop(); } //> loop
        void f(B b, X x) { b.go(); b.missing(); x.other(); P(); loop(); } //> A::go | P | Q | loop`,
    }));
});

it("answers the same in any order of questions", async () => {
  const files = {
    "a.hpp": `struct A : B { virtual void go(); auto self() { return other(); } auto other() { return self(); } };
      template <class T> void run(T& t) { t.go(); T copy(t); }
      typedef void (*Hook)(); struct Hooks { Hook hook; };`,
    "b.hpp": '#include "a.hpp"\nstruct B : A { B(const B&) {} void go() override { self().go(); } };',
    "c.cpp":
      '#include "b.hpp"\nvoid A::go() {} void tick() {} Hooks hooks = {tick}; void f(B& b) { run(b); hooks.hook(); }',
    "d.cpp": "void g(A* a) { a->go(); run(*a); hooks.hook = g; }",
  };
  const edgesInOrder = (priorities: number[]) =>
    withGraph(files, (graph) => {
      const symbols = symbolsOf(graph);
      const priority = (symbol: (typeof symbols)[number]) => priorities[symbols.indexOf(symbol)] ?? 0;
      for (const symbol of symbols.toSorted((a, b) => priority(a) - priority(b))) graph.edgesFrom(symbol);
      return JSON.stringify(symbols.map((symbol) => graph.edgesFrom(symbol)));
    });
  const expected = await edgesInOrder([]);
  await fc.assert(
    fc.asyncProperty(fc.array(fc.nat(), { minLength: 30, maxLength: 30 }), async (priorities) => {
      expect(await edgesInOrder(priorities)).toBe(expected);
    }),
    { seed: 3, numRuns: 8 },
  );
});
