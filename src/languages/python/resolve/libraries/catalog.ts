// The library models, by the names under which code meets them.
import { remembered, unique } from "../../../../support/collections.ts";
import {
  type ByName,
  type ClassModel,
  ClassTable,
  type ConstraintKind,
  type FunctionModel,
  fits,
  type InputKind,
  type LibraryModel,
  NameTable,
  wordsIn,
} from "../../../models.ts";
import { PairMap } from "../pair-map.ts";
import { isStandard } from "../standard-library.ts";

export interface MemberModel {
  readonly method?: FunctionModel;
  readonly property?: FunctionModel;
}

const NO_MEMBER: MemberModel = {};

export class Catalog {
  /** The names by which code calls the functions that register or serve something. */
  readonly registrars = new Set<string>();
  /** The same for the functions that inject an argument. */
  readonly injectors = new Set<string>();
  /** The registries whose callbacks are given outside input. */
  readonly inputRegistries: ReadonlySet<string>;
  readonly inputs: NameTable<InputKind>;
  readonly constraints: NameTable<ConstraintKind>;
  /** The names that decorators give to methods. */
  readonly marks = new Set<string>();
  readonly functions: NameTable<FunctionModel>;
  readonly objects: NameTable<string>;
  readonly proxies: NameTable<string>;
  readonly settings: NameTable<string>;
  readonly imports: NameTable<string>;
  readonly tables: NameTable<string>;
  /** The attributes by which code comes to those. */
  readonly tableNames: ReadonlySet<string>;
  readonly classTable: ClassTable;
  readonly #packages = new Set<string>();
  readonly #identities = new Map<string, boolean>();
  readonly #members = new PairMap<string, string, MemberModel>();

  constructor(models: readonly LibraryModel[]) {
    this.functions = new NameTable(models.map(({ functions }) => functions));
    this.objects = new NameTable(models.map(({ objects }) => objects));
    this.proxies = new NameTable(models.map(({ proxies }) => proxies));
    this.settings = new NameTable(models.map(({ settings }) => settings));
    this.imports = new NameTable(models.map(({ imports }) => imports));
    this.tables = new NameTable(models.map(({ tables }) => tables));
    this.tableNames = new Set(
      models.flatMap(({ tables = {} }) => Object.keys(tables).flatMap(wordsIn).map(lastPartOf)),
    );
    this.inputs = new NameTable(models.map(({ inputs }) => inputs));
    this.constraints = new NameTable(models.map(({ constraints }) => constraints));
    const inputNames = models.flatMap(({ inputs = {} }) => Object.keys(inputs).flatMap(wordsIn));
    this.inputRegistries = new Set(inputNames.flatMap((name) => /^@([\w-]+)/.exec(name)?.[1] ?? []));
    this.classTable = new ClassTable(models);
    for (const { functions = {}, classes = {} } of models) {
      for (const name of Object.keys({ ...functions, ...classes }).flatMap(wordsIn)) this.#packages.add(rootOf(name));
      for (const table of [functions, ...Object.values(classes).map(({ methods = {} }) => methods)]) {
        for (const [names, { registers, serves, injects, marks }] of Object.entries(table)) {
          if (marks) this.marks.add(marks);
          for (const name of wordsIn(names).map(lastPartOf)) {
            if (registers || serves) this.registrars.add(name);
            if (injects) this.injectors.add(name);
          }
        }
      }
    }
  }

  /** Whether a third-party name is of a package with a model, which would say if it gave back one of our objects. */
  isModelled(name: string): boolean {
    return this.#packages.has(rootOf(name)) && !isStandard(name);
  }

  /** The models of some library classes, each followed by those that it extends. */
  classes(types: readonly string[]): readonly ClassModel[] {
    return types.length === 1
      ? this.classTable.ancestryOf(types[0] as string)
      : unique(types.flatMap((one) => this.classTable.ancestryOf(one)));
  }

  member(types: readonly string[], name: string): MemberModel {
    for (const type of types) {
      const ancestry = this.classTable.ancestryOf(type);
      const found = ancestry.length === 0 ? NO_MEMBER : this.#members.get(type, name, () => memberIn(ancestry, name));
      if (found !== NO_MEMBER) return found;
    }
    return NO_MEMBER;
  }

  /** What calling a function or a class of this name does. */
  callable(name: string): FunctionModel | undefined {
    return this.functions.get(name) ?? this.member([name], "__init__").method;
  }

  /** The classes whose members a library's own object has, or a class itself. */
  typesOfNamed(name: string): readonly string[] {
    return [this.objects.get(name) ?? name];
  }

  /** Whether it matters which object of the class one has, as for a signal or a router. */
  hasIdentity(type: string): boolean {
    return remembered(this.#identities, type, () =>
      this.classTable
        .ancestryOf(type)
        .some(({ methods, properties }) =>
          Object.values({ ...methods, ...properties }).some(
            ({ fires, serves }) => serves || fires?.some(isKeyedBySelf),
          ),
        ),
    );
  }
}

/** A pattern takes in private or special names only if it starts like them. */
export function fitsMember(pattern: string, name: string): boolean {
  return underscoresOf(pattern) === underscoresOf(name) && fits(pattern, name);
}

export function entryFor<Value>(table: ByName<Value> = {}, name: string): Value | undefined {
  return Object.entries(table).find(([key]) => wordsIn(key).some((pattern) => fitsMember(pattern, name)))?.[1];
}

function memberIn(ancestry: readonly ClassModel[], name: string): MemberModel {
  for (const { methods, properties } of ancestry) {
    const [method, property] = [entryFor(methods, name), entryFor(properties, name)];
    if (method || property) return { method, property };
  }
  return NO_MEMBER;
}

function isKeyedBySelf({ key }: { readonly key?: string }): boolean {
  return key === "self";
}

function underscoresOf(name: string): number {
  return name[0] !== "_" ? 0 : name[1] !== "_" ? 1 : 2;
}

function lastPartOf(name: string): string {
  return name.replace(/.*[.*]/, "");
}

function rootOf(name: string): string {
  const dot = name.indexOf(".");
  return dot < 0 ? name : name.slice(0, dot);
}
