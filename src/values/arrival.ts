// A value on its way forward from a change.
import type { Place } from "../graph/steps.ts";
import type { CodeSymbol, Edge } from "../languages/resolver.ts";
import { isGuess } from "./calls.ts";
import { Assumption, constantGivenBy } from "./constants.ts";
import { type Turn, turnAfter } from "./flags.ts";
import type { Value } from "./value.ts";

/** Where a search for values begins. */
export interface Source {
  readonly value: Value;
  /** The changed place responsible. */
  readonly anchor: Place;
  /** For a parameter: the one call that gives it the value, and its argument if there is one. */
  readonly passed?: { readonly edges: readonly Edge[]; readonly argument?: Value };
  /** For a line of a helper that this call alone runs anew. */
  readonly entered?: Edge;
  /** Its function made no such call or store at the base, so it is one more way for a value, not an altered one. */
  readonly isNew?: boolean;
  /** It is the same value, given after fewer tests. */
  readonly hasLostTest?: true;
  /** All that is new to it is this: `rv = ERR_FULL; goto out;` to the `return rv` there. */
  readonly constant?: string;
  /** For a flag. */
  readonly turn?: Turn;
  /** Where the change only decides whether it is computed, it starts this far away. */
  readonly distance?: number;
}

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
  /** The function whose local object it has gone into. */
  readonly owner?: CodeSymbol;
  /** For what follows from a constant result. */
  readonly assumption?: Assumption;
  /** For as long as it is a flag. */
  readonly turn?: Turn;
  /** It is no value of its call, but an exception that comes out of it. */
  readonly isRaised?: boolean;
  /** It is no longer the changed value, or a part of it, but what that may have decided. That counts only close by. */
  readonly isIndirect: boolean;
  /** It has been through a field or a global. A second one makes it indirect, since each joins all its objects. */
  readonly wasStored: boolean;
  readonly isGuess: boolean;
  /** It says little here: it has come by code in wide use, into other objects, or past a check that it fails. */
  readonly isDiffuse: boolean;
}

export type Hop = { readonly kind: "call" | "result"; readonly edges: readonly Edge[] } | { readonly kind: "variable" };

/** What arrives at some lines. */
export interface Arrived<From extends Source> {
  readonly arrival: Arrival<From>;
  /** In an operand; in the condition around them or the nearest above; or in one further up. */
  readonly role: "operand" | "guard" | "remote";
}

/** What it costs to only choose among other values, to go through a library's buffer, or into a field of any object. */
export const INDIRECT = 1;
/** A value says more than a call does, so it stays close for one function more. */
export const CLOSE = 3;
const GUESS_DISTANCE = 2;

export function startOf<From extends Source>(source: From): Arrival<From> {
  const { value, entered, turn, distance = 0 } = source;
  const [given = value] = value.kind === "result" ? value.from : [];
  const constant = source.constant ?? constantGivenBy(value);
  const assumption = constant === undefined ? undefined : new Assumption(given, constant);
  return {
    source,
    value,
    distance,
    entered,
    assumption,
    turn,
    isIndirect: distance > 0,
    wasStored: false,
    isGuess: false,
    isDiffuse: false,
  };
}

/** Within one function. */
export function step<From extends Source>(previous: Arrival<From>, value: Value): Arrival<From> {
  const turn = previous.turn === undefined ? undefined : turnAfter(previous.turn, previous.value, value);
  const isDiffuse = previous.isDiffuse || previous.assumption?.excludes(value) === true;
  const assumption = isDiffuse ? undefined : previous.assumption?.after(previous.value, value);
  return { ...previous, value, previous, hop: undefined, assumption, turn, isDiffuse };
}

/** To another function. */
export function across<From extends Source>(
  previous: Arrival<From>,
  value: Value,
  hop: Hop,
  isWide: boolean,
): Arrival<From> {
  const guesses = hop.kind !== "variable" && isGuess(hop.edges);
  return {
    source: previous.source,
    value,
    previous,
    hop,
    turn: previous.turn,
    distance: previous.distance + (guesses ? GUESS_DISTANCE : 1),
    isIndirect: previous.isIndirect || (previous.wasStored && hop.kind === "variable"),
    wasStored: previous.wasStored || hop.kind === "variable",
    isGuess: previous.isGuess || guesses,
    isDiffuse: previous.isDiffuse || isWide,
  };
}

/** A condition that a flag only makes stricter is no way in for what it guards. */
export function saysLittle({ isDiffuse, turn, value }: Arrival): boolean {
  return isDiffuse || (turn === false && value.kind === "condition" && value.name !== "assertion");
}

/** The call by which it came into its function, if it came by one. */
export function callBehind(arrival: Arrival): readonly Edge[] | undefined {
  let step: Arrival | undefined = arrival;
  while (step && !step.hop) step = step.previous;
  return step?.hop?.kind === "call" ? step.hop.edges : undefined;
}

export function indirect<From extends Source>(arrival: Arrival<From>, cost = INDIRECT): Arrival<From> {
  return { ...arrival, distance: arrival.distance + cost, isIndirect: true };
}
