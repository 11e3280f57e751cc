// What is measured. A row yields figures: a measurement, the yardstick that it is divided by, and its targets.
import { readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { checkout, commitOneFile, findingsOn, git, jsonLinesFile } from "./inputs.mjs";
import { measure, scratchPath } from "./measure.mjs";
import { peersIn } from "./peers.mjs";

const FPRIME_COMMIT = "40583c14";
const FPRIME_CHANGE = "9ed68fdd06";
const FPRIME_SYMBOL = { scope: "Types::CircularBuffer", name: "rotate" };
const FPRIME_FILE = "Svc/ComLogger/ComLogger.cpp";
const ROCKSDB_CHANGES = 3;

/** The inputs of each row. A row is the method of `Rows` that has its name. */
export const ROWS = {
  index: ["fprime"],
  classify: ["fprime", "corpus"],
  callers: ["fprime"],
  update: ["fprime"],
  batch: ["fprime", "corpus"],
  findings: ["fprime", "corpus"],
  "rocksdb-index": ["rocksdb"],
  "rocksdb-classify": ["rocksdb"],
  peers: ["fprime", "peers"],
};

const pathOf = (relative) => fileURLToPath(new URL(relative, import.meta.url));
const newIndex = () => scratchPath("index.db");

function diffreach(repo, index, ...args) {
  return { command: [process.execPath, pathOf("../../bin/diffreach.cjs"), ...args, "--repo", repo, "--index", index] };
}

function classify(repo, index, { base, head, findings }) {
  return diffreach(
    repo,
    index,
    "classify",
    jsonLinesFile(findings),
    "--base",
    base,
    "--head",
    head,
    "--format",
    "json",
  );
}

export class Rows {
  #options;
  #kept = new Map();

  constructor(options) {
    this.#options = options;
  }

  /** The yardsticks that have been measured so far. */
  get yardsticks() {
    return [...this.#kept.values()].filter(({ unit }) => unit);
  }

  *index() {
    const run = this.#repeat(() => diffreach(this.#options.fprime, newIndex(), "index", FPRIME_COMMIT));
    yield { work: "fprime: cold index", run, per: this.#fprimeParse(), maxRatio: 1.5, maxMegabytes: 450 };
  }

  *classify() {
    const [{ fprime }, change] = [this.#options, this.#change()];
    const work = `fprime: classify ${change.findings.length} findings`;
    const cold = this.#repeat(() => classify(fprime, newIndex(), change));
    yield { work: `${work}, cold`, run: cold, per: this.#fprimeParse(), maxRatio: 1.5 };
    const warm = this.#warm(classify(fprime, newIndex(), change));
    yield { work: `${work}, warm`, run: warm, per: this.#emptyNode(), maxRatio: 10 };
  }

  *callers() {
    const args = ["callers", `${FPRIME_SYMBOL.scope}::${FPRIME_SYMBOL.name}`, "--rev", FPRIME_COMMIT];
    const run = this.#warm(diffreach(this.#options.fprime, this.#fprimeIndex(), ...args));
    yield { work: "fprime: warm callers", run, per: this.#emptyNode(), maxRatio: 3 };
  }

  *update() {
    const folder = checkout(this.#options.fprime, FPRIME_COMMIT);
    const run = this.#repeat((number) => {
      commitOneFile(folder, FPRIME_FILE, number);
      return diffreach(folder, this.#fprimeIndex(), "index");
    });
    yield { work: "fprime: index after a one-file commit", run, per: this.#emptyNode(), maxRatio: 6 };
  }

  *batch() {
    const all = this.#corpus().slice(0, this.#options.changes);
    const tenth = all.slice(0, Math.ceil(all.length / 10));
    const [few, many] = [tenth, all].map((changes) => {
      const corpus = jsonLinesFile(changes.map((change) => ({ ...change, repo: undefined })));
      return measure(1, () => diffreach(this.#options.fprime, newIndex(), "batch", corpus, "--max-failures", "0"));
    });
    const per = this.#fprimeParse();
    yield { work: `fprime: cold batch of ${tenth.length}`, run: few, per };
    yield {
      work: `fprime: cold batch of ${all.length}`,
      run: many,
      per,
      maxRatio: all.length === 200 ? 20 : undefined,
    };
    yield tenfold(`${all.length} changes`, many, `${tenth.length} changes`, few);
  }

  *findings() {
    const [{ fprime }, change, index] = [this.#options, this.#change(), newIndex()];
    const [hundred, thousand, tenThousand] = [100, 1000, 10_000].map((count) =>
      this.#warm(classify(fprime, index, { ...change, findings: findingsOn(fprime, change.head, "\\);", count) })),
    );
    yield tenfold("1,000 findings", thousand, "100 findings", hundred);
    yield tenfold("10,000 findings", tenThousand, "1,000 findings", thousand);
  }

  *"rocksdb-index"() {
    const run = measure(1, () => diffreach(this.#options.rocksdb, newIndex(), "index", "HEAD"));
    yield { work: "rocksdb: cold index", run, per: this.#rocksdbParse(), maxRatio: 1.5, maxMegabytes: 1000 };
  }

  *"rocksdb-classify"() {
    const { rocksdb, changes } = this.#options;
    const count = `--max-count=${Math.min(ROCKSDB_CHANGES, changes)}`;
    for (const head of git(rocksdb, "rev-list", "--first-parent", count, "HEAD", "--", "*.cc").split("\n")) {
      const findings = findingsOn(rocksdb, head, "assert\\(", 100);
      const command = classify(rocksdb, newIndex(), { base: `${head}~1`, head, findings });
      const work = `rocksdb: classify 100 findings on ${head.slice(0, 10)}`;
      yield { work: `${work}, cold`, run: measure(1, () => command), per: this.#rocksdbParse() };
      yield { work: `${work}, warm`, run: measure(1, () => command), per: this.#emptyNode() };
    }
  }

  *peers() {
    for (const peer of peersIn(this.#options.peers, this.#options["peer-node"])) {
      try {
        yield* peer.run ? this.#peer(peer) : [{ work: peer.name, skipped: "it is not installed" }];
      } catch (error) {
        yield { work: peer.name, skipped: `it failed: ${error.message}` };
      }
    }
  }

  *#peer({ name, run }) {
    const folder = checkout(this.#options.fprime, FPRIME_COMMIT);
    yield { work: `${name}: cold index`, run: measure(1, () => run("index", folder)), per: this.#fprimeParse() };
    const callers = this.#warm(run("callers", folder, FPRIME_SYMBOL.name));
    yield { work: `${name}: warm callers`, run: callers, per: this.#emptyNode() };
    const update = this.#repeat((number) => {
      commitOneFile(folder, FPRIME_FILE, number);
      return run("update", folder);
    });
    yield { work: `${name}: index after a one-file commit`, run: update, per: this.#emptyNode() };
  }

  #repeat(prepare) {
    return measure(this.#options.repeat, prepare);
  }

  #warm(command) {
    measure(1, () => command);
    return this.#repeat(() => command);
  }

  #corpus() {
    return readFileSync(this.#options.corpus, "utf8").trim().split("\n").map(JSON.parse);
  }

  #change() {
    const change = this.#corpus().find(({ id }) => id === FPRIME_CHANGE);
    if (!change) throw new Error(`the corpus has no entry ${FPRIME_CHANGE}`);
    return change;
  }

  #fprimeIndex() {
    return this.#once("index", () => {
      const path = newIndex();
      measure(1, () => diffreach(this.#options.fprime, path, "index", FPRIME_COMMIT));
      return { path };
    }).path;
  }

  #emptyNode() {
    return this.#yardstick("node -e 0", 3 * this.#options.repeat, ["-e", "0"]);
  }

  #fprimeParse() {
    const args = [pathOf("bare-parse.mjs"), this.#options.fprime, FPRIME_COMMIT];
    return this.#yardstick("bare parse of fprime", this.#options.repeat, args);
  }

  #rocksdbParse() {
    return this.#yardstick("bare parse of rocksdb", 1, [pathOf("bare-parse.mjs"), this.#options.rocksdb, "HEAD"]);
  }

  #yardstick(unit, times, args) {
    return this.#once(unit, () => ({ unit, ...measure(times, () => ({ command: [process.execPath, ...args] })) }));
  }

  #once(key, make) {
    if (!this.#kept.has(key)) this.#kept.set(key, make());
    return this.#kept.get(key);
  }
}

/** Ten times the work may take ten times as long. */
function tenfold(work, run, unit, smaller) {
  return { work: `scaling: ${work}`, run, per: { unit, ...smaller }, maxRatio: 10, isScaling: true };
}
