// The call graph of one snapshot, as a language or a framework presents it.
import type { EntryPointKind, Facts, Span, SymbolFact } from "./facts.ts";
import type { Authentication, InputKind } from "./models.ts";

/**
 * Resolves one language's names in one snapshot, with no I/O of its own. No answer may depend on which questions were
 * asked before it. All but those of `mayDenote` are stored, so they note their look-ups (`lookups.ts`).
 */
export interface Resolver {
  /** What a symbol's code tells other code. It must not ask for `Sources.summaries`, which are not complete yet. */
  summarise?(symbol: CodeSymbol): Summarised;
  /**
   * All that leaves a symbol's own code (not that of symbols nested in it), in a fixed order.
   * `context` is that of the edge by which the symbol was entered. Without one, it covers every context.
   */
  resolve(symbol: CodeSymbol, context?: string): Resolution;
  /** What `Resolution.basis` would now be, for a symbol that had one. It takes less work than `resolve`. */
  basisOf?(symbol: CodeSymbol): string;
  /** The edges in a context, where they follow from the stored `edges` with less work than `resolve` takes. */
  narrow?(symbol: CodeSymbol, context: string, edges: readonly (Edge | SlotEdge)[]): (Edge | SlotEdge)[] | undefined;
  /** The name that users know: `db::Store::grow`, `pkg.module.Class.method`. */
  nameOf(symbol: CodeSymbol): string;
  /** The code behind a declaration, in every platform variant. A definition gives itself. */
  definitionsOf(symbol: CodeSymbol): readonly CodeSymbol[];
  /** The classes of the repository from which a class derives, directly at least. */
  basesOf?(derived: CodeSymbol): readonly CodeSymbol[];
  /** The overrides in a class, which virtual calls can select only once some code has the summary `MAKES`. */
  overridesIn?(made: CodeSymbol): readonly CodeSymbol[];
  /** Whether `target.name`, which stands on this line of `user`, could denote `target` there. `written` has its qualifiers. */
  mayDenote(user: CodeSymbol, line: number, target: CodeSymbol, written?: string): boolean;
  /** The entry points that code registers with a library, in a fixed order. They are not stored. */
  entryPoints?(): readonly ResolvedEntryPoint[];
  /** The requests that tests send to those, likewise. */
  requests?(): readonly Request[];
  /** What libraries put into a parameter of a function, or into a field of its receiver. It is not stored. */
  supplyOf?(user: CodeSymbol, role: "parameter" | "field", name: string): Supply;
  /** The input that libraries check. Only what is declared with one of these words need be given. It is not stored. */
  checkedInputs?(words: () => readonly string[]): readonly CheckedInput[];
  /** The routes and receivers that importing a file adds to the rest of the program. */
  subscribersIn?(file: CodeSymbol): readonly CodeSymbol[];
}

export interface Supply {
  readonly input?: InputKind;
  /** The functions whose result it is. */
  readonly givers: readonly CodeSymbol[];
}

/** A parameter of an entry point, or a field of a form. */
export interface CheckedInput {
  /** The function, or the class. */
  readonly owner: CodeSymbol;
  readonly name: string;
  /** The names of the tables in which code finds it under its own. */
  readonly holders: readonly string[];
  /** Set where code reads it as this field. */
  readonly field?: CodeSymbol;
  readonly constraints: readonly Constraint[];
  /** Where those are declared, besides the parameter itself. */
  readonly places: readonly (Span & Pick<CodeSymbol, "path" | "line">)[];
}

export interface Constraint {
  readonly name: string;
  /** Its code, if that is in the repository. */
  readonly symbol?: CodeSymbol;
  /** An upper limit, or a lower one negated. */
  readonly most?: number;
  readonly isExclusive?: boolean;
  /** It is computed, or too long to keep, so any edit to its declaration may loosen it. */
  readonly isUnread?: true;
  /** The name that such a limit is given by. */
  readonly spelling?: string;
  /** It leaves none of the sender's own text. */
  readonly isParsed?: true;
  /** Nothing gets past it. */
  readonly isTotal?: true;
  /** It lets more through, as `required=False` does. */
  readonly isWaiver?: true;
}

export interface Request {
  readonly sender: CodeSymbol;
  readonly line: number;
  /** To the code that answers it. Where its URL is not known, they are guesses at every route. */
  readonly edges: readonly Edge[];
  /** False if its URL is not known, or a library answers it. */
  readonly isFollowed: boolean;
}

/** One way in which something outside the repository's code starts a symbol. A view may have several. */
export interface ResolvedEntryPoint {
  readonly symbol: CodeSymbol;
  readonly kind: EntryPointKind;
  /** As its users know it: `POST /api/notes`. */
  readonly name: string;
  /** The checks that turn callers away before it runs. With none, it is not authenticated. */
  readonly guards: readonly AccessCheck[];
  /** What lifts a default check for it, such as `csrf_exempt` or a missing middleware. */
  readonly exemptions?: readonly Pick<AccessCheck, "name" | "path" | "line">[];
  /** The name by which code asks for its URL. */
  readonly alias?: string;
  /** For a class: the code of ours that a library's own handlers run. */
  readonly runs?: () => readonly CodeSymbol[];
  /** The parameters that are not outside input: the receiver, and what the library injects. */
  readonly injected: readonly string[];
}

export interface AccessCheck {
  readonly name: string;
  readonly authenticates: Authentication;
  /** Its code, if that is in the repository. */
  readonly symbol?: CodeSymbol;
  /** The functions of ours whose result says whether a caller may pass. */
  readonly predicates?: readonly CodeSymbol[];
  /** The method that says for which requests it holds. */
  readonly chosenBy?: CodeSymbol;
  /** Where it is applied. */
  readonly path: string;
  readonly line: number;
}

export interface Resolution {
  readonly edges: readonly (Edge | SlotEdge)[];
  /** Whether some context would give other edges. If not, the stored ones serve in all. */
  readonly isContextual?: boolean;
  /** The budgets that ran out, where guesses among the edges do not make up for it. Each becomes a limit. */
  readonly cuts?: readonly BudgetCut[];
  /** A digest of all that it took from summaries. While that stays the same, changed summaries change no edge. */
  readonly basis?: string;
}

/**
 * Stands for an edge to every symbol that has a summary under the key `slot`: all the overrides of a method, say.
 * So n calls of n overrides take 2n rows, and a new override leaves the callers as they are.
 */
export interface SlotEdge extends Omit<Edge, "callee"> {
  readonly slot: string;
}

export interface BudgetCut {
  readonly line: number;
  /** One sentence: what was not followed, and past which bound. */
  readonly message: string;
}

export interface Summarised {
  readonly summaries: readonly Summary[];
  /** What `resolve` would give without a context, where that is known already. It spares a second pass over the code. */
  readonly resolution?: Resolution;
}

/** Something that a symbol does to code elsewhere: it stores into a pointer, instantiates a template, fills a slot. */
export interface Summary {
  readonly key: string;
  /** Plain JSON, which refers to symbols by `Sources.idOf` and holds no line. */
  readonly value?: unknown;
}

/** Before the id of a class, the key of the summary that a symbol makes objects of it. */
export const MAKES = "makes ";

/** A symbol in its place. Each exists once per snapshot, so it can key a `Map`. */
export interface CodeSymbol extends SymbolFact {
  readonly path: string;
  /** Its position among its file's symbols. */
  readonly index: number;
}

/** Control can pass from one symbol to another. The span is the whole expression, arguments included. */
export interface Edge extends Span, Contexts {
  readonly caller: CodeSymbol;
  readonly callee: CodeSymbol;
  /** The call site, where the callee is named. The path is the caller's, unless wiring elsewhere makes the edge. */
  readonly path: string;
  readonly line: number;
  readonly kind: EdgeKind;
  readonly confidence: Confidence;
  /** Set if only some of a framework's deployments have it. */
  readonly deployments?: readonly string[];
}

/** The state in which a callee runs. The search visits a symbol once in each. Only its writer reads either text. */
export interface Contexts {
  /** The language's: a template's arguments, or whose callback it was given. */
  readonly context?: string;
  /** A framework's: the F Prime instance that is running. */
  readonly frameworkContext?: string;
}

/** The context of a macro, or a lambda's function, whose edges the caller has already. No edge leaves it. */
export const EXPANDED = "expanded";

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

export type IncludePaths = Readonly<Record<string, readonly (readonly string[])[]>>;

/** One language's files in one snapshot. A file is decoded when first needed, so ask narrowly. Lists are in path order. */
export interface Sources<Detail = unknown> {
  readonly paths: readonly string[];
  /** The other paths that symbolic links give these files, each with the real one. */
  readonly aliases: ReadonlyMap<string, string>;
  /** For a folder, each list of folders that a compiler searches when it builds a file there. */
  readonly includePaths?: IncludePaths;
  has(path: string): boolean;
  file(path: string): SourceFile<Detail> | undefined;
  /** The files with a symbol or key of this name, among those that mention every one of `words`. */
  declaring(name: string, ...words: string[]): readonly SourceFile<Detail>[];
  /** The paths of the files with a symbol or key of this name. Decodes nothing. */
  pathsDeclaring(name: string): readonly string[];
  /** The paths of the files whose text holds every one of these identifiers, and perhaps a few more. Decodes nothing. */
  mentioning(...words: string[]): readonly string[];
  /** The summaries under this key, by path and then by symbol. It notes its own look-up, unlike the others. */
  summaries(key: string): readonly { readonly symbol: CodeSymbol; readonly value: unknown }[];
  /**
   * A short text for a symbol, to put in contexts, summaries and keys. Edits leave it as it is, unless they change the
   * symbol's path, kind, qualified name or overload, or how many symbols above it have all those too.
   */
  idOf(symbol: CodeSymbol): string;
  symbolOf(id: string): CodeSymbol | undefined;
}

export interface SourceFile<Detail = unknown> extends Facts<Detail> {
  readonly path: string;
  readonly symbols: readonly CodeSymbol[];
  /** Frees the memory of `detail`. Reading it again decodes an equal one. */
  release?(): void;
}
