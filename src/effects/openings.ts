// Sorts the starts of a change by what each really does, compared with the base.
import type { Analysis } from "../change/analysis.ts";
import type { Start } from "../change/starts/start.ts";
import { conventionsOf } from "../languages/registry.ts";
import type { Edge, ResolvedEntryPoint } from "../languages/resolver.ts";
import { covering, spanOf } from "../languages/spans.ts";
import type { Weakening } from "./guards.ts";
import type { Alteration, Sameness } from "./sameness.ts";

/** A start in the product that the base did not have in that form. */
export interface Opening extends Start {
  /** What it does for all that is close. An old call with other arguments does nothing but bring its values. */
  readonly effect?: "opened" | "called" | "unknown";
  /** The guard that it lost. */
  readonly weakening?: Weakening;
  /** Its function made such a call already, so it tells against the callee alone. */
  readonly isRepeated?: boolean;
}

export interface SortedStarts {
  readonly openings: readonly Opening[];
  /** Those in tests, examples and benchmarks. */
  readonly ofTests: readonly Start[];
}

export interface Knowledge {
  readonly analysis: Analysis;
  readonly sameness: Sameness;
}

export function sortStarts(knowledge: Knowledge, starts: readonly Start[]): SortedStarts {
  const { product } = knowledge.analysis.comparison;
  const isOfProduct = ({ edge, symbol, anchor }: Start): boolean =>
    product.has(edge?.caller ?? symbol) && product.hasFile(anchor.path);
  return {
    openings: starts.filter(isOfProduct).flatMap((start) => openingOf(knowledge, start) ?? []),
    ofTests: starts.filter((start) => !isOfProduct(start)),
  };
}

function openingOf(knowledge: Knowledge, start: Start): Opening | undefined {
  const { sameness, analysis } = knowledge;
  const { reason, edge, symbol } = start;
  if (reason === "unclear") return start.isCosmetic ? undefined : { ...start, effect: "unknown" };
  if (!edge || reason === "exposed" || reason === "value-changed") return { ...start, effect: "opened" };
  // A module's top level runs once, however many import it.
  if (edge.kind === "import" && analysis.usage.hadCaller(symbol)) return undefined;
  if (reason === "guard-changed") {
    const weakening = sameness.weakeningAt(edge.caller, edge.line, symbol.name);
    return openingBy(knowledge, start, { altered: new Set(), weakening });
  }
  if (reason === "rebound" && (wasBound(knowledge, edge) || isOnlyTyped(knowledge, start, edge))) return undefined;
  if (edge.kind === "registration" && isServedAsBefore(knowledge, edge)) return undefined;
  const difference = reason === "rebound" ? undefined : sameness.ofCall(edge);
  // Guards are known by line, so a rewrapped `} else if (a && f())` seems to leave the branch that ended there.
  const isRewrapped =
    start.isCosmetic && difference?.weakening?.isOfBranches && analysis.comparison.formerSelf(edge.caller);
  if (difference) return openingBy(knowledge, start, isRewrapped ? { altered: difference.altered } : difference);
  return start.isCosmetic ? undefined : { ...start, effect: "called", isRepeated: wasCalling(knowledge, edge) };
}

function openingBy(knowledge: Knowledge, start: Start, { altered, weakening }: Alteration): Opening | undefined {
  if (!weakening) return altered.size > 0 ? start : undefined;
  // `if (label) translate("close")` did not keep anything from code that everyone calls in the same way.
  const { edge, symbol } = start;
  const isIncidental =
    weakening.isIncidental ||
    (edge && passesOnlyLiterals(knowledge, edge) && knowledge.analysis.usage.isInWideUse(symbol, edge));
  return { ...start, weakening, effect: isIncidental ? undefined : "opened" };
}

function passesOnlyLiterals({ analysis: { sources } }: Knowledge, edge: Edge): boolean {
  const tokens = sources.head.argumentsOf(edge)?.flatMap((passed) => [...passed.values()].flat()) ?? [];
  return tokens.length > 0 && tokens.every((token) => /^["'\d]/.test(token));
}

function wasCalling({ analysis: { ancestry } }: Knowledge, edge: Edge): boolean {
  const isSureCall = ({ caller, callee, confidence }: Edge): boolean =>
    caller.kind === "function" && callee.kind === "function" && confidence !== "guess";
  return ancestry.formerCallsLike(edge).same.some(isSureCall);
}

/** The call's target is new only in that it was moved or renamed. */
function wasBound({ analysis: { comparison, ancestry } }: Knowledge, edge: Edge): boolean {
  return ancestry.formerCallsLike(edge).same.some(({ callee }) => callee !== comparison.formerSelf(edge.callee));
}

/** A call that had no known target gets one from an annotation, which changes no run: `it: Box` for `it: any`. */
function isOnlyTyped({ analysis, sameness }: Knowledge, { anchor: { path, line } }: Start, edge: Edge): boolean {
  const { comparison, ancestry, code } = analysis;
  const isAdded = comparison.firstAdded(path, spanOf(line)) !== undefined;
  if (!isAdded || !conventionsOf(path).withoutTypes || ancestry.formerCallsLike(edge).namesakes.length > 0)
    return false;
  const headed = covering(comparison.head.symbolsIn(path), line).find((symbol) => symbol.line === line);
  const isHead =
    headed?.kind === "function" && headed.endLine > line && comparison.formerSelf(headed)?.name === headed.name;
  return isHead ? sameness.isDeclaredAlike(headed) : code.lines(path)[line - 1]?.trim() === "";
}

/** Only a route's path or middleware was edited, or its mount was moved. A guard that it lost is a start of its own. */
function isServedAsBefore(
  { analysis: { comparison, ancestry } }: Knowledge,
  { caller, callee: handler, confidence }: Edge,
): boolean {
  const [former, registrar] = [ancestry.formerOf(handler), ancestry.formerOf(caller)];
  // A mount is no exact edge. It stands for an old one, or for a registration that the change deleted.
  const isPredecessor = (old: Edge): boolean =>
    (old.caller === registrar && (confidence === "exact" || old.confidence === confidence)) ||
    (confidence !== "exact" &&
      old.kind === "registration" &&
      ancestry.fileOf("base", old.path)?.diff.isChanged(old.line) === true);
  if (!former || !comparison.base.edgesTo(former).some(isPredecessor)) return false;
  const methodsOf = (ways: readonly ResolvedEntryPoint[]): string =>
    ways
      .map(({ kind, name }) => (kind === "route" ? name.split(" ")[0] : name))
      .sort()
      .join();
  const before = comparison.base.entryPointsAt(former);
  return before.length > 0 && methodsOf(before) === methodsOf(comparison.head.entryPointsAt(handler));
}
