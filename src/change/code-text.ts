// The code of a snapshot's files as text, without comments and strings: unchanged files have no outline.
import type { Span } from "../languages/facts.ts";
import { conventionsOf } from "../languages/registry.ts";

import type { Snapshot } from "../store/snapshot.ts";
import { remembered } from "../support/collections.ts";

export interface UsedName {
  readonly name: string;
  readonly line: number;
  /** It is selected from an object or a scope, so it is no local and no import. */
  readonly isMember: boolean;
  /** With the scopes that stand before it. Absent if more than plain names on its line do. */
  readonly written?: string;
}

const MAX_LINES = 20;
/** Unlike a word of the index, it may hold a `$`. */
const NAME = /[A-Za-z_$\u0080-\uffff][\w$\u0080-\uffff]*/g;

export class CodeText {
  readonly #snapshot: Snapshot;
  readonly #lines = new Map<string, readonly string[]>();

  constructor(snapshot: Snapshot) {
    this.#snapshot = snapshot;
  }

  lines(path: string): readonly string[] {
    return remembered(this.#lines, path, () =>
      conventionsOf(path).withoutProse(this.#snapshot.lines(path).join("\n")).split("\n"),
    );
  }

  /** Analysers report a call on its first line, so the lines that complete its arguments count too. */
  namesUsedIn(path: string, { startLine, endLine }: Span): UsedName[] {
    const { memberAccess, separator } = conventionsOf(path);
    const lines = this.lines(path).slice(startLine - 1, startLine - 1 + MAX_LINES);
    const used: UsedName[] = [];
    let open = 0;
    for (const [i, code] of lines.entries()) {
      const line = startLine + i;
      let end = 0;
      for (const name of code.match(NAME) ?? []) {
        const start = code.indexOf(name, end);
        const gap = code.slice(end, start);
        const isMember = memberAccess.test(gap);
        const scope = end > 0 && gap === separator ? used.at(-1)?.written : undefined;
        used.push({ name, line, isMember, written: isMember ? scope && scope + separator + name : name });
        end = start + name.length;
      }
      open += code.split("(").length - code.split(")").length;
      if (line >= endLine && (open <= 0 || code.trimEnd().endsWith("{"))) break;
    }
    return used;
  }
}
