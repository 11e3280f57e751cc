import { expect, test } from "vitest";
import { withGraph } from "../../support/graph.ts";
import { check, filesOf, symbolsOf } from "./support.ts";

test("absolute, relative and aliased imports in a src layout", () =>
  check(`
    --- src/shop/__init__.py
    --- src/shop/db/__init__.py
    --- src/shop/db/query.py
    def run(): ...
    --- src/shop/views.py
    import shop.db.query  #> import:shop, import:shop.db, import:shop.db.query
    import shop.db.query as q
    from . import db
    from .db.query import run as launch
    def index():
        shop.db.query.run()  #> run
        q.run()  #> run
        db.query.run()  #> run
        launch()  #> run
    --- tests/test_views.py
    from shop.views import index
    index()  #> shop.views.index
  `));

test("a package imports its own submodules by its absolute name", () =>
  check(`
    --- pkg/__init__.py
    from pkg import engine
    engine.start()  #> pkg.engine.start
    --- pkg/engine.py
    def start(): ...
  `));

test("re-exports and star imports, which respect __all__ and underscores", () =>
  check(`
    from pkg import *
    from plain import *
    offered()  #> pkg.impl.original
    withheld()  #>
    public()  #> public
    _private()  #>
    --- pkg/__init__.py
    from .impl import original as offered, withheld
    __all__ = ["offered"]
    --- pkg/impl.py
    def original(): ...
    def withheld(): ...
    --- plain.py
    def public(): ...
    def _private(): ...
  `));

test("namespace packages span roots", () =>
  check(`
    from acme import billing, search
    billing.charge()  #> charge
    search.find()  #> find
    --- billing/src/acme/billing.py
    def charge(): ...
    --- search/src/acme/search.py
    def find(): ...
  `));

test("an import prefers the importer's own root", () =>
  check(`
    --- one/main.py
    import util
    util.go()  #> one.util.go
    --- one/util.py
    def go(): ...
    --- two/main.py
    import util
    util.go()  #> two.util.go
    --- two/util.py
    def go(): ...
  `));

test("a module inside a package does not shadow a library", () =>
  check(`
    --- app/__init__.py
    --- app/logging.py
    def info(text): ...
    --- app/backends/__init__.py
    --- app/backends/redis.py
    def connect(): ...
    import redis
    redis.connect()  #>
    --- app/views.py
    import logging
    logging.info("x")  #>
  `));

test("a name from a library's star import is the library's, and an unbound one is unknown", () =>
  check(`
    from tkinter import *
    Button().invoke()  #>
    --- other.py
    injected.invoke()  #> Command.invoke?
    class Command:
        def invoke(self): ...
  `));

test("literal import_module, and both sides of a fallback", () =>
  check(`
    import importlib
    try:
        from fast import load
    except ImportError:
        from slow import load
    load()  #> fast.load, slow.load
    importlib.import_module("slow").load()  #> import:slow, slow.load
    --- fast.py
    def load(): ...
    --- slow.py
    def load(): ...
  `));

test("imports and star imports that form a cycle end", () =>
  check(`
    from a import ghost, real
    ghost()  #>
    real()  #> b.real
    --- a.py
    from b import *
    from b import ghost
    --- b.py
    from a import *
    from a import ghost
    def real(): ...
  `));

test("a module's __getattr__ stands in for its missing names", () =>
  check(`
    import lazy
    lazy.missing  #> implicit:lazy.__getattr__
    lazy.present  #>
    --- lazy.py
    present = 1
    def __getattr__(name): ...
  `));

test("__all__ and a package's imports are exports", () =>
  check(`
    --- pkg/__init__.py
    from .core import (
        Client,  #> export:Client, export:Client.send
        _helper,  #>
    )
    --- pkg/core.py
    __all__ = [
        "connect",  #> export:connect
    ]
    __all__ += ["close"]  #> export:close
    def connect(): ...
    def close(): ...
    def _helper(): ...
    class Client:
        def send(self): ...
        def _retry(self): ...
  `));

test("console scripts call their function", () =>
  check(`
    --- pyproject.toml
    [project]
    description = "cli:main"  #>
    [project.scripts]
    shop = "cli:main"  #> call:cli.main
    [tool.poetry.scripts]
    admin = { callable = "cli:Admin.run" }  #> call:Admin.run
    --- setup.cfg
    [options.entry_points]
    console_scripts =
        shop = cli:main  #> call:cli.main
    --- setup.py
    from setuptools import setup
    setup(entry_points={"console_scripts": [
        "shop=cli:main",  #> call:cli.main
    ]})
    --- cli.py
    def main(): ...
    class Admin:
        @staticmethod
        def run(): ...
  `));

test("an import under TYPE_CHECKING gives types but runs nothing", async () => {
  const files = filesOf(`
    from typing import TYPE_CHECKING
    if TYPE_CHECKING:
        from store import Store
    def save(store: "Store"):
        store.put()
    --- store.py
    class Store:
        def put(self): ...
  `);
  const edges = await withGraph(files, (graph) =>
    graph.symbolsIn("main.py").flatMap((symbol) => graph.edgesFrom(symbol).map(({ callee }) => graph.nameOf(callee))),
  );
  expect(edges).toEqual(["store.Store.put"]);
});

test("a module is named from its source root or its outermost package", async () => {
  const paths = ["backend/app/__init__.py", "backend/app/api/views.py", "src/acme/tools.py", "tools/release.py"];
  const files = Object.fromEntries(paths.map((path) => [path, ""]));
  const names = await withGraph(files, (graph) => symbolsOf(graph).map((symbol) => graph.nameOf(symbol)));
  expect(names).toEqual(["app", "app.api.views", "acme.tools", "tools.release"]);
});
