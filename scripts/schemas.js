// The sources of the JSON Schemas in schemas/. `npm run schemas` writes them.
import { z } from "zod";
import { EFFECTS } from "../dist/contract/effects.js";
import { SEVERITIES } from "../dist/contract/findings.js";
import { ORIGIN_KINDS, STEP_KINDS } from "../dist/contract/origins.js";
import { REASON_PHRASES } from "../dist/formats/wording.js";
import { TAGS } from "../dist/formats/writers/selection.js";
import { SETTINGS_SCHEMA } from "../dist/settings/schema.js";

const line = z.int().min(1);
const place = { path: z.string(), line: z.int().min(0).describe("From 1; 0 stands for a file's top level.") };

const finding = z.object({
  path: z.string().describe("The file, as the analyser wrote it. In a verdict, relative to the repository root."),
  line: line.optional().describe("Absent when the finding is about the whole file."),
  endLine: line.optional().describe("Inclusive."),
  column: line.optional(),
  ruleId: z.string().optional(),
  message: z.string().optional(),
  severity: z.enum(SEVERITIES).optional(),
  tool: z.string().optional().describe("The analyser or reviewer that reported it."),
  hasFix: z.boolean().optional().describe("Whether it comes with a concrete fix."),
  trace: z
    .array(z.object({ path: z.string(), line, endLine: line.optional(), message: z.string().optional() }))
    .optional()
    .describe("The analyser's own account of how control gets there."),
  cause: z
    .object({ path: z.string(), line, endLine: line.optional() })
    .optional()
    .describe("The changed place that its author holds responsible."),
  secret: z.boolean().optional().describe("It is about a secret, which no report repeats."),
  properties: z.record(z.string(), z.unknown()).optional().describe("The input's other fields, untouched."),
});

const step = z.object({
  ...place,
  caller: z.string(),
  callee: z.string(),
  kind: z.string().describe("How the caller leads to the callee, such as call, construct, reference or wiring."),
  confidence: z.enum(["exact", "dispatch", "guess"]),
});

const entryPoint = z.object({
  ...place,
  symbol: z.string(),
  kind: z.string().describe("Such as main, test, route, task, command or port."),
  name: z.string().optional().describe("What its users call a route, task or command."),
  authenticated: z.boolean().optional(),
  isNew: z.boolean().describe("It did not reach the finding at the base."),
  certain: z.boolean(),
});

const origin = z.object({
  kind: z.enum(ORIGIN_KINDS),
  flow: z.array(
    z.object({
      ...place,
      symbol: z.string(),
      kind: z.enum(STEP_KINDS),
      name: z.string(),
      checks: z.array(z.object({ line, source: z.string() })).describe("The conditions that the value has passed."),
    }),
  ),
  isCut: z.boolean().optional().describe("A budget ended the search, so a graver kind may have been missed."),
});

const classifiedFinding = finding.extend({
  severity: z.enum(SEVERITIES),
  verdict: z.enum(["introduced", "preexisting"]),
  rule: z.literal([1, 2, 3]),
  reason: z.enum(Object.keys(REASON_PHRASES)),
  effect: z.enum(EFFECTS).nullable().describe("What the change did for its line; null if it is preexisting."),
  effectReason: z
    .enum(Object.keys(REASON_PHRASES))
    .optional()
    .describe("That of the anchor and the chain, where the effect rests on other evidence than the verdict."),
  certain: z.boolean(),
  cosmetic: z.boolean().describe("All the evidence is reformatted or moved lines."),
  advisory: z.boolean().optional().describe("It is uncertain, and the settings say that doubt never blocks."),
  accepted: z
    .object({ reason: z.string(), by: z.enum(["settings", "flag", "comment"]) })
    .optional()
    .describe("It is introduced, and someone has chosen to let it pass."),
  tag: z.enum(TAGS),
  symbol: z.string().nullable().describe("The innermost named symbol around the line."),
  key: z
    .string()
    .regex(/^[0-9a-f]{64}$/)
    .describe("Identifies the finding even when its line drifts."),
  ping: z.array(z.string()).describe("Whom to ask, when the verdict is not certain."),
  anchor: z.object(place).nullable().describe("The changed place responsible."),
  chain: z.array(step).describe("The path from the change to the finding, by call site."),
  origin: origin.optional().describe("Where its operands can come from. Findings that block have it."),
  source: z.string().optional().describe("The text of its line."),
  inScope: z.boolean().optional().describe("On a re-review: whether to report it this time."),
  entryPoints: z.array(entryPoint).optional(),
});

const limit = z.object({
  kind: z.string().describe("Such as max-hops, unparsed-region or unsupported-language."),
  path: z.string().optional(),
  line: line.optional(),
  endLine: line.optional(),
  message: z.string(),
});

const text = z.string().optional();
const rule = z.object({
  id: z.string(),
  ...{ name: text, title: text, description: text, text, markdown: text, url: text },
  tags: z.array(z.string()).optional(),
  securitySeverity: text.describe("GitHub's score, from 0 to 10."),
  precision: text,
});

const classification = z.object({
  schemaVersion: z.literal(1),
  status: z.enum(["complete", "partial"]),
  limits: z.array(limit).describe("What the analysis could not see."),
  boundary: z.object({ base: z.string(), mergeBase: z.string(), head: z.string() }),
  findings: z.array(classifiedFinding).describe("In input order."),
  unplaced: z
    .array(finding.extend({ why: z.string(), candidates: z.array(z.string()).optional() }))
    .describe("Findings that are nowhere at head."),
  outOfScope: z.int().min(0).optional().describe("How many findings lay outside the requested scopes."),
  reReview: z
    .object({ since: z.string().nullable(), why: z.string().optional(), resolved: z.array(finding) })
    .optional(),
  acceptComments: z.boolean().optional().describe("A comment on a changed line may accept findings."),
  rules: z.array(rule).optional().describe("What the analysers say of the findings' rules."),
  notes: z.array(z.string()),
});

const findings = z.union([finding, z.array(finding), z.object({ findings: z.array(finding) })]);

const SOURCES = {
  findings: findings.meta({ title: "Findings for diffreach classify" }),
  classification: classification.meta({ title: "The output of diffreach classify --format json" }),
  settings: SETTINGS_SCHEMA.meta({ title: "diffreach's settings, .diffreach.json" }),
};

z.globalRegistry.add(finding, { id: "finding" });

/** By name. Published schemas admit fields that a later version may add; `isClosed` ones do not. */
export function jsonSchemas(isClosed = false) {
  const options = { target: "draft-7", io: isClosed ? "output" : "input" };
  return Object.fromEntries(Object.entries(SOURCES).map(([name, source]) => [name, z.toJSONSchema(source, options)]));
}
