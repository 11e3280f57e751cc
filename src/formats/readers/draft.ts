// What every reader fills in, and the one place that turns it into a tidy finding.

import type { Finding, TraceStep } from "../../contract/findings.ts";
import { uniqueBy } from "../../support/collections.ts";
import { duplicatesIn } from "./duplicates.ts";
import { failuresShownBy } from "./failures.ts";

export interface Draft extends Omit<Partial<Finding>, "trace"> {
  /** Steps that have no place are dropped. */
  readonly trace?: readonly Partial<TraceStep>[];
  /** A note belongs to the finding before it. */
  readonly isNote?: boolean;
}

/** Leaves out what says nothing: line or column 0, a range of one line, empty text, an empty trace. */
export function createFinding(draft: Draft): Finding {
  const { line, endLine } = draft;
  const trace = (draft.trace ?? []).flatMap(createTraceStep);
  const finding: { -readonly [Key in keyof Finding]: Finding[Key] } = { path: draft.path ?? "" };
  if (line) finding.line = line;
  if (line && endLine && endLine > line) finding.endLine = endLine;
  if (line && draft.column) finding.column = draft.column;
  if (draft.ruleId) finding.ruleId = draft.ruleId;
  if (draft.message) finding.message = draft.message;
  if (draft.severity) finding.severity = draft.severity;
  if (draft.tool) finding.tool = draft.tool;
  if (draft.hasFix) finding.hasFix = true;
  if (trace.length > 0) finding.trace = trace;
  if (draft.cause) finding.cause = draft.cause;
  const help = Object.entries(draft.ruleHelp ?? {}).filter(([, value]) => value?.length > 0);
  if (help.length > 0) finding.ruleHelp = Object.fromEntries(help);
  if (draft.offset && !line) finding.offset = draft.offset;
  if (draft.unreadable) finding.unreadable = draft.unreadable;
  if (draft.isFailure) finding.isFailure = true;
  if (draft.secret) finding.secret = true;
  if (draft.properties && Object.keys(draft.properties).length > 0) finding.properties = draft.properties;
  return finding;
}

/** Moves each note into the trace of the finding before it. A note that follows none stands as a finding. */
export function createFindings(drafts: Iterable<Draft>): Finding[] {
  const owners: { draft: Draft; trace: Partial<TraceStep>[] }[] = [];
  const failures: Draft[] = [];
  for (const draft of drafts) {
    const owner = owners.at(-1);
    failures.push(...failuresShownBy(draft));
    if (draft.isFailure) failures.push(draft);
    else if (draft.isNote && owner && !owner.draft.isNote) owner.trace.push(draft);
    else owners.push({ draft, trace: [...(draft.trace ?? [])] });
  }
  const findings = owners.map(({ draft, trace }) => ({
    ...draft,
    trace: trace.length > 0 ? trace : duplicatesIn(draft),
  }));
  return [...findings, ...uniqueBy(failures, ({ message }) => message)].map(createFinding);
}

function createTraceStep({ path, line, endLine = 0, message }: Partial<TraceStep>): TraceStep[] {
  if (!path || !line) return [];
  return [{ path, line, ...(endLine > line && { endLine }), ...(message && { message }) }];
}

/** The last line of a range whose end is exclusive: one that ends at column 1 holds nothing of that line. */
export function lastLine(endLine: number | undefined, endColumn: number | undefined): number | undefined {
  return endLine !== undefined && endColumn === 1 ? endLine - 1 : endLine;
}

/** For tools that count columns from 0. */
export function fromZero(column: number | undefined): number | undefined {
  return column === undefined ? undefined : column + 1;
}
