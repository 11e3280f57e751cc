// Joins declarations to their definitions, as a linker would if it kept every platform's.
import { preferring, remembered, unique } from "../../../../support/collections.ts";
import { keys } from "../../detail.ts";
import { fragmentsOf } from "../../spelling.ts";
import type { Program } from "../program.ts";
import { couldBeSame, isUnknown, sharesVariant, type Type, UNKNOWN } from "../types/type.ts";
import { type CppFile, type Entity, has, isFunction } from "./entity.ts";
import { nearest } from "./includes.ts";

export class Linker {
  readonly #program: Program;
  readonly #definitions = new Map<Entity, readonly Entity[]>();

  constructor(program: Program) {
    this.#program = program;
  }

  /** The definitions that code in `user` reaches through a declaration. */
  definitionsOf(entity: Entity, user?: CppFile): readonly Entity[] {
    if (!entity.symbol.declarationOnly) return [entity];
    const all = remembered(this.#definitions, entity, () => this.#link(entity));
    if (all.length < 2 || !user) return all;
    const { files } = this.#program.catalog.viewFrom(user);
    const own = all.filter(({ file }) => files.has(file));
    if (own.length > 0) return own;
    // Each file with a `main` is a program of its own, which no other such file links to.
    return preferring(
      all,
      ({ file }) => !isProgram(file) || (!isProgram(user) && !all.some((each) => !isProgram(each.file))),
    );
  }

  /** Whether two functions take the same parameters, however they spell them. */
  haveSameSignature(a: Entity, b: Entity): boolean {
    if (a.symbol.overload === b.symbol.overload) return true;
    if (!haveSameShape(a, b)) return false;
    const others = this.#parameterTypes(b);
    return this.#parameterTypes(a).every((type, index) => {
      const other = others[index] ?? UNKNOWN;
      if (type.reference !== other.reference) return false;
      if (isUnknown(type) || isUnknown(other)) return isUnknown(type) === isUnknown(other);
      const isIndirect = type.pointers > 0 || type.reference !== "";
      return (
        type.pointers === other.pointers && couldBeSame(type, other) && (!isIndirect || type.isConst === other.isConst)
      );
    });
  }

  #parameterTypes(entity: Entity): Type[] {
    const scope = this.#program.scopes.around(entity);
    return (entity.declaration.parameters ?? []).map(({ type }) => this.#program.types.read(type, scope));
  }

  #link(declaration: Entity): readonly Entity[] {
    if (has(declaration, "deleted")) return [];
    const owner = this.#program.scopes.ownerOf(declaration);
    const namesakes = owner ? this.#memberDefinitions(declaration, owner) : this.#freeDefinitions(declaration);
    const matching = isFunction(declaration) ? this.#matchOverload(declaration, namesakes) : namesakes;
    if (matching.length < 2) return matching;
    const including = matching.filter(({ file }) => this.#program.catalog.viewFrom(file).files.has(declaration.file));
    if (including.length > 0) return including;
    return owner ? nearest(matching, declaration.file.path, ({ file }) => file.path) : matching;
  }

  #memberDefinitions({ symbol }: Entity, owner: Type): readonly Entity[] {
    return this.#program.catalog
      .anywhere(symbol.name, owner.name)
      .filter(
        (each) =>
          each.declaration.qualifier &&
          isDefinitionOf(symbol.kind, each) &&
          sharesVariant(owner, this.#program.scopes.ownerOf(each) ?? UNKNOWN),
      );
  }

  #freeDefinitions(declaration: Entity): readonly Entity[] {
    const { symbol, file } = declaration;
    const qualifiedName = this.#program.scopes.qualifiedName(declaration);
    const all = this.#namesakesOf(declaration).filter((each) => {
      if (!isDefinitionOf(symbol.kind, each) || (each.parent && !has(each, "friend"))) return false;
      const isInternal = symbol.visibility === "internal" || each.symbol.visibility === "internal";
      return !isInternal || each.file === file || this.#includesEither(each.file, file);
    });
    const namesakes = all.filter((each) => this.#program.scopes.qualifiedName(each) === qualifiedName);
    // `extern "C"` ignores namespaces.
    return namesakes.length > 0 ? namesakes : all.filter((each) => each.file.path.endsWith(".c"));
  }

  /** A name that a macro pastes together is in no file's text, but a part of it is. */
  #namesakesOf({ symbol: { name, kind } }: Entity): readonly Entity[] {
    const { catalog } = this.#program;
    const found = catalog.anywhere(name);
    if (found.some((each) => isDefinitionOf(kind, each))) return found;
    const files = partsOf(name).flatMap((part) => catalog.filesWith(keys.generatesFrom(part), "define"));
    return unique(files).flatMap(({ entities }) => entities.filter((each) => each.symbol.name === name));
  }

  #includesEither(a: CppFile, b: CppFile): boolean {
    return this.#program.catalog.viewFrom(a).files.has(b) || this.#program.catalog.viewFrom(b).files.has(a);
  }

  #matchOverload(declaration: Entity, definitions: readonly Entity[]): readonly Entity[] {
    const { symbol, file } = declaration;
    const siblings = this.#program.catalog
      .visible(symbol.name, file)
      .filter(
        (each) =>
          each.symbol.qualifiedName === symbol.qualifiedName &&
          each.symbol.overload !== symbol.overload &&
          each.symbol.declarationOnly,
      );
    const isTemplate = declaration.declaration.templateParameters !== undefined;
    return definitions.filter((definition) => {
      if (definition.symbol.overload === symbol.overload || definition.file.path.endsWith(".c")) return true;
      if (!haveSameShape(declaration, definition)) return false;
      if (siblings.some((sibling) => sibling.symbol.overload === definition.symbol.overload)) return false;
      if (isTemplate && definition.declaration.templateParameters?.length === 0) return true;
      if (this.haveSameSignature(declaration, definition)) return true;
      // A member's definition must match some declaration, so the only one of its shape is the one.
      return (
        definition.declaration.qualifier !== undefined &&
        !siblings.some((sibling) => haveSameShape(sibling, definition) && this.haveSameSignature(sibling, definition))
      );
    });
  }
}

function isDefinitionOf(kind: string, { symbol }: Entity): boolean {
  return symbol.kind === kind && !symbol.declarationOnly;
}

function haveSameShape(a: Entity, b: Entity): boolean {
  return a.declaration.parameters?.length === b.declaration.parameters?.length && has(a, "const") === has(b, "const");
}

function isProgram(file: CppFile): boolean {
  return file.entities.some(({ symbol }) => symbol.entryPoint === "main");
}

/** Beginnings, endings and middles. Short ones would be in most files. */
function partsOf(name: string): readonly string[] {
  const fragments = fragmentsOf(name);
  return unique([...fragments, ...fragments.flatMap(fragmentsOf)]).filter(
    (part) => part.length > 3 && !/^_|_$/.test(part),
  );
}
