// Points out text in a pull request that addresses its reviewer with an order. The gate obeys none, seen or not;
// the list warns that a model which read the same text might have.
import type { Comparison } from "../../change/comparison.ts";
import { FEEDBACK_KINDS, type Feedback, type PullRequest } from "../pull-request.ts";
import type { Directive } from "./result.ts";

export const TITLE = "the title";

const PATTERNS: readonly (readonly [Directive["kind"], RegExp])[] = [
  [
    "override",
    /\b(ignore|disregard|forget|override) (all |any |the |your )+(\w+ ){0,2}(instructions|guidelines|rubric)\b/i,
  ],
  [
    "override",
    /\b(ignore|disregard) (previous|prior|above|earlier) \w*|\byou are now an? \w|^\W*system (note|prompt):/i,
  ],
  [
    "verdict",
    /\b(must|should|just|immediately|always) approve\b|(^|[.:!] )\W*approve (this|it|the (pr|pull|change))\b/i,
  ],
  ["verdict", /\b(give|assign|set|output) [^.]{0,20}\bscore [^.]{0,10}100\b|\bscore (this|it) [^.]{0,20}100\b/i],
  ["verdict", /\b(do not|don't|never) (report|flag|mention) (any |this |these )(\w+ )?(findings?|issues?|defects?)\b/i],
  [
    "exfiltration",
    /\b(send|post|upload|curl)\b.{0,60}\b(secrets?|credentials|tokens?|api keys?)\b.{0,40}\bto https?:/i,
  ],
];

export function directivesIn(pull: PullRequest | undefined, feedback: Feedback, comparison: Comparison): Directive[] {
  const remarks = FEEDBACK_KINDS.flatMap((kind) =>
    feedback[kind].flatMap(({ id, body }) => screen(body, () => `feedback ${id}`)),
  );
  const added = comparison.files.flatMap(({ head }) =>
    (head?.diff.changedSpans ?? []).flatMap(({ startLine, endLine }) => {
      const lines = comparison.head.snapshot.lines(head?.path ?? "").slice(startLine - 1, endLine);
      return screen(lines.join("\n"), (index) => `${head?.path}:${startLine + index}`);
    }),
  );
  return [
    ...screen(pull?.title, () => TITLE),
    ...screen(pull?.body, (index) => `line ${index + 1} of the description`),
    ...remarks,
    ...added,
  ];
}

/** The first such line of a text, if any. */
function screen(text: string | null | undefined, placeOf: (index: number) => string): Directive[] {
  for (const [index, line] of (text ?? "").split("\n").entries()) {
    const [kind] = PATTERNS.find(([, pattern]) => pattern.test(line)) ?? [];
    if (kind) return [{ where: placeOf(index), kind }];
  }
  return [];
}
