// The findings of the last review, numbered and followed to where their lines are now.

import { LineDiff } from "../../change/line-diff.ts";
import type { OpenChange } from "../../change/open.ts";
import { keyOf } from "../../classify/keys.ts";
import { placeFindings } from "../../classify/placement.ts";
import type { ReReviewOptions } from "../../classify/re-review.ts";
import { Secrets } from "../../classify/secrets.ts";
import type { Finding, Severity } from "../../contract/findings.ts";
import { isId } from "../../git/ids.ts";
import type { Repository } from "../../git/index.ts";
import { pathOf } from "../../git/paths.ts";
import type { FileChange } from "../../git/types.ts";
import { Graph } from "../../graph/graph.ts";
import type { Span } from "../../languages/facts.ts";
import { severityOf } from "../../settings/rules.ts";
import type { Store } from "../../store/store.ts";
import { DiffreachError } from "../../support/errors.ts";
import { type Assessment, assessmentOf, wouldBlock } from "../gate/assessment.ts";

/** What a review in verify mode starts from. A bundle keeps it as `prior.json`. */
export interface EarlierReview {
  /** The head that was reviewed. */
  readonly since: string;
  /** The lines at head that are new since then. Null if that head is not in the repository. */
  readonly changedSince: readonly { readonly path: string; readonly lines: readonly Span[] }[] | null;
  readonly findings: readonly EarlierFinding[];
}

export interface EarlierFinding
  extends Pick<Finding, "path" | "line" | "ruleId" | "message" | "tool" | "cause" | "secret">,
    Omit<Assessment, "evidence" | "duplicateOf" | "prior"> {
  /** `P1`, `P2` and so on, in the order of the input. */
  readonly id: string;
  /** What the last report called it. */
  readonly formerId?: string;
  readonly severity: Severity;
  readonly key?: string;
  /** It withheld approval. */
  readonly blocked: boolean;
  /** What has become of its line. `path` and `line` are at head, unless it is `gone` or `unknown`. */
  readonly lineIs: "unchanged" | "changed" | "gone" | "unknown";
}

export interface Opened {
  readonly store: Store;
  readonly repository: Repository;
  readonly open: OpenChange;
}

/** Undefined outside verify mode. */
export async function earlierReview(
  { store, repository, open: { analysis, settings } }: Opened,
  { since: named, prior, pathPrefixes = [] }: ReReviewOptions & { readonly pathPrefixes?: readonly string[] },
): Promise<EarlierReview | undefined> {
  if (named === undefined && prior === undefined) return undefined;
  if (named === undefined || prior === undefined) throw halfOfVerifyMode(named === undefined);
  const { change, head } = analysis.comparison;
  // An id may have been lost to a force-push, or be the digest of uncommitted work. A name that is not found is a slip.
  const isLost = isId(named) && !repository.hasCommit(named);
  const since = isLost ? named : repository.resolveCommit(named);
  const reviewed = isLost ? undefined : await Graph.open(store, repository.tree(since), settings);

  const prefixes = [...pathPrefixes, ...(settings.pathPrefixes ?? [])];
  const paths = { workTree: repository.workTree, subfolder: repository.prefix, prefixes };
  const reported = prior.filter((finding) => !finding.isFailure && fieldsOf(finding).inScope !== false);
  const numbered = reported.map((finding, position) => ({
    ...finding,
    properties: { ...fieldsOf(finding), position },
  }));
  const placed = placeFindings(reviewed ?? head, numbered, paths).placed;
  const byPosition = new Map(placed.map((one) => [one.finding.properties?.position, one]));
  const secrets = new Secrets(
    placed.map(({ finding }) => finding),
    (path) => (reviewed ?? head).snapshot.lines(path),
  );

  // A file that has been put back as it was is in the old change only.
  const former = reviewed ? repository.change({ base: change.boundary.base, head: since }).files : [];
  const watched = [
    ...[...change.files, ...former].flatMap((file) => [file.base?.path, file.head?.path]),
    ...placed.flatMap(({ finding }) => [finding.path, finding.cause?.path]),
  ];
  const edits = reviewed && repository.filesSince(since, change, new Set(watched.flatMap((path) => path ?? [])));
  const byFormerPath = new Map(edits?.map((file) => [file.base?.path, file]));

  const findings = numbered.map((given, position): EarlierFinding => {
    const one = byPosition.get(position);
    const finding = secrets.hiddenInFinding(one?.finding ?? given);
    const { path, line, ruleId, message, tool, cause, secret } = finding;
    const { id: formerId, key, tag, blocked } = given.properties as Record<string, unknown>;
    const severity = severityOf(settings, finding);
    const { evidence: _, duplicateOf: __, prior: ___, ...assessment } = assessmentOf({ ...finding, severity });
    const wasBlocking =
      tag === undefined ? wouldBlock(severity, assessment) : tag === "must fix" || assessment.decisive;
    const causeNow = cause && followed(byFormerPath.get(cause.path), cause);
    return {
      id: `P${position + 1}`,
      formerId: typeof formerId === "string" ? formerId : undefined,
      ...(reviewed && one ? followed(byFormerPath.get(path), finding) : { path, line, lineIs: "unknown" }),
      ...{ severity, ruleId, message, tool, secret },
      cause: causeNow && { path: causeNow.path, line: causeNow.line ?? cause.line },
      key: typeof key === "string" && /^[0-9a-f]{64}$/.test(key) ? key : reviewed && one && keyOf(reviewed, one),
      blocked: typeof blocked === "boolean" ? blocked : wasBlocking,
      ...assessment,
    };
  });
  return { since, changedSince: edits?.flatMap(changedLinesOf) ?? null, findings };
}

function halfOfVerifyMode(lacksHead: boolean): DiffreachError {
  return lacksHead
    ? new DiffreachError("the earlier findings do not say which head they are of", "Name it with --since.")
    : new DiffreachError("there are no earlier findings to verify", "Pass --prior the JSON result of the last gate.");
}

/** What a result says of a finding is among its properties only if it was read from a file. */
function fieldsOf({ properties, ...finding }: Finding): Readonly<Record<string, unknown>> {
  return { ...properties, ...finding };
}

function followed(
  file: FileChange | undefined,
  { path, line }: Pick<Finding, "path" | "line">,
): Pick<EarlierFinding, "path" | "line" | "lineIs"> {
  if (!file?.head) return { path, line, lineIs: file ? "gone" : "unchanged" };
  const diff = LineDiff.ofBase(file.hunks);
  const isChanged = file.opaque || (line ? diff.isChanged(line) : file.hunks.length > 0);
  return { path: file.head.path, line: line && diff.across(line), lineIs: isChanged ? "changed" : "unchanged" };
}

/** A deletion is shown by the line that follows it. */
function changedLinesOf(file: FileChange): NonNullable<EarlierReview["changedSince"]> {
  const lines = file.hunks.map(({ headLine, headCount }) => ({
    startLine: headLine,
    endLine: headLine + Math.max(headCount - 1, 0),
  }));
  return [{ path: pathOf(file), lines: file.head ? lines : [] }];
}
