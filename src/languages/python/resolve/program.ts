// The Python files of one snapshot, loaded one at a time, and the searches that say which ones a question needs.
import { remembered } from "../../../support/collections.ts";
import type { Sources } from "../../resolver.ts";
import type { PythonDetail } from "../detail.ts";
import { Layout, sees } from "./layout.ts";
import { type Definition, Unit } from "./unit.ts";

export class Program {
  readonly sources: Sources<PythonDetail>;
  readonly #units = new Map<string, Unit | undefined>();
  readonly #declarers = new Map<string, readonly Unit[]>();
  readonly #mentions = new Map<string, readonly string[]>();
  #knownLayout: Layout | undefined;

  constructor(sources: Sources<PythonDetail>) {
    this.sources = sources;
  }

  get layout(): Layout {
    this.#knownLayout ??= new Layout(this.sources.paths, this.sources.aliases);
    return this.#knownLayout;
  }

  unit(path: string | undefined): Unit | undefined {
    if (path === undefined) return undefined;
    return remembered(this.#units, path, () => {
      const file = this.sources.file(path);
      return file && new Unit(file);
    });
  }

  unitsAt(paths: Iterable<string>): Unit[] {
    return [...paths].flatMap((path) => this.unit(path) ?? []);
  }

  declaring(name: string, ...words: string[]): readonly Unit[] {
    return remembered(this.#declarers, [name, ...words].join(" "), () =>
      this.unitsAt(this.sources.declaring(name, ...words).map(({ path }) => path)),
    );
  }

  /** The files that mention all of `words`, among those that count for code in `viewer`. */
  mentioning(viewer: Unit, ...words: string[]): string[] {
    const paths = remembered(this.#mentions, words.join(" "), () => this.sources.mentioning(...words));
    return paths.filter((path) => sees(viewer.path, path));
  }

  /** The files that could name a definition, among those that count for it. */
  filesNaming({ unit, name, parent, symbol }: Definition): string[] {
    const isLocal = parent?.scope.kind === "function" || symbol.name === "<lambda>";
    return isLocal ? [unit.path] : this.mentioning(unit, name);
  }

  /** Every method of this name. */
  methodsNamed(name: string): Definition[] {
    return this.declaring(name).flatMap(({ definitions }) =>
      definitions.filter((method) => method.name === name && method.owner && !method.symbol.declarationOnly),
    );
  }
}
