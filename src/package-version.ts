import { readFileSync } from "node:fs";
import { packageFile } from "./package-files.ts";

export function packageVersion(): string {
  return JSON.parse(readFileSync(packageFile("package.json"), "utf8")).version;
}
