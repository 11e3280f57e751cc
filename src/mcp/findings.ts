// Findings as an agent gives them: listed, as an analyser's text, or in files.
import { z } from "zod";
import { type Finding, SEVERITIES } from "../contract/findings.ts";
import { parseFindings, readFindings } from "../formats/readers/index.ts";
import { FINDING_CLASSES, REMARKS } from "../review/gate/assessment.ts";
import { DiffreachError } from "../support/errors.ts";
import { fileName, files, flag, positive, text, texts } from "./arguments.ts";

const place = { path: z.string().min(1), line: z.int().min(1), endLine: z.int().min(1).optional() };

/** The same for `classify` and `gate`, so that a reviewer can scope a finding as it will be handed in. */
export const FINDING = z.strictObject({
  path: z.string().min(1),
  line: positive("Where the fault shows, changed or not. Leave out to mean the whole file."),
  endLine: positive("Inclusive."),
  column: z.int().min(1).optional(),
  ruleId: z.string().optional(),
  message: z.string().optional(),
  severity: z.enum(SEVERITIES).optional(),
  tool: text("Who reports it."),
  cause: z
    .strictObject(place)
    .optional()
    .describe("The changed line responsible, if that is another. For a deletion, the line after it."),
  class: z.enum(FINDING_CLASSES).optional(),
  trace: z.array(z.strictObject({ ...place, message: z.string().optional() })).optional(),
  hasFix: flag("Whether it comes with a concrete fix."),
  secret: flag("It is about a secret, which no answer may repeat."),
  ...Object.fromEntries(REMARKS.map((name) => [name, z.string().optional()])),
  evidence: z
    .union([z.string(), z.array(z.string())])
    .optional()
    .describe("What was observed, and where."),
  rootCause: text("Findings that share it are one."),
  decisive: flag("Whether an evidence gap withholds approval."),
  duplicateOf: text("The id of the comment that already raised it."),
  prior: text("Verify mode: the id of the earlier finding that it repeats."),
});

/** Each is the name of a file of findings, or a finding. */
export const moreFindings = (description: string) =>
  z
    .array(z.union([fileName, z.looseObject({ path: z.string() })]))
    .optional()
    .describe(`${description} Findings, or files of them.`);

export const SOURCES = {
  report: text("An analyser's output as it is: SARIF, compiler messages, ruff's JSON and so on."),
  files: files("Files of findings."),
  baseline: moreFindings("What the same analysers found at the base."),
  pathPrefix: texts("FROM is cut from the start of findings' paths; FROM=TO is replaced."),
  accept: z
    .record(z.string(), z.string())
    .optional()
    .describe("Findings to let pass: the reason for each, by its key."),
};

type Given = z.output<z.ZodObject<typeof SOURCES>> & { readonly findings?: readonly object[] };

export async function findingsInput({ findings, report, files, baseline, pathPrefix }: Given) {
  if (findings === undefined && report === undefined && files === undefined) {
    throw new DiffreachError("no findings were given", "Pass `findings`, `report` or `files`.");
  }
  return {
    findings: [
      ...(await findingsIn([...(findings ?? []), ...(files ?? [])], "findings")),
      ...(await parseFindings(report ?? "", "report")),
    ],
    baseline: baseline && (await findingsIn(baseline, "baseline")),
    pathPrefixes: pathPrefix,
  };
}

/** Listed findings go through the reader too, so that they mean what they would in a file. */
export async function findingsIn(items: readonly (string | object)[], argument: string): Promise<Finding[]> {
  const listed = await parseFindings(JSON.stringify(items.filter((item) => typeof item !== "string")), argument);
  return [...listed, ...(await readFindings(items.filter((item) => typeof item === "string")))];
}
