// The call graph of one snapshot, as a language or a framework presents it.
import type { Facts, Span, SymbolFact } from "./facts.ts";

/**
 * Resolves names on demand, with no I/O of its own.
 * No answer may depend on which questions were asked before it.
 */
export interface Resolver {
  /**
   * Every edge that leaves a symbol's own code (not that of symbols nested in it), in a fixed order.
   * `context` is that of the edge by which the symbol was entered. Without one, the edges of every context are given.
   */
  edgesFrom(symbol: CodeSymbol, context?: string): readonly Edge[];
  /** The paths of all files that could hold an edge to this symbol. Too many costs only time. */
  possibleCallers(symbol: CodeSymbol): Iterable<string>;
  /** The name that users know: `db::Store::grow`, `pkg.module.Class.method`. */
  nameOf(symbol: CodeSymbol): string;
  /** The code behind a declaration, in every platform variant. A definition gives itself. */
  definitionsOf(symbol: CodeSymbol): readonly CodeSymbol[];
  /** The classes of the repository from which a class derives, directly at least. Only a language has them. */
  basesOf?(derived: CodeSymbol): readonly CodeSymbol[];
  /** Whether `target.name`, which stands on this line of `user`, could denote `target` there. */
  mayDenote(user: CodeSymbol, line: number, target: CodeSymbol): boolean;
}

/** A symbol in its place. Each exists once per snapshot, so it can key a `Map`. */
export interface CodeSymbol extends SymbolFact {
  readonly path: string;
  /** Its position among its file's symbols. */
  readonly index: number;
}

/** Control can pass from one symbol to another. The span is the whole expression, arguments included. */
export interface Edge extends Span {
  readonly caller: CodeSymbol;
  readonly callee: CodeSymbol;
  /** The call site, where the callee is named. The path is the caller's, unless wiring elsewhere makes the edge. */
  readonly path: string;
  readonly line: number;
  readonly kind: EdgeKind;
  readonly confidence: Confidence;
  /** The state in which the callee runs, such as an F Prime instance. The search visits a symbol once per context. */
  readonly context?: string;
}

export type EdgeKind =
  | "call"
  | "construct"
  /** A call that is not spelled out: a destructor, conversion, operator, property or protocol method. */
  | "implicit"
  /** A function is taken as a value, so whoever receives it may call it. */
  | "reference"
  /** A function is entered in a table, or handed to a registering decorator. */
  | "registration"
  /** Leads to a module's top level. */
  | "import"
  /** Leads to a macro, or to a global's initializer. */
  | "use"
  /** A package offers the symbol to its users. It counts only where it is new, and is never followed. */
  | "export"
  /** A connection in a topology, or code that is generated from a model. */
  | "wiring"
  /** The callee's name stands in text that could not be analysed. */
  | "unparsed";

/**
 * `exact`: resolved. `dispatch`: a possible target by class hierarchy, value flow or wiring.
 * `guess`: by name and arity only, because the receiver or pointer is unknown.
 */
export type Confidence = "exact" | "dispatch" | "guess";

/** One language's files in one snapshot. A file is parsed when first needed, so ask narrowly. Lists are in path order. */
export interface Sources<Detail = unknown> {
  readonly paths: readonly string[];
  has(path: string): boolean;
  file(path: string): SourceFile<Detail> | undefined;
  /**
   * The files with a symbol or key of this name, among those that mention every one of `words`.
   * A name is found only in a file whose text holds its first word, which excludes names pasted together by macros.
   */
  declaring(name: string, ...words: string[]): readonly SourceFile<Detail>[];
  /** The paths of the files whose text holds every one of these identifiers, and perhaps a few more. Parses nothing. */
  mentioning(...words: string[]): readonly string[];
}

export interface SourceFile<Detail = unknown> extends Facts<Detail> {
  readonly path: string;
  readonly symbols: readonly CodeSymbol[];
}
