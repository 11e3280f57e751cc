// Says which verdicts differ between two runs of a corpus.
import { createHash } from "node:crypto";
import type { ClassifiedFinding } from "../classify/result.ts";
import type { Finding } from "../contract/findings.ts";
import { remembered } from "../support/collections.ts";
import { type BatchLine, classificationOf, type EntryId } from "./entries.ts";
import { expectationOf, type Verdict } from "./score.ts";

export interface RunComparison {
  readonly schemaVersion: 1;
  /** How many changes both runs have. */
  readonly changes: number;
  readonly onlyBefore: readonly EntryId[];
  readonly onlyAfter: readonly EntryId[];
  /** In the order of the later run. */
  readonly differences: readonly Difference[];
}

export interface Difference {
  readonly id: EntryId;
  /** Absent when the difference is in the change as a whole. */
  readonly path?: string;
  readonly line?: number;
  /** Such as `introduced (new-call)`, `unplaced` or `failed`. */
  readonly before: string;
  readonly after: string;
  /** By the finding's `expect`, or because a failure came or went. */
  readonly effect?: "better" | "worse";
}

type Lines = Iterable<BatchLine> | AsyncIterable<BatchLine>;

/** Changes are paired by id, and findings by place, rule and message, so either may come in another order. */
export async function compareRuns(before: Lines, after: Lines): Promise<RunComparison> {
  const unpaired = new Map<EntryId, Summary[]>();
  for await (const line of before) remembered(unpaired, line.id, () => []).push(summaryOf(line));

  let changes = 0;
  const onlyAfter: EntryId[] = [];
  const differences: Difference[] = [];
  for await (const line of after) {
    const earlier = unpaired.get(line.id)?.shift();
    if (!earlier) {
      onlyAfter.push(line.id);
      continue;
    }
    changes += 1;
    for (const difference of differencesOf(earlier, summaryOf(line))) differences.push({ id: line.id, ...difference });
  }
  const onlyBefore = [...unpaired].flatMap(([id, summaries]) => summaries.map(() => id));
  return { schemaVersion: 1, changes, onlyBefore, onlyAfter, differences };
}

/** All that is kept of a line, which may be large. */
interface Summary {
  readonly state: string;
  /** By what identifies a finding. */
  readonly judgements: ReadonlyMap<string, Judgement>;
}

interface Judgement {
  readonly path: string;
  readonly line?: number;
  readonly text: string;
  readonly verdict?: Verdict;
  readonly expected?: Verdict;
}

const FAILED = "failed";

function summaryOf(line: BatchLine): Summary {
  const judgements = new Map<string, Judgement>();
  if ("error" in line) return { state: FAILED, judgements };
  const result = classificationOf(line);
  if (!result) {
    const digest = createHash("sha256").update(JSON.stringify(line.result)).digest("hex");
    return { state: `result ${digest.slice(0, 10)}`, judgements };
  }
  const add = (finding: Finding, text: string, verdict?: Verdict): void => {
    const { path, line, endLine, column, ruleId, message } = finding;
    const identity = JSON.stringify([path, line, endLine, column, ruleId, message]);
    judgements.set(identity, { path, line, text, verdict, expected: expectationOf(finding) });
  };
  for (const finding of result.findings) add(finding, verdictText(finding), finding.verdict);
  for (const finding of result.unplaced) add(finding, "unplaced");
  return { state: result.status, judgements };
}

function verdictText({ verdict, reason, certain }: ClassifiedFinding): string {
  return `${verdict} (${reason}${certain ? "" : ", uncertain"})`;
}

function* differencesOf(before: Summary, after: Summary): Generator<Omit<Difference, "id">> {
  if (before.state !== after.state) {
    const effect = effectOf(before.state !== FAILED, after.state !== FAILED);
    yield { before: before.state, after: after.state, effect };
    if (effect) return;
  }
  for (const [identity, { path, line, expected }] of new Map([...before.judgements, ...after.judgements])) {
    const [was, is] = [before.judgements.get(identity), after.judgements.get(identity)];
    if (was?.text === is?.text) continue;
    const effect = expected && effectOf(was?.verdict === expected, is?.verdict === expected);
    yield { path, line, before: was?.text ?? "absent", after: is?.text ?? "absent", effect };
  }
}

function effectOf(wasRight: boolean, isRight: boolean): Difference["effect"] {
  if (wasRight === isRight) return undefined;
  return isRight ? "better" : "worse";
}
