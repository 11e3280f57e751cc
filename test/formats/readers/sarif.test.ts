import { expect, test } from "vitest";
import { read, refusal } from "./support.ts";

const at = (artifactLocation, region = { startLine: 1 }) => ({ physicalLocation: { artifactLocation, region } });
const line = (startLine) => at({ uri: "a.c" }, { startLine });
const log = (...runs) => ({ version: "2.1.0", runs });
const readResult = (result, run = {}) => read(log({ ...run, results: [{ locations: [line(1)], ...result }] }));
const withRule = (rule) => ({ tool: { driver: { name: "t", rules: [{ id: "r", ...rule }] } } });

test("reads every run", async () => {
  const run = (name) => ({ tool: { driver: { name } }, results: [{ locations: [line(1)] }] });
  expect((await read(log(run("a"), { results: [] }, run("b")))).map(({ tool }) => tool)).toEqual(["a", "b"]);
});

test.each([
  [{ kind: "pass" }, 0],
  [{ kind: "notApplicable" }, 0],
  [{ kind: "review" }, 1],
  [{ baselineState: "absent" }, 0],
  [{ baselineState: "unchanged" }, 1],
  [{ suppressions: [] }, 1],
  [{ suppressions: null }, 1],
  [{ suppressions: [{ kind: "inSource" }] }, 0],
  [{ suppressions: [{ status: "underReview" }] }, 1],
  [{ suppressions: [{ status: "accepted" }, { status: "rejected" }] }, 1],
])("%j is %i live findings", async (result, count) => {
  expect(await readResult(result)).toHaveLength(count);
});

const errorByDefault = withRule({ defaultConfiguration: { level: "error" } });
const overridden = (descriptor) => ({
  ...errorByDefault,
  invocations: [{ ruleConfigurationOverrides: [{ descriptor, configuration: { level: "note" } }] }],
});

test.each([
  ["no level", {}, {}, "medium"],
  ["its own level", { level: "note" }, errorByDefault, "low"],
  ["a kind that is not fail", { kind: "open" }, errorByDefault, "nit"],
  ["the rule's default", {}, errorByDefault, "high"],
  ["an override by id", {}, overridden({ id: "r" }), "low"],
  ["an override by index", {}, overridden({ index: 0 }), "low"],
  ["another rule's override", {}, overridden({ id: "s" }), "high"],
  ["a security score", { level: "note" }, withRule({ properties: { "security-severity": "9.8" } }), "critical"],
])("severity from %s", async (_, result, run, severity) => {
  expect(await readResult({ ruleId: "r", ...result }, run)).toMatchObject([{ severity }]);
});

test("finds a rule in an extension, and fills in its message", async () => {
  const rules = [{ id: "x", messageStrings: { m: { text: "{0} in {{{1}}}" } } }];
  const result = { rule: { index: 0, toolComponent: { index: 0 } }, message: { id: "m", arguments: ["a", "b"] } };
  const tool = { ...withRule({}).tool, extensions: [{ rules }] };
  expect(await readResult(result, { tool })).toMatchObject([{ ruleId: "x", message: "a in {b}" }]);
});

test.each([
  [{ uri: "a%20b.c" }, "a b.c"],
  [{ uri: "100%.c" }, "100%.c"],
  [{ uri: "a.c", uriBaseId: "SRC" }, "file:///ci/src/a.c"],
  [{ uri: "a.c", uriBaseId: "%SRCROOT%" }, "a.c"],
  [{ uri: "a.c", uriBaseId: "LOOP" }, "a.c"],
  [{ uri: "file:///b.c", uriBaseId: "SRC" }, "file:///b.c"],
  [{ index: 0 }, "file:///ci/listed.c"],
])("%j is %s", async (artifact, path) => {
  const run = {
    originalUriBaseIds: {
      ROOT: { uri: "file:///ci" },
      SRC: { uri: "src/", uriBaseId: "ROOT" },
      LOOP: { uriBaseId: "LOOP" },
    },
    artifacts: [{ location: { uri: "listed.c", uriBaseId: "ROOT" } }],
  };
  expect(await readResult({ locations: [at(artifact)] }, run)).toMatchObject([{ path }]);
});

test("a region that ends at column 1 holds nothing of that line", async () => {
  const locations = [at({ uri: "a.c" }, { startLine: 2, endLine: 5, endColumn: 1 })];
  expect(await readResult({ locations })).toMatchObject([{ line: 2, endLine: 4 }]);
});

test("a result with no place is kept", async () => {
  expect(await readResult({ locations: [{ logicalLocations: [] }] })).toEqual([{ path: "", severity: "medium" }]);
});

test("other locations, flows, stacks and related locations make the trace", async () => {
  const result = {
    locations: [line(1), line(2)],
    codeFlows: [{ threadFlows: [{ locations: [{ location: line(3) }, { index: 0 }, {}] }] }],
    stacks: [{ frames: [{ location: line(5) }] }],
    relatedLocations: [line(6)],
  };
  const [finding] = await readResult(result, { threadFlowLocations: [{ location: line(4) }] });
  expect(finding.trace.map((step) => step.line)).toEqual([2, 3, 4, 5, 6]);
});

test.each([
  [log({}), "runs[0].results is missing, so the analyser did not finish"],
  [log({ results: [], invocations: [{ executionSuccessful: false }] }), "executionSuccessful is false"],
  [
    log({ results: [{ locations: [line("x")] }] }),
    'runs[0].results[0].locations[0].physicalLocation.region.startLine is "x"',
  ],
  [
    log({
      results: [],
      invocations: [{ toolConfigurationNotifications: [{ level: "error", message: { text: "no rules" } }] }],
    }),
    '"no rules", so the analyser did not finish',
  ],
  [{ version: "1.0.0", runs: [] }, "Make it 2.1.0"],
])("refuses %j", async (input, complaint) => {
  expect(await refusal(input)).toContain(complaint);
});
