// Which model an agent runs on.
import type { Agent } from "../../frameworks/agents/model.ts";
import { callOf, type Tracing } from "../../frameworks/agents/trace/terms.ts";
import { readOptions } from "./options.ts";
import type { Shapes } from "./shapes.ts";

export interface ModelChoice {
  /** The same text for the same choice, wherever it is written. */
  readonly spelling: string;
  /** Set when it is a plain name. */
  readonly name?: string;
}

/** None for the SDK's default. */
export function modelsOf(tracer: Tracing, shapes: Shapes, { models }: Agent): ModelChoice[] {
  return models.map(({ origin, construction }) => {
    const name = origin.unit.literal(origin.id)?.toString();
    if (name !== undefined) return { spelling: JSON.stringify(name), name };
    const call = callOf(origin);
    const { spelling } = readOptions(tracer, shapes, call ? { term: origin } : { term: construction, only: "model" });
    return { spelling: `${call ? origin.unit.spelling(call.callee) : ""}(${spelling})` };
  });
}
