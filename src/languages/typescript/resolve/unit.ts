// One file, as the resolver reads it.
//
// Other files come to its terms only through its variables. So reading a variable is the one look-up, and `changes.ts`
// compares each variable with all the terms down to the next ones.
import { groupBy, lazy, remembered } from "../../../support/collections.ts";
import type { Lookups, Reads } from "../../lookups.ts";
import type { CodeSymbol, SourceFile } from "../../resolver.ts";
import {
  type Call,
  type ClassTerm,
  NOTHING,
  type Shape,
  type Site,
  type Term,
  type TermId,
  type TypeScriptDetail,
  type Variable,
} from "../detail.ts";
import { Rows } from "../packing.ts";
import { LOOKUP } from "./keys.ts";

export class Unit {
  readonly path: string;
  readonly symbols: readonly CodeSymbol[];
  readonly exports: TermId;
  readonly rows: Rows;
  readonly #lookups: Lookups;
  readonly #terms: (Term | undefined)[];
  readonly #reads: (Reads | undefined)[];
  readonly #names = new Map<string, Reads>();
  readonly #members = new Map<Shape, ReadonlyMap<string, TermId>>();

  constructor({ path, symbols, detail }: SourceFile<TypeScriptDetail>, lookups: Lookups) {
    this.path = path;
    this.symbols = symbols;
    this.exports = detail.exports;
    this.rows = new Rows(detail);
    this.#terms = new Array(this.rows.size);
    this.#reads = new Array(this.rows.size);
    this.#lookups = lookups;
  }

  /** For a variable, only its name and role may be read from this. */
  term(id: TermId): Term {
    this.#terms[id] ??= this.rows.term(id);
    return this.#terms[id];
  }

  variable(id: TermId): Variable {
    const variable = this.term(id) as Variable;
    this.#reads[id] ??= this.#isLocal(variable)
      ? this.#lookups.named(this.lookupOf(variable))
      : this.#readsOf(variable.name);
    this.#lookups.replay(this.#reads[id]);
    return variable;
  }

  lookupOf(variable: Variable): string {
    return this.#isLocal(variable)
      ? LOOKUP.local(this.path, this.labelOf(variable))
      : LOOKUP.name(this.path, variable.name);
  }

  /** The last name in a term, or in what it calls. Empty if there is none. */
  nameOf(id: TermId): string {
    const written = this.term(id);
    const term = written.kind === "call" ? this.term(written.callee) : written;
    return "name" in term ? term.name : "";
  }

  /** That of which a call is a method. */
  objectOf({ callee }: Call): TermId {
    const term = this.term(callee);
    return term.kind === "member" ? term.of : NOTHING;
  }

  sitesOf({ index }: CodeSymbol): Site[] {
    return this.rows.sitesOf(index);
  }

  idsOf(kind: Term["kind"]): TermId[] {
    const ids: TermId[] = [];
    for (let id = 0; id < this.#terms.length; id++) if (this.rows.layoutOf(id).kind === kind) ids.push(id);
    return ids;
  }

  symbolAt(index: number | undefined): CodeSymbol | undefined {
    return index === undefined ? undefined : this.symbols[index];
  }

  /** What a variable is called from other files. Edits elsewhere in this one leave it as it is. */
  labelOf({ owner, name }: Variable): string {
    return `${this.symbols[owner]?.qualifiedName}.${name}`;
  }

  ownMember(shape: Shape, name: string): TermId | undefined {
    if (shape.label) this.#lookups.replay(this.#readsOf(name));
    return remembered(this.#members, shape, () => new Map(shape.members.map((id) => [this.rows.nameOf(id), id]))).get(
      name,
    );
  }

  ownMembers(shape: Shape): readonly TermId[] {
    if (shape.label) this.#lookups.note(LOOKUP.members(this.path, shape.label));
    return shape.members;
  }

  /** The members of any of its objects that hold code. */
  methodsNamed(name: string): TermId[] {
    this.#lookups.replay(this.#readsOf(name));
    return (this.variables().get(name) ?? []).filter((id) => isMethod(this.term(id) as Variable));
  }

  basesOf(shape: Shape): readonly TermId[] {
    if (this.isModule(shape)) this.#lookups.note(LOOKUP.stars(this.path));
    return shape.bases;
  }

  isModule(shape: Shape): boolean {
    return shape === this.term(this.exports);
  }

  /** By name. */
  readonly variables = lazy(() => groupBy(this.idsOf("variable"), (id) => this.rows.nameOf(id)));

  readonly sitesByLine = lazy(() =>
    groupBy(
      this.symbols.flatMap((symbol) => this.sitesOf(symbol)),
      ({ line }: Site) => line,
    ),
  );

  /** For the symbol of a class, its term. For that of an instance's method, its class's term and its name. */
  readonly classes = lazy(() => {
    const classes = new Map<number | undefined, { readonly id: TermId; readonly method?: string }>();
    for (const id of this.idsOf("class")) {
      const term = this.term(id) as ClassTerm;
      classes.set(term.symbol, { id });
      for (const { name, symbol } of this.methodsOf(term.instance)) classes.set(symbol.index, { id, method: name });
    }
    return classes;
  });

  /** Those of a class's instances, or its static ones. It notes no look-up, so it serves only for the file in hand. */
  methodsOf(side: TermId): { readonly name: string; readonly symbol: CodeSymbol }[] {
    return (this.term(side) as Shape).members.flatMap((id) => {
      const { name, values, getter, setter } = this.term(id) as Variable;
      const terms = [...values, getter, setter].flatMap((value) => (value === undefined ? [] : this.term(value)));
      const symbols = terms.flatMap((term) => (term.kind === "function" && this.symbolAt(term.symbol)) || []);
      return name === "constructor" ? [] : symbols.map((symbol) => ({ name, symbol }));
    });
  }

  /** A method is not, since a guess finds it by its name alone. */
  #isLocal(variable: Variable): boolean {
    return this.symbols[variable.owner]?.kind === "function" && !isMethod(variable);
  }

  #readsOf(name: string): Reads {
    return remembered(this.#names, name, () => this.#lookups.named(LOOKUP.name(this.path, name)));
  }
}

function isMethod({ role, holdsCode }: Variable): boolean {
  return role === "member" && holdsCode === true;
}
