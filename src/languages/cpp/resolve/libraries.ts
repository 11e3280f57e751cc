// Finds what the models of libraries say of a function or a method. `walk/modelled-calls.ts` applies it.
import { ClassTable, type FunctionModel, type LibraryModel, NameTable } from "../../models.ts";

export class Libraries {
  readonly #functions: NameTable<FunctionModel>;
  readonly #classes: ClassTable;

  constructor(models: readonly LibraryModel[]) {
    this.#functions = new NameTable(models.map(({ functions }) => functions));
    this.#classes = new ClassTable(models);
  }

  /** By the name as a call writes it. */
  function(name: string): FunctionModel | undefined {
    return this.#functions.get(name);
  }

  method(className: string, name: string): FunctionModel | undefined {
    const isModelled = this.#classes.ancestryOf(className).length > 0;
    return isModelled ? this.#classes.membersOf(className, "methods").get(name) : undefined;
  }
}
