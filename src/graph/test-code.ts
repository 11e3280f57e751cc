// The rule for test code, applied to a path or a symbol of any language.
import { conventionsOf } from "../languages/registry.ts";
import type { CodeSymbol } from "../languages/resolver.ts";
import { isTestPath } from "../languages/test-code.ts";

export function isTestFile(path: string): boolean {
  return isTestPath(path, conventionsOf(path).tests);
}

export function isTestCode({ path, entryPoint }: CodeSymbol): boolean {
  return entryPoint === "test" || isTestFile(path);
}
