// The values that terms stand for. Each exists once, so sets of them are compared by identity.

import { Cell } from "../../cells.ts";
import {
  type Call,
  type ClassTerm,
  type FunctionTerm,
  type Shape,
  SIGNATURES,
  type Term,
  type TermId,
  type TypeDefinition,
} from "../detail.ts";
import type { Unit } from "./unit.ts";

export type AbstractValue =
  | Unknown
  | LibraryValue
  | Hole
  | FunctionValue
  | ShapeValue
  | ClassValue
  | Closure<"definition", TypeDefinition>
  | InstanceValue
  | Declaration;

/** It may be anything, so its methods are guessed by name. */
export interface Unknown {
  readonly kind: "unknown";
}

/** Something that is not ours. Its methods are never guessed at. */
export interface LibraryValue {
  readonly kind: "library";
  /** As the models spell it. Empty if that is not known. */
  readonly name: string;
  /** The values of ours in it: an array's items, a ref's target. */
  readonly held?: Values;
  /** The same by position: a tuple's items, a callback's parameters. */
  readonly items?: readonly Values[];
}

/** Whichever functions other code gives to a parameter or a member. Only summaries tell which those are. */
export interface Hole {
  readonly kind: "hole";
  readonly key: string;
  /** One that is `untyped` may be a list, or an object of options, whose members are holes too. */
  readonly form: "function" | "untyped" | "collection";
}

/** A term, with the bindings under which it was reached. */
interface Closure<Kind, Of extends Term> {
  readonly kind: Kind;
  readonly frame: Frame;
  readonly term: Of;
}

export type FunctionValue = Closure<"function", FunctionTerm>;
export type ShapeValue = Closure<"shape", Shape>;
export type ClassValue = Closure<"class", ClassTerm>;

export interface InstanceValue extends Closure<"instance", ClassTerm> {
  /** It is of this very class, and of none below it. */
  readonly isExact: boolean;
}

/** A variable that a search for a member found, before it is read. */
export interface Declaration {
  readonly kind: "declaration";
  readonly frame: Frame;
  readonly id: TermId;
}

export const ANYTHING: Unknown = { kind: "unknown" };
export const OPAQUE: LibraryValue = { kind: "library", name: "" };

/** A set of values, with the sets that follow from it. */
export class Values extends Cell<AbstractValue> {
  derived: Map<string, Values> | undefined = undefined;
}

/** What the variables of a generic definition, and the parameters without a type, are bound to at one use. */
export class Frame {
  readonly unit: Unit;
  readonly outer: Frame | undefined;
  /** The frame of the file's top level, which binds nothing. */
  readonly root: Frame;
  /** How many uses lie within each other on the way to it. */
  readonly depth: number;
  /** Undefined for a variable that it does not bind. */
  readonly bind: ((variable: TermId) => Values | undefined) | undefined;
  /** The call that it is of, if the callee may return a closure. */
  call: { readonly frame: Frame; readonly term: Call } | undefined = undefined;
  readonly cells = new Map<TermId, Values>();
  readonly values = new Map<Term | string, AbstractValue>();

  constructor(unit: Unit, outer?: Frame, depth = 0, bind?: Frame["bind"]) {
    this.unit = unit;
    this.outer = outer;
    this.root = outer?.root ?? this;
    this.depth = depth;
    this.bind = bind;
  }
}

/** What a library calls the type of a function. */
const CALLABLE = /(?:Function|Handler|Callback|Listener|Dispatch|FC|ComponentType)$/;

export function isCallableType(value: AbstractValue): boolean {
  if (value.kind === "function") return true;
  if (value.kind === "library") return CALLABLE.test(value.name);
  return (
    value.kind === "shape" &&
    value.term.owner === undefined &&
    value.frame.unit.ownMember(value.term, SIGNATURES) !== undefined
  );
}
