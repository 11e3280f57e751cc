import { readFileSync } from "node:fs";
import Ajv from "ajv";
import { expect, test } from "vitest";
import { jsonSchemas } from "../../scripts/schemas.js";
import { parseFindings } from "../../src/index.ts";
import { packageFile } from "../../src/support/package-files.ts";
import { BASE, classified, FINDINGS, HEAD } from "../formats/writers/support.ts";

const published = (name: string) => JSON.parse(readFileSync(packageFile(`schemas/${name}.schema.json`), "utf8"));

function errorsOf(schema: object, value: unknown) {
  const validate = new Ajv().compile(schema);
  return validate(JSON.parse(JSON.stringify(value))) ? [] : validate.errors;
}

test.each(Object.entries(jsonSchemas()))("the %s schema is current; `npm run schemas` rewrites it", (name, schema) => {
  expect(published(name)).toEqual(schema);
});

test("real output is valid, and has no field that scripts/schemas.js does not describe", async () => {
  const trace = [{ path: "api.py", line: 1, message: "From here" }];
  const full = { ...FINDINGS.direct, endLine: 5, column: 2, hasFix: true, trace, properties: { any: 1 } };
  const { result } = await classified(
    [...Object.values(FINDINGS), full, { path: "store.py" }],
    { since: "HEAD~1", prior: [{ path: "api.py", line: 1 }], scopes: ["."], entryPoints: true, doubt: "advise" },
    [BASE, { ...HEAD, "new.rs": "fn f() {}\n", "test_api.py": "import api\ndef test_it():\n    api.handle(1)\n" }],
  );
  const { limits, unplaced, reReview, findings } = result;
  for (const list of [limits, unplaced, reReview.resolved, findings[2].entryPoints]) expect(list).not.toEqual([]);
  expect(errorsOf(published("classification"), result)).toEqual([]);
  expect(errorsOf(jsonSchemas(true).classification, result)).toEqual([]);
  expect(errorsOf(published("classification"), { ...result, findings: [full] })).not.toEqual([]);
});

test("the findings schema and the reader agree", async () => {
  const finding = { ...FINDINGS.indirect, mine: "kept" };
  for (const input of [finding, [finding], { findings: [finding] }]) {
    expect(errorsOf(published("findings"), input)).toEqual([]);
    expect(await parseFindings(JSON.stringify(input), "input")).toHaveLength(1);
  }
  for (const input of [{ line: 1 }, [{ path: "a", line: 0 }], { findings: [{ path: "a", severity: "dire" }] }]) {
    expect(errorsOf(published("findings"), input)).not.toEqual([]);
    await expect(parseFindings(JSON.stringify(input), "input")).rejects.toThrow();
  }
});

test("the settings schema refuses a misspelt name", () => {
  expect(errorsOf(published("settings"), { doubt: "advise", rules: { "E*": { scope: "line" } } })).toEqual([]);
  expect(errorsOf(published("settings"), { maxhops: 3 })).not.toEqual([]);
});
