// Name look-up. What a file includes ranks the candidates but is not required of them, since include paths and
// generated headers are unknown.
import { preferring, unique } from "../../../../support/collections.ts";
import { keys } from "../../keys.ts";
import { isQualified, lastName, type NamePart } from "../../spelling.ts";
import type { CppProgram } from "../program.ts";
import type { Bindings } from "../types/bindings.ts";
import { UBIQUITOUS } from "../types/library.ts";
import type { CppType, Found } from "../types/type.ts";
import {
  type CppFile,
  type Entity,
  has,
  isFunction,
  isMacro,
  isType,
  NO_ENTITIES,
  select,
  type Wanted,
} from "./entity.ts";
import { isHeader, nearest } from "./includes.ts";
import { enclosingNamespaces, joinNames, withUsedNamespaces } from "./namespaces.ts";
import { type Qualifier, qualifierOf } from "./qualifiers.ts";
import { type CppScope, isClassLevel } from "./scopes.ts";

export interface NameSearch {
  readonly wanted?: Wanted;
  /** For the template parameters in the name's qualifier. */
  readonly bindings?: Bindings;
  /** Look for an unqualified name only in what the file includes. */
  readonly onlyVisible?: boolean;
}

const ANY: NameSearch = {};
const NOTHING: readonly Found[] = [];

export class Lookup {
  readonly #program: CppProgram;

  constructor(program: CppProgram) {
    this.#program = program;
  }

  /** What a name, qualified or not, denotes. Macros are not looked for. */
  find(text: string, scope: CppScope, search: NameSearch = ANY): readonly Found[] {
    const { wanted = "any", bindings, onlyVisible = false } = search;
    const compute = () => this.#find(text, scope, wanted, bindings, onlyVisible);
    if (bindings) return compute();
    const key = wanted === "any" ? text : `${wanted} ${text}`;
    return this.#program.memo.get(onlyVisible ? scope.foundVisible : scope.found, key, NOTHING, compute);
  }

  #find(
    text: string,
    scope: CppScope,
    wanted: Wanted,
    bindings: Bindings | undefined,
    onlyVisible: boolean,
  ): readonly Found[] {
    const spelling = this.#program.spelling(text);
    const name = spelling.parts.at(-1)?.name;
    if (!name) return NOTHING;
    if (isQualified(spelling))
      return this.within(qualifierOf(this.#program, spelling, scope, bindings), spelling.parts, scope, wanted);
    const visible = this.visible(name, scope, wanted);
    return visible.length > 0 || onlyVisible ? visible : this.unseen(name, scope, wanted);
  }

  /** The last of `parts`, in what the others denote. */
  within(qualifier: Qualifier, parts: readonly NamePart[], scope: CppScope, wanted: Wanted): readonly Found[] {
    const name = parts.at(-1)?.name ?? "";
    if (qualifier.kind !== "namespace") return this.#inType(qualifier, name, wanted);
    const visible = this.inNamespaces(name, qualifier.namespaces, scope, wanted);
    if (visible.length > 0 || qualifier.namespaces[0] === "std") return visible;

    // A macro may have opened the outer one or two of the namespaces.
    const written = parts.slice(0, -1).map((part) => part.name);
    const hidden = this.#program.catalog.visible(name, scope.file).filter(({ file }) => file.detail.hidesNamespace);
    const behindMacro = declaredIn(hidden, new Set([1, 2].map((count) => written.slice(count).join("::"))), wanted);
    return behindMacro.length > 0 ? behindMacro : this.unseenIn(name, qualifier.namespaces, scope, wanted);
  }

  /** The functions and operators that argument-dependent look-up adds. */
  associated(name: string, args: readonly CppType[], scope: CppScope): readonly Found[] {
    const { catalog, members, scopes } = this.#program;
    const isTemplate = scope.templateParameters.size > 0;
    if (!isTemplate && catalog.visible(name, scope.file).length === 0) return NOTHING;
    const classes = args
      .flatMap((arg) => [arg, ...arg.args, ...members.basesOf(arg)])
      .flatMap(({ variants }) => variants);
    // `template <class T> bool less(T a, T b) { return a < b; }` finds the `operator<` that T's own file sees.
    const files = unique([scope.file, ...(isTemplate ? classes.map(({ file }) => file) : [])]);
    const visible = files.flatMap((file) => catalog.visible(name, file));
    // Its users may also include any header of hooks, as `vector.hpp` adds a `save` to a serializer.
    const isHook = isTemplate && classes.length > 0 && !name.startsWith("operator");
    const hooks = isHook
      ? catalog.anywhere(keys.free(name)).filter((each) => isFunction(each) && isHeader(each.file.path))
      : [];
    return declaredIn(
      unique([...visible, ...hooks]),
      new Set(classes.map((each) => scopes.around(each).namespace)),
      "any",
    );
  }

  /** The macros of this name that a file sees. */
  macros(name: string, scope: CppScope): readonly Entity[] {
    const visible = this.#program.catalog.visible(name, scope.file);
    if (visible.length === 0) return visible;
    return visible.filter((each) => isMacro(each) && (each.file === scope.file || !isUndefined(each)));
  }

  /** What the files that include this one define, and it therefore sees: their macros and their `static` functions. */
  ofIncluders(name: string, file: CppFile): readonly Entity[] {
    if (!isHeader(file.path) || UBIQUITOUS.has(name)) return NO_ENTITIES;
    const { catalog } = this.#program;
    return catalog
      .anywhere(keys.free(name))
      .filter((each) => each.file !== file && !each.parent && catalog.viewFrom(each.file).has(file));
  }

  /** The nearest macros of this name in headers that a file does not seem to include. */
  unseenMacros(name: string, scope: CppScope): readonly Entity[] {
    if (UBIQUITOUS.has(name)) return NO_ENTITIES;
    const macros = this.#program.catalog
      .anywhere(keys.free(name))
      .filter((each) => isMacro(each) && isHeader(each.file.path) && !isUndefined(each));
    return nearest(macros, scope.file.path, ({ file }) => file.path);
  }

  /** An unqualified name, in what the file includes. */
  visible(name: string, scope: CppScope, wanted: Wanted): readonly Found[] {
    for (const level of scope.levels) {
      const found = this.#inLevel(level, name, scope, wanted);
      if (found.length > 0) return found;
    }
    return outward(scope, (namespaces) => this.inNamespaces(name, namespaces, scope, wanted));
  }

  inNamespaces(name: string, namespaces: readonly string[], scope: CppScope, wanted: Wanted): readonly Found[] {
    const { catalog, scopes } = this.#program;
    const view = catalog.viewFrom(scope.file);
    const declared = view.named(name);
    const usings = view.usingsOf(name);
    if (declared.length + usings.length === 0) return NOTHING;
    const all = withUsedNamespaces(namespaces, view);
    const found = declaredIn(declared, all, wanted);
    if (usings.length === 0) return found;
    const brought = usings
      .filter(({ target, namespace }) => all.has(namespace) && !target.startsWith("std::"))
      .flatMap(({ target, namespace }) => this.find(target, scopes.ofNamespace(scope.file, namespace), { wanted }));
    return [...found, ...brought];
  }

  /** An unqualified name, beyond what the file includes. */
  unseen(name: string, scope: CppScope, wanted: Wanted): readonly Found[] {
    if (UBIQUITOUS.has(name)) return NOTHING;
    for (const level of scope.levels.filter(isClassLevel)) {
      const found = this.#program.members.definedElsewhere(level, name, wanted);
      if (found.length > 0) return found;
    }
    return outward(scope, (namespaces) => this.unseenIn(name, namespaces, scope, wanted));
  }

  unseenIn(name: string, namespaces: readonly string[], scope: CppScope, wanted: Wanted): readonly Found[] {
    const { catalog } = this.#program;
    const all = withUsedNamespaces(namespaces, catalog.viewFrom(scope.file));
    const owners = wanted === "any" ? unique([...all].filter(Boolean).map(lastName)) : [];
    const namesakes = [keys.free(name), ...owners.map((owner) => keys.qualified(owner, name))];
    const candidates = select(
      namesakes.flatMap((key) => catalog.anywhere(key)),
      wanted,
    ).filter((entity) => {
      const { symbol, file, parent, declaration } = entity;
      const { namespace = "", qualifier } = declaration;
      const staysInFile = symbol.visibility === "internal" || (symbol.kind === "type" && wanted !== "class");
      if (parent || (staysInFile && !isHeader(file.path))) return false;
      return qualifier ? !isType(entity) && all.has(joinNames(namespace, qualifier)) : all.has(namespace);
    });
    const shared = preferring(candidates, ({ file }) => isHeader(file.path));
    const closest = shared.some(isType) ? nearest(shared, scope.file.path, ({ file }) => file.path) : shared;
    return closest.map((entity) => ({ entity }));
  }

  #inLevel(level: CppType | Entity, name: string, scope: CppScope, wanted: Wanted): readonly Found[] {
    if (!isClassLevel(level))
      return select(this.#program.catalog.membersOf(level, name), wanted).map((entity) => ({ entity }));
    if (level.name !== name) {
      const members = this.#program.members.named(level, name, wanted);
      if (members.length > 0 || wanted !== "type") return members;
      // A class inherits the name of its base, in whichever namespace that is.
      const base = this.#program.hierarchy
        .ancestorsOf(level)
        .find((each) => each.name === name && each.args.length === 0);
      return base ? base.variants.map((entity) => ({ entity })) : members;
    }
    // Inside `convert<bool>`, the name `convert` can still mean any other specialization.
    const family = level.variants.flatMap((each) => this.#program.catalog.familyOf(each, scope.file));
    return unique(family).map((entity) => ({ entity }));
  }

  #inType(type: CppType, name: string, wanted: Wanted): readonly Found[] {
    const { members, scopes } = this.#program;
    const found = members.named(type, name, wanted);
    if (found.length > 0) return found;
    if (type.kind === "class") return members.definedElsewhere(type, name, wanted);
    // The enumerators of a plain enum are declared beside it.
    return type.variants.flatMap((variant) => this.visible(name, scopes.around(variant), wanted));
  }
}

function isUndefined({ declaration }: Entity): boolean {
  return declaration.undefinedLine !== undefined;
}

/** The first answer from the namespaces around a scope. */
function outward(scope: CppScope, search: (namespaces: readonly string[]) => readonly Found[]): readonly Found[] {
  for (const namespace of enclosingNamespaces(scope.namespace)) {
    const found = search(namespace ? [namespace] : ["", ...scope.usings]);
    if (found.length > 0) return found;
  }
  return NOTHING;
}

function declaredIn(entities: readonly Entity[], namespaces: ReadonlySet<string>, wanted: Wanted): readonly Found[] {
  const isInside = (entity: Entity) => {
    const { namespace = "", qualifier } = entity.declaration;
    return (!entity.parent || has(entity, "friend")) && !qualifier && namespaces.has(namespace);
  };
  return select(entities.filter(isInside), wanted).map((entity) => ({ entity }));
}
