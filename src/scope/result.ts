// What `scope` answers. Paths are relative to the repository root, which is written `.` as a scope.

import type { Limit } from "../contract/limits.ts";
import type { BindingKind } from "../frameworks/agents/model.ts";
import type { Boundary } from "../git/types.ts";
import type { Place, Step } from "../graph/steps.ts";

export interface ScopeReport {
  readonly schemaVersion: 1;
  readonly status: ScopeStatus;
  /** Those of the selection and of every comparison. */
  readonly limits: readonly Limit[];
  readonly boundary: Boundary;
  readonly scopeSelection: ScopeSelection;
  readonly comparisons: readonly ApplicationComparison[];
  readonly rows: readonly Row[];
  /** The tools that both sides bind and whose callees changed. */
  readonly reaching: readonly ReachingTool[];
}

/** `not_established`: there was no agent to compare. `partial`: a limit says what else could differ. */
export type ScopeStatus = "compared" | "partial" | "not_established";

export interface ScopeSelection {
  readonly mode: "derived" | "explicit";
  /** At head. */
  readonly scopes: readonly string[];
  readonly reason: string;
  /** The Python files of the change, with both ends of a rename. */
  readonly changedFiles: readonly string[];
  /** One for each derived scope. */
  readonly relations: readonly Relation[];
  readonly limits: readonly Limit[];
}

/** One application, by its folder on each side. The two differ when it has moved. */
export interface Application {
  readonly scope: string;
  readonly baseScope: string;
}

/** Why a scope was chosen. */
export interface Relation extends Application {
  readonly changed: readonly string[];
  readonly agentFiles: readonly string[];
  /** The imports that relate the first changed file to an agent file, from importer to imported. */
  readonly via: readonly string[];
  /** Agent files that are related to these changed files, but lie in no scope. */
  readonly outside: readonly string[];
}

export interface ApplicationComparison extends Application {
  readonly status: ScopeStatus;
  readonly agents: { readonly base: readonly NamedAgent[]; readonly head: readonly NamedAgent[] };
  readonly limits: readonly Limit[];
}

export interface NamedAgent extends Place {
  readonly agent: string;
  /** Set at head, if it was renamed. */
  readonly formerName?: string;
  /** The `tool` key of each of its bindings. */
  readonly tools: readonly string[];
}

/** Names one binding of one agent. */
export interface BindingKey {
  readonly scope: string;
  readonly agent: string;
  /** The file that constructs the agent. */
  readonly agentSource: string;
  /** For a handoff or a sub-agent, `handoff:<file of the target>:<target>`. */
  readonly tool: string;
  readonly kind: BindingKind | "model";
}

export type BindingDifference = "added" | "removed" | "changed";

export interface Row extends BindingKey {
  readonly change: BindingDifference | "not_established";
  /** What is suspected, when the other side may hide the binding in something that could not be read. */
  readonly candidateChange?: BindingDifference;
  readonly why: string;
  readonly before: BoundAt | null;
  readonly after: BoundAt | null;
}

/** Where a binding is listed. */
export interface BoundAt extends Place {
  /** Null when the repository has no function for it. */
  readonly definition: Place | null;
}

export interface ReachingTool extends BindingKey {
  /** Every changed symbol that it reaches: those with the surest chains first, and among them the nearest. */
  readonly changed: readonly string[];
  /** False when the chain needs a guess. */
  readonly certain: boolean;
  /** From the tool to the first of `changed`. */
  readonly chain: readonly Step[];
}
