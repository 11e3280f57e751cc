// What `classify` answers. Its JSON output is exactly this.
import type { StartReason } from "../change/starts/start.ts";
import type { Effect } from "../contract/effects.ts";
import type { Finding, RuleHelp, Severity } from "../contract/findings.ts";
import type { Answer } from "../contract/limits.ts";
import type { Origin } from "../contract/origins.ts";
import type { Boundary } from "../git/types.ts";
import type { Place, Step } from "../graph/steps.ts";
import type { EntryPointKind } from "../languages/facts.ts";

export interface Classification extends Answer {
  readonly boundary: Boundary;
  /** In input order. */
  readonly findings: readonly ClassifiedFinding[];
  /** Findings that are nowhere at head. They make the status `partial`. */
  readonly unplaced: readonly UnplacedFinding[];
  /** How many findings lay outside the requested scopes. Present only if there are scopes. */
  readonly outOfScope?: number;
  /** Present on a re-review. */
  readonly reReview?: ReReview;
  /** Set when the settings let a comment on a changed line accept findings. */
  readonly acceptComments?: boolean;
  /** What the analysers say of the findings' rules. Absent if they say nothing. */
  readonly rules?: readonly ({ readonly id: string } & RuleHelp)[];
  /** What a reader should know, though it does not limit the analysis. */
  readonly notes: readonly string[];
}

export interface ClassifiedFinding extends Finding {
  /** Relative to the repository root. */
  readonly path: string;
  readonly severity: Severity;
  readonly verdict: "introduced" | "preexisting";
  readonly rule: 1 | 2 | 3;
  readonly reason: Reason;
  /** What the change did for its line, compared with the base; null if it is preexisting. */
  readonly effect: Effect | null;
  /** That of the anchor and the chain, where the effect rests on other evidence than the verdict. */
  readonly effectReason?: Reason;
  /** False when the best path needs a guess, or the reason is one that only suggests a regression. */
  readonly certain: boolean;
  /** All the evidence is reformatted or moved lines. */
  readonly cosmetic: boolean;
  /** Set when it is uncertain and the settings say that doubt never blocks. */
  readonly advisory?: boolean;
  /** Set when it is introduced, and someone has chosen to let it pass. */
  readonly accepted?: Acceptance;
  readonly tag: Tag;
  /** The innermost named symbol around the line; null at a file's top level and outside source code. */
  readonly symbol: string | null;
  /** Identifies the finding from one run to the next, even when its line drifts. */
  readonly key: string;
  /** Whom to ask, when the verdict is not certain. */
  readonly ping: readonly string[];
  /** The changed place responsible; null if there is none. */
  readonly anchor: Place | null;
  /** The path from the change to the finding. */
  readonly chain: readonly Step[];
  /** Where its operands can come from. Findings that block have it, and on request all do. */
  readonly origin?: Origin;
  /** The text of its line. */
  readonly source?: string;
  /** On a re-review: whether to report it this time. */
  readonly inScope?: boolean;
  /** On request: what starts the paths that reach it at head. */
  readonly entryPoints?: readonly EntryPoint[];
}

export type Reason =
  "added-line" | "statement-changed" | StartReason | "trace" | "declaration-changed" | "not-in-baseline" | "unreached";

export type Tag = "must fix" | "suggestion" | "could fix" | "future work";

export interface Acceptance {
  readonly reason: string;
  /** A comment stands on a changed line responsible, or on the line above it. */
  readonly by: "settings" | "flag" | "comment";
}

export interface UnplacedFinding extends Finding {
  readonly why: string;
  /** The files that an ambiguous path could mean. */
  readonly candidates?: readonly string[];
}

export interface EntryPoint extends Place {
  readonly symbol: string;
  readonly kind: EntryPointKind;
  /** What its users call a route, task or command: `POST /api/notes`. */
  readonly name?: string;
  /** Given with `name`. */
  readonly authenticated?: boolean;
  /** It did not reach the finding at the base. */
  readonly isNew: boolean;
  readonly certain: boolean;
}

export interface ReReview {
  /** The last reviewed head; null if the whole change is in scope. */
  readonly since: string | null;
  /** Why the whole change is in scope. */
  readonly why?: string;
  /** Prior findings that are no longer reported. */
  readonly resolved: readonly Finding[];
}

/** Everything in a result that a page can show beside it, without asking git again. */
export interface Excerpts {
  /** The text of a line at head. */
  line(path: string, line: number): string | undefined;
  isAdded(path: string, line: number): boolean;
  /** The `-` lines that a diff shows just before a line at head. */
  deletedBefore(path: string, line: number): readonly string[];
  isInSubmodule(path: string): boolean;
  /** Absent where a host counts files and lines as the head does. */
  readonly hosted?: Hosted;
}

/** The change as its host shows it. */
export interface Hosted {
  /** Where the head is CI's test merge: the request's own last commit. */
  readonly head?: string;
  /** A place at head, in the request's own last commit. Undefined for a line that only the target branch has. */
  placeOf(place: Place): Place | undefined;
  /** Whether its diff shows this file by the lines that we count. */
  showsLines(path: string): boolean;
}
