// Reads the record of checks. It decides a merge, so a field that is not understood is an error, never ignored.

import { isId } from "../../git/ids.ts";
import { citationsIn } from "../../review/gate/assessment.ts";
import {
  GUIDE_STATUSES,
  type GuideResult,
  type Positive,
  RECHECK_STATUSES,
  REVIEW_PATHS,
  type Recheck,
  type RecordedCheck,
  type ReviewedFile,
  type ReviewRecord,
  type SuppliedEvidence,
  type SuppliedGap,
} from "../../review/gate/record.ts";
import { DiffreachError } from "../../support/errors.ts";
import type { Field } from "../readers/field.ts";
import { isSpelling, parseDocuments, pick, readText } from "./json-files.ts";

const RECORD_VERSION = 1;

/** Several files, such as CI's and the reviewer's, add up to one record. */
export function readRecord(files: readonly string[], inline?: Field): ReviewRecord {
  const documents = files.flatMap((file) => parseDocuments(readText(file, "--checks"), file));
  const parts = [...documents, ...(inline ? [inline] : [])].flatMap(partsOf);
  const evidence = parts.flatMap((part) => part.evidence ?? []);
  const repeated = evidence.find(({ id, summary }) => evidence.some((one) => one.id === id && one.summary !== summary));
  if (repeated) {
    throw new DiffreachError(`the record has two pieces of evidence with the id ${repeated.id}`, "Rename one.");
  }
  return {
    head: agreed(parts, "head"),
    mergeBase: agreed(parts, "mergeBase"),
    intent: parts.find(({ intent }) => intent)?.intent,
    checks: parts.flatMap((part) => part.checks ?? []),
    guides: parts.flatMap((part) => part.guides ?? []),
    evidence,
    gaps: parts.flatMap((part) => part.gaps ?? []),
    coverage: parts.flatMap((part) => part.coverage ?? []),
    assumptions: parts.flatMap((part) => part.assumptions ?? []),
    positives: parts.flatMap((part) => part.positives ?? []),
    rechecks: parts.flatMap((part) => part.rechecks ?? []),
  };
}

function partsOf(document: Field): ReviewRecord[] {
  if (Array.isArray(document.value)) return document.items().flatMap(partsOf);
  if (document.has("check_runs")) return [{ checks: document.get("check_runs").items().map(readCheckRun) }];
  const isCheck = pick(document, "name", "command").exists && !pick(document, "checks").exists;
  return [isCheck ? { checks: [readCheck(document)] } : readWhole(document)];
}

function readWhole(record: Field): ReviewRecord {
  const fields = known(record, ["version", "schemaVersion"], ["head"], ["mergeBase"], ["intent"], ...LISTS);
  const version = fields("version");
  if ((version.integer() ?? RECORD_VERSION) !== RECORD_VERSION) throw version.malformed(`${RECORD_VERSION}`);
  return {
    head: idIn(fields("head")),
    mergeBase: idIn(fields("mergeBase")),
    intent: textIn(fields("intent")),
    checks: fields("checks").items().map(readCheck),
    guides: fields("guides").items().map(readGuideResult),
    evidence: fields("evidence").items().map(readEvidence),
    gaps: fields("gaps").items().map(readGap),
    coverage: fields("coverage").items().map(readCoverage),
    assumptions: fields("assumptions")
      .items()
      .flatMap((item) => textIn(item) ?? []),
    positives: fields("positives").items().map(readPositive),
    rechecks: fields("rechecks").items().map(readRecheck),
  };
}

const LISTS = [
  ["checks"],
  ["guides"],
  ["evidence"],
  ["gaps"],
  ["coverage"],
  ["assumptions"],
  ["positives", "positiveEvidence"],
  ["rechecks"],
] as const;

function readCheck(check: Field): RecordedCheck {
  const fields = known(
    check,
    ["name", "id"],
    ["command"],
    ["head", "headSha", "commit", "sha", "revision"],
    ["result", "conclusion", "status"],
    ["exitCode", "exitStatus", "exit"],
    ["environment"],
    ["directory", "cwd", "workingDirectory"],
    ["run", "runId", "url"],
    ["summary", "output"],
    ["required"],
    ["evidence"],
  );
  const command = textIn(fields("command"));
  const exitCode = exitCodeIn(fields("exitCode"));
  const byExitCode = exitCode === undefined ? undefined : exitCode === 0 ? "passed" : "failed";
  const result = fields("result").exists ? resultIn(fields("result")) : byExitCode;
  if (byExitCode && result !== byExitCode) {
    throw fields("result").error(`contradicts the exit code ${exitCode}`, "Correct one of them, or give only one.");
  }
  return {
    name: textIn(fields("name")) ?? command ?? neededText(fields("name"), 'text, or give a "command"'),
    command,
    head: textIn(fields("head")),
    result,
    exitCode,
    environment: textIn(fields("environment")),
    directory: textIn(fields("directory")),
    run: textIn(fields("run")),
    summary: textIn(fields("summary")),
    required: fields("required").flag(),
    evidence: citations(fields("evidence")),
  };
}

/** As GitHub's API lists them. */
function readCheckRun(run: Field): RecordedCheck {
  const conclusion = run.get("conclusion");
  return {
    name: neededText(run.get("name"), "text"),
    head: textIn(run.get("head_sha")),
    result: conclusion.exists ? resultIn(conclusion) : undefined,
    run: textIn(run.get("id")),
    summary: textIn(run.get("output", "title")),
  };
}

function readGuideResult(guide: Field): GuideResult {
  const fields = known(
    guide,
    ["path", "guide"],
    ["status"],
    ["reason"],
    ["summary"],
    ["model", "workerModel"],
    ["effort", "reasoningEffort"],
    ["reviewPath"],
  );
  const status = oneOf(fields("status"), GUIDE_STATUSES);
  const reason =
    status === "excluded" ? neededText(fields("reason"), "what was left out, and why") : textIn(fields("reason"));
  // Where `guide` names the file, `path` is free to mean the way in which it was reviewed.
  const file = pick(guide, "guide", "path");
  const way =
    fields("reviewPath").exists || fields("path").value === file.value ? fields("reviewPath") : fields("path");
  return {
    path: pathIn(file),
    status,
    reason,
    summary: textIn(fields("summary")),
    model: textIn(fields("model")),
    effort: textIn(fields("effort")),
    reviewPath: way.exists ? (way.value === "per-guide-worker" ? "per-guide" : oneOf(way, REVIEW_PATHS)) : undefined,
  };
}

function readPositive(positive: Field): Positive {
  const expected = "what the change does well";
  if (typeof positive.value === "string") return { summary: neededText(positive, expected) };
  const fields = known(positive, ["summary", "behaviour", "behavior"], ["evidence"]);
  return { summary: neededText(fields("summary"), expected), evidence: citations(fields("evidence")) };
}

function readRecheck(recheck: Field): Recheck {
  const fields = known(recheck, ["id", "prior"], ["status"], ["evidence", "reason"]);
  const [status, evidence] = [oneOf(fields("status"), RECHECK_STATUSES), citations(fields("evidence"))];
  if (status !== "still open" && evidence.length === 0) {
    throw fields("evidence").malformed(`what shows at this head that the finding is ${status}`);
  }
  return { id: neededText(fields("id"), "the id of an earlier finding, such as P1"), status, evidence };
}

function oneOf<Word extends string>(field: Field, words: readonly Word[]): Word {
  const word = words.find((candidate) => isSpelling(textIn(field) ?? "", candidate));
  if (!word) throw field.malformed(`one of ${words.join(", ")}`);
  return word;
}

function readEvidence(evidence: Field): SuppliedEvidence {
  const fields = known(evidence, ["id"], ["summary", "description", "text"]);
  const id = neededText(fields("id"), "an id, such as E1");
  if (!/^[\w.-]{1,40}$/.test(id)) throw fields("id").malformed("one short word, such as E1");
  return { id, summary: neededText(fields("summary"), "what was observed, and where") };
}

function readGap(gap: Field): SuppliedGap {
  const fields = known(gap, ["claim"], ["needs"], ["decisive"], ["evidence"]);
  return {
    claim: neededText(fields("claim"), "what could not be established"),
    needs: textIn(fields("needs")),
    decisive: fields("decisive").flag(),
    evidence: citations(fields("evidence")),
  };
}

function readCoverage(file: Field): ReviewedFile {
  const fields = known(file, ["path"], ["behaviour", "behavior"], ["evidence"]);
  const behaviour = neededText(fields("behaviour"), "what was reviewed in that file");
  return { path: pathIn(fields("path")), behaviour, evidence: citations(fields("evidence")) };
}

/** Access to an object that has no other fields than these, each given with its other names. */
function known<const Name extends string>(
  record: Field,
  ...fields: (readonly [Name, ...string[]])[]
): (name: Name) => Field {
  const isKnown = (key: string): boolean => key === "$schema" || fields.flat().some((name) => isSpelling(key, name));
  const unknown = Object.keys(record.required("an object").record()).find((key) => !isKnown(key));
  if (unknown !== undefined) {
    throw record.get(unknown).error("is not a known field", `Use only ${fields.map(([name]) => name).join(", ")}.`);
  }
  return (name) => pick(record, name, ...(fields.find(([first]) => first === name) ?? []));
}

const RESULT_WORDS = {
  passed: /^(pass|passed|success|succeeded|ok)$/,
  failed: /^(fail|failed|failure|error|timed.out|startup.failure)$/,
  none: /^(proposed|pending|queued|in.progress|skipped|neutral|cancell?ed|stale|action.required|unavailable|not.run)$/,
};

function resultIn(field: Field): RecordedCheck["result"] {
  const word = textIn(field)?.toLowerCase() ?? "";
  if (RESULT_WORDS.passed.test(word)) return "passed";
  if (RESULT_WORDS.failed.test(word)) return "failed";
  if (RESULT_WORDS.none.test(word)) return undefined;
  throw field.malformed("one of passed, failed, proposed");
}

/** A process that a signal ended has a negative one in many languages. */
function exitCodeIn(field: Field): number | undefined {
  const text = textIn(field);
  if (text !== undefined && !/^-?\d{1,10}(\.0+)?$/.test(text)) throw field.malformed("a whole number, such as 0");
  return text === undefined ? undefined : Number(text);
}

function idIn(field: Field): string | undefined {
  const id = field.text()?.trim();
  if (id !== undefined && !isId(id)) throw field.malformed("a commit id, or the digest of uncommitted work");
  return id;
}

function agreed(parts: readonly ReviewRecord[], field: "head" | "mergeBase"): string | undefined {
  const [longest, ...others] = parts.flatMap((part) => part[field] ?? []).sort((a, b) => b.length - a.length);
  const other = others.find((id) => !longest?.startsWith(id));
  if (other === undefined) return longest;
  throw new DiffreachError(`the record's ${field} is both ${longest} and ${other}`, "Pass the files of one review.");
}

function citations(field: Field): string[] {
  return (Array.isArray(field.value) ? field.items() : [field]).flatMap((item) => citationsIn(item.text() ?? ""));
}

function pathIn(field: Field): string {
  return neededText(field, "a path from the repository's root").replaceAll("\\", "/").replace(/^\.\//, "");
}

function textIn(field: Field): string | undefined {
  return field.text()?.trim() || undefined;
}

function neededText(field: Field, expected: string): string {
  const text = textIn(field);
  if (text === undefined) throw field.malformed(expected);
  return text;
}
