// What each bound of the resolver loses, and what stands in its place.
import { expect, test } from "vitest";
import type { Graph } from "../../../src/graph/graph.ts";
import { python } from "../../../src/languages/python/index.ts";
import { withGraph } from "../../support/graph.ts";
import { check, filesOf, symbolNamed, symbolsOf } from "./support.ts";

const lines = (count: number, line: (index: number) => string) =>
  Array.from({ length: count }, (_, at) => line(at).replace(/^/gm, "    ")).join("\n");
const files = (count: number, text: (index: number) => string) => lines(count, (at) => `--- part${at}.py\n${text(at)}`);

/** Makes a program large, with functions that are neither called nor handed on. */
const BULK = `    --- bulk.py\n${lines(8000, (at) => `def f${at}(): ...`)}`;

function storedEdges(graph: Graph, name: string) {
  return graph.snapshot.graphOf(python).edgesFrom(symbolNamed(graph, name));
}

test("files that only mention a name count towards no bound", () =>
  check(`
    def work(): ...
    class Job:
        def run(self):
            self.action()  #> work*
    def later(job):
        job()  #> work*
    --- far/user.py
    import main
    main.later(main.work)
    main.Job().action = main.work
${files(60, () => "# The action of this Job comes later, in main.")}
  `));

test("hundreds of calls and stores are all followed", () =>
  check(`
    def a(): ...
    def b(): ...
    def apart(): ...
    HOOKS = []
    SPARE = [apart]
    def later(job):
        job()  #> a*
    def fire():
        for hook in HOOKS:
            hook()  #> b*
    later(a)
${lines(300, () => "later(print)")}
${files(60, (at) => `from main import HOOKS, b\nHOOKS.append(${at === 59 ? "b" : "print"})`)}
  `));

test("past the bound on calls, a callback is any function that is taken as a value", () =>
  check(`
    def passed(): ...
    def tabled(): ...
    def only_called(): ...
    TABLE = [tabled]
    only_called()
    def later(job):
        job()  #> passed?, tabled?
    later(passed)
${lines(1024, () => "later(print)")}
  `));

test("past the bound on calls, an object has any method of the name, even a builtin's or a special one", () =>
  check(`
    def show(thing):
        thing.format()  #> Page0.format?, Page1.format?, Page2.format?, Page3.format?
        len(thing)  #> Sized.__len__?
    def typed(count: int):
        len(count)  #>
${lines(1025, () => "show(1); typed(1)")}
    --- pages.py
${lines(4, (at) => `class Page${at}:\n    def format(self): ...`)}
    class Sized:
        def __len__(self): ...
  `));

test("past the bound on stores, an attribute or a list holds any function that is taken as a value", () =>
  check(`
    def stored(): ...
    HOOKS = []
    class Job:
        action = None
    def fire(job: Job):
        job.action()  #> stored?
        HOOKS[0]()  #> stored?
    --- user.py
    from main import HOOKS, Job, stored
${lines(1025, () => "Job.action = stored; HOOKS.append(stored)")}
  `));

test("a value with too many alternatives is any function that is taken as a value", () =>
  check(`
    def hidden(): ...
    def only_called(): ...
    def apply(action):
        action()  #> hidden?
    for one in [hidden, ${Array.from({ length: 300 }, () => "[apply()]").join(", ")}]:
        apply(one)
  `));

test("an annotation that unfolds too far leaves its value to the flow", () =>
  check(`
    from typing import Union
    class Page:
        def draw(self): ...
    T0 = int
${lines(40, (at) => `T${at + 1} = Union[T${at}, T${at}, T${at}]`)}
    def show(thing: T40):
        thing.draw()  #> Page.draw
    show(Page())
  `));

test("a name that runs through too many attributes is left to the flow", () =>
  check(`
    def work(): ...
    class N0:
        inner = work
${lines(100, (at) => `class N${at + 1}:\n    inner = N${at}`)}
    def use():
        N100${".inner".repeat(101)}()  #> work*
  `));

test("a late position of *args holds what any position does", () =>
  check(`
    def first(): ...
    def last(): ...
    def pick(*args):
        args[0]()  #> first*
        args[14]()  #> first*, last*
    pick(first, ${"None, ".repeat(13)}last)
  `));

test("a large program follows values two steps, and guesses beyond them", () =>
  check(`
    class Disk:
        def save(self): ...
    class Tape:
        def save(self): ...
    def near(): ...
    def far(): ...
    def only_called(): ...
    def one(): return near
    def two(): return one()
    def make1(): return far, Disk()
    def make2(): return make1()
    def make3(): return make2()
    def later(job):
        job()  #> near*
    def crowded(job):
        job()  #> near?, far?
    def use():
        two()()  #> two, near*
        job, store = make3()
        job()  #> near?, far?
        store.save()  #> Disk.save?, Tape.save?
${lines(16, () => "later(near); crowded(near)")}
    crowded(near)
${BULK}
  `));

test("a large program guesses at descriptors, at __getattr__, and at what is added to a list through an alias", () =>
  check(`
    class cached:
        def __init__(self, compute): self.compute = compute
        def __get__(self, instance, owner): ...
    class Report:
        @cached
        def total(self): ...
    class Proxy:
        def __getattr__(self, name): ...
    def make1(): return Report()
    def make2(): return make1()
    def make3(): return make2()
    def first(): ...
    def second(): ...
    def extend(jobs): jobs.append(second)
    def relay1(jobs): extend(jobs)
    def relay2(jobs): relay1(jobs)
    def use(report):
        report = make3()
        if report.total: pass  #> cached.__get__?, Report.total?, Proxy.__getattr__?
        if report.other: pass  #> Proxy.__getattr__?
    def run():
        jobs = [first]
        fixed = [first]
        relay2(jobs)
        jobs[0]()  #> first*, second?, Report.total?
        fixed[0]()  #> first*
${BULK}
  `));

test("a large program keeps the methods of a known object, and names a getattr that it cannot follow", async () => {
  const fixture = `
    import helpers
    class Base:
        def run(self): ...
${lines(20, (at) => `class Kind${at}(Base):\n    def own(self): ...\n    run = own`)}
    def far1(): return helpers
    def far2(): return far1()
    def far3(): return far2()
    def known(base: Base):
        base.run()
    def module():
        far3().tidy()
    def fetch(kind):
        getattr(far3(), f"visit_{kind}")
    --- helpers.py
    def tidy(): ...
${BULK}
  `;
  await withGraph(filesOf(fixture), (graph) => {
    const callees = (name: string) =>
      graph.edgesFrom(symbolNamed(graph, name)).map(({ callee }) => graph.nameOf(callee));
    expect(callees("main.known")).toEqual(expect.arrayContaining(["main.Base.run", "main.Kind19.own"]));
    expect(callees("main.module").sort()).toEqual(["helpers.tidy", "main.far3"]);
    const cut = symbolsOf(graph).filter((symbol) => graph.cutsIn(symbol).length > 0);
    expect(cut.map(({ name }) => name)).toEqual(["fetch"]);
  });
});

test("many overrides take one edge at each call, and still get their arguments and wrappers", async () => {
  const fixture = `
    def work(): ...
    def logged(method):
        def wrapper(*args): ...
        return wrapper
    class Node:
        def visit(self, job): ...
    class Apart:
        def visit(self, job): ...
${lines(100, (at) => `class Kind${at}(Node):\n${at % 2 ? "    @logged\n" : ""}    def visit(self, job): job()`)}
    def run(node: Node):
        node.visit(work)
    def guess(thing):
        thing.visit(None)
  `;
  await withGraph(filesOf(fixture), (graph) => {
    const callees = (name: string) =>
      new Set(graph.edgesFrom(symbolNamed(graph, name)).map(({ callee }) => callee.qualifiedName));
    const overrides = Array.from({ length: 100 }, (_, at) => `Kind${at}.visit`);
    expect(callees("main.run")).toEqual(new Set(["Node.visit", "logged.wrapper", "work", ...overrides]));
    expect(callees("main.guess")).toEqual(new Set(["Node.visit", "Apart.visit", ...overrides]));
    expect(callees("main.Kind98.visit")).toEqual(new Set(["work"]));
    expect(storedEdges(graph, "main.run").length).toBeLessThan(8);
    expect(storedEdges(graph, "main.guess")).toHaveLength(1);
  });
});

test("long chains of aliases, bases, results and callable objects take no stack", async () => {
  const fixture = `
    def a0(): ...
    def r0(): return a0
    class C0:
        def run(self): ...
    class K0:
        def __call__(self): return a0
${lines(3000, (at) => `a${at + 1} = a${at}\nclass K${at + 1}: __call__ = K${at}()`)}
${lines(1000, (at) => `def r${at + 1}(): return r${at}()`)}
${lines(200, (at) => `class C${at + 1}(C${at}): ...`)}
    def use():
        a3000()
        C200().run()
        r1000()()
        K3000()()()
  `;
  const edges = await withGraph(filesOf(fixture), (graph) => graph.edgesFrom(symbolNamed(graph, "main.use")));
  const called = edges.filter(({ kind }) => kind === "call").map(({ callee }) => callee.qualifiedName);
  expect(called).toEqual(["a0", "C0.run", "a0", "r1000", "a0"]);
});

test("a symbol is contextual just when some context gives it other edges", async () => {
  const fixture = `
    def work(): ...
    def retry(job): job()
    def unused(job): job()
    def logged(function):
        def wrapper(): function()
        return wrapper
    def kept(function):
        def wrapper(): ...
        print(wrapper)
    @logged
    def plain(): retry(work)
  `;
  const contextual = await withGraph(filesOf(fixture), (graph) => {
    const resolver = graph.snapshot.graphOf(python).resolver();
    const differs = (symbol) =>
      ["arguments", "wrapped", "decorating"].some((context) => {
        const [general, special] = [undefined, context].map((one) => resolver.resolve(symbol, one).edges);
        return JSON.stringify(general) !== JSON.stringify(special);
      });
    const flagged = symbolsOf(graph).filter((symbol) => resolver.resolve(symbol).isContextual);
    expect(flagged).toEqual(symbolsOf(graph).filter(differs));
    return flagged.map(({ qualifiedName }) => qualifiedName);
  });
  expect(contextual).toEqual(["retry", "logged", "logged.wrapper", "kept"]);
});
