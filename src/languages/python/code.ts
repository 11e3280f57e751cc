// What frameworks may ask about Python code beyond its edges. Nothing outside this folder looks further in.
import { compareText, groupBy, remembered } from "../../support/collections.ts";
import type { CodeSymbol, Resolver, Sources } from "../resolver.ts";
import type { ExpressionId, Import, PythonSite, PythonStore } from "./detail.ts";
import { type Call, callAt } from "./resolve/calls.ts";
import type { Inference } from "./resolve/inference.ts";
import { baseOf, stemOf } from "./resolve/layout.ts";
import type { Denotation, Referent } from "./resolve/names.ts";
import { MAX_USES } from "./resolve/program.ts";
import { PythonResolver } from "./resolve/resolver.ts";
import type { BoundVariable, Definition, Unit } from "./resolve/unit.ts";

export { type ExpressionId, type PythonStore, UNKNOWN } from "./detail.ts";
export { type Call, callAt, keywordOf } from "./resolve/calls.ts";
export { stemOf } from "./resolve/layout.ts";
export {
  type BoundVariable,
  type Definition,
  definitionsIn,
  receiverClassOf,
  symbolsOf,
  type Unit,
} from "./resolve/unit.ts";
export type { Denotation, Referent };

/** Where one name of an import statement leads. */
export interface ResolvedImport {
  readonly statement: Import;
  /** The module's path, without `.py` or `/__init__.py`. */
  readonly stem: string;
  /** The files that it runs: the packages that it spells, the module, and a submodule that it takes from that. */
  readonly files: readonly string[];
}

export interface PlacedSite extends PythonSite {
  readonly owner: CodeSymbol;
}

export class PythonCode {
  readonly sources: Sources;
  readonly #inference: Inference;
  readonly #imports = new Map<string, readonly ResolvedImport[]>();
  readonly #sites = new Map<Unit, readonly PlacedSite[]>();
  readonly #sitesByExpression = new Map<Unit, ReadonlyMap<ExpressionId, readonly PlacedSite[]>>();
  readonly #sitesByLine = new Map<Unit, ReadonlyMap<number, readonly PlacedSite[]>>();

  /** `resolver` is the snapshot's own for Python. */
  constructor(resolver: Resolver) {
    if (!(resolver instanceof PythonResolver)) throw new TypeError("expected the resolver of Python");
    this.#inference = resolver.inference;
    this.sources = this.#inference.program.sources;
  }

  unit(path: string): Unit | undefined {
    return this.#inference.program.unit(path);
  }

  /** The imports of a file, anywhere in its text, that lead into the repository. */
  importsOf(path: string): readonly ResolvedImport[] {
    const { names, program } = this.#inference;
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
      unit.symbols.toReversed().flatMap((owner) => unit.sitesOf(owner).map((site) => ({ ...site, owner }))),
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
    const found = this.#inference.names.referents(unit, id);
    const imported = unit.importAt(id);
    // A folder of the repository that is called `agents` does not hide the library from the code inside it.
    const isLibrary = found.length === 0 && imported?.level === 0;
    return isLibrary ? [{ kind: "library", name: `${imported.module}.${imported.member}` }] : found;
  }

  memberOf(stem: string, name: string): readonly Referent[] {
    return this.#inference.names.memberOf(stem, name);
  }

  /** The variables that a name stands for in some code, through any number of imports. */
  variablesNamed(place: Definition, name: string): BoundVariable[] {
    const { names } = this.#inference;
    return [...names.variablesBehind(names.lookUp(place, name))];
  }

  /** The variables that `object.name` may read, if the object is a module or of a class in the repository. */
  attributesAt(unit: Unit, object: ExpressionId, name: string): BoundVariable[] {
    const stems = this.denotationsOf(unit, object).flatMap((found) => (found.kind === "module" ? found.stem : []));
    if (stems.length === 0) return this.membersAt(unit, object, name);
    return [...this.#inference.names.variablesBehind(stems.flatMap((stem) => this.memberOf(stem, name)))];
  }

  /** The classes of the repository of which an expression is an instance. None if it may be of any other class. */
  classesAt(unit: Unit, id: ExpressionId): Definition[] {
    const values = this.#inference.ask((flow) => flow.valuesOf(unit, id)).filter(({ kind }) => kind !== "none");
    const classes = values.flatMap((value) => (value.kind === "instance" ? value.definition : []));
    return classes.length === values.length ? classes : [];
  }

  denotationsOf(unit: Unit, id: ExpressionId): readonly Denotation[] {
    return this.#inference.names.denote(unit, id);
  }

  /** The class variables and fields that `object.name` may read, if the object is of a class in the repository. */
  membersAt(unit: Unit, object: ExpressionId, name: string): BoundVariable[] {
    const members = this.#inference.ask((flow) =>
      flow.valuesOf(unit, object).flatMap((value) => flow.attributes.membersOf(value, name) ?? []),
    );
    const variables = new Set(members.flatMap((found) => [...found.variables, ...found.fields]));
    return [...variables].sort(byHome);
  }

  /** A class, then its bases in the repository. */
  ancestryOf(definition: Definition): readonly Definition[] {
    return this.#inference.hierarchy.order(definition);
  }

  /** The class of the repository whose `__init__` makes the instances of a class. */
  initializingClassOf(definition: Definition): Definition | undefined {
    return this.ancestryOf(definition).find((ancestor) => ancestor.variable("__init__"));
  }

  /** The calls that, by their text, could run a function. */
  possibleCallsOf(definition: Definition): Call[] {
    const { direct, indirect } = this.#inference.callers.find(definition, MAX_USES);
    return [...new Set([...direct, ...indirect])];
  }
}

/** The word by which other files must name a module in order to import it. */
export function moduleWordOf(path: string): string {
  return baseOf(stemOf(path));
}

/** All of a file's imports, whether or not they lead into the repository. */
export function importStatementsIn(unit: Unit | undefined): readonly Import[] {
  return unit?.detail.imports ?? [];
}

export function storesIn(unit: Unit): readonly PythonStore[] {
  return unit.detail.stores;
}

export function callAtSite(unit: Unit, { kind, expression }: PythonSite): Call | undefined {
  return kind === "call" ? callAt(unit, expression) : undefined;
}

function byHome({ home: a }: BoundVariable, { home: b }: BoundVariable): number {
  return compareText(a.unit.path, b.unit.path) || a.symbol.index - b.symbol.index;
}
