// The trusted tree's documents, read with a record of which ones were consulted.
import { shortId } from "../../git/ids.ts";
import { realPath } from "../../git/links.ts";
import type { Tree, TreeEntry } from "../../git/types.ts";
import { linesOf } from "../../languages/text.ts";
import { remembered } from "../../support/collections.ts";
import { DiffreachError } from "../../support/errors.ts";
import { plainText } from "../../support/user-text.ts";
import { sha256 } from "../digest.ts";

export interface Document {
  /** After following a link. */
  readonly path: string;
  readonly sha256: string;
  /** Undefined when the content is not text. */
  readonly lines: readonly string[] | undefined;
}

export class Documents {
  readonly tree: Tree;
  readonly #known = new Map<string, Document | undefined>();

  constructor(tree: Tree) {
    this.tree = tree;
  }

  /** A link to another file of the tree, as `CLAUDE.md` often is, gives that file. */
  find(path: string): Document | undefined {
    return remembered(this.#known, path, () => {
      const entry = this.#fileAt(path);
      const [content] = entry ? this.tree.read([entry]) : [];
      if (!entry || !content) return undefined;
      const text = plainText(content);
      return { path: entry.path, sha256: sha256(content), lines: text.includes("\0") ? undefined : linesOf(text) };
    });
  }

  /** A document without which there can be no review. `role` says why it is wanted. */
  require(path: string, role: string): Document & { readonly lines: readonly string[] } {
    const document = this.find(path);
    if (!document) throw this.error(path, `is missing, but is ${role}`, "Add it, or correct the reference.");
    const { lines } = document;
    if (!lines) throw this.error(path, `is not text, but is ${role}`, "Save it as UTF-8.");
    if (lines.every((line) => line.trim() === "")) throw this.error(path, `is empty, but is ${role}`, "Fill it in.");
    return { ...document, lines };
  }

  error(where: string, problem: string, remedy: string): DiffreachError {
    return new DiffreachError(
      `${where} at ${shortId(this.tree.id)} ${problem}`,
      `${remedy} Guidance comes from the base, so the correction must be merged there first.`,
    );
  }

  #fileAt(path: string): TreeEntry | undefined {
    const target = this.tree.entries.get(realPath(this.tree.links(), path));
    return target?.kind === "file" ? target : undefined;
  }
}
