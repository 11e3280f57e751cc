// Back from some values to where they can come from. It mirrors `forward.ts`: a search that went into a callee for its
// result does not come out at the other callers.
import { compareOrigins, isOutside, type OriginKind } from "../contract/origins.ts";
import type { EntryPointKind } from "../languages/facts.ts";
import { Opaque, Passed } from "../languages/flow/nodes.ts";
import type { InputKind } from "../languages/models.ts";
import type { CodeSymbol, Edge } from "../languages/resolver.ts";
import { addNew, remembered } from "../support/collections.ts";
import { CLOSE } from "./arrival.ts";
import type { Crossing } from "./calls.ts";
import type { Flows } from "./flows.ts";
import { DistanceQueue } from "./queue.ts";
import { callOf } from "./transfers.ts";
import { namesCallee, type Value } from "./value.ts";

/** A value on the way back. */
export interface TraceLink {
  readonly value: Value;
  /** The one that is computed from it. */
  readonly next?: TraceLink;
  readonly distance: number;
  /** The search came into its function by a result. */
  readonly isInCallee?: boolean;
  /** The search came here from the function that this edge calls, so only a context that has the edge counts. */
  readonly leftBy?: Edge;
}

export interface Traced {
  readonly kind: OriginKind;
  /** Where the gravest kind enters, by the shortest way. */
  readonly source?: TraceLink;
  readonly isCut: boolean;
}

const MAX_TRACED_FILES = 40;
const MAX_VALUES = 20_000;

const INPUT_OF_ENTRY_POINT: Partial<Record<EntryPointKind, InputKind>> = {
  route: "request",
  task: "request",
  main: "process",
  script: "process",
};

const ORIGIN_OF_OPAQUE: Partial<Record<string, OriginKind>> = {
  [Opaque.unset]: "constant",
  [Opaque.device]: "hardware",
};

export function traceBack(flows: Flows, operands: readonly Value[], maxFiles = MAX_TRACED_FILES): Traced {
  return new Trace(flows, maxFiles, true).from(operands, (kind) => kind === "ground");
}

/** Its kind, if it is outside input as that comes in. By way of fields, nearly all of a program's state has some. */
export function freshInputIn(flows: Flows, value: Value, maxFiles: number): OriginKind | undefined {
  const isOfOthers = (kind: OriginKind): boolean => isOutside(kind) && kind !== "process";
  const { kind, source } = new Trace(flows, maxFiles, false).from([value], isOfOthers);
  // All that a command does follows from its arguments somehow.
  return isOfOthers(kind) || (kind === "process" && source && source.distance <= CLOSE) ? kind : undefined;
}

class Trace {
  readonly #flows: Flows;
  readonly #maxFiles: number;
  readonly #followsStores: boolean;
  readonly #queue = new DistanceQueue<TraceLink>();
  readonly #seen = new Map<boolean | string | undefined, Set<Value>>();
  readonly #paths = new Set<string>();
  readonly #followed = new Set<string>();
  #traced: Traced = { kind: "constant", isCut: false };

  constructor(flows: Flows, maxFiles: number, followsStores: boolean) {
    this.#followsStores = followsStores;
    this.#flows = flows;
    this.#maxFiles = maxFiles;
  }

  from(operands: readonly Value[], isEnough: (kind: OriginKind) => boolean): Traced {
    for (const value of operands) this.#queue.add({ value, distance: 0 });
    let count = 0;
    for (const link of this.#queue) {
      const seen = remembered(this.#seen, link.isInCallee ?? link.leftBy?.frameworkContext, () => new Set());
      if (seen.has(link.value)) continue;
      seen.add(link.value);
      if (++count > MAX_VALUES) this.#cut(link);
      else this.#leave(link);
      if (isEnough(this.#traced.kind)) return { ...this.#traced, isCut: false };
      if (count > MAX_VALUES) break;
    }
    return this.#traced;
  }

  #leave(link: TraceLink): void {
    const { value } = link;
    const input = this.#flows.library.inputAt(value);
    if (input) this.#found(input, link);
    else if (value.kind === "literal") this.#found("constant", link);
    else if (value.kind === "opaque") this.#found(ORIGIN_OF_OPAQUE[value.name] ?? "internal", link);
    else if (value.kind === "parameter") this.#toArguments(link);
    else if (value.kind === "call") this.#intoCall(link);
    else if (value.kind === "output") this.#fromOutput(link);
    else if (value.kind === "load") this.#toStores(link);
    else for (const from of value.from) this.#step(link, from);
  }

  #toArguments(link: TraceLink): void {
    const { files, calls, graph, admits } = this.#flows;
    const { value } = link;
    const symbol = link.isInCallee ? undefined : files.symbolOf(value.code);
    const isSupplied = symbol && this.#toSupply(link, symbol, "parameter");
    for (const fallback of isSupplied ? [] : value.from) this.#step(link, fallback);
    if (!symbol) return;
    const entryPoints = graph.entryPointsAt(symbol).filter(({ kind }) => kind !== "test");
    for (const { kind, injected } of isSupplied ? [] : entryPoints)
      this.#found((!injected.includes(value.name) && INPUT_OF_ENTRY_POINT[kind]) || "internal", link);
    for (const framework of graph.frameworks.values()) {
      const input = framework.inputTo?.(symbol, value.name);
      if (input) this.#found(input, link);
    }

    const position = value.code.parameters.findIndex((parameter) => parameter.value === value);
    const entries = calls
      .entriesOf(symbol)
      .filter((edges) => admits(edges[0]?.path ?? "") && this.#leadsTo(symbol, edges, link.leftBy));
    // A port adds nothing of its own to what it hands over.
    const handsOver = ({ caller }: Edge) => calls.frameworkAt(caller)?.handOverAt(caller) !== undefined;
    const isPassed = entries.some((edges) => !edges.every(handsOver));
    if (!isPassed && !isSupplied && entryPoints.length === 0) this.#found("unknown", link);
    for (const relay of calls.relaysTo(symbol))
      if (this.#enters(link, relay.call.code.file.path)) this.#toArgument(link, relay);
    for (const edges of entries) {
      const { caller, path } = edges[0] as Edge;
      const framework = calls.frameworkAt(caller);
      const own = handsOver(edges[0] as Edge) ? "constant" : "internal";
      if (framework) this.#found(framework.inputFrom(caller, position) ?? own, link);
      if (framework || !this.#enters(link, path)) continue;
      const crossings = calls.crossingsBy(edges);
      for (const crossing of crossings) this.#toArgument(link, crossing);
      // Syntax or a library makes the call, with anything that stands there: `paid.send(order=order)`.
      for (const operand of crossings.length > 0 ? [] : files.at(path).operandsOn(edges[0] as Edge))
        if (operand.kind === "read" || (operand.kind === "load" && !namesCallee(operand)))
          this.#queue.add({ value: operand, next: link, distance: link.distance + 1 });
    }
  }

  #toArgument(link: TraceLink, crossing: Crossing): void {
    const next = { value: crossing.call, next: link, distance: link.distance + 1 };
    for (const [parameter, at] of this.#flows.calls.pairsOf(crossing) ?? []) {
      if (parameter === link.value)
        this.#queue.add({ ...next, value: crossing.call.from[at] as Value, next, leftBy: crossing.edges[0] });
    }
  }

  /** Tells whether a library gives the value. */
  #toSupply(link: TraceLink, user: CodeSymbol, role: "parameter" | "field"): boolean {
    const { graph, files } = this.#flows;
    const { input, givers = [] } = graph.code.supplyOf(user, role, link.value.name) ?? {};
    if (input) this.#found(input, link);
    for (const giver of givers.filter(({ path }) => this.#enters(link, path))) {
      for (const value of files.codeOf(giver)?.values ?? [])
        if (value.kind === "result") this.#queue.add({ value, next: link, distance: link.distance + 1 });
    }
    return input !== undefined || givers.length > 0;
  }

  /** A handler runs for every instance of its component, but only some of them are wired to where the search was. */
  #leadsTo(symbol: CodeSymbol, edges: readonly Edge[], leftBy: Edge | undefined): boolean {
    const entered = edges.at(-1);
    if (leftBy?.frameworkContext === undefined || leftBy.caller !== symbol || entered?.frameworkContext === undefined)
      return true;
    return this.#flows.graph.edgesFrom(symbol, entered).some(({ callee }) => callee === leftBy.callee);
  }

  #intoCall(link: TraceLink): void {
    const { calls, transfers } = this.#flows;
    const call = callOf(link.value);
    for (const { callee } of calls.edgesOf(call)) {
      const input = calls.frameworkAt(callee)?.inputFrom(callee, "caller");
      if (input) this.#found(input, link);
    }
    const crossings = transfers.crossingsOf(call);
    const isOpen = crossings.every(({ callee }) => !this.#flows.admits(callee.path) || this.#enters(link, callee.path));
    for (const crossing of isOpen ? crossings.filter(({ callee }) => this.#flows.admits(callee.path)) : []) {
      for (const value of transfers.exitsFor(link.value, crossing))
        this.#queue.add({ value, next: link, distance: link.distance + 1, isInCallee: true });
    }
    if (call.kind === "load") return;
    const behind = isOpen ? transfers.argumentsBehind(link.value) : call.from;
    const given = behind.filter((argument) => !namesCallee(argument));
    for (const argument of given) this.#step(link, argument);
    // A library function of nothing reads some state: `time.time()`.
    if (crossings.length === 0 && given.every(({ kind, node }) => kind === "load" && node.via === "name"))
      this.#found("internal", link);
  }

  /** A method may keep its arguments in its receiver: `file.open(path)`. */
  #fromOutput(link: TraceLink): void {
    const [call, before] = link.value.from as [Value, Value];
    const isReceiver = call.node.keys?.[link.value.node.position ?? 0] === Passed.asReceiver;
    // What a method of ours keeps is in a field.
    const mayKeep = this.#followsStores || this.#flows.transfers.crossingsOf(call).length === 0;
    this.#step(link, before);
    const input = link.value.node.isSure && this.#flows.library.inputAt(call);
    if (input) this.#found(input, link);
    else if (isReceiver) for (const argument of mayKeep ? call.from : []) this.#step(link, argument);
    else if (this.#flows.transfers.writes(link.value)) this.#intoCall(link);
  }

  #toStores(link: TraceLink): void {
    const { value } = link;
    const { files, variables, calls, transfers } = this.#flows;
    if (value.node.via === "receiver" && this.#toSupply(link, files.ownerOf(value), "field")) return;
    for (const object of value.from) this.#step(link, object);
    if (value.node.via !== "name" && calls.edgesOf(value).length > 0) this.#intoCall(link);
    const key = `${value.name} ${value.node.via} ${value.code.file.path} ${value.code.line}`;
    if (!this.#followsStores || !addNew(this.#followed, key)) return;
    const hasRoom = this.#paths.size < this.#maxFiles;
    const { values, unsearched } = hasRoom ? variables.find("store", value) : { values: [], unsearched: 1 };
    if (unsearched > 0) this.#cut(link);
    const isState = (store: Value): boolean =>
      files.ownerOf(store).kind === "function" || files.ownerOf(store).kind === "field";
    this.#found(value.node.via === "receiver" || values.some(isState) ? "internal" : "constant", link);
    for (const store of values.filter(({ code }) => this.#enters(link, code.file.path))) {
      const isReal = transfers.isReal(store) || store.from[0]?.node.position === 0;
      if (isReal && this.#flows.areBuiltTogether(value, store))
        this.#queue.add({ value: store, next: link, distance: link.distance + 1 });
    }
  }

  #step(next: TraceLink, value: Value): void {
    this.#queue.add({ ...next, value, next });
  }

  #enters(link: TraceLink, path: string): boolean {
    if (this.#paths.has(path) || this.#paths.size < this.#maxFiles) return this.#paths.add(path).size > 0;
    this.#cut(link);
    return false;
  }

  #cut(link: TraceLink): void {
    this.#found("unknown", link);
    this.#traced = { ...this.#traced, isCut: true };
  }

  #found(kind: OriginKind, source: TraceLink): void {
    if (!this.#traced.source || compareOrigins(kind, this.#traced.kind) < 0)
      this.#traced = { ...this.#traced, kind, source };
  }
}
