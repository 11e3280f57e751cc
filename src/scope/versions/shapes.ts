// The syntax of a piece of Python without its comments, docstrings and layout, so that two versions can be compared.

import type { ApplicationCode } from "../../frameworks/agents/python.ts";
import type { Region } from "../../frameworks/agents/trace/terms.ts";
import type { Grammars } from "../../languages/grammars.ts";
import { type Call, callAtSite, type Definition, importStatementsIn, type Unit } from "../../languages/python/code.ts";
import { python } from "../../languages/python/index.ts";
import type { SyntaxNode, SyntaxTree } from "../../languages/syntax.ts";
import type { Snapshot } from "../../store/snapshot.ts";
import { groupBy, remembered } from "../../support/collections.ts";

/** A node of the syntax tree, less what is only layout. */
export interface SyntaxShape {
  readonly type: string;
  /** Its role in its parent, by the grammar's name for it. */
  readonly field: string | undefined;
  /** Empty unless it is a leaf. */
  readonly text: string;
  readonly startLine: number;
  readonly endLine: number;
  readonly endIndex: number;
  readonly parent: SyntaxShape | undefined;
  readonly children: SyntaxShape[];
  /** For a function, class or module, the identifiers of its own variables. `usesIn` fills it in. */
  uses?: ReadonlyMap<string, SyntaxShape[]>;
}

const LAYOUT = new Set(["comment", "line_continuation", "string_end", ",", ";", "(", ")"]);
const LEAVES = new Set(["string_content", "identifier"]);
const DEFINITIONS = /^((decorated|function|class)_definition|expression_statement|lambda)$/;

/** The files of one snapshot. Each is parsed when first asked about. */
export class Shapes {
  readonly #snapshot: Snapshot;
  readonly #code: ApplicationCode;
  readonly #grammars: Grammars;
  readonly #files = new Map<string, { root: SyntaxShape | undefined; byLine: ReadonlyMap<number, SyntaxShape[]> }>();

  constructor(snapshot: Snapshot, code: ApplicationCode, grammars: Grammars) {
    this.#snapshot = snapshot;
    this.#code = code;
    this.#grammars = grammars;
  }

  /** Equal texts mean equal syntax, and need no parse. */
  textOf({ path, startLine, endLine }: Region): string {
    return this.#snapshot
      .lines(path)
      .slice(startLine - 1, endLine)
      .join("\n");
  }

  /** The function, class or assignment on these lines, spelled out. */
  spellingOf(region: Region): string {
    const shape = this.#definitionAt(region);
    return shape ? spell(shape) : this.textOf(region);
  }

  /** Outer before inner. */
  startingAt(path: string, line: number): readonly SyntaxShape[] {
    return this.#file(path).byLine.get(line) ?? [];
  }

  /** A module, or a class or function without its decorators. */
  ofDefinition({ symbol, scope }: Definition): SyntaxShape | undefined {
    if (scope.kind === "module") return this.#file(symbol.path).root;
    const shape = this.#definitionAt(symbol);
    return shape && (childOf(shape, "definition") ?? shape);
  }

  /** Facts know a call's line but no column, so it is told from its neighbours by its callee and its rank. */
  ofCall({ unit, id, callee }: Call): SyntaxShape | undefined {
    const [site] = this.#code.sitesOf(unit, id).filter(({ kind }) => kind === "call");
    if (!site) return undefined;
    const line = site.startLine ?? site.line;
    const word = unit.spelling(callee);
    const earlier = new Set(
      this.#code
        .sitesFrom(unit, line)
        .flatMap((other) => callAtSite(unit, other) ?? [])
        .flatMap((other) => (other.id < id && unit.spelling(other.callee) === word ? other.id : [])),
    );
    const calls = this.startingAt(unit.path, line).filter(({ type }) => type === "call");
    const namesakes = calls.filter((call) => wordOf(call.children[0]) === word).sort((a, b) => a.endIndex - b.endIndex);
    return namesakes[earlier.size] ?? calls[0];
  }

  #definitionAt({ path, startLine, endLine }: Region): SyntaxShape | undefined {
    return this.startingAt(path, startLine).find((one) => one.endLine >= endLine && DEFINITIONS.test(one.type));
  }

  #file(path: string) {
    return remembered(this.#files, path, () => {
      const text = this.#snapshot.lines(path).join("\n");
      const tree = this.#grammars(python, "python").parse(text, { withTokens: true, leaves: LEAVES });
      const shapes = shapesOf(tree, toolDecoratorsIn(this.#code.unit(path)));
      return { root: shapes[0], byLine: groupBy(shapes, ({ startLine }) => startLine) };
    });
  }
}

/** Level by level, with each node's number of children, which determines the tree. */
export function spell(root: SyntaxShape): string {
  return JSON.stringify(within(root).map(({ type, text, children }) => [type, text, children.length]));
}

/** A shape and all that it is made of, level by level. */
export function within(root: SyntaxShape): SyntaxShape[] {
  const shapes = [root];
  for (const { children } of shapes) for (const child of children) shapes.push(child);
  return shapes;
}

/** A shape and those that it is part of, innermost first. */
export function around(inner: SyntaxShape): SyntaxShape[] {
  const shapes = [inner];
  for (const { parent } of shapes) if (parent) shapes.push(parent);
  return shapes;
}

export function childOf(shape: SyntaxShape | undefined, field: string): SyntaxShape | undefined {
  return shape?.children.find((child) => child.field === field);
}

export function isComprehension({ type }: SyntaxShape): boolean {
  return type.endsWith("comprehension") || type === "generator_expression";
}

/** A name, or the last part of a dotted one. Empty for anything else. */
export function wordOf(shape: SyntaxShape | undefined): string {
  return (shape?.type === "attribute" ? childOf(shape, "attribute") : shape)?.text ?? "";
}

/** The names under which a file has the SDK's decorator. To go from `@function_tool` to `@tool` changes no tool. */
function toolDecoratorsIn(unit: Unit | undefined): string[] {
  return importStatementsIn(unit).flatMap(({ module, member, alias }) =>
    /^agents(?:\.\w+)?\.function_tool$|^agents\.decorators\.tool$/.test(`${module}.${member}`)
      ? (alias ?? member ?? [])
      : [],
  );
}

/** In source order, outer before inner. */
function shapesOf({ root }: SyntaxTree, toolDecorators: readonly string[]): SyntaxShape[] {
  const shapes: SyntaxShape[] = [];
  const pending: [SyntaxNode, SyntaxShape | undefined, string | undefined][] = [[root, undefined, undefined]];
  for (let next = pending.pop(); next; next = pending.pop()) {
    const [node, parent, field] = next;
    const { type, text, children, startLine, endLine, end } = node;
    if (LAYOUT.has(type)) continue;
    if (type === "expression_statement" && children.length === 1 && children[0]?.type === "string") continue;
    if (type === "parenthesized_expression") {
      for (const child of children.toReversed()) pending.push([child, parent, field]);
      continue;
    }
    const isDecorator = parent?.type === "decorator" || (field === "function" && parent?.parent?.type === "decorator");
    const word = isDecorator && toolDecorators.includes(text) ? "function_tool" : text;
    const shape: SyntaxShape = {
      type: type === "expression_list" ? "tuple" : type,
      field,
      text: type === "string_start" ? text.replace(/["']/g, "").toLowerCase() : word,
      startLine,
      endLine,
      endIndex: end,
      parent,
      children: [],
    };
    parent?.children.push(shape);
    shapes.push(shape);
    for (const child of children.toReversed()) pending.push([child, shape, child.field]);
  }
  return shapes;
}
