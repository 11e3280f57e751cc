import { test } from "vitest";
import { check } from "./support.ts";

test("self reaches overrides, and a constructed object only its own class", () =>
  check(`
    class Base:
        def run(self):
            self.step()  #> Base.step, Child.step*
        def step(self): ...
    class Child(Base):
        def step(self): ...
    class Other:
        def step(self): ...
    Base().step()  #> Base.step
    Child().run()  #> Base.run
  `));

test("a diamond follows the method resolution order, and so does super()", () =>
  check(`
    class Root:
        def save(self): ...
        def load(self): ...
    class Left(Root):
        def save(self):
            super().save()  #> Root.save, Right.save*
    class Right(Root):
        def save(self): ...
        def load(self): ...
    class Both(Left, Right):
        def save(self):
            super(Both, self).save()  #> Left.save
    Both().load()  #> Right.load
  `));

test("a mixin finds what its users provide, across files and aliases", () =>
  check(`
    class Mixin:
        def show(self):
            self.render()  #> Page.render*
    --- api.py
    from main import Mixin as Showable
    --- page.py
    from api import Showable
    class Page:
        def render(self): ...
    class Home(Showable, Page): ...
    class Unrelated:
        def render(self): ...
  `));

test("constructors, cls() and generated constructors", () =>
  check(`
    from dataclasses import dataclass, field
    class Base:
        def __new__(cls): ...
        def __init__(self): ...
        @classmethod
        def create(cls):
            return cls()  #> construct:Base.__new__, construct:Base.__init__, Child.__init__*
    class Child(Base):
        def __init__(self): ...
    def fresh(): ...
    @dataclass
    class Job:
        action: object
        log: list = field(default_factory=fresh)
        def __post_init__(self):
            self.action()  #> work*
    def work(): ...
    def start():
        Job(work)  #> implicit:Job.__post_init__, use:Job.log*, reference:work
  `));

test("properties, descriptors and interceptors", () =>
  check(`
    class Lazy:
        def __get__(self, owner, kind): return Engine()
    class Engine:
        def start(self): ...
    class Car:
        spare = Lazy()
        @property
        def engine(self): return Engine()
        @engine.setter
        def engine(self, value): ...
        def read(self): return Engine()
        old = property(read)
        def __getattr__(self, name): ...
    def drive(car: Car):
        car.engine.start()  #> implicit:Car.engine, Engine.start
        car.old.start()  #> implicit:Car.read, Engine.start
        car.spare.start()  #> implicit:Lazy.__get__, Engine.start
        car.colour  #> implicit:Car.__getattr__
        car.engine = None  #> implicit:Car.engine
  `));

test("syntax and builtins call special methods", () =>
  check(`
    class Box:
        def __enter__(self): return self
        def __exit__(self, *error): ...
        def __iter__(self): return self
        def __next__(self): ...
        def __len__(self): ...
        def __getitem__(self, key): ...
        def __setitem__(self, key, value): ...
        def __add__(self, other): ...
        def __eq__(self, other): ...
        def __lt__(self, other): ...
        def __repr__(self): ...
        def __call__(self): ...
    def use(box: Box):
        with box: ...  #> __enter__, __exit__
        for item in box: ...  #> __iter__, __next__
        if box: ...  #> __len__
        box[0] = box[1]  #> __getitem__, __setitem__
        box != 1  #> __eq__
        f"{box}"  #> __repr__
        len(box)  #> __len__
        sorted([box])  #> __lt__
        box()  #> __call__*
        box += 1  #> __add__
  `));

test("raising a class constructs it, and defining one runs its metaclass", () =>
  check(`
    class Failure(Exception):
        def __init__(self): ...
    class Meta(type):
        def __new__(cls, *parts): ...
    class Base(metaclass=Meta):
        def __init_subclass__(cls): ...
    class Child(Base): ...  #> Meta.__new__, Base.__init_subclass__
    def fail():
        raise Failure  #> Failure.__init__
  `));

test("a protocol reaches the classes that fit it", () =>
  check(`
    from typing import Protocol
    class Sink(Protocol):
        def send(self): ...
        def drain(self): ...
    class Socket:
        def send(self): ...
        def drain(self): ...
    class Letter:
        def send(self): ...
    def use(sink: Sink):
        sink.send()  #> Sink.send, Socket.send*
  `));

test("making an instance reaches the methods that a library base calls", () =>
  check(`
    import threading
    from framework import View
    class Worker(threading.Thread):
        def run(self): ...
        def report(self): ...
    class Home(View):
        def get(self): ...
        def _load(self): ...
    def start():
        Worker().start()  #> implicit:Worker.run*
        Home()  #> implicit:Home.get?
        return Home.as_view()  #> registration:Home.get?
  `));

test("the product does not reach into tests, so a test reaches its own overrides", () =>
  check(`
    class Command:
        def main(self):
            self.invoke()  #> Command.invoke
        def invoke(self): ...
    --- tests/test_command.py
    from main import Command
    class Custom(Command):
        def invoke(self): ...
        def unrelated(self): ...
    def test_it():
        Custom().main()  #> Command.main, implicit:Custom.invoke*
  `));

test("classes that inherit from each other end", () =>
  check(`
    class A(B):
        def a(self): ...
    class B(A):
        def b(self):
            self.a()  #> A.a
  `));
