// Folders as users name them.

import { posix } from "node:path";
import { DiffreachError } from "../support/errors.ts";
import { isWithin } from "../support/folders.ts";
import { shortId } from "./ids.ts";
import type { Tree } from "./types.ts";

/** The root-relative path of a file or folder of the tree, named from `subfolder` or from the root. The root is "". */
export function folderIn(tree: Tree, subfolder: string, name: string): string {
  for (const start of [subfolder, ""]) {
    const folder = posix.join("/", start, name.replaceAll("\\", "/")).replace(/^\/|\/$/g, "");
    if (folder === "" || [...tree.entries.keys()].some((path) => isWithin(path, folder))) return folder;
  }
  throw new DiffreachError(
    `${name} is no file or folder of ${shortId(tree.id)}`,
    `Give a path relative to ${subfolder ? "the current folder or to " : ""}the repository root.`,
  );
}
