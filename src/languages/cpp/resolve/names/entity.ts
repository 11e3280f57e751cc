// A symbol as the resolver handles it.
import { append } from "../../../../support/collections.ts";
import type { Tracked } from "../../../lookups.ts";
import type { CodeSymbol, SourceFile } from "../../../resolver.ts";
import { type CppDetail, type Declaration, hasDeducedType, type Trait } from "../../detail.ts";
import type { FileView } from "./view.ts";

/** A symbol with what only C++ knows of it. Each exists once per catalog. */
export interface Entity {
  readonly symbol: CodeSymbol;
  readonly declaration: Declaration;
  readonly file: CppFile;
  readonly parent: Entity | undefined;
  /** What is declared inside it, by `namesOf`. Read it through `Catalog.membersOf`, which notes the look-up. */
  members: Map<string, Entity[]> | undefined;
  /** Kept by `Catalog.membersOf`. */
  lookedUp: Map<string, Tracked<readonly Entity[]>> | undefined;
}

export interface CppFile {
  readonly path: string;
  /** Tells the files of one catalog apart in keys that are not stored. */
  readonly serial: number;
  readonly detail: CppDetail;
  readonly entities: readonly Entity[];
  /** What an #include of it makes visible, by `namesOf`. */
  readonly visible: ReadonlyMap<string, readonly Entity[]>;
  /** Kept by `Catalog.viewFrom`. */
  view: FileView | undefined;
}

/** Names that no declaration can have. Each finds all the declarations of a kind, and changes when any of them does. */
export const EVERY = {
  field: "<field>",
  method: "<method>",
  conversion: "<conversion>",
  /** A use of a macro that could define functions. */
  generator: "<generator>",
  main: "<main>",
  file: "<file>",
};

export function cppFileOf({ path, detail, symbols }: SourceFile<CppDetail>, serial: number): CppFile {
  const entities: Entity[] = [];
  const visible = new Map<string, Entity[]>();
  const file = { path, serial, detail, entities, visible, view: undefined };
  for (const symbol of symbols) {
    const declaration = uniform(detail.declarations[symbol.index] ?? {});
    const parent = declaration.parent === undefined ? undefined : entities[declaration.parent];
    const entity = { symbol, declaration, file, parent, members: undefined, lookedUp: undefined };
    entities.push(entity);
    if (parent && !has(entity, "friend")) {
      parent.members ??= new Map();
      for (const name of namesOf(entity, true)) append(parent.members, name, entity);
    } else if (!declaration.qualifier || isType(entity)) {
      for (const name of namesOf(entity, false)) append(visible, name, entity);
    }
  }
  return file;
}

function namesOf({ symbol: { name, kind, entryPoint }, declaration }: Entity, isMember: boolean): string[] {
  if (kind === "file") return [EVERY.file];
  if (entryPoint === "test") return [];
  if (declaration.nameParts) return [name, EVERY.generator];
  if (declaration.renamed) return [name, declaration.renamed];
  if (!isMember) return entryPoint === "main" ? [name, EVERY.main] : [name];
  if (kind === "field") return [name, EVERY.field];
  if (kind !== "function") return [name];
  return /^operator (?!new|delete)/.test(name) ? [name, EVERY.method, EVERY.conversion] : [name, EVERY.method];
}

/** The engine is much quicker on objects of one shape. */
function uniform(stored: Declaration): Declaration {
  const { parent, namespace, qualifier, type, parameters, templateParameters, specializes } = stored;
  const { includes, bases, expandedFrom, undefinedLine, renamed, constraints, nameParts, traits, code, body } = stored;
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
    undefinedLine,
    renamed,
    constraints,
    nameParts,
    traits,
    code,
    body,
  } satisfies Record<keyof Declaration, unknown>;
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

/** What runs where a file is included among statements or in an initializer. */
export function piecesOf({ entities }: CppFile): Entity[] {
  return entities.filter(
    ({ symbol: { kind }, declaration: { code, nameParts, expandedFrom }, parent }) =>
      code && !parent && (kind === "file" || nameParts || (kind === "variable" && !expandedFrom)),
  );
}

export function isDeduced({ declaration }: Entity): boolean {
  return hasDeducedType(declaration);
}

/** `type` and `class` skip what else has the name, as C's `struct stat` and `stat()` require. */
export type Wanted = "any" | "type" | "class";

export function select(entities: readonly Entity[], wanted: Wanted): readonly Entity[] {
  if (entities.length === 0) return entities;
  if (wanted === "any") return entities.filter((entity) => !isMacro(entity));
  return entities.filter((entity) =>
    wanted === "type" ? isType(entity) : entity.symbol.kind === "class" || has(entity, "enum"),
  );
}
