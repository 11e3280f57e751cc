// Folders as scopes. The root is `.`.
import { posix } from "node:path";
import type { Tree } from "../git/types.ts";

export const ROOT = ".";

export function holds(scope: string, path: string): boolean {
  return scope === ROOT || path === scope || path.startsWith(`${scope}/`);
}

/** The deepest folder that holds all of these or, if that is a package, the outermost package around it. */
export function enclosingPackage(folders: readonly string[], ...trees: Tree[]): string {
  const isPackage = (folder: string): boolean =>
    trees.some(({ entries }) => entries.has(posix.join(folder, "__init__.py")));
  let scope = folders[0] ?? ROOT;
  while (!folders.every((folder) => holds(scope, folder))) scope = posix.dirname(scope);
  // The root is no package, whatever it holds: it has no name to be imported by.
  while (posix.dirname(scope) !== ROOT && isPackage(scope) && isPackage(posix.dirname(scope)))
    scope = posix.dirname(scope);
  return scope;
}

/** Those that lie in no other, in order. */
export function outermost(scopes: readonly string[]): string[] {
  const distinct = [...new Set(scopes)].sort();
  return distinct.filter((scope) => !distinct.some((other) => other !== scope && holds(other, scope)));
}

/** Those that hold no other, in order. */
export function innermost(scopes: readonly string[]): string[] {
  const distinct = [...new Set(scopes)].sort();
  return distinct.filter((scope) => !distinct.some((other) => other !== scope && holds(scope, other)));
}

export function existsIn(tree: Tree, scope: string): boolean {
  return scope === ROOT || [...tree.entries.keys()].some((path) => path.startsWith(`${scope}/`));
}
