// Turns the text of a type into a `CppType`.
import { preferring, remembered, unique } from "../../../../support/collections.ts";
import { isQualified, type NamePart, type Spelling } from "../../spelling.ts";
import { MAX_TYPE_SIZE } from "../budgets.ts";
import { type Answers, noAnswers } from "../memo.ts";
import { type Entity, has, type Wanted } from "../names/entity.ts";
import { qualifierOf } from "../names/qualifiers.ts";
import type { CppScope } from "../names/scopes.ts";
import type { CppProgram } from "../program.ts";
import { Bindings } from "./bindings.ts";
import { builtinAlias, isLock, isWellKnown, libraryType } from "./library.ts";
import { bindTemplate, selectSpecializations } from "./templates.ts";
import {
  builtin,
  type CppType,
  classType,
  eitherOf,
  type Found,
  functionType,
  identityOf,
  involvesRepository,
  isLargerThan,
  NO_TYPES,
  typeWith,
  UNKNOWN,
} from "./type.ts";

export class TypeReader {
  readonly #program: CppProgram;
  readonly #bindings = new Map<Entity, Answers<string, Bindings>>();
  readonly #declared: Answers<Entity, CppType> = new Map();
  readonly #parameters: Answers<Entity, readonly CppType[]> = new Map();
  readonly #patterns: Answers<Entity, readonly CppType[]> = new Map();

  constructor(program: CppProgram) {
    this.#program = program;
  }

  read(text: string, scope: CppScope, bindings?: Bindings): CppType {
    const { memo } = this.#program;
    const read = () => {
      const spelling = this.#program.spelling(text);
      const type = decorated(this.#named(spelling, scope, bindings), spelling);
      const parameters = spelling.parameters?.map((parameter) => this.read(parameter, scope, bindings));
      return this.bounded(parameters ? functionType(type, parameters) : type);
    };
    if (!bindings) return memo.get(scope.types, text, UNKNOWN, read);
    return (
      bindings.get(text) ??
      memo.ofInstance(remembered(scope.boundTypes, bindings.identity, noAnswers<string, CppType>), text, UNKNOWN, read)
    );
  }

  /** Keeps `template <class T> struct A { A<pair<T, T>> a; };` from growing without end. */
  bounded(type: CppType): CppType {
    if (type.kind === "list" || !isLargerThan(type, MAX_TYPE_SIZE)) return type;
    this.#program.memo.exhaust("typeSize");
    return UNKNOWN;
  }

  /** The type of a variable, the result of a function, or the target of an alias. */
  declared(found: Found, bindings = this.bindingsOf(found)): CppType {
    const { memo, scopes } = this.#program;
    const { entity } = found;
    const read = () => this.read(entity.declaration.type ?? "", scopes.around(entity), bindings);
    return bindings ? read() : memo.get(this.#declared, entity, UNKNOWN, read);
  }

  parametersOf(entity: Entity, bindings?: Bindings): readonly CppType[] {
    const { memo, scopes } = this.#program;
    const { parameters } = entity.declaration;
    if (!parameters?.length) return NO_TYPES;
    const read = () => {
      const scope = scopes.around(entity);
      return parameters.map(({ type }) => this.read(type, scope, bindings));
    };
    return bindings ? read() : memo.get(this.#parameters, entity, NO_TYPES, read);
  }

  /** The template arguments that hold inside the class in which a member was found. */
  bindingsOf({ entity, owner }: Found): Bindings | undefined {
    if (!owner?.args.length) return undefined;
    const variant = owner.variants.find((each) => each === entity || each === entity.parent) ?? owner.variants[0];
    return variant && this.bind(variant, owner.args);
  }

  bind(template: Entity, args: readonly CppType[]): Bindings {
    const answers = remembered(this.#bindings, template, noAnswers<string, Bindings>);
    const bind = () => bindTemplate(this.#program, template, args);
    return this.#program.memo.ofInstance(answers, args.map(identityOf).join(), Bindings.NONE, bind);
  }

  /** A constant is kept as a built-in type of that name, so that it can select a specialization. */
  argumentsOf(part: NamePart | undefined, scope: CppScope, bindings?: Bindings): CppType[] | undefined {
    return part?.args?.map((arg) => {
      if (/^(\d+|true|false)$/.test(arg)) return builtin(arg);
      // A pack in `function<void(Args...)>` leaves it a function.
      return /[+\-|!?=.]|sizeof|::value$|_v</.test(arg.replaceAll("...)", ")"))
        ? UNKNOWN
        : this.read(arg, scope, bindings);
    });
  }

  /** The arguments after a specialization's name. */
  patternOf(template: Entity): readonly CppType[] {
    const { memo, scopes } = this.#program;
    const { specializes } = template.declaration;
    if (!specializes) return [];
    const read = () =>
      this.argumentsOf(this.#program.spelling(specializes).parts.at(-1), scopes.around(template)) ?? [];
    return memo.get(this.#patterns, template, [], read);
  }

  /** The type that the declarations of a name denote, given its template arguments. */
  ofFound(found: readonly Found[], args: readonly CppType[] | undefined): CppType {
    const [first] = found;
    const classes = found.map(({ entity }) => entity).filter(({ symbol }) => symbol.kind === "class");
    if (classes.length > 0 && args)
      return classType(selectSpecializations(this.#program, this.#withSpecializations(classes, args), args), args);
    // A nested class sees the arguments of the template around it.
    if (classes.length > 0)
      return classType(
        preferring(classes, (each) => !each.declaration.specializes),
        first?.owner?.args,
      );
    if (first && has(first.entity, "enum")) return typeWith(classType([first.entity]), { kind: "enum" });

    const targets = found.map((alias) => {
      const [outer, own] = [this.bindingsOf(alias), args && this.bind(alias.entity, args)];
      return this.declared(alias, outer && own ? outer.with(own.entries()) : (own ?? outer));
    });
    return eitherOf(targets);
  }

  /** `owner::part`. */
  nested(owner: CppType, part: NamePart, args: readonly CppType[] | undefined, scope: CppScope): CppType {
    const { lookup, members } = this.#program;
    if (owner.kind === "library") return libraryType(part.name, args ?? [], owner);
    if (owner.kind === "class" && owner.name === part.name) return owner;
    const found = lookup.within(owner, [part], scope, "type");
    if (found.length > 0) return this.ofFound(found, args);
    const base = members.basesOf(owner).find(({ kind }) => kind === "library");
    return base ? libraryType(part.name, args ?? [], base) : UNKNOWN;
  }

  /** The type that a name from nowhere in the repository gives. It is a library's only if the file sees a library. */
  undeclared(type: CppType, scope: CppScope): CppType {
    if (type.kind !== "library" || isWellKnown(type) || isLock(type)) return type;
    return scope.usings.length > 0 || this.#program.catalog.viewFrom(scope.file).seesLibrary()
      ? type
      : typeWith(type, { isUndeclared: true });
  }

  #named(spelling: Spelling, scope: CppScope, bindings?: Bindings): CppType {
    const last = spelling.parts.at(-1);
    if (!last || last.name === "auto" || last.name === "decltype") return UNKNOWN;
    if (spelling.isBuiltin) return builtin(last.name);
    const args = this.argumentsOf(last, scope, bindings);
    const wanted = spelling.isElaborated ? "class" : "type";
    if (!isQualified(spelling)) return this.#unqualified(last.name, args, scope, wanted, bindings);
    const qualifier = qualifierOf(this.#program, spelling, scope, bindings);
    if (qualifier.kind !== "namespace") return this.nested(qualifier, last, args, scope);
    const found = this.#program.lookup.within(qualifier, spelling.parts, scope, wanted);
    return found.length > 0 ? this.ofFound(found, args) : libraryType(last.name, args ?? []);
  }

  #unqualified(
    name: string,
    args: CppType[] | undefined,
    scope: CppScope,
    wanted: Wanted,
    bindings?: Bindings,
  ): CppType {
    const { lookup } = this.#program;
    const known = bindings?.get(name) ?? builtinAlias(name);
    if (known) return known;
    if (scope.templateParameters.has(name)) return typeWith(UNKNOWN, { kind: "parameter", name });
    const visible = lookup.find(name, scope, { wanted, onlyVisible: true });
    const meant = visible.length > 0 ? [] : lookup.macros(name, scope).flatMap((macro) => macro.declaration.type || []);
    if (meant.length > 0) return eitherOf(meant.map((text) => this.read(text, scope)));
    const found = visible.length > 0 ? visible : lookup.find(name, scope, { wanted });
    const [first] = found;
    if (!first) return this.undeclared(libraryType(name, args ?? []), scope);
    return (
      (bindings && !args && found.length === 1 && this.#insideInstance(first, bindings)) || this.ofFound(found, args)
    );
  }

  /** Inside a template, its own name and its member types mean those of the instance at hand. */
  #insideInstance(found: Found, bindings: Bindings): CppType | undefined {
    const { entity, owner } = found;
    if (entity.symbol.kind === "type")
      return owner?.args.length === 0 && !has(entity, "enum") ? this.declared(found, bindings) : undefined;
    const parameters = entity.declaration.templateParameters ?? entity.parent?.declaration.templateParameters;
    return (
      parameters &&
      classType(
        [entity],
        parameters.map(({ name }) => bindings.get(name) ?? UNKNOWN),
      )
    );
  }

  /** A template's users specialize it for their own types, in files that the template cannot see. */
  #withSpecializations(classes: readonly Entity[], args: readonly CppType[]): readonly Entity[] {
    const [first] = classes;
    if (!first?.declaration.templateParameters || first.parent || !args.some(involvesRepository)) return classes;
    return unique([...classes, ...this.#program.catalog.specializationsOf(first)]);
  }
}

/** Adds the pointers and qualifiers that are spelled around a name. */
function decorated(type: CppType, { pointers, isArray, isConst, reference }: Spelling): CppType {
  if (pointers === 0 && !isConst && !reference) return type;
  return typeWith(type, {
    pointers: type.kind === "function" ? 0 : type.pointers + pointers,
    isArray: pointers > 0 ? isArray && (type.pointers === 0 || type.isArray) : type.isArray,
    isConst: type.isConst || (isConst && type.pointers === 0),
    reference: reference || type.reference,
  });
}
