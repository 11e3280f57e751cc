// The formats in which verdicts can be written. Each is loaded only when it is asked for.
import type { Classification } from "../classify/result.ts";
import { type Palette, PLAIN } from "./terminal.ts";
import type { WriterContext } from "./writers/writer.ts";

type Writer = (result: Classification, context: WriterContext & { readonly palette: Palette }) => string;

const WRITERS = {
  text: async () => (await import("./classification-text.ts")).classificationText,
  json: async () => (await import("./json.ts")).toJson,
  sarif: async () => (await import("./writers/sarif.ts")).sarif,
  rdjsonl: async () => (await import("./writers/rdjsonl.ts")).rdjsonl,
  github: async () => (await import("./writers/github.ts")).github,
  "github-review": async () => (await import("./writers/github-review.ts")).githubReview,
  gitlab: async () => (await import("./writers/gitlab.ts")).gitlab,
  markdown: async () => (await import("./writers/markdown.ts")).markdown,
  html: async () => (await import("./writers/html/index.ts")).html,
} satisfies Record<string, () => Promise<Writer>>;

export type ClassificationFormat = keyof typeof WRITERS;

export const CLASSIFICATION_FORMATS = Object.keys(WRITERS) as readonly ClassificationFormat[];

/** The text of a result from `classifyWithExcerpts`. Only `text` uses the palette. */
export async function formatClassification(
  format: ClassificationFormat,
  result: Classification,
  context: WriterContext & { readonly palette?: Palette },
): Promise<string> {
  const write: Writer = await WRITERS[format]();
  return write(result, { ...context, palette: context.palette ?? PLAIN });
}
