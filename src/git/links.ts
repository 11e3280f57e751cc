// Follows symbolic links within one tree. A link that leaves it, dangles or loops leads nowhere.

import { posix } from "node:path";
import { groupBy } from "../support/collections.ts";
import type { Tree } from "./types.ts";

/** As on Linux. */
const MAX_LINKS_FOLLOWED = 40;

/** See `Tree.links`. `targets` has each link's text. */
export function resolveLinks(paths: Iterable<string>, targets: ReadonlyMap<string, string>): Map<string, string> {
  const existing = withFolders(paths);
  const links = new Map<string, string>();
  for (const link of targets.keys()) {
    const real = walk(link, (path) => targets.get(path));
    if (real !== undefined && existing.has(real)) links.set(link, real);
  }
  return links;
}

/** A path without the links in it. It need not exist. */
export function realPath(links: ReadonlyMap<string, string>, path: string): string {
  return path.split("/").reduce((folder, name) => {
    const inner = folder ? `${folder}/${name}` : name;
    return links.get(inner) ?? inner;
  }, "");
}

/**
 * The other paths of these files, each with the real one. A path goes through at most one link to a folder, since such
 * a link may point at a folder above itself.
 */
export function aliasesOf(tree: Tree, files: readonly string[]): Map<string, string> {
  const links = [...tree.links()];
  if (links.length === 0) return new Map();
  const real = new Map(files.map((path) => [path, path]));
  const aliases = new Map(links.filter(([, target]) => real.has(target)));
  const byTarget = groupBy(links, ([, target]) => target);

  for (const [path, file] of [...real, ...aliases]) {
    for (let folder = path; folder !== ""; ) {
      folder = parentOf(folder);
      for (const [link] of byTarget.get(folder) ?? []) aliases.set(posix.join(link, path.slice(folder.length)), file);
    }
  }
  return aliases;
}

/** The links through which these aliases lead, with their targets. */
export function linksBehind(tree: Tree, aliases: ReadonlyMap<string, string>): [link: string, target: string][] {
  if (aliases.size === 0) return [];
  const paths = withFolders(aliases.keys());
  return [...tree.links()].filter(([link]) => paths.has(link));
}

function withFolders(paths: Iterable<string>): Set<string> {
  const all = new Set([""]);
  for (const path of paths) {
    for (let part = path; !all.has(part); part = parentOf(part)) all.add(part);
  }
  return all;
}

/** Segment by segment, because `..` after a link leaves the link's target and not its folder. */
function walk(path: string, targetOf: (path: string) => string | undefined): string | undefined {
  const pending = path.split("/").reverse();
  const reached: string[] = [];
  let followed = 0;
  for (let name = pending.pop(); name !== undefined; name = pending.pop()) {
    if (name === "" || name === ".") continue;
    if (name === "..") {
      if (reached.pop() === undefined) return undefined;
      continue;
    }
    const target = targetOf([...reached, name].join("/"));
    if (target === undefined) reached.push(name);
    else if (target.startsWith("/") || ++followed > MAX_LINKS_FOLLOWED) return undefined;
    else pending.push(...target.split("/").reverse());
  }
  return reached.join("/");
}

function parentOf(path: string): string {
  return path.slice(0, Math.max(path.lastIndexOf("/"), 0));
}
