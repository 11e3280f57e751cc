// All that the reader of agents asks of the Python resolver. No other file here looks into that resolver.
import { remembered } from "../../collections.ts";
import type { ExpressionId, Import, PythonDetail, Site, Store } from "../../languages/python/detail.ts";
import { Analysis } from "../../languages/python/resolve/analysis.ts";
import { type Call, callAt } from "../../languages/python/resolve/calls.ts";
import { baseOf, stemOf } from "../../languages/python/resolve/layout.ts";
import type { Denotation, Referent } from "../../languages/python/resolve/names.ts";
import { Program } from "../../languages/python/resolve/program.ts";
import type { Binding, Definition, Unit } from "../../languages/python/resolve/unit.ts";
import type { CodeSymbol, Sources } from "../../languages/resolver.ts";
import { isApplicationCode } from "./paths.ts";

export { type ExpressionId, UNKNOWN } from "../../languages/python/detail.ts";
export { type Call, callAt, keywordOf } from "../../languages/python/resolve/calls.ts";
export {
  type Binding as Variable,
  type Definition,
  symbolsOf,
  type Unit,
} from "../../languages/python/resolve/unit.ts";
export type { Referent };

/** The repository files that one file imports, anywhere in its text. */
export interface Imports {
  /** With the packages on the way. In path order. */
  readonly files: readonly string[];
  /** Only the modules that an import names. */
  readonly named: readonly string[];
  /** The folders that must be on Python's search path because no regular package stands for them. */
  readonly pathEntries: readonly string[];
}

export interface PlacedSite extends Site {
  readonly owner: CodeSymbol;
}

export class PythonCode {
  readonly sources: Sources<PythonDetail>;
  readonly #analysis: Analysis;
  readonly #imports = new Map<string, Imports>();
  readonly #sites = new Map<Unit, readonly PlacedSite[]>();

  constructor(sources: Sources<PythonDetail>) {
    this.sources = sources;
    this.#analysis = new Analysis(new Program(sources));
  }

  unit(path: string): Unit | undefined {
    return this.#analysis.program.unit(path);
  }

  importsOf(path: string): Imports {
    return remembered(this.#imports, path, () => {
      const unit = this.unit(path);
      const resolved = (unit?.detail.imports ?? []).flatMap((imported) => (unit ? this.#resolve(unit, imported) : []));
      const all = (part: keyof Imports): string[] => [...new Set(resolved.flatMap((one) => one[part]))].sort();
      return { files: all("files"), named: all("named"), pathEntries: all("pathEntries") };
    });
  }

  /** Every site of a file. That of an initializer comes twice: for its variable first, then for the file or class. */
  sitesIn(unit: Unit): readonly PlacedSite[] {
    return remembered(this.#sites, unit, () =>
      unit.symbols
        .toReversed()
        .flatMap((owner) => (unit.detail.sites[owner.index] ?? []).map((s) => ({ ...s, owner }))),
    );
  }

  /** The first step from a name or an import. */
  referents(unit: Unit, id: ExpressionId): readonly Referent[] {
    const found = this.#analysis.names.referents(unit, id);
    const imported = importAt(unit, id);
    // A folder of the repository that is called `agents` does not hide the library from the code inside it.
    const isLibrary = found.length === 0 && imported?.level === 0;
    return isLibrary ? [{ kind: "library", name: `${imported.module}.${imported.member}` }] : found;
  }

  memberOf(stem: string, name: string): readonly Referent[] {
    return this.#analysis.names.memberOf(stem, name);
  }

  /** The variables that a name stands for, through any number of imports. */
  globalsAt(unit: Unit, id: ExpressionId): Binding[] {
    return [...this.#analysis.names.bindingsBehind(this.referents(unit, id))];
  }

  denotationsOf(unit: Unit, id: ExpressionId): readonly Denotation[] {
    return this.#analysis.names.denote(unit, id);
  }

  /** The class variables and fields that `object.name` may read, if the object is of a class in the repository. */
  membersAt(unit: Unit, object: ExpressionId, name: string): Binding[] {
    const members = this.#analysis.ask((flow) =>
      flow.valuesOf(unit, object).flatMap((value) => flow.attributes.membersOf(value, name) ?? []),
    );
    const variables = new Set(members.flatMap((found) => [...found.variables, ...found.fields]));
    return [...variables].filter(({ home }) => isApplicationCode(home.unit.path)).sort(byHome);
  }

  /** A class, then its bases in the repository. */
  ancestryOf(definition: Definition): readonly Definition[] {
    return this.#analysis.hierarchy.order(definition);
  }

  /** The calls in application code that, by their text, could run a function. */
  possibleCallsOf(definition: Definition): Call[] {
    return this.#analysis
      .ask((flow) => flow.callers.find(definition).calls)
      .filter(({ unit }) => isApplicationCode(unit.path));
  }

  /** The assignments by which other application code replaces a module's global: `module.name = value`. */
  patchesOf({ home, name }: Binding): { unit: Unit; store: Store }[] {
    if (home.scope.kind !== "module") return [];
    const stem = stemOf(home.unit.path);
    const isHome = (found: Denotation): boolean => found.kind === "module" && found.stem === stem;
    return this.unitsMentioning(name, moduleWordOf(home.unit.path)).flatMap((unit) =>
      unit
        .storesTo(name)
        .flatMap((store) => (this.denotationsOf(unit, store.object).some(isHome) ? { unit, store } : [])),
    );
  }

  unitsMentioning(...words: string[]): Unit[] {
    return this.#analysis.program.unitsAt(this.sources.mentioning(...words).filter(isApplicationCode));
  }

  /** Whether an import names a module of the repository. */
  isInRepository(unit: Unit, imported: Import): boolean {
    return this.#analysis.names.filesRunBy(unit, imported).length > 0;
  }

  #resolve(unit: Unit, imported: Import): Imports[] {
    const { layout } = this.#analysis.program;
    const files = this.#analysis.names.filesRunBy(unit, imported).filter((path) => path.endsWith(".py"));
    const stem = layout.locate(unit.path, imported);
    if (stem === undefined || files.length === 0) return [];
    const parts = stem.split("/");
    const root = parts.slice(0, -imported.module.split(".").length);
    const isPackaged =
      imported.level > 0 || this.sources.has(`${parts.slice(0, root.length + 1).join("/")}/__init__.py`);
    const named = files.filter((path) => stemOf(path).length >= stem.length);
    return [{ files, named, pathEntries: isPackaged ? [] : [root.join("/")] }];
  }
}

/** The word by which other files must name a module in order to import it. */
export function moduleWordOf(path: string): string {
  return baseOf(stemOf(path));
}

export function importAt(unit: Unit, id: ExpressionId): Import | undefined {
  const expression = unit.expression(id);
  return expression.kind === "import" ? unit.detail.imports[expression.index] : undefined;
}

/** What this file binds to a name. Any other expression stands for itself, without its annotation or alternatives. */
export function localValuesOf(unit: Unit, id: ExpressionId): ExpressionId[] {
  const pending = new Set([id]);
  const values: ExpressionId[] = [];
  for (const next of pending) {
    const expression = unit.expression(next);
    const behind =
      expression.kind === "name"
        ? unit
            .definition(expression.scope)
            .lookUp(expression.name)
            .flatMap((variable) => variable.values)
        : expression.kind === "typed"
          ? [expression.value]
          : expression.kind === "either"
            ? expression.options
            : [];
    for (const value of behind) pending.add(value);
    if (behind.length === 0) values.push(next);
  }
  return values;
}

/** The last part of a name, before any `as` renamed it and without type arguments: `Agent` for `adk.Agent[Context]`. */
export function originalNameOf(unit: Unit, id: ExpressionId): string {
  const [value = id] = localValuesOf(unit, id);
  const expression = unit.expression(value);
  const [named = value] = expression.kind === "item" ? localValuesOf(unit, expression.object) : [];
  return unit.spelling(named);
}

export function callAtSite(unit: Unit, { kind, expression }: Site): Call | undefined {
  return kind === "call" ? callAt(unit, expression) : undefined;
}

function byHome({ home: a }: Binding, { home: b }: Binding): number {
  return a.unit === b.unit ? a.symbol.index - b.symbol.index : a.unit.path < b.unit.path ? -1 : 1;
}
