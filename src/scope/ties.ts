// Ties each changed file to the agent files that it imports or is imported by, on one side of the change.
import { posix } from "node:path";
import { isPythonTest } from "../frameworks/agents/paths.ts";
import type { Walk } from "./imports.ts";
import { enclosingPackage, ROOT } from "./packages.ts";
import type { Side } from "./side.ts";

/** A changed file and an agent file, which may be the same. */
export interface Tie {
  readonly side: Side;
  readonly changed: string;
  readonly agentFile: string;
  /** The shortest chain of imports between the two, from importer to imported. */
  readonly via: readonly string[];
  /** The narrowest scope in which the two can be compared. Undefined when they are too many imports apart. */
  readonly scope: string | undefined;
}

export async function tiesOn(side: Side): Promise<Tie[]> {
  // Without an SDK nothing is an agent file, so no import needs reading.
  if (side.searched.length === 0) return [];
  const ties: Tie[] = [];
  for (const changed of side.changed) ties.push(...(await tiesOf(side, changed)));
  return ties;
}

async function tiesOf(side: Side, changed: string): Promise<Tie[]> {
  const { imports, roles, bounds } = side;
  const agentFilesIn = (walk: Walk) => [...walk].filter(([path]) => roles.roleOf(path));
  const isNear = (via: readonly string[]): boolean => via.length - 1 <= bounds.maxImportHops;
  const ties: Tie[] = [];

  for (const [agentFile, back] of agentFilesIn(await imports.importers(changed))) {
    const via = back.toReversed();
    const reached = isNear(via) ? agentFilesIn(await imports.imported(agentFile, bounds.maxImportHops)) : undefined;
    const scope = reached && scopeOf(side, agentFile, [...via, ...reached.map(([path]) => path)]);
    ties.push({ side, changed, agentFile, via, scope });
  }
  if (isPythonTest(changed) || roles.roleOf(changed)) return ties;

  const near = agentFilesIn(await imports.imported(changed, bounds.maxImportHops));
  // What lies beyond the bound is worth naming only for a file that is tied to nothing else.
  const imported = near.length + ties.length > 0 ? near : agentFilesIn(await imports.imported(changed));
  for (const [agentFile, via] of imported) {
    ties.push({ side, changed, agentFile, via, scope: isNear(via) ? scopeOf(side, agentFile, via) : undefined });
  }
  return ties;
}

/** The package around these files, what the agent file imports, and the folders from which their imports resolve. */
function scopeOf({ code, tree }: Side, agentFile: string, files: readonly string[]): string {
  const members = [...files, ...code.importsOf(agentFile).files].filter((path) => !isPythonTest(path));
  const pathEntries = members.flatMap((path) => code.importsOf(path).pathEntries).map((entry) => entry || ROOT);
  return enclosingPackage([...members.map(posix.dirname), ...pathEntries], tree);
}
