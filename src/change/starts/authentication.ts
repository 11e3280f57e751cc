// Starts at routes that lost a check, whatever its form: a decorator, a base, a dependency, a permission class, a setting.
// A check whose own code lets more callers through is lost too.
import { runs } from "../../graph/directions.ts";
import { AUTHENTICATIONS } from "../../languages/models.ts";
import type { AccessCheck, CodeSymbol, ResolvedEntryPoint } from "../../languages/resolver.ts";
import { wordsOf } from "../../languages/text.ts";
import { preferring, unique } from "../../support/collections.ts";
import { WeakenedChecks } from "../access/weakened-checks.ts";
import { editNear } from "../anchors.ts";
import type { ChangedFile, Comparison } from "../comparison.ts";
import type { ChangedValues } from "../values/changed-values.ts";
import type { Start } from "./start.ts";

export function unauthenticatedStarts(comparison: Comparison, values: ChangedValues): Start[] {
  const routes = comparison.head.registeredEntryPoints(comparison.changedLanguages());
  const weakened = new WeakenedChecks(comparison, values, routes);
  return routes.flatMap((route): Start[] => {
    const { symbol } = route;
    const ways = formerWaysTo(comparison, route);
    if (ways.length === 0) return [];
    const guard = lostGuard(comparison, ways, route);
    const exemption = route.exemptions?.find(
      ({ name }) => !ways.some(({ exemptions }) => exemptions?.some((former) => former.name === name)),
    );
    const places = guard ? [guard, guard.symbol ?? []] : exemption && [comparison.formerPlace(exemption) ?? []];
    const anchor = places ? editNear(comparison, [...places, symbol].flat()) : weakened.anchorAt(route);
    if (!anchor) return [];
    // A method that is a route itself may have kept its checks.
    const others = route.runs?.().filter((callee) => comparison.head.entryPointsAt(callee).length === 0) ?? [];
    return unique([symbol, ...others]).map((opened) => ({ symbol: opened, reason: "guard-changed", anchor }));
  });
}

/** Whether a view's lost decorator was a check that all its routes still have, and nothing else calls the view. */
export function isAppliedElsewhere(comparison: Comparison, view: CodeSymbol, decorator: string): boolean {
  const { head, product, files } = comparison;
  const words = wordsOf(decorator);
  const isKept = (route: ResolvedEntryPoint): boolean => {
    const ways = formerWaysTo(comparison, route);
    const wasCheck = ways.some(({ guards }) => guards.some(({ name }) => words.includes(name)));
    return wasCheck && ways.every((way) => !lostGuard(comparison, [way], route));
  };
  const routes = head.entryPointsAt(view);
  const isCalled = () =>
    head.edgesTo(view).some((edge) => runs(edge) && edge.caller.kind === "function" && product.has(edge.caller));
  // A check's name does not say all that it demands: `require_level(5)`.
  const applied = decorator.replace(/[\s@]/g, "");
  const isIn = ({ head: side }: ChangedFile): boolean =>
    !!side &&
    head.snapshot
      .lines(side.path)
      .some((text, i) => side.diff.isChanged(i + 1) && text.replace(/\s/g, "").includes(applied));
  const isAlike = () => !applied.includes("(") || files.some(isIn);
  return routes.length > 0 && routes.every(isKept) && isAlike() && !isCalled();
}

function formerWaysTo(comparison: Comparison, { symbol, name }: ResolvedEntryPoint): readonly ResolvedEntryPoint[] {
  const former = comparison.formerSelf(symbol);
  return preferring(former ? comparison.base.entryPointsAt(former) : [], (way) => way.name === name);
}

/** If one of the old ways in was as open, nothing is lost. */
function lostGuard(
  comparison: Comparison,
  ways: readonly ResolvedEntryPoint[],
  after: ResolvedEntryPoint,
): AccessCheck | undefined {
  const lost = ways.map((before) => lostSince(comparison, before, after));
  return lost.includes(undefined) ? undefined : lost[0];
}

/** One that gave way to a stricter one is not lost, nor is one that was only renamed. */
function lostSince(
  { files }: Comparison,
  before: ResolvedEntryPoint,
  after: ResolvedEntryPoint,
): AccessCheck | undefined {
  const missingIn = (guards: readonly AccessCheck[]) => (guard: AccessCheck) =>
    !guards.some((other) => keyOf(other) === keyOf(guard));
  const gained = Math.max(-1, ...after.guards.filter(missingIn(before.guards)).map(strengthOf));
  const isGone = ({ symbol, name }: AccessCheck): boolean =>
    files.some(
      ({ base, head }) => base?.path === symbol?.path && symbol && !head?.symbols.some((kept) => kept.name === name),
    );
  return before.guards
    .filter(missingIn(after.guards))
    .find((guard) => strengthOf(guard) > gained || (strengthOf(guard) === gained && !isGone(guard)));
}

/** A library offers one check in several forms: `login_required`, `LoginRequiredMixin`, `LoginRequiredMiddleware`. */
function keyOf({ name, symbol }: AccessCheck): string {
  return symbol || !/^\w+$/.test(name) ? name : name.replace(/_|Mixin$|Middleware$/g, "").toLowerCase();
}

function strengthOf({ authenticates }: AccessCheck): number {
  return AUTHENTICATIONS.indexOf(authenticates);
}
