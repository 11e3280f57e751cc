// The models of libraries, by the names under which code comes to their parts: `fs.readFile`, `express.Router.get`.
import { remembered } from "../../../support/collections.ts";
import { type ClassModel, type FunctionModel, type LibraryModel, NameTable, wordsIn } from "../../models.ts";

type Part = "methods" | "properties";

export class Catalog {
  readonly #functions: NameTable<FunctionModel>;
  readonly #classes: NameTable<ClassModel>;
  readonly #objects: NameTable<string>;
  readonly #calls = new Map<string, FunctionModel | undefined>();
  readonly #parts = new Map<string, NameTable<FunctionModel>>();

  constructor(models: readonly LibraryModel[]) {
    this.#functions = new NameTable(models.map(({ functions }) => functions));
    this.#classes = new NameTable(models.map(({ classes }) => classes));
    this.#objects = new NameTable(models.map(({ objects }) => objects));
  }

  /** Of a function, a constructor or a method. */
  callOf(name: string): FunctionModel | undefined {
    return remembered(this.#calls, name, () => {
      const dot = name.lastIndexOf(".");
      const methods = dot < 0 ? undefined : this.#partOf(name.slice(0, dot), "methods");
      return this.#functions.get(name) ?? methods?.get(name.slice(dot + 1));
    });
  }

  propertyOf(className: string, name: string): FunctionModel | undefined {
    return this.#partOf(className, "properties").get(name);
  }

  /** One of the library's own objects goes by the name of its class. */
  canonical(name: string): string {
    return this.#objects.get(name) ?? name;
  }

  /** Undefined for a class that has no model. */
  hooksOf(className: string): string[] | undefined {
    const lineage = this.#lineageOf(className);
    return lineage.length > 0 ? lineage.flatMap(({ hooks }) => wordsIn(hooks)) : undefined;
  }

  #partOf(className: string, part: Part): NameTable<FunctionModel> {
    const tables = () => this.#lineageOf(className).map((model) => model[part]);
    return remembered(this.#parts, `${part} ${className}`, () => new NameTable(tables().reverse()));
  }

  #lineageOf(className: string): ClassModel[] {
    const names = new Set([className]);
    for (const name of names) for (const base of this.#classes.get(name)?.extends ?? []) names.add(base);
    return [...names].flatMap((name) => this.#classes.get(name) ?? []);
  }
}
