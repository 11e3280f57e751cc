// One real change with a finding of each kind that a writer must place.
import { createRequire } from "node:module";
import Ajv from "ajv-draft-04";
import addFormats from "ajv-formats";
import { classifyWithExcerpts, formatClassification } from "../../../src/index.ts";
import { type Files, repoWith } from "../../support/repo.ts";

const STORE = `def put(x):
    grow(x)

def grow(x):
    assert x < 10

def unused(x):
    assert x
`;

const guarded = (guard: string) => `def divide(x):\n${guard}    y = x\n    return 1 / y\n`;

export const BASE: Files = {
  CODEOWNERS: "* @org/owners\n",
  "store.py": STORE,
  "api.py": "import store\n\ndef handle(x):\n    pass\n",
  "guard.py": guarded("    if x == 0:\n        return 0\n"),
};

export const HEAD: Files = {
  ...BASE,
  "api.py": "import store\n\ndef handle(x):\n    store.put(x)\n    print(x)\n",
  "guard.py": guarded(""),
};

export const FINDINGS = {
  preexisting: { path: "store.py", line: 8, ruleId: "assert", message: "Old assertion", severity: "critical" },
  direct: { path: "api.py", line: 5, ruleId: "print", message: "Prints", severity: "low", tool: "lint" },
  indirect: { path: "store.py", line: 5, ruleId: "assert", message: "Aborts", severity: "high", tool: "lint" },
  unguarded: { path: "guard.py", line: 3, ruleId: "zero", message: "May divide by zero", severity: "medium" },
  unplaced: { path: "/usr/include/string.h", line: 9, message: "Elsewhere" },
};

export async function classified(findings: object[], options = {}, commits = [BASE, HEAD]) {
  return classifyWithExcerpts({ repo: repoWith(...commits).dir, base: "HEAD~1", findings, ...options });
}

/** The text of a format, and what it said on the side. */
export async function written(format: string, { result, excerpts }, options = {}) {
  const notices: string[] = [];
  const text = await formatClassification(format, result, {
    excerpts,
    onNotice: (notice) => notices.push(notice),
    ...options,
  });
  return { text, notices };
}

/** The same classification with some of its result replaced. */
export function altered({ result, excerpts }, changes: object) {
  return { result: { ...result, ...changes }, excerpts };
}

export function repeated(count: number, make: (i: number) => object) {
  return Array.from({ length: count }, (_, i) => make(i));
}

// The schema's own patterns are not valid as Unicode expressions.
const ajv = addFormats(new Ajv({ strict: false, unicodeRegExp: false }));
const validate = ajv.compile(
  createRequire(import.meta.url)("@microsoft/jest-sarif/lib/schemas/sarif-2.1.0-rtm.5.json"),
);

export function sarifErrors(log: unknown) {
  return validate(log) ? [] : validate.errors;
}
