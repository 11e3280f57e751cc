// Files that take each other's place: the ports of a library to systems and boards, and programs side by side.
//
// A name proves nothing, since a compiler has a `Linux.cpp` and a `Darwin.cpp` in one program. The evidence is a pair of
// rivals: files whose paths differ in one word and that define the same function, which no linker would take together.

import {
  ALL_PLATFORMS,
  ALL_PROCESSORS,
  ALL_SYSTEMS,
  PLATFORM_WORDS,
  type Platforms,
} from "../../languages/platforms.ts";
import { conventionsOf } from "../../languages/registry.ts";
import type { CodeSymbol } from "../../languages/resolver.ts";
import type { Snapshot } from "../../store/snapshot.ts";
import { append, groupBy, lazy, remembered } from "../../support/collections.ts";
import { ANY_OPTIONS, type Choices, type OptionBits, onPlatforms } from "./presence.ts";

/** Between separators, or in camel case: `os_win32.c`, `FileWin32.cpp`. */
const WORD = /[A-Z]?[a-z][a-z\d]*|[A-Z][A-Z\d]*(?![a-z])/g;
/** These also name windows, checksums, streams, sockets and clocks, so a file with one needs a rival of its own. */
const AMBIGUOUS = /^(?:win|windows|mac|ios|arm|unix|posix)$/;
/** A build takes one of the folders in such a folder, and perhaps some that have no rivals. */
const ALTERNATIVES =
  /(?:^|\/)(?:arch|ports?|portable|platforms?|boards?|targets?|bsp|soc|apps|applications|programs|tools|examples|samples|demos)\/(?=[^/]+\/)/gi;

/** A path, cut around one word or folder. */
interface Cut {
  readonly path: string;
  readonly before: string;
  readonly word: string;
  readonly after: string;
}

export class Ports {
  readonly #snapshot: Snapshot;
  readonly #choices: Choices;
  readonly #nameOf: (symbol: CodeSymbol) => string;
  readonly #definitions = new Map<string, ReadonlyMap<string, readonly CodeSymbol[]>>();
  readonly #provenWords = new Map<string, boolean>();
  readonly #alternatives = new Map<string, (cut: Cut) => OptionBits>();

  constructor(snapshot: Snapshot, choices: Choices, nameOf: (symbol: CodeSymbol) => string) {
    this.#snapshot = snapshot;
    this.#choices = choices;
    this.#nameOf = nameOf;
  }

  optionsOf(path: string): OptionBits {
    if (!conventionsOf(path).isLinked) return ANY_OPTIONS;
    return [
      ...cutsAtPlatforms(path).flatMap((cut) => (this.#namesPlatform(cut) ? onPlatforms(platformsOf(cut)) : [])),
      ...cutsAtAlternatives(path).map((cut) => this.#choiceAmong(cut.before)(cut)),
    ].reduce((a, b) => a & b, ANY_OPTIONS);
  }

  /** Once `linux.c` has a rival, `linux-inotify.c` beside it needs none. */
  #namesPlatform(cut: Cut): boolean {
    const { byTwin, byWord } = this.#platformCuts();
    const hasRival = (own: Cut): boolean =>
      (byTwin.get(twinKeyOf(own)) ?? []).some(
        (other) => areDisjoint(platformsOf(own), platformsOf(other)) && this.#areRivals(own.path, other.path),
      );
    if (AMBIGUOUS.test(cut.word) && !cut.after.includes("/")) return hasRival(cut);
    return remembered(this.#provenWords, wordKeyOf(cut), () => byWord.get(wordKeyOf(cut))?.some(hasRival) ?? false);
  }

  readonly #platformCuts = lazy(() => {
    const cuts = this.#linkedPaths().flatMap(cutsAtPlatforms);
    return { byTwin: groupBy(cuts, twinKeyOf), byWord: groupBy(cuts, wordKeyOf) };
  });

  /** One board may borrow the files of another. So a file is missing only from the folders that have a rival of it. */
  #choiceAmong(parent: string): (cut: Cut) => OptionBits {
    return remembered(this.#alternatives, parent, () => {
      const twins = new Map<string, Cut[]>();
      for (const path of this.#linkedPaths().filter((each) => each.startsWith(parent))) {
        for (const cut of cutsAtAlternatives(path)) if (cut.before === parent) append(twins, cut.after, cut);
      }
      const folders = [...new Set([...twins.values()].flatMap((cuts) => (cuts.length > 1 ? cuts.map(wordOf) : [])))];
      const confine = this.#choices.add(folders);
      return ({ path, after }) => {
        const rivals = twins.get(after)?.filter((other) => other.path !== path && this.#areRivals(path, other.path));
        const taken = new Set(rivals?.map(wordOf));
        return taken.size > 0 ? confine(folders.filter((folder) => !taken.has(folder))) : ANY_OPTIONS;
      };
    });
  }

  #areRivals(path: string, other: string): boolean {
    const theirs = this.#definitionsIn(other);
    return [...this.#definitionsIn(path)].some(([key, own]) =>
      theirs.get(key)?.some((rival) => own.some((symbol) => this.#nameOf(symbol) === this.#nameOf(rival))),
    );
  }

  #definitionsIn(path: string): ReadonlyMap<string, readonly CodeSymbol[]> {
    return remembered(this.#definitions, path, () => {
      const symbols = this.#snapshot.file(path)?.symbols ?? [];
      const internal = new Set(symbols.flatMap(({ visibility, name }) => (visibility === "internal" ? name : [])));
      const linked = symbols.filter(
        ({ kind, name, declarationOnly, entryPoint }) =>
          kind === "function" && !declarationOnly && entryPoint !== "test" && !internal.has(name),
      );
      return groupBy(linked, ({ name, overload }) => `${name}${overload}`);
    });
  }

  readonly #linkedPaths = lazy(() => this.#snapshot.sourcePaths.filter((path) => conventionsOf(path).isLinked));
}

const ANY_PLATFORM_WORD = new RegExp([...PLATFORM_WORDS.keys()].join("|"), "i");

function cutsAtPlatforms(path: string): Cut[] {
  if (!ANY_PLATFORM_WORD.test(path)) return [];
  return [...path.matchAll(WORD)].flatMap(({ 0: written, index }) => {
    const word = written.toLowerCase();
    const after = path.slice(index + word.length).replace(/\.\w+$/, "");
    return PLATFORM_WORDS.has(word) ? { path, before: path.slice(0, index), word, after } : [];
  });
}

function cutsAtAlternatives(path: string): Cut[] {
  return [...path.matchAll(ALTERNATIVES)].map(({ 0: parent, index }) => {
    const start = index + parent.length;
    const end = path.indexOf("/", start);
    return { path, before: path.slice(0, start), word: path.slice(start, end), after: path.slice(end) };
  });
}

/** `unix/env_unix.c` is a twin of `win/env_win.c`. */
function twinKeyOf({ before, word, after }: Cut): string {
  const rest = after.replace(WORD, (each) => (PLATFORM_WORDS.has(each.toLowerCase()) ? "*" : each));
  return `${before.replace(WORD, (each) => (each.toLowerCase() === word ? "*" : each))}*${rest}`;
}

/** The word, and the folder in which it names files or folders. */
function wordKeyOf({ before, word }: Cut): string {
  return `${before.slice(0, before.lastIndexOf("/") + 1)} ${word}`;
}

function wordOf({ word }: Cut): string {
  return word;
}

function platformsOf({ word }: Cut): Platforms {
  return PLATFORM_WORDS.get(word) ?? ALL_PLATFORMS;
}

function areDisjoint(a: Platforms, b: Platforms): boolean {
  return !(a & b & ALL_SYSTEMS) || !(a & b & ALL_PROCESSORS);
}
