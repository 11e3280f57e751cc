// Trees and queries are our own readings of tree-sitter's, so both are compared with what its public interface gives.
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { cpp } from "../../src/languages/cpp/index.ts";
import { fpp } from "../../src/languages/fpp/index.ts";
import { loadGrammars, parseWithinBudget } from "../../src/languages/grammars.ts";
import { extractOutline } from "../../src/languages/outline.ts";
import { python } from "../../src/languages/python/index.ts";
import { Query } from "../../src/languages/query.ts";
import { descendantsOf, ParseBudgetError } from "../../src/languages/syntax.ts";
import { extractBlob } from "../../src/store/extraction.ts";
import { DiffreachError } from "../../src/support/errors.ts";
import { packageFile } from "../../src/support/package-files.ts";

const grammars = await loadGrammars();
const treeSitter = createRequire(import.meta.url)("web-tree-sitter");

const CPP = `namespace a { enum E { X, Y = 2 }; struct S : B { int *p, q[2]; S() : p(0) { /* é😀 */ } }; }
int f(int n, char& c) try {
  const int k = 4; int t[] = {1, 2}, u;${" ".repeat(300)}assert(n > 0 && !c);${"\n".repeat(20)}
  for (auto x : t) if (x || k) continue; else if (c) goto out; else abort();
  switch (n) { case 1: CHECK_EQ(1, 2); case 2: { break; } default: do n--; while (n); }
out: return n ? [&] { throw R"(a
b)"; }() : 'c';
} catch (const E& e) {}
`;
const PYTHON = `import a.b, c as d
from . import (e, f as g)
@dataclass
@route("/")
class A(B):  # é😀
    @check
    def f(self, x: int, y=1, *, z: str = f"{a!r:{b}}"):
        assert x not in y, "no"
        if x and y: return [i for i in x if i]
        elif z or y: sys.exit(1)
        else: v = {1: 2} if x else (3, \\
            4)
        try:
            with a as b: pass
        except E as e: raise
        finally: del x
        match x:
            case [1, w] if w: break
            case _: pass
`;
const FPP = `module M {
  @ A port
  port P(a: U32) -> bool # note
  constant $type = "a"
  instance i: M.C base id 1 { }
  instance j: C base id 2
  topology T { command connections instance i { j, k } }
}
`;

function parserFor(language, dialect) {
  const tables = treeSitter.Language.loadSync(new WebAssembly.Module(readFileSync(language.wasmPath(dialect))));
  return new treeSitter.Parser().setLanguage(tables);
}

function byCursor(tree) {
  const [cursor, nodes] = [tree.walk(), []];
  for (let isDone = false; !isDone; ) {
    const { nodeType, nodeIsNamed, currentFieldName, startIndex, endIndex, startPosition, currentNode } = cursor;
    const field = currentFieldName ?? undefined;
    nodes.push([nodeType, nodeIsNamed, field, startIndex, endIndex, startPosition.row + 1, currentNode.childCount]);
    if (cursor.gotoFirstChild()) continue;
    while (!isDone && !cursor.gotoNextSibling()) isDone = !cursor.gotoParent();
  }
  return nodes;
}

describe.each([
  ["c++", cpp, CPP],
  ["python", python, PYTHON],
  ["fpp", fpp, FPP],
])("%s", (dialect, language, sample) => {
  const [grammar, parser] = [grammars(language, dialect), parserFor(language, dialect)];

  test("a tree is what the cursor finds, in broken text too", () => {
    const property = fc.property(fc.nat(sample.length), fc.nat(40), (at, length) => {
      const text = sample.slice(0, at) + sample.slice(at + length);
      const nodes = descendantsOf(grammar.parse(text, { withTokens: true }).root);
      expect(
        nodes.map((node) => [
          node.type,
          node.isNamed,
          node.field,
          node.start,
          node.end,
          node.startLine,
          node.children.length,
        ]),
      ).toEqual(byCursor(parser.parse(text)));
    });
    fc.assert(property, { seed: 1, numRuns: 30, examples: [[0, 0]] });
  });

  test("statements.scm matches what it does in tree-sitter", () => {
    const spelled = (matches) => new Set(matches.map((captures) => captures.sort().join(" ")));
    const source = readFileSync(packageFile(`queries/${language.name}/statements.scm`), "utf8");
    const theirs = new treeSitter.Query(parser.language, source)
      .matches(parser.parse(sample).rootNode)
      .map(({ captures }) => captures.map(({ name, node }) => `${name}:${node.startIndex}-${node.endIndex}`));
    const ours = grammar
      .query("statements")
      .matches(grammar.parse(sample, { withTokens: true }).root, sample)
      .map((match) => Object.entries(match).map(([name, { start, end }]) => `${name}:${start}-${end}`));
    expect(ours.length).toBeGreaterThan(5);
    expect(spelled(ours)).toEqual(spelled(theirs));
  });
});

// Tree-sitter overlooks an absent field below a wildcard, so it is no oracle for this.
test("the string of a phase is code, not one literal", () => {
  const [grammar, text] = [grammars(fpp, "fpp"), 'instance i: C base id 1 type "T" { phase P "f();" }\n'];
  const matches = grammar.query("statements").matches(grammar.parse(text, { withTokens: true }).root, text);
  expect(matches.flatMap(({ literal }) => (literal ? text.slice(literal.start, literal.end) : []))).toEqual(['"T"']);
});

test.each(["(block (comment)* @c)", "((a) (b))", '((a) @a (#any-of? @a "b"))', "(block"])("%s is refused", (query) => {
  expect(() => new Query(query)).toThrow("not supported");
});

test("a parse ends when either of its budgets is spent, and the next one starts afresh", () => {
  const [parser, text] = [parserFor(python, "python"), "a = f(1)\n".repeat(1000)];
  expect(() => parseWithinBudget(parser, text, { steps: 1000, reads: 1e9 })).toThrow(ParseBudgetError);
  expect(() => parseWithinBudget(parser, text, { steps: 1e9, reads: 1000 })).toThrow(ParseBudgetError);
  expect(parseWithinBudget(parser, "b = 1\n").rootNode.endIndex).toBe(6);
});

test("a spent budget is a fact of the blob, but a lack of memory is not", () => {
  const extractFailing = (error) => {
    const extract = () => {
      throw error;
    };
    return extractBlob(Buffer.from("a()\n"), { ...python, extract }, "python", grammars);
  };
  expect(extractFailing(new ParseBudgetError("too many steps")).unread).toContain("too many steps");
  expect(() => extractFailing(new RangeError("Array buffer allocation failed"))).toThrow(DiffreachError);
  expect(() => extractFailing(new WebAssembly.RuntimeError("Aborted(OOM)"))).toThrow(DiffreachError);
});

test.each([
  ["c++", cpp, ["auto x = ", "[] { return ", "f()", "; }", ";"]],
  ["c++", cpp, ["void f() {", "if (a) return; else ", "g();", "", "}"]],
  ["python", python, ["x = ", "[", "f()", " for a in b]", "\n"]],
  ["python", python, ["x = ", "lambda: ", "f()", "", "\n"]],
  ["fpp", fpp, ["", "module M {\n", "", "}\n", ""]],
])("deep nesting in %s overflows no stack (%#)", (dialect, language, [before, open, core, close, after]) => {
  const text = before + open.repeat(2000) + core + close.repeat(2000) + after;
  expect(extractBlob(Buffer.from(text), language, dialect, grammars).unread).toBeUndefined();
  expect(extractOutline(text, language, dialect, grammars(language, dialect)).statements).not.toHaveLength(0);
});
