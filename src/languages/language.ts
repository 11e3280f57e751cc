// The one interface behind which each language hides.

import type { Conventions } from "./conventions.ts";
import type { Facts, Note } from "./facts.ts";
import type { FlowGraph } from "./flow/nodes.ts";
import type { ExcerptRules } from "./flow/parts.ts";
import type { ChangedLookup, Lookups } from "./lookups.ts";
import type { LibraryModel } from "./models.ts";
import type { QueryMatch } from "./query.ts";
import type { IncludePaths, Resolver, Sources } from "./resolver.ts";
import type { Extent, Grammar } from "./syntax.ts";

export interface Language<Detail = unknown> {
  /** Also the name of its folder in `queries`. */
  readonly name: string;
  /** Part of the key of stored facts: raise it whenever the same text would be extracted differently. */
  readonly version: number;
  readonly conventions: Conventions;
  /** The absolute path of the tree-sitter grammar that reads this dialect. */
  wasmPath(dialect: string): string;
  /**
   * How this path is to be read, or undefined if it is not in this language.
   * It is all that extraction learns of the path, so that a renamed file keeps its facts.
   */
  dialectOf(path: string): string | undefined;
  /** False for a dialect whose statements the grammar cannot read. */
  hasOutline?(dialect: string): boolean;
  /** For the outline of a language whose grammar cannot read the text as it is. */
  preprocess?(text: string, dialect: string): Preprocessed;
  /** Never throws on bad source: what it cannot understand goes into `unparsed`. */
  extract(text: string, dialect: string, grammar: Grammar, prelude?: string): Facts<Detail>;
  /** Of the files in none of our languages, those that this one's files take in as code, each with its dialect. */
  includedFiles?(notes: Notes, others: () => readonly string[]): ReadonlyMap<string, string>;
  /** For each file that cannot be understood alone, the text from other files with which it is extracted again. */
  preludes?(notes: Notes): ReadonlyMap<string, string>;
  /** What the values in a text are computed from. It is asked only of files that a value comes to. */
  readFlow?(text: string, dialect: string, grammar: Grammar): FlowGraph;
  /** Without them, a file's flow graph is read all at once. */
  readonly excerpts?: ExcerptRules;
  /** The libraries that it comes with. */
  readonly models?: readonly LibraryModel[];
  createResolver(sources: Sources<Detail>, lookups: Lookups, settings?: ResolverSettings): Resolver;
  /**
   * The look-ups whose results may differ between two snapshots, in which these paths were added, changed or deleted.
   * The symbols of those files are resolved again in any case. A path may also be an alias that came or went.
   */
  changedLookups(before: Sources<Detail>, after: Sources<Detail>, paths: readonly string[]): Iterable<ChangedLookup>;
}

/** All that a resolver is told besides the files. It is plain JSON: it crosses threads, and keys the stored graphs. */
export interface ResolverSettings {
  /** The user's, which win over the language's own. */
  readonly models?: readonly LibraryModel[];
  readonly includePaths?: IncludePaths;
}

/** The part that bears on a language. Undefined if none does, so that its graphs are those of any other run. */
export function settingsFor({ name, conventions }: Language, settings: ResolverSettings): ResolverSettings | undefined {
  const models = settings.models?.filter(({ language }) => language === name) ?? [];
  const includePaths = conventions.isLinked && settings.includePaths;
  return models.length > 0 || includePaths ? { models, includePaths } : undefined;
}

/** The notes of one language's files in one snapshot. */
export interface Notes {
  /** By path. A key that ends in `*` stands for all that begin so. */
  under(key: string): readonly PlacedNote[];
}

export interface PlacedNote extends Note {
  readonly path: string;
}

export interface Preprocessed {
  /** What the grammar reads. */
  readonly text: string;
  /** Maps its offsets to those of the source. */
  readonly offsetOf: (offset: number) => number;
  /** The tokens of the source. */
  readonly tokens: readonly Extent[];
  /** What `statements.scm` would have captured in the parts that were taken out. */
  readonly matches: readonly QueryMatch[];
}
