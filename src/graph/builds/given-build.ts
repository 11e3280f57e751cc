// The one build that the user describes: which files it compiles, and with which macros.
import { posix } from "node:path";
import type { Span } from "../../languages/facts.ts";
import { conventionsOf } from "../../languages/registry.ts";
import type { Snapshot } from "../../store/snapshot.ts";
import { groupBy, lazy, remembered } from "../../support/collections.ts";

export interface GivenBuild {
  /** A file may be compiled several times. */
  readonly compilations: readonly Compilation[];
  /** Files that count as built though they may have no compilation. */
  readonly alsoBuilt: readonly string[];
}

export interface Compilation {
  readonly path: string;
  /** `null` is one that is taken away. Of any other nothing is known, since a generated header may define it. */
  readonly macros: Readonly<Record<string, string | null>>;
}

export class GivenFiles {
  readonly #snapshot: Snapshot;
  readonly #build: GivenBuild;
  readonly #compilations: ReadonlyMap<string, readonly Compilation[]>;
  readonly #omitted = new Map<string, boolean>();

  constructor(snapshot: Snapshot, build: GivenBuild) {
    this.#snapshot = snapshot;
    this.#build = build;
    this.#compilations = groupBy(build.compilations, ({ path }) => path);
  }

  omits(path: string): boolean {
    return remembered(this.#omitted, path, () => {
      if (!conventionsOf(path).isTranslationUnit?.(path) || this.#compilations.has(path)) return false;
      return !this.#build.alsoBuilt.includes(path) && !this.#isIncluded(path);
    });
  }

  /** The lines that none of its compilations keeps. Any of them may include a header. */
  skippedIn(path: string): Span[] {
    const { withoutProse, skippedLines } = conventionsOf(path);
    if (!skippedLines) return [];
    const own = this.#compilations.get(path);
    const code = withoutProse(this.#snapshot.lines(path).join("\n"));
    const given = Object.entries(own ? sharedMacros(own) : this.#macrosOfAll());
    const lasting = given.filter(([name]) => code.includes(name) && this.#filesWith(path, "undef", name).length === 0);
    return lasting.length > 0 ? skippedLines(code, Object.fromEntries(lasting)) : [];
  }

  readonly #macrosOfAll = lazy(() => sharedMacros(this.#build.compilations));

  /** As in a unity build. */
  #isIncluded(path: string): boolean {
    const name = posix.basename(path);
    const includes = (other: string, line: string) =>
      posix.basename(conventionsOf(other).includedBy?.(line) ?? "") === name;
    return this.#filesWith(path, name).some((other) =>
      this.#snapshot.lines(other).some((line) => includes(other, line)),
    );
  }

  /** Those in the language of `path` that hold all these words. */
  #filesWith(path: string, ...words: string[]): readonly string[] {
    const language = this.#snapshot.languageOf(path);
    return language ? this.#snapshot.sources(language).mentioning(...words) : [];
  }
}

function sharedMacros(compilations: readonly Compilation[]): Compilation["macros"] {
  const entries = Object.entries(compilations[0]?.macros ?? {});
  return Object.fromEntries(
    entries.filter(([name, value]) => compilations.every(({ macros }) => macros[name] === value)),
  );
}
