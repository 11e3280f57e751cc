// Tunes V8 for a process that lives for seconds. The library leaves its host's engine alone.
import { setFlagsFromString } from "node:v8";

/**
 * The analysis is many small functions, few of them hot. By default, optimizing them takes as much processor time as
 * running them. Call this once the modules are loaded: with other flags, Node compiles its own afresh.
 */
export function tuneEngine(): void {
  setFlagsFromString("--no-turbo-inlining");
  // Node does not exit while a grammar's lexer is being optimized, which takes longer than parsing a few files.
  setFlagsFromString("--wasm-tiering-budget=300000000");
  // Most of what a run allocates stays alive, so a young generation that grows slowly only copies it again and again.
  setFlagsFromString("--semi-space-growth-factor=16");
  // On a large machine the heap would grow fourfold between collections.
  setFlagsFromString("--heap-growing-percent=50");
  // Later versions have a cheaper compiler for lukewarm code, and no such flag.
  if (process.versions.node.startsWith("20.")) setFlagsFromString("--interrupt-budget=1000000");
}
