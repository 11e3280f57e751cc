// The tests to run for a change. Leaving out one that would fail is the worst outcome, so doubt selects, and is told.

import type { Analysis } from "../../change/analysis.ts";
import type { Limit } from "../../contract/limits.ts";
import { backward, runs } from "../../graph/directions.ts";
import { isAnonymous } from "../../graph/enclosing.ts";
import type { Graph } from "../../graph/graph.ts";
import { limitsOfCuts } from "../../graph/limits.ts";
import { type Distance, Runs } from "../../graph/runs.ts";
import { type Direction, Search } from "../../graph/search.ts";
import { type NamedSymbol, namedSymbol } from "../../graph/steps.ts";
import { isTestCode, isTestFile } from "../../graph/test-code.ts";
import type { Language } from "../../languages/language.ts";
import { conventionsOf } from "../../languages/registry.ts";
import type { CodeSymbol, Edge, Request } from "../../languages/resolver.ts";
import { encloses } from "../../languages/spans.ts";
import { groupBy, unique } from "../../support/collections.ts";
import { doubtsAbout, type TestDoubt } from "./doubts.ts";

export interface ReachingTest extends NamedSymbol {
  /** The nearest changed symbol that it reaches. */
  readonly reaches: string;
  readonly certain: boolean;
  readonly hops: number;
  /** What its runner calls it: pytest's node ids, one for each class that inherits it. */
  readonly ids?: readonly string[];
}

export interface TestSelection {
  readonly tests: ReachingTest[];
  readonly doubts: TestDoubt[];
  readonly limits: Limit[];
}

export function selectTests(analysis: Analysis, changed: readonly CodeSymbol[]): TestSelection {
  const { comparison, policy } = analysis;
  const { head } = comparison;
  const origins = [...new Set([...changed, ...withoutOutline(analysis), ...usersOfDeleted(analysis)])];
  const requests = origins.some(({ path }) => head.snapshot.languageOf(path)?.models) ? head.code.requests() : [];
  const requestEdges = requests.flatMap(({ edges }) => edges);
  const back = new Search(
    origins.map((symbol) => ({ symbol })),
    throughRequests(head, requestEdges),
    policy,
  );
  const ancestors = back.exhaust();
  const fromTests = runsOfTests(head, new Set(ancestors.keys()), requestEdges);
  const sure = fromTests.startsOf(origins, { withGuesses: false });
  const selected = new Map([...fromTests.startsOf(origins), ...sure]);

  const imported = runOnImport(analysis, origins);
  const unseen = [...ancestors.values()].filter(({ symbol }) => isCalledUnseen(head, symbol, requestEdges));
  const fallbacks = new Map<CodeSymbol, Distance>();
  const select = (tests: readonly CodeSymbol[], distance: Distance): void => {
    for (const test of tests) if (!fallbacks.has(test)) fallbacks.set(test, distance);
  };
  for (const [outer, distance] of imported) select(testsWithin(head, outer), distance);
  // The first request loads every module that has a route.
  const routeFiles = new Set(requestEdges.map(({ callee }) => callee.path));
  const [, loading] = [...imported].find(([{ path }]) => routeFiles.has(path)) ?? [];
  if (loading) select(testsSending(analysis, requests), loading);
  const unfollowed = requests.filter(({ isFollowed }) => !isFollowed);
  if (unseen[0])
    select(testsSending(analysis, unfollowed), { target: unseen[0].origin.symbol, hops: unseen[0].hops + 1 });
  for (const [test, distance] of fallbacks) if (!selected.has(test)) selected.set(test, distance);

  const tests = [...selected].map(([test, { target, hops }]): ReachingTest => {
    const ids = idsOf(head, test);
    return {
      ...namedSymbol(head, test),
      reaches: head.nameOf(target),
      certain: sure.has(test),
      hops,
      ...(ids && { ids }),
    };
  });

  const doubts = doubtsAbout(comparison, {
    unreached: origins.filter(
      (symbol) => symbol.kind === "function" && !fromTests.reaches(symbol) && !isTestCode(symbol),
    ),
    programs: programsAmong(head, [...ancestors.keys()]),
    calledUnseen: unseen.map(({ symbol }) => symbol),
    runOnImport: [...imported].flatMap(([file, { target }]) => (isTestCode(file) ? [] : target)),
  });
  return { tests, doubts, limits: limitsOfCuts(back.cuts, policy) };
}

/** They stay `within` the symbols that could lead to the change. */
function runsOfTests(graph: Graph, within: ReadonlySet<CodeSymbol>, requests: readonly Edge[]): Runs {
  const sent = groupBy(requests, ({ caller }) => caller);
  const tests = [...within].filter(({ entryPoint }) => entryPoint === "test");
  return new Runs(tests, (symbol, entered) =>
    [...graph.edgesFrom(symbol, entered), ...(sent.get(symbol) ?? [])].filter(({ callee }) => within.has(callee)),
  );
}

function throughRequests(graph: Graph, requests: readonly Edge[]): Direction {
  const [direction, byCallee] = [backward(graph), groupBy(requests, ({ callee }) => callee)];
  return { ...direction, edgesAt: (visit) => [...direction.edgesAt(visit), ...(byCallee.get(visit.symbol) ?? [])] };
}

/** A template has no statements, so any change counts for all of it. */
function withoutOutline({ comparison }: Analysis): CodeSymbol[] {
  return comparison.files.flatMap(({ head }) =>
    head && head.outline.statements.length === 0 ? head.symbols.slice(0, 1) : [],
  );
}

/** What used a symbol that is gone now fails, and has no edge to show for it. */
function usersOfDeleted({ comparison }: Analysis): CodeSymbol[] {
  const { base, head, files } = comparison;
  const users = files.flatMap((file) => {
    const kept = new Set(file.formerSelves.values());
    const gone =
      file.base?.symbols.filter((symbol) => !kept.has(symbol) && (symbol.kind !== "file" || !file.head)) ?? [];
    return gone.flatMap((symbol) => base.edgesTo(symbol)).filter((edge) => runs(edge) && edge.confidence !== "guess");
  });
  const successors = new Map(
    files.flatMap(({ formerSelves }) => [...formerSelves].map(([now, former]) => [former, now] as const)),
  );
  const isChanged = (path: string): boolean => files.some((file) => file.base?.path === path);
  return users.flatMap(
    ({ caller }) => (isChanged(caller.path) ? successors.get(caller) : head.symbolsIn(caller.path)[caller.index]) ?? [],
  );
}

/**
 * The top levels, and the bodies of suites such as `describe`, that run changed code. An edit that only imports
 * something else runs nothing of its own.
 */
function runOnImport({ comparison, policy }: Analysis, origins: readonly CodeSymbol[]): Map<CodeSymbol, Distance> {
  const { head } = comparison;
  const isRun = ({ kind, confidence }: Pick<Edge, "kind" | "confidence">): boolean =>
    confidence === "exact" && (kind === "call" || kind === "construct" || kind === "import");
  const runsOwnCode = (file: CodeSymbol): boolean =>
    head
      .edgesFrom(file)
      .some((edge) => isRun(edge) && edge.kind !== "import" && comparison.firstTouched(file.path, edge));
  const seeds = origins.filter(
    (symbol) => symbol.kind === "function" || (symbol.kind === "file" && (isTestCode(symbol) || runsOwnCode(symbol))),
  );
  const visits = new Search(
    seeds.map((symbol) => ({ symbol })),
    backward(head, isRun),
    policy,
  ).exhaust();
  const loaded = [...visits].filter(([symbol]) => runsOnLoad(symbol) && !conventionsOf(symbol.path).isLinked);
  return new Map(loaded.map(([symbol, { origin, hops }]) => [symbol, { target: origin.symbol, hops: hops + 1 }]));
}

function runsOnLoad(symbol: CodeSymbol): boolean {
  return symbol.kind === "file" || (isAnonymous(symbol) && !symbol.entryPoint && isTestCode(symbol));
}

function testsWithin(graph: Graph, outer: CodeSymbol): CodeSymbol[] {
  const tests = graph.symbolsIn(outer.path).filter(({ entryPoint }) => entryPoint === "test");
  return outer.kind === "file" ? tests : tests.filter((test) => encloses(outer, test));
}

/** It is handed to a library on import, and no call or request is known by which the library would run it. */
function isCalledUnseen(graph: Graph, symbol: CodeSymbol, requests: readonly Edge[]): boolean {
  if (symbol.kind !== "function" || isTestCode(symbol) || graph.entryPointsAt(symbol).length > 0) return false;
  const isHandedOn = ({ kind, caller }: Edge): boolean =>
    caller.kind !== "function" && (kind === "registration" || kind === "reference");
  const edges = graph.edgesTo(symbol);
  const isRead = ({ caller }: Edge): boolean => graph.edgesTo(caller).some((edge) => edge.caller.kind === "function");
  return (
    edges.length > 0 &&
    edges.every((edge) => isHandedOn(edge) && !isRead(edge)) &&
    !requests.some(({ callee }) => callee === symbol)
  );
}

const PROCESS_LIBRARIES = ["subprocess", "pexpect", "child_process", "execa"];

/** The commands that tests could start as processes, where no edge leads. */
function programsAmong(graph: Graph, symbols: readonly CodeSymbol[]): CodeSymbol[] {
  const { snapshot } = graph;
  const startsProcesses = (language: Language): boolean =>
    PROCESS_LIBRARIES.some((word) => snapshot.sources(language).mentioning(word).some(isTestFile));
  const languages = unique(symbols.flatMap(({ path }) => snapshot.languageOf(path) ?? [])).filter(startsProcesses);
  const isProgram = (symbol: CodeSymbol): boolean =>
    languages.some((language) => language === snapshot.languageOf(symbol.path)) &&
    graph.entryPointsAt(symbol).some(({ kind }) => kind === "main" || kind === "script");
  return symbols.filter((symbol) => !isTestCode(symbol) && isProgram(symbol));
}

function testsSending({ comparison, policy }: Analysis, requests: readonly Request[]): CodeSymbol[] {
  const senders = requests.map(({ sender }) => ({ symbol: sender }));
  const visits = new Search(
    senders,
    backward(comparison.head, ({ caller }) => isTestCode(caller)),
    policy,
  ).exhaust();
  return [...visits.keys()].filter(({ entryPoint }) => entryPoint === "test");
}

function idsOf(graph: Graph, test: CodeSymbol): string[] | undefined {
  const { testIds, separator } = conventionsOf(test.path);
  if (!testIds) return undefined;
  const owner = graph
    .symbolsIn(test.path)
    .find(
      ({ kind, qualifiedName }) => kind === "class" && qualifiedName + separator + test.name === test.qualifiedName,
    );
  const classes = owner ? [owner, ...graph.code.childrenOf(owner)] : [];
  const collected = classes.filter((one) => !isMixin(graph, one));
  return testIds(test, collected);
}

/** pytest runs nothing if it is given the id of a class that it does not collect, such as `class StoreChecks:`. */
function isMixin(graph: Graph, suite: CodeSymbol): boolean {
  const header = graph.snapshot.lines(suite.path)[suite.line - 1] ?? "";
  const hasBase = /\((?!(?:object|ABC)?\))/.test(header);
  return !hasBase && !suite.name.startsWith("Test") && graph.code.childrenOf(suite).length > 0;
}
