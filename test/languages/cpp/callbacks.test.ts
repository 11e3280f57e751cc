import { describe, expect, it } from "vitest";
import { withGraph } from "../../support/graph.ts";
import { check, symbolsOf } from "./support.ts";

const JOB = "using Job = std::function<void(int)>; void save(int) {} void other(int) {}";
const CALLBACK = "typedef void (*cb_t)(int); void save(int n) {} void other(int n) {}";

describe("a container stands for the functions that it holds", () => {
  it.each([
    ["std::map<int, Job>", "held[1] = save;", "auto it = held.find(1); it->second(1);"],
    ["std::map<int, Job>", "held.emplace(1, save);", "held.at(1)(1);"],
    ["std::map<int, Job>", "held.insert({1, save});", "for (auto& [id, job] : held) job(id);"],
    ["std::map<int, Job>", "held.insert(std::make_pair(1, save));", "for (auto& entry : held) entry.second(1);"],
    ["std::map<int, Job>", "held = {{1, save}};", "held[1](1);"],
    ["std::map<int, std::vector<Job>>", "held[1].push_back(save);", "for (auto& job : held[1]) job(1);"],
    ["std::queue<Job>", "held.push(save);", "auto job = std::move(held.front()); held.pop(); job(1);"],
    ["std::vector<Job>", "held.push_back(save);", "(*held.begin())(1);"],
    ["std::vector<Job>", "held.push_back(save);", "std::vector<Job> due; due.swap(held); due[0](1);"],
    ["std::vector<Job>", "held.push_back(save);", "std::for_each(held.begin(), held.end(), [](Job& j) { j(1); });"],
    ["std::optional<Job>", "held = save;", "(*held)(1);"],
    ["std::shared_ptr<Job>", "held = std::make_shared<Job>(save);", "(*held)(1);"],
    ["std::atomic<void (*)(int)>", "held.store(save);", "held.load()(1);"],
    ["Job", "held = std::bind(save, 1);", "std::invoke(held, 1);"],
    ["Job", "held = save;", "std::thread worker(held, 1);"],
  ])("%s: %s %s", (type, store, call) =>
    check(`${JOB}
      ${type} held, apart;
      void set() { ${store} } //> save
      void set_apart() { ${store.replace("held", "apart").replace("save", "other")} } //> other
      void run() { ${call} } //> save~`),
  );

  it("runs none of them when it is only counted, moved or emptied", () =>
    check(`${JOB}
      std::vector<Job> held, spare;
      void set() { held.push_back(save); } //> save
      void tidy() { if (held.size() > 1 && held.front()) spare = std::move(held); std::swap(held, spare); held.clear(); }`));

  it("also as a parameter, which a callback beside it does not cover", () =>
    check(`${JOB}
      std::vector<Job> held;
      void set() { held.push_back(save); } //> save
      void run_all(const std::vector<Job>& jobs) { for (auto& job : jobs) job(1); } //> save?
      void run() { run_all(held); } //> run_all`));

  it("also in a template that takes any signature", () =>
    check(`${JOB}
      template <class... Args> struct Signal {
        std::vector<std::function<void(Args...)>> slots_;
        void connect(std::function<void(Args...)> slot) { slots_.push_back(std::move(slot)); }
        void fire(Args... args) { for (auto& slot : slots_) slot(args...); } //> save?
      };
      void set(Signal<int>& changed) { changed.connect(save); } //> Signal::connect | save`));
});

describe("what is stored as a function", () => {
  it("may be an object that can be called", () =>
    check(`${JOB}
      struct Saver { void operator()(int) {} };
      Job held;
      void set() { held = Saver(); } //> Saver::operator()
      void run() { held(1); } //> Saver::operator()~`));

  it("may be a lambda that calls another callback", () =>
    check(`${JOB}
      Job held;
      void wrap(Job inner) { held = [inner](int n) { inner(n); }; } //> save~
      void set() { wrap(save); } //> save | wrap
      void run() { held(1); } //> save? | wrap?`));
});

describe("a function is also stored", () => {
  it("by a default argument", () =>
    check(`${JOB}
      Job held;
      void set(Job given = save) { held = given; } //> save
      void run() { held(1); } //> save?`));

  it("by a method that a template calls", () =>
    check(`${JOB}
      struct Button { Job held; void on(Job given) { held = given; } };
      template <class T> void wire(T& target) { target.on(save); } //> Button::on? | save
      void run(Button& button) { button.held(1); } //> save?`));

  it("in a lambda whose calls depend on a template's argument, which is then followed whole", () =>
    withGraph(
      {
        "main.cpp": `struct Pump { Pump() {} };
          std::function<void()> make;
          template <class T> void add() { make = [] { T made; }; }
          void set() { add<Pump>(); }
          void run() { make(); }`,
      },
      (graph) => {
        const run = symbolsOf(graph).filter(({ name }) => name === "run");
        const reached = run
          .flatMap((symbol) => graph.edgesFrom(symbol))
          .flatMap((edge) => graph.edgesFrom(edge.callee, edge));
        expect(reached.map(({ callee }) => callee.qualifiedName)).toEqual(["Pump::Pump"]);
      },
    ));
});

describe("a function pointer in C", () => {
  const checkC = (code: string) => check({ "main.c": `#include <library.h>\n${CALLBACK}\n${code}` });

  it("passes through the arguments and results of calls through pointers", () =>
    checkC(`cb_t kept, picked;
      void keep(cb_t given) { kept = given; }
      cb_t pick(void) { return other; } //> other
      struct ops { void (*listen)(cb_t); cb_t (*choose)(void); };
      struct ops table = { keep, pick }; //> keep | pick
      void set(struct ops *ops) { ops->listen(save); picked = ops->choose(); } //> keep~ | pick~ | save
      void run(void) { kept(1); } //> save?
      void run_picked(void) { picked(1); } //> other?`));

  it("comes back through an output parameter, and not through a plain one", () =>
    checkC(`cb_t written, copied;
      void pick(cb_t *out) { *out = save; } //> save
      void fall_back(cb_t given) { given = other; } //> other
      void set(void) { pick(&written); fall_back(copied); } //> fall_back | pick
      void run(void) { written(1); copied(1); } //> save?`));

  it("is read by va_arg, if it has as many parameters", () =>
    checkC(`cb_t kept; void pair(int a, int b) {}
      void option(int id, ...) { va_list all; kept = va_arg(all, cb_t); }
      void set(void) { option(1, save); option(2, pair); } //> option | pair | save
      void run(void) { kept(1); } //> save?`));

  it("may have a library's type, or be an integer", () =>
    checkC(`lib_event_cb named; lib_thing opaque; uintptr_t address;
      void keep(lib_event_cb given) { named = given; }
      void set(void) { keep(save); opaque = other; address = (uintptr_t)save; } //> keep | other | save
      void run(void) { named(1); } //> save?
      void run_opaque(void) { opaque(1); } //> other~
      void jump(void) { ((cb_t)address)(1); } //> save~`));

  it("is found by its field's name where the object's type is unknown", () =>
    checkC(`struct device { int node; cb_t done; cb_t idle; };
      void set(struct device *device) { device->done = save; } //> save
      void set_idle(int *node) { container_of(node, struct device, node)->idle = other; } //> other
      void run(int *node) { container_of(node, struct device, node)->done(1); } //> save?
      void run_idle(struct device *device) { device->idle(1); } //> other?`));

  it("in a library's struct is kept apart from our field of that name", () =>
    checkC(`struct device { cb_t done; };
      void set(struct device *ours) { ours->done = save; } //> save
      void set_theirs(void *theirs) { ((struct lib_port *)theirs)->done = other; } //> other
      void run(struct device *ours) { ours->done(1); } //> save~
      void run_theirs(struct lib_port *theirs) { theirs->done(1); } //> other~`));

  it("may be called by a library that is given it, but not by one that copies or prints it", () =>
    checkC(`cb_t order, copy;
      void set(void) { order = save; } //> save
      void sort(int *items) { qsort(items, 3, 4, order); } //> save~
      void show(void) { assert(order); printf("%p", order); memcpy(&copy, &order, sizeof order); }
      void run(void) { copy(1); } //> save?`));

  it("is called for the length of an array", () =>
    checkC(`int length(void) { return 2; }
      void f(void) { char buffer[length()]; } //> length`));
});
