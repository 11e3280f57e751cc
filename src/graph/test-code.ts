// Tells tests from the code that they test, by the conventions of paths.
import type { CodeSymbol } from "../languages/resolver.ts";

const TEST_FOLDER = /(^|\/)(tests?|unit_?tests?|ut|__tests__|testdata|test_?support)\//i;
const TEST_FILE = /(^|\/)(tests?[._][^/]*|conftest\.py|[^/]*([_-](unit|perf)?tests?|[a-z0-9]Test(er|s|Main)?)\.\w+)$/;

export function isTestPath(path: string): boolean {
  return TEST_FOLDER.test(path) || TEST_FILE.test(path);
}

export function isTestCode({ path, entryPoint }: CodeSymbol): boolean {
  return entryPoint === "test" || isTestPath(path);
}
