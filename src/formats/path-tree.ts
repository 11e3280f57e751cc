// The paths from one changed line to its findings, as a tree in which a shared hop is drawn once.
import type { Excerpts } from "../classify/result.ts";
import type { Place, Step } from "../graph/steps.ts";
import { shortened, withoutMiddle } from "../support/abridge.ts";
import { remembered } from "../support/collections.ts";
import type { Attributed } from "./causes.ts";
import { qualifiersOf, remarkOn } from "./edges.ts";
import { type Palette, placeText, printable } from "./terminal.ts";
import { type TreeNode, treeLines } from "./tree.ts";

interface Style {
  readonly palette: Palette;
  readonly excerpts: Excerpts;
  /** Default: the place as it is at head. */
  readonly placeOf?: (place: Place) => string;
}

export interface PathTreeOptions<Finding> extends Style {
  /** How to show a finding at the end of its path. With no lines, it is not drawn. */
  readonly leafOf: (finding: Finding) => readonly string[];
  /** Keep the middle of a long path. */
  readonly all?: boolean;
}

/** Of a longer run without a fork, the two ends say the most. */
const MAX_HOPS_IN_A_ROW = 6;
const MAX_NAME_LENGTH = 200;
const MAX_SOURCE_LENGTH = 100;
/** The text of a call site is added where a line of this width has room for enough of it. */
const WIDTH = 120;
const MIN_SOURCE_LENGTH = 24;

/** The findings share their anchor. Its lines begin with a diff's `+` or `-`, and all others with a space. */
export function pathTree<Finding extends Attributed>(
  findings: readonly Finding[],
  options: PathTreeOptions<Finding>,
): string[] {
  const anchor = findings[0]?.anchor;
  const root: Fork = { branches: new Map() };
  for (const [index, finding] of findings.entries()) {
    const end = finding.chain.reduce((fork, step) => {
      return remembered(fork.branches, `${placeText(step)} ${step.callee}`, () => ({ step, branches: new Map() }));
    }, root);
    end.branches.set(String(index), { leaf: options.leafOf(finding), branches: new Map() });
  }

  const nodeOf = (start: Fork, from: Place | undefined): TreeNode => {
    const { steps, end } = runFrom(start);
    const hops = steps.map((step, i) => hopLine(step, steps[i - 1] ?? from, options));
    const gap = (rest: number): string => options.palette.dim(`… ${rest} more hops …`);
    const [text = "", ...more] = [
      ...(options.all ? hops : withoutMiddle(hops, MAX_HOPS_IN_A_ROW, gap)),
      ...(end.leaf ?? []),
    ];
    const branches = [...end.branches.values()].filter(({ leaf }) => leaf?.length !== 0);
    return { text, more, children: branches.map((branch) => nodeOf(branch, steps.at(-1) ?? from)) };
  };
  const isGuard = findings.some(({ reason }) => reason === "guard-changed" || reason === "value-changed");
  const body = treeLines(nodeOf(root, anchor ?? undefined)).filter((line) => line !== "");
  return [...(anchor ? anchorLines(anchor, isGuard, options) : []), ...body.map((line) => `  ${line}`)];
}

interface Fork {
  /** The hop that leads here. */
  readonly step?: Step;
  readonly leaf?: readonly string[];
  /** In the order of the findings, so the most pressing comes first. */
  readonly branches: Map<string, Fork>;
}

/** Hops that follow each other without a fork are written one below the other, which keeps a deep path narrow. */
function runFrom(start: Fork): { steps: Step[]; end: Fork } {
  const steps = start.step ? [start.step] : [];
  let end = start;
  for (let [next] = end.branches.values(); end.branches.size === 1 && next?.step; [next] = end.branches.values()) {
    steps.push(next.step);
    end = next;
  }
  return { steps, end };
}

/** What a new call replaced is beside the point; what a new condition or value replaced is the point. */
function anchorLines(anchor: Place, isGuard: boolean, { palette, excerpts, placeOf = placeText }: Style): string[] {
  const { path, line } = anchor;
  const row = (sign: string, source = ""): string =>
    `${sign} ${palette.cyan(name(placeOf(anchor)))}  ${sourceText(source)}`.trimEnd();
  const isAdded = excerpts.isAdded(path, line);
  const deleted = isGuard || !isAdded ? excerpts.deletedBefore(path, line) : [];
  return [
    ...(deleted.length > 0 ? [row(palette.red("-"), deleted.map((text) => text.trim()).join(" "))] : []),
    ...(isAdded || deleted.length === 0 ? [row(isAdded ? palette.green("+") : " ", excerpts.line(path, line))] : []),
  ];
}

function hopLine(step: Step, from: Place | undefined, { palette, excerpts, placeOf = placeText }: Style): string {
  const callee = name(printable(step.callee));
  const hop = `-> ${callee}${remarkOn(step, palette)}`;
  if (step.path === from?.path && step.line === from.line) return hop;
  const place = name(placeOf(step));
  const room = WIDTH - `  -> ${callee}  (${qualifiersOf(step)})  at ${place}  `.length;
  const source = room < MIN_SOURCE_LENGTH ? "" : sourceText(excerpts.line(step.path, step.line), room);
  return `${hop}  ${palette.dim("at")} ${palette.cyan(place)}${source && `  ${palette.dim(source)}`}`;
}

export function sourceText(source = "", length = MAX_SOURCE_LENGTH): string {
  return printable(shortened(source.trim(), length));
}

/** Whether the tree shows a finding's own line already, as its root. */
export function isOnAnchor({ anchor, path, line }: Attributed, excerpts: Excerpts): boolean {
  return anchor?.path === path && anchor.line === line && excerpts.isAdded(path, anchor.line);
}

function name(text: string): string {
  return shortened(text, MAX_NAME_LENGTH);
}
