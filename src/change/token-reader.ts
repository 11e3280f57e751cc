// One side's code as tokens: the arguments of its calls and the parameters of its functions, which edges do not carry.
import {
  ANY_PARAMETER,
  type Arguments,
  argumentsAt,
  parametersIn,
  type WrittenParameter,
} from "../languages/arguments.ts";
import type { Expression } from "../languages/expressions.ts";
import type { Span } from "../languages/facts.ts";
import { type Token, tokenize } from "../languages/lexicon.ts";
import { conventionsOf } from "../languages/registry.ts";
import type { CodeSymbol, Edge } from "../languages/resolver.ts";
import type { Snapshot } from "../store/snapshot.ts";
import { countWhile, remembered } from "../support/collections.ts";

/** A longer call or signature, as in a generated table, is not taken apart. */
const MAX_TOKENS = 1000;

export class TokenReader {
  readonly #snapshot: Snapshot;
  readonly #tokens = new Map<string, readonly Token[]>();
  readonly #parameters = new Map<CodeSymbol, readonly WrittenParameter[] | undefined>();
  readonly #arguments = new Map<Edge, readonly Arguments[] | undefined>();

  constructor(snapshot: Snapshot) {
    this.#snapshot = snapshot;
  }

  tokensIn(path: string, span: Span): Token[] {
    return this.#tokensOf(path).slice(...this.#rangeOf(path, span));
  }

  /** Undefined for lines that are too long to compare. */
  expressionIn(path: string, span: Span): Expression | undefined {
    const [start, end] = this.#rangeOf(path, span);
    return end - start > MAX_TOKENS ? undefined : this.tokensIn(path, span).map(({ text }) => text);
  }

  lineAt(path: string, line: number): string {
    return this.#snapshot.lines(path)[line - 1] ?? "";
  }

  /** Undefined for what has no list of them, such as a port. */
  parametersOf(symbol: CodeSymbol): string[] | undefined {
    return this.#signatureOf(symbol)?.map(({ name }) => name);
  }

  /** One entry for each call of the callee on the edge's lines; undefined if they are too long. */
  argumentsOf(edge: Edge): readonly Arguments[] | undefined {
    return remembered(this.#arguments, edge, () => this.#readArguments(edge));
  }

  #readArguments(edge: Edge): Arguments[] | undefined {
    const { path, line, callee, kind } = edge;
    if (kind === "import" || kind === "wiring" || (kind === "use" && !this.#signatureOf(callee))) return [new Map()];
    const tokens = this.expressionIn(path, { startLine: Math.min(edge.startLine, line), endLine: edge.endLine });
    if (!tokens) return undefined;
    const name = conventionsOf(callee.path).usedAs?.(callee) ?? callee.name;
    // A framework derives the names of methods from those of its model: `p_out` for the port `p`.
    const isCallee = (token: string): boolean => (callee.kind === "element" ? token.includes(name) : token === name);
    const { lexicon } = conventionsOf(callee.path);
    const calls = tokens.flatMap((token, position) =>
      isCallee(token)
        ? argumentsAt(tokens, position, this.#signatureOf(callee) ?? [], kind === "construct", lexicon)
        : [],
    );
    return calls.length > 0 ? calls : [new Map([[ANY_PARAMETER, tokens]])];
  }

  #signatureOf(symbol: CodeSymbol): readonly WrittenParameter[] | undefined {
    return remembered(this.#parameters, symbol, () => {
      const { path, kind, name, line, endLine } = symbol;
      if (kind !== "function" && kind !== "macro") return undefined;
      const [start, end] = this.#rangeOf(path, { startLine: line, endLine });
      const header = this.#tokensOf(path).slice(start, Math.min(end, start + MAX_TOKENS));
      return parametersIn(
        header.map(({ text }) => text),
        name,
        conventionsOf(path).lexicon,
      );
    });
  }

  #rangeOf(path: string, { startLine, endLine }: Span): [start: number, end: number] {
    const tokens = this.#tokensOf(path);
    const countBefore = (limit: number): number => countWhile(tokens, ({ line }) => line < limit);
    return [countBefore(startLine), countBefore(endLine + 1)];
  }

  #tokensOf(path: string): readonly Token[] {
    return remembered(this.#tokens, path, () =>
      tokenize(this.#snapshot.lines(path).join("\n"), conventionsOf(path).lexicon),
    );
  }
}
