// The arguments that tools share. They are the commands' flags, in camel case.
import { z } from "zod";
import { EFFECTS } from "../contract/effects.ts";

export const flag = (description: string) => z.boolean().optional().describe(description);
export const text = (description: string) => z.string().optional().describe(description);
export const positive = (description: string) => z.int().min(1).optional().describe(description);
export const texts = (description: string) => z.array(z.string()).optional().describe(description);

export const fileName = z
  .string()
  .min(1)
  .refine((name) => name !== "-", "Standard input carries the protocol. Name a file.");
export const file = (description: string) => fileName.optional().describe(description);
export const files = (description: string) => z.array(fileName).optional().describe(description);

export const symbol = z
  .string()
  .min(1)
  .describe("A qualified name or the end of one, such as Store::grow, or PATH:LINE.");
export const rev = text("The commit to look at. Default: HEAD.");

export const compileCommands = file("A compile_commands.json, for include paths, macros and the files that are built.");

const SEARCH = {
  compileCommands,
  maxHops: positive("The longest path to follow."),
  maxFiles: positive("The most files to visit."),
  throughServices: flag("Follow paths on through the output ports of F Prime services."),
};

export const ENDS = {
  base: text("What the change will be merged into. Default: the default branch."),
  head: text("The change's last commit. Default: HEAD."),
  worktree: flag("Judge the files on disk in place of head."),
  staged: flag("Judge what is staged in place of head."),
  patch: file("Judge this patch file, as if applied to base."),
};

export const settings = z
  .union([fileName, z.literal(false)])
  .optional()
  .describe("A file in place of the base's .diffreach.json, or false for none.");

export const CHANGE = {
  ...ENDS,
  ignoreCosmetic: flag("Reformatted and moved lines introduce nothing."),
  ignoreTests: flag("Test code is no caller."),
  ...SEARCH,
  settings,
};

export const TRIAGE = {
  doubt: z.enum(["block", "advise", "ignore"]).optional().describe("What an uncertain verdict does."),
  blockOn: z
    .union([z.array(z.enum(EFFECTS)), z.literal("all")])
    .optional()
    .describe("The effects that block."),
};

export const QUERY = { rev, allMatches: flag("Take every symbol that an ambiguous name matches."), ...SEARCH };
