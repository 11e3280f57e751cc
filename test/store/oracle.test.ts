// The oracle: a graph that was made as a delta equals the one that is resolved in full.
import { join } from "node:path";
import { expect, test } from "vitest";
import { Graph } from "../../src/graph/graph.ts";
import { Workspace } from "../../src/store/workspace.ts";
import { repoWith, scratchDir } from "../support/repo.ts";
import { CPP, CPP_MACROS, CPP_TYPES, CPP_VIEWS } from "./programs/cpp.ts";
import { FPRIME } from "./programs/fprime.ts";
import { PYTHON, PYTHON_LARGE, PYTHON_LIBRARIES, PYTHON_VALUES } from "./programs/python.ts";
import { TYPESCRIPT_MODULES, TYPESCRIPT_SERVERS, TYPESCRIPT_TYPES } from "./programs/typescript.ts";
import { historyOf } from "./programs/variants.ts";

/** For a longer search: ORACLE_SEEDS=50 npx vitest run oracle */
const SEEDS = Array.from({ length: Number(process.env.ORACLE_SEEDS ?? 2) }, (_, seed) => seed);
const CASES = Object.entries({
  CPP,
  CPP_MACROS,
  CPP_TYPES,
  CPP_VIEWS,
  PYTHON,
  PYTHON_VALUES,
  PYTHON_LARGE,
  PYTHON_LIBRARIES,
  FPRIME,
  TYPESCRIPT_MODULES,
  TYPESCRIPT_TYPES,
  TYPESCRIPT_SERVERS,
}).flatMap(([name, program]) => SEEDS.map((seed) => ({ name, program, seed })));

test.each(CASES)("$name, seed $seed: every delta equals a full resolution", async ({ program, seed }) => {
  const versions = historyOf(program, seed);
  const repo = repoWith(...versions).dir;
  const open = () => new Workspace({ repo, index: join(scratchDir(), "index.db"), onNotice: expect.unreachable });
  const incremental = open();
  const graphs = new Set();
  for (const position of versions.keys()) {
    const [rev, full] = [`HEAD~${versions.length - 1 - position}`, open()];
    const expected = await describeGraph(full, rev);
    const edited = Object.entries(versions[position]).filter(([path, text]) => versions[position - 1]?.[path] !== text);
    expect(await describeGraph(incremental, rev), edited.flat().join("\n")).toEqual(expected);
    graphs.add(expected.join("\n"));
    await full.close();
  }
  await incremental.close();
  expect(graphs.size, "the edits change the graph").toBeGreaterThan(2);
});

function describeGraph(workspace: Workspace, rev: string) {
  return workspace.run(async (store) => {
    const graph = await Graph.openResolved(store, workspace.repository.tree(rev));
    const named = (symbol) => `${graph.nameOf(symbol)} (${symbol.path}:${symbol.line})`;
    const described = ({ caller, callee, line, kind, confidence, context = "", frameworkContext = "" }) =>
      `${named(caller)} line ${line} -> ${named(callee)} ${kind} ${confidence} ${context} ${frameworkContext}`;
    const symbols = graph.paths().flatMap((path) => graph.symbolsIn(path));
    const forward = symbols.flatMap((symbol) => graph.edgesFrom(symbol)).map(described);
    const backward = symbols.flatMap((symbol) => graph.edgesTo(symbol)).map(described);
    expect([...new Set(backward)].sort(), "callers mirror callees").toEqual([...new Set(forward)].sort());
    const related = symbols.map((symbol) =>
      [...graph.definitionsOf(symbol), ...graph.basesOf(symbol)].map(named).join(),
    );
    return [
      ...forward,
      ...related,
      ...symbols.flatMap((symbol) => graph.cutsIn(symbol).map((cut) => JSON.stringify(cut))),
    ];
  });
}
