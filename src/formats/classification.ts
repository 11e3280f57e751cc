// The formats in which verdicts can be written. Each is loaded only when it is asked for.
import type { Classification, Excerpts } from "../classify/result.ts";
import type { Palette } from "./terminal.ts";

export interface WriterContext {
  readonly excerpts: Excerpts;
  readonly palette: Palette;
  /** Also write what a format leaves out by default, such as preexisting findings. */
  readonly all?: boolean;
  /** Hears what had to be cut to fit a host's caps. */
  readonly onNotice?: (message: string) => void;
}

export type ClassificationWriter = (result: Classification, context: WriterContext) => string;

const WRITERS = {
  text: async () => (await import("./classification-text.ts")).classificationText,
  json: async () => (await import("./json.ts")).toJson,
} satisfies Record<string, () => Promise<ClassificationWriter>>;

export type ClassificationFormat = keyof typeof WRITERS;

export const CLASSIFICATION_WRITERS: Record<ClassificationFormat, () => Promise<ClassificationWriter>> = WRITERS;
