// That a change redoes enough is the oracle's job, in test/store. These check that it redoes little, and names its cause.
import { describe, expect, it } from "vitest";
import { Graph } from "../../../src/graph/graph.ts";
import { cpp } from "../../../src/languages/cpp/index.ts";
import { runJob } from "../../../src/store/workspace.ts";
import { hash32 } from "../../../src/support/hash.ts";
import { repoWith } from "../../support/repo.ts";

const BASE = {
  "log.hpp": "inline void note() {}\n",
  "extra.hpp": "inline void spare() {}\ninline void put(int) {}\n",
  "store.hpp": `#include "log.hpp"
struct Store {
  void save();
  virtual void load();
};
inline void put(long) {}
`,
  "store.cpp": '#include "store.hpp"\nvoid Store::save() {}\nvoid Store::load() {}\n',
  "app.cpp": `#include "store.hpp"
void saves(Store& store) { store.save(); }
void loads(Store& store) { store.load(); }
void puts() { put(1); }
void notes() { note(); }
`,
};

/** The functions of app.cpp that made a look-up which the edit changes, each with the line that is blamed. */
function staleAfter(path: string, from: string, to: string) {
  const head = { ...BASE, [path]: (BASE[path] ?? "").replace(from, to) };
  return runJob({ repo: repoWith(BASE, head).dir }, async (store, { repository }) => {
    const before = (await Graph.open(store, repository.tree("HEAD~"))).snapshot.graphOf(cpp);
    const after = (await Graph.open(store, repository.tree("HEAD"))).snapshot.sources(cpp);
    const changed = [...cpp.changedLookups(before.sources, after, [path])];
    const { lookups } = before.sources;
    const resolver = before.resolver();
    return before.sources.file("app.cpp").symbols.flatMap((symbol) => {
      const keys = lookups.keysBehind([lookups.track(() => resolver.summarise(symbol)).reads]);
      const cause = changed.find(({ key }) => keys.includes(hash32(key)));
      return cause ? `${symbol.name} ${cause.side} ${cause.path}:${cause.line}` : [];
    });
  });
}

describe("no other file is resolved again after", () => {
  it.each([
    ["an edit of a body", "store.cpp", "save() {}", "save() { note(); }"],
    ["an edit of an inline body", "log.hpp", "{}", "{ note(); }"],
    ["a line that moves the others", "store.hpp", "struct", "\n\nstruct"],
    ["a new member", "store.hpp", "void save();", "void save(); int size;"],
    ["a new include in the file of a callee", "store.cpp", "void", '#include "extra.hpp"\nvoid'],
    ["a namesake that is not included", "other.cpp", "", "static void note() {}\n"],
    ["a new override", "other.cpp", "", '#include "store.hpp"\nstruct Disk : Store { void load() override {} };\n'],
  ])("%s", async (_, path, from, to) => {
    expect(await staleAfter(path, from, to)).toEqual([]);
  });
});

describe("only the users of a name are resolved again after", () => {
  it.each([
    ["a new overload", "store.hpp", "void save();", "void save();\n  void save(int);", "saves after store.hpp:4"],
    ["a deleted definition", "store.cpp", "void Store::save() {}", "", "saves before store.cpp:2"],
    ["a new include in a header's header", "log.hpp", "\n", '\n\n#include "extra.hpp"\n', "puts after log.hpp:3"],
    ["a deleted include", "store.hpp", '#include "log.hpp"', "", "notes before store.hpp:1"],
  ])("%s", async (_, path, from, to, expected) => {
    expect(await staleAfter(path, from, to)).toEqual([expected]);
  });
});
