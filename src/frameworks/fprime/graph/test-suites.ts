// F Prime keeps the tests of each module in its `test` folder, and builds them into a program of their own.
import { testedFolderOf } from "../../../languages/test-code.ts";

/** The folder of the module whose tests hold this path, with its closing slash. Undefined outside tests. */
export function testSuiteOf(path: string): string | undefined {
  return testedFolderOf(path);
}

export function isInTestSuite(path: string): boolean {
  return testSuiteOf(path) !== undefined;
}
