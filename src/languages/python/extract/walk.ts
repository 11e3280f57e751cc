// The state of the one walk over a file's syntax tree: where it is, and what is bound there.

import type { Span, SymbolFact, SymbolKind } from "../../facts.ts";
import type { SyntaxNode } from "../../syntax.ts";
import { type ExpressionId, MODULE_SCOPE, type ReadKind, type ScopeId, type SiteKind, UNKNOWN } from "../detail.ts";
import { LocalNames } from "./locals.ts";
import { type OpenScope, Tables, variableIn } from "./tables.ts";
import { reportUnparsed } from "./unparsed.ts";

/** Deeper syntax is reported as unparsed. CPython itself stops at 200 nested brackets and 100 nested blocks. */
export const MAX_DEPTH = 400;

/** The mutually recursive halves of the walk. */
export interface Readers {
  expression(walk: Walk, node: SyntaxNode, use: ReadKind): ExpressionId;
  statement(walk: Walk, node: SyntaxNode): void;
}

/** What the walk keeps for each scope that it is inside. */
interface Frame {
  readonly id: ScopeId;
  readonly scope: OpenScope;
  readonly outer: Frame | undefined;
  readonly locals: LocalNames;
  /** Names declared `global` or `nonlocal`, with the scope that owns each. */
  readonly borrowed: Map<string, OpenScope>;
  /** The targets of the comprehensions being read, which hide other names. */
  comprehended: ReadonlyMap<string, ExpressionId>;
}

export class Walk {
  readonly tables: Tables;
  readonly text: string;
  frame: Frame;
  /** The symbol whose code is being read. */
  owner = 0;
  /** True under `if TYPE_CHECKING`. */
  typeOnly = false;
  #depth = 0;
  readonly #readers: Readers;
  readonly #isAscii: boolean;

  constructor(text: string, root: SyntaxNode, readers: Readers) {
    this.text = text;
    this.tables = new Tables(root.endLine);
    this.frame = newFrame(MODULE_SCOPE, this.tables.scopes[MODULE_SCOPE] as OpenScope, undefined);
    this.#readers = readers;
    this.#isAscii = !/\P{ASCII}/u.test(text);
  }

  expression(node: SyntaxNode | undefined, use: ReadKind = "value"): ExpressionId {
    if (!node || !this.#descend(node)) return UNKNOWN;
    const id = this.#readers.expression(this, node, use);
    this.#depth--;
    return id;
  }

  statement(node: SyntaxNode | undefined): void {
    if (!node || !this.#descend(node)) return;
    this.#readers.statement(this, node);
    this.#depth--;
  }

  /** Runs `read` one level down, unless that is too deep. For recursion that passes neither reader. */
  nested(node: SyntaxNode, read: () => void): void {
    if (!this.#descend(node)) return;
    read();
    this.#depth--;
  }

  /** Without comments and errors. */
  children(node: SyntaxNode): readonly SyntaxNode[] {
    return node.children.every(isPart) ? node.children : node.children.filter(isPart);
  }

  /** What stands between each of a node's children and the next: `+=`, `not in`. */
  operatorsOf(node: SyntaxNode): string[] {
    const parts = this.children(node);
    return parts.slice(1).map(({ start }, i) => {
      const between = this.text.slice(parts[i]?.end, start);
      return between.replace(/(?:#.*|[\s\\])+/g, " ").trim();
    });
  }

  textOf(node: SyntaxNode | undefined): string {
    const text = node ? this.text.slice(node.start, node.end) : "";
    // To Python, the micro sign and the Greek mu are one letter.
    return this.#isAscii || node?.type !== "identifier" ? text : text.normalize("NFKC");
  }

  /** Whether the code being read gives a global or a class-level name its value. */
  get isInInitializer(): boolean {
    return /^(?:variable|field)$/.test(this.tables.symbols[this.owner]?.kind ?? "");
  }

  site(kind: SiteKind, expression: ExpressionId, line: number, span?: Span): void {
    this.tables.addSite(this.owner, kind, expression, line, span);
  }

  /** Notes that the syntax at `node` calls a special method of `operand`, unless that is plainly a builtin. */
  protocol(method: string, operand: ExpressionId, node: SyntaxNode): void {
    if (BUILTIN_OPERANDS.has(this.tables.get(operand).kind)) return;
    this.tables.addSite(this.owner, "protocol", operand, node.startLine, spanOf(node), method);
  }

  /** The value of a name here. */
  lookUp(name: string): ExpressionId {
    const { comprehended, locals, id } = this.frame;
    return comprehended.get(name) ?? locals.known.get(name) ?? this.tables.name(name, id);
  }

  bind(name: string, value: ExpressionId): void {
    const { scope, borrowed, locals } = this.frame;
    variableIn((borrowed.get(name) ?? scope).variables, name).values.push(value);
    // Any function can rebind a global between two lines, so only locals are tracked.
    if (scope.kind === "function") locals.assign(name, value);
    else locals.forget(name);
  }

  /** Adds a symbol that belongs to the current scope. */
  declare(name: string, kind: SymbolKind, line: number, span: Span, more?: Partial<SymbolFact>): number {
    const outer = this.tables.symbols[this.frame.scope.symbol]?.qualifiedName;
    return this.tables.addSymbol({
      name,
      qualifiedName: outer ? `${outer}.${name}` : name,
      kind,
      line,
      ...span,
      ...(name.startsWith("_") && !name.endsWith("__") && { visibility: "internal" }),
      ...more,
    });
  }

  addScope(kind: "class" | "function", symbol: number): [ScopeId, OpenScope] {
    const scope: OpenScope = { kind, parent: this.frame.id, symbol, variables: new Map() };
    return [this.tables.scopes.push(scope) - 1, scope];
  }

  inScope(id: ScopeId, scope: OpenScope, read: () => void): void {
    const outer = this.frame;
    this.frame = newFrame(id, scope, outer);
    const first = this.tables.size;
    this.onBehalfOf(scope.symbol, read);
    scope.body = [first, this.tables.size];
    this.frame = outer;
  }

  onBehalfOf<Result>(symbol: number, read: () => Result): Result {
    const outer = this.owner;
    this.owner = symbol;
    const result = read();
    this.owner = outer;
    return result;
  }

  /** Reads an initializer or a default. It belongs to `symbol`, but its calls also run as part of the current one. */
  initializerOf<Result>(symbol: number, read: () => Result): Result {
    const sites = this.tables.sites[symbol] ?? [];
    const first = sites.length;
    const result = this.onBehalfOf(symbol, read);
    for (const site of sites.slice(first)) {
      if (site.kind === "call" || site.kind === "protocol" || site.kind === "import") {
        this.tables.sites[this.owner]?.push(site);
      }
    }
    return result;
  }

  #descend(node: SyntaxNode): boolean {
    if (this.#depth < MAX_DEPTH) return ++this.#depth > 0;
    reportUnparsed(this.tables, this.textOf(node), spanOf(node));
    return false;
  }
}

const BUILTIN_OPERANDS = new Set(["unknown", "none", "scalar", "literal", "template", "display"]);

function isPart({ type }: SyntaxNode): boolean {
  return type !== "comment" && type !== "line_continuation" && type !== "ERROR";
}

function newFrame(id: ScopeId, scope: OpenScope, outer: Frame | undefined): Frame {
  const comprehended = outer?.comprehended ?? new Map();
  return { id, scope, outer, locals: new LocalNames(), borrowed: new Map(), comprehended };
}

export function spanOf({ startLine, endLine }: SyntaxNode): Span {
  return { startLine, endLine };
}
