// Everything that the review could not establish, and whether that withholds approval.

import { isInstalled } from "../../classify/paths.ts";
import type { UnplacedFinding } from "../../classify/result.ts";
import { shortId } from "../../git/ids.ts";
import type { Place } from "../../graph/steps.ts";
import { severityOf } from "../../settings/rules.ts";
import type { Settings } from "../../settings/schema.ts";
import { capped } from "../../support/abridge.ts";
import { isOutstanding, type RecheckedFinding } from "../verify/recheck.ts";
import { assessmentOf, wouldBlock } from "./assessment.ts";
import { unsettledChecks } from "./checks.ts";
import type { Ledger } from "./ledger.ts";
import type { SuppliedGap } from "./record.ts";
import type { Gap, GateFinding, JudgedCheck, JudgedGuide } from "./result.ts";

export interface GapSources {
  readonly damage?: readonly string[];
  readonly staleness?: readonly string[];
  readonly isEmpty?: boolean;
  readonly guides?: readonly JudgedGuide[];
  readonly checks?: readonly JudgedCheck[];
  readonly findings?: readonly GateFinding[];
  readonly earlier?: readonly RecheckedFinding[];
  readonly unplaced?: readonly UnplacedFinding[];
  readonly isChanged?: (place: Place) => boolean;
  /** Those of analysers that did not finish. */
  readonly failures?: readonly string[];
  readonly reported?: readonly SuppliedGap[];
  readonly settings?: Settings;
}

type Draft = Omit<Gap, "id">;

/** The decisive ones first. */
export function gapsOf(sources: GapSources, ledger: Ledger): Gap[] {
  const {
    damage = [],
    staleness = [],
    guides = [],
    checks = [],
    findings = [],
    unplaced = [],
    reported = [],
  } = sources;
  const onBoundary = (kind: Gap["kind"], claims: readonly string[], needs: string): Draft[] =>
    claims.length > 0
      ? [{ kind, decisive: true, claim: brief(claims), needs, evidence: ledger.cite([], "boundary") }]
      : [];
  const drafts: Draft[] = [
    ...onBoundary("damaged-bundle", damage, "A new bundle, and a review of that."),
    ...onBoundary("stale", staleness, "A review of the change as it is now."),
    ...onBoundary("empty-change", sources.isEmpty ? ["The change is empty."] : [], "Its base, given with --base."),
    ...guides.flatMap((guide) => ofGuide(guide, ledger)),
    ...unsettledChecks(checks).map(ofCheck),
    ...ofFailures(sources.failures ?? [], ledger),
    ...findings.flatMap(ofFinding),
    ...findings.flatMap((finding) => ofCause(finding, sources)),
    ...(sources.earlier ?? []).flatMap(ofEarlier),
    ...unplaced.flatMap((finding) => ofUnplaced(finding, sources.settings ?? {}, ledger)),
    ...reported.map(({ claim, needs, decisive = true, evidence }): Draft => {
      return { kind: "reported", decisive, claim, needs, evidence: ledger.cite(evidence, "input") };
    }),
  ];
  return drafts
    .sort((a, b) => Number(b.decisive) - Number(a.decisive))
    .map((draft, index) => ({ id: `G${index + 1}`, ...draft }));
}

const MAX_CLAIMS = 5;

function brief(claims: readonly string[]): string {
  return capped(claims, MAX_CLAIMS, (rest) => `And ${rest} more.`).join(" ");
}

function ofGuide({ path, status, reason }: JudgedGuide, ledger: Ledger): Draft[] {
  if (status !== "missing" && status !== "incomplete") return [];
  const fault = status === "missing" ? "has no result" : "was not completed";
  const claim = `The guide ${path} ${fault}${reason ? `: ${reason}` : "."}`;
  const needs = 'Its result, under "guides" in the record of checks.';
  return [{ kind: "guide", decisive: true, claim, needs, evidence: ledger.cite([], "guidance") }];
}

function ofFailures(failures: readonly string[], ledger: Ledger): Draft[] {
  if (failures.length === 0) return [];
  const needs = "The findings of a run that finishes.";
  return [{ kind: "check", decisive: true, claim: brief(failures), needs, evidence: ledger.cite([], "input") }];
}

function ofCheck({ name, state, result, required, head = "", evidence }: JudgedCheck): Draft {
  const where = state === "unrelated" ? `on ${shortId(head)}, which is not this head` : "on a commit that is not named";
  const claim = `The ${required ? "required " : ""}check "${name}" ${result ? `${result} ${where}` : "has no result"}.`;
  return { kind: "check", decisive: true, claim, needs: "A run whose record names this head.", evidence };
}

function ofFinding({ id, disposition, decisive, message, verification, evidence }: GateFinding): Draft[] {
  if (disposition !== "evidence gap" && disposition !== "likely false positive") return [];
  const claim = `${id} is neither proved nor disproved${message ? `: ${message}` : "."}`;
  return [{ kind: "finding", decisive, claim, needs: verification, evidence }];
}

/** A cause that is mistyped, or forgotten when the finding is repeated, must not turn a blocker into an approval. */
function ofCause(finding: GateFinding, { isChanged, earlier = [] }: GapSources): Draft[] {
  const { id, disposition, severity, cause, evidence } = finding;
  if ((disposition !== "preexisting" && disposition !== "advisory") || !wouldBlock(severity, finding)) return [];
  const gap = (claim: string, needs: string): Draft[] => [{ kind: "unplaced", decisive: true, claim, needs, evidence }];
  if (cause) {
    if (isChanged?.(cause)) return [];
    return gap(
      `${id} gives ${cause.path}:${cause.line} as its cause, which the change does not touch.`,
      'An added line at head, or the line after a deletion. If the fault is older than the change, no "cause".',
    );
  }
  const former = earlier.find((one) => one.current === id && one.blocked && one.cause && isChanged?.(one.cause));
  if (!former?.cause) return [];
  return gap(
    `${id} repeats ${former.id}, which blocked the last review, but has lost its cause.`,
    `Its "cause", which is now at ${former.cause.path}:${former.cause.line}.`,
  );
}

/** One that did not block is listed with the others, and is no gap. */
function ofEarlier(finding: RecheckedFinding): Draft[] {
  const { id, status, blocked, message, why, evidence } = finding;
  if (!blocked || !isOutstanding(finding)) return [];
  const fate = status === "still open" ? "is still open" : "was not rechecked";
  const claim = `${id}, which blocked the last review, ${fate}${message ? `: ${message}` : "."}`;
  const needs =
    why ??
    `Under "rechecks" in the record, ${id} as fixed or withdrawn, with evidence. Or a finding with "prior": "${id}".`;
  return [{ kind: "earlier", decisive: true, claim, needs, evidence }];
}

/** A mistyped path or line must not turn a blocker into an approval. A system header or `<built-in>` is in no change. */
function ofUnplaced(finding: UnplacedFinding, settings: Settings, ledger: Ledger): Draft[] {
  const { path, line, why, message } = finding;
  const severity = severityOf(settings, finding);
  const assessment = assessmentOf({ ...finding, severity });
  const isElsewhere = isInstalled(path) || path.startsWith("<");
  const place = path === "" ? "" : ` at ${line ? `${path}:${line}` : path}`;
  return [
    {
      kind: "unplaced",
      decisive: wouldBlock(severity, assessment) && !isElsewhere,
      claim: `A ${severity} finding${place} cannot be placed at head (${why})${message ? `: ${message}` : "."}`,
      needs: isElsewhere ? undefined : "Its path and line at head. If the file is a build product, leave it out.",
      evidence: ledger.cite(assessment.evidence, "input"),
    },
  ];
}
