// The syntax of a piece of Python without its comments, docstrings and layout, so that two versions can be compared.
import type { Node } from "web-tree-sitter";
import { remembered } from "../collections.ts";
import type { Part } from "../frameworks/agents/model.ts";
import { isCapability } from "../frameworks/agents/sdk.ts";
import type { Listing, Region } from "../frameworks/agents/trace/terms.ts";
import type { Span } from "../languages/facts.ts";
import { loadGrammars } from "../languages/grammars.ts";
import { python } from "../languages/python/index.ts";
import type { Snapshot } from "../store/snapshot.ts";

interface Shape extends Span {
  readonly type: string;
  /** Empty unless it is a leaf. */
  readonly text: string;
  readonly parent: Shape | undefined;
  readonly children: Shape[];
}

const LAYOUT = new Set(["comment", "line_continuation", "string_end", ",", ";", "(", ")"]);
const DEFINITIONS = new Set([
  "decorated_definition",
  "function_definition",
  "class_definition",
  "expression_statement",
]);

/** Equal texts mean equal syntax. A file is parsed when first asked about, so compare `textOf` first. */
export class Shapes {
  readonly #snapshot: Snapshot;
  readonly #files = new Map<string, Promise<readonly Shape[]>>();

  constructor(snapshot: Snapshot) {
    this.#snapshot = snapshot;
  }

  textOf({ path, startLine, endLine }: Region): string {
    return this.#snapshot
      .lines(path)
      .slice(startLine - 1, endLine)
      .join("\n");
  }

  async ofPart(part: Part): Promise<string> {
    const { path, startLine, endLine } = part.region;
    const spanning = (await this.#shapesIn(path)).filter(
      (one) => one.startLine === startLine && one.endLine >= endLine,
    );
    if (part.kind === "definition") {
      const definition = spanning.find(({ type }) => DEFINITIONS.has(type) || type === "lambda");
      return definition ? spell(definition) : this.textOf(part.region);
    }
    const call = spanning.find(({ type, children }) => type === "call" && lastLeaf(children[0])?.text === part.callee);
    const written = (call ?? spanning.find(({ type }) => type === "call"))?.children[1]?.children ?? [];
    const isOption = (argument: Shape): boolean =>
      part.wrapped === undefined ||
      (argument.type === "keyword_argument" && argument.children[0]?.text !== part.wrapped);
    const [positional, keywords] = [false, true].map((isKeyword) =>
      written.filter((one) => isOption(one) && (one.type === "keyword_argument") === isKeyword).map(spell),
    );
    return [...(positional ?? []), ...(keywords ?? []).sort()].join("\n");
  }

  /** The conditions that decide whether an entry is put in its list, but not whether the agent is made at all. */
  async conditionsOn({ path, startLine, word }: Listing): Promise<string> {
    const leaves = (await this.#shapesIn(path)).filter((one) => one.startLine === startLine && one.text !== "");
    const conditions: string[] = [];
    let inner = leaves.find(({ text }) => text === word) ?? leaves[0];
    for (; inner?.parent && inner.type !== "function_definition"; inner = inner.parent) {
      const { type, children } = inner.parent;
      if (type === "keyword_argument" && isCapability(children[0]?.text)) break;
      if (!/^(if_statement|elif_clause|conditional_expression)$/.test(type)) continue;
      const condition = children[children.findIndex((child) => child.type === "if" || child.type === "elif") + 1];
      const isOtherwise =
        /^el(se|if)_clause$/.test(inner.type) || (type === "conditional_expression" && inner !== children[0]);
      if (condition && condition !== inner) conditions.push(`${isOtherwise ? "unless" : "if"} ${spell(condition)}`);
    }
    return conditions.join("\n");
  }

  #shapesIn(path: string): Promise<readonly Shape[]> {
    return remembered(this.#files, path, async () => {
      const grammar = (await loadGrammars())(python);
      const text = this.#snapshot.lines(path).join("\n");
      return grammar.parse(text, (root) => shapesUnder(root, text));
    });
  }
}

/** In source order, outer before inner. */
function shapesUnder(root: Node, source: string): Shape[] {
  const shapes: Shape[] = [];
  const pending: [Node, Shape | undefined][] = [[root, undefined]];
  for (let next = pending.pop(); next; next = pending.pop()) {
    const [node, parent] = next;
    const { type } = node;
    if (LAYOUT.has(type)) continue;
    const children = type === "string_content" ? [] : node.children;
    if (type === "expression_statement" && children.length === 1 && children[0]?.type === "string") continue;
    let shape = parent;
    if (type !== "parenthesized_expression") {
      const written = children.length === 0 ? source.slice(node.startIndex, node.endIndex) : "";
      shape = {
        type: type === "expression_list" ? "tuple" : type,
        text: type === "string_start" ? written.replace(/["']/g, "").toLowerCase() : written,
        startLine: node.startPosition.row + 1,
        endLine: node.endPosition.row + 1,
        parent,
        children: [],
      };
      parent?.children.push(shape);
      shapes.push(shape);
    }
    for (const child of children.toReversed()) pending.push([child, shape]);
  }
  return shapes;
}

/** Level by level, with each node's number of children, which determines the tree. */
function spell(root: Shape): string {
  const shapes = [root];
  for (const { children } of shapes) for (const child of children) shapes.push(child);
  return JSON.stringify(shapes.map(({ type, text, children }) => [type, text, children.length]));
}

function lastLeaf(shape: Shape | undefined): Shape | undefined {
  return shape?.children.at(-1) ?? shape;
}
