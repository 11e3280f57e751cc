import { readdirSync, readFileSync } from "node:fs";
import { describe } from "vitest";
import { testCases } from "../support/cases.ts";

const FIXTURES = new URL("fixtures/", import.meta.url);

describe.each(readdirSync(FIXTURES).filter((name) => name.endsWith(".cases")))("%s", (name) => {
  testCases(readFileSync(new URL(name, FIXTURES), "utf8"));
});
