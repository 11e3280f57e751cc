// Starts the bundled command, or one of its threads. The build writes the three scripts that call this.
import { loadChunk, writeBytecode } from "./chunks.ts";
import { tuneProcess, tuneThread } from "./engine.ts";

export function command(chunk: string): void {
  tuneProcess();
  thread(chunk);
}

export function thread(chunk: string): unknown {
  tuneThread();
  return loadChunk(chunk);
}

/** For the build. */
export function precompile(chunks: readonly string[]): void {
  tuneProcess();
  writeBytecode(chunks);
}
