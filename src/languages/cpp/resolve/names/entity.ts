// A symbol as the resolver handles it.
import { append, remembered } from "../../../../support/collections.ts";
import type { CodeSymbol, SourceFile } from "../../../resolver.ts";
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

/** It depends on no other file, so snapshots that share a file share this too. */
export function cppFileOf(source: SourceFile<CppDetail>): CppFile {
  return remembered(cppFiles, source, () => {
    const { path, detail, symbols } = source;
    const entities: Entity[] = [];
    const generators: Entity[] = [];
    const file = { path, detail, entities, generators };
    for (const symbol of symbols) {
      const declaration = uniform(detail.declarations[symbol.index] ?? {});
      const parent = declaration.parent === undefined ? undefined : entities[declaration.parent];
      const entity = { symbol, declaration, file, parent, members: undefined };
      entities.push(entity);
      if (declaration.nameParts) generators.push(entity);
      if (!parent || has(entity, "friend")) continue;
      parent.members ??= new Map();
      append(parent.members, symbol.name, entity);
    }
    return file;
  });
}

/** The engine is much quicker on objects of one shape. */
function uniform(stored: Declaration): Declaration {
  const { parent, namespace, qualifier, type, parameters, templateParameters, specializes } = stored;
  const { includes, bases, expandedFrom, nameParts, traits, code } = stored;
  return {
    parent,
    namespace,
    qualifier,
    type,
    parameters,
    templateParameters,
    specializes,
    includes,
    bases,
    expandedFrom,
    nameParts,
    traits,
    code,
  } satisfies Record<keyof Declaration, unknown>;
}

const cppFiles = new WeakMap<SourceFile<CppDetail>, CppFile>();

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
