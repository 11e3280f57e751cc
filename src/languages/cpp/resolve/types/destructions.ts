// What destroying an object runs. A class without a destructor passes that on to its bases and fields.
import { remembered } from "../../../../support/collections.ts";
import type { Confidence } from "../../../resolver.ts";
import { type Entity, has, isFunction } from "../names/entity.ts";
import type { Program } from "../program.ts";
import { isLock, isOwningPointer, ownedBy } from "./library.ts";
import { classType, describeTypes, isObject, type Type, UNKNOWN } from "./type.ts";

/** How deeply bases and fields are followed through functions that the compiler generates. */
export const MAX_GENERATED_DEPTH = 12;

/** `pointee`: the object may be of a derived class. `contents`: of a container or smart pointer. */
export type Destroyed = "object" | "pointee" | "parts" | "contents";

export interface ImplicitCall {
  readonly functions: readonly Entity[];
  readonly receiver?: Type;
  readonly confidence?: Confidence;
}

/** One large class can own hundreds of others, and is destroyed in as many places, so each answer is kept. */
export class Destructions {
  readonly #program: Program;
  readonly #known = new Map<string, readonly ImplicitCall[]>();

  constructor(program: Program) {
    this.#program = program;
  }

  of(what: Destroyed, type: Type): readonly ImplicitCall[] {
    return remembered(this.#known, keyOf(what, type), () => {
      const destruction = new Destruction(this.#program);
      destruction[what](type);
      return destruction.calls;
    });
  }
}

export function isDestroyed({ kind, reference, pointers, isArray }: Type): boolean {
  return (kind === "class" || kind === "library") && !reference && (pointers === 0 || isArray);
}

/** `pair<A&, int>` owns no `A`, and `pair<A, int>` does. `describeTypes` alone takes them for one type. */
function keyOf(what: Destroyed, type: Type): string {
  const ownership = ({ variants, reference, isArray, args }: Type): string =>
    `${variants.length}${reference}${isArray ? "[]" : ""}<${args.map(ownership)}>`;
  return `${what} ${describeTypes([type])} ${ownership(type)}`;
}

class Destruction {
  readonly calls: ImplicitCall[] = [];
  readonly #program: Program;
  readonly #followed = new Set<string>();
  #depth = 0;

  constructor(program: Program) {
    this.#program = program;
  }

  object(type: Type, confidence?: Confidence): void {
    if (!isDestroyed(type)) return;
    const functions = this.#program.members.destructorsOf(type);
    if (functions.length > 0) this.calls.push({ functions, confidence });
    else if (type.kind === "class") this.parts(type);
    else {
      if (isLock(type)) for (const mutex of type.args) this.#callsMethod(mutex, "unlock");
      this.contents(type);
    }
  }

  pointee(type: Type): void {
    const { hierarchy, members } = this.#program;
    this.object({ ...type, reference: "" });
    if (!isObject(type) || !this.#isFirst("pointee", type)) return;
    const destructors = [type, ...hierarchy.ancestorsOf(type)].flatMap((each) => members.destructorsOf(each));
    if (!destructors.some((each) => has(each, "virtual"))) return;
    for (const derived of type.variants.flatMap((variant) => hierarchy.descendantsOf(variant))) {
      this.object(classType([derived]), "dispatch");
    }
  }

  contents(owner: Type): void {
    const isPointer = isOwningPointer(owner);
    if (isPointer && this.#callsMethod(owner.args[1] ?? UNKNOWN, "operator()")) return;
    for (const owned of ownedBy(owner)) this[isPointer ? "pointee" : "object"](owned);
  }

  parts(type: Type): void {
    if (this.#depth >= MAX_GENERATED_DEPTH || !this.#isFirst("parts", type)) return;
    this.#depth++;
    for (const { part } of this.#program.members.partsOf(type)) this.object(part);
    this.#depth--;
  }

  #callsMethod(receiver: Type, name: string): boolean {
    const found = isObject(receiver) ? this.#program.members.named(receiver, name) : [];
    if (found.length > 0)
      this.calls.push({ functions: found.map(({ entity }) => entity).filter(isFunction), receiver });
    return found.length > 0;
  }

  #isFirst(what: Destroyed, type: Type): boolean {
    const { size } = this.#followed;
    return this.#followed.add(keyOf(what, type)).size > size;
  }
}
