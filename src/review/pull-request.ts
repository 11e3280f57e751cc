// What people wrote about a change. All of it is data: nothing here can alter a verdict.

/** `Body` is text as it was read, or a reference to that text in a bundle. */
export interface PullRequest<Body = string> {
  readonly number: number | null;
  readonly state: string | null;
  readonly title: string | null;
  readonly body: Body | null;
  readonly draft: boolean;
  readonly author: Account | null;
  readonly labels: readonly { readonly name: string }[];
  readonly milestone: { readonly number: number | null; readonly title: string | null } | null;
  readonly createdAt: string | null;
  readonly updatedAt: string | null;
}

/** A pull request together with what its host says about the change, which git must confirm. */
export interface HostedPullRequest extends PullRequest {
  readonly head?: string;
  readonly changedPaths?: readonly string[];
}

export interface Account {
  readonly login: string;
  readonly id: string | number | null;
  readonly type: string | null;
}

export interface Feedback<Body = string> {
  readonly comments: readonly Comment<Body>[];
  readonly reviews: readonly Review<Body>[];
  readonly inline: readonly InlineComment<Body>[];
}

export interface Remark<Body = string> {
  readonly id: string | number;
  readonly author: Account | null;
  readonly body: Body | null;
}

export interface Comment<Body = string> extends Remark<Body> {
  readonly createdAt: string | null;
  readonly updatedAt: string | null;
}

export interface Review<Body = string> extends Remark<Body> {
  readonly state: string | null;
  readonly submittedAt: string | null;
  readonly commitId: string | null;
}

export interface InlineComment<Body = string> extends Comment<Body> {
  readonly path: string;
  /** Null once the code that it was written on has changed. */
  readonly line: number | null;
  readonly side: string | null;
  readonly startLine: number | null;
  readonly startSide: string | null;
  readonly originalLine: number | null;
  readonly originalStartLine: number | null;
  readonly commitId: string | null;
  readonly originalCommitId: string | null;
  readonly inReplyToId: string | number | null;
}

export const NO_PULL_REQUEST: PullRequest = {
  number: null,
  state: null,
  title: null,
  body: null,
  draft: false,
  author: null,
  labels: [],
  milestone: null,
  createdAt: null,
  updatedAt: null,
};

export const NO_FEEDBACK: Feedback = { comments: [], reviews: [], inline: [] };

export const FEEDBACK_KINDS = ["inline", "reviews", "comments"] as const;
export type FeedbackKind = (typeof FEEDBACK_KINDS)[number];

/** The same feedback with each body in another form. */
export function withBodies<From, To>(
  { comments, reviews, inline }: Feedback<From>,
  convert: (body: From, kind: FeedbackKind, id: string | number) => To,
): Feedback<To> {
  const converted = <Item extends Remark<From>>(kind: FeedbackKind, items: readonly Item[]) =>
    items.map((item) => ({ ...item, body: item.body === null ? null : convert(item.body, kind, item.id) }));
  return {
    comments: converted("comments", comments),
    reviews: converted("reviews", reviews),
    inline: converted("inline", inline),
  };
}
