// The path from a change to a finding, as the places that a reader should look at in turn.
import type { ClassifiedFinding, Excerpts } from "../../classify/result.ts";
import type { Place, Step } from "../../graph/steps.ts";
import { isOn } from "./site.ts";

export interface PathStop extends Place {
  /** What the change did here. Deleted lines stood just before this one. */
  readonly change?: "added" | "deleted";
  /** The hop that leaves from here. */
  readonly step?: Step;
  readonly isFinding?: boolean;
}

/** The anchor if it is nowhere else on the path, then each call site, then the finding. */
export function stopsOf(finding: ClassifiedFinding, excerpts: Excerpts): PathStop[] {
  const { anchor, chain, reason } = finding;
  const isAnchor = ({ path, line }: Place): boolean => path === anchor?.path && line === anchor.line;
  const stopAt = ({ path, line }: Place): PathStop => {
    if (excerpts.isAdded(path, line)) return { path, line, change: "added" };
    const isDeletion = isAnchor({ path, line }) && excerpts.deletedBefore(path, line).length > 0;
    return isDeletion ? { path, line, change: "deleted" } : { path, line };
  };

  const stops = [
    ...chain.map((step) => ({ ...stopAt(step), step })),
    { ...stopAt({ path: finding.path, line: finding.line ?? 1 }), isFinding: true },
  ];
  const isWithinFinding = anchor && reason === "added-line" && isOn(finding, anchor.path, anchor.line);
  return anchor && !isWithinFinding && !stops.some(isAnchor) ? [stopAt(anchor), ...stops] : stops;
}

/** The first few of the lines deleted before a place, and then how many more there were. */
export function deletedLines({ path, line }: Place, excerpts: Excerpts, most: number): readonly string[] {
  const lines = excerpts.deletedBefore(path, line);
  return lines.length > most + 1 ? [...lines.slice(0, most), `… ${lines.length - most} more lines`] : lines;
}

const VERBS: Record<Step["kind"], string> = {
  call: "calls",
  construct: "constructs",
  implicit: "implicitly calls",
  reference: "refers to",
  registration: "registers",
  import: "imports",
  use: "uses",
  export: "exports",
  wiring: "is wired to",
  result: "returns it to",
  variable: "stores what is read by",
  unparsed: "mentions, in code that could not be parsed,",
};

const DOUBTS = { exact: "", dispatch: " (one possible target)", guess: " (a guess)" };

/** `calls db::Store::put (a guess)` */
export function hopText({ kind, callee, confidence }: Step): string {
  return `${VERBS[kind]} ${callee}${DOUBTS[confidence]}`;
}
