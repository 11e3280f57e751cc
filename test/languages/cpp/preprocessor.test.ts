import { describe, expect, it } from "vitest";
import { readDirectives } from "../../../src/languages/cpp/mask/directives.ts";
import { tokenize } from "../../../src/languages/cpp/mask/tokens.ts";
import { Expander } from "../../../src/languages/cpp/preprocessor/expansion.ts";
import { check, extract } from "./support.ts";

function expand(definitions: string, use: string) {
  const { macros } = readDirectives(tokenize(definitions));
  const { texts, isCut } = new Expander().expand(use, (name) => macros.filter((macro) => macro.name.text === name));
  return isCut
    ? "cut"
    : texts
        .map((text) =>
          tokenize(text)
            .map((token) => token.text)
            .join(" "),
        )
        .join(" | ");
}

describe("expansion", () => {
  const CAT = "#define CAT_(a, b) a##b\n#define CAT(a, b) CAT_(a, b)\n#define P cfg\n";
  it.each([
    ["expands an argument unless it is pasted", CAT, "CAT(P, _x) CAT_(P, _x)", "cfg_x P_x"],
    [
      "rescans a pasted name",
      `${CAT}#define N(...) AT(__VA_ARGS__, 2, 1)\n#define AT(a, b, n, ...) n\n#define D2(a, b) int a, b`,
      "CAT(D, N(x, y))(x, y)",
      "int x , y",
    ],
    [
      "drops the comma before no arguments",
      "#define F(a, ...) f(a, ##__VA_ARGS__)",
      "F(1) F(1, (2, 3))",
      "f ( 1 ) f ( 1 , ( 2 , 3 ) )",
    ],
    [
      "knows __VA_OPT__",
      "#define F(a, ...) f(a __VA_OPT__(, g(__VA_ARGS__)))",
      "F(1) F(1, 2)",
      "f ( 1 ) f ( 1 , g ( 2 ) )",
    ],
    ["stops at its own name", "#define A B\n#define B A x", "A", "A x"],
    [
      "leaves bodies alone",
      "#define G 1\n#define F(n) int n(int a[G]) { return G; }",
      "F(f)",
      "int f ( int a [ 1 ] ) { return G ; }",
    ],
    ["gives each configuration", "#if X\n#define F int a\n#else\n#define F int b\n#endif", "F", "int a | int b"],
    ["says when it grows too large", "#define D(x) x x x x x x x x", "D(D(D(D(D(D(D(D(1))))))))", "cut"],
  ])("%s", (_, definitions, use, expected) => expect(expand(definitions, use)).toBe(expected));

  it("leaves an unparsed region where it was cut", async () => {
    const { unparsed } = await extract("#define D(x) x x x x x x x x\nD(D(D(D(D(D(D(D(hook))))))))\n");
    expect(unparsed).toMatchObject([{ startLine: 2, names: expect.arrayContaining(["hook"]) }]);
  });
});

describe("a macro from a header", () => {
  it("defines functions through other headers' macros, with the nearest definitions", () =>
    check({
      "cat.h": "#define CAT_(a, b) a##b\n#define CAT(a, b) CAT_(a, b) //> CAT_",
      "lib/task.h": "#define TASK(name) void CAT(task_, name)(void)",
      "far/task.h": "#define TASK(name) void CAT(far_, name)(void)",
      "lib/a.c": `void work(void) {}
        TASK(blink) { //> TASK@lib/task.h | CAT | CAT_
          work(); //> work
        }`,
      "lib/b.c": "void f(void) { task_blink(); } //> task_blink\nvoid g(void) { far_blink(); }",
    }));

  it("defines a class, and leaves alone a file that only has it as a decoration", () =>
    check({
      "e.h":
        "struct Base { virtual void show() {} };\n#define ERROR(N) struct N : Base { void show() override {} };\n#define API extern",
      "a.cpp": `#include "e.h"
        ERROR(Lost) //> ERROR
        API
        void f(Base& base) { base.show(); } //> Base::show | Lost::show~`,
    }));
});

describe("a macro in code", () => {
  it("pastes the number of its arguments, or a macro's value, into a name", () =>
    check(`void one(int) {} void two(int, int) {} void on_2() {}
      #define CAT_(a, b) a##b
      #define CAT(a, b) CAT_(a, b) //> CAT_
      #define AT(a, b, n, ...) n
      #define LOG_1 one //> one
      #define LOG_2 two //> two
      void f() {
        CAT(LOG_, AT(x, y, 2, 1))(1, 2); //> CAT | CAT_ | AT | LOG_2 | two
        CAT(on_, 2)(); //> CAT | CAT_ | on_2
      }`));

  it("holds only until its #undef", () =>
    check(`void a() {} void b() {} void c() {}
      #define X() a() //> a
      void f() { X(); } //> X@2 | a
      #undef X
      #define X() b() //> b
      #ifdef OTHER
      #undef X
      #define X() c() //> c
      #endif
      void g() { X(); } //> X@5~ | X@8~ | b | c`));

  it("stands for entries of a table", () =>
    check({
      "a.c": `struct op { int id; void (*run)(void); }; void a(void) {} void b(void) {}
        #define OP(f) { 1, f },
        #define OPS OP(a) OP(b) //> OP | a | b
        struct op ops[] = { OPS }; //> OPS | OP | a | b
        void f(struct op *op) { op->run(); } //> a~ | b~`,
    }));

  it("stands before the block of a case", () =>
    check(`int a(int) {}
      int f(int n) { switch (n) {
      case 1:
      RULE_SETUP
      { return a(n); } //> a
      } }`));
});

describe("an included file", () => {
  it("runs among its includer's members", () =>
    check({
      "nodes.def": "NODE(Add) //> NODE",
      "a.cpp": `struct Visitor { void visitAdd() {} void visitSub() {}
        void run() {
        #define NODE(name) visit##name();
        #include "nodes.def" //> NODE(Add) | NODE | Visitor::visitAdd
        #undef NODE
        } };`,
    }));

  it("is code whatever its name, and so is what it includes, but its neighbour is not", () =>
    check({
      "lib/Core": '#include "more.tbl"',
      "lib/more.tbl": "void f() { g(); } //> g",
      "lib/other.tbl": "void h() { g(); }",
      "a.cpp": "#include <lib/Core>\nvoid g() {}",
    }));
});

it("reads conditionals that are nested thousands deep", () => {
  const text = "#if A\nint a;\n#else\n".repeat(20_000) + "#endif\n".repeat(20_000);
  expect(readDirectives(tokenize(text))).toMatchObject({ tokens: { length: 60_000 }, setAside: [] });
});
