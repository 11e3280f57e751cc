// From the dependencies on both sides to the applications that are compared.
import { posix } from "node:path";
import type { Change } from "../git/types.ts";
import { compareText, groupBy, uniqueBy } from "../support/collections.ts";
import type { Dependency } from "./dependencies.ts";
import { enclosingPackage, existsIn, holds, innermost, outermost, ROOT } from "./packages.ts";
import type { Application } from "./result.ts";
import type { SideName } from "./side.ts";

/** In the order of their scopes at head. */
export function applicationsOf(change: Change, dependencies: readonly Dependency[]): Application[] {
  const byFile = groupBy(dependencies, ({ side, changed }) => `${side.name} ${changed}`);
  const derived = outermost([...byFile.values()].flatMap(scopesOfFile));
  const moves = movesIn(change).filter((ends) => ends.some((end) => derived.some((scope) => holds(scope, end))));
  const around = moves.map((ends) => enclosingPackage(ends.map(posix.dirname), change.base, change.head));
  const scopes = outermost([...derived, ...around.filter((scope) => scope !== ROOT)]);

  const relocations = moves.flatMap((ends): Application[] => {
    const [baseScope, scope] = ends.map((end) => scopes.find((candidate) => holds(candidate, end)));
    if (baseScope === undefined || scope === undefined) return [];
    return existsIn(change.head, baseScope) || existsIn(change.base, scope) ? [] : [{ scope, baseScope }];
  });
  // Of the parts into which an application was split, or from which it was joined, only one can be its successor.
  const oneToOne = uniqueBy(
    uniqueBy(relocations, ({ scope }) => scope),
    ({ baseScope }) => baseScope,
  );
  const unmoved = scopes.filter((one) => !oneToOne.some(({ scope, baseScope }) => one === scope || one === baseScope));
  return [...oneToOne, ...unmoved.map((scope) => ({ scope, baseScope: scope }))].sort((a, b) =>
    compareText(a.scope, b.scope),
  );
}

export function folderOf({ scope, baseScope }: Application, side: SideName): string {
  return side === "base" ? baseScope : scope;
}

/** A file that several applications share does not make the whole repository one application. */
function scopesOfFile(dependencies: readonly Dependency[]): string[] {
  const scopes = dependencies.flatMap(({ scope }) => scope ?? []);
  const [dependency] = dependencies;
  if (!dependency || scopes.length === 0) return [];
  const common = enclosingPackage(scopes, dependency.side.tree);
  return common === ROOT ? innermost(scopes) : [common];
}

/** The old and new paths of the Python files that were renamed. */
function movesIn({ files }: Change): string[][] {
  return files
    .map(({ base, head }) => [base?.path ?? "", head?.path ?? ""])
    .filter((ends) => ends[0] !== ends[1] && ends.every((end) => end.endsWith(".py")));
}
