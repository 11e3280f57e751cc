// The macros that the changed build files now give another value.
import { posix } from "node:path";
import type { Limit } from "../../contract/limits.ts";
import type { Place } from "../../graph/steps.ts";
import type { BuildMacro } from "../../languages/conventions.ts";
import type { Language } from "../../languages/language.ts";
import { LANGUAGES } from "../../languages/registry.ts";
import type { Snapshot } from "../../store/snapshot.ts";
import { groupBy, lazy, remembered } from "../../support/collections.ts";
import type { ChangedFile, Comparison } from "../comparison.ts";

/** `null` is the value of a macro that is not defined. */
export interface BuildToggle extends Pick<BuildMacro, "name" | "isVariable"> {
  readonly language: Language;
  readonly before: string | null;
  readonly after: string | null;
  readonly anchor: Place;
}

interface Setting extends BuildMacro {
  readonly file: ChangedFile;
  readonly anchor: Place;
  readonly isOfProduct: boolean;
}

type Named = Pick<BuildToggle, "language" | "name">;

export function buildToggles(comparison: Comparison, isUsed: (macro: Named) => boolean): BuildToggle[] {
  return LANGUAGES.flatMap((language) => {
    const [before, after] = [settingsAt(comparison, "base", language), settingsAt(comparison, "head", language)];
    const wasGiven = givenTest(comparison, language, before);
    const exported = lazy(
      () => new Set([comparison.base, comparison.head].flatMap(({ snapshot }) => exportsOf(snapshot, language))),
    );
    // What only moves, to another file too, sets nothing.
    const changed = [...without(before, after).map(asSide(false)), ...without(after, before).map(asSide(true))].filter(
      ({ name, needsExport }) => isUsed({ language, name }) && (!needsExport || exported().has(name)),
    );
    const groups = groupBy(changed, ({ name, isOfProduct, isForTests }) => `${name} ${isOfProduct} ${!isForTests}`);
    return [...groups.values()].flatMap((settings) => {
      const [removed, added] = [settings.filter(({ isNew }) => !isNew), settings.filter(({ isNew }) => isNew)];
      // A build that is gone runs nothing.
      const edits = added.length > 0 ? added : removed.filter(({ file }) => file.head);
      return edits.map((setting) => {
        const former = removed.find(({ scope }) => scope === setting.scope) ?? removed[0];
        const isAside = isBesideProduct(setting) && (!former || isBesideProduct(former));
        const isMoot = isAside || (!former && wasGiven(setting));
        const [before, after] = isMoot ? [null, null] : valuesOf(former, setting.isNew ? setting : undefined);
        return { language, name: setting.name, isVariable: setting.isVariable, before, after, anchor: setting.anchor };
      });
    });
  });
}

/** It is in the product's build file, but not in what that builds by default. */
function isBesideProduct({ isOfProduct, isOff, isForTests }: Setting): boolean {
  return isOfProduct && Boolean(isOff || isForTests);
}

/**
 * Whether the product had this value already: from the same file or, for a new file, from one beside or above it.
 * Any other may build another program.
 */
function givenTest(comparison: Comparison, { conventions }: Language, before: readonly Setting[]) {
  const { snapshot } = comparison.base;
  const keyOf = ({ name, value, isVariable }: BuildMacro) => JSON.stringify([name, value, !isVariable]);
  const keysOf = (macros: readonly BuildMacro[]) =>
    new Set(macros.filter(({ isOff, isForTests }) => !isOff && !isForTests).map(keyOf));
  const inFiles = new Map([...groupBy(before, ({ file }) => file)].map(([file, macros]) => [file, keysOf(macros)]));
  const folders = lazy(() => {
    const survives = (path: string) =>
      comparison.head.snapshot.tree.entries.has(path) && comparison.product.hasFile(path);
    return groupBy(
      [...snapshot.tree.entries.keys()].filter((path) => conventions.buildReaderOf?.(path) && survives(path)),
      (path) => posix.dirname(path),
    );
  });
  const inFolders = new Map<string, ReadonlySet<string>>();
  const isGivenFrom = (folder: string, key: string): boolean =>
    remembered(inFolders, folder, () =>
      keysOf(readAll(snapshot, folders().get(folder) ?? [], conventions.buildReaderOf).map(([macro]) => macro)),
    ).has(key) ||
    (folder !== "." && isGivenFrom(posix.dirname(folder), key));
  return (setting: Setting): boolean =>
    setting.isOfProduct &&
    (setting.file.base
      ? inFiles.get(setting.file)?.has(keyOf(setting)) === true
      : isGivenFrom(posix.dirname(setting.anchor.path), keyOf(setting)));
}

type ReaderOf<Item> = (path: string) => ((lines: readonly string[]) => Item[]) | undefined;

function exportsOf(snapshot: Snapshot, { conventions: { exportReaderOf } }: Language): string[] {
  return readAll(snapshot, [...snapshot.tree.entries.keys()], exportReaderOf).map(([name]) => name);
}

function readAll<Item>(
  snapshot: Snapshot,
  paths: readonly string[],
  readerOf?: ReaderOf<Item>,
): [Item, path: string][] {
  const read = paths.filter((path) => readerOf?.(path) && !snapshot.excludes(path));
  snapshot.preload(read);
  return read.flatMap(
    (path) => readerOf?.(path)?.(snapshot.lines(path)).map((item): [Item, string] => [item, path]) ?? [],
  );
}

/** For a toggle with one value on both sides: it differs only for other targets, or under other conditions. */
export function limitOf({ name, anchor }: BuildToggle): Limit {
  const message = `${name} is now defined for other targets or conditions. Which code that turns on was not analysed.`;
  return { kind: "unsupported-language", ...anchor, message };
}

/** One side may lack the setting. Taking a macro away shows that it is there otherwise. */
function valuesOf(former: Setting | undefined, now: Setting | undefined): [string | null, string | null] {
  const otherwise = (former ?? now)?.value === null ? "1" : null;
  const isSwitched = former && now && former.isOff !== now.isOff;
  const valueIn = (setting: Setting | undefined) =>
    !setting || (isSwitched && setting.isOff) ? otherwise : setting.value;
  return [valueIn(former), valueIn(now)];
}

function asSide(isNew: boolean) {
  return (setting: Setting) => ({ ...setting, isNew });
}

function settingsAt(comparison: Comparison, side: "base" | "head", { conventions }: Language): Setting[] {
  const files = new Map(comparison.files.flatMap((file) => (file[side] ? [[file[side].path, file] as const] : [])));
  return readAll(comparison[side].snapshot, [...files.keys()], conventions.buildReaderOf).map(([macro, at]) => {
    const file = files.get(at) as ChangedFile;
    const { path, line: atHead } = (side === "base" && comparison.placeAtHead({ path: at, line: macro.line })) || {
      path: at,
      line: macro.line,
    };
    const line = file[side]?.diff.isChanged(macro.line) ? atHead : (file.head?.diff.nearestHunk(atHead) ?? atHead);
    return { ...macro, file, anchor: { path, line }, isOfProduct: comparison.product.hasFile(path) };
  });
}

/** Each of `those` cancels one equal of `these`: in its own file, if there is one. */
function without(these: readonly Setting[], those: readonly Setting[]): Setting[] {
  const keyOf = ({ name, value, scope, isOff, isOfProduct }: Setting) =>
    JSON.stringify([name, value, scope, isOff, isOfProduct]);
  const equals = groupBy(those, keyOf);
  return [...groupBy(these, keyOf)].flatMap(([key, settings]) => {
    const isEdited = ({ file }: Setting) => Number(!equals.get(key)?.some((other) => other.file === file));
    return [...settings].sort((a, b) => isEdited(a) - isEdited(b)).slice(equals.get(key)?.length ?? 0);
  });
}
