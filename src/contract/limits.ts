import { compareText, uniqueBy } from "../support/collections.ts";

/** Something that the analysis could not see. Any limit makes a result `partial`. */
export interface Limit {
  readonly kind: LimitKind;
  readonly path?: string;
  readonly line?: number;
  readonly endLine?: number;
  /** One sentence: what was not seen, and how to lift the limit where that is possible. */
  readonly message: string;
}

export type LimitKind =
  | "max-hops"
  | "max-files"
  | "budget"
  | "unparsed-region"
  | "unread-file"
  | "unsupported-language"
  | "submodule"
  | "link"
  | "analyser-failure"
  | "unrelated-file"
  | "outside-agent"
  | "consumer"
  | "unread-capability"
  | "incomplete-model";

/** How every result begins. */
export interface Answer {
  readonly schemaVersion: 1;
  readonly status: "complete" | "partial";
  readonly limits: readonly Limit[];
}

export function answer(limits: readonly Limit[], isPartial = limits.length > 0): Answer {
  const distinct = uniqueBy(limits, ({ kind, path, line, message }) => [kind, path, line, message].join("\n"));
  distinct.sort((a, b) => compareText(a.path ?? "", b.path ?? "") || (a.line ?? 0) - (b.line ?? 0));
  return { schemaVersion: 1, status: isPartial ? "partial" : "complete", limits: distinct };
}
