// Lets people take responsibility for a finding. It keeps its verdict and stays in every report, but fails no gate.
import type { Comparison, FileSide } from "../change/comparison.ts";
import type { OpenChange } from "../change/open.ts";
import { isKeyPrefix, SHORT_KEY_LENGTH, shortKey } from "../contract/keys.ts";
import type { Place } from "../graph/steps.ts";
import { listed } from "../support/abridge.ts";
import { groupBy } from "../support/collections.ts";
import { DiffreachError } from "../support/errors.ts";
import { type AcceptanceComment, acceptanceComments } from "./acceptance-comments.ts";
import { classOf } from "./keys.ts";
import { ResponsibleLines } from "./responsible-lines.ts";
import type { Acceptance, ClassifiedFinding } from "./result.ts";
import type { Question } from "./rules.ts";
import { tagOf } from "./triage.ts";

export interface AcceptOptions {
  /** The reason for accepting each finding, by its key or the start of that. These add to those in the settings. */
  readonly accept?: Readonly<Record<string, string>>;
}

interface KeyedAcceptance extends Acceptance {
  readonly prefix: string;
}

/** `questions` are those that `findings` answer. `notes` names each acceptance that did nothing. */
export function applyAcceptances(
  { analysis, settings }: OpenChange,
  findings: readonly ClassifiedFinding[],
  questions: readonly Question[],
  { accept = {} }: AcceptOptions,
): { findings: ClassifiedFinding[]; notes: string[] } {
  const { comparison } = analysis;
  const keyed = [...keyedAcceptances(accept, "flag"), ...keyedAcceptances(settings.accept ?? {}, "settings")];
  const byShortKey = groupBy(keyed, ({ prefix }) => shortKey(prefix));
  const comments = acceptanceComments(comparison.head, filesToSearch(comparison, findings, settings.acceptComments));
  const valid = settings.acceptComments ? comments.filter(({ reason }) => reason !== "") : [];
  const responsible = valid.map((comment) => ({ comment, lines: new ResponsibleLines(analysis, comment) }));

  const used = new Set<KeyedAcceptance | AcceptanceComment>();
  // A finding that comes from an earlier result must not bring its own acceptance.
  const judged = findings.map(({ accepted: _, ...finding }, index): ClassifiedFinding => {
    const question = questions[index] as Question;
    const matching = [
      ...(byShortKey.get(shortKey(finding.key)) ?? []).filter(({ prefix }) => finding.key.startsWith(prefix)),
      ...responsible.flatMap(({ comment, lines }) =>
        isNamedBy(comment, finding) && lines.answerFor(finding, question) ? comment : [],
      ),
    ];
    for (const match of matching) used.add(match);
    const [first] = matching;
    const accepted = first && finding.verdict === "introduced" ? { reason: first.reason, by: first.by } : undefined;
    return accepted ? { ...finding, accepted, tag: tagOf(settings, { ...finding, accepted }) } : finding;
  });

  const idleKeys = keyed.filter((one) => !used.has(one)).map(({ prefix }) => shortKey(prefix));
  const idleComments = comments.filter((comment) => !used.has(comment));
  const whyIdle = ({ reason }: AcceptanceComment): string => {
    if (!settings.acceptComments) return "the base's settings do not turn on acceptComments";
    return reason === "" ? "no reason follows the colon" : "no finding that it names is due to that line";
  };
  const notes = [
    ...(idleKeys.length > 0 ? [`No finding has the accepted key ${listed(idleKeys)}.`] : []),
    ...[...groupBy(idleComments, whyIdle)].map(
      ([why, places]) => `The comment at ${listed(places.map(placeOf))} accepts nothing: ${why}.`,
    ),
  ];
  return { findings: judged, notes };
}

function keyedAcceptances(reasons: Readonly<Record<string, string>>, by: Acceptance["by"]): KeyedAcceptance[] {
  return Object.entries(reasons).map(([prefix, reason]) => {
    if (isKeyPrefix(prefix) && reason.trim() !== "") return { prefix, reason: reason.trim(), by };
    throw new DiffreachError(
      `cannot accept ${JSON.stringify(prefix)}: ${isKeyPrefix(prefix) ? "no reason is given" : "it is not a key"}`,
      `Give at least ${SHORT_KEY_LENGTH} digits of the key that the report shows, and a reason.`,
    );
  });
}

function isNamedBy({ names }: AcceptanceComment, finding: ClassifiedFinding): boolean {
  return (
    names?.some((name) => name === classOf(finding) || (isKeyPrefix(name) && finding.key.startsWith(name))) ?? true
  );
}

/** Elsewhere a comment accepts nothing. One in source code is still worth a note; prose may merely quote it. */
function filesToSearch(
  { files, head }: Comparison,
  findings: readonly ClassifiedFinding[],
  isAllowed = false,
): FileSide[] {
  const anchored = new Set(findings.map(({ anchor }) => anchor?.path));
  const isSearched = (path: string): boolean => anchored.has(path) || (isAllowed && !!head.snapshot.languageOf(path));
  return files.flatMap((file) => (file.head && !file.isOpaque && isSearched(file.head.path) ? file.head : []));
}

function placeOf({ path, line }: Place): string {
  return `${path}:${line}`;
}
