import { describe, it } from "vitest";
import { check } from "./support.ts";

describe("linkage", () => {
  it("leads from a prototype to its definition", () =>
    check({
      "store.h": "int put(int key, const char *value);",
      "store.c": `#include "store.h"
        int put(int k, const char *v) { return 0; }`,
      "api.c": `#include "store.h"
        int handle(void) { return put(1, "x"); } //> put`,
    }));

  it("keeps static functions and anonymous namespaces in their files", () =>
    check({
      "a.cpp": `static void log() {}
        namespace { void helper() {} }
        void a() { log(); helper(); } //> log@a.cpp | helper@a.cpp`,
      "b.cpp": `static void log() {}
        namespace { void helper() {} }
        void b() { log(); } //> log@b.cpp`,
      "c.cpp": "void c() { log(); helper(); }",
    }));

  it("keeps the namesakes of separate programs apart", () =>
    check({
      "one.c": `void usage(void);
        int main(void) { usage(); } //> usage@one.c
        void usage(void) {}`,
      "two.c": `void usage(void) {}
        int main(void) { usage(); } //> usage@two.c`,
    }));

  it("keeps every platform's definition", () =>
    check({
      "os/File.hpp": "namespace Os { class File { public: int open(); }; }",
      "os/linux/File.cpp": `#include <os/File.hpp>
        namespace Os { int File ::open() { return 0; } }`,
      "os/win/File.cpp": `#include "os/File.hpp"
        using namespace Os;
        int File::open() { return 1; }`,
      "app.cpp": `#include <os/File.hpp>
        void run(Os::File& file) { file.open(); } //> Os::File::open@os/linux/File.cpp~ | Os::File::open@os/win/File.cpp~`,
    }));

  it("tells classes of one name apart by includes, and failing that by folder", () =>
    check({
      "a/Tester.hpp": "namespace Svc { struct Tester { void run(); }; }",
      "a/Tester.cpp": '#include "Tester.hpp"\nvoid Svc::Tester::run() {}',
      "b/Tester.hpp": "namespace Svc { struct Tester { void run(); }; }",
      "b/Tester.cpp": '#include "Tester.hpp"\nvoid Svc::Tester::run() {}',
      "a/other.cpp": `#include "b/Tester.hpp"
        void f(Svc::Tester t) { t.run(); } //> Svc::Tester::run@b/Tester.cpp`,
      "a/main.cpp": "void g(Svc::Tester t) { t.run(); } //> Svc::Tester::run@a/Tester.cpp",
    }));

  it("matches a definition that spells its parameters differently", () =>
    check({
      "a.hpp": `typedef unsigned Count;
        struct Pool { void grow(Count n); void grow(const char* why); };`,
      "a.cpp": `#include "a.hpp"
        void Pool::grow(const unsigned int n) {}
        void Pool::grow(char const* why) {}
        void f(Pool& p) { p.grow(1u); } //> Pool::grow(unsigned int)`,
    }));

  it("lets C use the words that C++ reserves, and a struct share a function's name", () =>
    check({
      "a.c": `struct stat { void (*done)(void); };
        int stat(struct stat *new) { return 0; }
        int delete(struct stat *class) { return stat(class); } //> stat(stat*)
        int f(void) { return (delete)(0); } //> delete`,
    }));
});

describe("look-up", () => {
  it("prefers members to inner namespaces, and those to outer ones", () =>
    check(`void a() {} void b() {} void c() {}
      namespace n {
        void a() {} void b() {}
        struct S {
          void a() {}
          void f() { a(); b(); c(); } //> n::S::a | n::b | c
          void g() { ::a(); n::a(); } //> a | n::a
        };
      }`));

  it("follows using directives, using declarations and namespace aliases", () =>
    check(`namespace x { namespace y { void f() {} void g() {} } inline namespace v1 { void h() {} } }
      namespace z { void f() {} }
      namespace short_name = x::y;
      void one() { using namespace x::y; f(); } //> x::y::f
      void two() { using z::f; f(); } //> z::f
      void three() { short_name::g(); x::h(); } //> x::y::g | x::h
      using x::y::g;
      void four() { g(); } //> x::y::g`));

  it("finds functions in the namespaces of their arguments", () =>
    check(`namespace geo { struct Point {}; void draw(Point) {} }
      namespace other { void draw(int) {} }
      void f(geo::Point& p) { draw(p); } //> geo::draw`));

  it("lets a local hide a function until its block ends", () =>
    check(`int size() { return 0; }
      void f() {
        { int size = 1; use(size); }
        size(); //> size
      }`));

  it("finds local classes, and classes that are defined out of line", () =>
    check({
      "w.hpp": "#include <memory>\nclass Widget { struct Impl; std::unique_ptr<Impl> impl; void draw(); };",
      "w.cpp": `#include "w.hpp"
        struct Widget::Impl { void paint() {} };
        void Widget::draw() {
          struct Local { void go() {} } local;
          local.go(); //> Widget::draw::Local::go
          impl->paint(); //> Widget::Impl::paint
        }`,
    }));

  it("sees through a namespace that a macro opens", () =>
    check({
      "lib.h": "LIB_BEGIN_NAMESPACE\ninline void print() {}\nLIB_END_NAMESPACE",
      "main.cpp": '#include "lib.h"\nvoid f() { lib::print(); } //> print',
    }));
});

describe("the type of a receiver", () => {
  const classes = `struct Node { void visit() {} Node* next; Node& self(); static Node* make(); };
    struct Decoy { void visit() {} };
    using Ptr = Node*;
    typedef struct { Node inner; } Box;
    #include <map>
  `;
  it.each([
    "Node* n; n->next->next->visit();",
    "Ptr p; (*p).self().visit();",
    "auto* n = Node::make(); n[1].visit();",
    "Box boxes[2]; boxes[0].inner.visit();",
    "void* v; static_cast<Node*>(v)->visit();",
    "void* v; ((Ptr)v)->visit();",
    "Node *a; (flag ? nullptr : a)->visit();",
    "Node n; decltype(n) m; m.visit();",
    "using Local = Node; Local n; n.visit();",
    "std::unique_ptr<Node> p; p.get()->visit();",
    "auto p = std::make_shared<Node>(); p->visit();",
    "std::optional<Node> o; o.value().visit();",
    "std::vector<Node*> v; v.back()->visit();",
    "std::vector<std::unique_ptr<Node>> v; for (const auto& n : v) n->visit();",
    "std::map<int, Node> m; m.find(1)->second.visit();",
    "std::map<int, Node> m; for (auto& [key, node] : m) node.visit();",
    "std::list<Node>::iterator it; (*++it).visit();",
    "std::tuple<int, Node> t; std::get<1>(t).visit();",
    "auto get = [](int) { return Node::make(); }; get(1)->visit();",
    "try {} catch (Node& n) { n.visit(); }",
    "if (Node* n = Node::make()) n->visit();",
  ])("comes from %s", (body) => check(`${classes} void f(bool flag) { ${body} } //> Node::visit`));

  it("is deduced for `auto` results", () =>
    check(`${classes} auto first() { return Node::make(); }
      void f() { first()->visit(); } //> first | Node::visit`));

  it("gives a guess by name and arity when unknown, and none when it is a library's", () =>
    check(`struct A { void clear() {} }; struct B { void clear(int) {} };
      struct Derived : external::Base {};
      void f(std::string s, external::Thing t, Derived d) {
        s.clear(); t.clear(); d.clear();
        mystery.clear(); //> A::clear?
      }`));
});

describe("virtual calls", () => {
  it("reach the overrides below the static type only", () =>
    check(`struct Base { virtual void run(int) {} };
      struct Left : Base { void run(int) override {} void run(char*) {} };
      typedef Left Alias;
      struct Leaf : Alias { void run(int n) { Left::run(n); } }; //> Left::run(int)
      struct Right : public Base { void run(int) {} };
      struct Stranger { virtual void run(int) {} };
      void all(Base* b) { b->run(1); } //> Base::run | Left::run(int)~ | Leaf::run~ | Right::run~
      void some(Left& l) { l.run(1); } //> Left::run(int) | Leaf::run~`));

  it("reach overrides in files that the caller does not include, and mocks", () =>
    check({
      "sink.hpp": `struct Sink { virtual void write() = 0;
        void flush() { write(); } }; //> Uart::write~ | Mock::write~`,
      "uart.cpp": '#include "sink.hpp"\nstruct Uart : Sink { void write() override; };\nvoid Uart::write() {}',
      "mock.hpp": '#include "sink.hpp"\nstruct Mock : Sink { MOCK_METHOD(void, write, (), (override)); };',
    }));
});
