// The guards of a file: the conditions that decide whether code runs.
//
// Captures in `statements.scm`:
//   @condition with @when-true or @when-false   a branch, and the code that it controls
//   @operand, in place of @condition            the same within an expression, where it is no statement of its own
//   @head with @body and @loop                  a loop, which its whole header controls
//   @choice                                     beside a branch: the node of which only one branch runs
//   @case, @default                             beside a branch: control falls from it into the next case…
//   @closed                                     …unless the case is captured by this too
//   @exit, @loop-exit                           leaves the nearest @function, or the nearest @loop or @switch
//   @to, @label                                 beside an exit: it skips only as far as the label of that name
//   @assertion                                  the condition of one; it controls the rest of its function
//   @context with @within                       a `try` or `with`, which changes how code runs but not whether
import type { Node } from "web-tree-sitter";
import { countWhile, groupBy } from "../support/collections.ts";
import { type Extent, extentOf, headOf, type Tokens } from "./tokens.ts";

export type GuardKind = "branch" | "exit" | "assertion" | "context";

export interface GuardExtents {
  readonly kind: GuardKind;
  /** Equal for guards that let the same runs through, as far as tokens can tell. */
  readonly digest: string;
  /** The condition, or the exit. */
  readonly cause: Extent;
  readonly controls: readonly Extent[];
}

export type Match = Partial<Record<string, Node>>;

/** Its extent is the code that it controls. */
interface Branch extends Extent, GuardExtents {
  /** Branches with the same choice exclude each other. */
  readonly choice?: number;
}

/** An exit below more conditions than this is told from others by the innermost ones. */
const MAX_CONDITIONS = 32;

export function extractGuards(matches: readonly Match[], file: Extent, tokens: Tokens): GuardExtents[] {
  const extents = (...names: string[]): Extent[] =>
    inOrder(matches.flatMap((match) => names.flatMap((name) => match[name] ?? [])).map(extentOf));
  const branches = inOrder([
    ...matches.flatMap((match) => (match.case ? [] : (branchOf(match, tokens) ?? []))),
    ...casesOf(matches, tokens),
  ]);
  const functions = extents("function");
  const breakable = extents("loop", "switch");

  const stop = (kind: "exit" | "assertion", cause: Extent, scope: Extent = file, end = scope.end): GuardExtents => {
    const around = startingIn(branches, scope.start, cause.start + 1).filter(({ end }) => cause.end <= end);
    const choices = new Set(around.flatMap(({ choice }) => choice ?? []));
    const alternatives = startingIn(branches, cause.end, scope.end).filter(({ choice }) => choices.has(choice ?? -1));
    // What stops a file's top level does not stop the functions that it goes on to define.
    const definitions = scope === file ? startingIn(functions, cause.end, scope.end) : [];
    const conditions = around.filter((branch) => branch.kind === "branch").map(({ digest }) => digest);
    const digest = [kind === "exit" ? kind : tokens.digest(cause), ...conditions.slice(-MAX_CONDITIONS)].join(" ");
    const controls = without({ start: cause.end, end }, [...alternatives, ...definitions]);
    return { kind, digest, cause, controls };
  };

  const labels = groupBy(
    matches.flatMap(({ label }) => label ?? []),
    ({ text }) => text,
  );
  const leave = ({ exit, to }: Match): GuardExtents[] => {
    if (!exit) return [];
    const cause = extentOf(exit);
    const scope = innermostAround(cause, functions) ?? file;
    const label =
      to && labels.get(to.text)?.find(({ startIndex }) => cause.end <= startIndex && startIndex < scope.end);
    return [stop("exit", cause, scope, label?.startIndex)];
  };

  return [
    ...branches,
    ...matches.flatMap(leave),
    ...extents("loop-exit").map((exit) => stop("exit", exit, innermostAround(exit, breakable))),
    ...extents("assertion").map((condition) => stop("assertion", condition, innermostAround(condition, functions))),
  ];
}

function branchOf(match: Match, tokens: Tokens): Branch | undefined {
  const { condition, operand, context, head, body, loop, choice } = match;
  const controlled = match["when-true"] ?? match["when-false"] ?? match.within ?? (loop && body);
  const node = condition ?? operand ?? context;
  const cause = node ? extentOf(node) : head && body && headOf(head, body);
  if (!controlled || !cause) return undefined;
  const extent = extentOf(controlled);
  const digest = `${match["when-false"] ? "!" : ""}${tokens.digest(cause)}`;
  const kind = context ? "context" : "branch";
  return { ...extent, kind, digest, cause, controls: [extent], choice: choice?.id };
}

/** A case is guarded by all the labels from which control falls into it; a default, by the absence of every label. */
function casesOf(matches: readonly Match[], tokens: Tokens): Branch[] {
  const closed = new Set(matches.map((match) => match.closed?.startIndex));
  const defaults = new Set(matches.map((match) => match.default?.startIndex));
  const cases = inOrder(matches.flatMap((match) => (match.case && branchOf(match, tokens)) || []));
  return [...groupBy(cases, ({ choice }) => choice).values()].flatMap((siblings) => {
    let labels: string[] = [];
    return siblings.flatMap((own) => {
      const digest = [...labels, own.digest].sort().join("|");
      labels = closed.has(own.start) ? [] : [...labels, own.digest].slice(-MAX_CONDITIONS);
      const absent = defaults.has(own.start) ? siblings.filter((other) => other !== own) : [];
      return [
        { ...own, digest },
        ...absent.map(({ digest, cause }) => ({ ...own, kind: "exit" as const, digest: `!${digest}`, cause })),
      ];
    });
  });
}

function without(whole: Extent, gaps: readonly Extent[]): Extent[] {
  const parts: Extent[] = [];
  let start = whole.start;
  for (const gap of inOrder(gaps)) {
    if (whole.end <= gap.start) break;
    if (start < gap.start) parts.push({ start, end: gap.start });
    start = Math.max(start, gap.end);
  }
  return start < whole.end ? [...parts, { start, end: whole.end }] : parts;
}

function innermostAround(inner: Extent, scopes: readonly Extent[]): Extent | undefined {
  return startingIn(scopes, 0, inner.start + 1).findLast(({ end }) => inner.end <= end);
}

export function startingIn<Item extends Extent>(ordered: readonly Item[], from: number, before: number): Item[] {
  const position = (offset: number): number => countWhile(ordered, ({ start }) => start < offset);
  return ordered.slice(position(from), position(before));
}

/** By start, outer before inner. */
export function inOrder<Item extends Extent>(extents: readonly Item[]): Item[] {
  return extents.toSorted((a, b) => a.start - b.start || b.end - a.end);
}
