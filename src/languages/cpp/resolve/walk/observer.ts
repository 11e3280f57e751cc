// What a walk over a symbol's code can report.

import type { Span } from "../../../facts.ts";
import type { Confidence, EdgeKind } from "../../../resolver.ts";
import type { Entity } from "../names/entity.ts";
import type { CppType, ValueOrigin } from "../types/type.ts";

/** An expression, and the line on which it names its callee. */
export interface CodeSite extends Span {
  readonly line: number;
}

/** A walk does only the work that its observer asks for. */
export interface Observer {
  /** A callee that is text is a slot. */
  edge?(callee: Entity | string, kind: EdgeKind, confidence: Confidence, site: CodeSite, context?: string): void;
  /** Whether the callers of the code have edges to the functions that they pass it. */
  coversCallbacks?(): boolean;
  /** The derived class of what the caller passed for a parameter, or called the method on. */
  classOfArgument?(parameter: number | "this"): CppType | undefined;
  /** See `CallContext.relays`. */
  readonly relays?: number;
  /** An object of this class is made. */
  making?(type: CppType): void;
  /** Marks the start of a lambda. The result, called at its end, gives what is known of its value. */
  lambda?(): () => Pick<CppType, "rerun" | "origins">;
  /** A call through a pointer that was read from these places. A `reference` hands it to a library. */
  indirectCall?(origins: readonly ValueOrigin[], site: CodeSite, kind?: "reference"): void;
  /** A function, or a pointer to one, is stored or passed. */
  flow?(from: readonly ValueOrigin[], into: ValueOrigin): void;
  /** A field's initializer runs, or a function's default arguments do, from one parameter on. */
  defaults?(holder: Entity, site: CodeSite, firstParameter?: number): void;
  /** A template that is text is any member template of that name. */
  instantiation?(template: Entity | string, args: readonly CppType[]): void;
  /** A template argument that is not known decides what an expression calls, or only in which context. */
  dependence?(on: "callees" | "contexts"): void;
  /** A name was resolved. A local variable has no entities. */
  mention?(name: string, line: number, entities: readonly Entity[]): void;
}

export function siteOf(startLine: number, endLine: number, line = startLine): CodeSite {
  return { line, startLine, endLine };
}
