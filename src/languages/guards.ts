// The guards of a file: the conditions that decide whether a line runs.
//
// Captures in `statements.scm`:
//   @condition with @when-true or @when-false   a branch, and the code that it controls
//   @head with @body and @loop                  a loop, which its whole header controls
//   @choice                                     beside a branch: the node of which only one branch runs
//   @barrier with @when-true                    an exit that keeps control from falling into the next case
//   @exit, @loop-exit                           leaves the nearest @function, or the nearest @loop or @switch
//   @assertion                                  the condition of one; it controls the rest of its function
//   @context with @within                       a `try` or `with`, which changes how code runs but not whether
import type { Node } from "web-tree-sitter";
import type { Span } from "./facts.ts";
import { type Extent, extentOf, headOf, type Tokens } from "./tokens.ts";

/** Its span is that of the condition, or of the exit. */
export interface Guard extends Span {
  readonly kind: "branch" | "exit" | "assertion" | "context";
  /** Equal for guards that let the same runs through, as far as tokens can tell. */
  readonly digest: string;
  readonly controls: readonly Span[];
}

type Match = Partial<Record<string, Node>>;

interface Branch {
  readonly guard: Guard;
  readonly body: Extent;
  /** Branches with the same choice exclude each other. */
  readonly choice?: number;
}

/** An exit below more conditions than this is told from others by the innermost ones. */
const MAX_CONDITIONS = 32;

export function extractGuards(matches: readonly Match[], root: Node, tokens: Tokens): Guard[] {
  const extents = (...names: string[]): Extent[] =>
    matches.flatMap((match) => names.flatMap((name) => match[name] ?? [])).map(extentOf);
  const branches = matches.flatMap((match) => branchOf(match, tokens) ?? []);
  const functions = extents("function");
  const breakable = extents("loop", "switch");

  const stopping = (kind: "exit" | "assertion", exit: Extent, scopes: readonly Extent[]): Guard | never[] => {
    const scope = innermostAround(exit, scopes);
    const own = tokens.describe(exit);
    if (!own) return [];
    const rest = { start: exit.end, end: scope?.end ?? root.endIndex };
    const around = branches.filter(({ body }) => within(exit, body) && body.start >= (scope?.start ?? 0));
    const choices = new Set(around.flatMap(({ choice }) => choice ?? []));
    const alternatives = branches.filter(({ body, choice }) => choices.has(choice ?? -1) && body.start >= exit.end);
    // What stops a file's top level does not stop the functions that it goes on to define.
    const spared = [...alternatives.map(({ body }) => body), ...(scope ? [] : functions)];
    const conditions = around.filter(({ guard }) => guard.kind === "branch").map(({ guard }) => guard.digest);
    const digest = [kind === "exit" ? kind : own.digest, ...conditions.slice(-MAX_CONDITIONS)].join(" ");
    return { ...own, kind, digest, controls: linesAfter(own.endLine, rest, spared, tokens) };
  };

  return [
    ...branches.map(({ guard }) => guard),
    ...extents("exit").flatMap((exit) => stopping("exit", exit, functions)),
    ...extents("loop-exit").flatMap((exit) => stopping("exit", exit, breakable)),
    ...extents("assertion").flatMap((exit) => stopping("assertion", exit, functions)),
  ].filter(({ controls }) => controls.length > 0);
}

function branchOf(match: Match, tokens: Tokens): Branch | undefined {
  const { condition, barrier, context, head, body, loop, choice } = match;
  const controlled = match["when-true"] ?? match["when-false"] ?? match.within ?? (loop && body);
  const cause = condition ?? barrier ?? context;
  const extent = cause ? extentOf(cause) : head && body && headOf(head, body);
  const own = controlled && extent && tokens.describe(extent);
  const lines = own && tokens.describe(extentOf(controlled));
  if (!own || !lines) return undefined;
  const digest = barrier ? "barrier" : `${match["when-false"] ? "!" : ""}${own.digest}`;
  const controls = [{ startLine: lines.startLine, endLine: lines.endLine }];
  const kind = barrier ? "exit" : context ? "context" : "branch";
  return { guard: { ...own, kind, digest, controls }, body: extentOf(controlled), choice: choice?.id };
}

/** The lines of `rest` that follow `line`, without those of the spared extents. */
function linesAfter(line: number, rest: Extent, spared: readonly Extent[], tokens: Tokens): Span[] {
  const spans: Span[] = [];
  let startLine = line + 1;
  for (const gap of spared.filter((extent) => within(extent, rest)).sort((a, b) => a.start - b.start)) {
    spans.push({ startLine, endLine: tokens.lineAt(gap.start) - 1 });
    startLine = Math.max(startLine, tokens.lineAt(gap.end - 1) + 1);
  }
  spans.push({ startLine, endLine: tokens.lineAt(rest.end - 1) });
  return spans.filter((span) => span.startLine <= span.endLine);
}

function innermostAround(inner: Extent, scopes: readonly Extent[]): Extent | undefined {
  return scopes.filter((scope) => within(inner, scope)).sort((a, b) => b.start - a.start)[0];
}

function within(inner: Extent, outer: Extent): boolean {
  return outer.start <= inner.start && inner.end <= outer.end;
}
