// Compares two trees. We find the entries that differ; git, in a sandbox, pairs renames and aligns lines.
import { compareText } from "../support/collections.ts";
import { decodeText, withLineFeeds } from "../support/user-text.ts";
import { blobPair, type Diff, readDiff } from "./diff-reader.ts";
import { isSubmodule, modeOf, objectId } from "./object-format.ts";
import type { ObjectStore } from "./objects.ts";
import { pathOf } from "./paths.ts";
import { unexpectedFailure } from "./process.ts";
import { MAX_COMPARED_BYTES } from "./sandbox.ts";
import { outsideSubmodules } from "./submodules.ts";
import { GitTree, type UnstoredBlob } from "./tree.ts";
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
    compareText(pathOf(left), pathOf(right)),
  );
}

/** A clone may lack a few large files, which must not stop the rest. One that lacks small ones cannot show the change. */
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
    if (lacking.size === 0 || stored.every(({ path }) => lacking.has(path)) || objects.omitsAnyContent()) throw error;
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

/**
 * Git calls a file binary for being UTF-16 or for one NUL in a comment, and sees one line where lines end in carriage
 * returns. Either would hide which lines were added, so such files are compared again, as text.
 */
function withLinesOfDisguisedText(
  objects: ObjectStore,
  head: GitTree,
  files: FileChange[],
  skipped: ReadonlySet<string>,
): FileChange[] {
  const sidesOf = (file: FileChange): TreeEntry[] =>
    [file.base, file.head].flatMap((entry) => (entry?.kind === "file" ? entry : []));
  const suspects = files.filter(
    (file) => file.head?.kind === "file" && !skipped.has(file.head.path) && (file.opaque || maySpanOneLine(file)),
  );
  const entries = suspects.flatMap(sidesOf);
  const sizes = head.sizes(entries);
  const large = new Set(entries.filter((_, index) => (sizes[index] ?? 0) > MAX_DISGUISED_TEXT_BYTES));
  const small = suspects.filter((file) => !sidesOf(file).some((entry) => large.has(entry)));

  const compared = new Map<FileChange, FileChange>();
  for (let start = 0; start < small.length; start += SUSPECTS_PER_READ) {
    const batch = small.slice(start, start + SUSPECTS_PER_READ);
    const contents = head.read(batch.flatMap(sidesOf)).values();
    for (const file of batch) {
      const texts = sidesOf(file).map(() => decodeText(contents.next().value as Buffer));
      const isDisguised = file.opaque || texts.some((text) => withLineFeeds(text).trimEnd() !== text.trimEnd());
      if (!isDisguised || !isMostlyText(texts.at(-1) ?? "")) continue;
      const { opaque: _, ...sides } = file;
      compared.set(file, { ...sides, ...linesBetween(objects, texts.map(withLineFeeds)), disguised: true });
    }
  }
  return files.map((file) => compared.get(file) ?? file);
}

const MAX_DISGUISED_TEXT_BYTES = 4 * 1024 * 1024;
const SUSPECTS_PER_READ = 64;

function maySpanOneLine({ hunks: [first, second] }: FileChange): boolean {
  return !second && first?.baseLine === 1 && first.headLine === 1 && (first.baseCount === 1 || first.headCount === 1);
}

/** Media files can be mostly markup or padding, but do not both decode and have nearly no control characters. */
function isMostlyText(text: string): boolean {
  const odd = /[^\t-\r -\uffff]/g;
  let room = text.length / 25;
  while (room >= 0 && odd.test(text)) room -= 1;
  return room >= 0 && !text.includes("\uFFFD");
}

/** Between the base's text, if there is one, and the head's. */
function linesBetween(objects: ObjectStore, texts: readonly string[]): Pick<FileChange, "hunks" | "opaque"> {
  const unstored = new Map<string, UnstoredBlob>();
  const entries = texts.map((text): TreeEntry => {
    const content = Buffer.from(text);
    const oid = objectId(objects.format, "blob", content);
    unstored.set(oid, { size: content.length, read: () => content });
    return { path: "text", oid, kind: "file" };
  });
  const [before, after] = [entries.slice(0, -1), entries.slice(-1)];
  const output = runDiff(objects, new GitTree(objects, entries, unstored), before, after, [...LINE_OPTIONS, "--text"]);
  return linesChanged(readDiff(output), before[0], after[0]);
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
    for (const entry of [...before, ...after]) {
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
