// Copies a syntax tree out of the parser's memory.
//
// Each step of tree-sitter's cursor is a call into WebAssembly, and together they cost as much as parsing does. So this
// reads the structures of its `subtree.h` and `parser.h` directly. They are private, which is why package.json pins
// web-tree-sitter to one version, and why a test compares these trees with the cursor's.
import type { Language, Tree } from "web-tree-sitter";
import type { Span } from "./facts.ts";
import type { SyntaxNode, SyntaxTree, TreeOptions } from "./syntax.ts";

/** The WebAssembly module's memory. The view is replaced whenever that grows. */
export interface ParserMemory {
  readonly HEAP_DATA_VIEW: DataView;
}

/** A `Subtree` is a small token, if its lowest bit is set, or else a pointer to `SubtreeHeapData`. */
const SUBTREE_BYTES = 8;
/** Offsets in `SubtreeInlineData`. */
const INLINE = { symbol: 1, paddingRows: 5, padding: 6, size: 7 } as const;
/** Offsets in `SubtreeHeapData`. Its children lie just before it. */
const HEAP = {
  padding: 4,
  paddingRows: 8,
  size: 16,
  sizeRows: 20,
  sizeColumns: 24,
  childCount: 36,
  symbol: 40,
  flags: 44,
  production: 66,
} as const;
/** Offsets in `TSLanguage`. */
const TABLES = { fieldCount: 32, maxAliases: 36, fieldSlices: 64, fieldEntries: 68, aliases: 84 } as const;
const [VISIBLE, NAMED, EXTRA, MISSING] = [1, 2, 4, 512];
const INLINE_MISSING = 32;

/** For each child of a grammar rule, other than extras: the symbol that it is renamed to, and its role. */
interface Production {
  readonly aliases: readonly number[];
  readonly fields: readonly (string | undefined)[];
}

/** A subtree whose children are being read. */
interface Frame {
  readonly outer: Frame | undefined;
  /** The nearest visible node. The children of a hidden subtree become its own, and inherit the subtree's role. */
  readonly parent: SyntaxNode | undefined;
  readonly field: string | undefined;
  readonly depth: number;
  readonly production: Production;
  readonly end: number;
  next: number;
  position: number;
}

export class TreeReader {
  readonly #memory: ParserMemory;
  readonly #language: Language;
  readonly #productions: Production[] = [{ aliases: [], fields: [] }];
  readonly #isNamed: boolean[] = [];

  constructor(memory: ParserMemory, language: Language) {
    this.#memory = memory;
    this.#language = language;
  }

  read(tree: Tree, source: string, options: TreeOptions): SyntaxTree {
    const { withTokens = false, leaves, maxDepth = Number.POSITIVE_INFINITY, offsetOf } = options;
    const { id, hasError } = tree.rootNode;
    const { types } = this.#language;
    const view = this.#memory.HEAP_DATA_VIEW;
    const errors: Span[] = [];
    let root: SyntaxNode | undefined;
    const cuts: SyntaxNode[] = [];
    // Where the last leaf ended. The parser counts two bytes for each code unit.
    let offset = 0;
    let line = 1;

    let frame: Frame | undefined = frameOf(
      undefined,
      undefined,
      undefined,
      0,
      this.#production(0),
      id,
      id + SUBTREE_BYTES,
    );
    while (frame) {
      if (frame.next === frame.end) {
        frame = frame.outer;
        continue;
      }
      const at: number = frame.next;
      frame.next += SUBTREE_BYTES;
      const data = view.getUint32(at, true);
      const isInline = (data & 1) === 1;
      const flags = isInline
        ? ((data >> 1) & 7) | (data & INLINE_MISSING ? MISSING : 0)
        : view.getUint16(data + HEAP.flags, true);
      const start =
        offset + ((isInline ? view.getUint8(at + INLINE.padding) : view.getUint32(data + HEAP.padding, true)) >> 1);
      const end = start + ((isInline ? view.getUint8(at + INLINE.size) : view.getUint32(data + HEAP.size, true)) >> 1);
      const startLine =
        line + (isInline ? view.getUint8(at + INLINE.paddingRows) & 15 : view.getUint32(data + HEAP.paddingRows, true));
      const rows = isInline ? 0 : view.getUint32(data + HEAP.sizeRows, true);
      let childCount = isInline ? 0 : view.getUint32(data + HEAP.childCount, true);

      const isExtra = (flags & EXTRA) !== 0;
      const alias = isExtra ? 0 : (frame.production.aliases[frame.position] ?? 0);
      const field: string | undefined = isExtra
        ? undefined
        : (frame.production.fields[frame.position++] ?? frame.field);
      let node: SyntaxNode | undefined;
      if (alias !== 0 || (flags & VISIBLE) !== 0) {
        const symbol =
          alias || (isInline ? view.getUint8(at + INLINE.symbol) : view.getUint16(data + HEAP.symbol, true));
        const type = types[symbol] ?? "ERROR";
        const isNamed = alias === 0 ? (flags & NAMED) !== 0 : this.#isNamedAlias(alias);
        const endLine = startLine + (rows > 0 && view.getUint32(data + HEAP.sizeColumns, true) === 0 ? rows - 1 : rows);
        if (hasError && (type === "ERROR" || (flags & MISSING) !== 0)) errors.push({ startLine, endLine });
        if (isNamed || withTokens) {
          const { parent, depth }: Frame = frame;
          const isCut = childCount > 0 && depth >= maxDepth;
          if (isCut || (childCount > 0 && leaves?.has(type))) childCount = 0;
          node = {
            type,
            isNamed,
            isExtra,
            field,
            start: offsetOf ? offsetOf(start) : start,
            end: offsetOf ? offsetOf(end) : end,
            startLine,
            endLine,
            text: withTokens && childCount === 0 ? source.slice(start, end) : "",
            parent,
            children: [],
          };
          if (isCut) cuts.push(node);
          if (parent) parent.children.push(node);
          else root = node;
        } else childCount = 0;
      }

      if (childCount === 0) {
        offset = end;
        line = startLine + rows;
        continue;
      }
      const production = this.#production(view.getUint16(data + HEAP.production, true));
      const first = data - childCount * SUBTREE_BYTES;
      frame = node
        ? frameOf(frame, node, undefined, frame.depth + 1, production, first, data)
        : frameOf(frame, frame.parent, field, frame.depth, production, first, data);
    }
    if (!root) throw new Error("the syntax tree has no root: this version of web-tree-sitter is not supported");
    return { root, hasError, errors, cuts };
  }

  #isNamedAlias(symbol: number): boolean {
    this.#isNamed[symbol] ??= this.#language.nodeTypeIsNamed(symbol);
    return this.#isNamed[symbol];
  }

  #production(id: number): Production {
    this.#productions[id] ??= this.#readProduction(id);
    return this.#productions[id];
  }

  #readProduction(id: number): Production {
    const view = this.#memory.HEAP_DATA_VIEW;
    const tables = (this.#language as unknown as [address: number])[0];
    const word = (offset: number): number => view.getUint32(tables + offset, true);
    const length = view.getUint16(tables + TABLES.maxAliases, true);
    const aliases = Array.from({ length }, (_, i) =>
      view.getUint16(word(TABLES.aliases) + 2 * (id * length + i), true),
    );
    const fields: (string | undefined)[] = aliases.map(() => undefined);
    // A slice is an index and a count. An entry is a field, a position, and whether a hidden child has the field.
    const slice = word(TABLES.fieldSlices) + 4 * id;
    const count = word(TABLES.fieldCount) > 0 ? view.getUint16(slice + 2, true) : 0;
    for (let i = 0; i < count; i++) {
      const entry = word(TABLES.fieldEntries) + 4 * (view.getUint16(slice, true) + i);
      if (view.getUint8(entry + 3) !== 0) continue;
      fields[view.getUint8(entry + 2)] ??= this.#language.fields[view.getUint16(entry, true)] ?? undefined;
    }
    return { aliases, fields };
  }
}

function frameOf(
  outer: Frame | undefined,
  parent: SyntaxNode | undefined,
  field: string | undefined,
  depth: number,
  production: Production,
  next: number,
  end: number,
): Frame {
  return { outer, parent, field, depth, production, end, next, position: 0 };
}
