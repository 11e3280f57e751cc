// Scores the built command against truth files, on a clone of the repository that they describe. See docs/truth.md.
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { scoreCalls, scoreSelection, scoreVerdicts } from "./figures.mjs";

const USAGE = "usage: score.mjs [--faults] [--need FIGURE=MINIMUM]... CLONE TRUTH.json...";
const COMMAND = fileURLToPath(new URL("../../bin/diffreach.cjs", import.meta.url));

function main(scratch) {
  const { values, positionals } = parseArgs({
    allowPositionals: true,
    options: { faults: { type: "boolean" }, need: { type: "string", multiple: true, default: [] } },
  });
  const [clone, ...files] = positionals;
  const needs = values.need.map((need) => need.split("="));
  if (files.length === 0 || needs.some(([, minimum]) => !minimum || Number.isNaN(Number(minimum))))
    throw new Error(USAGE);

  // A fresh index, so that the figures are this build's alone.
  const diffreach = (...args) =>
    execFileSync(process.execPath, [COMMAND, ...args, "--repo", clone, "--index", join(scratch, "index.db")], {
      encoding: "utf8",
      maxBuffer: 2 ** 30,
      stdio: "pipe",
    });
  for (const file of files) {
    const { figures, faults } = score(file, diffreach, scratch);
    if (values.faults) for (const fault of faults) console.log(`  ${fault}`);
    const shown = Object.entries(figures).map(([name, value]) => `${name}=${value.toFixed(3)}`);
    console.log(`${basename(file)}: ${shown.join(" ")}`);
    for (const [name, minimum] of needs) {
      if (figures[name] >= Number(minimum)) continue;
      console.error(`${basename(file)}: ${name} is not at least ${minimum}`);
      process.exitCode = 1;
    }
  }
}

function score(file, diffreach, scratch) {
  const truth = JSON.parse(readFileSync(file, "utf8"));
  if (truth.calls) {
    const lines = diffreach("graph", "--rev", truth.commit, "--format", "jsonl").split("\n").filter(Boolean);
    const edges = lines.map((line) => JSON.parse(line));
    return scoreCalls(truth, edges);
  }
  if (truth.broken) {
    const patchFile = join(scratch, "broken.patch");
    return scoreSelection(truth, (patch) => {
      writeFileSync(patchFile, patch);
      return diffreach("impact", "--base", truth.commit, "--patch", patchFile, "--format", "pytest").split("\n");
    });
  }
  if (!truth.changes) throw new Error(`${file} has no "calls", "changes" or "broken"`);
  return scoreVerdicts(truth, ({ base, head, cases }) => {
    const places = cases.map(({ path, line }) => `--at=${path}:${line}`);
    return JSON.parse(diffreach("classify", "--base", base, "--head", head, ...places, "--format", "json")).findings;
  });
}

const scratch = mkdtempSync(join(tmpdir(), "diffreach-score-"));
try {
  main(scratch);
} catch (error) {
  console.error(error.stderr?.trim() || error.message);
  process.exitCode = 2;
} finally {
  rmSync(scratch, { recursive: true });
}
