// Lines that depend on a change without naming any symbol that changed: a `switch` and an `#include`.
import { posix } from "node:path";
import type { Place } from "../graph/steps.ts";
import type { Switch } from "../languages/conventions.ts";
import { conventionsOf } from "../languages/registry.ts";
import type { CodeSymbol } from "../languages/resolver.ts";
import { covering, covers, encloses } from "../languages/spans.ts";
import { lazy, remembered } from "../support/collections.ts";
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
  readonly #switches = new Map<CodeSymbol, readonly Switch[]>();

  constructor(comparison: Comparison, code: CodeText) {
    this.#comparison = comparison;
    this.#code = code;
  }

  /** For the head or the `default` of a `switch`: a new member of its labels' enumeration, which has no label. */
  missingCaseAt(user: CodeSymbol, line: number): Place | undefined {
    if (this.#newEnumerators().length === 0) return undefined;
    const read = () => conventionsOf(user.path).switchesIn?.(this.#code.lines(user.path), user) ?? [];
    return remembered(this.#switches, user, read)
      .filter(({ line: head, fallback }) => head === line || (fallback && covers(fallback, line)))
      .flatMap((each) => this.#missingFrom(each, user) ?? [])[0];
  }

  #missingFrom({ labels }: Switch, user: CodeSymbol): Place | undefined {
    const isLabel = (enumerator: CodeSymbol): boolean =>
      labels.some(
        ({ name, line, written }) =>
          name === enumerator.name && this.#comparison.head.mayDenote(user, line, enumerator, written),
      );
    const missing = this.#newEnumerators().find(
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
