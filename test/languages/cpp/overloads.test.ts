import { describe, it } from "vitest";
import { check } from "./support.ts";

describe("overloads", () => {
  it("are chosen by arity, defaults and argument types", () =>
    check(`struct Base {}; struct Derived : Base {}; enum Color { RED };
      void f() {} void f(int, int = 0) {} void f(double) {} void f(const char*) {} void f(bool) {}
      void f(const std::string&) {} void f(Base*) {} void f(void*) {} void f(Color) {}
      void g(std::string s, Derived d, short n) {
        f(); //> f()
        f(n); //> f(int,int)
        f(1.5f); //> f(double)
        f("text"); //> f(const char*)
        f(s + "x"); //> f(const string&)
        f(&d); //> f(Base*)
        f(n == 1); //> f(bool)
        f(RED); //> f(Color)
      }`));

  it("are chosen by constness and value category", () =>
    check(`struct V { int at() { return 0; } int at() const { return 1; } };
      void take(const V&) {} void take(V&&) {}
      void f(V v, const V& c) {
        v.at(); //> V::at()
        c.at(); //> V::at()const
        take(v); //> take(const V&)
        take(std::move(v)); //> take(V&&)
      }`));

  it("prefer a plain function to a template, and anything to an ellipsis", () =>
    check(`template <class T> void put(T) {} void put(int) {}
      void log(const char*, ...) {} void log(const char*, va_list) {}
      void f(va_list list) {
        put(1); //> put(int)
        put(1.0); //> put(T)
        log("", list); //> log(const char*,va_list)
        log("", 1); //> log(const char*)
      }`));

  it("are all kept where an argument's type is unknown, as guesses if they are many", () =>
    check(`void two(int) {} void two(char*) {} void two() {}
      void three(int) {} void three(char*) {} void three(double) {}
      void f() {
        two(mystery); //> two(int)~ | two(char*)~
        three(mystery); //> three(int)? | three(char*)? | three(double)?
      }`));

  it("include what a using declaration brings in from a base", () =>
    check(`struct Base { void set(int) {} };
      struct Derived : Base { using Base::set; void set(const char*) {} };
      void f(Derived d) { d.set(1); } //> Base::set`));
});

describe("operators", () => {
  it("resolve to members, friends and free functions", () =>
    check(`struct It { It& operator++() { return *this; } void operator++(int) {} int operator[](int) { return 0; }
        void operator()() {} friend bool operator==(const It&, const It&) { return true; } void done() {} };
      std::ostream& operator<<(std::ostream& out, const It&) { return out; }
      void f(It& a, It* p, int n) {
        (++a).done(); //> It::operator++() | It::done
        a++; //> It::operator++(int)
        a[0]; //> It::operator[]
        a(); //> It::operator()
        a != a; //> operator==
        a.operator[](1); //> It::operator[]
        std::cout << n << a; //> operator<<
        ++p; p[0]; p == p; n << 1;
      }`));

  it("follow a smart pointer's arrow, and the iterators of a range", () =>
    check(`struct Job { void run() {} };
      template <class T> struct Handle { T* operator->() const { return 0; } };
      struct Cursor { Job& operator*(); void operator++() {} bool operator!=(const Cursor&) { return true; } };
      struct Jobs { Cursor begin() { return {}; } Cursor end() { return {}; } };
      void f(Handle<Job>& h, Jobs& jobs) {
        h->run(); //> Handle::operator-> | Job::run
        for (auto& job : jobs) //> Jobs::begin | Jobs::end | Cursor::operator++ | Cursor::operator!=
          job.run(); //> Job::run
      }`));

  it("include conversions", () =>
    check(`struct Name { Name(const char*) {} explicit Name(int) {} explicit operator bool() const { return true; } };
      struct Meters { operator double() const { return 0; } };
      void greet(const Name&) {}
      Name make() { return "x"; } //> Name::Name(const char*)
      void f(Name& n, Meters m) {
        greet("you"); //> greet | Name::Name(const char*)
        if (n) {} //> Name::operator bool
        double d = m; //> Meters::operator double
      }`));
});

describe("templates", () => {
  it("carry their arguments to members and results", () =>
    check(`struct Job { void run() {} }; struct Decoy { void run() {} };
      template <class T> struct Box { typedef T Item; Item& get(); T* all; };
      template <class T> T& identity(T& value);
      struct JobBox : Box<Job> {};
      void f(JobBox& box, Job& job) {
        box.get().run(); //> Job::run
        box.all->run(); //> Job::run
        identity(job).run(); //> Job::run
      }`));

  it("select a specialization", () =>
    check(`template <class T> struct Codec { static void write() {} };
      template <> struct Codec<bool> { static void write() {} };
      template <class T> struct Codec<T*> { static void write() {} };
      void f() {
        Codec<int>::write(); //> Codec::write@1
        Codec<bool>::write(); //> Codec::write@2
        Codec<char*>::write(); //> Codec::write@3
      }`));

  it("resolve dependent code for the arguments in use, through other templates", () =>
    check({
      "lib.hpp": `template <class T> struct Lazy {
          void make() { new T(1); } //> Env::Env
          bool less(T& a) { return a < a; } //> operator<
        };
        template <class U> void start(U& u) { u.go(); } //> Env::go | Other::go?
        template <class V> void outer(V& v) { start(v); Lazy<V> lazy; } //> start`,
      "env.cpp": `#include "lib.hpp"
        struct Env { Env(int) {} void go() {} };
        struct Other { Other(int) {} void go() {} };
        bool operator<(const Env&, const Env&) { return true; }
        void f(Env& env) { outer(env); } //> outer`,
    }));

  it("reach specializations that their users write", () =>
    check({
      "lib.hpp": `template <class T> struct convert;
        template <class T> void save(T value) { convert<T>::encode(value); } //> convert::encode`,
      "user.cpp":
        '#include "lib.hpp"\nstruct Vec {};\ntemplate <> struct convert<Vec> { static void encode(Vec&) {} };',
    }));

  it("pass a parameter pack to any overload", () =>
    check(`void log() {} void log(int, int) {}
      template <class... Args> void forward(Args... args) { log(args...); } //> log()~ | log(int,int)~`));
});
