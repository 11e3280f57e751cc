// The models of libraries, by the names under which code comes to their parts: `fs.readFile`, `express.Router.get`.
import { remembered } from "../../../support/collections.ts";
import { ClassTable, type FunctionModel, type LibraryModel, NameTable, wordsIn } from "../../models.ts";

export class Catalog {
  /** The methods by which a guard answers. Types are structural, so its class need not say what it implements. */
  readonly deciders: readonly string[];
  readonly #functions: NameTable<FunctionModel>;
  readonly #classes: ClassTable;
  readonly #objects: NameTable<string>;
  readonly #calls = new Map<string, FunctionModel | undefined>();

  constructor(models: readonly LibraryModel[]) {
    this.#functions = new NameTable(models.map(({ functions }) => functions));
    this.#classes = new ClassTable(models);
    this.deciders = models.flatMap(({ classes = {} }) =>
      Object.values(classes).flatMap(({ decides }) => wordsIn(decides)),
    );
    this.#objects = new NameTable(models.map(({ objects }) => objects));
  }

  /** Of a function, a constructor or a method. */
  callOf(name: string): FunctionModel | undefined {
    return remembered(this.#calls, name, () => {
      const dot = name.lastIndexOf(".");
      const methods = dot < 0 ? undefined : this.#classes.membersOf(name.slice(0, dot), "methods");
      return this.#functions.get(name) ?? methods?.get(name.slice(dot + 1));
    });
  }

  propertyOf(className: string, name: string): FunctionModel | undefined {
    return this.#classes.membersOf(className, "properties").get(name);
  }

  /** One of the library's own objects goes by the name of its class. */
  canonical(name: string): string {
    return this.#objects.get(name) ?? name;
  }

  /** Undefined for a class that has no model. */
  hooksOf(className: string): string[] | undefined {
    const lineage = this.#classes.ancestryOf(className);
    return lineage.length > 0 ? lineage.flatMap(({ hooks }) => wordsIn(hooks)) : undefined;
  }
}
