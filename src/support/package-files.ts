// The files that ship in this package.
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { lazy } from "./collections.ts";

/** This module lies in `support` below `src` or `dist`, or else it is bundled into a file in `bin`. */
const ROOT = new URL(/\/support\/[^/]*$/.test(import.meta.url) ? "../../" : "../", import.meta.url);

/** The absolute path of a file that ships in this package. */
export function packageFile(relativePath: string): string {
  return fileURLToPath(new URL(relativePath, ROOT));
}

export function packageVersion(): string {
  return JSON.parse(readFileSync(packageFile("package.json"), "utf8")).version;
}

/** A digest of the source that decides what a stored graph holds. */
export const resolversId = lazy(() => readFileSync(packageFile("bin/resolvers-id"), "utf8"));
