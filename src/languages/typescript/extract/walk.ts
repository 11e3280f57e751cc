// The state of one walk through a file: the tables that it fills, and where it stands.
import { remembered } from "../../../support/collections.ts";
import type { Span, SymbolFact, SymbolKind } from "../../facts.ts";
import type { SyntaxNode } from "../../syntax.ts";
import {
  FACT_KEY,
  ITERATOR,
  NOTHING,
  PRIMITIVE,
  type Role,
  type Shape,
  type Site,
  type SiteKind,
  type Term,
  type TermId,
  UNKNOWN,
  type Variable,
} from "../detail.ts";

export type DraftSymbol = { -readonly [Key in keyof SymbolFact]: SymbolFact[Key] };

/** What the place of an expression takes. Few expressions ask, so its term is made on demand. */
export type Expected = (() => TermId) | undefined;

export interface Scope {
  readonly outer?: Scope;
  readonly names: Map<string, TermId>;
}

export interface NodePlace {
  readonly scope: Scope;
  /** The symbol whose code this is. */
  readonly owner: number;
  /** What the qualified names of the symbols here begin with. */
  readonly prefix: string;
  /** Set among the statements of a file or a namespace, to the shape of what that exports. */
  readonly exports?: TermId;
  /** What `this` is, and the shape that gains what is assigned through it. */
  readonly receiver?: { readonly value: TermId; readonly shape: () => TermId; readonly parent?: TermId };
  readonly result?: { readonly variable: Variable; readonly expected: Expected };
}

/** Statements, expressions and definitions hold each other, and meet here so that imports run one way. */
export interface Readers {
  statements(walk: Walk, block: SyntaxNode): void;
  expression(walk: Walk, node: SyntaxNode, expected?: Expected, use?: SiteKind): TermId;
}

export class Walk {
  readonly source: string;
  readonly symbols: DraftSymbol[] = [];
  readonly terms: Term[] = [{ kind: "unknown" }, { kind: "primitive" }, { kind: "nothing" }];
  readonly sites: Site[][] = [];
  readonly keys = new Set<string>();
  readonly exports: TermId;
  place: NodePlace;
  /** It imports or exports something, so its top level is its own. */
  isModule = false;
  /** How many functions, and names that may be of one, were taken as values so far. */
  codeTaken = 0;
  readonly #readers: Readers;
  readonly #shared = new Map<string, TermId>();
  readonly #members = new Map<TermId, Map<string, TermId>>();
  readonly #expandos = new Map<TermId, TermId>();

  constructor(source: string, file: Span, readers: Readers) {
    this.source = source;
    this.#readers = readers;
    this.exports = this.shape({ label: "exports", owner: 0 });
    this.place = { scope: { names: new Map() }, owner: 0, prefix: "", exports: this.exports };
    this.symbol("", "file", 0, file);
  }

  statements(block: SyntaxNode | undefined): void {
    if (block) this.#readers.statements(this, block);
  }

  /** `use` is what becomes of a name or a member that stands here. */
  expression(node: SyntaxNode | undefined, expected?: Expected, use?: SiteKind): TermId {
    return node ? this.#readers.expression(this, node, expected, use) : NOTHING;
  }

  textOf(node: SyntaxNode | undefined): string {
    return node ? this.source.slice(node.start, node.end) : "";
  }

  within<Result>(changes: Partial<NodePlace>, read: () => Result): Result {
    const outer = this.place;
    this.place = { ...outer, ...changes };
    const result = read();
    this.place = outer;
    return result;
  }

  /** In a scope of its own. */
  inside<Result>(changes: Partial<NodePlace>, read: () => Result): Result {
    return this.within({ scope: { outer: this.place.scope, names: new Map() }, exports: undefined, ...changes }, read);
  }

  /** The place of a symbol's own code. */
  placeOf(owner: number): Pick<NodePlace, "owner" | "prefix"> {
    return { owner, prefix: `${this.symbols[owner]?.qualifiedName}.` };
  }

  symbol(name: string, kind: SymbolKind, line: number, { startLine, endLine }: Span): number {
    this.sites.push([]);
    return this.symbols.push({ name, qualifiedName: this.place.prefix + name, kind, line, startLine, endLine }) - 1;
  }

  site(kind: SiteKind, term: TermId, line: number, span?: Span, to?: TermId): void {
    if (term <= NOTHING) return;
    this.sites[this.place.owner]?.push({ kind, term, line, startLine: span?.startLine, endLine: span?.endLine, to });
  }

  give(term: TermId, expected: Expected, line: number): void {
    const to = this.variableAt(term)?.type === PRIMITIVE ? NOTHING : (expected?.() ?? NOTHING);
    if (to > NOTHING) this.site("give", term, line, undefined, to);
  }

  add(term: Term): TermId {
    return this.terms.push(term) - 1;
  }

  /** Equal terms are worked out once. */
  share(key: string, term: Term): TermId {
    return remembered(this.#shared, key, () => this.add(term));
  }

  member(of: TermId, name: string): TermId {
    // That of an unknown object keeps its name, by which it is guessed.
    return of === PRIMITIVE || of === NOTHING ? of : this.share(`${of}.${name}`, { kind: "member", of, name });
  }

  derived(kind: "element" | "result" | "instance", of: TermId): TermId {
    return of <= NOTHING ? of : this.share(`${of} ${kind}`, { kind, of });
  }

  /** The items that a loop, a spread or a pattern takes out of a value, by its iterator. */
  iterate(items: TermId, line: number): TermId {
    this.site("read", this.member(items, ITERATOR), line);
    return this.derived("element", items);
  }

  module(specifier: string): TermId {
    this.isModule = true;
    return this.share(`module ${specifier}`, { kind: "module", specifier });
  }

  /** What `require` gives: the module, or what was assigned in its place. */
  required(specifier: string): TermId {
    const module = this.module(specifier);
    return this.union([module, this.member(module, "default")]);
  }

  union(terms: readonly TermId[]): TermId {
    const parts = [...new Set(terms.map((id) => (this.terms[id]?.kind === "text" ? PRIMITIVE : id)))].filter(
      (id) => id !== NOTHING,
    );
    return parts.length > 1 ? this.share(`|${parts}`, { kind: "union", parts }) : (parts[0] ?? NOTHING);
  }

  shape(details?: Pick<Shape, "owner" | "label">): TermId {
    return this.add({ kind: "shape", members: [], bases: [], ...details });
  }

  shapeAt(id: TermId): Shape {
    return this.terms[id] as Shape;
  }

  variable(name: string, role: Role, line: number): TermId {
    return this.add({ kind: "variable", name, role, owner: this.place.owner, line, values: [] });
  }

  /** Undefined for any other term. */
  variableAt(id: TermId | undefined): Variable | undefined {
    const term = this.terms[id ?? UNKNOWN];
    return term?.kind === "variable" ? term : undefined;
  }

  assign(variable: TermId, value: TermId): void {
    const values = this.variableAt(variable)?.values;
    if (values && value !== NOTHING && values.at(-1) !== value) values.push(value);
  }

  /** A second declaration of a name adds to the first: an overload, or a type beside a value. */
  declare(name: SyntaxNode, role: Role = this.place.exports === undefined ? "local" : "global"): TermId {
    const text = this.textOf(name);
    return remembered(this.place.scope.names, text, () => this.variable(text, role, name.startLine));
  }

  lookUp(name: string): TermId {
    for (let scope: Scope | undefined = this.place.scope; scope; scope = scope.outer) {
      const variable = scope.names.get(name);
      if (variable !== undefined) return variable;
    }
    return this.share(`global ${name}`, { kind: "global", name });
  }

  /** The variable of a shape's member, which is made if need be. */
  memberOf(shape: TermId, name: string, line: number, role: Role = "member"): TermId {
    const members = remembered(this.#members, shape, () => new Map<string, TermId>());
    return remembered(members, name, () => {
      const variable = this.variable(name, role, line);
      this.shapeAt(shape).members.push(variable);
      return variable;
    });
  }

  /** The shape that has what is assigned to the properties of a variable: `Menu.Item = …`. */
  expandoOf(variable: TermId): TermId {
    return remembered(this.#expandos, variable, () => {
      const shape = this.shape({ owner: this.place.owner });
      this.assign(variable, shape);
      return shape;
    });
  }

  /** Gives a member or an export the value that `read` walks, and notes whether there is code in that. */
  fill(member: TermId, read: () => TermId): void {
    const before = this.codeTaken;
    this.assign(member, read());
    if (this.codeTaken > before) this.markAsCode(member);
  }

  markAsCode(member: TermId): void {
    const variable = this.variableAt(member) as Variable;
    variable.holdsCode = true;
    this.keys.add(FACT_KEY.code(variable.name));
  }
}
