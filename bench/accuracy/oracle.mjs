// Checks on a real history that a graph made from deltas equals the one that is resolved in full.
import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { parseArgs } from "node:util";
import { callGraph, indexCommits } from "../../dist/index.js";

const USAGE = `Usage: node bench/accuracy/oracle.mjs [--every N] CLONE RANGE

Indexes each commit of RANGE, such as HEAD~50..HEAD, as a delta of the one before. Compares the graph of every Nth
(default: 1) and of the last with a full resolution. A stale edge mostly stays stale, so a large N still finds it.`;

const SHOWN_EDGES = 5;

async function edgesAt(repo, rev, index) {
  const { edges, limits } = await callGraph({ repo, rev, index, onNotice: fail });
  return new Set([...edges, ...limits].map((edge) => JSON.stringify(edge)));
}

/** A bypassed index would compare one full resolution with another. */
function fail(message) {
  throw new Error(message);
}

async function check(repo, range, every, scratch) {
  const index = join(scratch, "deltas.db");
  const { commits } = await indexCommits({ repo, index, revisions: [range], onNotice: fail });
  const compared = commits.filter((_, i) => i > 0 && (i % every === 0 || i === commits.length - 1));
  if (compared.length === 0) throw new Error("the range needs at least two commits");
  let differing = 0;
  for (const { commit } of compared) {
    const full = join(scratch, "full.db");
    const [expected, actual] = [await edgesAt(repo, commit, full), await edgesAt(repo, commit, index)];
    rmSync(full);
    const missing = [...expected].filter((edge) => !actual.has(edge));
    const stale = [...actual].filter((edge) => !expected.has(edge));
    console.log(`${commit.slice(0, 10)}: ${expected.size} edges, ${missing.length} missing, ${stale.length} stale`);
    for (const edge of missing.slice(0, SHOWN_EDGES)) console.log(`  missing ${edge}`);
    for (const edge of stale.slice(0, SHOWN_EDGES)) console.log(`  stale ${edge}`);
    if (missing.length + stale.length > 0) differing += 1;
  }
  const redone = commits
    .slice(1)
    .map(({ resolved }) => resolved / commits[0].resolved)
    .sort((a, b) => a - b);
  const median = (100 * redone[redone.length >> 1]).toFixed(1);
  console.log(
    `${differing} of ${compared.length} graphs differ. The median commit redid part of ${median}% of the files.`,
  );
  return differing;
}

const { values, positionals } = parseArgs({ options: { every: { type: "string" } }, allowPositionals: true });
const every = Number(values.every ?? 1);
const scratch = mkdtempSync(join(tmpdir(), "diffreach-oracle-"));
try {
  if (positionals.length !== 2 || !(every >= 1)) throw new Error(USAGE);
  process.exitCode = (await check(...positionals, every, scratch)) > 0 ? 1 : 0;
} catch (error) {
  console.error(error.message);
  process.exitCode = 2;
} finally {
  rmSync(scratch, { recursive: true, force: true });
}
