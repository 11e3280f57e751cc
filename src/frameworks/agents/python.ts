// All that the reader of agents asks of the Python resolver. No other file here looks into that resolver.

import type { ExpressionId, Import, PythonDetail, Site, Store } from "../../languages/python/detail.ts";
import { Analysis } from "../../languages/python/resolve/analysis.ts";
import { type Call, callAt } from "../../languages/python/resolve/calls.ts";
import { baseOf, stemOf } from "../../languages/python/resolve/layout.ts";
import type { Denotation, Referent } from "../../languages/python/resolve/names.ts";
import { Program } from "../../languages/python/resolve/program.ts";
import type { Binding, Definition, Unit } from "../../languages/python/resolve/unit.ts";
import type { CodeSymbol, Sources } from "../../languages/resolver.ts";
import { compareText, groupBy, remembered } from "../../support/collections.ts";
import { isApplicationCode } from "./paths.ts";

export { type ExpressionId, UNKNOWN } from "../../languages/python/detail.ts";
export { type Call, callAt, keywordOf } from "../../languages/python/resolve/calls.ts";
export {
  type Binding as Variable,
  type Definition,
  definitionsIn,
  symbolsOf,
  type Unit,
} from "../../languages/python/resolve/unit.ts";
export type { Denotation, Referent };

/** Where one name of an import statement leads. */
export interface ResolvedImport {
  readonly statement: Import;
  /** The module's path, without `.py` or `/__init__.py`. */
  readonly stem: string;
  /** The files that it runs: the packages that it spells, the module, and a submodule that it takes from that. */
  readonly files: readonly string[];
}

export interface PlacedSite extends Site {
  readonly owner: CodeSymbol;
}

export interface MonkeyPatch {
  readonly unit: Unit;
  readonly store: Store;
}

export class PythonCode {
  readonly sources: Sources<PythonDetail>;
  readonly #analysis: Analysis;
  readonly #imports = new Map<string, readonly ResolvedImport[]>();
  readonly #patches = new Map<Binding, readonly MonkeyPatch[]>();
  readonly #naming = new Map<string, readonly Unit[]>();
  readonly #sites = new Map<Unit, readonly PlacedSite[]>();
  readonly #sitesByExpression = new Map<Unit, ReadonlyMap<ExpressionId, readonly PlacedSite[]>>();
  readonly #sitesByLine = new Map<Unit, ReadonlyMap<number, readonly PlacedSite[]>>();

  constructor(sources: Sources<PythonDetail>) {
    this.sources = sources;
    this.#analysis = new Analysis(new Program(sources));
  }

  unit(path: string): Unit | undefined {
    return this.#analysis.program.unit(path);
  }

  /** The imports of a file, anywhere in its text, that lead into the repository. */
  importsOf(path: string): readonly ResolvedImport[] {
    const { names, program } = this.#analysis;
    const unit = this.unit(path);
    return remembered(this.#imports, path, () =>
      (unit?.detail.imports ?? []).flatMap((statement) => {
        const stem = program.layout.locate(path, statement);
        const files = (unit ? names.filesRunBy(unit, statement) : []).filter((file) => file.endsWith(".py"));
        return stem === undefined || files.length === 0 ? [] : { statement, stem, files };
      }),
    );
  }

  /** Every site of a file. That of an initializer comes twice: for its variable first, then for the file or class. */
  sitesIn(unit: Unit): readonly PlacedSite[] {
    return remembered(this.#sites, unit, () =>
      unit.symbols
        .toReversed()
        .flatMap((owner) => (unit.detail.sites[owner.index] ?? []).map((site) => ({ ...site, owner }))),
    );
  }

  /** The places where an expression is written. */
  sitesOf(unit: Unit, id: ExpressionId): readonly PlacedSite[] {
    const written = () =>
      groupBy(
        this.sitesIn(unit).filter(({ method }) => !method),
        ({ expression }) => expression,
      );
    return remembered(this.#sitesByExpression, unit, written).get(id) ?? [];
  }

  /** The sites that begin on a line. */
  sitesFrom(unit: Unit, line: number): readonly PlacedSite[] {
    const all = () => groupBy(this.sitesIn(unit), (site) => site.startLine ?? site.line);
    return remembered(this.#sitesByLine, unit, all).get(line) ?? [];
  }

  /** What a name or an import stands for, one step on. */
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

  /** The variables that a name stands for in some code, through any number of imports. */
  variablesNamed(place: Definition, name: string): Binding[] {
    const { names } = this.#analysis;
    return [...names.bindingsBehind(names.lookUp(place, name))];
  }

  /** The variables that `object.name` may read, if the object is a module or of a class in the repository. */
  attributesAt(unit: Unit, object: ExpressionId, name: string): Binding[] {
    const stems = this.denotationsOf(unit, object).flatMap((found) => (found.kind === "module" ? found.stem : []));
    if (stems.length === 0) return this.membersAt(unit, object, name);
    return [...this.#analysis.names.bindingsBehind(stems.flatMap((stem) => this.memberOf(stem, name)))];
  }

  /** The classes of the repository of which an expression is an instance. None if it may be of any other class. */
  classesAt(unit: Unit, id: ExpressionId): Definition[] {
    const values = this.#analysis.ask((flow) => flow.valuesOf(unit, id)).filter(({ kind }) => kind !== "none");
    const classes = values.flatMap((value) => (value.kind === "instance" ? value.definition : []));
    return classes.length === values.length ? classes : [];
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

  /** The class of the repository whose `__init__` makes the instances of a class. */
  initializingClassOf(definition: Definition): Definition | undefined {
    return this.ancestryOf(definition).find(({ variables }) => variables.has("__init__"));
  }

  /** The calls in application code that, by their text, could run a function. */
  possibleCallsOf(definition: Definition): Call[] {
    return this.#analysis
      .ask((flow) => flow.callers.find(definition).calls)
      .filter(({ unit }) => isApplicationCode(unit.path));
  }

  /** The assignments by which other application code replaces a module's global: `module.name = value`. */
  patchesOf(variable: Binding): readonly MonkeyPatch[] {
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
      this.#analysis.program.unitsAt(this.sources.mentioning(name, moduleWordOf(path)).filter(isApplicationCode)),
    );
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

export function callAtSite(unit: Unit, { kind, expression }: Site): Call | undefined {
  return kind === "call" ? callAt(unit, expression) : undefined;
}

function byHome({ home: a }: Binding, { home: b }: Binding): number {
  return compareText(a.unit.path, b.unit.path) || a.symbol.index - b.symbol.index;
}
