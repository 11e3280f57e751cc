// A symbol as the resolver handles it.
import type { CodeSymbol } from "../../../resolver.ts";
import type { CppDetail, Declaration, Trait } from "../../detail.ts";

/** A symbol with what only C++ knows of it. Each exists once per snapshot. */
export interface Entity {
  readonly symbol: CodeSymbol;
  readonly declaration: Declaration;
  readonly file: CppFile;
  readonly parent: Entity | undefined;
  /** What is declared inside it, by name. Friends are not. */
  members: Map<string, Entity[]> | undefined;
}

export interface CppFile {
  readonly path: string;
  readonly detail: CppDetail;
  readonly entities: readonly Entity[];
  readonly generators: readonly Entity[];
}

export const NO_ENTITIES: readonly Entity[] = [];

export function has({ declaration }: Entity, trait: Trait): boolean {
  return declaration.traits?.includes(trait) === true;
}

export function isFunction({ symbol }: Entity): boolean {
  return symbol.kind === "function";
}

export function isType({ symbol }: Entity): boolean {
  return symbol.kind === "class" || symbol.kind === "type";
}

export function isMacro({ symbol }: Entity): boolean {
  return symbol.kind === "macro";
}

export function isVariable({ symbol }: Entity): boolean {
  return symbol.kind === "variable" || symbol.kind === "field";
}

/** A function that can be named, which a constructor cannot. */
export function isCallable(entity: Entity): boolean {
  return isFunction(entity) && !has(entity, "constructor");
}

export function allMembersOf({ members }: Entity): Entity[] {
  return [...(members?.values() ?? [])].flat();
}

/** `type` and `class` skip what else has the name, as C's `struct stat` and `stat()` require. */
export type Wanted = "any" | "type" | "class";

export function select(entities: readonly Entity[], wanted: Wanted): readonly Entity[] {
  if (wanted === "any") return entities.filter((entity) => !isMacro(entity));
  return entities.filter((entity) =>
    wanted === "type" ? isType(entity) : entity.symbol.kind === "class" || has(entity, "enum"),
  );
}
