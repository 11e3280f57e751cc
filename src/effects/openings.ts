// Sorts the starts of a change by what each really does, compared with the base.
import type { Analysis } from "../change/analysis.ts";
import type { Start } from "../change/starts/start.ts";
import type { CodeSymbol, Edge } from "../languages/resolver.ts";
import type { Ancestry } from "./ancestry.ts";
import type { Weakening } from "./guards.ts";
import type { Product } from "./product.ts";
import type { Difference, Sameness } from "./sameness.ts";
import { ANY_PARAMETER, RECEIVER, type Source } from "./source.ts";
import type { Usage } from "./usage.ts";
import { NO_VALUES, parametersGiven, type Values } from "./values.ts";

/** A start in the product that the base did not have in that form. */
export interface Opening extends Start {
  /** What it does for all that is close. An old call with other arguments does nothing but bring its values. */
  readonly effect?: "opened" | "called" | "unknown";
  readonly values: Values;
  /** The guard that it lost, if that is what opened it. */
  readonly weakening?: Weakening;
}

export interface SortedStarts {
  readonly openings: readonly Opening[];
  /** Those in tests, examples and benchmarks. */
  readonly ofTests: readonly Start[];
}

export interface Knowledge {
  readonly analysis: Analysis;
  readonly ancestry: Ancestry;
  readonly sameness: Sameness;
  readonly product: Product;
  readonly usage: Usage;
  /** Of the head. */
  readonly source: Source;
}

export function sortStarts(knowledge: Knowledge, starts: readonly Start[]): SortedStarts {
  const isOfProduct = ({ edge, symbol, anchor }: Start): boolean =>
    knowledge.product.has(edge?.caller ?? symbol) && knowledge.product.hasFile(anchor.path);
  return {
    openings: starts.filter(isOfProduct).flatMap((start) => openingOf(knowledge, start) ?? []),
    ofTests: starts.filter((start) => !isOfProduct(start)),
  };
}

function openingOf(knowledge: Knowledge, start: Start): Opening | undefined {
  const { sameness, usage } = knowledge;
  const { reason, edge, symbol } = start;
  if (reason === "unclear") return start.isCosmetic ? undefined : { ...start, effect: "unknown", values: NO_VALUES };
  if (!edge || reason === "exposed") return { ...start, effect: "opened", values: NO_VALUES };
  // A module's top level runs once, however many import it.
  if (edge.kind === "import" && usage.hadCaller(symbol)) return undefined;
  if (reason === "guard-changed") {
    const weakening = sameness.weakeningAt(edge.caller, edge.line, symbol.name);
    return openingBy(knowledge, start, { altered: NO_VALUES, weakening });
  }
  if (reason === "rebound" && wasBound(knowledge, edge)) return undefined;
  const difference = reason === "rebound" ? undefined : sameness.ofCall(edge);
  if (difference) return openingBy(knowledge, start, difference);
  return start.isCosmetic ? undefined : { ...start, effect: "called", values: suppliedBy(knowledge.source, edge) };
}

function openingBy({ source }: Knowledge, start: Start, { altered, weakening }: Difference): Opening | undefined {
  if (!weakening || !start.edge) return altered.size > 0 ? { ...start, values: altered } : undefined;
  const unchecked = parametersGiven(source, start.edge, weakening.checked);
  const values = new Set([...altered, ...unchecked]);
  return weakening.isIncidental ? { ...start, values } : { ...start, effect: "opened", values, weakening };
}

/** The call's target is new only in that it was moved or renamed. */
function wasBound({ analysis: { comparison }, ancestry }: Knowledge, { caller, callee }: Edge): boolean {
  const [former, target]: (CodeSymbol | undefined)[] = [ancestry.formerOf(caller), ancestry.formerOf(callee)];
  if (!former || target === comparison.formerSelf(callee)) return false;
  return comparison.base.edgesFrom(former).some((edge) => edge.callee === target);
}

function suppliedBy(source: Source, edge: Edge): Values {
  const calls = source.argumentsOf(edge);
  const parameters = calls ? calls.flatMap((call) => [...call.keys()]) : [ANY_PARAMETER];
  return new Set(parameters.filter((parameter) => parameter !== RECEIVER));
}
