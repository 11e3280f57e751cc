// Temporary folders, which do not outlive a run even when a signal ends it.
import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { hostname, tmpdir } from "node:os";
import { join, resolve } from "node:path";
import { isMainThread } from "node:worker_threads";
import { DiffreachError } from "../support/errors.ts";

const SIGNALS = ["SIGINT", "SIGTERM", "SIGHUP"] as const;
/** Containers that share a temporary folder can have the same process ids, but not the same host name. */
const PREFIX = `diffreach-${hostname().replace(/\W/g, "_")}-${process.pid}-`;
const REMOVAL = { recursive: true, force: true, maxRetries: 3, retryDelay: 10 };

export function inScratchFolder<Result>(action: (folder: string) => Result): Result {
  const release = holdSignals();
  let folder: string | undefined;
  try {
    folder = makeFolder();
    return action(folder);
  } finally {
    if (folder) rmSync(folder, REMOVAL);
    release();
  }
}

let holds = 0;

/**
 * Until the returned function is called, a signal waits for the event loop, and ends the process once the folders of
 * all threads are gone. Holding them for a whole run would leave Ctrl-C unheard during long synchronous work.
 */
export function holdSignals(): () => void {
  if (!isMainThread) return () => undefined;
  if (holds++ === 0) for (const signal of SIGNALS) process.prependListener(signal, endBy);
  // Node forgets a signal whose listener has gone. Two turns are sure to include its check for them.
  return () => void setImmediate(() => setImmediate(() => --holds === 0 && stopListening()));
}

function endBy(signal: NodeJS.Signals): void {
  // A program that embeds the library and listens too has its own plans, and its threads tidy up after themselves.
  if (process.listenerCount(signal) > 1) return;
  removeScratchFolders();
  stopListening();
  process.kill(process.pid, signal);
}

/** Those of all threads. Only for a process that is about to end. */
export function removeScratchFolders(): void {
  try {
    for (const name of readdirSync(tmpdir())) if (name.startsWith(PREFIX)) rmSync(join(tmpdir(), name), REMOVAL);
  } catch {
    // A folder that cannot be listed or removed must not keep the process from ending.
  }
}

function stopListening(): void {
  for (const signal of SIGNALS) process.off(signal, endBy);
}

function makeFolder(): string {
  try {
    return mkdtempSync(resolve(tmpdir(), PREFIX));
  } catch {
    throw new DiffreachError(`cannot create a folder in ${tmpdir()}`, "Set TMPDIR to a folder that you can write to.");
  }
}

/** Await this before long synchronous work, so that signals act at once again. */
export function signalsReleased(): Promise<void> {
  return new Promise((done) => setImmediate(() => setImmediate(done)));
}
