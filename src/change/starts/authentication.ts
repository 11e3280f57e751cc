// Starts at routes that lost a check, whatever its form: a decorator, a base, a dependency, a permission class, a setting.
// A check whose own code lets more callers through is lost too.
import { AUTHENTICATIONS } from "../../languages/models.ts";
import { conventionsOf } from "../../languages/registry.ts";
import type { AccessCheck, CodeSymbol, ResolvedEntryPoint } from "../../languages/resolver.ts";
import { covers } from "../../languages/spans.ts";
import { lazy, preferring } from "../../support/collections.ts";
import type { Source } from "../../values/arrival.ts";
import { editNear } from "../anchors.ts";
import type { Comparison } from "../comparison.ts";
import type { ChangedValues } from "../values/changed-values.ts";
import type { Start } from "./start.ts";

export function unauthenticatedStarts(comparison: Comparison, values: ChangedValues): Start[] {
  const { base, head } = comparison;
  const languages = comparison.changedLanguages();
  if (!base.registeredEntryPoints(languages).some(({ guards }) => guards.length > 0)) return [];
  const results = lazy(() => changedResults(values));
  const weakeningOf = (guard: AccessCheck) =>
    isInChangedFile(comparison, guard) ? results().find((result) => weakens(result, guard))?.source.anchor : undefined;
  return head.registeredEntryPoints(languages).flatMap((entry): Start[] => {
    const former = comparison.formerSelf(entry.symbol);
    const ways = preferring(former ? base.entryPointsAt(former) : [], ({ name }) => name === entry.name);
    const lost = ways.map((before) => lostGuard(comparison, before, entry));
    // If one of the old ways in was as open, nothing is lost.
    const [guard] = lost.includes(undefined) ? [] : lost;
    const anchor = guard
      ? editNear(comparison, [guard, guard.symbol ?? [], entry.symbol].flat())
      : former && entry.guards.map(weakeningOf).find(Boolean);
    return anchor ? [{ symbol: entry.symbol, reason: "guard-changed", anchor }] : [];
  });
}

interface ChangedResult {
  readonly source: Source;
  readonly owner: CodeSymbol;
}

function changedResults(values: ChangedValues): ChangedResult[] {
  const results = [...values.arrivals()].filter(({ value, distance }) => value.kind === "result" && distance === 0);
  return results.map(({ value, source }) => ({ source, owner: values.flows.files.ownerOf(value) }));
}

function isInChangedFile(comparison: Comparison, { symbol, predicates = [] }: AccessCheck): boolean {
  return [symbol ?? [], predicates].flat().some(({ path }) => comparison.fileAt(path));
}

/** A check that raises returns after fewer tests, or a predicate has a new answer that is not a plain refusal. */
function weakens({ source, owner }: ChangedResult, { symbol, predicates = [] }: AccessCheck): boolean {
  const [answer] = source.value.kind === "result" ? source.value.from : [];
  const { falsy } = conventionsOf(owner.path).lexicon.literals;
  if (predicates.includes(owner)) return !(answer?.kind === "literal" && falsy.test(answer.name));
  const isMethod = symbol?.kind === "class" && symbol.path === owner.path && covers(symbol, owner.line);
  return source.hasLostTest === true && (owner === symbol || isMethod);
}

/** One that gave way to a stricter one is not lost, nor is one that was only renamed. */
function lostGuard(
  { files }: Comparison,
  before: ResolvedEntryPoint,
  after: ResolvedEntryPoint,
): AccessCheck | undefined {
  const missingIn = (guards: readonly AccessCheck[]) => (guard: AccessCheck) =>
    !guards.some(({ name }) => name === guard.name);
  const gained = Math.max(-1, ...after.guards.filter(missingIn(before.guards)).map(strengthOf));
  const isGone = ({ symbol, name }: AccessCheck): boolean =>
    files.some(
      ({ base, head }) => base?.path === symbol?.path && symbol && !head?.symbols.some((kept) => kept.name === name),
    );
  return before.guards
    .filter(missingIn(after.guards))
    .find((guard) => strengthOf(guard) > gained || (strengthOf(guard) === gained && !isGone(guard)));
}

function strengthOf({ authenticates }: AccessCheck): number {
  return AUTHENTICATIONS.indexOf(authenticates);
}
