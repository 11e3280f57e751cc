import fc from "fast-check";
import { expect, test } from "vitest";
import { withGraph } from "../../support/graph.ts";
import { extract, filesOf, symbolNamed } from "./support.ts";

const SAMPLE = filesOf(`
  LIMIT = 3
  class Store(Base):
      _cache = {}
      @property
      def size(self):
          local = lambda: 0
      @size.setter
      def size(self, value): ...
  @overload
  def _parse(text): ...
  def test_store(): ...
  def testament(): ...
  if __name__ == "__main__":
      result = run(
          LIMIT,
      )
`)["main.py"];

test("symbols, with their spans and traits", async () => {
  const { symbols } = await extract(SAMPLE);
  const described = symbols.map(({ name: _, qualifiedName, kind, line, startLine, endLine, ...traits }) =>
    [
      kind,
      qualifiedName,
      `${startLine}-${endLine}@${line}`,
      ...Object.entries(traits).map((pair) => pair.join("=")),
    ].join(" "),
  );
  expect(described).toEqual([
    "file  1-16@0",
    "variable LIMIT 1-1@1",
    "class Store 2-8@2",
    "field Store._cache 3-3@3 visibility=internal",
    "function Store.size 4-6@5",
    "function Store.size.<lambda> 6-6@6",
    "function Store.size 7-8@8 overload=setter",
    "function _parse 9-10@10 visibility=internal declarationOnly=true",
    "function test_store 11-11@11 entryPoint=test",
    "function testament 12-12@12",
    "function __main__ 13-16@13 entryPoint=main",
  ]);
});

test("a call spans its arguments, and a table entry or a decorator only itself", async () => {
  const files = filesOf(`
    def run(*values): ...
    TABLE = {
        "a": run,
        "b":
            run,
    }
    @app.route(
        "/",
    )
    def index():
        run(
            1,
        )
  `);
  const spans = await withGraph(files, (graph) =>
    ["main.TABLE", "main", "main.index"].map((name) =>
      graph
        .edgesFrom(symbolNamed(graph, name))
        .map(({ kind, startLine, endLine }) => `${kind} ${startLine}-${endLine}`),
    ),
  );
  expect(spans).toEqual([["registration 3-3", "registration 4-5"], ["registration 7-9"], ["call 11-13"]]);
});

test("a syntax error costs only its region", async () => {
  const { symbols, unparsed } = await extract(
    "def before(): ...\ndef broken():\n    x = purge(1 $ ?\n\ndef after(): ...\n",
  );
  expect(symbols.map(({ name }) => name)).toEqual(["", "before", "broken", "after"]);
  expect(unparsed.flatMap(({ names }) => names)).toContain("purge");
  expect(unparsed.map(({ startLine, endLine }) => [startLine, endLine])).toEqual([[3, 3]]);
});

test.each([
  ["an open bracket", "    (((\n"],
  ["a stray closing bracket", "    x = 1))\n"],
  ["an open string", '    x = "text\n'],
  ["a conflict marker", "<<<<<<< HEAD\n"],
  ["half a statement", "    if x\n    for in\n"],
])("the definitions around a syntax error survive: %s", async (_, damage) => {
  const { symbols } = await extract(`class Store:\n  def middle(self):\n    sink()\n${damage}def after():\n    pass\n`);
  expect(symbols.map(({ qualifiedName }) => qualifiedName)).toEqual(["", "Store", "Store.middle", "after"]);
});

test("a main guard may be part of a conjunction", async () => {
  const { symbols } = await extract(
    'if ready and __name__ == "__main__":\n    run()\nif test or __name__ == "__main__":\n    run()\n',
  );
  expect(symbols.map(({ name, line }) => [name, line])).toEqual([
    ["", 0],
    ["__main__", 1],
  ]);
});

test("an error that could hide no call is not reported", async () => {
  expect((await extract("limit = 3 $\ndef after(): ...\n")).unparsed).toEqual([]);
});

test("recent syntax parses", async () => {
  const text =
    "type Pair[T] = tuple[T, T]\ndef first[T](pair: Pair[T], /) -> T:\n    return f'{pair[0]!r:>{width()}}'\n";
  const { symbols, unparsed } = await extract(text);
  expect([symbols.map(({ name }) => name), unparsed]).toEqual([["", "Pair", "first"], []]);
});

test.each([
  ["brackets", `x = ${"[".repeat(5000)}purge()${"]".repeat(5000)}`],
  ["operators", `x = purge()${" + y".repeat(5000)}`],
  ["conditions", `if purge()${" and y".repeat(5000)}: ...`],
  ["a chain of calls", `purge()${".next()".repeat(5000)}`],
])("nesting too deep is reported, not fatal: %s", async (_, text) => {
  const { unparsed } = await extract(text);
  expect(unparsed.flatMap(({ names }) => names)).toContain("purge");
});

test("any damage to a file leaves plain JSON with symbols in source order", async () => {
  const damage = fc.tuple(
    fc.nat(SAMPLE.length),
    fc.nat(12),
    fc.constantFrom("", "(", ")", ":", '"', "\n", "def ", "@", "=", "é\\"),
  );
  const property = fc.asyncProperty(fc.array(damage, { maxLength: 4 }), async (edits) => {
    const text = edits.reduce((so, [at, cut, put]) => so.slice(0, at) + put + so.slice(at + cut), SAMPLE);
    const facts = await extract(text);
    expect(JSON.parse(JSON.stringify(facts))).toEqual(facts);
    const starts = facts.symbols.map(({ startLine }) => startLine);
    expect(starts).toEqual(starts.toSorted((a, b) => a - b));
  });
  await fc.assert(property, { seed: 1, numRuns: 300 });
});

test.each([
  ['project.scripts."a.b" = "cli:main [extra]"\n', ["a.b:1"]],
  ['[project]\nentry-points = { group = { a = "cli:main" } }\n', ["a:2"]],
  ["[project.scripts]\na = '''\ncli:main'''\n[tool.other.scripts]\nb = 'cli:main'\n", ["a:2"]],
  ['[project]\nreadme = """\n[project.scripts]\na = "cli:main"\n"""\n', []],
])("the scripts of %j", async (text, expected) => {
  const { symbols } = await extract(text, "pyproject.toml");
  expect(symbols.slice(1).map(({ name, line }) => `${name}:${line}`)).toEqual(expected);
});

test("broken TOML that may name a script is unparsed", async () => {
  const { unparsed } = await extract('[project.scripts\na = "cli:App.run"\n', "pyproject.toml");
  expect(unparsed.map(({ names }) => names)).toEqual([["App", "run"]]);
});
