import fc from "fast-check";
import { expect, test } from "vitest";
import type { Graph } from "../../../src/graph/graph.ts";
import type { PythonDetail } from "../../../src/languages/python/detail.ts";
import { python } from "../../../src/languages/python/index.ts";
import { PythonResolver } from "../../../src/languages/python/resolve/resolver.ts";
import type { CodeSymbol, Sources } from "../../../src/languages/resolver.ts";
import { withGraph } from "../../support/graph.ts";
import { filesOf, symbolNamed, symbolsOf } from "./support.ts";

function answersIn(order: readonly CodeSymbol[], graph: Graph) {
  const { sources } = graph.snapshot.graphOf(python).builder.resolved();
  const { lookups } = sources;
  const resolver = new PythonResolver(sources as Sources<PythonDetail>, lookups);
  const answerFor = (symbol: CodeSymbol) => {
    const { value, reads } = lookups.track(() => resolver.resolve(symbol));
    return { edges: value.edges, keys: lookups.keysBehind([reads]).sort() };
  };
  return new Map(order.map((symbol) => [symbol, answerFor(symbol)]));
}

// Random programs of three modules. `@` stands for the program's number, which keeps its names its own.
const index = fc.nat(2);
const pick = (...forms: ((...parts: string[]) => string)[]) => fc.constantFrom(...forms);
const atom = fc.oneof(
  fc.constantFrom("p", "q", "TABLE@"),
  fc.tuple(index, fc.constantFrom("f@", "C@", "C@()")).map(([module, member]) => `m${module}.${member}`),
);
const expression = fc
  .tuple(
    pick(
      (a) => a,
      (a, b) => `${a}(${b})`,
      (a, b) => `${a}.run@(${b})`,
      (a) => `${a}.held@`,
      (a, b) => `[${a}, ${b}]`,
      (a) => `${a}[0]`,
      (a) => `${a}.run@`,
      (a) => `(lambda q: ${a})`,
    ),
    atom,
    atom,
  )
  .map(([form, a, b]) => form(a, b));
const statement = fc
  .tuple(
    pick(
      (value) => `return ${value}`,
      (value) => `q = ${value}`,
      (value, a) => `${a}.held@ = ${value}`,
      (value) => `TABLE@.append(${value})`,
      (value) => `for q in ${value}: q(p)`,
      (value, a) => `m0.f@(${value}, ${a})`,
      (value) => `q(${value})`,
    ),
    expression,
    atom,
  )
  .map(([form, value, a]) => form(value, a));
const body = (indent: string) =>
  fc.array(statement, { minLength: 6, maxLength: 6 }).map((all) => indent + all.join(`\n${indent}`));
const source = fc
  .tuple(body("    "), body("        "), fc.constantFrom("", "m0.C@", "m1.C@"))
  .map(
    ([f, run, base]) =>
      `import m0, m1, m2\nTABLE@ = []\ndef f@(p, q=None):\n${f}\nclass C@(${base}):\n    def run@(p, q):\n${run}\n`,
  );

test("in any program, answers and the look-ups behind them do not depend on order", async () => {
  // Each program is a root of its own, so that one repository serves them all.
  const programs = fc.sample(fc.tuple(source, source, source), { seed: 7, numRuns: 15 });
  const files = programs.flatMap((texts, root) =>
    texts.map((text, module) => [`p${root}/m${module}.py`, text.replaceAll("@", `_${root}`)]),
  );
  await withGraph(Object.fromEntries(files), (graph) => {
    const symbols = symbolsOf(graph);
    const expected = answersIn(symbols, graph);
    const orders = fc.shuffledSubarray(symbols, { minLength: symbols.length });
    const describe = (answers: typeof expected) => symbols.map((symbol) => JSON.stringify(answers.get(symbol)));
    for (const order of fc.sample(orders, { seed: 7, numRuns: 3 }))
      expect(describe(answersIn(order, graph))).toEqual(describe(expected));

    const edges = [...expected.values()].flatMap((answer) => answer.edges);
    expect(edges.filter(({ confidence }) => confidence === "dispatch").length).toBeGreaterThan(30);
  });
});

test("a name denotes what is in scope there", async () => {
  const files = filesOf(`
    from lib import LIMIT, Store
    def use(store: Store):
        return LIMIT + store.size
    def shadow(LIMIT):
        return LIMIT
    --- lib.py
    LIMIT = 1
    class Store:
        size: int
    class Other:
        size: int
  `);
  const answers = await withGraph(files, (graph) => {
    const denotes = (user: string, line: number, target: string) =>
      graph.mayDenote(symbolNamed(graph, user), line, symbolNamed(graph, target));
    return [
      [
        denotes("main.use", 2, "lib.Store"),
        denotes("main.use", 3, "lib.LIMIT"),
        denotes("main.use", 3, "lib.Store.size"),
      ],
      [denotes("main.shadow", 5, "lib.LIMIT"), denotes("main.use", 3, "lib.Other.size")],
    ];
  });
  expect(answers).toEqual([
    [true, true, true],
    [false, false],
  ]);
});
