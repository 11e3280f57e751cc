// Decides from all files' notes how each is read: which files of other kinds are code, and with which macros from
// elsewhere a file is extracted again. It runs whenever a snapshot is opened, so it decodes no facts.
import { posix } from "node:path";
import { groupBy, remembered, uniqueBy } from "../../../support/collections.ts";
import type { Notes, PlacedNote } from "../../language.ts";
import { looksLikeMacro } from "../mask/tokens.ts";
import { isHeader, nearest } from "../resolve/names/includes.ts";
import { type Needs, noteKeys, type OfferedMacro } from "./notes.ts";

/** Directives, one a line: those that the file's includers define for it, and those of headers. */
export type Prelude = readonly [ofIncluders: string, ofHeaders: string];

/** Whatever C code includes is code. */
export function includedFiles(notes: Notes, others: () => readonly string[]): Map<string, string> {
  const endings = new Set(notes.under(noteKeys.include).map(({ value }) => value as string));
  const byName = groupBy(endings, (ending) => posix.basename(ending));
  const isIncluded = (path: string) =>
    byName.get(path.slice(path.lastIndexOf("/") + 1))?.some((ending) => endsWith(path, ending));
  return new Map(
    endings.size > 0
      ? others()
          .filter(isIncluded)
          .map((path) => [path, "c++"])
      : [],
  );
}

export function preludes(notes: Notes): Map<string, string> {
  const offers = new Offers(notes);
  const all = new Map<string, string>();
  for (const { path, value } of notes.under(noteKeys.needs)) {
    const [own, lacking, decorations] = value as Needs;
    const given = offers.toFile(path);
    const ofHeaders = offers.behind([...lacking, ...given.flatMap(({ uses }) => uses)], path);
    const names = new Set([...own, ...lacking, ...ofHeaders.flatMap(({ uses }) => uses)]);
    const isGiven = given.some(({ name }) => names.has(name)) && given.some(({ declares }) => declares);
    // `#define ALL_OPS OP(add) OP(cut)` declares whatever its user makes `OP` mean.
    const leadsBack = ofHeaders.some(({ uses }) => uses.some((name) => own.includes(name) && looksLikeMacro(name)));
    const isDeclaring = isGiven || leadsBack || ofHeaders.some(({ declares }) => declares);
    const attributes = decorations.flatMap((name) => {
      const behind = offers.behind([name], path);
      return behind.some(({ hasAttribute }) => hasAttribute) ? behind : [];
    });
    if (!isDeclaring && attributes.length === 0) continue;
    const wanted = uniqueBy([...(isDeclaring ? ofHeaders : []), ...attributes], ({ text }) => text);
    all.set(path, JSON.stringify([textOf(isGiven ? given : []), textOf(wanted)] satisfies Prelude));
  }
  return all;
}

class Offers {
  readonly #notes: Notes;
  readonly #byName = new Map<string, readonly (readonly PlacedNote[])[]>();

  constructor(notes: Notes) {
    this.#notes = notes;
  }

  /** What the includers of a file define for it. */
  toFile(path: string): OfferedMacro[] {
    const notes = isHeader(path) ? this.#notes.under(noteKeys.offerTo + posix.basename(path)) : [];
    const lists = notes.map(({ value }) => value as [string, OfferedMacro[]]);
    return uniqueBy(
      lists.flatMap(([ending, offers]) => (endsWith(path, ending) ? offers : [])),
      ({ text }) => text,
    );
  }

  /** The definitions of these macros in the headers nearest to a file, and of all that those use. */
  behind(names: readonly string[], path: string): OfferedMacro[] {
    const wanted = new Set(names);
    const found: OfferedMacro[] = [];
    for (const name of wanted) {
      for (const namesakes of this.#named(name)) {
        for (const { value } of nearest(
          namesakes.filter((note) => note.path !== path),
          path,
          (note) => note.path,
        )) {
          found.push(value as OfferedMacro);
          for (const used of (value as OfferedMacro).uses) wanted.add(used);
        }
      }
    }
    return uniqueBy(found, ({ text }) => text);
  }

  #named(name: string): readonly (readonly PlacedNote[])[] {
    return remembered(this.#byName, name, () => {
      const notes = this.#notes.under(noteKeys.offer + name).filter(({ path }) => isHeader(path));
      return [...groupBy(notes, ({ key }) => key).values()];
    });
  }
}

function textOf(offers: readonly OfferedMacro[]): string {
  return offers.map(({ text }) => text).join("\n");
}

function endsWith(path: string, ending: string): boolean {
  return `/${path}`.endsWith(`/${ending}`);
}
