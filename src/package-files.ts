// The files that ship in this package.
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { lazy } from "./collections.ts";

/** The absolute path of a file that ships in this package. `src`, `dist` and `bin` are all one level below its root. */
export function packageFile(relativePath: string): string {
  return fileURLToPath(new URL(`../${relativePath}`, import.meta.url));
}

export function packageVersion(): string {
  return JSON.parse(readFileSync(packageFile("package.json"), "utf8")).version;
}

/** A digest of the source that this build was made from. */
export const buildId = lazy(() => readFileSync(packageFile("bin/build-id"), "utf8"));
