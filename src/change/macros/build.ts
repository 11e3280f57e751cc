// The macros that the changed build files now give another value.
import type { Limit } from "../../contract/limits.ts";
import type { Place } from "../../graph/steps.ts";
import type { BuildMacro } from "../../languages/conventions.ts";
import type { Language } from "../../languages/language.ts";
import { LANGUAGES } from "../../languages/registry.ts";
import { groupBy } from "../../support/collections.ts";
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

export function buildToggles(comparison: Comparison): BuildToggle[] {
  return LANGUAGES.flatMap((language) => {
    const [before, after] = [settingsAt(comparison, "base", language), settingsAt(comparison, "head", language)];
    // What only moves, to another file too, sets nothing.
    const changed = [...without(before, after).map(asSide(false)), ...without(after, before).map(asSide(true))];
    return [...groupBy(changed, ({ name, isOfProduct }) => `${name} ${isOfProduct}`).values()].flatMap((settings) => {
      const [removed, added] = [settings.filter(({ isNew }) => !isNew), settings.filter(({ isNew }) => isNew)];
      // A build that is gone runs nothing.
      const edits = added.length > 0 ? added : removed.filter(({ file }) => file.head);
      return edits.map((setting) => {
        const former = removed.find(({ scope }) => scope === setting.scope) ?? removed[0];
        const [before, after] = valuesOf(former, setting.isNew ? setting : undefined);
        return { language, name: setting.name, isVariable: setting.isVariable, before, after, anchor: setting.anchor };
      });
    });
  });
}

/** For a toggle with one value on both sides: it went to another target, or under another condition. */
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
  const { snapshot } = comparison[side];
  const builds = comparison.files.flatMap((file) => {
    const own = file[side];
    const read = own && !snapshot.excludes(own.path) && conventions.buildReaderOf?.(own.path);
    return read ? { file, own, read } : [];
  });
  snapshot.preload(builds.map(({ own }) => own.path));
  return builds.flatMap(({ file, own, read }) => {
    const { path } = file.head ?? own;
    return read(snapshot.lines(own.path)).map((macro) => {
      const atHead = side === "base" ? own.diff.across(macro.line) : macro.line;
      const line = own.diff.isChanged(macro.line) ? atHead : (file.head?.diff.nearestHunk(atHead) ?? atHead);
      return { ...macro, file, anchor: { path, line }, isOfProduct: comparison.product.hasFile(path) };
    });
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
