import { existsSync, statSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { type Command, InvalidArgumentError, Option } from "commander";
import { type BatchOptions, batch } from "../../batch/batch.ts";
import { compareRuns } from "../../batch/compare.ts";
import { type Corpus, corpusOfRange, type Outcome } from "../../batch/entries.ts";
import { type BatchJob, JOBS } from "../../batch/jobs.ts";
import { type Score, Scorer, type Thresholds, unmetThresholds } from "../../batch/score.ts";
import { mergeShards, type Shard, shardOf } from "../../batch/shards.ts";
import { readCorpus } from "../../formats/batch/corpus.ts";
import { comparisonText, scoreText } from "../../formats/batch/report.ts";
import { ResultsFile, readResults } from "../../formats/batch/results.ts";
import { toJson, toJsonLines } from "../../formats/json.ts";
import { holdSignals, removeScratchFolders } from "../../git/scratch.ts";
import { collectSooner, optimizeParser } from "../../launch/engine.ts";
import { DiffreachError } from "../../support/errors.ts";
import { wholeNumber, withAcceptOption, withCommonOptions, withPolicyOptions } from "../options.ts";
import { finishEvenIfUnread, notice, print, printInTurn, showProgress } from "../output.ts";

interface Flags extends Omit<BatchOptions, "corpus">, Thresholds {
  readonly format: "text" | "json" | "jsonl";
  readonly run?: BatchJob;
  readonly out?: string;
  readonly fresh?: boolean;
  readonly merge?: readonly string[];
  readonly compare?: readonly string[];
  readonly failOnWorse?: boolean;
}

/** A log has no line to rewrite, so it gets a new one this often. */
const LOG_INTERVAL_MS = 15_000;

const EXAMPLES = `
Results are always JSON Lines. --format is that of the score, which goes to standard error unless there is --out.

Examples:
  diffreach batch corpus.jsonl --repos ~/clones --out results.jsonl --min-recall 0.95
  diffreach batch v3.5.0..main --run impact
  diffreach batch corpus.jsonl --shard 2/8 --out shard-2.jsonl
  diffreach batch corpus.jsonl --merge shard-*.jsonl --out results.jsonl
  diffreach batch --compare old.jsonl new.jsonl`;

export function define(command: Command): void {
  command
    .description("classify and score many changes")
    .addHelpText("after", EXAMPLES)
    .argument("[corpus]", "JSON Lines of {id, repo, base, head, findings}; `-` for standard input; or a commit range")
    .optionsGroup("The run:")
    .addOption(
      new Option("--run <job>", "what to run (default: classify; impact for a range)").choices(Object.keys(JOBS)),
    )
    .option("--repos <dir>", "the folder of the clones that entries name (default: $CORPUS_DIR)")
    .option("--out <file>", "write the results here, going on from those that it holds")
    .option("--fresh", "discard what --out holds")
    .option("--shard <i/n>", "run only the i-th of n shares, counted from 1", shard)
    .addOption(new Option("--merge <files...>", "run nothing: join these shards, and score them").conflicts("shard"))
    .addOption(
      new Option("--compare <files...>", "run nothing: say how the second of two runs differs").conflicts([
        ...["merge", "shard", "out"],
        ...["minPrecision", "minRecall", "maxDoubt", "maxFailures"],
      ]),
    )
    .optionsGroup("Exit 1 unless:")
    .option("--min-precision <share>", "precision is at least this, as 0.9 or 90%", share)
    .option("--min-recall <share>", "recall is at least this", share)
    .option("--max-doubt <share>", "at most this share of verdicts is uncertain", share)
    .option("--max-failures <n>", "at most this many entries fail", wholeNumber(0))
    .option("--fail-on-worse", "--compare finds nothing that got worse");
  withCommonOptions(withAcceptOption(withPolicyOptions(command)), ["text", "json", "jsonl"]).action(
    (source: string | undefined, flags: Flags) => (flags.compare ? compare(flags.compare, flags) : run(source, flags)),
  );
}

async function run(source: string | undefined, flags: Flags): Promise<void> {
  if (source === undefined) {
    throw new DiffreachError("no corpus was given", "Name a JSON Lines file, or a range of commits such as v1..main.");
  }
  if (flags.failOnWorse) throw new DiffreachError("--fail-on-worse needs two runs", "Name them with --compare.");
  const { out, merge } = flags;
  if (out && [source, ...(merge ?? [])].some((input) => resolve(input) === resolve(out))) {
    throw new DiffreachError(`${out} is both read and written`, "Name another file with --out.");
  }
  const isRange = !existsSync(source) && /(?<!^|\/)\.\.(?!\/)/.test(source);
  const commits = isRange ? corpusOfRange(source, flags.repo) : undefined;
  const corpus = (): Corpus => commits ?? readCorpus(source);
  optimizeParser();
  collectSooner();
  // A pipe can be read only once.
  const total = commits || isFile(source) ? await countOf(shardOf(corpus(), flags.shard)) : undefined;

  const { minPrecision, minRecall, maxDoubt, maxFailures } = flags;
  if ((minPrecision ?? minRecall ?? maxDoubt ?? maxFailures) !== undefined) finishEvenIfUnread();
  // The work is done in threads, which hear no signal and run no clean-up when the process exits.
  holdSignals();
  process.once("exit", removeScratchFolders);

  const file = out === undefined ? undefined : new ResultsFile(out, { fresh: flags.fresh || merge !== undefined });
  const outcomes = merge
    ? mergeShards(corpus(), merge.map(readResults))
    : batch({
        ...flags,
        corpus: corpus(),
        corpusFolder: dirname(source),
        job: flags.run ?? (isRange ? "impact" : "classify"),
        earlier: file?.stored(),
        onNotice: notice,
      });
  const score = await record(outcomes, file, total, merge !== undefined).finally(() => file?.close());

  (file ? process.stdout : process.stderr).write(render(score, scoreText, flags));
  const unmet = unmetThresholds(score, flags);
  for (const sentence of unmet) notice(sentence);
  if (unmet.length > 0) process.exitCode = 1;
  if (score.changes > 0 && score.failures.length === score.changes) process.exitCode = 2;
}

async function record(
  outcomes: AsyncIterable<Outcome>,
  file: ResultsFile | undefined,
  total: number | undefined,
  isMerge: boolean,
): Promise<Score> {
  const scorer = new Scorer();
  let [done, resumed, loggedAt] = [0, 0, Date.now()];
  for await (const outcome of outcomes) {
    scorer.add(outcome);
    done += 1;
    showProgress("");
    if (outcome.isReused && !isMerge) resumed += 1;
    else if (file) file.append(outcome.line);
    else await printInTurn(toJsonLines([outcome.line]));

    const progress = `${done}${total === undefined ? "" : ` of ${total}`} changes done`;
    showProgress(progress);
    if (process.stderr.isTTY || Date.now() - loggedAt < LOG_INTERVAL_MS) continue;
    notice(progress);
    loggedAt = Date.now();
  }
  showProgress("");
  if (resumed > 0) notice(`kept ${resumed} of ${done} results from an earlier run; --fresh would discard them`);
  return scorer.score();
}

async function compare(files: readonly string[], flags: Flags): Promise<void> {
  const [before, after, ...more] = files;
  if (before === undefined || after === undefined || more.length > 0) {
    throw new DiffreachError("--compare takes two files of results", "Name the earlier run, then the later one.");
  }
  const comparison = await compareRuns(readResults(before), readResults(after));
  print(render(comparison, comparisonText, flags));
  if (flags.failOnWorse && comparison.differences.some(({ effect }) => effect === "worse")) process.exitCode = 1;
}

function render<Report>(report: Report, text: (report: Report) => string, { format }: Flags): string {
  if (format === "text") return text(report);
  return format === "json" ? toJson(report) : toJsonLines([report]);
}

function isFile(path: string): boolean {
  return existsSync(path) && statSync(path).isFile();
}

async function countOf(items: AsyncIterable<unknown>): Promise<number> {
  let count = 0;
  for await (const _ of items) count += 1;
  return count;
}

function shard(text: string): Shard {
  const [number = 0, count = 0] = /^(\d{1,9})\/(\d{1,9})$/.exec(text)?.slice(1).map(Number) ?? [];
  if (number < 1 || number > count) throw new InvalidArgumentError("Write it as 2/8. Shards count from 1.");
  return { number, count };
}

function share(text: string): number {
  const [, amount, percent] = /^(\d*\.?\d+)(%)?$/.exec(text) ?? [];
  const value = Number(percent ? `${amount}e-2` : amount);
  if (!(value <= 1)) throw new InvalidArgumentError("Give a share from 0 to 1, or a percentage such as 95%.");
  return value;
}
