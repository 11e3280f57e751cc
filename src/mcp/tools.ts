// The tools that agents can call. A new one is one entry.
import { z } from "zod";
import { impactText } from "../formats/impact.ts";
import { traceText } from "../formats/origins.ts";
import { neighboursText, reachText } from "../formats/queries.ts";
import { scopeText } from "../formats/scope.ts";
import { PLAIN } from "../formats/terminal.ts";
import { topologyText } from "../formats/topology.ts";
import { callees, callers, impact, reach, scope, topology, trace } from "../index.ts";
import { CHANGE, compileCommands, ENDS, flag, positive, QUERY, rev, settings, symbol, text } from "./arguments.ts";
import { classifyTool } from "./classify-tool.ts";
import { bundleTool, gateTool } from "./review-tools.ts";
import { defineTool, type Tool } from "./tool.ts";

const NEIGHBOURS = { symbol, ...QUERY, maxHops: positive("How many hops away to go. Default: 1.") };

export const TOOLS: Record<string, Tool> = {
  classify: classifyTool,
  bundle: bundleTool,
  gate: gateTool,
  impact: defineTool({
    description:
      "Say how a change moves the attack surface. List the symbols that it edits, those that it newly reaches, and the tests that reach it.",
    input: { ...CHANGE, all: flag("List every symbol and test, and not only the first that matter.") },
    run: impact,
    text: (result, { all }) => impactText(result, PLAIN, { all, allFlag: "`all`" }),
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
  trace: defineTool({
    description:
      "Say where the operands of a line can come from, such as a ground command or a request, with each step and the checks that it passes.",
    input: {
      place: z.string().describe("PATH:LINE, the first line of a statement or a condition."),
      maxFiles: positive("The most files to look into for one operand. Default: 400."),
      compileCommands,
      rev,
    },
    run: trace,
    text: (result) => traceText(result, PLAIN),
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
      maxImportHops: positive("The most imports between a changed file and an agent file."),
      maxRelatedFiles: positive("The most files whose imports are read."),
      maxAgentFiles: positive("The most files to search for agents."),
      maxAgentBytes: positive("The most bytes to search for agents."),
      maxHops: positive("The longest path to follow from a tool to changed code."),
      maxFiles: positive("The most files to visit from a tool."),
      settings,
    },
    run: scope,
    text: (result) => scopeText(result, PLAIN),
  }),
};
