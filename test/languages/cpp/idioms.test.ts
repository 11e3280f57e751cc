import { describe, it } from "vitest";
import { check } from "./support.ts";

describe("a constraint", () => {
  it("is read from traits, concepts and requires", () =>
    check(`#include <type_traits>
      struct Node {}; struct Leaf : Node {}; enum Mode { On };
      template <class T> struct is_node : std::is_base_of<Node, T> {};
      template <class T> concept Number = std::is_arithmetic_v<T>;
      template <class T> typename std::enable_if<is_node<T>::value>::type put(const T& node) {}
      template <Number T> void put(T number) {}
      template <class T> requires std::is_enum_v<T> && (!Number<T>) void put(T mode, int = 0) {}
      void f(Leaf& leaf) { put(leaf); } //> put(const T&)
      void g() { put(1.5); } //> put(T)
      void h() { put(On); } //> put(T,int)`));

  it("may stand before auto, and take arguments", () =>
    check(`struct Node {}; struct Leaf : Node { void grow() {} }; struct Twig { void grow() {} };
      void put(std::integral auto count) {}
      void put(const std::floating_point auto& ratio) {}
      void put(std::derived_from<Node> auto& node) { node.grow(); } //> Leaf::grow | Twig::grow?
      template <std::same_as<Twig> T> void put(T& twig) {}
      void all(auto&&... items) {}
      void f() { put(1); } //> put(integral)
      void g() { put(1.5); } //> put(const floating_point&)
      void h(Leaf& leaf) { put(leaf); } //> put(derived_from<Node>&)
      void i(Twig& twig) { put(twig); all(); all(1, 2); } //> put(T&) | all`));

  it("that is not known neither removes its overload nor hides another", () =>
    check(`template <class T, std::enable_if_t<lib::is_odd<T>::value, int> = 0> void put(T value) {}
      void put(long) {}
      void f() { put(1); } //> put(T)~ | put(long)~`));
});

describe("a function template", () => {
  it("is not called if nothing gives its first argument", () =>
    check(`struct Text {};
      template <class Format, class T> void put(T value) {}
      template <class T> void put(T&& value, int = 0) {}
      template <class Format = Text, class T> void get(T value) {}
      void get(...) {}
      void f() { put(1); } //> put(T&&,int)
      void g() { put<Text>(1); } //> put(T)
      void h() { get(1); } //> get(T)`));

  it("may compare sizes in its head, and have a macro for its result", () =>
    check(`#define SAVE save //> SAVE(T&)
      struct Box {
        template <class T> ENABLE_IF((is_small<T>), (int)) size(T item) const {}
        template <class T> ENABLE_IF((is_small<T>), (int)) operator[](T item) {}
        template <class T> REQUIRES(is_small<T>) Box(T item) {}
      };
      template <class T, Check<sizeof(T) < 4> = 0> void small(T item) {}
      template <class T> inline ONLY_FOR(A, B) SAVE(T& item) {}
      void f(Box& box) { box.size(1); box[1]; } //> Box::operator[] | Box::size
      void g() { Box box(1); small(1); } //> Box::Box | small
      void h(int n) { save(n); } //> SAVE(T&)`));
});

describe("a pack", () => {
  it("selects the constructor that its arguments fit", () =>
    check(`struct Pump { Pump(int) {} Pump(const char*, int) {} Pump() {} };
      template <class T, class... A> T* make(A&&... a) { return new T(std::forward<A>(a)...); } //> Pump::Pump(const char*,int)
      void f() { make<Pump>("a", 1); } //> make`));

  it("is folded item by item", () =>
    check(`struct A { void run() {} }; struct B { void run() {} }; struct C { void run() {} };
      template <class... T> void all(T&... each) { (each.run(), ...); } //> A::run | B::run | C::run?
      void f(A& a, B& b) { all(a, b); } //> all`));
});

it("a strong definition in a test leaves the weak one to the product", () =>
  check({
    "a.c": "__weak void hook(void) {}\nvoid f(void) { hook(); } //> hook@a.c~ | hook@tests/b.c~",
    "tests/b.c": "void hook(void) {}",
  }));

it("a macro may hide the cleanup of a local", () =>
  check({
    "a.c": `void freep(void *p) {}
      #define _cleanup_free_ __attribute__((cleanup(freep))) //> freep
      void f(void) {
        _cleanup_free_ char *text = 0; //> _cleanup_free_ | freep
      }`,
  }));

it("a coroutine runs its promise", () =>
  check(`struct Now { bool await_ready() {} int await_resume() {} };
    struct Task { struct promise_type { Task get_return_object(); Now yield_value(int) {} void return_value(int) {} }; };
    Task f() {
      co_yield 1; //> Task::promise_type::yield_value | Now::await_ready | Now::await_resume
      co_return 2; //> Task::promise_type::return_value
    }`));

it("a global pointer to a function without parameters is no call", () =>
  check(`void a() {} void b() {}
    int (*first)();
    Status (*second)();
    Status (*third)() = a; //> a
    void h() { third(); } //> a~ | third
    void set() { first = a; second = b; } //> a | b
    void f() { first(); } //> a~
    void g() { second(); } //> b~`));

it("a class stands for its generated destructor", () =>
  check(`struct File { ~File() {} }; struct Base { virtual ~Base() {} };
    struct Plain : Base { int n; };
    struct Log : Base { File file; }; //> Base::~Base | File::~File
    void f(Base* base) { delete base; } //> Base::~Base | Log~`));

describe("a library's model", () => {
  it("confines a signal to its class, and fires what a lambda calls", () =>
    check(`#include <QObject>
      void note() {}
      struct A : QObject { signals: void done(); };
      struct B : QObject { signals: void done(); };
      void wire(A* a) { QObject::connect(a, &A::done, [] { note(); }); } //> note
      void f(A& a) { a.done(); } //> note~ | wire?
      void g(B& b) { b.done(); }`));

  it("tells work items apart by their struct", () =>
    check({
      "a.c": `#include <zephyr/kernel.h>
        struct radio { struct k_work work; }; struct lamp { struct k_work work; };
        static void flush(struct k_work *w) {}
        void init(struct radio *r) { k_work_init(&r->work, flush); } //> flush
        void f(struct radio *r) { k_work_submit(&r->work); } //> flush~
        void g(struct lamp *l) { k_work_submit(&l->work); }`,
    }));

  it("converts to and from JSON, in containers too", () =>
    check(`#include <nlohmann/json.hpp>
      using json = nlohmann::json;
      struct A {}; struct B {};
      void to_json(json&, const A&) {} void from_json(const json&, A&) {} void from_json(const json&, B&) {}
      void f(json& j, A& a) { j["a"] = a; } //> to_json
      void g(json& j) { std::vector<B> all = j.at("b"); } //> from_json(const json&,B&)`));
});
