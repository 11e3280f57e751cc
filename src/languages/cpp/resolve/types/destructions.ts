// What destroying an object runs. A class without a destructor passes that on to its bases and fields.
import { MAX_GENERATED_CALLS } from "../budgets.ts";
import type { Answers } from "../memo.ts";
import { type Entity, isFunction } from "../names/entity.ts";
import type { CppProgram } from "../program.ts";
import { isLock, isOwningPointer, ownedBy } from "./library.ts";
import { type CppType, classType, identityOf, isObject, typeWith, UNKNOWN } from "./type.ts";

/** `pointee`: the object may be of a derived class. `contents`: of a container or smart pointer. */
export type Destroyed = "object" | "pointee" | "parts" | "contents";

export interface ImplicitCalls {
  readonly calls: readonly ImplicitCall[];
  readonly slots: readonly string[];
}

interface ImplicitCall {
  readonly functions: readonly Entity[];
  readonly receiver?: CppType;
}

/** One large class can own hundreds of others, and is destroyed in as many places, so each answer is kept. */
export class Destructions {
  readonly #program: CppProgram;
  readonly #known: Answers<string, ImplicitCalls> = new Map();

  constructor(program: CppProgram) {
    this.#program = program;
  }

  of(what: Destroyed, type: CppType): ImplicitCalls {
    return this.#program.memo.outermost(this.#known, keyOf(what, type), () =>
      new Destruction(this.#program).run(what, type),
    );
  }
}

export function isDestroyed({ kind, reference, pointers, isArray }: CppType): boolean {
  return (kind === "class" || kind === "library") && !reference && (pointers === 0 || isArray);
}

/** `pair<A&, int>` owns no `A`, and `pair<A, int>` does, so the key must be exact. */
function keyOf(what: Destroyed, type: CppType): string {
  return what + identityOf(type);
}

class Destruction {
  readonly #program: CppProgram;
  readonly #calls: ImplicitCall[] = [];
  readonly #slots: string[] = [];
  /** It grows while it is worked through. */
  readonly #steps = new Map<string, readonly [Destroyed, CppType]>();

  constructor(program: CppProgram) {
    this.#program = program;
  }

  run(first: Destroyed, whole: CppType): ImplicitCalls {
    this.#add(first, whole);
    for (const [what, type] of this.#steps.values()) {
      if (what === "object") this.#object(type);
      else if (what === "pointee") this.#pointee(type);
      else if (what === "contents") this.#contents(type);
      else for (const { part } of this.#program.members.partsOf(type)) this.#add("object", part);
    }
    return { calls: this.#calls, slots: this.#slots };
  }

  #add(what: Destroyed, type: CppType): void {
    if (what === "object" && !isDestroyed(type)) return;
    if (this.#steps.size < MAX_GENERATED_CALLS) this.#steps.set(keyOf(what, type), [what, type]);
    else this.#program.memo.exhaust("generatedCalls");
  }

  #object(type: CppType): void {
    if (type.kind === "library") {
      if (isLock(type)) for (const mutex of type.args) this.#callsMethod(mutex, "unlock");
      this.#add("contents", type);
      return;
    }
    const functions = this.#program.members.destructorsOf(type);
    if (functions.length > 0) this.#calls.push({ functions });
    const variants = type.variants.filter((variant) => !this.#hasDestructor(variant));
    if (variants.length > 0) this.#add("parts", typeWith(type, { variants }));
  }

  /** A destructor that the compiler generates is no symbol, so it cannot fill a slot. */
  #pointee(type: CppType): void {
    const { hierarchy, slots } = this.#program;
    this.#add("object", typeWith(type, { reference: "" }));
    if (!isObject(type)) return;
    if (![type, ...hierarchy.ancestorsOf(type)].some((each) => hierarchy.hasVirtualDestructor(each))) return;
    for (const variant of type.variants) {
      this.#slots.push(slots.destructorsBelow(variant));
      for (const derived of hierarchy.descendantsOf(variant)) {
        if (!this.#hasDestructor(derived)) this.#add("parts", classType([derived]));
      }
    }
  }

  #contents(owner: CppType): void {
    const isPointer = isOwningPointer(owner);
    if (isPointer && this.#callsMethod(owner.args[1] ?? UNKNOWN, "operator()")) return;
    for (const owned of ownedBy(owner)) this.#add(isPointer ? "pointee" : "object", owned);
  }

  #hasDestructor(variant: Entity): boolean {
    return this.#program.members.destructorsOf(classType([variant])).length > 0;
  }

  #callsMethod(receiver: CppType, name: string): boolean {
    const found = isObject(receiver) ? this.#program.members.named(receiver, name) : [];
    if (found.length > 0)
      this.#calls.push({ functions: found.map(({ entity }) => entity).filter(isFunction), receiver });
    return found.length > 0;
  }
}
