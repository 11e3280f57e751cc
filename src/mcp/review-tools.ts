// The tools that begin and end a review.
import { writeFileSync } from "node:fs";
import { z } from "zod";
import { toJson } from "../formats/json.ts";
import { Field } from "../formats/readers/field.ts";
import { bundleCheckText, bundleSummary, bundleText } from "../formats/review/bundle-text.ts";
import { gateText } from "../formats/review/gate-text.ts";
import { readRecord } from "../formats/review/record.ts";
import { gateReport } from "../formats/review/report.ts";
import { readReviewFiles } from "../formats/review/review-files.ts";
import { PLAIN } from "../formats/terminal.ts";
import { createBundle } from "../review/bundle/bundle.ts";
import { checkBundle } from "../review/bundle/check.ts";
import { gate } from "../review/gate/gate.ts";
import { causeOf, DiffreachError } from "../support/errors.ts";
import { CHANGE, file, files, flag, TRIAGE, text } from "./arguments.ts";
import { FINDING, findingsInput, SOURCES } from "./findings.ts";
import { defineTool } from "./tool.ts";

const REVIEW = {
  pull: file("A file with the pull request, as JSON from its host or as plain text."),
  feedback: files("Files with its comments and reviews, as JSON."),
  guidance: text("The trusted commit that guidance is read from. Default: the base."),
  routing: z
    .union([z.string(), z.literal(false)])
    .optional()
    .describe("The routing file in that commit, or false for no guides."),
  prior: files("Verify mode: the file that the last gate saved, or files of findings."),
  since: text("Verify mode: the head that was last reviewed. Default: that of `prior`."),
  ...CHANGE,
  ...TRIAGE,
};

export const bundleTool = defineTool({
  description:
    "Begin a review: freeze the diff, sources, guides and a map of the change in a folder. Or verify such a folder.",
  createsFiles: true,
  input: {
    out: file("Write the bundle to this new folder, outside the working tree."),
    check: file("Verify the bundle in this folder instead."),
    maxLineBytes: z.int().min(256).optional().describe("The longest line of required text. Default: 2048."),
    ...REVIEW,
  },
  run: async ({ out, check, ...options }) => {
    if (check !== undefined && out === undefined) {
      const { workTree, commonDir } = options.workspace.repository;
      return { limits: [], check: await checkBundle({ ...options, bundle: check, repo: workTree ?? commonDir }) };
    }
    if (out === undefined || check !== undefined) {
      throw new DiffreachError("name one folder", "Pass `out` to write a bundle, or `check` to verify one.");
    }
    const written = await createBundle({ ...options, ...(await readReviewFiles(options)), out });
    return { limits: written.manifest.limits, written };
  },
  text: ({ check, written, limits }) =>
    check
      ? bundleCheckText(check, PLAIN)
      : bundleText({ ...written, manifest: { ...written.manifest, limits } }, PLAIN),
  json: ({ check, written }) => check ?? bundleSummary(written),
});

export const gateTool = defineTool({
  description:
    "End a review: turn its findings and record into a merge recommendation, a score and a report. It posts nothing.",
  createsFiles: true,
  input: {
    bundle: file("The folder of the bundle that was reviewed."),
    findings: z.array(FINDING).optional().describe("Empty if there are none."),
    ...SOURCES,
    record: z
      .record(z.string(), z.unknown())
      .optional()
      .describe(
        "head, intent, checks [{command, head, exitCode}], guides [{path, status, model, effort, reviewPath}], " +
          "coverage [{path, behaviour}], gaps [{claim, needs}], positives, assumptions, " +
          "rechecks [{id, status: fixed | still open | withdrawn, evidence}].",
      ),
    checks: files("Files that add to the record."),
    format: z.enum(["text", "markdown"]).optional().describe("Of the text. `markdown` is the full report."),
    all: flag("Give every finding a row in that report."),
    save: file("Also write the result to this new file, for `prior` in the next round."),
    ...REVIEW,
  },
  run: async (options) => {
    const { checks = [], record: given, save } = options;
    const record = given || checks.length > 0 ? readRecord(checks, given && new Field(given, "record")) : undefined;
    const result = await gate({
      ...options,
      ...(await readReviewFiles(options)),
      ...(await findingsInput(options)),
      record,
    });
    if (save !== undefined) create(save, toJson(result));
    return { limits: result.limits, result };
  },
  text: ({ result, limits }, { format, all }) =>
    format === "markdown" ? gateReport(result, { all }) : gateText({ ...result, limits }, PLAIN),
  json: ({ result }) => result,
});

/** An agent that has read a hostile pull request must not be able to overwrite a file through us. */
function create(path: string, content: string): void {
  try {
    writeFileSync(path, content, { flag: "wx" });
  } catch (error) {
    throw new DiffreachError(`cannot save the result: ${causeOf(error)}`, "Name a new file in a folder that exists.");
  }
}
