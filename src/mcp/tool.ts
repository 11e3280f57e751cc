// What a tool is: a library function, its arguments, and its answer as text and as JSON.
import { z } from "zod";
import type { Answer } from "../contract/limits.ts";
import type { Workspace } from "../store/workspace.ts";
import type { Reply } from "./reply.ts";

export interface Tool {
  readonly description: string;
  readonly input: z.ZodObject;
  /** On request, and never in place of one that exists. */
  readonly createsFiles?: boolean;
  /** The arguments have passed `input`. */
  run(args: Record<string, unknown>, workspace: Workspace): Promise<Reply>;
}

type Arguments<Shape extends z.ZodRawShape> = z.output<z.ZodObject<Shape>>;

interface ToolParts<Shape extends z.ZodRawShape, Result> extends Pick<Tool, "description" | "createsFiles"> {
  readonly input: Shape;
  run(options: Arguments<Shape> & { readonly workspace: Workspace }): Promise<Result>;
  /** It is given no limits, because they are added to every page. */
  text(result: Result, options: Arguments<Shape>): string | Promise<string>;
  /** Default: the result itself. */
  json?(result: Result): object;
}

const PAGING = {
  offset: z.int().min(0).optional().describe("Lines to skip, to go on with an answer that was cut."),
  uncut: z.boolean().optional().describe("Give the structured result whole, however long."),
};

export function defineTool<Shape extends z.ZodRawShape, Result extends Pick<Answer, "limits">>(
  parts: ToolParts<Shape, Result>,
): Tool {
  return {
    description: parts.description,
    createsFiles: parts.createsFiles,
    // Strict, so that a misspelt argument is an error and not an answer to another question.
    input: z.strictObject({ ...parts.input, ...PAGING }),
    run: async (args, workspace) => {
      const options = args as Arguments<Shape>;
      const result = await parts.run({ ...options, workspace });
      const text = await parts.text({ ...result, limits: [] }, options);
      return { text, limits: result.limits, json: parts.json?.(result) ?? result };
    },
  };
}
