// Times a cold `diffreach scope` beside `agents-shipgate diff --application`, and lists where their answers differ.
import { execFileSync } from "node:child_process";
import { availableParallelism, cpus, loadavg } from "node:os";
import { resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { parseArgs } from "node:util";
import { measure, scratchPath } from "../speed/measure.mjs";

const USAGE = `Usage: node bench/scope/run.mjs --peer FILE --repo DIR --base REV --head REV [--repeat N]

  --peer FILE  the agents-shipgate command, from PyPI
  --repo DIR   a clone, which may be bare
  --repeat N   runs of each tool, of which the median counts (default: 5)`;

const DIFFREACH = fileURLToPath(new URL("../../dist/cli/main.js", import.meta.url));
const MAX_RATIO = 0.2;

function readArguments() {
  const names = ["peer", "repo", "base", "head", "repeat"];
  const { values } = parseArgs({ options: Object.fromEntries(names.map((name) => [name, { type: "string" }])) });
  const options = { repeat: "5", ...values };
  const missing = names.find((name) => options[name] === undefined);
  if (missing) throw new Error(`--${missing} is missing`);
  if (!/^[1-9]\d*$/.test(options.repeat)) throw new Error("--repeat starts at 1");
  return { ...options, repeat: Number(options.repeat) };
}

/** Each has the `command` of one cold run, and `read` for what that prints. */
function toolsFor({ peer, repo, base, head }) {
  const git = (...args) => execFileSync("git", args, { encoding: "utf8", stdio: "pipe" }).trim();
  const commit = (rev) => git("-C", repo, "rev-parse", "--verify", `${rev}^{commit}`);
  const change = ["--base", commit(base), "--head", commit(head)];
  // The peer takes no bare repository.
  const clone = scratchPath("clone");
  git("clone", "--shared", "--no-checkout", resolve(repo), clone);
  const ours = [process.execPath, DIFFREACH, "scope", "--repo", clone, "--format", "json", ...change];
  return [
    {
      name: "diffreach",
      command: () => [...ours, "--index", scratchPath("index.sqlite")],
      read: ({ status, scopeSelection: { scopes }, rows }) => ({ status, scopes, rows }),
    },
    {
      name: "agents-shipgate",
      command: () => [peer, "diff", "--application", "--workspace", clone, "--json", ...change],
      read: ({ comparison_status: status, scope_selection: { scopes }, rows }) => ({ status, scopes, rows }),
    },
  ];
}

/** This run also warms the system's file cache for the timed ones. */
function answerOf({ command, read }, env) {
  const [program, ...args] = command();
  const { rows, ...answer } = read(JSON.parse(execFileSync(program, args, { env, maxBuffer: 2 ** 28 })));
  return { ...answer, rows: rows.map(({ agent, tool, change }) => `${agent} ${tool} ${change}`) };
}

function main(options) {
  const tools = toolsFor(options);
  const env = { ...process.env, DO_NOT_TRACK: "1" };
  const load = loadavg()[0].toFixed(1);
  console.error(`${availableParallelism()} cores of ${cpus()[0]?.model}, load ${load}, Node ${process.version}\n`);
  const answers = tools.map((tool) => answerOf(tool, env));
  // The tools take turns, so that a change in the machine's load falls on both.
  const rounds = Array.from({ length: options.repeat }, () =>
    tools.map(({ command }) => measure(1, () => ({ command: command(), env }))),
  );
  const median = (i, key) => rounds.map((runs) => runs[i][key]).sort((a, b) => a - b)[(rounds.length - 1) >> 1];

  console.log("| Tool | Time | CPU | Status | Scopes | Rows |\n|---|---|---|---|---|---|");
  for (const [i, { status, scopes, rows }] of answers.entries()) {
    const times = ["seconds", "cpuSeconds"].map((key) => `${median(i, key)?.toFixed(2) ?? "?"} s`);
    console.log(`| ${[tools[i].name, ...times, status, scopes.join(", "), rows.length].join(" | ")} |`);
  }
  const [ratio, cpuRatio] = ["seconds", "cpuSeconds"].map((key) => median(0, key) / median(1, key));
  const cpu = Number.isNaN(cpuRatio) ? "" : ` (CPU ${cpuRatio.toFixed(2)} ×)`;
  console.log(`\nTime ${ratio.toFixed(2)} ×${cpu}. Target ${MAX_RATIO} ×: ${ratio <= MAX_RATIO ? "met" : "MISSED"}`);
  for (const [i, { rows }] of answers.entries()) {
    for (const row of rows.filter((one) => !answers[1 - i].rows.includes(one))) {
      console.log(`Only ${tools[i].name}: ${row}`);
    }
  }
}

try {
  main(readArguments());
} catch (error) {
  console.error(`${error.message}\n\n${USAGE}`);
  process.exitCode = 2;
}
