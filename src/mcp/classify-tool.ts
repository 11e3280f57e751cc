// The `classify` tool.
import { z } from "zod";
import { classifyWithExcerpts } from "../classify/classify.ts";
import { FAIL_CONDITIONS, fails } from "../classify/triage.ts";
import { CLASSIFICATION_FORMATS, formatClassification } from "../formats/classification.ts";
import { classificationText } from "../formats/classification-text.ts";
import { PLAIN } from "../formats/terminal.ts";
import { ENTRY_POINT_KINDS } from "../languages/facts.ts";
import { CHANGE, flag, TRIAGE, text, texts } from "./arguments.ts";
import { FINDING, findingsIn, findingsInput, moreFindings, SOURCES } from "./findings.ts";
import { defineTool } from "./tool.ts";

export const classifyTool = defineTool({
  description:
    "Say for each review finding whether a change introduced it (its line was added, or new code reaches it) " +
    "or it is preexisting, with the call path that proves it and a tag such as `must fix`.",
  input: {
    findings: z.array(FINDING).optional().describe("Places at the head of the change."),
    ...SOURCES,
    all: flag("Spell out every finding, and not only the first that block. Default: true for `findings` alone."),
    scope: texts("Report only findings in these folders. `auto` derives them."),
    origins: flag("Say for every finding where its operands can come from, and not only for those that block."),
    entryPoints: flag("Also list the commands, ports, programs and tests that reach each finding."),
    entryKinds: z.array(z.enum(ENTRY_POINT_KINDS)).optional().describe("List only entry points of these kinds."),
    since: text("For a re-review: the head that was last reviewed."),
    prior: moreFindings("For a re-review: what the last review found."),
    failOn: z.array(z.enum(FAIL_CONDITIONS)).optional().describe("Say whether any of these holds, as `failed`."),
    // A page is of no use in pieces.
    format: z
      .enum(CLASSIFICATION_FORMATS.filter((name) => name !== "html"))
      .optional()
      .describe("Of the text."),
    requestChanges: flag("In the format github-review, request changes for a finding that must be fixed."),
    ...CHANGE,
    ...TRIAGE,
  },
  run: async (options) => {
    const { failOn, scope: scopes } = options;
    const prior = options.prior && (await findingsIn(options.prior, "prior"));
    const { result, excerpts } = await classifyWithExcerpts({
      ...options,
      ...(await findingsInput(options)),
      prior,
      scopes,
    });
    return { limits: result.limits, result, excerpts, failed: failOn && fails(result, failOn) };
  },
  text: (
    { result, excerpts, failed },
    { format = "text", report, files, requestChanges, all = (report ?? files) === undefined },
  ) => {
    if (format !== "text") return formatClassification(format, result, { excerpts, all, requestChanges });
    const outcome = failed === undefined ? "" : `${failed ? "A" : "No"} condition of \`failOn\` holds.\n`;
    return outcome + classificationText({ ...result, limits: [] }, { excerpts, all, allFlag: "`all`", palette: PLAIN });
  },
  json: ({ result, failed }) => ({ ...result, failed }),
});
