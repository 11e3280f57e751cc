import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { flatMap } from "../../src/launch/engine.ts";
import { COMMAND } from "../support/command.ts";
import { scratchDir } from "../support/repo.ts";

test("our flatMap gives what the engine's does, holes and all", () => {
  const scalar = fc.constantFrom(undefined, null, 0, "a");
  const list = <Item>(item: fc.Arbitrary<Item>) => fc.sparseArray(item, { maxLength: 5 });
  const map = (item: unknown, index: number) => (item === 0 ? [index] : item);
  fc.assert(
    fc.property(list(fc.oneof(scalar, list(fc.oneof(scalar, list(scalar))))), (items) => {
      expect(flatMap.call(items, map)).toStrictEqual(items.flatMap(map));
    }),
    { seed: 1 },
  );
});

test.each([
  ["takes the bytecode of the build", [], "false"],
  ["compiles its source under other flags", ["--stack-size=900"], "true"],
])("the command %s", (_, flags, isRejected) => {
  const spy = join(scratchDir(), "spy.cjs");
  writeFileSync(
    spy,
    `const vm = require("node:vm");
    vm.Script = class extends vm.Script {
      constructor(...args) { super(...args); console.log(this.cachedDataRejected); }
    };`,
  );
  const output = execFileSync(process.execPath, [...flags, "--require", spy, COMMAND, "--version"], {
    encoding: "utf8",
  });
  expect([...new Set(output.trim().split("\n"))]).toEqual([isRejected, expect.stringMatching(/^\d+\.\d+/)]);
});
