import fc from "fast-check";
import { expect, test } from "vitest";
import { loadGrammars } from "../../../src/languages/grammars.ts";
import { typescript } from "../../../src/languages/typescript/index.ts";
import { edgesOf } from "../../support/graph.ts";
import { extract } from "./support.ts";

const described = async (text: string) =>
  (await extract(text)).symbols
    .slice(1)
    .map(({ kind, qualifiedName, startLine, endLine, visibility, entryPoint }) =>
      [kind, qualifiedName, `${startLine}-${endLine}`, visibility ?? entryPoint ?? []].flat().join(" "),
    );

test("symbols span their overloads and decorators, and callbacks go by what takes them", async () => {
  const text = [
    "export function parse(a: string): void;",
    "export function parse(a: unknown) { [a].map(() => 1); }",
    "const LIMIT = 1, { b } = load();",
    "export class Users {",
    "  @Get()",
    "  private list() {}",
    "  #size = 0;",
    "}",
    'describe("users", () => { it.each([1])("lists", () => {}); });',
  ];
  expect(await described(text.join("\n"))).toEqual([
    "function parse 1-2",
    "variable LIMIT 3-3 internal",
    "variable b 3-3 internal",
    "class Users 4-8",
    "function Users.list 5-6 private",
    "field Users.#size 7-7 private",
    "function <describe users> 9-9",
    "function <describe users>.<each lists> 9-9 test",
  ]);
});

test.each([
  "interface Get {\n  // one\n  <T>(a: T): T\n  // two\n  <T extends B, U>(a: T, b: U): T\n  in2?: string\n}",
  'const real = await load<typeof import("./a")>();\nlet b: import("./b").B[] = make();',
  'export type * from "./a"; go();\nclass A<in out T> { a = go(); }',
])("the grammar's gap in %j is mended", async (text) => {
  const { symbols, unparsed } = await extract(`${text}\nexport function after() {}\n`);
  expect(unparsed).toEqual([]);
  expect(symbols.at(-1)).toMatchObject({ qualifiedName: "after", kind: "function" });
});

test("a syntax error that could hide a call is reported with its names", async () => {
  const { unparsed } = await extract("function a() {\n  go(1, ]);\n}\n");
  expect(unparsed).toEqual([{ startLine: 2, endLine: 2, names: ["go"] }]);
});

test("a minified file is set aside, and one with a long string is not", async () => {
  expect(await extract("function a(){b();}".repeat(200))).toMatchObject({
    symbols: [{ kind: "file" }],
    unparsed: [{}],
  });
  expect((await extract(`export const ICON = "${"M0 0h24 ".repeat(900)}";`)).unparsed).toEqual([]);
});

test("nesting past the bound is reported, and takes no stack", async () => {
  const { unparsed } = await extract(`const a = ${"f(() =>\n".repeat(3000)}deep()${")".repeat(3000)};`);
  expect(unparsed.flatMap(({ names }) => names)).toContain("deep");
});

test("long chains, cycles and types that grow without end are followed, and take no stack", async () => {
  const chain = Array.from({ length: 5000 }, (_, i) => `const a${i + 1} = a${i};`);
  const edges = await edgesOf({
    "main.ts": [
      "function a0() {}",
      ...chain,
      "class A extends B {} class B extends A {}",
      "type Deep<T> = Deep<[T]> | Deep<T[]> | { next: Deep<Deep<T>>; go: typeof a5000 };",
      "export function use(a: A, deep: Deep<A>) { let x = deep; while (x) x = x.next; new A().no(); x.go(); }",
    ].join("\n"),
  });
  expect(edges).toContainEqual(expect.objectContaining({ caller: "main.use", callee: "main.a0" }));
});

test("no mangling of a file makes a reader throw", async () => {
  const grammar = (await loadGrammars())(typescript, "tsx");
  const tokens =
    `import a, * as b from "c"; export default class D<T> extends E implements F { @g() h = <I j={k} {...l}/>;
    constructor(private m: { [N in keyof T]: T[N] }) { super(); } get o() { for (const [p, { q = 1 }] of r) yield s; } }
    /** @template T @typedef {import("a").B<T>} C @property {?D=} e */ /** @param {...F} g @returns {{h: *}} */
    function i(g) { /** @type {C} */ this.j = /** @type {K[]} */ (g); }
    module.exports = { t, ...u }; V.prototype.w = function () { try { switch (x) { case 1: y?.z(...a); } } catch (e) {} };
    namespace A.B { export enum C { D } } interface G extends H { (i): j } Object.assign(this, k as L);`.split(/\b/);
  fc.assert(
    fc.property(fc.array(fc.nat(tokens.length), { maxLength: 6 }), (dropped) => {
      const text = tokens.filter((_, i) => !dropped.includes(i)).join("");
      expect(typescript.extract(text, "tsx", grammar).symbols[0]?.kind).toBe("file");
      expect(typescript.readFlow?.(text, "tsx", grammar).routines.length).toBeGreaterThan(0);
    }),
    { seed: 1, numRuns: 300 },
  );
});

test("a test runs a hook that has a title", async () => {
  const edges = await edgesOf({ "a.test.js": 'beforeEach("signs in", () => {});\nit("lists", () => {});\n' });
  expect(edges).toContainEqual(
    expect.objectContaining({ caller: "a.test.<it lists>", callee: "a.test.<beforeEach signs in>" }),
  );
});
