// Which statements a change touched, and whether it only reformatted or moved them.

import { innermostSymbol, isAnonymous } from "../graph/enclosing.ts";
import type { Span } from "../languages/facts.ts";
import type { Outline, Statement } from "../languages/outline.ts";
import { covering, covers, encloses, overlapping } from "../languages/spans.ts";
import { groupBy, lazy, remembered } from "../support/collections.ts";
import type { Comparison, FileSide } from "./comparison.ts";

/** The statements to which a line belongs. An entry or a nested statement that opens the line takes it from the outer one. */
export function statementsAt(statements: Outline["statements"], line: number): Statement[] {
  const around = covering(statements, line);
  const position = around.findLastIndex(({ startLine, opensLine }) => startLine < line || opensLine);
  const owner = around[position];
  return around.filter((statement, i) => !owner || i >= position || !encloses(statement, owner));
}

export function touchedStatements(side: FileSide): Statement[] {
  return side.outline.statements.filter((statement) => side.diff.firstTouched(statement) !== undefined);
}

export class Cosmetics {
  readonly #comparison: Comparison;
  readonly #touched = new Map<FileSide, ReadonlySet<Statement>>();
  /** A generated table may put thousands of calls on one line. */
  readonly #answers = new Map<string, boolean>();

  constructor(comparison: Comparison) {
    this.#comparison = comparison;
  }

  /** Whether all that the change did to these lines at head was to reformat or move statements. */
  isCosmetic(path: string, span: Span): boolean {
    const head = this.#comparison.fileAt(path)?.head;
    if (!head || this.#kept().size === 0) return false;
    return remembered(this.#answers, `${span.startLine} ${span.endLine} ${path}`, () => this.#isAllKept(head, span));
  }

  #isAllKept(head: FileSide, span: Span): boolean {
    const { statements } = head.outline;
    const nearby = overlapping(statements, span);
    const lines = [span.startLine, ...nearby.map(({ startLine }) => startLine).filter((line) => covers(span, line))];
    const touched = [...new Set(lines)]
      .flatMap((line) => statementsAt(statements, line))
      .filter((statement) => this.#touchedIn(head).has(statement));
    return touched.length > 0 && touched.every((statement) => this.#kept().has(statement));
  }

  /** The touched statements at head that the base had too: same tokens, same guards, same symbol, in any file. */
  readonly #kept = lazy(() => {
    const [base, head] = [this.#touchedByKey("base"), this.#touchedByKey("head")];
    // Of more copies than there were, any could be the new one.
    const kept = [...head].filter(([key, copies]) => copies.length <= (base.get(key)?.length ?? 0));
    return new Set(kept.flatMap(([, copies]) => copies.map(({ statement }) => statement)));
  });

  #touchedByKey(side: "base" | "head"): Map<string, { statement: Statement }[]> {
    const all = this.#comparison.files
      .flatMap((file) => file[side] ?? [])
      .flatMap((file) => [...this.#touchedIn(file)].map((statement) => ({ statement, symbols: file.symbols })));
    return groupBy(all, ({ statement: { digest, context, startLine }, symbols }) => {
      const owner = innermostSymbol(symbols, startLine, (symbol) => !isAnonymous(symbol));
      // A function that loses `static` on its way to another file has not merely moved.
      return `${digest} ${context} ${owner?.qualifiedName} ${owner?.visibility === "internal"}`;
    });
  }

  #touchedIn(side: FileSide): ReadonlySet<Statement> {
    return remembered(this.#touched, side, () => new Set(touchedStatements(side)));
  }
}
