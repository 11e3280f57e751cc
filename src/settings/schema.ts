// The shape of `.diffreach.json`. Load this module only when there is such a file: its library is slow to start.

import { z } from "zod";
import { EFFECTS } from "../contract/effects.ts";
import { SEVERITIES } from "../contract/findings.ts";
import { KEY_PREFIX, SHORT_KEY_LENGTH } from "../contract/keys.ts";
import { MODEL_SCHEMA } from "./model-schema.ts";

const count = z.int().min(1);
const severity = z.enum(SEVERITIES);
const points = z.int().min(0).max(100).optional();
const pointsBySeverity = z.strictObject({ critical: points, high: points, medium: points, low: points }).optional();

const review = z.strictObject({
  routing: z.string().min(1).optional().describe("The path of the table that routes changed paths to guides."),
  exclusions: z
    .array(z.string().regex(/^[^#]+#[^#]+$/, "Write it as FILE.md#anchor"))
    .optional()
    .describe("Sections that rule something out of every review, each as FILE.md#anchor."),
  maxLineBytes: z.int().min(256).optional().describe("The longest line that a bundle's required text may have."),
  requiredChecks: z.array(z.string()).optional().describe("The names of the checks that must pass on the head."),
  score: z
    .strictObject({
      deductions: pointsBySeverity.describe("Taken from 100 for each root cause."),
      ceilings: pointsBySeverity.describe("The highest score with any root cause of that severity."),
    })
    .optional(),
});

export const SETTINGS_SCHEMA = z.strictObject({
  $schema: z.string().optional(),
  version: z.literal(1).optional().describe("The version of this format."),
  maxHops: count.optional().describe("The longest path to follow."),
  maxFiles: count.optional().describe("The most files that one search may visit."),
  maxImportHops: count.optional().describe("For a scope: the most imports between a changed file and an agent file."),
  maxRelatedFiles: count.optional().describe("For a scope: the most files whose imports are read."),
  maxAgentFiles: count.optional().describe("For a scope: the most files to search for agents."),
  maxAgentBytes: count.optional().describe("For a scope: the most bytes to search for agents."),
  ignoreCosmetic: z.boolean().optional().describe("Reformatted and moved lines introduce nothing."),
  ignoreTests: z.boolean().optional().describe("Test code is no caller."),
  throughServices: z.boolean().optional().describe("Follow paths on through the output ports of F Prime services."),
  deployments: z
    .array(z.string().min(1))
    .readonly()
    .optional()
    .describe("The F Prime topologies that the project builds."),
  exclude: z
    .array(
      z.string().regex(/^(?!\.?\/?$)[^*\\]+$/, "Give a folder or file from the root, with `/` and without wildcards"),
    )
    .readonly()
    .optional()
    .describe("Folders and files that are not read as code."),
  disabledReasons: z
    .array(z.enum(["statement-changed", "guard-changed", "value-changed", "trace", "declaration-changed"]))
    .optional()
    .describe("Reasons that are never given."),
  doubt: z
    .enum(["block", "advise", "ignore"])
    .optional()
    .describe("An uncertain verdict counts in full, is introduced but never blocks, or is preexisting."),
  blockOn: z
    .union([z.array(z.enum(EFFECTS)).readonly(), z.literal("all")])
    .optional()
    .describe("The effects with which an introduced finding can be `must fix`."),
  defaultSeverity: severity.optional().describe("For findings that come with none."),
  rules: z
    .record(
      z.string(),
      z.strictObject({
        severity: severity.optional(),
        scope: z
          .enum(["reach", "local", "line"])
          .optional()
          .describe("With `local`, no path introduces it. With `line`, only a changed line does."),
      }),
    )
    .optional()
    .describe("By rule id, in which `*` stands for any text. Later entries win."),
  accept: z
    .record(z.string().regex(KEY_PREFIX), z.string().regex(/\S/, "Give a reason"), {
      error: ({ code }) =>
        code === "invalid_key" ? `Give at least ${SHORT_KEY_LENGTH} digits of a finding's key` : undefined,
    })
    .optional()
    .describe("Findings that fail no gate: the reason for each, by its key or the start of that."),
  acceptComments: z.boolean().optional().describe("A comment on a changed line may accept the findings due to it."),
  pathPrefixes: z
    .array(z.string())
    .optional()
    .describe("Each FROM is cut from findings' paths; each FROM=TO is replaced."),
  maintainers: z.array(z.string()).optional().describe("Whom to ask about a doubt when the repository names nobody."),
  models: z
    .array(MODEL_SCHEMA)
    .readonly()
    .optional()
    .describe("What libraries do, besides those that diffreach knows."),
  review: review.optional().describe("For `bundle` and `gate`."),
});

export type Settings = z.infer<typeof SETTINGS_SCHEMA>;
