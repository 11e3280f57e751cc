// Finds the comments with which a change accepts its own findings:
//   load(text)  # diffreach-accept(S307): the text is our own
// Only `+` lines count, so that a reviewer sees each one, and an old comment excuses no new change.

import type { FileSide } from "../change/comparison.ts";
import { ACCEPT_MARK } from "../contract/keys.ts";
import type { Graph } from "../graph/graph.ts";
import type { Place } from "../graph/steps.ts";
import type { Acceptance } from "./result.ts";

export interface AcceptanceComment extends Place, Acceptance {
  /** The last line that it speaks for: the next, if it has a line to itself. */
  readonly lastLine: number;
  /** Rule ids and keys. Without them, it accepts every finding that its line is responsible for. */
  readonly names?: readonly string[];
}

const COMMENT = new RegExp(String.raw`(?:#|//|/\*|<!--|--)\s?${ACCEPT_MARK}(?:\(([^()]*)\))?(?::(.*)|\s|$)`);
const COMMENT_END = /\*\/|-->/;

export function acceptanceComments(head: Graph, edited: readonly FileSide[]): AcceptanceComment[] {
  head.snapshot.preload(edited.map(({ path }) => path));
  return edited.flatMap(({ path, diff }) =>
    head.snapshot.lines(path).flatMap((text, index): AcceptanceComment | never[] => {
      const line = index + 1;
      const match = text.includes(ACCEPT_MARK) && diff.isChanged(line) ? COMMENT.exec(text) : null;
      if (!match) return [];
      const [, names, rest = ""] = match;
      const [reason = "", after = ""] = rest.split(COMMENT_END);
      const isAlone = `${text.slice(0, match.index)}${after}`.trim() === "";
      const lastLine = isAlone ? line + 1 : line;
      return { by: "comment", path, line, lastLine, names: names?.split(/[\s,]+/), reason: reason.trim() };
    }),
  );
}
