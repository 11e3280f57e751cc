// Joins the calls of a flow graph to the edges of the call graph, and arguments to parameters.

import { LRUCache } from "lru-cache";
import type { FrameworkValues, HandOver } from "../frameworks/framework.ts";
import { edgeTo, isSlotEdge } from "../graph/code-graph.ts";
import { contextAfter } from "../graph/directions.ts";
import { enclosingSymbols } from "../graph/enclosing.ts";
import { Opaque, Passed, propertyKey } from "../languages/flow/nodes.ts";
import { conventionsOf } from "../languages/registry.ts";
import type { CodeSymbol, Edge, SlotEdge } from "../languages/resolver.ts";
import { covers, spanOf } from "../languages/spans.ts";
import { groupBy, preferring, remembered, unique } from "../support/collections.ts";
import type { FlowFiles } from "./files.ts";
import { type Code, hasReceiver, isArgumentAt, namesCallee, type Value } from "./value.ts";

/** One way from a call to code. */
export interface Crossing {
  /** A `call`, the `load` of a property, or an `operation` that a class defines. */
  readonly call: Value;
  /** One edge, or several where ports lie between. */
  readonly edges: readonly Edge[];
  readonly callee: CodeSymbol;
  readonly handOver?: HandOver;
  /** A library calls it later, and may give any of the call's arguments to any parameter. */
  readonly isRelayed?: true;
}

/** A parameter of the callee, and the position in the call's `from` of an argument that it may get. */
export type Pair = readonly [parameter: Value, position: number];

/** Slots stay folded: n overrides that each make the virtual call would have n² edges. */
type EdgesByLine = ReadonlyMap<number, readonly (Edge | SlotEdge)[]>;
type Unfold = (edges: readonly (Edge | SlotEdge)[]) => readonly Edge[];

interface Fillers {
  readonly all: ReadonlySet<CodeSymbol>;
  /** Any one that goes by each name. */
  readonly byName: ReadonlyMap<string, CodeSymbol>;
}

const ENTERING: ReadonlySet<Edge["kind"]> = new Set(["call", "construct", "use", "implicit"]);
const RELAYING: ReadonlySet<Edge["kind"]> = new Set(["reference", "registration", "implicit"]);

/** Many values come to the same call. But its edges are unfolded, so not all can be kept. */
const MAX_KEPT_EDGES = 50_000;

export class Crossings {
  readonly #files: FlowFiles;
  readonly #admits: (path: string) => boolean;
  readonly #edges = new Map<string | undefined, Map<CodeSymbol, EdgesByLine>>();
  readonly #latestEdges = new LRUCache<Value, { context?: string; edges: readonly Edge[] }>({
    maxSize: MAX_KEPT_EDGES,
  });
  readonly #crossings = new WeakMap<Edge | readonly Edge[], readonly Crossing[]>();
  readonly #relays = new Map<CodeSymbol, readonly Crossing[]>();
  readonly #fillers = new Map<readonly CodeSymbol[], Fillers>();
  readonly #entries = new Map<CodeSymbol, readonly (readonly Edge[])[]>();
  readonly #sureEntries = new Map<CodeSymbol, readonly (readonly Edge[])[]>();

  /** Calls are found from their callee only in the files that it `admits`. */
  constructor(files: FlowFiles, admits: (path: string) => boolean) {
    this.#admits = admits;
    this.#files = files;
  }

  /** `entered` is the edge by which a path came to the call's function. */
  crossingsFrom(call: Value, entered?: Edge): Crossing[] {
    return this.edgesOf(call, entered).flatMap((edge): Crossing[] => {
      if (edge.callee.kind !== "element") return [{ call, edges: [edge], callee: edge.callee }];
      const handOver = this.frameworkAt(edge.callee)?.handOverAt(edge.callee);
      const paths = handOver ? this.#throughElements([edge]) : [];
      return paths.map((edges) => ({ call, edges, callee: (edges.at(-1) as Edge).callee, handOver }));
    });
  }

  /** Its crossings, or else those to the functions that it hands to a library: `pool.submit(work, x)`. */
  passingsFrom(call: Value, entered?: Edge): Crossing[] {
    const crossings = this.crossingsFrom(call, entered);
    const names = call.from.flatMap((operand) =>
      operand.kind === "load" && !namesCallee(operand) ? operand.name : [],
    );
    if (crossings.length > 0 || names.length === 0 || call.kind !== "call") return crossings;
    const { graph } = this.#files;
    const isSure = ({ line, confidence }: Edge | SlotEdge): boolean => confidence !== "guess" && covers(call, line);
    // A handler is passed the request, and not the rest of `app.get(path, limit, handler)`.
    const isRouted = ({ kind, callee }: Edge): boolean =>
      kind === "registration" && graph.entryPointsAt(callee).some((way) => way.kind === "route");
    return graph
      .unfold(graph.outgoing(this.#files.ownerOf(call), entered).filter(isSure))
      .filter((edge) => isRelaying(edge) && names.includes(edge.callee.name) && !isRouted(edge))
      .map((edge) => ({ call, edges: [edge], callee: edge.callee, isRelayed: true }));
  }

  /** The calls that hand a function to a library. */
  relaysTo(callee: CodeSymbol): readonly Crossing[] {
    return remembered(this.#relays, callee, () =>
      this.#files.graph
        .someEdgesTo(callee, { withGuesses: false, admits: this.#admits })
        .filter(isRelaying)
        .flatMap(({ path, line }) => this.#files.at(path).writtenOn(spanOf(line)))
        .flatMap((value) => (value.kind === "call" ? this.passingsFrom(value) : []))
        .filter((crossing) => crossing.isRelayed && crossing.callee === callee),
    );
  }

  /** The ways into a function, in any context: from code, or from an element that no code is known to feed. */
  entriesOf(callee: CodeSymbol, withGuesses = false): readonly (readonly Edge[])[] {
    const { graph } = this.#files;
    const edgesTo = (symbol: CodeSymbol) => graph.someEdgesTo(symbol, { withGuesses, admits: this.#admits });
    return remembered(withGuesses ? this.#entries : this.#sureEntries, callee, () => {
      const paths = edgesTo(callee).flatMap((edge) => (isEntering(edge) ? [[edge]] : []));
      const seen = new Set<CodeSymbol>();
      for (const path of paths) {
        const { caller } = path[0] as Edge;
        if (seen.has(caller) || !this.frameworkAt(caller)?.handOverAt(caller)) continue;
        seen.add(caller);
        for (const edge of edgesTo(caller)) if (isEntering(edge)) paths.push([edge, ...path]);
      }
      return paths;
    });
  }

  /** The calls that one of `entriesOf` starts at. */
  crossingsBy(edges: readonly Edge[]): readonly Crossing[] {
    return remembered(this.#crossings, edges.length === 1 ? (edges[0] as Edge) : edges, () =>
      this.#findCrossings(edges),
    );
  }

  #findCrossings(edges: readonly Edge[]): Crossing[] {
    const [first, { callee }] = [edges[0] as Edge, edges.at(-1) as Edge];
    if (first.caller.kind === "element") return [];
    const handOver = this.frameworkAt(first.callee)?.handOverAt(first.callee);
    return this.#files
      .at(first.path)
      .writtenOn({ startLine: first.line, endLine: first.line })
      .filter((value) => isCall(value) && this.#makes(value, first.callee))
      .map((call) => ({ call, edges, callee, handOver }));
  }

  /** Undefined where the callee's code is not known, or does not take what a port hands over. */
  pairsOf({ call, callee, handOver, isRelayed }: Crossing): readonly Pair[] | undefined {
    const code = this.#files.codeOf(callee);
    if (!code) return undefined;
    // Either operand may be the object whose method runs.
    if (call.kind === "operation") return relay(code, call, [...call.from.keys()]);
    const keys = call.node.keys ?? [];
    const positions = [...keys.keys()].filter((position) => isArgumentAt(call, position));
    // `items.map(show)` has nothing to pass but what `items` holds.
    if (isRelayed) return relay(code, call, hasReceiver(call) && keys.length === 2 ? [0] : positions);
    if (!handOver) return bind(code, keys, passesReceiver(call, callee) ? positions.slice(1) : positions);
    const [given, taken] = [positions.slice(handOver.arguments), code.parameters.slice(handOver.parameters)];
    return given.length === taken.length ? taken.map(({ value }, i) => [value, given[i] as number]) : undefined;
  }

  /** The edges that a call, or the load of a property, makes. */
  edgesOf(call: Value, entered?: Edge): readonly Edge[] {
    const context = entered && contextAfter(entered);
    const known = this.#latestEdges.get(call);
    if (known && known.context === context) return known.edges;
    const edges = this.#edgesAmong(call, entered, (folded) => this.#files.graph.unfold(folded));
    this.#latestEdges.set(call, { context, edges }, { size: edges.length + 1 });
    return edges;
  }

  /** A slot may hold thousands. Of those, only this one matters, and one of each name to tell the calls of the line apart. */
  #makes(call: Value, callee: CodeSymbol): boolean {
    const { graph } = this.#files;
    const names = unique(call.code.file.writtenOn(call).map(({ name }) => name));
    const unfold = (edge: Edge | SlotEdge): Edge[] => {
      if (!isSlotEdge(edge)) return [edge];
      const { all, byName } = this.#indexOf(graph.code.fillersOf(edge));
      const others = names.flatMap((name) => byName.get(name) ?? []);
      return unique(all.has(callee) ? [callee, ...others] : others).map((filler) => edgeTo(filler, edge));
    };
    const edges = this.#edgesAmong(call, undefined, (folded) => graph.unfold(folded.flatMap(unfold)));
    return edges.some((edge) => edge.callee === callee);
  }

  #indexOf(fillers: readonly CodeSymbol[]): Fillers {
    return remembered(this.#fillers, fillers, () => {
      const named = fillers.flatMap((filler) =>
        [filler.name, conventionsOf(filler.path).usedAs?.(filler) ?? []].flat().map((name) => [name, filler] as const),
      );
      return { all: new Set(fillers), byName: new Map(named) };
    });
  }

  #edgesAmong(call: Value, entered: Edge | undefined, unfold: Unfold): Edge[] {
    const line = call.node.line ?? call.endLine;
    const symbols = enclosingSymbols(this.#files.graph.symbolsIn(call.code.file.path), {
      startLine: line,
      endLine: line,
    });
    const lines = [...new Set([line, call.startLine])];
    const edges = symbols.flatMap((symbol) =>
      lines.flatMap((each) => unfold(this.#edgesOn(symbol, each, entered)).filter(isEntering)),
    );
    const named = new Set(edges.filter((edge) => isNamedBy(call, edge)));
    const isOfLocal = call.node.keys?.[0] === Passed.asCallee && call.from[0]?.kind === "read";
    if ((named.size > 0 && !isOfLocal) || call.kind !== "call") return [...named];

    // `task.delay(x)` and `handler(x)` do not name what they call. Such an edge goes to the call that has no other.
    const calls = call.code.file.writtenOn(spanOf(line)).filter(({ kind }) => kind === "call");
    const unnamed = calls.filter((each) => each === call || !edges.some((edge) => isNamedBy(each, edge)));
    return edges.filter((edge) => {
      if (named.has(edge)) return true;
      if (edge.kind === "use" || edge.kind === "implicit" || calls.some((each) => isNamedBy(each, edge))) return false;
      const fitting = unnamed.filter(
        ({ startLine, endLine }) => startLine === edge.startLine && endLine === edge.endLine,
      );
      return preferring(fitting, ({ from }) => from[0]?.kind !== "load" || from[0].node.via !== "name").includes(call);
    });
  }

  frameworkAt(symbol: CodeSymbol): FrameworkValues | undefined {
    if (symbol.kind !== "element") return undefined;
    return [...this.#files.graph.frameworks.values()].find(({ values }) => values)?.values;
  }

  #edgesOn(symbol: CodeSymbol, line: number, entered: Edge | undefined): readonly (Edge | SlotEdge)[] {
    const { graph } = this.#files;
    const inContext = remembered(this.#edges, entered && contextAfter(entered), () => new Map());
    const byLine = remembered(inContext, symbol, () => groupBy(graph.outgoing(symbol, entered), (edge) => edge.line));
    return byLine.get(line) ?? [];
  }

  /** The paths that go on from an element to functions, by each instance's own wiring. */
  #throughElements(start: readonly Edge[]): (readonly Edge[])[] {
    const paths = [start];
    const seen = new Set<CodeSymbol>();
    for (const path of paths) {
      const last = path.at(-1) as Edge;
      if (seen.has(last.callee) || !this.frameworkAt(last.callee)?.handOverAt(last.callee)) continue;
      seen.add(last.callee);
      for (const edge of this.#files.graph.edgesFrom(last.callee, last)) paths.push([...path, edge]);
    }
    return paths.filter((path) => path.at(-1)?.callee.kind === "function");
  }
}

export function isGuess(edges: readonly Edge[]): boolean {
  return edges.some(({ confidence }) => confidence === "guess");
}

function isCall({ kind }: Value): boolean {
  return kind === "call" || kind === "load" || kind === "operation";
}

/** A constant is no callee, though an edge leads to its initializer. */
function isEntering({ kind, caller, callee }: Edge): boolean {
  if (caller.kind === "element") return kind !== "use";
  if (callee.kind === "class") return kind === "construct";
  return ENTERING.has(kind) && (callee.kind === "function" || callee.kind === "macro" || callee.kind === "element");
}

function isRelaying({ kind, callee, confidence }: Edge): boolean {
  return RELAYING.has(kind) && callee.kind === "function" && confidence !== "guess";
}

function isNamedBy({ kind, name }: Value, edge: Edge): boolean {
  const { callee } = edge;
  if (kind === "operation") return conventionsOf(callee.path).implementsOperator?.(callee.name, name) ?? false;
  if (kind === "load") return edge.kind === "implicit" && callee.name === name;
  // A framework derives the names of methods from those of its model: `p_out` for the port `p`.
  if (callee.kind === "element") return name.includes(callee.name.split(".").at(-1) ?? "");
  return name === callee.name || name === conventionsOf(callee.path).usedAs?.(callee);
}

/** `Base.__init__(self, size)` */
function passesReceiver({ from: [object, first] }: Value, callee: CodeSymbol): boolean {
  const owner = callee.qualifiedName.split(conventionsOf(callee.path).separator).at(-2);
  return first?.kind === "opaque" && first.name === Opaque.receiver && object?.kind === "load" && object.name === owner;
}

/** Neither the function itself nor an option such as `countdown=5` is taken for an argument. */
function relay({ name, parameters }: Code, { from }: Value, positions: readonly number[]): Pair[] {
  const given = positions.filter((at) => from[at]?.name !== name && from[at]?.kind !== "literal");
  return parameters.flatMap(({ value }) => given.map((at): Pair => [value, at]));
}

function bind({ parameters }: Code, keys: readonly string[], positions: readonly number[]): Pair[] {
  // The parameters that take an object apart share its position.
  const byPosition = [...groupBy(parameters, (each) => each.property?.position ?? each).values()].filter(
    ([first]) => first?.rest !== "**",
  );
  const restAt = byPosition.findIndex(([first]) => first?.rest);
  const takersAt = (at: number) => byPosition[restAt < 0 ? at : Math.min(at, restAt)] ?? [];
  let count = 0;
  const takersOf = (key = ""): Code["parameters"] => {
    if (key === Passed.spread)
      return restAt < 0 ? byPosition.slice(count).flat() : byPosition.slice(Math.min(count, restAt), restAt + 1).flat();
    if (key === Passed.spreadByKeyword) {
      const left = parameters.slice(restAt < 0 ? count : Math.min(count, restAt));
      return left.filter(({ name, rest }) => rest !== "*" && !keys.includes(name));
    }
    if (key === Passed.byPosition) return takersAt(count++);
    if (!key.startsWith(propertyKey(count - 1))) {
      const taker = parameters.find(({ name }) => name === key) ?? parameters.find(({ rest }) => rest === "**");
      return taker ? [taker] : [];
    }
    const fitting = takersAt(count - 1).filter(
      ({ property }) => property?.name === undefined || key === propertyKey(count - 1, property.name),
    );
    return preferring(fitting, ({ property }) => property?.name !== undefined);
  };
  return positions.flatMap((position) => takersOf(keys[position]).map(({ value }): Pair => [value, position]));
}
