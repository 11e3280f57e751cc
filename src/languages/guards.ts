// The guards of a file: the conditions that decide whether code runs.
//
// Captures in `statements.scm`:
//   @condition with @when-true or @when-false   a branch, and the code that it controls
//   @operand, in place of @condition            the same within an expression, where it is no statement of its own
//   @head with @body and @loop                  a loop, which its whole header controls
//   @choice                                     beside a branch: the node of which only one branch runs
//   @unless, in place of @when-false            the branch controls what follows this node within its @choice
//   @in-function                                beside a branch: it counts only inside a @function
//   @case, @default                             beside a branch: control falls from it into the next case…
//   @closed                                     …unless the case is captured by this too
//   @exit, @loop-exit                           leaves the nearest @function, or the nearest @loop or @switch
//   @to, @label                                 beside an exit: it skips only as far as the label of that name
//   @assertion                                  the condition of one; it controls the rest of its function
//   @handler with @within                       the types that a handler catches, and the code that it protects
//   @context with @within                       a `try` or `with`, which changes how code runs but not whether
import { groupBy, lazy } from "../support/collections.ts";
import { countBefore, headOf, inOrder, Nesting, startingIn, without } from "./extents.ts";
import type { QueryMatch } from "./query.ts";
import type { Extent } from "./syntax.ts";
import { hashOf, type Tokens } from "./tokens.ts";

export type GuardKind = "branch" | "exit" | "assertion" | "handler" | "context";

export interface GuardExtents {
  readonly kind: GuardKind;
  /** Equal for guards that let the same runs through, as far as tokens can tell. */
  readonly digest: string;
  /** The condition, or the exit. */
  readonly cause: Extent;
  readonly controls: readonly Extent[];
  /** A run gets through if one of these holds. */
  readonly anyOf: readonly Literal[];
}

/** A condition, or its negation. */
export interface Literal extends Extent {
  readonly isNegated: boolean;
  /** In place of its text, where it stands for conditions that are known only by their digest. */
  readonly standIn?: string;
}

/** Its extent is the code that it controls. */
interface Branch extends Extent, GuardExtents {
  /** Branches with the same choice exclude each other. */
  readonly choice?: Extent;
}

// Past these bounds, conditions are known only by a digest. Any edit to one is noticed, and none makes up for another.
/** Of those around one exit, or that fall into one case. */
const MAX_CONDITIONS = 32;
/** Of the exits and assertions at the top level. Any further one is taken to control the functions below it too. */
const MAX_TOP_LEVEL_STOPS = 32;
const STAND_IN = "__conditions_";

export function extractGuards(matches: readonly QueryMatch[], file: Extent, tokens: Tokens): GuardExtents[] {
  const captured = (name: string): Extent[] => capturesOf(matches, name);
  const functions = new Nesting(captured("function"));
  const breakable = new Nesting([...captured("loop"), ...captured("switch")]);
  const counts = ({ "in-function": local, case: isCase }: QueryMatch): boolean =>
    !isCase && (!local || functions.innermostAround(local) !== undefined);
  const branches = new Nesting([
    ...matches.filter(counts).flatMap((match) => branchOf(match, tokens) ?? []),
    ...casesOf(matches, tokens),
  ]);
  const conditions = new Nesting(branches.items.filter(({ kind }) => kind === "branch"));
  const alternatives = alternativesOf(branches);
  const sums = lazy(() => sumsOf(conditions));
  let topLevelStops = 0;

  const stop = (kind: "exit" | "assertion", cause: Extent, scope: Extent = file, end = scope.end): GuardExtents => {
    const outer: Branch[] = [];
    let around = conditions.innermostAround(cause);
    for (
      ;
      around && around.start >= scope.start && outer.length < MAX_CONDITIONS;
      around = conditions.outerOf(around)
    ) {
      outer.unshift(around);
    }
    const further = around && around.start >= scope.start ? [sums().get(around)?.toString(32) as string] : [];
    // What stops a file's top level does not stop the functions that it goes on to define.
    const isExact = scope === file && topLevelStops++ < MAX_TOP_LEVEL_STOPS;
    const gaps = isExact ? startingIn(functions.items, cause.end, scope.end) : [];
    const branch = branches.innermostAround(cause);
    for (let gap = branch && alternatives.get(branch); gap && gap.start < end; gap = gap.next) gaps.push(gap);
    const controls = without({ start: cause.end, end }, gaps);
    const digest = [
      kind === "exit" ? kind : tokens.digest(cause),
      ...further,
      ...outer.map((each) => each.digest),
    ].join(" ");
    if (scope === file && !isExact)
      return { kind, digest: `late ${digest}`, cause, anyOf: [standIn(digest)], controls };
    // Of the labels that share a case, the last stands for all.
    const anyOf = [...further.map(standIn), ...outer.flatMap((each) => each.anyOf.slice(-1).map(negated))];
    if (kind === "assertion") anyOf.push({ start: cause.start, end: cause.end, isNegated: false });
    return { kind, digest, cause, anyOf, controls };
  };

  const labels = groupBy(inOrder(captured("label")), (label) => tokens.textOf(label));
  const leave = ({ exit, to }: QueryMatch): GuardExtents | never[] => {
    if (!exit) return [];
    const scope = functions.innermostAround(exit) ?? file;
    const namesakes = (to && labels.get(tokens.textOf(to))) ?? [];
    return stop(
      "exit",
      exit,
      scope,
      Math.min(scope.end, namesakes[countBefore(namesakes, exit.end)]?.start ?? scope.end),
    );
  };

  return [
    ...branches.items,
    ...matches.flatMap(leave),
    ...captured("loop-exit").map((exit) => stop("exit", exit, breakable.innermostAround(exit))),
    ...captured("assertion").map((condition) => stop("assertion", condition, functions.innermostAround(condition))),
  ];
}

export function capturesOf(matches: readonly QueryMatch[], name: string): Extent[] {
  const extents: Extent[] = [];
  for (const match of matches) {
    const extent = match[name];
    if (extent) extents.push(extent);
  }
  return extents;
}

function branchOf(match: QueryMatch, tokens: Tokens): Branch | undefined {
  const { condition, operand, handler, context, head, body, loop, choice, unless } = match;
  const whenFalse = match["when-false"] ?? (unless && choice && { start: unless.end, end: choice.end });
  const controlled = match["when-true"] ?? whenFalse ?? match.within ?? (loop && body);
  const cause = condition ?? operand ?? handler ?? context ?? (head && body && headOf(head, body));
  if (!controlled || !cause || controlled.start === controlled.end) return undefined;
  const { start, end } = controlled;
  const digest = `${whenFalse ? "!" : ""}${tokens.digest(cause)}`;
  const kind = (handler && "handler") ?? (context ? "context" : "branch");
  const anyOf = [{ start: cause.start, end: cause.end, isNegated: !!whenFalse }];
  return { start, end, kind, digest, cause, anyOf, controls: [controlled], choice };
}

/** For each branch, the sum of its hash and those of the branches around it. */
function sumsOf(branches: Nesting<Branch>): Map<Branch | undefined, bigint> {
  const sums = new Map<Branch | undefined, bigint>();
  for (const branch of branches.items)
    sums.set(branch, hashOf(branch.digest) + (sums.get(branches.outerOf(branch)) ?? 0n));
  return sums;
}

function standIn(digest: string): Literal {
  return { start: 0, end: 0, isNegated: false, standIn: STAND_IN + hashOf(digest).toString(32) };
}

/** Whether a condition's first token is that of a stand-in. Nobody knows then what it checks. */
export function isStandIn(token: string): boolean {
  return token.startsWith(STAND_IN);
}

function negated(literal: Literal): Literal {
  return { ...literal, isNegated: !literal.isNegated };
}

/** A list, whose tail the branches inside a branch share. */
interface Alternatives extends Extent {
  readonly next: Alternatives | undefined;
}

/** For each branch, the later code that does not run once it has: its own `else`, and those of the branches around it. */
function alternativesOf(branches: Nesting<Branch>): Map<Branch, Alternatives | undefined> {
  const ends = new Map<Extent | undefined, number>();
  for (const { choice, end } of branches.items) if (choice) ends.set(choice, Math.max(end, ends.get(choice) ?? 0));
  const alternatives = new Map<Branch, Alternatives | undefined>();
  for (const branch of branches.items) {
    const [outer, end = 0] = [branches.outerOf(branch), ends.get(branch.choice)];
    const next = outer && alternatives.get(outer);
    alternatives.set(branch, branch.end < end ? { start: branch.end, end, next } : next);
  }
  return alternatives;
}

/** A case is guarded by all the labels from which control falls into it; a default, by the absence of every label. */
function casesOf(matches: readonly QueryMatch[], tokens: Tokens): Branch[] {
  const closed = new Set(matches.map((match) => match.closed?.start));
  const defaults = new Set(matches.map((match) => match.default?.start));
  const cases = inOrder(matches.flatMap((match) => (match.case && branchOf(match, tokens)) || []));
  return [...groupBy(cases, ({ choice }) => choice).values()].flatMap((siblings) => {
    let above: Branch[] = [];
    let sumFurtherUp = 0n;
    return siblings.flatMap((own) => {
      const labels = [...above, own];
      const further = sumFurtherUp > 0n ? [sumFurtherUp.toString(32)] : [];
      const digest = [...further, ...labels.map((label) => label.digest).sort()].join("|");
      const anyOf = [...further.map(standIn), ...labels.flatMap((label) => label.anyOf)];
      above = labels.slice(-MAX_CONDITIONS);
      for (const label of labels.slice(0, -MAX_CONDITIONS)) sumFurtherUp += hashOf(label.digest);
      if (closed.has(own.start)) [above, sumFurtherUp] = [[], 0n];
      const absent = defaults.has(own.start) ? siblings.filter((other) => other !== own) : [];
      return [
        { ...own, digest, anyOf },
        ...absent.map(({ digest, cause, anyOf }) => {
          return { ...own, kind: "exit" as const, digest: `!${digest}`, cause, anyOf: anyOf.map(negated) };
        }),
      ];
    });
  });
}
