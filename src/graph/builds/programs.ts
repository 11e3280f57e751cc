// Files that are programs of their own. All other code is a library, which belongs to every program.
import { conventionsOf } from "../../languages/registry.ts";
import type { CodeSymbol } from "../../languages/resolver.ts";
import { isSamplePath } from "../../languages/test-code.ts";
import type { Snapshot } from "../../store/snapshot.ts";
import { remembered } from "../../support/collections.ts";
import type { CodeGraph } from "../code-graph.ts";
import { isTestFile } from "../test-code.ts";

export class Programs {
  readonly #snapshot: Snapshot;
  readonly #code: CodeGraph;
  readonly #standsAlone = new Map<string, boolean>();

  constructor(snapshot: Snapshot, code: CodeGraph) {
    this.#snapshot = snapshot;
    this.#code = code;
  }

  /** It has a `main`, or it is there for its tests. Those of one runner count apart, as each runs its own callbacks. */
  startsProgram(path: string): boolean {
    if (!conventionsOf(path).isTranslationUnit?.(path)) return false;
    const isStart = ({ entryPoint }: CodeSymbol): boolean =>
      entryPoint === "main" || (entryPoint === "test" && (isTestFile(path) || isSamplePath(path)));
    return this.#snapshot.file(path)?.symbols.some(isStart) ?? false;
  }

  /** No other file calls into it by name. That takes many queries, so it is asked only when two programs meet. */
  standsAlone(path: string): boolean {
    return remembered(this.#standsAlone, path, () => {
      const isNamedElsewhere = (symbol: CodeSymbol): boolean =>
        !symbol.entryPoint &&
        !symbol.declarationOnly &&
        this.#code.edgesNaming(symbol).some((edge) => edge.confidence === "exact" && edge.caller.path !== path);
      return !this.#snapshot.file(path)?.symbols.some(isNamedElsewhere);
    });
  }
}
