// Takes a snapshot of a commit as it would be with a patch applied. Git applies it to an index in a sandbox.

import { DiffreachError } from "../support/errors.ts";
import { entryOf, isSubmodule, modeOf } from "./object-format.ts";
import { type ObjectStore, readBlobs } from "./objects.ts";
import { type Patch, REMAKE, readPatch } from "./patch-file.ts";
import { encodePath, splitRecords } from "./paths.ts";
import type { Git } from "./process.ts";
import { Sandbox } from "./sandbox.ts";
import { outsideSubmodules } from "./submodules.ts";
import { GitTree, type UnstoredBlob } from "./tree.ts";
import type { TreeEntry } from "./types.ts";

export function patchedTree(objects: ObjectStore, base: GitTree, file: string): GitTree {
  const patch = readPatch(file);
  const all = [...base.entries.values()];
  if (patch.content.length === 0) return new GitTree(objects, all, new Map());

  // This sandbox borrows nothing: when git stores an object that a lender has, it touches the lender's copy.
  return Sandbox.use(objects.format, [], (sandbox) => {
    const own = outsideSubmodules(all, all).map((entry) => entryOf(modeOf(entry), entry.oid, entry.path));
    const touched = touchedPaths(sandbox.git, patch);
    const hasTouchedContent = (entry: TreeEntry) => touched.has(entry.path) && !isSubmodule(entry);
    for (const content of base.read(own.filter(hasTouchedContent))) sandbox.writeObject("blob", content);

    const patched = applyPatch(sandbox.git, patch, own, base.id).filter((entry) => touched.has(entry.path));
    const entries = [...own.filter((entry) => !touched.has(entry.path)), ...patched];
    const unstored = takeBlobs(sandbox.git, patched.filter(hasTouchedContent));
    return new GitTree(objects, objects.withSubmodules(entries), unstored);
  });
}

/** Git lists a renamed or copied file under its new name only; reversing the patch gives the old one. */
function touchedPaths(git: Git, { name, content, options }: Patch): Set<string> {
  const records = [[], ["--reverse"]].flatMap((direction) => {
    const { status, output, complaint } = git.attempt(["apply", "--numstat", "-z", ...options, ...direction], content);
    if (status !== 0) throw new DiffreachError(`${name} is not a valid patch: ${complaint}`, `Mend it, or ${REMAKE}.`);
    return splitRecords(output);
  });
  return new Set(records.map((record) => record.replace(/^\S+\t\S+\t/, "")));
}

function applyPatch(git: Git, patch: Patch, entries: readonly TreeEntry[], commit: string): TreeEntry[] {
  const listing = entries.map((entry) => encodePath(`${modeOf(entry)} ${entry.oid}\t${entry.path}\0`));
  git.run(["update-index", "-z", "--index-info"], Buffer.concat(listing));
  const apply = (...more: string[]) => git.attempt(["apply", "--cached", ...patch.options, ...more], patch.content);
  const { status, complaint } = apply();
  // Saving a patch can add or drop the carriage returns of the lines that it quotes.
  if (status !== 0 && apply("--ignore-whitespace").status !== 0) {
    throw new DiffreachError(
      `the patch ${patch.name} does not apply to ${commit.slice(0, 12)}: ${complaint}`,
      `Pass --base the commit that it was made from, or ${REMAKE}.`,
    );
  }
  return splitRecords(git.run(["ls-files", "-z", "--stage"])).map((record) => {
    const [mode = "", oid = ""] = record.split(" ", 2);
    return entryOf(mode, oid, record.slice(record.indexOf("\t") + 1));
  });
}

/** Brings content out of the sandbox, which is about to be removed. */
function takeBlobs(git: Git, entries: readonly TreeEntry[]): Map<string, UnstoredBlob> {
  const contents = readBlobs(git, entries);
  return new Map(
    contents.map((content, index) => [entries[index]?.oid ?? "", { size: content.length, read: () => content }]),
  );
}
