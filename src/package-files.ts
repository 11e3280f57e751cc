import { fileURLToPath } from "node:url";

/** The absolute path of a file that ships in this package. `src` and `dist` are both one level below its root. */
export function packageFile(relativePath: string): string {
  return fileURLToPath(new URL(`../${relativePath}`, import.meta.url));
}
