// What a tool is: a library function, its arguments, and its answer as text.
import { z } from "zod";
import type { Answer } from "../contract/limits.ts";
import type { Workspace } from "../store/workspace.ts";
import type { Reply } from "./reply.ts";

export interface Tool {
  readonly description: string;
  readonly input: z.ZodObject;
  /** The arguments have passed `input`. */
  run(args: Record<string, unknown>, workspace: Workspace): Promise<Reply>;
}

interface ToolParts<Shape extends z.ZodRawShape, Result extends Pick<Answer, "limits">> {
  readonly description: string;
  readonly input: Shape;
  run(options: z.output<z.ZodObject<Shape>> & { readonly workspace: Workspace }): Promise<Result>;
  /** It is given no limits, because they are added to every page. */
  text(result: Result): string;
}

const offset = z.int().min(0).optional().describe("Lines to skip, to go on with an answer that was cut.");

export function defineTool<Shape extends z.ZodRawShape, Result extends Pick<Answer, "limits">>(
  parts: ToolParts<Shape, Result>,
): Tool {
  return {
    description: parts.description,
    // Strict, so that a misspelt argument is an error and not an answer to another question.
    input: z.strictObject({ ...parts.input, offset }),
    run: async (args, workspace) => {
      const result = await parts.run({ ...(args as z.output<z.ZodObject<Shape>>), workspace });
      return { text: parts.text({ ...result, limits: [] }), limits: result.limits };
    },
  };
}
