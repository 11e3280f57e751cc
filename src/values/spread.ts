// Forward from some values to all that is computed from them, or runs under a condition that is.
//
// A value that entered a function by a call does not leave it for the other callers. What it does to the result is
// known at the call itself, from `Transfers`. A store makes it free again.
import type { Limit } from "../contract/limits.ts";
import { contextAfter } from "../graph/directions.ts";
import type { Place } from "../graph/steps.ts";
import type { Span } from "../languages/facts.ts";
import { Passed } from "../languages/flow/nodes.ts";
import type { CodeSymbol, Edge } from "../languages/resolver.ts";
import { groupBy, remembered } from "../support/collections.ts";
import { type Crossing, isGuess } from "./calls.ts";
import { Assumption, constantOf } from "./constants.ts";
import { containerOf, isIndexIn, isPartial, isWrite, writeInto } from "./containers.ts";
import type { Flows } from "./flows.ts";
import { DistanceQueue } from "./queue.ts";
import { outputsOf } from "./transfers.ts";
import { type Code, controlsOf, failureOn, partsOf, plainSourceOf, testsOf, type Value, variableOf } from "./value.ts";

/** Where a search for values begins. */
export interface Source {
  readonly value: Value;
  /** The changed place responsible. */
  readonly anchor: Place;
  /** It is the same value, given after fewer tests. */
  readonly hasLostTest?: true;
  /** For a parameter: the one call that gives it the value, and its argument if there is one. */
  readonly passed?: { readonly edges: readonly Edge[]; readonly argument?: Value };
  /** Its function made no such call or store at the base, so it is one more way for a value, not an altered one. */
  readonly isNew?: boolean;
  /** The change only decides whether it is computed. It starts that much further away. */
  readonly distance?: number;
}

/** A value as the search first came upon it. */
export interface Arrival<From extends Source = Source> {
  readonly source: From;
  readonly value: Value;
  readonly previous?: Arrival<From>;
  /** How it left the function of the previous one. */
  readonly hop?: Hop;
  /** The number of functions that it has entered, and more for each indirect step. */
  readonly distance: number;
  /** The call by which it entered this function, if it came by one. */
  readonly entered?: Edge;
  readonly isGuess: boolean;
  /** It says little here: it has come by code in wide use, into other objects, or past a check that it fails. */
  readonly isDiffuse: boolean;
  /** For what follows from a constant result. */
  readonly assumption?: Assumption;
}

export type Hop = { readonly kind: "call" | "result"; readonly edges: readonly Edge[] } | { readonly kind: "variable" };

/** What arrives at some lines. */
export interface Arrived<From extends Source> {
  readonly arrival: Arrival<From>;
  /** In an operand; in the condition around them or the nearest above; or in one further up. */
  readonly role: "operand" | "guard" | "remote";
}

export interface Terrain {
  isInWideUse(symbol: CodeSymbol, entered?: Edge): boolean;
  /** Whether it is worth following a source on through code in wide use. */
  isGrave(source: Source): boolean;
}

/** Besides those of the sources, it looks into this many files. */
const MAX_FILES = 48;
const MAX_VALUES = 200_000;
/** A guess at a receiver uses up this much distance. */
const GUESS_DISTANCE = 2;
/** What it costs to only choose among other values, to go through a library's buffer, or into a field of any object. */
export const INDIRECT = 1;

export class Spread<From extends Source = Source> {
  readonly limits: Limit[] = [];
  readonly #flows: Flows;
  readonly #terrain: Terrain;
  readonly #queue = new DistanceQueue<Arrival<From>>();
  readonly #seen = new Map<string | undefined, Set<Value>>();
  readonly #best = new Map<Value, Arrival<From>>();
  readonly #paths = new Set<string>();
  readonly #maxFiles: number;
  readonly #followed = new Set<string>();
  readonly #controlled = new Map<Code, ReadonlyMap<Value | undefined, readonly Value[]>>();

  constructor(flows: Flows, sources: readonly From[], terrain: Terrain) {
    this.#flows = flows;
    this.#terrain = terrain;
    for (const source of sources) {
      const { value, passed, distance = 0 } = source;
      const constant = value.kind === "result" && value.from[0] ? constantOf(value.from[0]) : undefined;
      const assumption = constant === undefined ? undefined : new Assumption(value.from[0] as Value, constant);
      const start = { source, value, distance, isGuess: false, isDiffuse: false, assumption };
      this.#paths.add(value.code.file.path);
      this.#queue.add(passed ? { ...this.#entering(start, value, passed.edges), previous: undefined } : start);
    }
    this.#maxFiles = this.#paths.size + MAX_FILES;
    let count = 0;
    for (const arrival of this.#queue) {
      if (!this.#visit(arrival)) continue;
      if (++count <= MAX_VALUES) this.#leave(arrival);
      else if (count === MAX_VALUES + 1) this.#cut(arrival, `to more than ${MAX_VALUES} places`);
    }
  }

  /** The nearest arrival at each value. */
  arrivals(): Iterable<Arrival<From>> {
    return this.#best.values();
  }

  at(path: string, span: Span): Arrived<From>[] {
    if (!this.#paths.has(path)) return [];
    const operands = this.#flows.files.at(path).operandsOn(span);
    const arrived = (value: Value, role: Arrived<From>["role"]): Arrived<From>[] => {
      const arrival = this.#best.get(value);
      return arrival ? [{ arrival, role }] : [];
    };
    const controls = operands[0] ? [...controlsOf(operands[0])] : [];
    const nearest = controls.find(({ name }) => name !== "assertion");
    const failure = failureOn(operands);
    const roleOf = (control: Value): Arrived<From>["role"] =>
      control === failure ? "operand" : control === nearest || control.name !== "exit" ? "guard" : "remote";
    return [
      // What a call gives is no operand of the line that only keeps it.
      ...operands.flatMap((value) => (isOnlyKept(value) ? [] : arrived(value, "operand"))),
      ...controls.flatMap((control) => (control.name === "assertion" ? [] : arrived(control, roleOf(control)))),
    ];
  }

  #visit(arrival: Arrival<From>): boolean {
    const { source, value, entered, isDiffuse, assumption } = arrival;
    if (!this.#flows.areBuiltTogether(source.passed?.argument ?? source.value, value)) return false;
    const seenIn = (key: string | undefined): Set<Value> => remembered(this.#seen, key, () => new Set());
    const state = `${isDiffuse} ${entered && contextAfter(entered)} ${assumption?.constant}`;
    const seen = seenIn(entered || isDiffuse || assumption ? state : undefined);
    if (seenIn(undefined).has(value) || seen.has(value)) return false;
    seen.add(value);
    if (this.#best.get(value)?.isDiffuse ?? true)
      if (!isDiffuse || !this.#best.has(value)) this.#best.set(value, arrival);
    return true;
  }

  #leave(arrival: Arrival<From>): void {
    const { value } = arrival;
    const { transfers } = this.#flows;
    if (value.kind === "store" || value.kind === "emit") {
      if (!transfers.isReal(value)) return;
      if (value.kind === "store") this.#toLoads(arrival);
    }
    if (value.kind === "result" || value.kind === "emit" || value.kind === "raise") this.#toCallers(arrival);
    if (value.kind === "condition") this.#toControlled(arrival);
    for (const user of value.users) this.#toUser(arrival, user);
  }

  #toUser(arrival: Arrival<From>, user: Value): void {
    const { value, hop } = arrival;
    const write = user.kind === "read" && writeInto(user);
    if (user.kind === "call") this.#intoCall(arrival, user);
    else if (user.kind === "merge" && !user.from.includes(value)) {
      if (this.#flows.transfers.isChoice(user)) this.#step(arrival, user, INDIRECT);
    } else if (user.kind === "output") {
      if (user.from[1] === value && hop?.kind !== "result") this.#step(arrival, user);
    } else if (write && !this.#best.has(containerOf(user))) this.#step(arrival, write);
    else this.#step(arrival, user, isIndexIn(user, value) ? INDIRECT : 0);
  }

  #intoCall(arrival: Arrival<From>, call: Value): void {
    const { calls, transfers } = this.#flows;
    for (const user of call.users) if (user.name === "handler" && user.kind === "condition") this.#step(arrival, user);
    const goesOn = this.#goesOn(arrival);
    const crossings = goesOn ? calls.passingsFrom(call, arrival.entered) : [];
    for (const crossing of crossings.filter(({ callee }) => this.#enters(arrival, callee.path))) {
      for (const [parameter, at] of calls.pairsOf(crossing) ?? [])
        if (call.from[at] === arrival.value) this.#queue.add(this.#entering(arrival, parameter, crossing.edges));
      // What only a method has put into an object is followed through the fields that it went to.
      if (call.from[0] !== arrival.value || plainSourceOf(arrival.value).kind === "output") continue;
      for (const load of this.#flows.receiverLoadsOf(crossing)) {
        const next = this.#entering(arrival, load, crossing.edges);
        this.#queue.add({ ...next, distance: next.distance + INDIRECT });
      }
    }
    const dependsOnIt = (outcome: Value): boolean =>
      !goesOn || transfers.argumentsBehind(outcome).includes(arrival.value);
    if (call.users.some(({ kind }) => kind !== "output") && dependsOnIt(call)) this.#step(arrival, call);
    for (const output of outputsOf(call)) {
      const isWritten =
        output.from[1] !== arrival.value && (output.node.isSure || (goesOn && transfers.writes(output)));
      const isBlind = crossings.length === 0 && call.node.keys?.[output.node.position ?? 0] !== Passed.asReceiver;
      if (isWritten && dependsOnIt(output)) this.#step(arrival, output, isBlind ? INDIRECT : 0);
    }
  }

  #entering(previous: Arrival<From>, value: Value, edges: readonly Edge[]): Arrival<From> {
    const entered = edges.at(-1) as Edge;
    const isWide = edges.some((edge) => this.#terrain.isInWideUse(edge.callee, edge));
    return { ...this.#across(previous, value, { kind: "call", edges }, isWide), entered };
  }

  #toCallers(arrival: Arrival<From>): void {
    const { files, calls, transfers } = this.#flows;
    const { value } = arrival;
    const symbol = arrival.entered || !this.#goesOn(arrival) ? undefined : files.symbolOf(value.code);
    if (!symbol) return;
    const isWide = this.#terrain.isInWideUse(symbol);
    const takersOf = (crossing: Crossing): Value[] => {
      const { call } = crossing;
      if (value.kind === "result") return [call];
      if (value.kind === "raise")
        return call.users.filter(({ kind, name }) => kind === "condition" && name === "handler");
      return outputsOf(call).filter((output) => transfers.exitsFor(output, crossing).includes(value));
    };
    const constant = value.kind === "result" ? constantGivenBy(arrival) : undefined;
    if (!this.#isFirst(arrival, `${value.kind} ${value.name} ${symbol.path} ${symbol.index} ${constant}`)) return;
    for (const edges of calls.entriesOf(symbol).filter(([first]) => first && this.#enters(arrival, first.path))) {
      const isSpread = isWide || (isGuess(edges) && this.#terrain.isInWideUse(symbol, edges[0]));
      for (const taker of calls.crossingsBy(edges).flatMap(takersOf)) {
        const assumption = constant === undefined ? undefined : new Assumption(taker, constant);
        this.#queue.add({ ...this.#across(arrival, taker, { kind: "result", edges }, isSpread), assumption });
      }
    }
  }

  #toLoads(arrival: Arrival<From>): void {
    const { value } = arrival;
    // What a setter in wide use keeps is of one object among many.
    if (
      arrival.isDiffuse ||
      !this.#isFirst(arrival, `${value.name} ${value.node.via} ${value.code.file.path} ${value.code.line}`)
    )
      return;
    const { values, unsearched } = this.#flows.variables.find("load", value);
    if (unsearched > 0) this.#cut(arrival, `into ${unsearched} more files that name ${value.name}`);
    const readers = new Set(values.map(({ code }) => code));
    const isReached = (load: Value): boolean => !(isPartial(value.from[0]) && writeInto(load));
    const isInFunction = this.#flows.files.symbolOf(value.code)?.kind === "function";
    for (const load of values.filter((load) => isReached(load) && this.#enters(arrival, load.code.file.path))) {
      const isWide = readers.size > MAX_READERS || (unsearched > 0 && load.code.file !== value.code.file);
      const next = this.#across(arrival, load, { kind: "variable" }, isWide);
      if (isInFunction && load.code === value.code)
        this.#queue.add({ ...next, distance: arrival.distance, isDiffuse: false });
      else if (this.#isOfOtherObject(arrival, load)) this.#queue.add({ ...next, isDiffuse: true, isGuess: true });
      else this.#queue.add({ ...next, distance: next.distance + (value.node.via === "object" ? INDIRECT : 0) });
    }
  }

  /**
   * What a new call stores in an object is read by the methods that the same caller goes on to call.
   * After `box.set(x); box.check();`, the `Box::clear` that others call is of other boxes.
   */
  #isOfOtherObject({ source, entered }: Arrival<From>, load: Value): boolean {
    const [call] = source.isNew && entered ? (source.passed?.edges ?? []) : [];
    if (!call || call.caller.path === call.callee.path) return false;
    const reader = this.#flows.files.ownerOf(load);
    return !this.#flows.graph.edgesFrom(call.caller).some(({ callee }) => callee === reader);
  }

  /** A condition decides which result is given. A changed bound also lets other values of what it bounds through. */
  #toControlled(arrival: Arrival<From>): void {
    const { value: condition } = arrival;
    const byControl = remembered(this.#controlled, condition.code, () =>
      groupBy(condition.code.values, ({ control }) => control),
    );
    if (condition.name !== "assertion")
      for (const value of byControl.get(condition) ?? [])
        if (value.kind === "result" || value.kind === "raise") this.#step(arrival, value);
    const tests = testsOf(condition).map((test) => partsOf([test]));
    const changed = tests.filter((parts) => parts.some((part) => part.kind !== "read" && this.#best.get(part)?.hop));
    const isBounded = ({ kind, users }: Value): boolean => kind === "read" && users[0]?.kind !== "load";
    const bounded = new Set(changed.flat().flatMap((part) => (isBounded(part) && variableOf(part)) || []));
    const controls = new Set([condition]);
    for (const control of bounded.size > 0 ? controls : []) {
      for (const value of byControl.get(control) ?? []) {
        if (value.kind === "condition") controls.add(value);
        else if (value.kind === "read" && bounded.has(variableOf(value) ?? "")) this.#step(arrival, value);
      }
    }
  }

  #step(previous: Arrival<From>, value: Value, cost = 0): void {
    const distance = previous.distance + cost;
    const isDiffuse = previous.isDiffuse || previous.assumption?.excludes(value) === true;
    const assumption = isDiffuse ? undefined : previous.assumption;
    // Where paths join, the variable still holds the constant on the path that it came by.
    const isJoined = value.kind === "merge" && value.from.includes(previous.value);
    const joined = isJoined && assumption?.holdsFor(previous.value) && new Assumption(value, assumption.constant);
    this.#queue.add({
      ...previous,
      value,
      previous,
      hop: undefined,
      distance,
      isDiffuse,
      assumption: joined || assumption,
    });
  }

  #across(previous: Arrival<From>, value: Value, hop: Hop, isWide: boolean): Arrival<From> {
    const guesses = hop.kind !== "variable" && isGuess(hop.edges);
    return {
      source: previous.source,
      value,
      previous,
      hop,
      distance: previous.distance + (guesses ? GUESS_DISTANCE : 1),
      isGuess: previous.isGuess || guesses,
      isDiffuse: previous.isDiffuse || isWide,
    };
  }

  #goesOn({ isDiffuse, isGuess, source }: Arrival<From>): boolean {
    return !isGuess && (!isDiffuse || this.#terrain.isGrave(source));
  }

  /** All the results of a function, like all its stores to one variable, lead to the same places. */
  #isFirst({ isDiffuse }: Arrival<From>, key: string): boolean {
    return this.#followed.size < this.#followed.add(`${isDiffuse} ${key}`).size;
  }

  #enters(arrival: Arrival<From>, path: string): boolean {
    if (this.#paths.has(path)) return true;
    if (!this.#flows.admits(path) || !this.#flows.graph.snapshot.languageOf(path)?.readFlow) return false;
    if (this.#paths.size < this.#maxFiles) return this.#paths.add(path).size > 0;
    this.#cut(arrival, `into more than ${MAX_FILES} other files`);
    return false;
  }

  #cut({ source: { anchor } }: Arrival<From>, extent: string): void {
    if (this.#followed.size < this.#followed.add(extent).size)
      this.limits.push({
        kind: "budget",
        ...anchor,
        message: `What is computed differently here was not followed ${extent}.`,
      });
  }
}

/** What a result is, if it hands on the constant that came to it. */
function constantGivenBy({ value: { from }, assumption }: Arrival): string | undefined {
  return from[0] && assumption?.holdsFor(from[0]) ? assumption.constant : undefined;
}

/** A variable that more functions read is in wide use. */
const MAX_READERS = 16;

function isOnlyKept(value: Value): boolean {
  const { kind, users } = value;
  return (
    isWrite(value) ||
    /^(?:assign|store|result|raise|condition)$/.test(kind) ||
    (kind === "call" && users.every((user) => user.kind === "assign"))
  );
}
