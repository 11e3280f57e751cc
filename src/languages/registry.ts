import { remembered } from "../support/collections.ts";
import { COMMON_CONVENTIONS, type Conventions } from "./conventions.ts";
import { cpp } from "./cpp/index.ts";
import { fpp } from "./fpp/index.ts";
import type { Language } from "./language.ts";
import { python } from "./python/index.ts";
import { typescript } from "./typescript/index.ts";

export const LANGUAGES: readonly Language[] = [cpp, python, fpp, typescript];

const byPath = new Map<string, Conventions>();

/** Those of the language that a path is in. */
export function conventionsOf(path: string): Conventions {
  return remembered(
    byPath,
    path,
    () => LANGUAGES.find((language) => language.dialectOf(path))?.conventions ?? COMMON_CONVENTIONS,
  );
}
