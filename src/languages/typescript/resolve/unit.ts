// One file, as the resolver reads it.
//
// Other files come to its terms only through its variables. So reading a variable is the one look-up, and `changes.ts`
// compares each variable with all the terms down to the next ones.
import { groupBy, lazy, remembered } from "../../../support/collections.ts";
import type { Lookups, Reads } from "../../lookups.ts";
import type { CodeSymbol, SourceFile } from "../../resolver.ts";
import type { ClassTerm, Shape, Site, Term, TermId, TypeScriptDetail, Variable } from "../detail.ts";
import { LOOKUP } from "./keys.ts";

export class Unit {
  readonly path: string;
  readonly symbols: readonly CodeSymbol[];
  readonly detail: TypeScriptDetail;
  readonly #lookups: Lookups;
  readonly #names = new Map<string, Reads>();
  readonly #members = new Map<Shape, ReadonlyMap<string, TermId>>();

  constructor({ path, symbols, detail }: SourceFile<TypeScriptDetail>, lookups: Lookups) {
    this.path = path;
    this.symbols = symbols;
    this.detail = detail;
    this.#lookups = lookups;
  }

  /** For a variable, only its name and role may be read from this. */
  term(id: TermId): Term {
    return this.detail.terms[id] as Term;
  }

  variable(id: TermId): Variable {
    const variable = this.term(id) as Variable;
    this.#note(variable.name);
    return variable;
  }

  symbolAt(index: number | undefined): CodeSymbol | undefined {
    return index === undefined ? undefined : this.symbols[index];
  }

  /** What a variable is called from other files. Edits elsewhere in this one leave it as it is. */
  labelOf({ owner, name }: Variable): string {
    return `${this.symbols[owner]?.qualifiedName}.${name}`;
  }

  ownMember(shape: Shape, name: string): TermId | undefined {
    if (shape.isOpen) this.#note(name);
    const byName = () => new Map(shape.members.map((id) => [(this.term(id) as Variable).name, id]));
    return remembered(this.#members, shape, byName).get(name);
  }

  ownMembers(shape: Shape): readonly TermId[] {
    if (shape.isOpen) this.#lookups.note(LOOKUP.members(this.path));
    return shape.members;
  }

  basesOf(shape: Shape): readonly TermId[] {
    if (this.isModule(shape)) this.#lookups.note(LOOKUP.stars(this.path));
    return shape.bases;
  }

  isModule(shape: Shape): boolean {
    return shape === this.term(this.detail.exports);
  }

  /** By name. */
  readonly variables = lazy(() => {
    const ids = [...this.detail.terms.keys()].filter((id) => this.term(id).kind === "variable");
    return groupBy(ids, (id) => (this.term(id) as Variable).name);
  });

  readonly sitesByLine = lazy(() => groupBy(this.detail.sites.flat(), ({ line }: Site) => line));

  /** For the symbol of a class, its term. For that of an instance's method, its class's term and its name. */
  readonly classes = lazy(() => {
    const classes = new Map<number | undefined, { readonly id: TermId; readonly method?: string }>();
    for (const [id, term] of this.detail.terms.entries()) {
      if (term.kind !== "class") continue;
      classes.set(term.symbol, { id });
      for (const { name, symbol } of this.methodsOf(term)) classes.set(symbol.index, { id, method: name });
    }
    return classes;
  });

  /** It notes no look-up, so it serves only for the file in hand. */
  methodsOf({ instance }: ClassTerm): { readonly name: string; readonly symbol: CodeSymbol }[] {
    return (this.term(instance) as Shape).members.flatMap((id) => {
      const { name, values, getter, setter } = this.term(id) as Variable;
      const terms = [...values, getter, setter].flatMap((value) => (value === undefined ? [] : this.term(value)));
      const symbols = terms.flatMap((term) => (term.kind === "function" && this.symbolAt(term.symbol)) || []);
      return name === "constructor" ? [] : symbols.map((symbol) => ({ name, symbol }));
    });
  }

  #note(name: string): void {
    this.#lookups.replay(remembered(this.#names, name, () => this.#lookups.named(LOOKUP.name(this.path, name))));
  }
}
