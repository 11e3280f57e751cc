// Where a value goes next.
//
// A value that entered a function by a call does not leave it for the other callers. What it does to the result is
// known at the call itself, from `Transfers`. A store makes it free again.

import { runs } from "../graph/directions.ts";
import { Passed } from "../languages/flow/nodes.ts";
import type { CodeSymbol, Edge } from "../languages/resolver.ts";
import { addNew, groupBy, remembered } from "../support/collections.ts";
import { type Arrival, across, CLOSE, INDIRECT, indirect, type Source, startOf, step } from "./arrival.ts";
import { type Crossing, isGuess } from "./calls.ts";
import { Assumption, constantGivenBy } from "./constants.ts";
import { containerOf, isIndexIn, isNullTested, isPartial, isWriteThrough, writeInto } from "./containers.ts";
import { isLowered } from "./flags.ts";
import type { Flows } from "./flows.ts";
import { calleesNear, isOnOwnObject, isOutOfReach } from "./objects.ts";
import { settingsIn } from "./settings.ts";
import { outputsOf } from "./transfers.ts";
import {
  type Code,
  endsProgram,
  hasReceiver,
  partsOf,
  plainSourceOf,
  testsOf,
  type Value,
  variableOf,
} from "./value.ts";

export interface Terrain {
  isInWideUse(symbol: CodeSymbol, entered?: Edge): boolean;
  /** Whether the call has so many targets that each is as good as in wide use. */
  isOneOfMany(edge: Edge): boolean;
  /** Whether it is worth following a source on through code in wide use. */
  isGrave(source: Source): boolean;
  /** Whether it loads a changed table only for an entry that is as it was. */
  givesOnlyKeptEntries(table: Value): boolean;
}

/** What the search has found, and may still look at. */
export interface Frontier {
  arrivalAt(value: Value): Arrival | undefined;
  enters(arrival: Arrival, path: string): boolean;
  cut(arrival: Arrival, extent: string): void;
}

/** A variable or a result that more functions read is in wide use, even if they are all of one class. */
const MAX_READERS = 16;
/** More would use up the files that a search may enter. */
const MAX_GUESSES = 64;

export class Forward<From extends Source> {
  readonly #flows: Flows;
  readonly #terrain: Terrain;
  readonly #progress: Frontier;
  readonly #followed = new Set<string>();
  readonly #controlled = new Map<Code, ReadonlyMap<Value | undefined, readonly Value[]>>();

  constructor(flows: Flows, terrain: Terrain, progress: Frontier) {
    this.#flows = flows;
    this.#terrain = terrain;
    this.#progress = progress;
  }

  start(source: From): Arrival<From> {
    const { value, passed } = source;
    if (!passed) return startOf(source);
    const { edges } = passed;
    const call = this.#flows.calls.crossingsBy(edges)[0]?.call;
    return { ...this.#entering(startOf(source), value, { call, edges }), previous: undefined };
  }

  *from(arrival: Arrival<From>): Generator<Arrival<From>> {
    const { value } = arrival;
    const { kind } = value;
    if (arrival.isRaised) return yield* this.#upTheStack(arrival);
    if ((kind === "store" || kind === "emit") && !this.#flows.transfers.isReal(value)) return;
    if (kind === "load" && this.#terrain.givesOnlyKeptEntries(value)) return;
    if (kind === "store") yield* this.#toLoads(arrival);
    if (kind === "result" || kind === "emit" || (kind === "raise" && !endsProgram(value)))
      yield* this.#toCallers(arrival);
    if (kind === "condition") yield* this.#toControlled(arrival);
    for (const user of value.users) {
      if (user.kind === "operation") yield* this.#intoCallees(arrival, user);
      yield* user.kind === "call" ? this.#intoCall(arrival, user) : this.#toUser(arrival, user);
    }
  }

  #toUser(arrival: Arrival<From>, user: Value): Arrival<From>[] {
    const { value, hop } = arrival;
    if (user.kind === "output") {
      // A local keeps what it held before the call. A field does too, but that is no new store.
      const isKept = user.from[1] === value && hop?.kind !== "result" && user.users[0]?.kind !== "store";
      return isKept ? [step(arrival, user)] : [];
    }
    // Only a smaller array is any news to the code that fills it.
    if (user.kind === "opaque") return isLowered(arrival.turn) ? [step(arrival, user)] : [];
    if (user.kind === "merge" && !user.from.includes(value))
      return this.#flows.transfers.isChosenBy(user, value) ? [indirect(step(arrival, user))] : [];
    // What else `items` holds is no operand of `items[i] = x`.
    const write = user.kind === "read" && writeInto(user);
    if (write && !this.#progress.arrivalAt(containerOf(user))) return [step(arrival, write)];
    return [isIndexIn(user, value) ? indirect(step(arrival, user)) : step(arrival, user)];
  }

  *#intoCall(arrival: Arrival<From>, call: Value): Generator<Arrival<From>> {
    const { transfers } = this.#flows;
    const { value } = arrival;
    const goesOn = this.#goesOn(arrival);
    for (const handler of handlersOf(call)) yield step(arrival, handler);
    yield* this.#intoCallees(arrival, call);

    const dependsOnIt = (outcome: Value): boolean => !goesOn || transfers.argumentsBehind(outcome).includes(value);
    if (call.users.some(({ kind }) => kind !== "output") && dependsOnIt(call))
      yield settingsIn(this.#flows, call).includes(value) ? indirect(step(arrival, call)) : step(arrival, call);
    for (const output of outputsOf(call)) {
      const { isSure, position = 0 } = output.node;
      const isWritten = output.from[1] !== value && (goesOn ? transfers.writes(output) : isSure);
      if (!isWritten || !dependsOnIt(output)) continue;
      const cost = call.node.keys?.[position] === Passed.asReceiver ? 0 : INDIRECT;
      yield { ...step(arrival, output), distance: arrival.distance + cost };
    }
  }

  *#intoCallees(arrival: Arrival<From>, call: Value): Generator<Arrival<From>> {
    const all = this.#goesOn(arrival) ? this.#flows.calls.passingsFrom(call, arrival.entered) : [];
    const sure = all.filter(({ edges }) => !isGuess(edges));
    const isVague = all.length - sure.length > MAX_GUESSES;
    if (isVague) this.#progress.cut(arrival, `into a call with more than ${MAX_GUESSES} guessed targets`);
    for (const crossing of isVague ? sure : all)
      if (this.#progress.enters(arrival, crossing.callee.path)) yield* this.#intoCallee(arrival, crossing);
  }

  *#intoCallee(arrival: Arrival<From>, crossing: Crossing): Generator<Arrival<From>> {
    const { call, isRelayed } = crossing;
    const farther = isRelayed ? { ...arrival, distance: arrival.distance + INDIRECT } : arrival;
    for (const [parameter, at] of this.#flows.calls.pairsOf(crossing) ?? [])
      if (call.from[at] === arrival.value) yield this.#entering(farther, parameter, crossing);
    // What only a method has put into an object is followed through the fields that it went to.
    if (call.from[0] !== arrival.value || plainSourceOf(arrival.value).kind === "output") return;
    for (const load of this.#flows.receiverLoadsOf(crossing)) yield indirect(this.#entering(arrival, load, crossing));
  }

  #entering(
    previous: Arrival<From>,
    value: Value,
    { call, edges }: { call?: Value; edges: readonly Edge[] },
  ): Arrival<From> {
    const [{ caller }, entered] = [edges[0] as Edge, edges.at(-1) as Edge];
    const isWide = edges.some((edge) => this.#terrain.isInWideUse(edge.callee, edge));
    const inherited = caller.path === entered.callee.path ? previous.owner : undefined;
    const owner = isOnOwnObject(call, edges) ? caller : inherited;
    return { ...across(previous, value, { kind: "call", edges }, isWide), entered, owner };
  }

  /** An exception that comes out of a call goes to the handlers around it, or else out of this function too. */
  *#upTheStack(arrival: Arrival<From>): Generator<Arrival<From>> {
    const handlers = handlersOf(arrival.value);
    for (const handler of handlers) yield { ...step(arrival, handler), isRaised: false };
    if (handlers.length === 0) yield* this.#toCallers(arrival);
  }

  *#toCallers(arrival: Arrival<From>): Generator<Arrival<From>> {
    const { files, calls } = this.#flows;
    const { value, assumption } = arrival;
    const symbol = arrival.entered || !this.#goesOn(arrival) ? undefined : files.symbolOf(value.code);
    const [given] = value.kind === "result" ? value.from : [];
    const constant = given && assumption?.holdsFor(given) ? assumption.constant : constantGivenBy(value);
    if (!symbol || !this.#isFirst(arrival, constant)) return;
    const isVague = this.#isOftenGuessed(symbol);
    if (isVague)
      this.#progress.cut(arrival, `out of a function that more than ${MAX_GUESSES} calls are guessed to enter`);
    const entries = calls.entriesOf(symbol, !isVague);
    const readers = new Set(entries.flatMap((edges) => (isGuess(edges) ? [] : (edges[0]?.caller ?? []))));
    for (const edges of entries) {
      if (!this.#progress.enters(arrival, (edges[0] as Edge).path)) continue;
      const isWide =
        readers.size > MAX_READERS ||
        this.#terrain.isOneOfMany(edges[0] as Edge) ||
        this.#terrain.isInWideUse(symbol, isGuess(edges) ? edges[0] : undefined);
      for (const taker of calls.crossingsBy(edges).flatMap((crossing) => this.#takersOf(value, crossing))) {
        const next = across(arrival, taker, { kind: "result", edges }, isWide);
        if (value.kind === "raise" || arrival.isRaised) yield { ...next, isRaised: true, isIndirect: true };
        else yield constant === undefined ? next : { ...next, assumption: new Assumption(taker, constant) };
      }
    }
    // What `isSet` answers decides what `items.filter(isSet)` gives.
    for (const { call, edges } of given ? calls.relaysTo(symbol) : []) {
      if (call.node.isStatement || !this.#progress.enters(arrival, call.code.file.path)) continue;
      const isWide = this.#terrain.isInWideUse(symbol);
      if (edges[0]?.kind !== "registration")
        yield indirect({ ...across(arrival, call, { kind: "result", edges }, isWide), turn: undefined });
    }
  }

  #isOftenGuessed(symbol: CodeSymbol): boolean {
    const { graph, admits } = this.#flows;
    let count = 0;
    for (const { confidence } of graph.eachEdgeTo(symbol, { admits }))
      if (confidence === "guess" && ++count > MAX_GUESSES) return true;
    return false;
  }

  #takersOf(exit: Value, crossing: Crossing): Value[] {
    if (exit.kind !== "emit") return [crossing.call];
    return outputsOf(crossing.call).filter((output) => this.#flows.transfers.exitsFor(output, crossing).includes(exit));
  }

  *#toLoads(arrival: Arrival<From>): Generator<Arrival<From>> {
    const { files, variables } = this.#flows;
    const { value: store, distance } = arrival;
    // What a setter in wide use keeps is of one object among many.
    if (
      arrival.isDiffuse ||
      (distance >= CLOSE && (arrival.wasStored || !this.#goesOn({ ...arrival, wasStored: true })))
    )
      return;
    const keepsPointer = isWriteThrough(store);
    if (!this.#isFirst(arrival, `${store.node.via} ${keepsPointer}`)) return;
    const { values: loads, unsearched } = variables.find("load", store);
    // A name that so many files hold is in wide use, which only outside input gets past.
    if (unsearched > 0 && this.#terrain.isGrave(arrival.source))
      this.#progress.cut(arrival, `into ${unsearched} more files that name ${store.name}`);
    const hasManyReaders = new Set(loads.map(({ code }) => code)).size > MAX_READERS;
    const owner = arrival.owner && this.#flows.isOfReceiver(store) ? arrival.owner : undefined;
    const ownReaders = owner && calleesNear(this.#flows, owner);

    for (const load of loads) {
      const { code } = load;
      if ((isPartial(store.from[0]) && writeInto(load)) || !this.#progress.enters(arrival, code.file.path)) continue;
      if (keepsPointer && isNullTested(load)) continue;
      if (arrival.source.isNew && arrival.entered && !this.#isCalled(load)) continue;
      const isWide = hasManyReaders || (unsearched > 0 && code.file !== store.code.file);
      const next = { ...across(arrival, load, { kind: "variable" }, isWide), owner };
      if (code === store.code && files.symbolOf(code)?.kind === "function")
        yield { ...next, distance, isDiffuse: false };
      else if (ownReaders?.has(files.ownerOf(load)) === false || isOutOfReach(this.#flows, load, store))
        yield { ...next, isDiffuse: true, isGuess: true };
      else yield { ...next, distance: next.distance + (store.node.via === "object" ? INDIRECT : 0) };
    }
  }

  /** Making one more object runs no method that nothing calls. */
  #isCalled(value: Value): boolean {
    const { graph, files } = this.#flows;
    const symbol = files.ownerOf(value);
    return symbol.kind !== "function" || graph.entryPointsAt(symbol).length > 0 || graph.edgesTo(symbol).some(runs);
  }

  /** A condition decides which result is given. A changed bound also lets other values of what it bounds through. */
  *#toControlled(arrival: Arrival<From>): Generator<Arrival<From>> {
    const { value: condition } = arrival;
    const { code, name } = condition;
    const byControl = remembered(this.#controlled, code, () => groupBy(code.values, ({ control }) => control));
    for (const value of name === "assertion" ? [] : (byControl.get(condition) ?? []))
      if (value.kind === "result" || value.kind === "raise") yield indirect(step(arrival, value), 0);

    // One more store to a field moves no bound.
    const bounded = arrival.source.isNew && arrival.wasStored ? new Set() : this.#boundedBy(condition);
    const controls = bounded.size > 0 ? [condition] : [];
    for (const control of controls) {
      for (const value of byControl.get(control) ?? []) {
        if (value.kind === "condition") controls.push(value);
        else if (value.kind === "read" && bounded.has(variableOf(value))) yield indirect(step(arrival, value), 0);
      }
    }
  }

  /** The `n` of `n < LIMIT` or of `is_valid(n)`, where that constant or that result has changed. */
  #boundedBy(condition: Value): Set<ReturnType<typeof variableOf>> {
    const isFromElsewhere = (part: Value): boolean => part.kind !== "read" && !!this.#progress.arrivalAt(part)?.hop;
    const tests = testsOf(condition).map((test) => partsOf([test]));
    const parts = tests.filter((test) => test.some(isFromElsewhere)).flat();
    return new Set(parts.filter((part) => part.kind === "read" && !isOnlyObject(part)).map(variableOf));
  }

  /** Once it is not close, only outside input is worth following through fields and code in wide use. */
  #goesOn({ distance, wasStored, isDiffuse, isIndirect, isGuess, source }: Arrival<From>): boolean {
    const isFar = distance >= CLOSE;
    if (isGuess || (isFar && isIndirect)) return false;
    return !(isDiffuse || (isFar && wasStored)) || this.#terrain.isGrave(source);
  }

  /** All the results of a function, like all its stores to one variable, lead to the same places. */
  #isFirst(
    { value: { kind, name, code }, isDiffuse, isIndirect, owner }: Arrival<From>,
    detail: string | undefined,
  ): boolean {
    const key = [kind, name, detail, code.file.path, code.line, isDiffuse, isIndirect, owner?.qualifiedName].join(" ");
    return addNew(this.#followed, key);
  }
}

function handlersOf(call: Value): Value[] {
  return call.users.filter(({ kind, name }) => kind === "condition" && name === "handler");
}

/** The `job` of `job->size`, or of `job->start() != OK`. Only a method that is tested by itself is a test of its object. */
function isOnlyObject(read: Value): boolean {
  const [user] = read.users;
  if (user?.kind !== "call" || !hasReceiver(user) || user.from[0] !== read) return user?.kind === "load";
  return user.users.some(({ kind, name }) => kind === "operation" && /^[=!]=$/.test(name));
}
