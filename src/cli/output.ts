// Results go to standard output; progress and notices go to standard error.
import { writeFileSync } from "node:fs";
import type { Answer } from "../contract/limits.ts";
import { counted, type Palette, palette, printable } from "../formats/terminal.ts";
import type { WorkspaceOptions } from "../store/workspace.ts";
import { causeOf, DiffreachError } from "../support/errors.ts";

const LOG_INTERVAL_MS = 30_000;
const CLEAR_LINE = "\r\x1b[K";

let mustFinish = false;

/** A reader that has seen enough, such as `head`, is no failure. */
export function watchOutput(): void {
  process.stderr.on("error", () => undefined);
  process.stdout.on("error", (error: NodeJS.ErrnoException) => {
    if (error.code !== "EPIPE") {
      notice(`cannot write the result: ${error.message}`);
      process.exit(2);
    }
    if (!mustFinish) process.exit();
  });
}

/** For a run whose exit status is yet to be decided, and must not become 0 because its reader left. */
export function finishEvenIfUnread(): void {
  mustFinish = true;
}

/** Waits until the text has been taken, so that a slow reader does not fill memory. */
export function printInTurn(text: string): Promise<void> {
  return new Promise((done) => process.stdout.write(text, () => done()));
}

export function print(text: string): void {
  process.stdout.write(text);
}

export function save(file: string, text: string): void {
  try {
    writeFileSync(file, text);
  } catch (error) {
    const remedy = "Name a file in a folder that exists and can be written to.";
    throw new DiffreachError(`cannot write the result: ${causeOf(error)}`, remedy);
  }
}

export function notice(message: string): void {
  console.error(`diffreach: ${printable(message)}`);
}

/** For a format that has no place for limits. */
export function noticeLimits({ limits }: Answer): void {
  if (limits.length > 0) notice(`this answer is partial; --format json lists ${counted(limits.length, "limit")}`);
}

/** Colours for a terminal, unless `NO_COLOR` or `FORCE_COLOR` says otherwise. */
export function stdoutPalette(): Palette {
  const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
  if (FORCE_COLOR !== undefined) return palette(FORCE_COLOR !== "0");
  return palette(process.stdout.isTTY === true && !NO_COLOR && TERM !== "dumb");
}

/** Spread into a job's options. */
export const listeners: Pick<WorkspaceOptions, "onNotice" | "onProgress"> = {
  onNotice: notice,
  onProgress: ({ task, done, total }) => {
    const text = done < total ? `${task} ${done} of ${total} files` : "";
    if (process.stderr.isTTY) showProgress(text);
    else if (text) logProgress(text);
  },
};

let lastLogged = 0;

/** A log gets a line now and then, so that a long run does not seem to hang. A short one adds none. */
function logProgress(text: string): void {
  if (performance.now() - lastLogged < LOG_INTERVAL_MS) return;
  lastLogged = performance.now();
  notice(text);
}

/** One line that is rewritten in place, on a terminal only. An empty text clears it. */
export function showProgress(text: string): void {
  if (process.stderr.isTTY) process.stderr.write(`${CLEAR_LINE}${printable(text)}`);
}
