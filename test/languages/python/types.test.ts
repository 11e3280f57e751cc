import { test } from "vitest";
import { check } from "./support.ts";

const ANIMALS = `
    --- animals.py
    class Cat:
        def speak(self): ...
    class Dog:
        def speak(self): ...
`;

test("annotations: quoted, optional, aliased and inside containers", () =>
  check(`
    import typing as t
    from animals import Cat, Dog
    Pet = t.Union["Cat", Dog]
    def use(a: "t.Optional[Cat]", b: Dog | None, c: Pet, d: dict[str, list[Cat]], e: tuple[Cat, Dog], f: type[Dog]):
        a.speak()  #> Cat.speak
        b.speak()  #> Dog.speak
        c.speak()  #> Cat.speak*, Dog.speak*
        for name, cats in d.items():
            cats[0].speak()  #> Cat.speak
        cat, dog = e
        dog.speak()  #> Dog.speak
        f().speak()  #> Dog.speak
    def call(make: t.Callable[[], Cat], g: t.Annotated[Dog, Field(gt=0)]):
        make().speak()  #> Cat.speak
        g.speak()  #> Dog.speak${ANIMALS}`));

test("a type variable takes each call's own argument", () =>
  check(`
    from typing import Iterable, TypeVar
    from animals import Cat, Dog
    T = TypeVar("T")
    def numbered(items: Iterable[T]) -> Iterable[tuple[int, T]]: ...
    def find(kind: type[T]) -> T: ...
    for _, cat in numbered([Cat()]):
        cat.speak()  #> Cat.speak
    numbered([Dog()])
    def last[U](items: list[U]) -> U: ...
    last([Cat()]).speak()  #> last, Cat.speak
    find(Dog).speak()  #> find, Dog.speak${ANIMALS}`));

test("isinstance, assert, cast, except and match narrow", () =>
  check(`
    from typing import cast
    from animals import Cat, Dog
    def use(a, b, c, d):
        if isinstance(a, Cat):
            a.speak()  #> Cat.speak
        a.speak()  #> Cat.speak?, Dog.speak?
        if not isinstance(a, Dog):
            return
        a.speak()  #> Dog.speak
        assert isinstance(b.pet, Cat)
        b.pet.speak()  #> Cat.speak
        cast("Dog", c).speak()  #> Dog.speak
        try: ...
        except Cat as error:
            error.speak()  #> Cat.speak
        match d:
            case Dog():
                d.speak()  #> Dog.speak
            case [Cat() as first]:
                first.speak()  #> Cat.speak${ANIMALS}`));

test("a local holds the assignments that can reach it", () =>
  check(`
    from animals import Cat, Dog
    def straight():
        pet = Cat()
        pet.speak()  #> Cat.speak
        pet = Dog()
        pet.speak()  #> Dog.speak
    def branching(flag):
        pet = Cat()
        if flag:
            pet = Dog()
        pet.speak()  #> Cat.speak*, Dog.speak*
    def looping(rounds):
        pet = Cat()
        for _ in rounds:
            pet.speak()  #> Cat.speak*, Dog.speak*
            pet = Dog()
    def captured():
        pet = Cat()
        def swap():
            nonlocal pet
            pet = Dog()
        swap()
        pet.speak()  #> Cat.speak*, Dog.speak*${ANIMALS}`));

test("generators, context managers, coroutines and named tuples", () =>
  check(`
    from contextlib import contextmanager
    from typing import NamedTuple
    from animals import Cat, Dog
    class Pair(NamedTuple):
        cat: Cat
        dog: Dog
    def litter():
        yield Cat()
    @contextmanager
    def borrowed():
        yield Dog()
    async def fetch():
        return Dog()
    async def use(pair: Pair):
        [cat.speak() for cat in litter()]  #> litter, Cat.speak
        with borrowed() as dog:
            dog.speak()  #> Dog.speak
        (await fetch()).speak()  #> fetch, Dog.speak
        _, second = pair
        second.speak()  #> Dog.speak${ANIMALS}`));

test("a library or builtin receiver yields no guess", () =>
  check(`
    import re
    from pathlib import Path
    class Store:
        def open(self): ...
        def split(self): ...
        def get(self, key): ...
        def match(self, text): ...
    def use(path: Path, text: str):
        path.open()  #>
        text.strip().split()  #>
        {}.get("key")  #>
        re.compile("x").match(text)  #>
  `));

test("an unknown receiver is guessed by name, arity and its other attributes", () =>
  check(`
    class Queue:
        def flush(self): ...
        def drain(self): ...
    class File:
        def flush(self): ...
    class Cache:
        def flush(self, region): ...
    def one(thing):
        thing.flush()  #> Queue.flush?, File.flush?
    def two(thing):
        thing.flush(region="a")  #> Cache.flush?
    def three(thing):
        thing.drain()
        thing.flush()  #> Queue.flush?
  `));

test("a builtin's method name with many candidates needs a reason", () =>
  check(`
    def use(options, cache):
        options.get("key")  #>
        cache.get("key")  #> FileCache.get?
    --- many.py
${["FileCache", "Client", "Registry", "Router"].map((name) => `    class ${name}:\n        def get(self, key): ...`).join("\n")}
  `));
