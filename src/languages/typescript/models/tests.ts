// vitest, jest, mocha, Playwright, node:test and supertest.
import type { LibraryModel } from "../../models.ts";

/** A test is told by its own text, since projects take `it` and `test` from globals and from fixtures of their own. */
export const TEST_CALLS = {
  /** The callee: `it`, `test.only`, `it.each(rows)`, `t.test`. */
  test: /^(?:t\.)?(?:[xf]?it|test|specify|bench)(?:\.(?:only|skip|todo|concurrent|sequential|serial|fail|fails|failing|each|for|skipIf|runIf))*(?:[(<`]|$)/,
  /** The name of its callback's symbol, which may hold a title. */
  hook: /^<(?:before|after)(?:Each|All)?[ >]/,
};

const runnersWith = (names: string): string =>
  names.replace(/\S+/g, (name) =>
    ["", "vitest.", "@jest/globals.", "@playwright/test."].map((runner) => runner + name).join(" "),
  );

export const testRunners: LibraryModel = {
  library: "vitest, jest, node:test and supertest",
  language: "typescript",
  functions: {
    [runnersWith("it it.* test test.* describe describe.* beforeEach afterEach beforeAll afterAll")]: {
      passes: ["'context'"],
    },
    [runnersWith("expect expect.*")]: {},
    [runnersWith("vi.fn vi.mocked jest.fn jest.mocked")]: { returns: "0 'mock'" },
    [runnersWith("vi.hoisted")]: { returns: "0()" },
    "supertest supertest.agent": { makes: "supertest.Agent" },
  },
  classes: {
    "supertest.Agent supertest.Super*": {
      methods: { "get post put patch delete del head options": { requests: { url: "0", method: "member" } } },
    },
  },
};
