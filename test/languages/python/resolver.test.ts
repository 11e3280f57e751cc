import fc from "fast-check";
import { expect, test } from "vitest";
import type { Graph } from "../../../src/graph/graph.ts";
import type { PythonDetail } from "../../../src/languages/python/detail.ts";
import { python } from "../../../src/languages/python/index.ts";
import { PythonResolver } from "../../../src/languages/python/resolve/resolver.ts";
import type { CodeSymbol, Sources } from "../../../src/languages/resolver.ts";
import { withGraph } from "../../support/graph.ts";
import { check, filesOf, symbolNamed, symbolsOf } from "./support.ts";

function freshResolver(graph: Graph) {
  return new PythonResolver(graph.snapshot.sources(python) as Sources<PythonDetail>);
}

function answersIn(order: readonly CodeSymbol[], graph: Graph) {
  const resolver = freshResolver(graph);
  return new Map(order.map((symbol) => [symbol, resolver.resolve(symbol).edges]));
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

test("in any program, answers do not depend on order", async () => {
  // Each program is a root of its own, so that one repository serves them all.
  const programs = fc.sample(fc.tuple(source, source, source), { seed: 7, numRuns: 15 });
  const files = programs.flatMap((texts, root) =>
    texts.map((text, module) => [`p${root}/m${module}.py`, text.replaceAll("@", `_${root}`)]),
  );
  await withGraph(Object.fromEntries(files), (graph) => {
    const symbols = symbolsOf(graph);
    const expected = answersIn(symbols, graph);
    const orders = fc.shuffledSubarray(symbols, { minLength: symbols.length });
    const describe = (answers: typeof expected) =>
      symbols.map((symbol) =>
        answers
          .get(symbol)
          ?.map((edge) => [edge.line, edge.callee.path, edge.callee.index, edge.kind, edge.confidence, edge.context])
          .join(";"),
      );
    for (const order of fc.sample(orders, { seed: 7, numRuns: 3 }))
      expect(describe(answersIn(order, graph))).toEqual(describe(expected));

    const edges = [...expected.values()].flat();
    expect(edges.filter(({ confidence }) => confidence === "dispatch").length).toBeGreaterThan(30);
  });
});

test("a question loads only the files that it needs", async () => {
  const files = {
    "lib.py": "def purge(): ...",
    "user.py": "from lib import purge\npurge()",
    "other.py": "def work(): ...",
  };
  const loaded = await withGraph(files, (graph) => {
    const sources = graph.snapshot.sources(python) as Sources<PythonDetail>;
    const paths = new Set<string>();
    const resolver = new PythonResolver({
      paths: sources.paths,
      aliases: sources.aliases,
      has: (path) => sources.has(path),
      mentioning: (...words) => sources.mentioning(...words),
      declaring: (...words) => sources.declaring(...words),
      file: (path) => (paths.add(path) ? sources.file(path) : undefined),
    });
    resolver.resolve(graph.symbolsIn("user.py")[0]);
    return [...paths].sort();
  });
  expect(loaded).toEqual(["lib.py", "user.py"]);
});

const lines = (count: number, line: (index: number) => string) =>
  Array.from({ length: count }, (_, at) => `    ${line(at)}`).join("\n");

test("long chains of aliases and of bases take no stack", async () => {
  const files = filesOf(`
    def a0(): ...
    class C0:
        def run(self): ...
${lines(5000, (at) => `a${at + 1} = a${at}`)}
${lines(300, (at) => `class C${at + 1}(C${at}): ...`)}
    def use():
        a5000()
        C300().run()
  `);
  const edges = await withGraph(files, (graph) => graph.edgesFrom(symbolNamed(graph, "main.use")));
  expect(edges.filter(({ kind }) => kind === "call").map(({ callee }) => callee.qualifiedName)).toEqual([
    "a0",
    "C0.run",
  ]);
});

test("a parameter with too many values still has those passed by name", () =>
  check(`
    def evident(): ...
    def hidden(): ...
    def apply(action):
        action()  #> evident*
    apply(evident)
    for one in [hidden, ${Array(200).fill("[]").join(", ")}]:
        apply(one)
  `));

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
