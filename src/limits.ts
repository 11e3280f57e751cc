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
  | "unparsed-region"
  | "unread-file"
  | "unsupported-language"
  | "submodule"
  | "link"
  | "incomplete-model";
