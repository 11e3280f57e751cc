// Lines that depend on a change without naming any symbol that changed: a `switch` and an `#include`.
import { posix } from "node:path";
import type { Place } from "../graph/steps.ts";
import { conventionsOf } from "../languages/registry.ts";
import type { CodeSymbol } from "../languages/resolver.ts";
import { covering, encloses } from "../languages/spans.ts";
import { lazy } from "../support/collections.ts";
import type { CodeText } from "./code-text.ts";
import type { Comparison } from "./comparison.ts";

interface NewEnumerator {
  readonly symbol: CodeSymbol;
  /** All of its enumeration. */
  readonly siblings: readonly CodeSymbol[];
}

export class IndirectUses {
  readonly #comparison: Comparison;
  readonly #code: CodeText;

  constructor(comparison: Comparison, code: CodeText) {
    this.#comparison = comparison;
    this.#code = code;
  }

  /** For the head of a `switch`: a new member of the enumeration that its labels come from, which has no label. */
  missingCaseAt(user: CodeSymbol, line: number): Place | undefined {
    const enumerators = this.#newEnumerators();
    if (enumerators.length === 0) return undefined;
    const labels = conventionsOf(user.path).labelsOfSwitch?.(this.#code.lines(user.path), line) ?? [];
    const isLabel = (enumerator: CodeSymbol): boolean =>
      labels.some(
        ({ name, line, written }) =>
          name === enumerator.name && this.#comparison.head.mayDenote(user, line, enumerator, written),
      );
    const missing = enumerators.find(
      ({ symbol, siblings }) => siblings.some(isLabel) && !labels.some(({ name }) => name === symbol.name),
    );
    return missing && { path: missing.symbol.path, line: missing.symbol.line };
  }

  /** For a line that includes a file: where that was deleted or renamed, if no namesake takes its place. */
  lostIncludeAt(path: string, line: number): Place | undefined {
    const { head } = this.#comparison;
    if (this.#goneFiles().length === 0) return undefined;
    const written = conventionsOf(path).includedBy?.(head.snapshot.lines(path)[line - 1] ?? "");
    if (!written || !/\S/.test(this.#code.lines(path)[line - 1] ?? "")) return undefined;
    const beside = posix.join(posix.dirname(path), written);
    const fits = (other: string): boolean => other === beside || `/${other}`.endsWith(`/${posix.normalize(written)}`);
    const gone = this.#goneFiles().find((file) => fits(file.path));
    return gone && ![...head.snapshot.tree.entries.keys()].some(fits) ? gone.anchor : undefined;
  }

  readonly #goneFiles = lazy(() =>
    this.#comparison.files.flatMap(({ base, head }) =>
      base && base.path !== head?.path ? { path: base.path, anchor: { path: (head ?? base).path, line: 1 } } : [],
    ),
  );

  readonly #newEnumerators = lazy(() =>
    this.#comparison.files.flatMap(({ head, formerSelves }): NewEnumerator[] => {
      const variables = head?.symbols.filter(({ kind }) => kind === "variable") ?? [];
      return variables.flatMap((symbol) => {
        const around = formerSelves.has(symbol) ? [] : covering(head?.symbols ?? [], symbol.line);
        const type = around.findLast((each) => each.kind === "type" && formerSelves.has(each));
        return type ? { symbol, siblings: variables.filter((each) => encloses(type, each)) } : [];
      });
    }),
  );
}
