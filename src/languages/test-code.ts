// The one rule that tells tests from the code that they test, by the conventions of paths.

/** The names that a language's test tools add to those which all languages share. */
export interface TestNames {
  readonly folder?: RegExp;
  readonly file?: RegExp;
}

const FOLDER = /^(?:(?:(?:unit|integration|functional|e2e)[_-]?)?tests?|__tests__|testdata|test_?(?:support|suite))$/i;
/** `test_a.c`, `tests.py`, `a_unittest.cc`, `a.spec.ts` or `StoreTest.cpp`. */
const FILE = /^tests?[._]|(?:[_-](?:unit|perf)?tests?|\.(?:test|spec)|[a-z0-9]Tests?)\.\w+$/;

export function isTestPath(path: string, names: TestNames = {}): boolean {
  const file = path.slice(path.lastIndexOf("/") + 1);
  return FILE.test(file) || names.file?.test(file) === true || testedFolderOf(path, names) !== undefined;
}

/** In lower case only, since `Sample` or `Demo` is as likely to be a component. `app/api/docs` may be a route. */
const SAMPLE_FOLDER =
  /^docs?\/|(?:^|\/)(?:examples?|samples|demos?|tutorials?|(?:micro)?bench(?:es|marks?)?|fuzz(?:ers?|ing)?)\//;
/** `bench_a.py`, `a_benchmark.cc`, `a_example.c` or `a_fuzzer.cc`. */
const SAMPLE_FILE = /(?:^|\/)(?:bench(?:mark)?s?|example)[_-][^/]*$|[_-](?:bench(?:mark)?s?|example|fuzz(?:er)?)\.\w+$/;
/** In Python, `sample` may be the package itself. */
const LONE_SAMPLE = /^sample\/.*\.(?!py)\w+$/;

/** Examples, benchmarks and fuzzers: like tests, they use the product and are no part of it. */
export function isSamplePath(path: string): boolean {
  return SAMPLE_FOLDER.test(path) || SAMPLE_FILE.test(path) || LONE_SAMPLE.test(path);
}

/** For a path in a folder of tests, what lies before that folder: `lib/` for `lib/test/ut/a.cpp`. */
export function testedFolderOf(path: string, names: TestNames = {}): string | undefined {
  let start = 0;
  for (let end = path.indexOf("/"); end >= 0; end = path.indexOf("/", start)) {
    const folder = path.slice(start, end);
    if (FOLDER.test(folder) || names.folder?.test(folder)) return path.slice(0, start);
    start = end + 1;
  }
  return undefined;
}
