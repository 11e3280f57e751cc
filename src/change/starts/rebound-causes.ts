// Finds the changed line that made an untouched call bind anew, from what its caller looked up.

import type { Place } from "../../graph/steps.ts";
import type { ChangedLookup } from "../../languages/lookups.ts";
import type { CodeSymbol, Edge } from "../../languages/resolver.ts";
import { spanOf } from "../../languages/spans.ts";
import { wordsOf } from "../../languages/text.ts";
import type { ChangedReads, GraphDelta } from "../../store/graphs/delta.ts";
import { remembered } from "../../support/collections.ts";
import type { ChangedFile, Comparison } from "../comparison.ts";

export class Causes {
  readonly #comparison: Comparison;
  readonly #delta: GraphDelta;
  readonly #reads = new Map<CodeSymbol, ChangedReads>();

  constructor(comparison: Comparison, delta: GraphDelta) {
    this.#comparison = comparison;
    this.#delta = delta;
  }

  /** If the caller read nothing new, the cause lies with what now stores into its pointer, or with the new override. */
  of({ caller, callee, line }: Pick<Edge, "caller" | "callee" | "line">): Place {
    const name = callee.name;
    const first = this.#causeIn(caller, name);
    if (first) return first;
    for (const symbol of [...this.#readsOf(caller).summarisers, callee]) {
      const cause = this.#causeIn(symbol, name);
      if (cause) return cause;
    }
    return this.#anyChange(caller, line);
  }

  #causeIn(symbol: CodeSymbol, calleeName: string): Place | undefined {
    const { lookups } = this.#readsOf(symbol);
    const [ofCallee] = lookups.filter(({ key }) => wordsOf(key).includes(calleeName)).flatMap(this.#placeOf);
    const line = this.#comparison.firstTouched(symbol.path, symbol);
    const own = line !== undefined && symbol.kind !== "file" ? { path: symbol.path, line } : undefined;
    return ofCallee ?? own ?? lookups.flatMap(this.#placeOf)[0];
  }

  #readsOf(symbol: CodeSymbol): ChangedReads {
    return remembered(this.#reads, symbol, () => this.#delta.changedReadsOf(symbol));
  }

  /** None for a generated file. */
  readonly #placeOf = ({ side, path, line }: ChangedLookup): Place[] => {
    const comparison = this.#comparison;
    if (side === "before")
      return comparison.fileFrom(path) ? [comparison.placeAtHead({ path, line }) ?? { path, line }] : [];
    const head = comparison.fileAt(path)?.head;
    if (!head) return [];
    const isNear = head.diff.firstTouched(spanOf(line)) !== undefined;
    return [{ path, line: isNear ? line : head.diff.nearestHunk(line) }];
  };

  /** The caller's own file changed around it, or else a model did, from which its callee is generated. */
  #anyChange({ path }: CodeSymbol, line: number): Place {
    const { files, head } = this.#comparison;
    const languageOf = (file: ChangedFile) => file.head && head.snapshot.languageOf(file.head.path);
    const file =
      this.#comparison.fileAt(path) ??
      files.find((each) => languageOf(each) && languageOf(each) !== head.snapshot.languageOf(path)) ??
      files.find(languageOf) ??
      files[0];
    const side = file?.head ?? file?.base;
    return side ? { path: side.path, line: side.diff.nearestHunk(side.path === path ? line : 1) } : { path, line };
  }
}
