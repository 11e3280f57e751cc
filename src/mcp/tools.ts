// The tools that agents can call. A new one is one entry.
import { z } from "zod";
import { SEVERITIES } from "../contract/findings.ts";
import { classificationText } from "../formats/classification-text.ts";
import { impactText } from "../formats/impact.ts";
import { neighboursText, reachText } from "../formats/queries.ts";
import { scopeText } from "../formats/scope.ts";
import { PLAIN } from "../formats/terminal.ts";
import { topologyText } from "../formats/topology.ts";
import {
  callees,
  callers,
  classifyWithExcerpts,
  DiffreachError,
  type Finding,
  impact,
  parseFindings,
  reach,
  scope,
  topology,
} from "../index.ts";
import { ENTRY_POINT_KINDS } from "../languages/facts.ts";
import { defineTool, type Tool } from "./tool.ts";

const flag = (description: string) => z.boolean().optional().describe(description);
const text = (description: string) => z.string().optional().describe(description);
const positive = (description: string) => z.int().min(1).optional().describe(description);
const symbol = z.string().min(1).describe("A qualified name or the end of one, such as Store::grow, or PATH:LINE.");

const SEARCH = {
  maxHops: positive("The longest path to follow."),
  maxFiles: positive("The most files to visit."),
  throughServices: flag("Follow paths on through the output ports of F Prime services."),
};

const ENDS = {
  base: text("What the change will be merged into. Default: the default branch."),
  head: text("The change's last commit. Default: HEAD."),
  worktree: flag("Judge the files on disk in place of head."),
  staged: flag("Judge what is staged in place of head."),
};

const CHANGE = {
  ...ENDS,
  ignoreCosmetic: flag("Reformatted and moved lines introduce nothing."),
  ignoreTests: flag("Test code is no caller."),
  ...SEARCH,
};

const rev = text("The commit to look at. Default: HEAD.");
const QUERY = { rev, allMatches: flag("Take every symbol that an ambiguous name matches."), ...SEARCH };
const NEIGHBOURS = { symbol, ...QUERY, maxHops: positive("How many hops away to go. Default: 1.") };

const FINDING = z.strictObject({
  path: z.string().min(1),
  line: positive("Leave out to mean the whole file."),
  endLine: positive("Inclusive."),
  ruleId: z.string().optional(),
  message: z.string().optional(),
  severity: z.enum(SEVERITIES).optional(),
  hasFix: flag("Whether it comes with a concrete fix."),
});

export const TOOLS: Record<string, Tool> = {
  classify: defineTool({
    description:
      "Say for each review finding whether a change introduced it (its line was added, or new code reaches it) " +
      "or it is preexisting, with the call path that proves it and a tag such as `must fix`.",
    input: {
      findings: z.array(FINDING).optional().describe("Places at the head of the change."),
      report: text("An analyser's output as it is: SARIF, compiler messages, ruff's JSON and so on."),
      all: flag(
        "Spell out every finding, and not only the first that block. Default: true unless there is a `report`.",
      ),
      accept: z
        .record(z.string(), z.string())
        .optional()
        .describe("Findings to let pass: the reason for each, by its key."),
      entryPoints: flag("Also list the commands, ports, programs and tests that reach each finding."),
      entryKinds: z.array(z.enum(ENTRY_POINT_KINDS)).optional().describe("List only entry points of these kinds."),
      ...CHANGE,
    },
    run: async (options) => {
      const { result, excerpts } = await classifyWithExcerpts({ ...options, findings: await findingsOf(options) });
      return { ...result, excerpts, all: options.all ?? options.report === undefined };
    },
    text: ({ excerpts, all, ...result }) =>
      classificationText(result, { excerpts, all, allFlag: "`all`", palette: PLAIN }),
  }),
  impact: defineTool({
    description: "List the symbols that a change edits, those that it newly reaches, and the tests that reach it.",
    input: { ...CHANGE, all: flag("List every symbol and test, and not only the first that matter.") },
    run: async (options) => ({ ...(await impact(options)), all: options.all }),
    text: ({ all, ...result }) => impactText(result, PLAIN, { all, allFlag: "`all`" }),
  }),
  callers: defineTool({
    description: "List what calls a function, with each call site. Follows virtual calls and F Prime connections.",
    input: NEIGHBOURS,
    run: callers,
    text: (result) => neighboursText(result, PLAIN),
  }),
  callees: defineTool({
    description: "List what a function calls, with each call site. Follows virtual calls and F Prime connections.",
    input: NEIGHBOURS,
    run: callees,
    text: (result) => neighboursText(result, PLAIN),
  }),
  reach: defineTool({
    description: "Say whether one symbol can reach another through calls, and by what path.",
    input: { from: symbol, to: symbol, ...QUERY },
    run: reach,
    text: (result) => reachText(result, PLAIN),
  }),
  topology: defineTool({
    description: "List the port connections of F Prime topologies, with imports and patterns expanded.",
    input: {
      names: z.array(z.string()).optional().describe("Keep only these topologies."),
      patterns: flag("False leaves out the connections that patterns make."),
      rev,
    },
    run: topology,
    text: (result) => topologyText(result, PLAIN),
  }),
  scope: defineTool({
    description:
      "Find the Python agent applications that a change touches, and the tools that their agents gain or lose.",
    input: {
      scope: text("The folder to compare. Default: derived from the change."),
      baseScope: text("Where that folder was at the base, if it has moved."),
      ...ENDS,
    },
    run: scope,
    text: (result) => scopeText(result, PLAIN),
  }),
};

async function findingsOf({ findings, report }: { findings?: Finding[]; report?: string }): Promise<Finding[]> {
  if (findings === undefined && report === undefined) {
    throw new DiffreachError("no findings were given", "Pass `findings`, `report` or both.");
  }
  return [...(findings ?? []), ...(await parseFindings(report ?? "", "report"))];
}
