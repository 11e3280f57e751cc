// Tells the product from its tests, examples and benchmarks.

import { conventionsOf } from "../languages/registry.ts";
import type { CodeSymbol } from "../languages/resolver.ts";
import { isSamplePath } from "../languages/test-code.ts";
import { remembered } from "../support/collections.ts";
import type { Graph } from "./graph.ts";
import { isTestFile } from "./test-code.ts";

export class Product {
  readonly #head: Graph;
  readonly #files = new Map<string, boolean>();

  constructor(head: Graph) {
    this.#head = head;
  }

  has(symbol: CodeSymbol): boolean {
    return symbol.entryPoint !== "test" && this.hasFile(symbol.path);
  }

  /** The path decides, but what the product imports is part of it: the `test.py` that holds a library's test client. */
  hasFile(path: string): boolean {
    return remembered(this.#files, path, () => !this.#isBuilt(path) && (isProductPath(path) || this.#isImported(path)));
  }

  #isBuilt(path: string): boolean {
    return (
      conventionsOf(path)
        .signsOfBuild?.(path)
        .some((sign) => this.#head.snapshot.tree.entries.has(sign)) ?? false
    );
  }

  #isImported(path: string): boolean {
    const [topLevel] = this.#head.snapshot.file(path)?.symbols ?? [];
    return (topLevel ? this.#head.edgesTo(topLevel) : []).some(
      ({ kind, confidence, caller }) =>
        kind === "import" && confidence === "exact" && caller.kind === "file" && isProductPath(caller.path),
    );
  }
}

function isProductPath(path: string): boolean {
  return !isTestFile(path) && !isSamplePath(path);
}
