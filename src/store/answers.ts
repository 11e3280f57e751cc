// Keeps what a resolver answered, so that the next run on the same sources does not resolve it again.
//
// An answer may depend on any file of its language, so it is keyed by all of them, and by the build that gave it.
import { createHash } from "node:crypto";
import type { Language } from "../languages/language.ts";
import { Lookups } from "../languages/lookups.ts";
import type { CallGraph, CodeSymbol, Confidence, Edge, EdgeKind, Resolver } from "../languages/resolver.ts";
import { lazy, remembered } from "../support/collections.ts";
import { buildId } from "../support/package-files.ts";
import { lostRows, parseStored } from "./index-failure.ts";
import type { IndexFile } from "./index-file.ts";
import type { IndexedSources } from "./sources.ts";

/** The position of its path among the sources, and its own in that file. */
type StoredSymbol = readonly [file: number, index: number];

type StoredEdge = readonly [
  file: number,
  index: number,
  line: number,
  startLine: number,
  endLine: number,
  kind: EdgeKind,
  confidence: Confidence,
  context: string | null,
];

/** The answers about one file's symbols, by question. */
type Sheet = Record<string, unknown>;

export class RememberingResolver implements CallGraph {
  readonly #sources: IndexedSources;
  readonly #index: IndexFile;
  readonly #resolver: () => Resolver;
  readonly #key: string;
  readonly #positions: ReadonlyMap<string, number>;
  readonly #storedPaths: ReadonlySet<string>;
  readonly #sheets = new Map<string, Sheet>();
  readonly #unsaved = new Map<string, Sheet>();
  readonly #edges = new Map<string | undefined, Map<CodeSymbol, readonly Edge[]>>();

  constructor(language: Language, sources: IndexedSources, index: IndexFile) {
    const listing = sources.blobs.map(({ entry, key }) => `${entry.path}\0${key}\0`).join("");
    this.#sources = sources;
    this.#index = index;
    this.#resolver = lazy(() => language.createResolver(sources, new Lookups()));
    this.#key = createHash("sha256")
      .update(buildId())
      .update(`${listing}${[...sources.aliases]}`)
      .digest("base64");
    this.#positions = new Map(sources.paths.map((path, position) => [path, position]));
    this.#storedPaths = new Set(index.answeredPaths(this.#key));
  }

  /** A language's edges all stand in their caller's file. */
  edgesFrom(caller: CodeSymbol, context?: string): readonly Edge[] {
    const edges = remembered(this.#edges, context, () => new Map<CodeSymbol, readonly Edge[]>());
    return remembered(edges, caller, () =>
      this.#answer(caller, `edges ${context ?? ""}`, (resolver) =>
        resolver.resolve(caller, context).edges.map((edge) => this.#stored(edge as Edge)),
      ).map((edge) => this.#edgeOf(caller, edge)),
    );
  }

  possibleCallers(symbol: CodeSymbol): Iterable<string> {
    const { paths } = this.#sources;
    const positions = this.#answer(symbol, "callers", (resolver) => {
      const callers = new Set(resolver.possibleCallers?.(symbol) ?? paths);
      return callers.size === paths.length ? "all" : [...callers].map((path) => this.#positionOf(path));
    });
    return positions === "all" ? paths : positions.flatMap((position) => paths[position] ?? []);
  }

  nameOf(symbol: CodeSymbol): string {
    return this.#answer(symbol, "name", (resolver) => resolver.nameOf(symbol));
  }

  definitionsOf(symbol: CodeSymbol): readonly CodeSymbol[] {
    return this.#symbols(symbol, "definitions", (resolver) => resolver.definitionsOf(symbol));
  }

  basesOf(derived: CodeSymbol): readonly CodeSymbol[] {
    return this.#symbols(derived, "bases", (resolver) => resolver.basesOf?.(derived) ?? []);
  }

  mayDenote(user: CodeSymbol, line: number, target: CodeSymbol): boolean {
    const question = `denotes ${line} ${this.#positionOf(target.path)} ${target.index}`;
    return this.#answer(user, question, (resolver) => resolver.mayDenote(user, line, target));
  }

  /** Writes the answers that are new. */
  save(): void {
    if (this.#unsaved.size === 0) return;
    const sheets = new Map([...this.#unsaved].map(([path, sheet]) => [path, JSON.stringify(sheet)]));
    this.#index.storeAnswers(this.#key, sheets);
    this.#unsaved.clear();
  }

  #answer<Answer>(symbol: CodeSymbol, question: string, ask: (resolver: Resolver) => Answer): Answer {
    const { path, index } = symbol;
    // A framework's symbol shares its path with the file's own, and may share its index.
    if (this.#sources.file(path)?.symbols[index] !== symbol) return ask(this.#resolver());
    const sheet = remembered(this.#sheets, path, () =>
      parseStored<Sheet>((this.#storedPaths.has(path) && this.#index.answers(this.#key, path)) || "{}"),
    );
    const key = `${index} ${question}`;
    if (sheet[key] === undefined) {
      sheet[key] = ask(this.#resolver());
      this.#unsaved.set(path, sheet);
    }
    return sheet[key] as Answer;
  }

  #symbols(symbol: CodeSymbol, question: string, ask: (resolver: Resolver) => readonly CodeSymbol[]): CodeSymbol[] {
    const store = ({ path, index }: CodeSymbol): StoredSymbol => [this.#positionOf(path), index];
    return this.#answer(symbol, question, (resolver) => ask(resolver).map(store)).map((each) => this.#symbolOf(each));
  }

  #stored({ callee, line, startLine, endLine, kind, confidence, context }: Edge): StoredEdge {
    return [this.#positionOf(callee.path), callee.index, line, startLine, endLine, kind, confidence, context ?? null];
  }

  #edgeOf(caller: CodeSymbol, edge: StoredEdge): Edge {
    return {
      caller,
      callee: this.#symbolOf(edge),
      path: caller.path,
      line: edge[2],
      startLine: edge[3],
      endLine: edge[4],
      kind: edge[5],
      confidence: edge[6],
      context: edge[7] ?? undefined,
    };
  }

  #symbolOf(stored: StoredSymbol | StoredEdge): CodeSymbol {
    return this.#sources.file(this.#sources.paths[stored[0]] ?? "")?.symbols[stored[1]] ?? lostRows();
  }

  #positionOf(path: string): number {
    return this.#positions.get(path) ?? -1;
  }
}
