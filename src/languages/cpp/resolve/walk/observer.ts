// What a walk over a symbol's code can report.

import type { Span } from "../../../facts.ts";
import type { Confidence, EdgeKind } from "../../../resolver.ts";
import type { Entity } from "../names/entity.ts";
import type { Origin, Type } from "../types/type.ts";

/** An expression, and the line on which it names its callee. */
export interface Site extends Span {
  readonly line: number;
}

/** A walk does only the work that its observer asks for. */
export interface Observer {
  edge?(callee: Entity, kind: EdgeKind, confidence: Confidence, site: Site, context?: string): void;
  /** Whether the callers of the code have edges to the functions that they pass it. */
  readonly coversCallbacks?: boolean;
  /** Marks the start of a lambda. The result, called at its end, gives its `Type.rerun`. */
  lambda?(): () => Type["rerun"];
  /** A call through a pointer that was read from these places. */
  indirectCall?(origins: readonly Origin[], site: Site): void;
  /** A function, or a pointer to one, is stored or passed. */
  flow?(from: readonly Origin[], into: Origin): void;
  /** A field's initializer runs, or a function's default arguments do, from one parameter on. */
  defaults?(holder: Entity, site: Site, firstParameter?: number): void;
  instantiation?(template: Entity, args: readonly Type[]): void;
  /** An expression's meaning depends on a template argument that is not known. */
  dependence?(): void;
  /** A name was resolved. A local variable has no entities. */
  mention?(name: string, line: number, entities: readonly Entity[]): void;
}

export function siteOf(startLine: number, endLine: number, line = startLine): Site {
  return { line, startLine, endLine };
}
