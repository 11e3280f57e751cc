// Compares two trees. We find the entries that differ; git, in a sandbox, pairs renames and aligns lines.
import { isUtf8 } from "node:buffer";
import { blobPair, type Diff, readDiff } from "./diff-reader.ts";
import { isSubmodule, modeOf } from "./object-format.ts";
import type { ObjectStore } from "./objects.ts";
import { comparePaths } from "./paths.ts";
import { unexpectedFailure } from "./process.ts";
import { MAX_COMPARED_BYTES } from "./sandbox.ts";
import { outsideSubmodules } from "./submodules.ts";
import type { GitTree } from "./tree.ts";
import type { FileChange, TreeEntry } from "./types.ts";

export function diffTrees(objects: ObjectStore, base: GitTree, head: GitTree): FileChange[] {
  const before = entriesNotIn(base, head);
  const after = entriesNotIn(head, base);
  const tooLarge = after.filter((entry) => isTooLarge(head, entry));
  const { diff, skipped } = diffOfWhatIsHere(objects, head, before, after, new Set(tooLarge.map(({ path }) => path)));

  const unpaired = new Map(before.map((entry) => [entry.path, entry]));
  const files = after.map((entry): FileChange => {
    const old = unpaired.get(diff.renames.get(entry.path) ?? entry.path);
    if (old) unpaired.delete(old.path);
    const sides = old ? { base: old, head: entry } : { head: entry };
    return { ...sides, ...(skipped.has(entry.path) ? OPAQUE : linesChanged(diff, old, entry)) };
  });
  for (const entry of unpaired.values()) files.push({ base: entry, ...linesChanged(diff, entry, undefined) });
  return withLinesOfDisguisedText(objects, head, files, skipped).sort((left, right) =>
    comparePaths(pathOf(left), pathOf(right)),
  );
}

/** A clone may lack a few large files, which must not stop the rest. Reading one of them later still fails. */
function diffOfWhatIsHere(
  objects: ObjectStore,
  head: GitTree,
  before: readonly TreeEntry[],
  after: readonly TreeEntry[],
  skipped: ReadonlySet<string>,
): { diff: Diff; skipped: ReadonlySet<string> } {
  const comparable = (entry: TreeEntry): boolean => !isSubmodule(entry) && !skipped.has(entry.path);
  try {
    const output = runDiff(objects, head, before.filter(comparable), after.filter(comparable), LINE_OPTIONS);
    return { diff: readDiff(output), skipped };
  } catch (error) {
    const stored = [...before, ...after].filter((entry) => comparable(entry) && !head.unstored.has(entry.oid));
    const lacking = new Set(objects.lacking(stored).map(({ path }) => path));
    if (lacking.size === 0 || stored.every(({ path }) => lacking.has(path))) throw error;
    return diffOfWhatIsHere(objects, head, before, after, new Set([...skipped, ...lacking]));
  }
}

/** The change as `git diff --binary` would print it with no configuration. A submodule appears as its pinned commit. */
export function unifiedDiff(objects: ObjectStore, base: GitTree, head: GitTree): Buffer {
  const before = outsideSubmodules(entriesNotIn(base, head), [...base.entries.values()]);
  const after = outsideSubmodules(entriesNotIn(head, base), [...head.entries.values()]);
  return runDiff(objects, head, before, after, ["--unified=3", "--binary"]);
}

/** `--ignore-cr-at-eol` also keeps a last line unchanged when it only gains its newline. */
const LINE_OPTIONS = ["-z", "--raw", "--unified=0", "--ignore-cr-at-eol"];

const OPAQUE = { hunks: [], opaque: true } as const;

function entriesNotIn(tree: GitTree, other: GitTree): TreeEntry[] {
  const differing: TreeEntry[] = [];
  for (const entry of tree.entries.values()) {
    const counterpart = other.entries.get(entry.path);
    if (counterpart?.oid !== entry.oid || modeOf(counterpart) !== modeOf(entry)) differing.push(entry);
  }
  // Nothing is known about the other side of these files, so they were neither added nor deleted.
  const unknown = [...other.entries.values()].filter((entry) => entry.kind === "absent-submodule");
  return outsideSubmodules(differing, unknown);
}

function isTooLarge(tree: GitTree, entry: TreeEntry): boolean {
  return (tree.unstored.get(entry.oid)?.size ?? 0) > MAX_COMPARED_BYTES;
}

/** One NUL byte in a comment makes git call a source file binary, which would hide the lines added to it. */
function withLinesOfDisguisedText(
  objects: ObjectStore,
  head: GitTree,
  files: FileChange[],
  skipped: ReadonlySet<string>,
): FileChange[] {
  const suspects = files.flatMap((file) => (file.opaque && file.head && !skipped.has(file.head.path) ? file.head : []));
  const sizes = head.sizes(suspects);
  const small = suspects.filter((_, index) => (sizes[index] ?? 0) <= MAX_DISGUISED_TEXT_BYTES);
  const isText = new Set<TreeEntry | undefined>();
  for (let start = 0; start < small.length; start += SUSPECTS_PER_READ) {
    const batch = small.slice(start, start + SUSPECTS_PER_READ);
    for (const [index, content] of head.read(batch).entries()) if (isMostlyText(content)) isText.add(batch[index]);
  }
  return files.map((file) => {
    if (!file.head || !isText.has(file.head)) return file;
    const before = file.base?.kind === "file" ? [{ ...file.base, path: file.head.path }] : [];
    if (head.sizes(before).some((size) => size > MAX_COMPARED_BYTES)) return file;
    const diff = readDiff(runDiff(objects, head, before, [file.head], [...LINE_OPTIONS, "--text"]));
    const { opaque: _, ...sides } = file;
    return { ...sides, ...linesChanged(diff, file.base, file.head) };
  });
}

const MAX_DISGUISED_TEXT_BYTES = 2 * 1024 * 1024;
const SUSPECTS_PER_READ = 64;

/** Media files can be mostly markup or padding, but are not both UTF-8 and nearly free of control bytes. */
function isMostlyText(content: Buffer): boolean {
  const isControl = (byte: number) => byte < 0x09 || (byte > 0x0d && byte < 0x20);
  return isUtf8(content) && content.filter(isControl).length <= content.length / 25;
}

function runDiff(
  objects: ObjectStore,
  head: GitTree,
  before: readonly TreeEntry[],
  after: readonly TreeEntry[],
  options: readonly string[],
): Buffer {
  if (before.length + after.length === 0) return Buffer.alloc(0);
  const result = objects.inSandbox((sandbox) => {
    for (const entry of after) {
      const blob = head.unstored.get(entry.oid);
      if (blob) sandbox.writeObject("blob", blob.read());
    }
    const trees = [sandbox.writeTree(before), sandbox.writeTree(after)];
    return sandbox.git.attempt([
      "diff-tree",
      "-r",
      "-p",
      "--full-index",
      "--find-renames",
      "-l0",
      ...options,
      ...trees,
    ]);
  });
  if (result.status === 0) return result.output;
  // The likely cause is a missing blob, which this reports by name.
  head.sizes([...before, ...after].filter((entry) => !isSubmodule(entry)));
  throw unexpectedFailure("diff-tree", result);
}

function linesChanged(diff: Diff, base?: TreeEntry, head?: TreeEntry): Pick<FileChange, "hunks" | "opaque"> {
  // Git shows a change of kind as a deletion and an addition. Only a side that is a file has lines.
  const [baseOid, headOid] = [base, head].map((entry) => (entry?.kind === "file" ? entry.oid : undefined));
  const content = diff.contents.get(blobPair(baseOid, headOid)) ?? [];
  return content === "binary" ? OPAQUE : { hunks: content };
}

function pathOf(file: FileChange): string {
  return (file.head ?? file.base)?.path ?? "";
}
