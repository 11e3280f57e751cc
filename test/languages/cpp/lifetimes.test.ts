import { describe, it } from "vitest";
import { check } from "./support.ts";

const RESOURCE = "struct R { R() {} R(int) {} R(const R&) {} ~R() {} };\n";

describe("construction and destruction", () => {
  it("happen for locals, temporaries and the heap, but not for pointers and references", () =>
    check(`${RESOURCE} void f(int n, R& given) {
        R a; //> R::R() | R::~R
        R b(n); //> R::R(int) | R::~R
        static R c{1}; //> R::R(int) | R::~R
        R d = a; //> R::R(const R&) | R::~R
        auto e = R(2); //> R::R(int) | R::~R
        R many[3]; //> R::R() | R::~R
        R* p = new R(3); //> R::R(int)
        delete p; //> R::~R
        auto u = std::make_unique<R>(); //> R::R() | R::~R
        R& r = a; R* q = &a; R* pointers[2];
      }`));

  it("copy an argument that is passed by value", () =>
    check(`${RESOURCE} void byValue(R) {} void byReference(const R&) {}
      void f(R& r) {
        byValue(r); //> byValue | R::R(const R&) | R::~R
        byReference(r); //> byReference
      }`));

  it("cover bases and fields, written or not", () =>
    check(`${RESOURCE} struct Base { Base(int) {} ~Base() {} };
      struct S : Base {
        R written, left; R* pointer;
        S() //> R::R()
          : Base(1), //> Base::Base
            written(2) {} //> R::R(int)
        S(int) : S() {} //> S::S()
        ~S() {} //> Base::~Base | R::~R
      };`));

  it("pass through the functions that the compiler generates", () =>
    check(`${RESOURCE} struct Inner { R r; }; struct Outer { Inner inner; };
      struct Defaulted { R r;
        Defaulted(const Defaulted&) = default; }; //> R::R(const R&)
      void f(Outer& other) {
        Outer made; //> R::R() | R::~R
        Outer copied(other); //> R::R(const R&) | R::~R
      }`));

  it("dispatch a virtual destructor", () =>
    check(`struct Base { virtual ~Base() {} };
      struct Derived : Base { ~Derived() {} }; //> Base::~Base
      void f(Base* b) { delete b; } //> Base::~Base | Derived::~Derived~
      void g() { std::unique_ptr<Base> b; } //> Base::~Base | Derived::~Derived~`));

  it("run default member initializers and default arguments", () =>
    check({
      "a.hpp": `int seed();
        struct S {
          int n = seed(); //> seed
          S() {} //> S::n
          S(int given) : n(given) {}
        };
        void roll(int n = seed()); //> seed`,
      "a.cpp": `#include "a.hpp"
        int seed() { return 4; }
        void roll(int n) {}
        void f() { roll(1); } //> roll`,
    }));
});

describe("the standard library calls back", () => {
  it("to lock and unlock", () =>
    check(`namespace Os { struct Mutex { void lock() {} void unlock() {} }; }
      struct S { Os::Mutex m;
        void f() { std::lock_guard<Os::Mutex> guard(this->m); } //> Os::Mutex::lock | Os::Mutex::unlock
        void g() { std::scoped_lock guard(m); } //> Os::Mutex::lock | Os::Mutex::unlock
      };`));

  it("to copy, construct, compare and hash elements", () =>
    check(`${RESOURCE} bool operator<(const R&, const R&) { return true; }
      struct ByAge { bool operator()(R&, R&) { return true; } };
      namespace std { template <> struct hash<R> { int operator()(const R&) { return 0; } }; }
      void f(std::vector<R>& v, std::set<R>& s, std::unordered_set<R>& u, R& r) {
        v.push_back(r); //> R::R(const R&)
        v.emplace_back(1); //> R::R(int)
        v.clear(); //> R::~R
        s.count(r); //> operator<
        u.count(r); //> std::hash::operator()
        std::sort(v.begin(), v.end(), ByAge()); //> ByAge::operator()
      }`));
});

describe("tests", () => {
  it("run their fixture, and see its members", () =>
    check(`struct Fixture : testing::Test { //> Fixture::Fixture | Fixture::SetUp
        Fixture() {} void SetUp() override {} void helper() {}
      };
      TEST_F(Fixture, Works) { //> Fixture
        helper(); //> Fixture::helper
      }
      TEST(Fixture, IsOnlyASuiteName) { helper(); }`));
});

describe("functions as values", () => {
  it("are reached by whoever takes them, and lambdas belong to their function", () =>
    check(`void worker() {} void inner() {} struct S { void method() {} };
      void f() {
        start(worker); //> worker
        bind(&S::method); //> S::method
        later([=] { inner(); }); //> inner
      }`));

  it("are reached through the tables that hold them", () =>
    check({
      "t.c": `static void ping(void) {} static void reset(void) {}
        static const int limit = 4;
        static void (*handlers[])(void) = {
          ping, //> ping
          [3] = reset, //> reset
        };
        void f(int i) { if (i < limit) handlers[i](); } //> handlers | ping~ | reset~`,
    }));

  it("are followed through fields, by name and by position", () =>
    check({
      "ops.h": "struct ops { int (*open)(void); int (*close)(void); };",
      "disk.c": `#include "ops.h"
        static int disk_open(void) { return 0; } static int disk_close(void) { return 0; }
        struct ops disk = { disk_open, disk_close }; //> disk_open | disk_close`,
      "net.c": `#include "ops.h"
        static int net_close(void) { return 0; }
        struct ops net = { .close = net_close }; //> net_close`,
      "use.c": `#include "ops.h"
        void f(struct ops *o) { o->close(); } //> disk_close~ | net_close~`,
    }));

  it("are guesses when they come a longer way", () =>
    check(`typedef void (*Callback)();
      struct Timer { Callback fire; void set(Callback c) { fire = c; }
        void tick() { fire(); } }; //> ring?
      void ring() {} void unrelated() {}
      void f(Timer& t) { t.set(ring); } //> Timer::set | ring
      void g() { atexit(unrelated); } //> unrelated`));
});
