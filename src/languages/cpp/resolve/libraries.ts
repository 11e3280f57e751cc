// Finds what the models of libraries say of a function or a method. `walk/modelled-calls.ts` applies it.
import { remembered } from "../../../support/collections.ts";
import { type ClassModel, type FunctionModel, type LibraryModel, NameTable } from "../../models.ts";

export class Libraries {
  readonly #functions: NameTable<FunctionModel>;
  readonly #classes: NameTable<ClassModel>;
  readonly #methods = new Map<string, NameTable<FunctionModel>>();

  constructor(models: readonly LibraryModel[]) {
    this.#functions = new NameTable(models.map(({ functions }) => functions));
    this.#classes = new NameTable(models.map(({ classes }) => classes));
  }

  /** By the name as a call writes it. */
  function(name: string): FunctionModel | undefined {
    return this.#functions.get(name);
  }

  method(className: string, name: string): FunctionModel | undefined {
    if (!this.#classes.get(className)) return undefined;
    const table = remembered(this.#methods, className, () => {
      const lineage = new Set([className]);
      for (const each of lineage) for (const base of this.#classes.get(each)?.extends ?? []) lineage.add(base);
      return new NameTable([...lineage].reverse().map((each) => this.#classes.get(each)?.methods));
    });
    return table.get(name);
  }
}
