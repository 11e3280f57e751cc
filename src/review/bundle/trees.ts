// Copies a tree into a bundle as inert files. Nothing in the copy is a link, or can be run or obeyed.
import { isSubmodule } from "../../git/object-format.ts";
import type { Tree, TreeEntry } from "../../git/types.ts";
import type { BundleFolder } from "./folder.ts";
import { type FrozenTree, type Pointer, type Reference, SUFFIX } from "./manifest.ts";

export const MAX_FILE_BYTES = 16 * 1024 * 1024;
const BATCH_BYTES = 64 * 1024 * 1024;

export interface TreeCopy {
  readonly frozen: FrozenTree;
  /** By path in the tree. */
  readonly references: ReadonlyMap<string, Reference>;
}

export function copyTree(folder: BundleFolder, root: string, tree: Tree, entries: readonly TreeEntry[]): TreeCopy {
  const pointers: Pointer[] = [];
  const references = new Map<string, Reference>();
  for (const { entry, content, kind } of contentsOf(tree, entries)) {
    references.set(entry.path, folder.writeInert(root, entry.path, content));
    if (kind) pointers.push({ path: entry.path, kind, ...(kind === "submodule" && { commit: entry.oid }) });
  }
  const relocated = [...references].flatMap(([path, { path: storedAs }]) =>
    storedAs === `${root}/${path}${SUFFIX}` ? [] : { path, storedAs },
  );
  return { frozen: { commit: tree.id, ...folder.summary(root), pointers, relocated }, references };
}

/** A reviewer may cite a file by the name of its copy. Any other path is returned as it is. */
export function originalPath(cited: string, { root, relocated }: FrozenTree): string {
  const path = `/${cited.replaceAll("\\", "/")}`;
  const [, inside] = path.split(`/${root}/`);
  if (!inside?.endsWith(SUFFIX)) return cited;
  return relocated.find(({ storedAs }) => storedAs === `${root}/${inside}`)?.path ?? inside.slice(0, -SUFFIX.length);
}

interface Content {
  readonly entry: TreeEntry;
  readonly content: Buffer | string;
  readonly kind?: Pointer["kind"];
}

/** Reads in batches, so that a large tree is never in memory whole. */
function* contentsOf(tree: Tree, entries: readonly TreeEntry[]): Generator<Content> {
  for (const entry of entries.filter(isSubmodule)) {
    yield { entry, content: `Subproject commit ${entry.oid}\n`, kind: "submodule" };
  }
  const blobs = entries.filter((entry) => !isSubmodule(entry));
  const sizes = tree.sizes(blobs);
  let [batch, bytes]: [TreeEntry[], number] = [[], 0];
  for (const [index, entry] of blobs.entries()) {
    const size = sizes[index] ?? 0;
    if (size > MAX_FILE_BYTES) {
      yield { entry, content: `Blob ${entry.oid} of ${size} bytes\n`, kind: "oversized" };
      continue;
    }
    batch.push(entry);
    bytes += size;
    if (bytes < BATCH_BYTES) continue;
    yield* read(tree, batch);
    [batch, bytes] = [[], 0];
  }
  yield* read(tree, batch);
}

function read(tree: Tree, entries: readonly TreeEntry[]): Content[] {
  const contents = tree.read(entries);
  return entries.map((entry, index) => {
    const content = contents[index] ?? Buffer.alloc(0);
    if (entry.kind === "link") return { entry, content, kind: "symlink-text" };
    return { entry, content, ...(LFS_POINTER.test(content.toString("latin1", 0, 200)) && { kind: "lfs-pointer" }) };
  });
}

const LFS_POINTER = /^version https:\/\/git-lfs\.github\.com\/spec\/v1\r?\n/;
