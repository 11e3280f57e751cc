// What a change does outside the languages that we read: other languages, submodules and links.
import { posix } from "node:path";
import type { Limit } from "../contract/limits.ts";
import type { Place } from "../graph/steps.ts";
import { type ForeignLanguage, foreignLanguageAt } from "../languages/foreign.ts";
import type { Comparison } from "./comparison.ts";

export function foreignLimits(comparison: Comparison): Limit[] {
  preloadScripts(comparison);
  return comparison.change.files.flatMap(({ base, head, opaque }): Limit | never[] => {
    const path = head?.path ?? base?.path ?? "";
    const kinds = [base?.kind, head?.kind];
    if (kinds.includes("absent-submodule")) {
      const remedy = "Run `git submodule update --init --recursive`, and fetch both of its commits.";
      return { kind: "submodule", path, message: `This submodule changed, but its content is not here. ${remedy}` };
    }
    if (kinds.includes("link"))
      return { kind: "link", path, message: "This link changed, so code that uses it may now run other code." };
    if (opaque && comparison.head.snapshot.languageOf(path)) {
      return {
        kind: "unread-file",
        path,
        message: "This file changed, but is binary or too large to compare by line.",
      };
    }
    const language = base?.oid === head?.oid ? undefined : foreignLanguageOf(comparison, path);
    if (!language) return [];
    return { kind: "unsupported-language", path, message: `Changed code in ${language.name} was not analysed.` };
  });
}

/** For a path in a foreign language: a change to code in that language, which might reach it. */
export function foreignChangeNear(comparison: Comparison, path: string): Place | undefined {
  const language = foreignLanguageOf(comparison, path);
  if (!language) return undefined;
  const changed = comparison.files.flatMap(({ base, head }) => {
    const isEdited = head && [base, head].some((side) => side?.diff.changedSpans.length);
    return isEdited && foreignLanguageOf(comparison, head.path) === language ? head : [];
  });
  const nearest = changed.find((file) => file.path === path) ?? changed[0];
  return nearest && { path: nearest.path, line: nearest.diff.nearestHunk(1) };
}

export function foreignLanguageOf({ base, head }: Comparison, path: string): ForeignLanguage | undefined {
  if (head.snapshot.excludes(path)) return undefined;
  if (head.snapshot.languageOf(path) ?? base.snapshot.languageOf(path)) return undefined;
  return foreignLanguageAt(path, () => head.snapshot.lines(path)[0] ?? "");
}

export function preloadScripts({ head, files }: Comparison): void {
  head.snapshot.preload(files.flatMap((file) => file.head?.path ?? []).filter((path) => !posix.extname(path)));
}
