// What the finders of starts work on, and what they give.
import type { ChangedLines, FrameworkStart } from "../../framework.ts";
import type { ModelEdges } from "../graph/model-edges.ts";
import type { ModelParts } from "../graph/parts.ts";
import type { Wiring } from "../graph/wiring.ts";
import type { ModelPlace } from "../model/definitions.ts";

/** One snapshot. Its edges are drawn only when the change calls for them. */
export interface ModelSide extends ModelParts {
  wiring(): Wiring;
  edges(): ModelEdges;
}

export interface ModelChange extends ChangedLines {
  readonly head: ModelSide;
  /** Absent when the base has no model. */
  readonly base?: ModelSide;
  isAdded(place: ModelPlace): boolean;
}

/** A start that has no anchor yet. Without a `reason`, the kind of its edge gives one. */
export interface CandidateStart
  extends Pick<FrameworkStart, "edge" | "isRewritten">,
    Partial<Pick<FrameworkStart, "reason">> {
  /** The lines that could have brought it about, the most specific first. */
  readonly causes: readonly [ModelPlace, ...ModelPlace[]];
}
