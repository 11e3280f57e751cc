// The one interface behind which each framework adds the edges that no source file spells out.

import type { Limit } from "../contract/limits.ts";
import type { Language } from "../languages/language.ts";
import type { InputKind } from "../languages/models.ts";
import type { CodeSymbol, Contexts, Edge, Resolver, Sources } from "../languages/resolver.ts";

export interface Framework {
  readonly name: string;
  /** Undefined when the snapshot does not use the framework. This must be quick to find out. */
  open(host: FrameworkHost): FrameworkGraph | undefined;
}

/** One snapshot, as a framework sees it. */
export interface FrameworkHost {
  readonly throughServices: boolean;
  /** The deployments that the user names. */
  readonly deployments?: readonly string[];
  /** The paths of submodules whose content has not been fetched. */
  readonly absentSubmodules: readonly string[];
  sources<Detail>(language: Language<Detail>): Sources<Detail>;
  /** Whether a file is the repository's, and no stub. */
  isWritten(path: string): boolean;
  lines(path: string): readonly string[];
  /** Fetches the text of these files in one batch, ahead of `lines`. */
  preload(paths: Iterable<string>): void;
  /** Makes something from one language's files alone, unless a recent snapshot had the same files. */
  derive<Value extends object>(language: Language, make: () => Value): Value;
  /**
   * Adds a stub for a file that the framework's build would generate. It is indexed and resolved like any other.
   * Call it within `open`. A file that the repository really holds at that path wins.
   */
  generate(path: string, text: string): void;
  /** The graph of the languages alone. Use it, and `resolver`, only after `open` has returned. */
  readonly code: CodeView;
  /** The snapshot's one resolver of a language, for the questions that only that language can answer. */
  resolver(language: Language): Resolver;
}

export interface CodeView extends Names {
  edgesFrom(symbol: CodeSymbol, context?: string): readonly Edge[];
  callersOf(symbol: CodeSymbol): Iterable<CodeSymbol>;
  basesOf(derived: CodeSymbol): readonly CodeSymbol[];
  /** The classes that have this one among their `basesOf`. */
  childrenOf(base: CodeSymbol): readonly CodeSymbol[];
}

/** It has the last word on the symbols that it covers, so that stubs never show in an answer. */
export interface Overlay extends Names {
  /** No edge leads from a symbol that it covers to one that it does not, or back. */
  covers(symbol: CodeSymbol): boolean;
  edgesFrom(symbol: CodeSymbol, entered: Contexts): readonly Edge[];
  /** Every symbol with an edge to this one, in any context. Too many cost only time. */
  possibleCallers(symbol: CodeSymbol): Iterable<CodeSymbol>;
  /** All that its edges may name. */
  deployments(): readonly string[];
}

/** Edges between languages, which come on top of all others. */
export interface Bridge {
  edgesFrom(caller: CodeSymbol): readonly Edge[];
  edgesTo(callee: CodeSymbol): readonly Edge[];
}

type Names = Pick<Resolver, "nameOf" | "definitionsOf" | "mayDenote">;

export interface FrameworkGraph {
  /** Both are absent if the framework adds no edges. */
  readonly overlay?: Overlay;
  readonly bridge?: Bridge;
  /** Symbols of its own making that have edges and belong to this file, such as the ports of instances. */
  symbolsIn(path: string): readonly CodeSymbol[];
  /** Symbols of its own making that are started from outside, such as ground commands. */
  entryPoints(): readonly CodeSymbol[];
  /** What this snapshot wires or registers that the base did not, beyond the edges that stand on added lines. */
  startsSince(base: FrameworkGraph | undefined, lines: ChangedLines): readonly FrameworkStart[];
  /** The constants whose values it can compare with those of the base. */
  constantsSince?(base: FrameworkGraph | undefined, lines: ChangedLines): readonly ComparedConstant[];
  /** The outside input with which it starts a function of the program's. */
  inputTo?(symbol: CodeSymbol, parameter: string): InputKind | undefined;
  /** Absent if no values pass through symbols of its own making. */
  readonly values?: FrameworkValues;
  /** What it could not see, as far as that bears on these symbols. */
  limitsOn(visited: ReadonlySet<CodeSymbol>): readonly Limit[];
}

/** Each question is about a symbol of the framework's own making, such as a port. */
export interface FrameworkValues {
  /** Undefined if it does not hand its arguments on as they are. */
  handOverAt(element: CodeSymbol): HandOver | undefined;
  /** The outside input that it gives to the parameter at this position of its handler, or back to its caller. */
  inputFrom(element: CodeSymbol, to: number | "caller"): InputKind | undefined;
}

/** How many leading arguments of the call, and leading parameters of the handler, are not the values handed over. */
export interface HandOver {
  readonly arguments: number;
  readonly parameters: number;
}

export interface ChangedLines {
  /** The paths at head of the files that were added or modified. */
  readonly paths: readonly string[];
  /** The first added line of the range at head, if there is one. */
  firstAdded(path: string, startLine: number, endLine: number): number | undefined;
  /** The same, or else the line after a deletion within the range. */
  firstTouched(path: string, startLine: number, endLine: number): number | undefined;
  /** The files of a language, at the base or at head, that the two stored graphs do not share. */
  redonePaths(language: Language): readonly string[];
  /** What a symbol at head was at the base. Undefined for a new one. */
  formerSelf(symbol: CodeSymbol): CodeSymbol | undefined;
}

export interface ComparedConstant {
  readonly symbol: CodeSymbol;
  /** Absent if the value is the same. `source` is the definition that was edited. */
  readonly change?: { readonly anchor: FrameworkStart["anchor"]; readonly source?: CodeSymbol };
}

export interface FrameworkStart {
  readonly reason: "new-wiring" | "new-registration" | "rebound" | "guard-changed";
  readonly edge: Edge;
  /** The base had it too, and it counts only because its line is an added one. Such a line may be cosmetic. */
  readonly isRewritten?: boolean;
  /** The changed place responsible. */
  readonly anchor: { readonly path: string; readonly line: number };
}
