// Name look-up, and the types that names denote. Each needs the other: `A::B` looks into a type, a type is a name.
// What a file includes ranks the candidates but is not required, since include paths and generated headers are unknown.

import { remembered } from "../../../collections.ts";
import { keys } from "../detail.ts";
import { lastName, type NamePart, parseSpelling, type Spelling } from "../spelling.ts";
import { type Catalog, type Entity, has, isType } from "./catalog.ts";
import { isHeader, nearest } from "./includes.ts";
import { builtinAlias, libraryType, UBIQUITOUS } from "./library.ts";
import { type Answers, Memo, preferring, unique } from "./memo.ts";
import {
  createScope,
  enclosingNamespaces,
  isClassLevel,
  joinNames,
  namespaceMeant,
  type Scope,
  withUsedNamespaces,
} from "./scopes.ts";
import { bindingsOf, selectSpecializations } from "./templates.ts";
import {
  type Bindings,
  builtin,
  classType,
  type Found,
  involvesRepository,
  isUnknown,
  sharesVariant,
  type Type,
  UNKNOWN,
} from "./types.ts";

/** `type` and `class` skip what else has the name, as C's `struct stat` and `stat()` require. */
export type Wanted = "any" | "type" | "class";

/** What stands before a `::`: a type, or the namespaces that it could be. */
export type Qualifier = Type | { readonly kind: "namespace"; readonly namespaces: readonly string[] };

const NOTHING: readonly Found[] = [];

export class Names {
  readonly memo = new Memo();
  private readonly catalog: Catalog;
  private readonly spellings = new Map<string, Spelling>();
  private readonly fileScopes = new Map<string, Scope>();
  private readonly outerScopes: Answers<Entity, Scope> = new Map();
  private readonly innerScopes: Answers<Entity, Scope> = new Map();
  private readonly bases: Answers<Entity, readonly Type[]> = new Map();

  constructor(catalog: Catalog) {
    this.catalog = catalog;
  }

  spelling(text: string): Spelling {
    return remembered(this.spellings, text, () => parseSpelling(text));
  }

  /** The scope in which an entity's own type, parameters and bases are written. */
  scopeAround(entity: Entity): Scope {
    const { file, parent, declaration } = entity;
    const namespace = declaration.namespace ?? "";
    const outermost = remembered(this.fileScopes, `${file.path}\n${namespace}`, () => createScope(file, namespace));
    if (!parent && !declaration.qualifier && !declaration.templateParameters) return outermost;
    return this.memo.get(this.outerScopes, entity, outermost, () => {
      let scope = parent ? this.scopeInside(parent) : outermost;
      if (declaration.templateParameters?.length) {
        const names = declaration.templateParameters.map(({ name }) => name);
        scope = createScope(file, scope.namespace, {
          ...scope,
          templateParameters: new Set([...scope.templateParameters, ...names]),
        });
      }
      if (!declaration.qualifier || has(entity, "friend")) return scope;
      const { parts, isGlobal } = this.spelling(declaration.qualifier);
      const owner = this.qualifier([...parts, { name: entity.symbol.name }], isGlobal, scope);
      const [variant] = owner.kind === "class" ? owner.variants : [];
      if (owner.kind !== "class" || !variant) {
        const known = owner.kind === "namespace" ? owner.namespaces[0] : undefined;
        return createScope(file, known ?? joinNames(namespace, parts.map(({ name }) => name).join("::")), scope);
      }
      const outer = this.scopeAround(variant);
      const self = classType(
        preferring(
          owner.variants,
          (each) => !each.declaration.specializes === !parts.at(-1)?.args || !each.declaration.specializes,
        ),
        owner.args,
      );
      return createScope(file, outer.namespace, { ...scope, levels: [self, ...outer.levels] });
    });
  }

  /** The scope of a class's members, or of a function's body. */
  scopeInside(entity: Entity): Scope {
    const outer = this.scopeAround(entity);
    const isClass = entity.symbol.kind === "class";
    if (!isClass && !entity.members && !has(entity, "macro-body")) return outer;
    return this.memo.get(this.innerScopes, entity, outer, () => {
      const fixtures = has(entity, "macro-body")
        ? this.basesOf(classType([entity])).filter(({ kind }) => kind === "class")
        : [];
      const levels = [isClass ? classType([entity]) : entity, ...fixtures, ...outer.levels];
      return createScope(outer.file, outer.namespace, { ...outer, levels });
    });
  }

  /** The class of which an entity is a member, whether it stands inside that class or outside. */
  ownerOf(entity: Entity): Type | undefined {
    if (has(entity, "friend") || (entity.parent && entity.parent.symbol.kind !== "class")) return undefined;
    const [level] = this.scopeAround(entity).levels;
    return level && isClassLevel(level) ? level : undefined;
  }

  qualifiedName(entity: Entity): string {
    const { symbol, declaration, parent } = entity;
    if (!declaration.qualifier && !parent) return symbol.qualifiedName;
    const owner = this.ownerOf(entity)?.variants[0] ?? (has(entity, "friend") ? undefined : parent);
    return this.memo.get(undefined, entity, symbol.qualifiedName, () =>
      joinNames(owner ? this.qualifiedName(owner) : this.scopeAround(entity).namespace, symbol.name),
    );
  }

  basesOf(type: Type): readonly Type[] {
    return type.variants.flatMap((variant) => {
      const written = variant.declaration.bases;
      if (!written) return [];
      const bindings = this.bindingsOf({ entity: variant, owner: type });
      return this.memo.get(bindings ? undefined : this.bases, variant, [], () =>
        written
          .map((base) => this.type(base, this.scopeAround(variant), bindings))
          .filter((base) => base.variants[0] !== variant),
      );
    });
  }

  /** The members of this name in a class, or else in its bases. */
  members(type: Type, name: string, wanted: Wanted = "any"): readonly Found[] {
    const own = type.variants.flatMap((variant) => [
      ...select(variant.members?.get(name) ?? [], wanted).map((entity) => ({ entity, owner: type })),
      ...this.usedMembers(variant, name, wanted),
    ]);
    if (own.length > 0 || !type.variants.some(({ declaration }) => declaration.bases)) return own;
    return this.memo.get(undefined, name, NOTHING, () =>
      this.basesOf(type).flatMap((base) => this.members(base, name, wanted)),
    );
  }

  /** Members that only their definitions show: a `struct Foo::Impl`, or a method that a macro declares. */
  outOfLineMembers(type: Type, name: string, wanted: Wanted = "any"): readonly Found[] {
    return select(this.catalog.anywhere(name, type.name), wanted)
      .filter((entity) => entity.declaration.qualifier && sharesVariant(type, this.ownerOf(entity) ?? UNKNOWN))
      .map((entity) => ({ entity, owner: type }));
  }

  /** What a name, qualified or not, denotes. With `onlyVisible`, only in what the file includes. */
  lookup(
    text: string,
    scope: Scope,
    wanted: Wanted = "any",
    bindings?: Bindings,
    onlyVisible = false,
  ): readonly Found[] {
    const { parts, isGlobal } = this.spelling(text);
    const name = parts.at(-1)?.name;
    if (!name) return NOTHING;
    return this.memo.get(bindings ? undefined : scope.found, `${wanted} ${onlyVisible} ${text}`, NOTHING, () => {
      if (parts.length > 1 || isGlobal)
        return this.within(this.qualifier(parts, isGlobal, scope, bindings), parts, scope, wanted);
      const visible = this.unqualified(name, scope, wanted);
      return visible.length > 0 || onlyVisible ? visible : this.unseen(name, [], scope, wanted);
    });
  }

  /** The functions and operators that argument-dependent look-up adds. */
  associated(name: string, args: readonly Type[], scope: Scope): readonly Found[] {
    const variants = args.flatMap((arg) => [arg, ...arg.args, ...this.basesOf(arg)]).flatMap((type) => type.variants);
    if (variants.length === 0) return NOTHING;
    // A template does not see the operators of its arguments, but their own files do.
    const files = unique([scope.file, ...(scope.templateParameters.size > 0 ? variants.map(({ file }) => file) : [])]);
    const visible = unique(files.flatMap((file) => this.catalog.visible(name, file)));
    return this.inNamespaces(visible, new Set(variants.map((variant) => this.scopeAround(variant).namespace)), "any");
  }

  /** The macros of this name that a file sees. */
  macros(name: string, scope: Scope): readonly Entity[] {
    const visible = this.catalog.visible(name, scope.file);
    return visible.length > 0 ? visible.filter(isMacro) : visible;
  }

  /** The nearest macros of this name in headers that a file does not seem to include. */
  unseenMacros(name: string, scope: Scope): readonly Entity[] {
    if (UBIQUITOUS.has(name)) return [];
    const macros = this.catalog.anywhere(name, "define").filter((each) => isMacro(each) && isHeader(each.file.path));
    return nearest(macros, scope.file.path, ({ file }) => file.path);
  }

  /** The type that a text denotes. */
  type(text: string, scope: Scope, bindings?: Bindings): Type {
    return this.memo.get(bindings ? undefined : scope.types, text, UNKNOWN, () => {
      const spelling = this.spelling(text);
      const named = this.namedType(spelling, scope, bindings);
      const { pointers, isArray, isConst, reference, parameters } = spelling;
      const type: Type =
        pointers === 0 && !isConst && !reference
          ? named
          : {
              ...named,
              pointers: named.kind === "function" ? 0 : named.pointers + pointers,
              isArray:
                pointers > 0
                  ? isArray && !text.includes("*") && (named.pointers === 0 || named.isArray)
                  : named.isArray,
              isConst: named.isConst || (isConst && named.pointers === 0),
              reference: reference || named.reference,
            };
      if (!parameters) return type;
      return {
        ...UNKNOWN,
        kind: "function",
        args: [type, ...parameters.map((each) => this.type(each, scope, bindings))],
      };
    });
  }

  /** The declared type of a variable, the result of a function, or the target of an alias. */
  declaredType(found: Found, bindings = this.bindingsOf(found)): Type {
    return this.type(found.entity.declaration.type ?? "", this.scopeAround(found.entity), bindings);
  }

  /** The template arguments that hold inside the class in which a member was found. */
  bindingsOf({ entity, owner }: Found): Bindings | undefined {
    if (!owner?.args.length) return undefined;
    const variant = owner.variants.find((each) => each === entity || each === entity.parent) ?? owner.variants[0];
    return variant && bindingsOf(variant, owner.args, this);
  }

  /** The type that the declarations found for a name denote, given its template arguments. */
  typeOfFound(found: readonly Found[], args: readonly Type[] | undefined): Type {
    const classes = found.map(({ entity }) => entity).filter(({ symbol }) => symbol.kind === "class");
    const [first] = found;
    if (classes.length > 0) {
      // A nested class sees the arguments of the template around it.
      if (!args)
        return classType(
          preferring(classes, (each) => !each.declaration.specializes),
          first?.owner?.args,
        );
      return classType(selectSpecializations(this.withUnseenSpecializations(classes, args), args, this), args);
    }
    if (first && has(first.entity, "enum")) return { ...classType([first.entity]), kind: "enum" };
    const targets = found.map((alias) => {
      const own = args && bindingsOf(alias.entity, args, this);
      const outer = this.bindingsOf(alias);
      return this.declaredType(alias, own && outer ? new Map([...outer, ...own]) : (own ?? outer));
    });
    // Each branch of an #if may choose another class.
    const [chosen = UNKNOWN, ...others] = preferring(targets, ({ kind }) => kind === "class");
    if (chosen.kind !== "class" || others.length === 0) return chosen;
    return { ...chosen, variants: [...new Set([chosen, ...others].flatMap(({ variants }) => variants))] };
  }

  templateArguments(part: NamePart | undefined, scope: Scope, bindings?: Bindings): Type[] | undefined {
    return part?.args?.map((arg) => {
      if (/^(\d+|true|false)$/.test(arg)) return builtin(arg);
      return /[+\-|!?=.]|sizeof|::value$|_v</.test(arg) ? UNKNOWN : this.type(arg, scope, bindings);
    });
  }

  /** What all the parts but the last denote. */
  qualifier(parts: readonly NamePart[], isGlobal: boolean, scope: Scope, bindings?: Bindings): Qualifier {
    let qualifier: Qualifier | undefined = isGlobal ? { kind: "namespace", namespaces: [""] } : undefined;
    for (const [index, part] of parts.slice(0, -1).entries()) {
      qualifier = this.step(qualifier, part, parts[index + 1]?.name ?? "", scope, bindings);
    }
    return qualifier ?? UNKNOWN;
  }

  private step(
    outer: Qualifier | undefined,
    part: NamePart,
    next: string,
    scope: Scope,
    bindings?: Bindings,
  ): Qualifier {
    const { name } = part;
    if (!outer && scope.templateParameters.has(name)) return bindings?.get(name) ?? UNKNOWN;
    if (name === "std") return { kind: "namespace", namespaces: ["std"] };
    const args = this.templateArguments(part, scope, bindings);
    if (outer && outer.kind !== "namespace") return this.nestedType(outer, part, args, scope);

    const view = this.catalog.viewFrom(scope.file);
    const starts = outer?.namespaces ?? [...enclosingNamespaces(scope.namespace), ...scope.usings];
    const possible = [...withUsedNamespaces(starts, view)].map((each) => joinNames(each, name));
    const visible = outer
      ? this.inNamespace(name, outer.namespaces, scope, "type")
      : this.unqualified(name, scope, "type");
    const seen = possible.find((each) => view.namespaces.has(each));
    const [first] = visible;
    // Of a namespace and a class of one name, the inner one hides the other.
    const isHidden =
      first && seen && !first.owner && !first.entity.parent && first.entity.symbol.qualifiedName.length < seen.length;
    if (first && !isHidden) {
      const target = first.entity.symbol.kind === "type" ? first.entity.declaration.type : undefined;
      const aliased = target && namespaceMeant(target, first.entity.declaration.namespace ?? "", view);
      return aliased && view.namespaces.has(aliased)
        ? { kind: "namespace", namespaces: [aliased] }
        : this.typeOfFound(visible, args);
    }
    if (seen) return { kind: "namespace", namespaces: [seen] };
    if (outer?.namespaces[0] === "std") return libraryType(name, args ?? []);
    const macro = outer ? undefined : this.macros(name, scope).find(({ declaration }) => declaration.type);
    if (macro)
      return this.memo.get(undefined, name, UNKNOWN as Qualifier, () =>
        this.qualifier([...this.spelling(macro.declaration.type ?? "").parts, { name: next }], false, scope),
      );
    const unseen = outer
      ? this.unseenIn(name, outer.namespaces, [], scope, "type")
      : this.unseen(name, [], scope, "type");
    if (unseen.length > 0) return this.typeOfFound(unseen, args);
    return args ? libraryType(name, args) : { kind: "namespace", namespaces: possible };
  }

  private namedType(spelling: Spelling, scope: Scope, bindings?: Bindings): Type {
    const { parts, isGlobal, isBuiltin, isElaborated } = spelling;
    const last = parts.at(-1);
    if (!last || last.name === "auto" || last.name === "decltype") return UNKNOWN;
    const { name } = last;
    if (isBuiltin) return builtin(name);
    const args = this.templateArguments(last, scope, bindings);
    const wanted = isElaborated ? "class" : "type";
    if (parts.length > 1 || isGlobal) {
      const qualifier = this.qualifier(parts, isGlobal, scope, bindings);
      if (qualifier.kind !== "namespace") return this.nestedType(qualifier, last, args, scope);
      const found = this.within(qualifier, parts, scope, wanted);
      return found.length > 0 ? this.typeOfFound(found, args) : libraryType(name, args ?? []);
    }
    if (scope.templateParameters.has(name)) return bindings?.get(name) ?? { ...UNKNOWN, kind: "parameter", name };
    const known = bindings?.get(name) ?? builtinAlias(name);
    if (known) return known;
    const visible = this.lookup(name, scope, wanted, undefined, true);
    const macro = visible.length > 0 ? undefined : this.macros(name, scope).find(({ declaration }) => declaration.type);
    if (macro) return this.type(macro.declaration.type ?? "", scope);
    const found = visible.length > 0 ? visible : this.lookup(name, scope, wanted);
    if (found.length === 0) return libraryType(name, args ?? []);
    // Inside a template, its own members are found with no arguments.
    const [first] = found;
    if (bindings && first && found.length === 1 && !args) {
      if (first.entity.symbol.kind === "type" && first.owner?.args.length === 0 && !has(first.entity, "enum"))
        return this.declaredType(first, bindings);
      const parameters =
        first.entity.declaration.templateParameters ?? first.entity.parent?.declaration.templateParameters ?? [];
      if (first.entity.symbol.kind === "class")
        return classType(
          [first.entity],
          parameters.map((each) => bindings.get(each.name) ?? UNKNOWN),
        );
    }
    return this.typeOfFound(found, args);
  }

  private nestedType(owner: Type, part: NamePart, args: readonly Type[] | undefined, scope: Scope): Type {
    if (owner.kind === "library") return libraryType(part.name, args ?? [], owner);
    const found = this.within(owner, [part], scope, "type");
    if (found.length > 0) return this.typeOfFound(found, args);
    if (owner.kind === "class" && owner.name === part.name) return owner;
    const base = this.basesOf(owner).find(({ kind }) => kind === "library");
    return base ? libraryType(part.name, args ?? [], base) : UNKNOWN;
  }

  private within(qualifier: Qualifier, parts: readonly NamePart[], scope: Scope, wanted: Wanted): readonly Found[] {
    const name = parts.at(-1)?.name ?? "";
    if (qualifier.kind !== "namespace") {
      if (isUnknown(qualifier) || qualifier.variants.length === 0) return NOTHING;
      const members = this.members(qualifier, name, wanted);
      if (members.length > 0) return members;
      if (qualifier.kind === "class") return this.outOfLineMembers(qualifier, name, wanted);
      // The enumerators of a plain enum are declared beside it.
      return qualifier.variants.flatMap((variant) => this.unqualified(name, this.scopeAround(variant), wanted));
    }
    const visible = this.inNamespace(name, qualifier.namespaces, scope, wanted);
    if (visible.length > 0 || qualifier.namespaces[0] === "std") return visible;
    const hidden = this.catalog.visible(name, scope.file).filter(({ file }) => file.detail.hidesNamespace);
    const written = parts.slice(0, -1).map((part) => part.name);
    const behindMacro = this.inNamespaces(
      hidden,
      new Set([1, 2].map((skip) => written.slice(skip).join("::"))),
      wanted,
    );
    return behindMacro.length > 0
      ? behindMacro
      : this.unseenIn(name, qualifier.namespaces, written.slice(-1), scope, wanted);
  }

  private unqualified(name: string, scope: Scope, wanted: Wanted): readonly Found[] {
    for (const level of scope.levels) {
      if (isClassLevel(level) && level.name === name)
        return level.variants
          .map((entity) => ({ entity, owner: undefined }))
          .flatMap((self) => this.withSpecializations(self, scope));
      const found = isClassLevel(level)
        ? this.members(level, name, wanted)
        : select(level.members?.get(name) ?? [], wanted).map((entity) => ({ entity }));
      if (found.length > 0) return found;
    }
    for (const namespace of enclosingNamespaces(scope.namespace)) {
      const found = this.inNamespace(name, namespace ? [namespace] : ["", ...scope.usings], scope, wanted);
      if (found.length > 0) return found;
    }
    return NOTHING;
  }

  /** A template's users specialize it for their own types, in files that the template cannot see. */
  private withUnseenSpecializations(classes: readonly Entity[], args: readonly Type[]): readonly Entity[] {
    const [first] = classes;
    if (!first?.declaration.templateParameters || first.parent || !args.some(involvesRepository)) return classes;
    const { name, qualifiedName } = first.symbol;
    const specializations = this.catalog
      .filesWith(keys.specializes(name), "template")
      .flatMap(({ entities }) => entities)
      .filter(
        ({ symbol, declaration }) =>
          declaration.specializes && symbol.kind === "class" && symbol.qualifiedName === qualifiedName,
      );
    return unique([...classes, ...specializations]);
  }

  /** Inside `convert<bool>`, the name `convert` can still mean any other specialization. */
  private withSpecializations(self: Found, scope: Scope): readonly Found[] {
    if (!self.entity.declaration.templateParameters) return [self];
    const { qualifiedName } = self.entity.symbol;
    const all = this.catalog
      .visible(self.entity.symbol.name, scope.file)
      .filter(({ symbol }) => symbol.kind === "class" && symbol.qualifiedName === qualifiedName);
    return all.length > 0 ? all.map((entity) => ({ entity })) : [self];
  }

  private inNamespace(name: string, namespaces: readonly string[], scope: Scope, wanted: Wanted): readonly Found[] {
    const view = this.catalog.viewFrom(scope.file);
    const all = withUsedNamespaces(namespaces, view);
    const found = [...this.inNamespaces(this.catalog.visible(name, scope.file), all, wanted)];
    for (const namespace of all) {
      for (const { target, isNamespace } of view.usings.get(namespace) ?? []) {
        if (isNamespace || !target.endsWith(`::${name}`) || target.startsWith("std::")) continue;
        found.push(
          ...this.lookup(
            target,
            remembered(this.fileScopes, `${scope.file.path}\n${namespace}`, () => createScope(scope.file, namespace)),
            wanted,
          ),
        );
      }
    }
    return found;
  }

  private inNamespaces(entities: readonly Entity[], namespaces: ReadonlySet<string>, wanted: Wanted): readonly Found[] {
    const inside = entities.filter(
      (entity) =>
        (!entity.parent || has(entity, "friend")) &&
        !entity.declaration.qualifier &&
        namespaces.has(entity.declaration.namespace ?? ""),
    );
    return select(inside, wanted).map((entity) => ({ entity }));
  }

  /** Looks beyond what the file includes. */
  private unseen(name: string, words: readonly string[], scope: Scope, wanted: Wanted): readonly Found[] {
    if (UBIQUITOUS.has(name)) return NOTHING;
    for (const level of scope.levels.filter(isClassLevel)) {
      const members = this.outOfLineMembers(level, name, wanted);
      if (members.length > 0) return members;
    }
    for (const namespace of enclosingNamespaces(scope.namespace)) {
      const found = this.unseenIn(name, namespace ? [namespace] : ["", ...scope.usings], words, scope, wanted);
      if (found.length > 0) return found;
    }
    return NOTHING;
  }

  private unseenIn(
    name: string,
    namespaces: readonly string[],
    words: readonly string[],
    scope: Scope,
    wanted: Wanted,
  ): readonly Found[] {
    const all = withUsedNamespaces(namespaces, this.catalog.viewFrom(scope.file));
    const candidates = select(this.catalog.anywhere(name, ...words), wanted).filter((entity) => {
      const { symbol, file, parent, declaration } = entity;
      const isPrivate = symbol.visibility === "internal" || (symbol.kind === "type" && wanted !== "class");
      if (parent || (isPrivate && !isHeader(file.path))) return false;
      if (!declaration.qualifier) return all.has(declaration.namespace ?? "");
      return !isType(entity) && all.has(joinNames(declaration.namespace ?? "", declaration.qualifier));
    });
    const shared = preferring(candidates, ({ file }) => isHeader(file.path));
    const closest = shared.some(isType) ? nearest(shared, scope.file.path, ({ file }) => file.path) : shared;
    return closest.map((entity) => ({ entity }));
  }

  /** What `using Base::name;` brings into a class. */
  private usedMembers(variant: Entity, name: string, wanted: Wanted): readonly Found[] {
    const { usings } = variant.file.detail;
    if (usings.length === 0) return NOTHING;
    return usings
      .filter(
        ({ parent, target }) => parent === variant.symbol.index && target.endsWith(name) && lastName(target) === name,
      )
      .flatMap(({ target }) => this.lookup(target, this.scopeInside(variant), wanted));
  }
}

function isMacro({ symbol }: Entity): boolean {
  return symbol.kind === "macro";
}

function select(entities: readonly Entity[], wanted: Wanted): readonly Entity[] {
  if (wanted === "any") return entities.filter((entity) => !isMacro(entity));
  return entities.filter((entity) =>
    wanted === "type" ? isType(entity) : entity.symbol.kind === "class" || has(entity, "enum"),
  );
}
