import { describe, it } from "vitest";
import { check } from "./support.ts";

describe("a macro", () => {
  it("gives its user the calls in its body and arguments, at any depth", () =>
    check({
      "check.h": `void fail(void);
        #define FAIL() fail() //> fail
        #define CHECK(x) do { /* a comment */ \\
          if (!(x)) FAIL(); } while (0) //> FAIL | fail`,
      "a.c": `#include "check.h"
        void fail(void) {} int ok(void) { return 1; }
        void f(void) {
          CHECK( //> CHECK | FAIL | fail
            ok()); //> ok
        }`,
    }));

  it("takes names, types and objects from its user", () =>
    check(`struct Node { void mark() {} }; struct Decoy { void mark() {} }; void on_open() {} void sum(int, int) {}
      #define AS(type, x) ((type)(x))
      #define MARK(x) (x)->mark()
      #define HANDLE(event) on_##event()
      #define APPLY(f, ...) f(__VA_ARGS__)
      #define ALIAS on_open //> on_open
      void f(void* p) {
        MARK(AS(Node *, p)); //> MARK | AS | Node::mark
        HANDLE(open); //> HANDLE | on_open
        APPLY(sum, 1, 2); //> APPLY | sum
        ALIAS(); //> ALIAS | on_open
      }`));

  it("is found by a backward search when it pastes a name in another file", () =>
    check({
      "m.h": "#define HANDLE(event) on_##event()\n#define OUTER(e) HANDLE(e) //> HANDLE",
      "h.c": "void on_open(void) {}",
      "u.c": '#include "m.h"\nvoid f(void) { OUTER(open); } //> OUTER | HANDLE | on_open',
    }));

  it("does not expand inside itself, but does inside its own argument", () =>
    check(`void open() {} void inner() {}
      #define open() open() //> open()
      #define TWICE(x) (x, inner()) //> inner
      void f() { TWICE( //> TWICE | inner
        TWICE(1)); } //> TWICE | inner`));

  it("counts in every definition that an #if gives it", () =>
    check(`void trace() {}
      #ifdef DEBUG
      #define LOG() trace() //> trace
      #else
      #define LOG()
      #endif
      void f() { LOG(); } //> LOG@3~ | LOG@5~ | trace`));

  it("defines functions in its own file", () =>
    check(`int load() { return 0; }
      #define GETTER(name) int get_##name() { return load(); } //> load
      GETTER(size) //> GETTER | load
      void f() { get_size(); } //> get_size`));

  it("defines functions in another file, which are guessed at if it has no definition", () =>
    check({
      "tree.h": `void balance(void);
        #define TREE(name) static void name##_insert(void) { balance(); } //> balance`,
      "a.c": `#include "tree.h"
        void balance(void) {}
        TREE(timers) //> TREE | balance
        void f(void) { timers_insert(); } //> timers_insert
        MATCHER(IsOk, "") { balance(); } //> balance
        void g(void) { IsOk(); } //> MATCHER(IsOk, "")~`,
    }));

  it("may head a block, or take statements", () =>
    check(`void a() {} void b() {} struct Item { void use() {} };
      void f(Item* item) {
        FOR_EACH(item, list) { item->use(); } //> Item::use
        TRY { a(); } //> a
        GUARDED(int n = 1; b()); //> b
      }`));
});

describe("#if", () => {
  it("keeps every branch but a dead one", () =>
    check(`void a() {} void b() {} void c() {}
      void f() {
      #if defined(_WIN32)
        a(); //> a
      #elif 0
        c(); don't
      #else
        b(); //> b
      #endif
      }`));

  it("keeps the calls of branches that split a statement", () =>
    check(`bool a() { return 1; } bool b(int) { return 1; } void c() {}
      void f() {
      #ifdef X
        if (a()) { //> a
      #else
        if (b(1)) { //> b
      #endif
          c(); //> c
        }
      }
      void g() { c(); } //> c`));
});
