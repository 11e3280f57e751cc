// How a change moved the attack surface: the ways in, and the dangerous operations that outside input now comes to.
import type { Analysis } from "../change/analysis.ts";
import type { Side } from "../change/ancestry.ts";
import type { Comparison } from "../change/comparison.ts";
import type { Effect } from "../contract/effects.ts";
import { compareOrigins, isOutside, type Origin } from "../contract/origins.ts";
import type { Effects } from "../effects/effects.ts";
import { innermostSymbol } from "../graph/enclosing.ts";
import type { Place } from "../graph/steps.ts";
import type { EntryPointKind } from "../languages/facts.ts";
import { SINK_KINDS, type SinkKind } from "../languages/models.ts";
import type { CodeSymbol, ResolvedEntryPoint } from "../languages/resolver.ts";
import { covers, spanOf } from "../languages/spans.ts";
import { compareText, groupBy, uniqueBy } from "../support/collections.ts";
import type { Sink } from "../values/library.ts";
import { described } from "../values/origin.ts";
import { traceBack } from "../values/trace.ts";
import { partsOf } from "../values/value.ts";

export interface AttackSurface {
  readonly entryPoints: readonly ChangedEntryPoint[];
  /** The gravest first. */
  readonly sinks: readonly ReachedSink[];
}

export interface ChangedEntryPoint extends Place {
  readonly kind: EntryPointKind;
  /** As its users know it: `POST /api/notes`. */
  readonly name: string;
  readonly change: "new" | "lost-check";
  /** The names of the checks that run before it, and of those that did. */
  readonly checks: readonly string[];
  readonly lostChecks: readonly string[];
}

export interface ReachedSink extends Place {
  readonly kind: SinkKind;
  readonly symbol: string;
  readonly effect: Effect;
  /** The changed place responsible. */
  readonly anchor: Place;
  readonly origin: Origin;
}

/** `opened` has the old symbols that the change opens, each with the changed place responsible. */
export function attackSurface(
  analysis: Analysis,
  effects: Effects,
  opened: ReadonlyMap<CodeSymbol, Place>,
): AttackSurface {
  return { entryPoints: changedEntryPoints(analysis, effects), sinks: reachedSinks(analysis, effects, opened) };
}

function changedEntryPoints(analysis: Analysis, effects: Effects): ChangedEntryPoint[] {
  const { comparison, ancestry } = analysis;
  const former = entryPointsOf(comparison, "base");
  const byName = groupBy(former, ({ kind, name }) => `${kind} ${name}`);
  const bySymbol = groupBy<ResolvedEntryPoint, CodeSymbol | undefined>(former, ({ symbol }) => symbol);
  const present = entryPointsOf(comparison, "head").filter(({ symbol }) => comparison.product.has(symbol));
  const changed = present.flatMap((entry): ChangedEntryPoint | never[] => {
    const { symbol, kind, name, guards } = entry;
    // A route is known by its name, whatever handles it. A `main` or a command is known by its symbol.
    const [before] =
      (symbol.entryPoint ? bySymbol.get(ancestry.formerOf(symbol)) : byName.get(`${kind} ${name}`)) ?? [];
    const checks = guards.map((guard) => guard.name);
    const lost = before?.guards.flatMap((guard) => (checks.includes(guard.name) ? [] : guard.name)) ?? [];
    const lostChecks = lost.length > 0 || !before ? lost : lostInCode(analysis, effects, symbol);
    if (before && lostChecks.length === 0) return [];
    return {
      path: symbol.path,
      line: symbol.line,
      kind,
      name,
      change: before ? "lost-check" : "new",
      checks,
      lostChecks,
    };
  });
  return uniqueBy(changed, ({ kind, name, path }) => `${kind} ${name} ${path}`).sort(
    (a, b) => compareText(a.change, b.change) || a.checks.length - b.checks.length || compareText(a.name, b.name),
  );
}

function entryPointsOf(comparison: Comparison, side: Side): ResolvedEntryPoint[] {
  const graph = comparison[side];
  const changed = comparison.files.flatMap((file) => file[side]?.symbols ?? []);
  const modelled = [...graph.frameworks.values()].flatMap((framework) => framework.entryPoints());
  const own = [...modelled, ...changed.filter(({ entryPoint }) => entryPoint)].flatMap((symbol) =>
    graph.entryPointsAt(symbol),
  );
  return [...graph.registeredEntryPoints(comparison.changedLanguages()), ...own].filter(({ kind }) => kind !== "test");
}

/** The places at which the handler itself stopped runs that it now lets through. */
function lostInCode({ comparison, lostGuards }: Analysis, effects: Effects, entry: CodeSymbol): string[] {
  const handlers = entry.kind === "element" ? comparison.head.edgesFrom(entry).map(({ callee }) => callee) : [entry];
  // The methods of a view are entry points of their own.
  const isOwn = (handler: CodeSymbol, line: number): boolean =>
    handler.kind === "class"
      ? innermostSymbol(comparison.head.symbolsIn(handler.path), line) === handler
      : covers(handler, line);
  const anchors = handlers.flatMap((handler) =>
    [...lostGuards.linesIn(handler.path)]
      .filter(([line]) => isOwn(handler, line) && /^(?:fed|opened)$/.test(effects.ofLostGuard(handler, line)))
      .map(([, anchor]) => `${handler.path}:${anchor}`),
  );
  return [...new Set(anchors)];
}

function reachedSinks(
  { comparison, values, lostGuards }: Analysis,
  effects: Effects,
  opened: ReadonlyMap<CodeSymbol, Place>,
): ReachedSink[] {
  const { flows } = values;
  const changedPaths = comparison.files.flatMap(({ head }) =>
    head && comparison.product.hasFile(head.path) ? head.path : [],
  );
  const arrivals = [...values.arrivals(), ...effects.feeding.unchecked()];
  const codes = new Set([
    ...changedPaths.flatMap((path) => flows.files.at(path).codes()),
    ...arrivals.map(({ value }) => value.code),
    ...[...opened.keys()].flatMap((symbol) => flows.files.codeOf(symbol) ?? []),
  ]);
  const sinks = [...codes].flatMap((code) => code.values.flatMap((value) => flows.library.sinkAt(value) ?? []));

  const causeOf = ({ value, operands }: Sink): { effect: Effect; anchor: Place } | undefined => {
    const { path } = value.code.file;
    const line = comparison.firstTouched(path, value);
    const own = line === undefined ? undefined : effects.ofChangedLines(path, value);
    if (line !== undefined && (own === "written" || own === "fed")) return { effect: own, anchor: { path, line } };
    const [span, parts] = [spanOf(value.startLine), partsOf(operands)];
    const fed = [...values.at(path, span), ...effects.feeding.uncheckedAt(path, span)].find(
      (arrived) => parts.includes(arrived.arrival.value) && effects.feeding.effectOf(arrived, span) === "fed",
    );
    if (fed) return { effect: "fed", anchor: fed.arrival.source.anchor };
    const owner = flows.files.ownerOf(value);
    const unguarded = lostGuards.at(path, value.startLine);
    if (unguarded && effects.ofLostGuard(owner, value.startLine) === "fed") return { effect: "fed", anchor: unguarded };
    const anchor = opened.get(owner);
    return anchor && { effect: "opened", anchor };
  };
  const reached = sinks.flatMap((sink): ReachedSink | never[] => {
    const { kind, value, operands } = sink;
    const cause = causeOf(sink);
    const traced = cause && traceBack(flows, operands);
    if (!cause || !traced || !isOutside(traced.kind)) return [];
    const symbol = flows.graph.nameOf(flows.files.ownerOf(value));
    return {
      path: value.code.file.path,
      line: value.startLine,
      kind,
      symbol,
      ...cause,
      origin: described(flows, traced, value),
    };
  });
  return uniqueBy(reached, ({ path, line }) => `${line} ${path}`).sort(
    (a, b) =>
      compareOrigins(a.origin.kind, b.origin.kind) ||
      SINK_KINDS.indexOf(a.kind) - SINK_KINDS.indexOf(b.kind) ||
      a.origin.flow.length - b.origin.flow.length ||
      compareText(a.path, b.path) ||
      a.line - b.line,
  );
}
