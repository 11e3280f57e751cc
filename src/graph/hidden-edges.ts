// The edges that text we could not analyse may hide. They are known by name only, and never make a verdict certain.

import type { Span } from "../languages/facts.ts";
import type { Language } from "../languages/language.ts";
import type { CodeSymbol, Edge } from "../languages/resolver.ts";
import { overlaps } from "../languages/spans.ts";
import type { Snapshot } from "../store/snapshot.ts";
import { groupBy, lazy, remembered } from "../support/collections.ts";

export class HiddenEdges {
  readonly #snapshot: Snapshot;
  readonly #byCaller = new Map<CodeSymbol, readonly Edge[]>();
  readonly #byFile = new Map<string, ReadonlyMap<CodeSymbol, Edge[]>>();

  constructor(snapshot: Snapshot) {
    this.#snapshot = snapshot;
  }

  /** Asked twice, it gives the same objects. */
  edgesFrom(caller: CodeSymbol): readonly Edge[] {
    const mayHide = this.#snapshot.file(caller.path)?.unparsed.length || this.#unreadByUser().has(caller.path);
    return mayHide ? remembered(this.#byCaller, caller, () => this.#find(caller)) : [];
  }

  #find(caller: CodeSymbol): Edge[] {
    const language = this.#snapshot.languageOf(caller.path);
    const file = this.#snapshot.file(caller.path);
    if (!language || !file || file.symbols[caller.index] !== caller) return [];
    const regions = file.unparsed.filter((region) => overlaps(region, caller));
    const outOfRegions = regions.flatMap((region) =>
      region.names
        .flatMap((name) => functionsNamed(this.#snapshot, language, name))
        .map((callee) => hiddenEdge(caller, callee, region)),
    );
    const unread =
      caller.kind === "function" || caller.kind === "file" ? (this.#unreadByUser().get(caller.path) ?? []) : [];
    return [...outOfRegions, ...unread.map((callee) => hiddenEdge(caller, callee, caller))];
  }

  edgesTo(callee: CodeSymbol): Edge[] {
    const snapshot = this.#snapshot;
    const language = snapshot.languageOf(callee.path);
    if (!language) return [];
    const users = [...this.#unreadByUser()].filter(([, unread]) => unread.includes(callee)).map(([path]) => path);
    const hiding =
      callee.kind === "function"
        ? [...snapshot.graphOf(language).pathsHiding(callee.name), ...this.#unreadPaths()]
        : [];
    return [...new Set([...users, ...hiding])]
      .filter((path) => snapshot.tree.entries.has(path))
      .flatMap((path) => remembered(this.#byFile, path, () => this.#edgesIn(path)).get(callee) ?? []);
  }

  #edgesIn(path: string): ReadonlyMap<CodeSymbol, Edge[]> {
    const edges = this.#snapshot.file(path)?.symbols.flatMap((caller) => this.edgesFrom(caller)) ?? [];
    return groupBy(edges, ({ callee }) => callee);
  }

  readonly #unreadPaths = lazy(() => this.#snapshot.sourcePaths.filter((path) => this.#snapshot.whyUnread(path)));

  /** For each file, the top levels of the unread files that seem to define a name which it mentions. */
  readonly #unreadByUser = lazy(() => {
    const byUser = new Map<string, CodeSymbol[]>();
    for (const path of this.#unreadPaths()) {
      const [language, file] = [this.#snapshot.languageOf(path), this.#snapshot.file(path)];
      if (!language || !file) continue;
      const users = new Set(file.keys?.flatMap((name) => this.#snapshot.sources(language).mentioning(name)));
      for (const user of users) remembered(byUser, user, () => []).push(...file.symbols);
    }
    return byUser;
  });
}

/** Every definition of a function with this name, in any scope. */
export function functionsNamed(snapshot: Snapshot, language: Language, name: string): CodeSymbol[] {
  return snapshot
    .sources(language)
    .declaring(name)
    .filter(({ path }) => snapshot.tree.entries.has(path))
    .flatMap(({ symbols }) => symbols)
    .filter((symbol) => symbol.name === name && symbol.kind === "function" && !symbol.declarationOnly);
}

function hiddenEdge(caller: CodeSymbol, callee: CodeSymbol, { startLine, endLine }: Span): Edge {
  const line = Math.max(startLine, caller.startLine);
  return { caller, callee, path: caller.path, line, startLine, endLine, kind: "unparsed", confidence: "guess" };
}
