// Tunes V8 for a process that lives for seconds. The library leaves its host's engine alone.
import { createRequire } from "node:module";
import { setFlagsFromString } from "node:v8";

/** Under other flags, Node compiles its own modules afresh. These are loaded first, and by nearly every run. */
const BUILT_INS = ["child_process", "crypto", "os", "timers/promises", "tty", "worker_threads", "zlib"];

/** For all threads of the process. */
export function tuneProcess(): void {
  for (const name of BUILT_INS) createRequire(import.meta.url)(`node:${name}`);
  // The analysis is many small functions, few of them hot. Optimizing them would take as long as running them.
  setFlagsFromString("--no-turbo-inlining");
  // Optimizing the parser takes longer than parsing a change, and Node does not exit before it is done.
  setFlagsFromString("--no-wasm-tier-up");
  setFlagsFromString("--no-wasm-dynamic-tiering");
  // Most of what a run allocates stays alive, so a young generation that grows slowly only copies it again and again.
  setFlagsFromString("--semi-space-growth-factor=16");
  // Nobody minds a pause, and marking a little at a time costs more in all.
  setFlagsFromString("--no-incremental-marking");
  // On a large machine the heap would grow fourfold between collections.
  setFlagsFromString("--heap-growing-percent=100");
  // Later versions have a cheaper compiler for lukewarm code, and no such flag.
  if (process.versions.node.startsWith("20.")) setFlagsFromString("--interrupt-budget=1000000");
}

/** For a command that parses whole commits. What is loaded afterwards cannot use its bytecode. */
export function optimizeParser(): void {
  setFlagsFromString("--wasm-tier-up");
  setFlagsFromString("--wasm-dynamic-tiering");
  setFlagsFromString("--wasm-tiering-budget=300000000");
}

/** For a command that leaves one change's graphs behind as it takes up the next. */
export function collectSooner(): void {
  setFlagsFromString("--heap-growing-percent=30");
}

/** V8's own `flatMap` calls into the runtime for each element, which makes it ten times slower than this loop. */
export function tuneThread(): void {
  Object.defineProperty(Array.prototype, "flatMap", { value: flatMap });
}

export function flatMap<Item>(
  this: ArrayLike<Item>,
  map: (item: Item, index: number, items: ArrayLike<Item>) => unknown,
  receiver?: unknown,
): unknown[] {
  const all: unknown[] = [];
  for (let i = 0, { length } = this; i < length; i++) {
    const item = this[i] as Item;
    if (item === undefined && !(i in this)) continue;
    const mapped = map.call(receiver, item, i, this);
    if (!Array.isArray(mapped)) all.push(mapped);
    else for (let j = 0; j < mapped.length; j++) if (mapped[j] !== undefined || j in mapped) all.push(mapped[j]);
  }
  return all;
}
