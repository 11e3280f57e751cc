// Which symbols an edit makes stale, and which line it blames. That none is missed is the oracle's business.
import { expect, test } from "vitest";
import { Graph } from "../../../src/graph/graph.ts";
import { python } from "../../../src/languages/python/index.ts";
import { runJob } from "../../../src/store/workspace.ts";
import { hash32 } from "../../../src/support/hash.ts";
import { repoWith } from "../../support/repo.ts";
import { filesOf, symbolsOf } from "./support.ts";

const PROGRAM = filesOf(`
    --- lib.py
    class Memory:
        def save(self): ...
    class Disk:
        def save(self): ...
    TABLE = [
        Memory,
    ]
    def log(): ...
    def make():
        log()
        return Memory()
    --- app.py
    import lib
    def saves(): lib.make().save()
    def makes(): lib.make()
    def looks(): lib.TABLE[0]()
    def builds(): lib.Disk()
`);

/** The functions of `app.py` that read something which the edit changed, each with the lines that are blamed. */
function staleAfter(edits: Record<string, string>) {
  const repo = repoWith(PROGRAM, { ...PROGRAM, ...edits }).dir;
  return runJob({ repo }, async (store, { repository }) => {
    const open = (rev: string) => Graph.open(store, repository.tree(rev));
    const [base, head] = [await open("HEAD~"), await open("HEAD")];
    const [before, after] = [base, head].map(({ snapshot }) => snapshot.sources(python));
    const changed = [...(python.changedLookups?.(before, after, Object.keys(edits)) ?? [])];
    const graph = base.snapshot.graphOf(python);
    const [resolver, { lookups }] = [graph.resolver(), graph.sources];
    const users = symbolsOf(base).filter(({ path, kind }) => path === "app.py" && kind === "function");
    return users.flatMap((symbol) => {
      const keys = lookups.keysBehind([lookups.track(() => resolver.resolve(symbol)).reads]);
      const lines = new Set(changed.filter(({ key }) => keys.includes(hash32(key))).map(({ line }) => line));
      return lines.size > 0 ? `${symbol.name} ${[...lines]}` : [];
    });
  });
}

const edited = (old: string, now: string) => ({ "lib.py": PROGRAM["lib.py"].replace(old, now) });

test.each([
  ["moving every line", edited("class Memory", "# Stores.\n\nclass Memory"), []],
  ["a new call in a body", edited("    log()", "    log()\n    print(Disk())"), []],
  ["a new function", edited("def log", "def spare(): return Disk()\ndef log"), []],
  ["a new file", { "more/extra.py": "class Tape:\n    def __init__(self): ...\n" }, []],
  ["another result", edited("return Memory()", "return Disk()"), ["saves 11"]],
  ["a new entry in a table", edited("    Memory,", "    Memory,\n    Disk,"), ["looks 7"]],
  ["a new constructor", edited("class Disk:", "class Disk:\n    def __init__(self): ..."), ["builds 4"]],
])("%s", async (_, edits, stale) => {
  expect(await staleAfter(edits)).toEqual(stale);
});
