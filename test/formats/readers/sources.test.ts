import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, expect, test } from "vitest";
import { MAX_INPUT_BYTES } from "../../../src/formats/readers/decode.ts";
import { readFindings } from "../../../src/formats/readers/index.ts";
import { refusal } from "./support.ts";

const folder = mkdtempSync(join(tmpdir(), "findings-"));
afterAll(() => rmSync(folder, { recursive: true }));
for (const name of ["b.txt", "a.txt", "c[1].log"]) writeFileSync(join(folder, name), `x.c:1: ${name}`);

async function messages(...sources) {
  return (await readFindings(sources.map((source) => join(folder, source)))).map(({ message }) => message);
}

test("keeps the order of its arguments, sorts a glob's matches and reads each file once", async () => {
  expect(await messages("c[1].log", "*.txt", "a.txt")).toEqual(["c[1].log", "a.txt", "b.txt"]);
});

test.each([
  ["missing.json", "there is no findings file"],
  ["*.sarif", "no findings file matches"],
  [".", "is a folder"],
])("refuses %s", async (source, complaint) => {
  await expect(messages(source)).rejects.toThrow(complaint);
});

test("points to --at when given a place", async () => {
  await expect(readFindings(["a.c:3"])).rejects.toMatchObject({ remedy: expect.stringContaining("--at a.c:3") });
});

test("refuses input above the limit", async () => {
  expect(await refusal(Buffer.allocUnsafe(MAX_INPUT_BYTES + 1))).toContain("larger than 256 MiB");
});
