// Reads a tree's source files from the index where it has them. Git takes a process for each read, however small.
import type { TreeEntry } from "../git/types.ts";
import { asBlob, type BlobReader } from "./blobs.ts";
import type { IndexFile } from "./index-file.ts";

export function throughIndex(index: IndexFile, tree: BlobReader): BlobReader {
  const gather = <Value>(
    entries: readonly TreeEntry[],
    fromIndex: (key: string) => Value | undefined,
    fromTree: (missing: readonly TreeEntry[]) => Value[],
  ): Value[] => {
    const known = entries.map((entry) => {
      const blob = asBlob(entry, tree);
      return blob && fromIndex(blob.key);
    });
    const missing = entries.filter((_, i) => known[i] === undefined);
    const rest = (missing.length > 0 ? fromTree(missing) : []).values();
    return known.map((value) => value ?? (rest.next().value as Value));
  };
  return {
    read: (entries) =>
      gather(
        entries,
        (key) => index.content(key),
        (missing) => tree.read(missing),
      ),
    sizes: (entries) =>
      gather(
        entries,
        (key) => index.size(key),
        (missing) => tree.sizes(missing),
      ),
  };
}
