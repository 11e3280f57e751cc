// Measures diffreach's speed and memory against its targets. Ratios carry from one machine to another; seconds do not.
import { availableParallelism, cpus, loadavg } from "node:os";
import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { ROWS, Rows } from "./rows.mjs";

const USAGE = `Usage: npm run bench -- [options] [row...]

  --fprime DIR      a clone of nasa/fprime
  --rocksdb DIR     a clone of facebook/rocksdb
  --excalidraw DIR  a clone of excalidraw/excalidraw
  --corpus FILE     a batch corpus of nasa/fprime changes
  --peers DIR       a folder where peers were installed with npm
  --peer-node FILE  the Node that runs them (default: this one; two of them need Node 22)
  --repeat N        runs of each short measurement, of which the median counts (default: 5)
  --changes N       use only the first N changes
  --json            print JSON Lines

Rows: ${Object.keys(ROWS).join(", ")}. Default: all. A row that lacks an input is skipped.`;

const PATHS = ["fprime", "rocksdb", "excalidraw", "corpus", "peers", "peer-node"];

function readArguments() {
  const options = Object.fromEntries([...PATHS, "repeat", "changes"].map((name) => [name, { type: "string" }]));
  const flag = { type: "boolean" };
  const { values, positionals } = parseArgs({
    options: { ...options, json: flag, help: flag },
    allowPositionals: true,
  });
  const unknown = positionals.find((row) => !Object.hasOwn(ROWS, row));
  if (unknown) throw new Error(`there is no row ${unknown}`);
  // npm runs scripts in the package's folder, wherever the user is.
  for (const name of PATHS) values[name] &&= resolve(process.env.INIT_CWD ?? ".", values[name]);
  const [repeat, changes] = [Number(values.repeat ?? 5), Number(values.changes ?? Number.MAX_SAFE_INTEGER)];
  if (![repeat, changes].every((count) => Number.isInteger(count) && count > 0)) throw new Error("counts start at 1");
  const rows = positionals.length > 0 ? positionals : Object.keys(ROWS);
  return { "peer-node": process.execPath, ...values, repeat, changes, rows };
}

function* figuresOf(row, rows, options) {
  const missing = ROWS[row].filter((input) => !options[input]).map((input) => `--${input}`);
  try {
    yield* missing.length > 0 ? [{ work: row, skipped: `it needs ${missing.join(" and ")}` }] : rows[row]();
  } catch (error) {
    process.exitCode = 1;
    yield { work: row, skipped: `it failed: ${error.message}` };
  }
}

function tableRow({ work, skipped, run, per, maxRatio, maxMegabytes, isScaling }) {
  if (skipped) return `| ${work} | skipped: ${skipped.replace(/\s+/g, " ")} | | | | |`;
  const ratio = run.seconds / per.seconds;
  const growth = isScaling && run.megabytes ? ` (${(run.megabytes / per.megabytes).toFixed(2)} ×)` : "";
  const targets = [
    maxRatio && `${maxRatio} ×: ${ratio <= maxRatio ? "met" : "MISSED"}`,
    maxMegabytes && run.megabytes && `${maxMegabytes} MB: ${run.megabytes <= maxMegabytes ? "met" : "MISSED"}`,
  ];
  const cells = [
    work,
    `${run.seconds.toFixed(2)} s`,
    run.cpuSeconds === undefined ? "" : `${run.cpuSeconds.toFixed(2)} s`,
    run.megabytes ? `${run.megabytes.toFixed(0)} MB${growth}` : "",
    `${ratio.toFixed(2)} × ${per.unit} (${per.seconds.toFixed(2)} s)`,
    targets.filter(Boolean).join("; "),
  ];
  return `| ${cells.join(" | ")} |`;
}

function main(options) {
  if (options.help) return console.log(USAGE);
  const load = loadavg()[0].toFixed(1);
  console.error(`${availableParallelism()} cores of ${cpus()[0]?.model}, load ${load}, Node ${process.version}\n`);
  if (!options.json) console.log("| Work | Time | CPU | Peak memory | Ratio | Target |\n|---|---|---|---|---|---|");
  const show = (figure) => console.log(options.json ? JSON.stringify(figure) : tableRow(figure));
  const rows = new Rows(options);
  for (const row of options.rows) for (const figure of figuresOf(row, rows, options)) show(figure);
}

try {
  main(readArguments());
} catch (error) {
  console.error(`${error.message}\n\n${USAGE}`);
  process.exitCode = 2;
}
