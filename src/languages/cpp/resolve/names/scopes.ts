// Where a name is looked up: the functions, classes and namespaces around a declaration.
import { remembered } from "../../../../support/collections.ts";
import type { Answers } from "../memo.ts";
import type { CppProgram } from "../program.ts";
import { type CppType, classType, type Found } from "../types/type.ts";
import { type CppFile, type Entity, has } from "./entity.ts";
import { joinNames } from "./namespaces.ts";
import { type QualifierName, qualifierOf } from "./qualifiers.ts";

interface ScopeParts {
  readonly file: CppFile;
  readonly namespace: string;
  /** From the innermost outward: the type of each enclosing class, and each enclosing function. */
  readonly levels: readonly (CppType | Entity)[];
  readonly templateParameters: ReadonlySet<string>;
  /** The namespaces that `using namespace` has opened inside a function. */
  readonly usings: readonly string[];
}

/** With what has been looked up in it. */
export interface CppScope extends ScopeParts {
  readonly found: Answers<string, readonly Found[]>;
  readonly foundVisible: Answers<string, readonly Found[]>;
  readonly types: Answers<string, CppType>;
  /** By the identity of their bindings. */
  readonly boundTypes: Map<string, Answers<string, CppType>>;
  readonly qualifiers: Answers<string, QualifierName>;
  /** The scopes that definitions in it share, by their class or fixture, so that they share look-ups too. */
  readonly inner: Answers<string, CppScope>;
}

interface FileScopes {
  readonly ofNamespace: Map<string, CppScope>;
  readonly around: Answers<Entity, CppScope>;
  readonly inside: Answers<Entity, CppScope>;
  readonly names: Answers<Entity, string>;
}

export class Scopes {
  readonly #program: CppProgram;
  readonly #byFile = new Map<CppFile, FileScopes>();

  constructor(program: CppProgram) {
    this.#program = program;
  }

  ofNamespace(file: CppFile, namespace: string): CppScope {
    return remembered(this.#in(file).ofNamespace, namespace, () =>
      scopeOf({ file, namespace, levels: [], templateParameters: new Set(), usings: [] }),
    );
  }

  /** The scope in which an entity's own type, parameters and bases are written. */
  around(entity: Entity): CppScope {
    const { file, parent, declaration } = entity;
    const { namespace = "", qualifier, templateParameters = [] } = declaration;
    const outermost = this.ofNamespace(file, namespace);
    if (!qualifier && templateParameters.length === 0) return parent ? this.inside(parent) : outermost;
    return this.#program.memo.get(this.#in(file).around, entity, outermost, () => {
      const written = parent ? this.inside(parent) : outermost;
      const names = [...written.templateParameters, ...templateParameters.map(({ name }) => name)];
      const scope =
        templateParameters.length > 0 ? deriveScope(written, { templateParameters: new Set(names) }) : written;
      if (!qualifier || has(entity, "friend")) return scope;
      return this.#program.memo.get(scope.inner, qualifier, scope, () => this.#outOfLine(qualifier, scope));
    });
  }

  /** The scope of a class's members, or of a function's body. */
  inside(entity: Entity): CppScope {
    const outer = this.around(entity);
    const isClass = entity.symbol.kind === "class";
    if (!isClass && !entity.members && !entity.declaration.bases) return outer;
    const { memo, members } = this.#program;
    const open = (): CppScope => {
      const self = classType([entity]);
      const fixtures = isClass ? [] : members.basesOf(self).filter(({ kind }) => kind === "class");
      const own = isClass ? [self] : entity.members ? [entity] : [];
      return deriveScope(outer, { levels: [...own, ...fixtures, ...outer.levels] });
    };
    return isClass || entity.members
      ? memo.get(this.#in(entity.file).inside, entity, outer, open)
      : memo.get(outer.inner, `fixture ${entity.declaration.bases}`, outer, open);
  }

  /** The class of which an entity is a member, whether it stands inside that class or outside. */
  ownerOf(entity: Entity): CppType | undefined {
    if (has(entity, "friend") || (entity.parent && entity.parent.symbol.kind !== "class")) return undefined;
    const [level] = this.around(entity).levels;
    return level && isClassLevel(level) ? level : undefined;
  }

  qualifiedName(entity: Entity): string {
    const { symbol, declaration, parent } = entity;
    if (!declaration.qualifier && !parent) return symbol.qualifiedName;
    const owner = this.ownerOf(entity)?.variants[0] ?? (has(entity, "friend") ? undefined : parent);
    return this.#program.memo.get(this.#in(entity.file).names, entity, symbol.qualifiedName, () =>
      joinNames(owner ? this.qualifiedName(owner) : this.around(entity).namespace, symbol.name),
    );
  }

  /** Frees the memory of a file's scopes, and of what was looked up in them. */
  release(file: CppFile): void {
    this.#byFile.delete(file);
  }

  #in(file: CppFile): FileScopes {
    return remembered(this.#byFile, file, () => ({
      ofNamespace: new Map(),
      around: new Map(),
      inside: new Map(),
      names: new Map(),
    }));
  }

  /** A definition such as `a::B::f` is read as if it stood in `a::B`. */
  #outOfLine(qualifier: string, written: CppScope): CppScope {
    const spelling = this.#program.spelling(`${qualifier}::_`);
    const owner = qualifierOf(this.#program, spelling, written);
    const [variant] = owner.kind === "class" ? owner.variants : [];
    if (owner.kind === "class" && variant) {
      const { namespace, levels } = this.around(variant);
      return deriveScope(written, { namespace, levels: [owner, ...levels] });
    }
    const asWritten = [written.namespace, ...spelling.parts.slice(0, -1).map((part) => part.name)].reduce(joinNames);
    return deriveScope(written, { namespace: (owner.kind === "namespace" && owner.namespaces[0]) || asWritten });
  }
}

export function deriveScope(scope: CppScope, changes: Partial<ScopeParts>): CppScope {
  return scopeOf({ ...scope, ...changes });
}

function scopeOf({ file, namespace, levels, templateParameters, usings }: ScopeParts): CppScope {
  return {
    file,
    namespace,
    levels,
    templateParameters,
    usings,
    found: new Map(),
    foundVisible: new Map(),
    types: new Map(),
    boundTypes: new Map(),
    qualifiers: new Map(),
    inner: new Map(),
  };
}

export function isClassLevel(level: CppType | Entity): level is CppType {
  return "kind" in level;
}
