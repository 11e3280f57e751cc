// What the search reaches over Python's edges, where that depends on more than one edge.
import { expect, test } from "vitest";
import { forward } from "../../../src/graph/directions.ts";
import type { CodeSymbol, Edge } from "../../../src/languages/resolver.ts";
import { withGraph } from "../../support/graph.ts";
import { filesOf, symbolNamed } from "./support.ts";

function reachedFrom(start: string, fixture: string) {
  return withGraph(filesOf(fixture), (graph) => {
    const { edgesAt } = forward(graph);
    const followed = new Set<Edge>(graph.edgesFrom(symbolNamed(graph, start)));
    const step = (symbol: CodeSymbol, edge: Edge) => edgesAt({ symbol, edge } as Parameters<typeof edgesAt>[0]);
    for (const edge of followed) for (const next of step(edge.callee, edge)) followed.add(next);
    return [...new Set([...followed].map(({ callee }) => graph.nameOf(callee)))].sort();
  });
}

const LIBRARY = `
    import lib
    def use():
        return lib.TABLE
    --- lib.py
    from web import app
    def configure(): ...
    def in_class_body(): ...
    def as_default(): ...
    def tabled(): ...
    def scripted(): ...
    SETTINGS = configure()
    TABLE = {"a": tabled}
    ALIAS = TABLE
    TABLE["b"] = tabled
    class Model:
        size = in_class_body()
        def save(self, when=as_default()): ...
    @app.route("/")
    def routed(): ...
    if __name__ == "__main__":
        scripted()
`;

test("an import reaches what runs at the top level, and nothing that is only defined or stored", async () => {
  expect(await reachedFrom("main", LIBRARY)).toEqual(
    ["", ".Model", ".Model.size", ".SETTINGS", ".as_default", ".configure", ".in_class_body"].map(
      (name) => `lib${name}`,
    ),
  );
});

test("a use of a table reaches its entries", async () => {
  expect(await reachedFrom("main.use", LIBRARY)).toEqual(["lib.TABLE", "lib.tabled"]);
});

const HELPER = `
    def retry(action):
        action()
    def fetch(): ...
    def purge(): ...
    def read():
        retry(fetch)
    def clean():
        retry(purge)
`;

test("a caller of a helper reaches its own callback only", async () => {
  expect(await reachedFrom("main.read", HELPER)).toEqual(["main.fetch", "main.retry"]);
});

test("the helper itself reaches every callback", async () => {
  expect(await reachedFrom("main.retry", HELPER)).toEqual(["main.fetch", "main.purge"]);
});

const DECORATED = `
    def audit(): ...
    def logged(function):
        def wrapper():
            audit()
            return function()
        return wrapper
    @logged
    def fetch(): ...
    @logged
    def purge(): ...
    def read():
        fetch()
`;

test("a call of a decorated function reaches the wrapper, but not the others that it wraps", async () => {
  expect(await reachedFrom("main.read", DECORATED)).toEqual(["main.audit", "main.fetch", "main.logged.wrapper"]);
});

test("the wrapper itself reaches all that it wraps", async () => {
  expect(await reachedFrom("main.logged.wrapper", DECORATED)).toEqual(["main.audit", "main.fetch", "main.purge"]);
});
