import { describe, it } from "vitest";
import { check } from "./support.ts";

describe("a local lambda", () => {
  it("runs its calls on each line that uses it", () =>
    check(`void risky() {}
      void other() {}
      void f() {
        auto later = [&] { risky(); }; //> risky
        auto unrelated = [] { other(); }; //> other
        later(); //> risky
        std::function<void()> held = later; //> risky
        held(); //> risky
      }`));
});

describe("an address that is only compared", () => {
  it("leads neither to the function nor into the table", () =>
    check(`struct type { void (*query)(void); };
      void query(void) {}
      int count(void) { return 1; }
      struct type udp = { query }; //> query
      int limit = count(); //> count
      void keep(struct type* type) {}
      bool f(struct type* type, int size) {
        if (type == &udp || query != type->query || type->query == &query) return true;
        keep(&udp); //> keep | udp
        return size == limit; //> limit
      }`));
});

describe("a receiver whose type is declared nowhere", () => {
  const mine = "struct Mine { void purge() {} };";

  it("may be the repository's own, where the file sees no library", () =>
    check({
      "mine.h": mine,
      "use.cpp": `#include <thread>
        void f(Handle handle, std::thread thread) {
          handle->purge(); //> Mine::purge?
          find_plugin()->purge(); //> Mine::purge?
          thread.purge();
        }`,
    }));

  it("is a library's, where the file includes one", () =>
    check({
      "mine.h": mine,
      "use.cpp": `#include <QCache>
        void f(QCache cache) { cache.purge(); qDefault()->purge(); }`,
    }));
});

describe("a namespace", () => {
  it("may be decorated by a macro, which its first test is not", () =>
    check(`namespace lib VISIBILITY(default) { void f() {} }
      namespace { TEST(Suite, First) { lib::f(); } } //> lib::f`));
});

describe("dispatch", () => {
  it("ends at the declared class of a local object, but not of a reference", () =>
    check(`struct Base { virtual void run() {} };
      struct Derived : Base { void run() override {} };
      void f(Base &given) {
        Base own;
        own.run(); //> Base::run
        given.run(); //> Base::run | Derived::run~
        auto &same = given;
        same.run(); //> Base::run | Derived::run~
      }`));

  it("lets a library call the overrides of an object that is made", () =>
    check(`#include <streambuf>
      struct Buffer : std::streambuf {
        int overflow(int) override { return 0; }
        virtual void flush() {}
      };
      struct Tee : Buffer { void flush() override {} };
      void f() {
        Tee tee; //> Buffer::overflow~
      }`));
});

describe("a pointer that a function returns", () => {
  it("holds what the function returns, and nothing else of its type", () =>
    check({
      "hooks.h": "typedef void (*hook)(void); hook current(void);",
      "hooks.c": `#include "hooks.h"
        static void wanted(void) {}
        static void other(void) {}
        static hook saved, spare;
        void set(void) { saved = wanted; spare = other; } //> other | wanted
        hook current(void) { return saved; }`,
      "user.c": `#include "hooks.h"
        void f(void) {
          hook h;
          h = current(); //> current
          h(); //> wanted?
        }`,
    }));
});

it("follows a global pointer to a function without parameters", () =>
  check(`void tick() {}
    void (*hook)();
    void set() { hook = tick; } //> tick
    void fire() { hook(); } //> tick~`));

it("resolves what a template's result or destructor does with its argument", () =>
  check(`struct A { A(int) {} ~A() {} };
    template <class T> T make() { return 1; } //> A::A
    template <class T> struct Holder {
      ~Holder() {} //> A::~A
      T held;
    };
    void f(Holder<A>* holder) { make<A>(); } //> A::~A | make`));

describe("destruction", () => {
  it("tells a held reference from a held object, whichever comes first", () =>
    check(`#include <utility>
      struct A { ~A() {} };
      void borrows() { std::pair<A &, int> held = std::declval<std::pair<A &, int>>(); }
      void owns() { std::pair<A, int> held; } //> A::~A`));
});
