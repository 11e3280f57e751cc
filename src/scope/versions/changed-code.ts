// The functions and variables at head that behave differently from the base's.
import type { Comparison } from "../../change/comparison.ts";
import { isAnonymous } from "../../graph/enclosing.ts";
import { isPythonTest } from "../../languages/python/conventions.ts";
import type { CodeSymbol } from "../../languages/resolver.ts";
import { groupBy } from "../../support/collections.ts";
import type { Sides } from "../side.ts";
import type { Versions } from "./versions.ts";

/** What is new, differs from its former self, uses another library, or is what an untouched call now leads to. */
export class ChangedCode {
  readonly #formerSelves = new Map<CodeSymbol, CodeSymbol | undefined>();
  readonly #reboundTo: ReadonlyMap<CodeSymbol, Versions["rebound"]>;
  readonly #versions: Versions;

  constructor({ files }: Comparison, sides: Sides, versions: Versions) {
    this.#versions = versions;
    this.#reboundTo = groupBy(versions.rebound, ({ symbol }) => symbol);
    for (const { head, formerSelves, isOpaque } of files) {
      if (!head || !sides.head.changed.includes(head.path) || isPythonTest(head.path)) continue;
      for (const symbol of head.symbols) {
        const isCode = symbol.kind !== "file" && symbol.kind !== "class" && !isAnonymous(symbol);
        // Lines that are deleted from the end of a function leave their gap just after it.
        const isTouched = isOpaque || head.diff.firstTouched({ ...symbol, endLine: symbol.endLine + 1 }) !== undefined;
        if (isCode && isTouched) this.#formerSelves.set(symbol, formerSelves.get(symbol));
      }
    }
  }

  get isEmpty(): boolean {
    return this.#formerSelves.size + this.#reboundTo.size === 0 && this.#versions.libraries.isEmpty;
  }

  /** For a tool that runs the `reached` symbols. */
  has(symbol: CodeSymbol, reached: ReadonlySet<CodeSymbol | undefined>): boolean {
    const former = this.#formerSelves.get(symbol);
    const differs = former
      ? this.#versions.differ((side) => [side === "base" ? former : symbol])
      : this.#formerSelves.has(symbol);
    const isRebound = this.#reboundTo.get(symbol)?.some(({ edge }) => reached.has(edge?.caller)) ?? false;
    return differs || isRebound || this.#versions.libraries.usedBy(symbol) !== undefined;
  }
}
