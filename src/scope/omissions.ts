// What a choice of scopes leaves out, each as a limit, so that `compared` is never said of too little.

import { posix } from "node:path";
import type { Limit } from "../contract/limits.ts";
import { isApplicationCode } from "../frameworks/agents/paths.ts";
import type { Change } from "../git/types.ts";
import { isPythonTest } from "../languages/python/conventions.ts";
import { append, uniqueBy } from "../support/collections.ts";
import { folderOf } from "./applications.ts";
import type { Dependency } from "./dependencies.ts";
import { holds } from "./packages.ts";
import type { Application } from "./result.ts";
import type { ScopeSide, Sides } from "./side.ts";

/** Changed submodules, and changed links that could stand for a module or a package. */
export function unfollowedEntries({ files }: Change): Limit[] {
  return files
    .flatMap(({ base, head }) => [base, head].flatMap((entry) => entry ?? []))
    .flatMap(({ path, kind }): Limit[] => {
      if (kind === "file") return [];
      if (kind !== "link") return [{ kind: "submodule", path, message: "This submodule changed, and may hold tools." }];
      const mayBeCode = [".py", ""].includes(posix.extname(path));
      return mayBeCode ? [{ kind: "link", path, message: "This link changed, and links are not followed." }] : [];
    });
}

/** Changed files whose imports and constructions may be unknown. */
export function unreadChanges(side: ScopeSide): Limit[] {
  return side.unreadIn(side.changed.filter((path) => !isPythonTest(path)));
}

/** Changed files that are related to no builder, on either side and under either of their paths. */
export function unrelatedFiles(
  change: Change,
  sides: Sides,
  dependencies: readonly Dependency[],
  hasScope: boolean,
): Limit[] {
  return change.files.flatMap((file): Limit[] => {
    const paths = Object.values(sides).flatMap((side) => {
      const path = file[side.name]?.path;
      // An empty file, such as most `__init__.py`, has nothing that could reach an agent.
      return path && side.changed.includes(path) && !isPythonTest(path) && !isBlank(side, path) ? path : [];
    });
    const path = paths.at(-1);
    const own = dependencies.filter(({ side, changed }) => changed === file[side.name]?.path);
    const near = own.filter(({ scope }) => scope !== undefined);
    if (path === undefined || near.some(({ side, agentFile }) => side.roles.isBuilder(agentFile))) return [];
    const [dependency] = [...near, ...own];
    if (dependency && dependency.scope === undefined) return [looseDependency(dependency, path, dependency.agentFile)];
    const message = dependency
      ? `This changed file is related only to ${dependency.agentFile}, which changes an agent but builds none.`
      : "This changed file neither imports an agent file nor is imported by one.";
    return dependency || hasScope ? [{ kind: "unrelated-file", path, message }] : [];
  });
}

/** Agent files that are related to the change but lie in no scope. */
export function outsideAgents(dependencies: readonly Dependency[], applications: readonly Application[]): Limit[] {
  const outside = dependencies.filter((dependency) => isOutside(dependency, applications));
  return uniqueBy(outside, ({ agentFile }) => agentFile).map((dependency): Limit => {
    const { agentFile: path, changed, scope } = dependency;
    if (scope === undefined) return looseDependency(dependency, path, `the changed ${changed}`);
    const message = `This agent file is related to the changed ${changed}, but lies in no scope. Compare it with --scope.`;
    return { kind: "outside-agent", path, message };
  });
}

export function isOutside({ side, agentFile }: Dependency, applications: readonly Application[]): boolean {
  return !applications.some((application) => holds(folderOf(application, side.name), agentFile));
}

/** Modules that are no agent files, but could hand changed code to a builder where no comparison would see it. */
export function consumers(side: ScopeSide, applications: readonly Application[]): Limit[] {
  const { imports, roles, bounds } = side;
  if (side.searched.length === 0) return [];
  const importedChanges = new Map<string, string[]>();
  for (const changed of side.changed.filter((path) => !isPythonTest(path))) {
    for (const [path, { length }] of imports.importers(changed, "named")) {
      if (length - 1 <= bounds.maxImportHops) append(importedChanges, path, changed);
    }
  }
  const limits: Limit[] = [];
  for (const [path, changes] of importedChanges) {
    if (!isApplicationCode(path) || roles.roleOf(path)) continue;
    // Nearly all code passes arguments to other modules. With no scope, that alone is no reason to doubt "no agent".
    const mayFeed =
      applications.length > 0 &&
      changes.some((changed) => changed !== path) &&
      (roles.wires(path) || roles.feedsImports(path));
    if (!mayFeed && !roles.makesAgents(path)) continue;
    const reached = [...imports.imported(path, bounds.maxImportHops).keys()];
    const builders = reached.filter((one) => roles.isBuilder(one) && (roles.wires(path) || roles.buildsOnRequest(one)));
    const isCompared = applications.some((application) =>
      [path, ...changes, ...builders].every((one) => holds(folderOf(application, side.name), one)),
    );
    if (builders.length === 0 || isCompared) continue;
    const message = `This module could hand code from the changed ${changes[0]} to an agent of ${builders[0]}.`;
    limits.push({ kind: "consumer", path, message });
  }
  return limits;
}

function looseDependency({ via, side: { bounds } }: Dependency, path: string, other: string): Limit {
  const hops = via.length - 1;
  if (hops <= bounds.maxImportHops) {
    const message = `Whether imports relate this file to ${other} depends on Python's search path. Pass --scope to compare it.`;
    return { kind: "unrelated-file", path, message };
  }
  const distance = `This file is ${hops} imports away from ${other}, beyond the bound of ${bounds.maxImportHops}.`;
  return { kind: "max-hops", path, message: `${distance} Raise --max-import-hops to relate them.` };
}

function isBlank({ code }: ScopeSide, path: string): boolean {
  const file = code.sources.file(path);
  const unit = file?.symbols.length === 1 && file.unparsed.length === 0 ? code.unit(path) : undefined;
  return unit !== undefined && code.sitesIn(unit).length === 0;
}
