// Untouched lines that were no code at the base: they stood in a comment, a string or an `#if` that failed.
import type { Limit } from "../contract/limits.ts";
import type { Place } from "../graph/steps.ts";
import { conventionsOf } from "../languages/registry.ts";
import { covering } from "../languages/spans.ts";
import type { Snapshot } from "../store/snapshot.ts";
import { lazy, remembered } from "../support/collections.ts";
import type { Comparison } from "./comparison.ts";
import type { LostGuards } from "./lost-guards.ts";
import type { ToggledLines } from "./macros/toggled.ts";

export class RevivedLines {
  readonly #comparison: Comparison;
  readonly #lostGuards: LostGuards;
  readonly #lines = new Map<string, ReadonlySet<number>>();
  readonly #toggled: () => ToggledLines;

  constructor(comparison: Comparison, lostGuards: LostGuards, toggled: () => ToggledLines) {
    this.#toggled = toggled;
    this.#comparison = comparison;
    this.#lostGuards = lostGuards;
  }

  /** The edit that made code of this line. */
  at(path: string, line: number): Place | undefined {
    const diff = this.#uncoveredIn(path).has(line) ? this.#comparison.fileAt(path)?.head?.diff : undefined;
    if (!diff) return this.#toggled().lines.get(path)?.get(line);
    return this.#lostGuards.at(path, line) ?? { path, line: diff.nearestHunk(line) };
  }

  /** The files at head that may have any. */
  paths(): string[] {
    return [
      ...new Set([...this.#comparison.files.flatMap(({ head }) => head?.path ?? []), ...this.#toggled().lines.keys()]),
    ];
  }

  linesIn(path: string): ReadonlySet<number> {
    return new Set([...this.#uncoveredIn(path), ...(this.#toggled().lines.get(path)?.keys() ?? [])]);
  }

  limits(): readonly Limit[] {
    return this.#toggled().limits;
  }

  /** By an edit to their own file. The outlines narrow them down first, so that few files have to be read. */
  #uncoveredIn(path: string): ReadonlySet<number> {
    return remembered(this.#lines, path, () => {
      const { base, head } = this.#comparison.fileAt(path) ?? {};
      if (!base || !head) return new Set();
      const formerStarts = new Set(base.outline.statements.map(({ startLine }) => startLine));
      const candidates = [...this.#lostGuards.linesIn(path).keys()];
      for (const { startLine, endLine } of head.outline.statements) {
        if (head.diff.isChanged(startLine) || formerStarts.has(head.diff.across(startLine))) continue;
        for (let line = startLine; line <= endLine; line++) if (!head.diff.isChanged(line)) candidates.push(line);
      }
      const wasCode = codeTest(this.#comparison.base.snapshot, base.path);
      const isCode = codeTest(this.#comparison.head.snapshot, head.path);
      return new Set(candidates.filter((line) => !wasCode(head.diff.across(line)) && isCode(line)));
    });
  }
}

function codeTest(snapshot: Snapshot, path: string): (line: number) => boolean {
  const read = lazy(() => {
    const { withoutProse, skippedLines } = conventionsOf(path);
    const code = withoutProse(snapshot.lines(path).join("\n"));
    return { lines: code.split("\n"), skipped: skippedLines?.(code, {}) ?? [] };
  });
  return (line) => /\S/.test(read().lines[line - 1] ?? "") && covering(read().skipped, line).length === 0;
}
