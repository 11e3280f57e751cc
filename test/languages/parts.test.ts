import { expect, test } from "vitest";
import type { FlowGraph } from "../../src/languages/flow/nodes.ts";
import { Parts } from "../../src/languages/flow/parts.ts";
import { loadGrammars } from "../../src/languages/grammars.ts";
import { LANGUAGES } from "../../src/languages/registry.ts";

/** Each function that is a part of its own has `apart` in its name. */
const FILES = {
  "a.cpp": `#include "a.h"
const int LIMIT = 8;
namespace io {
template <class T>
T apart_clamp(T n, int most = LIMIT) {
#ifdef FAST
  if (n > most) return most;
#endif
  return [&] { return n; }();
}
struct apart_Box {
  int size = 0;
  apart_Box(int n) : size(n) {}
  virtual int apart_get() const { return size; }
  int apart_one() { return 1; } int two() { return 2; }
  int last() { return size; } };
#if WIDE
long split(long n) {
#else
int split(int n) {
#endif
  return n;
}
int closes() { return LIMIT; } }
`,
  "a.py": `import os
from subprocess import (
    run as launch,
)
LIMIT = 8

@cached(LIMIT)
def apart_start(command, shell=False):
    def inner():
        return command
    return launch(inner(), shell=shell)

class Job:
    retries: int
    def __init__(self, path):
        self.path = path
    @staticmethod
    def apart_find(name):
        return os.path.join(name)
    async def apart_read(self):
        return self.path

if os.name == "nt":
    def apart_shell(): return "cmd"
key = lambda job: job.path
`,
  "a.ts": `import {
  exec,
} from "node:child_process"
const fs = require("fs")
const limit = 8

export function apart_start(command, times = limit) {
  return exec(command.repeat(times))
}
const apart_read = async (path) => {
  return fs.readFileSync(path)
}
class Job {
  path = ""
  apart_open(path) {
    this.path = path
  }
  apart_close = () => {
    exec(this.path)
  }
}
app.get("/", (request) => {
  return request.body
})
const table = {
  run() {
    return limit
  },
}
`,
};

/** Without the positions in its lists, and without the classes that only frame a part. */
function described({ routines, nodes }: FlowGraph): string[] {
  const nameOf = (id: number) => `${nodes[id].kind} ${nodes[id].name} ${nodes[id].startLine}`;
  const values = nodes.filter(({ kind, routine }) => kind !== "opaque" || routine > 0);
  return [
    ...routines
      .slice(1)
      .map((routine) => ({ ...routine, parameters: routine.parameters.map(({ node }) => nameOf(node)) })),
    ...values.map(({ from, gates, control, routine, ...rest }) => ({
      ...rest,
      inputs: [...from, ...(gates ?? []), ...(control === undefined ? [] : [control])].map(nameOf),
      routine: routines[routine].line,
    })),
  ].map((each) => JSON.stringify(each, Object.keys(each).sort()));
}

test.each(Object.entries(FILES))("the parts of %s have the flow graph of the whole", async (path, text) => {
  const language = LANGUAGES.find((each) => each.dialectOf(path));
  const dialect = language.dialectOf(path);
  const grammar = (await loadGrammars())(language, dialect);
  const readFlow = (source: string) => language.readFlow(source, dialect, grammar);
  const facts = language.extract(text, dialect, grammar);
  const parts = new Parts(text.split("\n"), facts, language.excerpts);

  const apart = facts.symbols.filter(({ kind, name }) => kind === "function" && name.startsWith("apart_"));
  expect(parts.functions.map(({ startLine }) => startLine)).toEqual(apart.map(({ startLine }) => startLine));
  const joined = [undefined, ...parts.functions].flatMap((part) => described(parts.read(part, readFlow)));
  expect(joined.sort()).toEqual(described(readFlow(text)).sort());
});
