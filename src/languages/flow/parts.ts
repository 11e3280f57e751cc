// Cuts a file into parts that have flow graphs of their own, since a value comes to few of its functions.
// A function that has its lines to itself is a part. All that is left of the file is one more: the rest.
import { lazy } from "../../support/collections.ts";
import type { Facts, Span, SymbolFact } from "../facts.ts";
import { covering, encloses, overlapping } from "../spans.ts";
import { wordsOf } from "../text.ts";
import type { FlowGraph } from "./nodes.ts";

/** How a language's functions are read away from their file. `owner` is the class in whose body one stands. */
export interface ExcerptRules {
  /** Whether these lines cut through nothing, so that both they and the file without them parse. */
  isWhole(lines: readonly string[], symbol: SymbolFact, owner: SymbolFact | undefined): boolean;
  /** What stands for it in the rest, given its first line. */
  placeholder?(firstLine: string): string;
  /** The line before it, and the text after it. */
  frame(owner: SymbolFact | undefined): readonly [string, string];
  /** Finds the statements of the rest that say what its names mean. Their `keywords` would match any code. */
  readonly imports?: { readonly statements: RegExp; readonly keywords: readonly string[] };
}

export interface Part extends Span {
  readonly owner: SymbolFact | undefined;
}

export class Parts {
  /** In order. */
  readonly functions: readonly Part[];
  readonly #lines: readonly string[];
  readonly #excerpts: ExcerptRules | undefined;

  constructor(
    lines: readonly string[],
    facts: Pick<Facts, "symbols" | "unparsed">,
    excerpts: ExcerptRules | undefined,
  ) {
    this.#lines = lines;
    this.#excerpts = excerpts;
    this.functions = excerpts ? functionsApart(lines, facts, excerpts) : [];
  }

  /** The parts in which some lines lie. Undefined stands for the rest, here and below. */
  on(span: Span): (Part | undefined)[] {
    const parts = overlapping(this.functions, span);
    return parts[0] && encloses(parts[0], span) ? parts : [undefined, ...parts];
  }

  /** Those whose text has this name in it. */
  holding(name: string): (Part | undefined)[] {
    const parts = new Set<Part | undefined>();
    const isWord = /^\w+$/.test(name);
    this.#lines.forEach((text, at) => {
      if (text.includes(name) && (!isWord || wordsOf(text).includes(name)))
        parts.add(covering(this.functions, at + 1)[0]);
    });
    return [...parts];
  }

  /** Its flow graph, with the lines of the file. */
  read(part: Part | undefined, readFlow: (text: string) => FlowGraph): FlowGraph {
    if (!part || !this.#excerpts) return readFlow(this.#rest());
    const code = this.#lines.slice(part.startLine - 1, part.endLine).join("\n");
    const [before, after] = this.#excerpts.frame(part.owner);
    const words = lazy(() => new Set(wordsOf(code)));
    const imports = this.#imports().filter(({ names }) => names.some((name) => words().has(name)));
    return shifted(readFlow([before, code, after, ...imports.map(({ text }) => text)].join("\n")), part.startLine - 2);
  }

  readonly #rest = lazy(() => {
    const lines = [...this.#lines];
    for (const { startLine, endLine } of this.functions) {
      lines.fill("", startLine, endLine);
      lines[startLine - 1] = this.#excerpts?.placeholder?.(lines[startLine - 1] as string) ?? "";
    }
    return lines.join("\n");
  });

  readonly #imports = lazy(() => {
    if (!this.#excerpts?.imports) return [];
    const { statements, keywords } = this.#excerpts.imports;
    return (this.#rest().match(statements) ?? []).map((text) => ({
      text: text.trim(),
      names: wordsOf(text).filter((word) => !keywords.includes(word)),
    }));
  });
}

export const NO_PARTS = new Parts([], { symbols: [], unparsed: [] }, undefined);

function functionsApart(
  lines: readonly string[],
  { symbols, unparsed }: Pick<Facts, "symbols" | "unparsed">,
  excerpts: ExcerptRules,
): Part[] {
  const parts = symbols.flatMap((symbol, index): Part | never[] => {
    const { kind, startLine, endLine, declarationOnly } = symbol;
    if (kind !== "function" || declarationOnly || overlapping(unparsed, symbol).length > 0) return [];
    const others = overlapping(symbols, symbol).filter((other) => other !== symbol && other.kind !== "file");
    const around = others.filter((other) => other.startLine < startLine || other.endLine > endLine);
    const isOwner = (other: SymbolFact): boolean => other.kind === "class" && other.startLine < startLine;
    const [owner, previous] = [around.at(-1), symbols[index - 1]];
    const sharesLine = previous !== owner && others.includes(previous as SymbolFact);
    if (sharesLine || !around.every(isOwner)) return [];
    return excerpts.isWhole(lines.slice(startLine - 1, endLine), symbol, owner) ? { startLine, endLine, owner } : [];
  });
  parts.sort((a, b) => a.startLine - b.startLine);
  return parts.filter((part) => overlapping(parts, part).length === 1);
}

function shifted({ routines, nodes }: FlowGraph, by: number): FlowGraph {
  const moved = <Item extends Span & { readonly line?: number }>(item: Item): Item => ({
    ...item,
    startLine: item.startLine + by,
    endLine: item.endLine + by,
    // That of the top level is 0.
    ...(item.line && { line: item.line + by }),
  });
  return { routines: routines.map(moved), nodes: nodes.map(moved) };
}
