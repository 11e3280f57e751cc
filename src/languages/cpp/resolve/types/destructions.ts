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
  readonly #known: Answers<string, readonly [ImplicitCalls, ImplicitCalls]> = new Map();

  constructor(program: CppProgram) {
    this.#program = program;
  }

  /** What surely runs, and what runs if each `shared_ptr` on the way is the last owner. */
  of(what: Destroyed, type: CppType): readonly [sure: ImplicitCalls, ifLast: ImplicitCalls] {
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
  readonly #shared: CppType[] = [];
  /** It grows while it is worked through. */
  readonly #steps = new Map<string, readonly [Destroyed, CppType]>();

  constructor(program: CppProgram) {
    this.#program = program;
  }

  run(first: Destroyed, whole: CppType): [ImplicitCalls, ImplicitCalls] {
    this.#add(first, whole);
    const steps = this.#steps.values();
    let sure: ImplicitCalls | undefined;
    for (let done = 0; done < this.#steps.size || this.#shared.length > 0; ) {
      if (done === this.#steps.size) {
        sure ??= this.#take();
        for (const owned of this.#shared.splice(0)) this.#add("pointee", owned);
        continue;
      }
      const [what, type] = steps.next().value as readonly [Destroyed, CppType];
      if (what === "object") this.#object(type);
      else if (what === "pointee") this.#pointee(type);
      else if (what === "contents") this.#contents(type);
      else for (const { part } of this.#program.members.partsOf(type)) this.#add("object", part);
      done++;
    }
    return [sure ?? this.#take(), this.#take()];
  }

  #take(): ImplicitCalls {
    return { calls: this.#calls.splice(0), slots: this.#slots.splice(0) };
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

  #pointee(type: CppType): void {
    const { hierarchy, slots } = this.#program;
    this.#add("object", typeWith(type, { reference: "" }));
    if (!isObject(type)) return;
    if (![type, ...hierarchy.ancestorsOf(type)].some((each) => hierarchy.hasVirtualDestructor(each))) return;
    for (const variant of type.variants) this.#slots.push(slots.destructorsBelow(variant));
  }

  #contents(owner: CppType): void {
    const isPointer = isOwningPointer(owner);
    if (isPointer && this.#callsMethod(owner.args[1] ?? UNKNOWN, "operator()")) return;
    for (const owned of ownedBy(owner)) {
      if (owner.name !== "shared_ptr") this.#add(isPointer ? "pointee" : "object", owned);
      else if (isDestroyed(owned)) this.#shared.push(owned);
    }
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
