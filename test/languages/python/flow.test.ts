import { test } from "vitest";
import { check } from "./support.ts";

test("a call after a star", () =>
  check(`
    def items(): ...
    def spread():
        a = [*items()]  #> items
        b = {*items()}  #> items
        print(1, *items())  #> items
        return *items(), 1  #> items
  `));

test("lexical scope and shadowing", () =>
  check(`
    def load(): ...
    def shadowed(load):
        load()  #>
    def nested():
        def load(): ...
        return lambda: load()  #> nested.load, reference:nested.<lambda>
    class Loader:
        def load(self): ...
        def run(self):
            load()  #> main.load
    def comprehension(items):
        return [load() for load in items]  #>
    def prose():
        # load()
        return "load()"  #>
  `));

test("functions flow through arguments, defaults, results and attributes", () =>
  check(`
    def a(): ...
    def b(): ...
    def c(): ...
    def d(): ...
    def apply(first, second=b, *, third):
        first()  #> a*
        second()  #> b*
        third()  #> c*
    apply(a, third=c)
    def pick(): return d
    pick()()  #> pick, d*
    class Job:
        def __init__(self, action):
            self.action = action
        def run(self):
            self.action()  #> a*, b*
    Job(a)
    --- other.py
    from main import Job, b
    def rewire(job: Job):
        job.action = b
  `));

test("spreads keep arguments apart", () =>
  check(`
    def a(): ...
    def b(): ...
    def c(): ...
    def inner(first, second, done=None, failed=None):
        second()  #> b*
        done()  #> c*
        failed()  #> a*
    def outer(*args, **kwargs):
        kwargs["failed"] = a
        inner(*args, **kwargs)
    outer(a, b, done=c)
  `));

test("recursion that shifts *args ends", () =>
  check(`
    def a(): ...
    def peel(first, *rest):
        first()  #> a*
        peel(*rest)
    peel(a, a)
  `));

test("functions flow through containers, also when another file fills them", () =>
  check(`
    from collections import defaultdict
    def a(): ...
    def b(): ...
    def c(): ...
    TABLE = {"a": a, "b": b}
    HOOKS = []
    EVENTS = defaultdict(list)
    EVENTS["start"].append(a)
    def use(key):
        TABLE["a"]()  #> a*, use:TABLE
        TABLE.get(key, c)()  #> a*, b*, c*, reference:c
        for hook in reversed(HOOKS):
            hook()  #> c*
        for index, listener in enumerate(EVENTS[key]):
            listener()  #> a*
        first, *rest = a, b
        first()  #> a*
    --- plugin.py
    from main import HOOKS, c
    HOOKS.append(c)
  `));

test("a function that returns its argument does not mix up its callers", () =>
  check(`
    def a(): ...
    def b(): ...
    def same(value): return value
    same(b)
    def use():
        result = same(a)
        result()  #> a*
  `));

test("a function handed to a library is a reference", () =>
  check(`
    import functools, threading
    def work(): ...
    class Pool:
        def drain(self): ...
        def start(self):
            threading.Thread(target=self.drain)  #> reference:Pool.drain
            later = functools.partial(work)  #> reference:work
            later()  #> work*
            isinstance(self, Pool)  #>
  `));

test("getattr with a literal, a template, a list of names, or anything", () =>
  check(`
    class Leaf:
        def grow(self): ...
    class Bud:
        def grow(self): ...
    class Visitor:
        def visit(self, kind):
            method = getattr(self, f"visit_{kind}".lower())
            method(Leaf())  #> visit_leaf*
        def visit_leaf(self, node):
            node.grow()  #> Leaf.grow, Bud.grow?
    class Shell:
        def start(self): ...
        def stop(self): ...
        def _run(self, command):
            getattr(self, "start")()  #> start
            for name in ("stop",):
                getattr(self, name)()  #> stop*
            getattr(self, command)()  #> start?, stop?
  `));

test("a decorated function is called both itself and through its wrapper", () =>
  check(`
    import functools
    def logged(function):
        @functools.wraps(function)
        def wrapper(*args):
            return function(*args)  #> work*
        return wrapper
    @logged  #> logged, registration:logged.wrapper*
    def work(): ...
    def use():
        work()  #> work, wrapper*
  `));

test("only a registering decorator leads to its function", () =>
  check(`
    import atexit, functools
    from flask import Flask
    app = Flask(__name__)
    COMMANDS = {}
    def command(name):
        def enter(function):
            COMMANDS[name] = function
            return function
        return enter
    @app.route("/")  #> registration:index
    def index(): ...
    @command("sync")  #> command, enter*, registration:sync
    def sync(): ...
    @atexit.register  #> registration:close
    def close(): ...
    @functools.lru_cache(maxsize=1)  #>
    def cached(): ...
    def dispatch(name):
        COMMANDS[name]()  #> sync*
  `));

test("a test reaches its fixtures, and gets their values", () =>
  check(`
    class Client:
        def send(self): ...
    class Other:
        def send(self): ...
    --- tests/conftest.py
    import pytest
    from main import Client
    @pytest.fixture
    def server(): ...
    @pytest.fixture(name="client")
    def make_client(server):  #> implicit:server
        yield Client()
    @pytest.fixture(autouse=True)
    def clean(): ...
    @pytest.fixture
    def unused(): ...
    --- tests/unit/test_client.py
    def test_send(client):  #> implicit:make_client, implicit:clean
        client.send()  #> Client.send
    class TestSuite:
        def setUp(self): ...
        def test_it(self): ...  #> implicit:setUp, implicit:clean
  `));

test("known gaps: code in strings, and special methods of unknown objects", () =>
  check(`
    class Lock:
        def __len__(self): ...
    def purge(): ...
    def use(thing):
        eval("purge()")  #>
        len(thing)  #>
  `));

test("an assignment under suppress may not have happened", () =>
  check(`
    from contextlib import suppress
    class Plain:
        def send(self): ...
    class Secure:
        def send(self): ...
    def use():
        line = Plain()
        with suppress(OSError):
            line = Secure()
        line.send()   #> Plain.send*, Secure.send*
  `));

test("a stored function is run by an executor, a loop or a sort that is given it", () =>
  check(`
    import asyncio, heapq
    def save(): pass
    def purge(): pass
    class Job:
        def __init__(self, run):
            self.run = run
            self.due = []
        def later(self, other):
            heapq.heappush(self.due, (1, other))
        def start(self, pool, log):
            pool.submit(self.run)  #> save*
            asyncio.get_event_loop().call_later(1, self.run)  #> save*
            sorted([1], key=self.run)  #> save*
            log.info("%s", self.run)  #>
            _, first = heapq.heappop(self.due)
            first()  #> purge*
    Job(save).later(purge)
  `));

test("builtins and the standard library call what their argument offers", () =>
  check(`
    import contextlib, pickle
    class File:
        def __fspath__(self): pass
        def __index__(self): pass
        def __hash__(self): pass
        def __getstate__(self): pass
        def close(self): pass
    def use(file: File):
        open(file)  #> __fspath__
        range(file)  #> __index__
        set().add(file)  #> __hash__*
        pickle.dumps(file)  #> __getstate__
        contextlib.closing(file)  #> close
  `));
