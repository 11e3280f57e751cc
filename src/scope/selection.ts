// Chooses the applications to compare: those that the change touches, or the one that the user names.

import { posix } from "node:path";
import type { Comparison } from "../change/comparison.ts";
import { answer, type Limit } from "../contract/limits.ts";
import type { Change } from "../git/types.ts";
import { listed } from "../support/abridge.ts";
import { uniqueBy } from "../support/collections.ts";
import { DiffreachError } from "../support/errors.ts";
import { applicationsOf, folderOf } from "./applications.ts";
import { type ScopeBounds, scopeBoundsOf } from "./bounds.ts";
import { type Dependency, dependenciesOn } from "./dependencies.ts";
import { consumers, isOutside, outsideAgents, unfollowedEntries, unreadChanges, unrelatedFiles } from "./omissions.ts";
import { existsIn, holds } from "./packages.ts";
import type { Application, Relation, ScopeSelection } from "./result.ts";
import { type Sides, sidesOf } from "./side.ts";

export interface Selected {
  readonly selection: ScopeSelection;
  readonly applications: readonly Application[];
}

/** For a job that has the change open already, and compares nothing. */
export function selectScopes(comparison: Comparison, bounds: Partial<ScopeBounds>): ScopeSelection {
  const { change } = comparison;
  return deriveScopes(change, sidesOf(change, comparison, scopeBoundsOf(bounds))).selection;
}

export function deriveScopes(change: Change, sides: Sides): Selected {
  const { base, head } = sides;
  const dependencies = [...dependenciesOn(head), ...dependenciesOn(base)];
  const applications = applicationsOf(change, dependencies);
  const feeding = [...consumers(head, applications), ...consumers(base, applications)];
  const limits = [
    ...unfollowedEntries(change),
    ...[base, head].flatMap((side) => [...unreadChanges(side), ...side.limits()]),
    ...unrelatedFiles(change, sides, dependencies, applications.length > 0),
    ...outsideAgents(dependencies, applications),
    ...uniqueBy(feeding, ({ path }) => path),
  ];
  const changedFiles = changedFilesOf(sides);
  const relations = applications.map((application) => relationOf(application, dependencies, applications));
  const scopes = applications.map(({ scope }) => scope);
  const reason = reasonFor(relations, changedFiles, limits);
  return {
    applications,
    selection: { mode: "derived", scopes, reason, changedFiles, relations, limits: answer(limits).limits },
  };
}

/** The folders are named from `subfolder` or from the root. */
export function explicitScope(
  change: Change,
  sides: Sides,
  subfolder: string,
  name: string,
  baseName?: string,
): Selected {
  const find = (wanted: string): string => {
    const folders = [subfolder, ""].map((start) => posix.join(start, wanted.replaceAll("\\", "/"), "."));
    const found = folders.find((folder) => existsIn(change.head, folder) || existsIn(change.base, folder));
    if (found !== undefined) return found;
    throw new DiffreachError(
      `${wanted} is no folder on either side of the change`,
      "Give a folder relative to the current one or to the repository root, or leave out --scope to derive it.",
    );
  };
  const application = { scope: find(name), baseScope: find(baseName ?? name) };
  const isInside = ({ path }: Limit): boolean =>
    path === undefined || holds(application.scope, path) || holds(application.baseScope, path);
  const { base, head } = sides;
  const inFiles = [...unfollowedEntries(change), ...unreadChanges(base), ...unreadChanges(head)].filter(isInside);
  return {
    applications: [application],
    selection: {
      mode: "explicit",
      scopes: [application.scope],
      reason: "The scope was given.",
      changedFiles: changedFilesOf(sides),
      relations: [],
      limits: answer([...inFiles, ...base.limits(), ...head.limits()]).limits,
    },
  };
}

function relationOf(
  application: Application,
  dependencies: readonly Dependency[],
  all: readonly Application[],
): Relation {
  const near = dependencies.filter(({ scope }) => scope !== undefined);
  const inside = near.filter(({ side, agentFile }) => holds(folderOf(application, side.name), agentFile));
  const changed = sorted(inside.map((dependency) => dependency.changed));
  const outside = near.filter((dependency) => changed.includes(dependency.changed) && isOutside(dependency, all));
  return {
    ...application,
    changed,
    agentFiles: sorted(inside.map(({ agentFile }) => agentFile)),
    via: inside.find((dependency) => dependency.changed === changed[0])?.via ?? [],
    outside: sorted(outside.map(({ agentFile }) => agentFile)),
  };
}

function reasonFor(relations: readonly Relation[], changedFiles: readonly string[], limits: readonly Limit[]): string {
  const [first, second] = relations;
  if (second) return `The change touches ${relations.length} independent applications.`;
  if (first && first.baseScope !== first.scope) return `The application moved from ${first.baseScope}.`;
  if (first) return "It is the outermost package that holds the change, its agents and what they import.";
  if (changedFiles.length === 0) return "The change touches no Python file.";
  const caveat = limits.length > 0 ? ", as far as the limits let it be seen" : "";
  return `No OpenAI Agents SDK or Google ADK agent is related to ${listed(changedFiles)}${caveat}.`;
}

function changedFilesOf({ base, head }: Sides): string[] {
  return sorted([...base.changed, ...head.changed]);
}

function sorted(paths: readonly string[]): string[] {
  return [...new Set(paths)].sort();
}
