// Finds the files of a tree that end like a given path, in time that depends on the path and not on the tree.

export interface SuffixMatch {
  /** In the tree's order. */
  readonly files: readonly string[];
  /** How many trailing segments they share with the path. */
  readonly shared: number;
}

export class SuffixIndex {
  readonly #root: Node;
  #topFolders: ReadonlySet<string> | undefined;

  constructor(files: Iterable<string>) {
    this.#root = { files: [...files], shared: 0 };
  }

  /** The files that share the most trailing segments, and the longest file whose whole path the segments end in. */
  match(segments: readonly string[], ignoreCase: boolean): { longest: SuffixMatch; whole?: SuffixMatch } {
    let node = this.#root;
    let whole: SuffixMatch | undefined;
    for (const segment of segments.toReversed()) {
      const next = childrenOf(node, ignoreCase).get(keyOf(segment, ignoreCase));
      if (!next) break;
      node = next;
      whole = childrenOf(node, ignoreCase).get(START) ?? whole;
    }
    return { longest: node === this.#root ? { files: [], shared: 0 } : node, whole };
  }

  /** The one file that differs from the path only in Unicode form or, if allowed, in case. */
  respell(path: string, ignoreCase: boolean): string | undefined {
    const segments = path.split("/");
    const { whole } = this.match(segments, ignoreCase);
    return whole?.shared === segments.length && whole.files.length === 1 ? whole.files[0] : undefined;
  }

  hasTopFolder(name: string): boolean {
    this.#topFolders ??= new Set(this.#root.files.map((file) => file.slice(0, file.indexOf("/") + 1)));
    return this.#topFolders.has(`${name}/`);
  }
}

/** A trie over segments from the last to the first, whose nodes are split only when a look-up passes through. */
interface Node extends SuffixMatch {
  readonly files: string[];
  children?: Map<string, Node>;
  childrenIgnoringCase?: Map<string, Node>;
}

/** The key of the files that have no further segment. No segment can equal it. */
const START = "/";

function childrenOf(node: Node, ignoreCase: boolean): Map<string, Node> {
  const field = ignoreCase ? "childrenIgnoringCase" : "children";
  node[field] ??= split(node, ignoreCase);
  return node[field];
}

function split({ files, shared }: Node, ignoreCase: boolean): Map<string, Node> {
  const children = new Map<string, Node>();
  for (const file of files) {
    const segment = file.split("/").at(-1 - shared);
    const key = segment === undefined ? START : keyOf(segment, ignoreCase);
    const child = children.get(key);
    if (child) child.files.push(file);
    else children.set(key, { files: [file], shared: segment === undefined ? shared : shared + 1 });
  }
  return children;
}

/** macOS may report a name decomposed that git holds composed. */
function keyOf(segment: string, ignoreCase: boolean): string {
  return (ignoreCase ? segment.toLowerCase() : segment).normalize();
}
