// Python code as the reader of agents sees it: only the application's own counts.
import {
  type BoundVariable,
  type Call,
  type Definition,
  type Denotation,
  type ExpressionId,
  moduleWordOf,
  PythonCode,
  type PythonStore,
  stemOf,
  type Unit,
} from "../../languages/python/code.ts";
import { remembered } from "../../support/collections.ts";
import { isApplicationCode } from "./paths.ts";

export interface MonkeyPatch {
  readonly unit: Unit;
  readonly store: PythonStore;
}

export class ApplicationCode extends PythonCode {
  readonly #patches = new Map<BoundVariable, readonly MonkeyPatch[]>();
  readonly #naming = new Map<string, readonly Unit[]>();

  override membersAt(unit: Unit, object: ExpressionId, name: string): BoundVariable[] {
    return super.membersAt(unit, object, name).filter(({ home }) => isApplicationCode(home.unit.path));
  }

  override possibleCallsOf(definition: Definition): Call[] {
    return super.possibleCallsOf(definition).filter(({ unit }) => isApplicationCode(unit.path));
  }

  /** The assignments by which other application code replaces a module's global: `module.name = value`. */
  patchesOf(variable: BoundVariable): readonly MonkeyPatch[] {
    const { home, name } = variable;
    if (home.scope.kind !== "module") return [];
    const isHome = (found: Denotation): boolean => found.kind === "module" && found.stem === stemOf(home.unit.path);
    return remembered(this.#patches, variable, () =>
      this.unitsNaming(home.unit, name).flatMap((unit) =>
        unit
          .storesTo(name)
          .flatMap((store) => (this.denotationsOf(unit, store.object).some(isHome) ? { unit, store } : [])),
      ),
    );
  }

  /** The application files that mention both a global and its module. */
  unitsNaming({ path }: Unit, name: string): readonly Unit[] {
    return remembered(this.#naming, `${path} ${name}`, () =>
      this.sources
        .mentioning(name, moduleWordOf(path))
        .filter(isApplicationCode)
        .flatMap((found) => this.unit(found) ?? []),
    );
  }
}
