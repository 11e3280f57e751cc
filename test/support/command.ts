// Runs the built command, as a user would.
import { spawnSync } from "node:child_process";
import { packageFile } from "../../src/support/package-files.ts";

export const COMMAND = packageFile("bin/diffreach.cjs");

export function diffreach(cwd: string, args: string[], options: { input?: string | Buffer; env?: object } = {}) {
  const { status, stdout, stderr } = spawnSync(process.execPath, [COMMAND, ...args], {
    cwd,
    input: options.input ?? "",
    env: { ...process.env, NO_COLOR: "1", FORCE_COLOR: undefined, ...options.env },
    encoding: "utf8",
    maxBuffer: 2 ** 30,
  });
  return { status, stdout, stderr };
}
