import fc from "fast-check";
import { describe, expect, it } from "vitest";
import { cpp } from "../../../src/languages/cpp/index.ts";
import { BoundedMemo, noAnswers } from "../../../src/languages/cpp/resolve/memo.ts";
import { Lookups } from "../../../src/languages/lookups.ts";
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
      "deductions inside deep expressions",
      `${times(12, (i) => `auto g${i}() { return ${"h(".repeat(90)}g${i + 1}()${")".repeat(90)}; }\n`)} void f() { g0(); leaf(); }`,
    ],
    [
      "a copy that copies its argument",
      "template <class T> struct A { template <class U> A(A<U> other) {} }; void g(A<int>); void f(A<int>& a) { g(a); leaf(); }",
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

/** What `f` leads to, with `?` after a guess, and the budgets that it ran out of. */
function resolutionOfF(text: string) {
  return withGraph({ "a.cpp": text }, (graph) => {
    const f = symbolsOf(graph).find(({ name }) => name === "f");
    return {
      callees: graph
        .edgesFrom(f)
        .map(({ callee, confidence }) => graph.nameOf(callee) + (confidence === "guess" ? "?" : "")),
      cuts: graph.cutsIn(f).map(({ message }) => message),
    };
  });
}

const CLASSES =
  "struct Hot { ~Hot() {} void go() {} void operator!() {} }; struct Cold { ~Cold() {} void operator!() {} };\n";
const aliases = (count: number) =>
  `typedef Hot T0;${times(count, (i) => `typedef T${i} T${i + 1};`)} void f() { T${count} t; }`;
const deductions = (count: number) =>
  `Hot& g0();${times(count, (i) => `auto& g${i + 1}() { return g${i}(); }`)} void f() { !g${count}(); }`;
const bases = (count: number) =>
  `struct C0 : Hot {};${times(count, (i) => `struct C${i + 1} : C${i} {};`)} void f(C${count}& c) { c.go(); }`;
const macros = (count: number) =>
  `#define M0(x) x.go()\n${times(count, (i) => `#define M${i + 1}(x) M${i}(x)\n`)}void f(Hot& h) { M${count}(h); }`;
const places = (count: number) =>
  `void hot(int) {} void (*p0)(int) = hot;${times(count, (i) => `void (*p${i + 1})(int) = p${i};\n`)} void f() { p${count}(1); }`;
const doubling = (count: number) =>
  `void f(Hot h) { auto p0 = h; ${times(count, (i) => `auto p${i + 1} = std::make_pair(p${i}, p${i});`)} !p${count}${".first".repeat(count)}; }`;

describe("a budget that runs out is reported", () => {
  it.each([
    ["aliases", aliases, 25, 100, "Hot::~Hot", /^Aliases/],
    ["deductions", deductions, 6, 7, "Hot::operator!", /auto/],
    ["bases", bases, 100, 260, "Hot::go", /bases/],
    ["macros", macros, 40, 70, "Hot::go", /^Macros/],
    ["places", places, 100, 2100, "hot?", /pointer/],
    ["the size of a type", doubling, 5, 40, "Hot::operator!", /parts/],
  ])("for %s", async (_, program, within, beyond, callee, message) => {
    expect(await resolutionOfF(CLASSES + program(within))).toEqual({
      callees: expect.arrayContaining([callee]),
      cuts: [],
    });
    const { callees, cuts } = await resolutionOfF(CLASSES + program(beyond));
    expect(callees).not.toContain(callee);
    expect(cuts).toEqual([expect.stringMatching(message)]);
  });

  it.each([
    [
      "macros with many definitions",
      `${"#define M0(x) x\n".repeat(8)}${times(5, (i) => `#define M${i + 1}(x) M${i}(x)\n`.repeat(8))}void f() { M5(1); }`,
      /^Macros/,
    ],
    [
      "fields that branch",
      "template <class T> struct L; template <class T> struct R; template <class T> struct A { A<L<T>> l; A<R<T>> r; }; void f(A<int>* a) { delete a; }",
      /generated/,
    ],
  ])("for %s", async (_, text, message) => {
    expect((await resolutionOfF(text)).cuts).toEqual([expect.stringMatching(message)]);
  });
});

describe("no budget is reported", () => {
  const shells = `struct S0 { S0() {} ~S0() {} };${times(300, (i) => `struct S${i + 1} { S${i} inner; };`)}`;
  const others = times(40, (i) => `struct K${i} {}; void use${i}(K${i}& k) { f(k); }\n`);
  const relays = times(8, (i) => `template <class T> void r${i + 1}(T& t) { r${i}(t); }\n`);
  const template = "template <class T> void f(T& t) { !t; }\n";
  const wrapped = `${"Wrap<".repeat(6)}Hot${">".repeat(6)}`;
  const arrows = `struct P0 { Hot* operator->(); };${times(12, (i) => `struct P${i + 1} { P${i} operator->(); };`)}`;

  it.each([
    ["for fields within fields", `${shells} void f() { S300 s; }`, ["S0::S0", "S0::~S0"]],
    [
      "for many instances, whose rest are guesses",
      `${template}${others} void last(Hot& h) { f(h); }`,
      ["Hot::operator!?"],
    ],
    [
      "for an argument that comes through many templates, which is a guess",
      `${template}template <class T> void r0(T& t) { f(t); }\n${relays} void first(Hot& h) { r8(h); }`,
      ["Hot::operator!?"],
    ],
    [
      "for mixins within mixins",
      `template <class T> struct Wrap : T {}; void f(${wrapped}& w) { w.go(); }`,
      ["Hot::go"],
    ],
    ["for a long chain of arrows, whose end is a guess", `${arrows} void f(P12& p) { p->go(); }`, ["Hot::go?"]],
    [
      "for a template that recurs by a value",
      "template <int N> struct A : A<N - 1> { using T = typename A<N - 1>::T; }; template <> struct A<0> : Hot {}; void f(A<9>& a, A<9>::T t) { a.go(); }",
      ["Hot::go"],
    ],
  ])("%s", async (_, text, callees) => {
    expect(await resolutionOfF(CLASSES + text)).toEqual({ callees, cuts: [] });
  });
});

it("gives the same edges, summaries and look-ups in any order of questions", async () => {
  const files = {
    "a.hpp": `struct A : B { virtual void go(); auto self() { return other(); } auto other() { return self(); } };
      template <class T> void run(T& t) { t.go(); T copy(t); }
      typedef void (*Hook)(); struct Hooks { Hook hook; };`,
    "b.hpp": '#include "a.hpp"\nstruct B : A { B(const B&) {} void go() override { self().go(); } };',
    "c.cpp":
      '#include "b.hpp"\nvoid A::go() {} void tick() {} Hooks hooks = {tick}; void f(B& b) { run(b); hooks.hook(); }',
    "d.cpp": "void g(A* a) { a->go(); run(*a); hooks.hook = g; }",
  };
  await withGraph(files, (graph) => {
    const symbols = symbolsOf(graph);
    const { sources } = graph.snapshot.graphOf(cpp);
    const { lookups } = sources;
    graph.edgesFrom(symbols[0]);
    const answersIn = (order: typeof symbols) => {
      const resolver = cpp.createResolver(sources, lookups);
      const answers = order.map((symbol) => {
        const { value, reads } = lookups.track(() => [resolver.summarise(symbol), resolver.resolve(symbol)]);
        return [symbol, JSON.stringify([value, [...new Set(lookups.keysBehind([reads]))].sort()])] as const;
      });
      return symbols.map((symbol) => new Map(answers).get(symbol));
    };
    const expected = answersIn(symbols);
    const orders = fc.shuffledSubarray(symbols, { minLength: symbols.length });
    fc.assert(
      fc.property(orders, (order) => void expect(answersIn(order)).toEqual(expected)),
      { seed: 3, numRuns: 20 },
    );
  });
});

it("remembers nothing that depends on where a cycle was entered", () => {
  // Each question asks some others, and which it asks next depends on what they gave.
  const question = fc.nat(6);
  const graphs = fc.array(fc.array(fc.tuple(question, question), { maxLength: 2 }), { minLength: 7, maxLength: 7 });
  const askerOf = (graph: [number, number][][]) => {
    const [memo, answers] = [new BoundedMemo(new Lookups()), noAnswers<number, number>()];
    const ask = (key: number): number =>
      memo.get(answers, key, 0, () => graph[key].reduce((sum, next) => (sum * 31 + ask(next[sum % 2])) % 997, key + 1));
    return ask;
  };
  fc.assert(
    fc.property(graphs, fc.array(question), (graph, keys) => {
      expect(keys.map(askerOf(graph))).toEqual(keys.map((key) => askerOf(graph)(key)));
    }),
    { seed: 5, numRuns: 3000 },
  );
});
