// Times whole processes, as a user waits for them.
import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";

const scratch = mkdtempSync(join(tmpdir(), "diffreach-bench-"));
process.on("exit", () => rmSync(scratch, { recursive: true, force: true }));

/** Processor time and peak memory come from GNU time, and are left out without it. */
const GNU_TIME = ["time", "gtime"].find((name) => /GNU/i.test(spawnSync(name, ["--version"]).output?.join("") ?? ""));

/** A path that does not exist yet, and is removed at exit. */
export function scratchPath(name) {
  return join(mkdtempSync(join(scratch, "run-")), name);
}

/**
 * The run with the median time, as `{seconds, cpuSeconds, megabytes}`. `prepare` is not timed. It gives each run's
 * `{command, cwd, env}`.
 */
export function measure(times, prepare) {
  return medianOf(Array.from({ length: times }, (_, number) => timeOnce(prepare(number))));
}

/** A machine's speed drifts, so the work and its yardstick take turns. Gives the median of each. */
export function measureAgainst({ unit, command }, times, prepare) {
  const pairs = Array.from({ length: times }, (_, number) => [timeOnce(prepare(number)), timeOnce({ command })]);
  const [run, per] = [0, 1].map((side) => medianOf(pairs.map((pair) => pair[side])));
  return { run, per: { unit, ...per } };
}

function medianOf(runs) {
  return runs.sort((a, b) => a.seconds - b.seconds)[Math.floor((runs.length - 1) / 2)];
}

function timeOnce({ command, cwd, env }) {
  const usage = scratchPath("usage");
  const [program, ...args] = GNU_TIME ? [GNU_TIME, "-o", usage, "-f", "%U %S %M", ...command] : command;
  const start = performance.now();
  const run = spawnSync(program, args, { cwd, env, stdio: ["ignore", "ignore", "pipe"], maxBuffer: 2 ** 28 });
  const seconds = (performance.now() - start) / 1000;
  // A run that went without its index would pass for a slow warm one.
  if (run.status !== 0 || run.stderr.includes("bypassing the index")) {
    throw new Error(`${command.join(" ")}: ${run.error?.message ?? run.stderr.toString().trim().slice(-400)}`);
  }
  if (!GNU_TIME) return { seconds };
  const [user, system, kibibytes] = readFileSync(usage, "utf8").split(" ").map(Number);
  return { seconds, cpuSeconds: user + system, megabytes: (kibibytes * 1024) / 1e6 };
}
