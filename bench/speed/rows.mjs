// What is measured. A row yields figures: a measurement, the yardstick that it is divided by, and its targets.
import { copyFileSync, readFileSync } from "node:fs";
import { fileURLToPath } from "node:url";
import { checkout, commitOneFile, findingsOn, git, jsonLinesFile } from "./inputs.mjs";
import { measure, measureAgainst, scratchPath } from "./measure.mjs";
import { peersIn } from "./peers.mjs";

const FPRIME_COMMIT = "40583c14";
const FPRIME_CHANGE = "9ed68fdd06";
const FPRIME_SYMBOL = { scope: "Types::CircularBuffer", name: "rotate" };
const FPRIME_FILE = "Svc/ComLogger/ComLogger.cpp";
const FPRIME_NEXT_CHANGES = 30;
const ROCKSDB_CHANGES = 3;
const EXCALIDRAW_COMMIT = "4872083c";
const EXCALIDRAW_CHANGES = 9;

/** The inputs of each row. A row is the method of `Rows` that has its name. */
export const ROWS = {
  index: ["fprime"],
  classify: ["fprime", "corpus"],
  next: ["fprime", "corpus"],
  callers: ["fprime"],
  update: ["fprime"],
  batch: ["fprime", "corpus"],
  findings: ["fprime", "corpus"],
  "rocksdb-index": ["rocksdb"],
  "rocksdb-next": ["rocksdb"],
  excalidraw: ["excalidraw"],
  peers: ["fprime", "peers"],
};

const pathOf = (relative) => fileURLToPath(new URL(relative, import.meta.url));
const newIndex = () => scratchPath("index.db");

const EMPTY_NODE = { unit: "node -e 0", command: [process.execPath, "-e", "0"] };

function bareParse(name, repo, commit) {
  return { unit: `bare parse of ${name}`, command: [process.execPath, pathOf("bare-parse.mjs"), repo, commit] };
}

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

/** What the check of a pull request pays: its base is indexed, and its head has never been seen. */
function next(repo, index, change, yardstick) {
  measure(1, () => diffreach(repo, index, "index", change.base));
  return measureAgainst(yardstick, 1, () => classify(repo, index, change));
}

export class Rows {
  #options;
  #fullIndex;

  constructor(options) {
    this.#options = options;
  }

  *index() {
    const cold = this.#repeat(this.#fprimeParse(), () =>
      diffreach(this.#options.fprime, newIndex(), "index", FPRIME_COMMIT),
    );
    yield { work: "fprime: cold index", ...cold, maxRatio: 4 };
  }

  *classify() {
    const [{ fprime }, change] = [this.#options, this.#change()];
    const work = `fprime: classify ${change.findings.length} findings`;
    const cold = this.#repeat(this.#fprimeParse(), () => classify(fprime, newIndex(), change));
    yield { work: `${work}, cold`, ...cold, maxRatio: 5 };
    yield { work: `${work}, warm`, ...this.#warm(classify(fprime, newIndex(), change)) };
  }

  *next() {
    const [{ fprime, changes }, index] = [this.#options, newIndex()];
    const touchesCode = ({ base, head }) => /\.(cpp|hpp|fpp)$/m.test(git(fprime, "diff", "--name-only", base, head));
    const latest = this.#corpus().slice(-Math.min(FPRIME_NEXT_CHANGES, changes)).filter(touchesCode);
    const figures = latest.map((change) => next(fprime, index, change, this.#fprimeParse()));
    figures.sort((a, b) => a.run.seconds / a.per.seconds - b.run.seconds / b.per.seconds);
    const work = `fprime: ${figures.length} changes with their base indexed`;
    yield { work: `${work}, median`, ...figures[figures.length >> 1], maxRatio: 0.6 };
    yield { work: `${work}, slowest`, ...figures.at(-1), maxRatio: 2 };
  }

  *callers() {
    const args = ["callers", `${FPRIME_SYMBOL.scope}::${FPRIME_SYMBOL.name}`, "--rev", FPRIME_COMMIT];
    const callers = (index) => diffreach(this.#options.fprime, index, ...args);
    const first = this.#repeat(this.#fprimeParse(), () => callers(this.#fprimeIndex()));
    yield { work: "fprime: first callers after index", ...first, maxRatio: 0.25 };
    const graph = (index) =>
      diffreach(this.#options.fprime, index, "graph", "--rev", FPRIME_COMMIT, "--format", "jsonl");
    const whole = this.#repeat(this.#fprimeParse(), () => graph(this.#fprimeIndex()));
    yield { work: "fprime: the whole graph after index", ...whole, maxRatio: 1.5 };
  }

  *update() {
    const [folder, index] = [checkout(this.#options.fprime, FPRIME_COMMIT), this.#fprimeIndex()];
    const update = this.#repeat(EMPTY_NODE, (number) => {
      commitOneFile(folder, FPRIME_FILE, number);
      return diffreach(folder, index, "index");
    });
    yield { work: "fprime: index after a one-file commit", ...update };
  }

  *batch() {
    const all = this.#corpus().slice(0, this.#options.changes);
    const tenth = all.slice(0, Math.ceil(all.length / 10));
    const [few, many] = [tenth, all].map((changes) => {
      const corpus = jsonLinesFile(changes.map((change) => ({ ...change, repo: undefined })));
      const command = diffreach(this.#options.fprime, newIndex(), "batch", corpus, "--max-failures", "0");
      return measureAgainst(this.#fprimeParse(), 1, () => command);
    });
    yield { work: `fprime: cold batch of ${tenth.length}`, ...few };
    yield { work: `fprime: cold batch of ${all.length}`, ...many, maxRatio: all.length === 200 ? 25 : undefined };
    yield tenfold(`${all.length} changes`, many.run, `${tenth.length} changes`, few.run);
  }

  *findings() {
    const [{ fprime }, change, index] = [this.#options, this.#change(), newIndex()];
    const [hundred, thousand, tenThousand] = [100, 1000, 10_000].map(
      (count) =>
        this.#warm(classify(fprime, index, { ...change, findings: findingsOn(fprime, change.head, "\\);", count) }))
          .run,
    );
    yield tenfold("1,000 findings", thousand, "100 findings", hundred);
    yield tenfold("10,000 findings", tenThousand, "1,000 findings", thousand);
  }

  *"rocksdb-index"() {
    const command = diffreach(this.#options.rocksdb, newIndex(), "index", "HEAD");
    const cold = measureAgainst(this.#rocksdbParse(), 1, () => command);
    yield { work: "rocksdb: cold index", ...cold, maxRatio: 6, maxMegabytes: 1500 };
  }

  *"rocksdb-next"() {
    const { rocksdb, changes } = this.#options;
    const count = `--max-count=${Math.min(ROCKSDB_CHANGES, changes)}`;
    const index = newIndex();
    for (const head of git(rocksdb, "rev-list", "--first-parent", count, "HEAD", "--", "*.cc").split("\n").reverse()) {
      const change = { base: `${head}~1`, head, findings: findingsOn(rocksdb, head, "assert\\(", 100) };
      const work = `rocksdb: 100 findings on ${head.slice(0, 10)}, base indexed`;
      yield { work, ...next(rocksdb, index, change, this.#rocksdbParse()), maxRatio: 0.5 };
    }
  }

  *excalidraw() {
    const { excalidraw: repo, changes } = this.#options;
    const [yardstick, index, files] = [bareParse("excalidraw", repo, EXCALIDRAW_COMMIT), newIndex(), ["*.ts", "*.tsx"]];
    const cold = this.#repeat(yardstick, () => diffreach(repo, newIndex(), "index", EXCALIDRAW_COMMIT));
    yield { work: "excalidraw: cold index", ...cold, maxRatio: 4 };
    const count = `--max-count=${Math.min(EXCALIDRAW_CHANGES, changes)}`;
    const heads = git(repo, "rev-list", "--first-parent", "--reverse", count, EXCALIDRAW_COMMIT, "--", ...files);
    const figures = heads.split("\n").map((head) => {
      const findings = findingsOn(repo, head, "throw new|invariant\\(", 100, files);
      return next(repo, index, { base: `${head}~1`, head, findings }, yardstick);
    });
    figures.sort((a, b) => a.run.seconds / a.per.seconds - b.run.seconds / b.per.seconds);
    const work = `excalidraw: ${figures.length} changes with their base indexed`;
    yield { work: `${work}, median`, ...figures[figures.length >> 1], maxRatio: 1 };
    yield { work: `${work}, slowest`, ...figures.at(-1) };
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
    yield { work: `${name}: cold index`, ...measureAgainst(this.#fprimeParse(), 1, () => run("index", folder)) };
    yield { work: `${name}: warm callers`, ...this.#warm(run("callers", folder, FPRIME_SYMBOL.name)) };
    const update = measureAgainst(EMPTY_NODE, 1, (number) => {
      commitOneFile(folder, FPRIME_FILE, number);
      return run("update", folder);
    });
    yield { work: `${name}: index after a one-file commit`, ...update };
  }

  #repeat(yardstick, prepare) {
    return measureAgainst(yardstick, this.#options.repeat, prepare);
  }

  #warm(command) {
    measure(1, () => command);
    return this.#repeat(EMPTY_NODE, () => command);
  }

  #corpus() {
    return readFileSync(this.#options.corpus, "utf8").trim().split("\n").map(JSON.parse);
  }

  #change() {
    const change = this.#corpus().find(({ id }) => id === FPRIME_CHANGE);
    if (!change) throw new Error(`the corpus has no entry ${FPRIME_CHANGE}`);
    return change;
  }

  /** A copy of a full index, which has answered no question yet. */
  #fprimeIndex() {
    if (!this.#fullIndex) {
      this.#fullIndex = newIndex();
      measure(1, () => diffreach(this.#options.fprime, this.#fullIndex, "index", FPRIME_COMMIT));
    }
    const copy = newIndex();
    copyFileSync(this.#fullIndex, copy);
    return copy;
  }

  #fprimeParse() {
    return bareParse("fprime", this.#options.fprime, FPRIME_COMMIT);
  }

  #rocksdbParse() {
    return bareParse("rocksdb", this.#options.rocksdb, "HEAD");
  }
}

/** Ten times the work may take ten times as long. */
function tenfold(work, run, unit, smaller) {
  return { work: `scaling: ${work}`, run, per: { unit, ...smaller }, maxRatio: 10, isScaling: true };
}
