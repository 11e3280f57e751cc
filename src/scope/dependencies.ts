// Relates each changed file to the agent files that it imports or is imported by, on one side of the change.
import { posix } from "node:path";
import { isPythonTest } from "../languages/python/conventions.ts";
import type { ImportPaths } from "./imports.ts";
import { enclosingPackage } from "./packages.ts";
import type { ScopeSide } from "./side.ts";

/** A changed file and an agent file, which may be the same. */
export interface Dependency {
  readonly side: ScopeSide;
  readonly changed: string;
  readonly agentFile: string;
  /** The shortest chain of imports between the two, from importer to imported. */
  readonly via: readonly string[];
  /** The narrowest scope in which the two can be compared. Undefined when the chain is too long, or needs a guess. */
  readonly scope: string | undefined;
}

export function dependenciesOn(side: ScopeSide): Dependency[] {
  // Without an SDK nothing is an agent file, so no import needs reading.
  return side.searched.length === 0 ? [] : side.changed.flatMap((changed) => dependenciesOf(side, changed));
}

function dependenciesOf(side: ScopeSide, changed: string): Dependency[] {
  const { imports, roles, bounds } = side;
  const agentFilesIn = (walk: ImportPaths) => [...walk].filter(([path]) => roles.roleOf(path));
  const mayUseAgents = !isPythonTest(changed) && !roles.roleOf(changed);
  const dependencies: Dependency[] = [];
  const add = (agentFile: string, via: readonly string[], members?: readonly string[]): void => {
    dependencies.push({ side, changed, agentFile, via, scope: members && scopeOf(side, agentFile, members) });
  };

  for (const [agentFile, back] of agentFilesIn(imports.importers(changed))) {
    const via = back.toReversed();
    if (agentFile === changed) add(agentFile, via, via);
    else if (via.length - 1 > bounds.maxImportHops) add(agentFile, via);
    else {
      const reached = agentFilesIn(imports.imported(agentFile, bounds.maxImportHops));
      add(agentFile, via, [...via, ...reached.map(([path]) => path)]);
    }
  }
  const used = mayUseAgents ? agentFilesIn(imports.imported(changed, bounds.maxImportHops)) : [];
  for (const [agentFile, via] of used) add(agentFile, via, via);
  if (dependencies.length > 0) return dependencies;

  // For a file that is related to nothing, a distant or doubtful import is worth naming.
  for (const [agentFile, back] of agentFilesIn(imports.importers(changed, "possible")))
    add(agentFile, back.toReversed());
  const far = mayUseAgents ? agentFilesIn(imports.imported(changed, Number.POSITIVE_INFINITY, "possible")) : [];
  for (const [agentFile, via] of far) add(agentFile, via);
  return dependencies;
}

/** The package around these files, what the agent file imports, and the folders from which their imports resolve. */
function scopeOf({ imports, tree }: ScopeSide, agentFile: string, files: readonly string[]): string {
  const members = [...files, ...imports.importsOf(agentFile).run].filter((path) => !isPythonTest(path));
  const pathEntries = members.flatMap((path) => imports.importsOf(path).pathEntries);
  return enclosingPackage([...members.map(posix.dirname), ...pathEntries], tree);
}
