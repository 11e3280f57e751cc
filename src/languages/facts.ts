// What extraction keeps of one blob: plain JSON data that depends on nothing but the blob's text and dialect.

import type { Platforms } from "./platforms.ts";

export interface Facts<Detail = unknown> {
  /** In source order, so a symbol follows the one that encloses it. The first is the file's top level. */
  readonly symbols: readonly SymbolFact[];
  /** Names besides its symbols' under which `Sources.declaring` finds this file. */
  readonly keys?: readonly string[];
  readonly unparsed: readonly UnparsedRegion[];
  readonly platformRegions?: readonly PlatformRegion[];
  /** For `Language.includedFiles` and `Language.preludes`. They are not among the facts that a resolver sees. */
  readonly notes?: readonly Note[];
  /** Whatever the language's resolver needs. Nothing outside the language's folder reads it. */
  readonly detail: Detail;
}

export interface Note {
  readonly key: string;
  /** Plain JSON. */
  readonly value: unknown;
}

/** An inclusive range of lines, which start at 1. */
export interface Span {
  readonly startLine: number;
  readonly endLine: number;
}

/** A named piece of code. Its span covers all of it: template heads, decorators, body and initializer. */
export interface SymbolFact extends Span {
  /** The last part of the name: `grow`, `~Store`, `operator==`. Empty for a file's top level. */
  readonly name: string;
  /** The name as far as this blob alone can qualify it. `Resolver.nameOf` gives the whole. */
  readonly qualifiedName: string;
  readonly kind: SymbolKind;
  /** The line of the name; 0 for a file's top level. */
  readonly line: number;
  /** Set on a prototype or `extern` variable: `Resolver.definitionsOf` finds the code. */
  readonly declarationOnly?: true;
  /** Tells overloads apart, and is the same on a declaration and its definition: `(int,Key)const`. */
  readonly overload?: string;
  /** Absent when public, or when only a declaration elsewhere says. */
  readonly visibility?: Visibility;
  /** Set when its own text shows that something outside starts it. `Graph.entryPointsAt` knows the others too. */
  readonly entryPoint?: EntryPointKind;
}

export const ENTRY_POINT_KINDS = ["main", "test", "script", "command", "parameter", "port", "route", "task"] as const;

export type EntryPointKind = (typeof ENTRY_POINT_KINDS)[number];

export type SymbolKind =
  | "file"
  /** Methods, constructors, operators and lambdas too. */
  | "function"
  | "class"
  /** An alias or an enumeration. */
  | "type"
  | "field"
  /** A global, a constant or an enumerator. Never a local. */
  | "variable"
  | "macro"
  /** Part of a model rather than of code: a component, port, command, instance or topology. */
  | "element";

/** From narrowest to widest. `internal` is confined to its file or module, by linkage or by convention. */
export type Visibility = "private" | "protected" | "internal";

/** Lines that are compiled for some platforms only. */
export interface PlatformRegion extends Span {
  readonly platforms: Platforms;
}

/** Text that the extractor could not understand, and that may therefore hide a call. */
export interface UnparsedRegion extends Span {
  /** The identifiers in it that could name a callee. */
  readonly names: readonly string[];
}
