// Joins declarations to their definitions, as a linker would if it kept every platform's.
import { posix } from "node:path";
import { preferring } from "../../../../support/collections.ts";
import { isSamplePath, isTestPath } from "../../../test-code.ts";
import { keys } from "../../keys.ts";
import { lastName } from "../../spelling.ts";
import type { Answers } from "../memo.ts";
import type { CppProgram } from "../program.ts";
import { type CppType, couldBeSame, isUnknown, sharesVariant, UNKNOWN } from "../types/type.ts";
import { type CppFile, type Entity, EVERY, has, isFunction, NO_ENTITIES } from "./entity.ts";
import { nearest } from "./includes.ts";

export class Linker {
  readonly #program: CppProgram;
  readonly #definitions: Answers<Entity, readonly Entity[]> = new Map();

  constructor(program: CppProgram) {
    this.#program = program;
  }

  /** The definitions that code in `user` reaches through a declaration. */
  definitionsOf(entity: Entity, user?: CppFile): readonly Entity[] {
    const isOpen = entity.symbol.declarationOnly || (user !== undefined && has(entity, "weak"));
    if (!isOpen) return [entity];
    const { catalog, memo } = this.#program;
    const all = memo.get(this.#definitions, entity, NO_ENTITIES, () => this.#link(entity));
    if (user && all.some((each) => has(each, "weak"))) return this.#strongest(all);
    // A weak prototype makes all its definitions weak, and the linker takes whichever it meets first.
    if (all.length < 2 || !user || has(entity, "weak")) return all;
    const view = catalog.viewFrom(user);
    const own = all.filter(({ file }) => view.has(file));
    if (own.length > 0) return own;
    // Each file with a `main` is a program of its own, which no other such file links to.
    return preferring(all, ({ file }) => !this.#isProgram(file));
  }

  /** The global `operator new` or `operator delete` that is linked with `user`. */
  replacementsOf(operator: string, user: CppFile): readonly Entity[] {
    return this.#program.catalog.anywhere(keys.free(operator)).filter((each) => {
      const isPlain = !each.parent && each.declaration.parameters?.length === 1;
      return isPlain && isDefinitionOf("function", each) && (each.file === user || this.#isShared(each.file));
    });
  }

  /** Whether two functions take the same parameters, however they spell them. */
  haveSameSignature(a: Entity, b: Entity): boolean {
    if (a.symbol.overload === b.symbol.overload) return true;
    if (!haveSameShape(a, b)) return false;
    const others = this.#program.types.parametersOf(b);
    return this.#program.types.parametersOf(a).every((type, index) => {
      const other = others[index] ?? UNKNOWN;
      if (type.reference !== other.reference) return false;
      if (isUnknown(type) || isUnknown(other)) return isUnknown(type) === isUnknown(other);
      const isIndirect = type.pointers > 0 || type.reference !== "";
      return (
        type.pointers === other.pointers && couldBeSame(type, other) && (!isIndirect || type.isConst === other.isConst)
      );
    });
  }

  #link(declaration: Entity): readonly Entity[] {
    if (has(declaration, "deleted")) return [];
    const owner = this.#program.scopes.ownerOf(declaration);
    const namesakes = owner ? this.#memberDefinitions(declaration, owner) : this.#freeDefinitions(declaration);
    const matching = isFunction(declaration) ? this.#matchOverload(declaration, namesakes) : namesakes;
    if (matching.length < 2 || [declaration, ...matching].some((each) => has(each, "weak"))) return matching;
    const including = matching.filter(({ file }) => this.#program.catalog.viewFrom(file).has(declaration.file));
    // A platform's definition may do without the header that its neighbour includes.
    const isVariant = (each: Entity) =>
      !owner &&
      including.some(({ file }) => posix.dirname(file.path) === posix.dirname(each.file.path)) &&
      !this.#isProgram(each.file) &&
      this.#program.catalog.visible(each.symbol.name, each.file).length === 1;
    if (including.length > 0) return matching.filter((each) => including.includes(each) || isVariant(each));
    return owner ? nearest(matching, declaration.file.path, ({ file }) => file.path) : matching;
  }

  /** A weak definition yields to a strong one, except in the programs that a test or a sample is no part of. */
  #strongest(definitions: readonly Entity[]): readonly Entity[] {
    const strong = definitions.filter((each) => !has(each, "weak"));
    return strong.some(({ file }) => this.#isShared(file)) ? strong : definitions;
  }

  #isShared(file: CppFile): boolean {
    return !isTestPath(file.path) && !isSamplePath(file.path) && !this.#isProgram(file);
  }

  #memberDefinitions({ symbol }: Entity, owner: CppType): readonly Entity[] {
    const { catalog, scopes } = this.#program;
    return catalog
      .qualifiedBy(owner.name, symbol.name)
      .filter((each) => isDefinitionOf(symbol.kind, each) && sharesVariant(owner, scopes.ownerOf(each) ?? UNKNOWN));
  }

  #freeDefinitions(declaration: Entity): readonly Entity[] {
    const { symbol, file } = declaration;
    const qualifiedName = this.#program.scopes.qualifiedName(declaration);
    const all = this.#namesakesOf(declaration).filter((each) => {
      if (!isDefinitionOf(symbol.kind, each) || (each.parent && !has(each, "friend"))) return false;
      const isInternal = symbol.visibility === "internal" || each.symbol.visibility === "internal";
      return !isInternal || each.file === file || this.#includesEither(each.file, file);
    });
    const namesakes = all.filter(
      (each) =>
        this.#program.scopes.qualifiedName(each) === qualifiedName || each.declaration.renamed === qualifiedName,
    );
    // `extern "C"` ignores namespaces.
    return namesakes.length > 0 ? namesakes : all.filter((each) => each.file.path.endsWith(".c"));
  }

  #namesakesOf({ symbol: { name }, declaration: { namespace } }: Entity): readonly Entity[] {
    const { catalog } = this.#program;
    const free = catalog.anywhere(keys.free(name));
    return namespace ? [...free, ...catalog.qualifiedBy(lastName(namespace), name)] : free;
  }

  #isProgram(file: CppFile): boolean {
    return this.#program.catalog.visible(EVERY.main, file).some((main) => main.file === file);
  }

  #includesEither(a: CppFile, b: CppFile): boolean {
    return this.#program.catalog.viewFrom(a).has(b) || this.#program.catalog.viewFrom(b).has(a);
  }

  #matchOverload(declaration: Entity, definitions: readonly Entity[]): readonly Entity[] {
    const { catalog } = this.#program;
    const { symbol, file, parent } = declaration;
    const namesakes =
      parent && !has(declaration, "friend")
        ? catalog.membersOf(parent, symbol.name)
        : catalog.visible(symbol.name, file);
    const siblings = namesakes.filter(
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
