// One side's code as tokens: the arguments of its calls and the parameters of its functions, which edges do not carry.
import type { Span } from "../languages/facts.ts";
import { type Token, tokenize } from "../languages/lexicon.ts";
import { conventionsOf } from "../languages/registry.ts";
import type { CodeSymbol, Edge } from "../languages/resolver.ts";
import type { Snapshot } from "../store/snapshot.ts";
import { countWhile, remembered } from "../support/collections.ts";
import {
  type Expression,
  isMemberAccess,
  isName,
  nestingOf,
  outerPositions,
  partnerOf,
  splitAt,
} from "./expressions.ts";

/** What one call gives its callee, by the parameter's name or one of the two keys below. */
export type Arguments = ReadonlyMap<string, Expression>;

/** The object on which a method is called. */
export const RECEIVER = ".";
/** What could go to any parameter: `*items`, or the whole of a call that has no plain form. */
export const ANY_PARAMETER = "*";

/** A longer call or signature, as in a generated table, is not taken apart. */
const MAX_TOKENS = 1000;

export class Tokens {
  readonly #snapshot: Snapshot;
  readonly #tokens = new Map<string, readonly Token[]>();
  readonly #parameters = new Map<CodeSymbol, readonly Parameter[] | undefined>();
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
    const calls = tokens.flatMap((token, position): Arguments | never[] => {
      if (!isCallee(token)) return [];
      const list = listAfter(tokens, position, kind === "construct");
      const receiver = receiverBefore(tokens, position);
      const bound = list ? this.#bind(callee, list) : new Map<string, Expression>();
      return receiver.length > 0 ? bound.set(RECEIVER, receiver) : bound;
    });
    return calls.length > 0 ? calls : [new Map([[ANY_PARAMETER, tokens]])];
  }

  #bind(callee: CodeSymbol, list: Expression): Map<string, Expression> {
    const parameters = this.#signatureOf(callee) ?? [];
    const { hasKeywordArguments } = conventionsOf(callee.path).lexicon;
    const positional = parameters.filter(({ rest }) => rest !== "**");
    const restAt = positional.findIndex(({ rest }) => rest);
    const bound = new Map<string, Expression>();
    for (const [position, argument] of splitAt(list, [","]).entries()) {
      const [first, second] = argument;
      const isKeyword = hasKeywordArguments && second === "=";
      const isSpread = hasKeywordArguments && (first === "*" || first === "**");
      const named = isKeyword && parameters.find(({ name }) => name === first);
      const parameter = isKeyword
        ? named || parameters.find(({ rest }) => rest === "**")
        : positional[restAt < 0 ? position : Math.min(position, restAt)];
      const key = (!isSpread && parameter?.name) || ANY_PARAMETER;
      if (first) bound.set(key, [...(bound.get(key) ?? []), ...(named ? argument.slice(2) : argument)]);
    }
    return bound;
  }

  #signatureOf(symbol: CodeSymbol): readonly Parameter[] | undefined {
    return remembered(this.#parameters, symbol, () => {
      const { path, kind, name, line, endLine } = symbol;
      if (kind !== "function" && kind !== "macro") return undefined;
      const [start, end] = this.#rangeOf(path, { startLine: line, endLine });
      const header = this.#tokensOf(path).slice(start, Math.min(end, start + MAX_TOKENS));
      const tokens = header.map(({ text }) => text);
      const position = tokens.findIndex((token, i) => token === name && !isMemberAccess(tokens[i + 1]));
      // `const parse = async (text) => …`
      const last = tokens.findIndex((_, i) => i >= position && !/^(?:=|async|function)$/.test(tokens[i + 1] ?? ""));
      const list = position < 0 ? undefined : listAfter(tokens, last, false);
      const { receivers } = conventionsOf(path).lexicon;
      return list && parametersIn(list).filter((parameter, i) => i > 0 || !receivers.includes(parameter.name));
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

interface Parameter {
  readonly name: string;
  /** It takes the remaining arguments: by position, or by keyword. */
  readonly rest?: "*" | "**";
}

/** What is in the brackets of `f(…)` and `f<T>(…)`, or for a construction also of `T t(…)` and `T{…}`. */
function listAfter(tokens: Expression, name: number, isConstruction: boolean): Expression | undefined {
  let start = name + 1;
  if (tokens[start] === "<") start = tokens.findIndex((token, i) => i > name && tokens[i - 1] === ">" && token !== ">");
  if (isConstruction && isName(tokens[start])) start += 1;
  const opens = tokens[start] === "(" || (isConstruction && tokens[start] === "{");
  return opens ? tokens.slice(start + 1, partnerOf(tokens, start)) : undefined;
}

/** The `a.b(c)` of `a.b(c).f()`. */
function receiverBefore(tokens: Expression, name: number): Expression {
  let start = name;
  while (isMemberAccess(tokens[start - 1]) && tokens[start - 1] !== "::") {
    start -= 2;
    while (nestingOf(tokens[start]) < 0) start = (partnerOf(tokens, start, -1) ?? 0) - 1;
    if (!isName(tokens[start])) start += 1;
  }
  return tokens.slice(start, Math.max(start, name - 1));
}

function parametersIn(list: Expression): Parameter[] {
  // The comma of `map<K, V> table` separates no parameters.
  const bracketed = list.map((token, i) => {
    if (token === "<" && isName(list[i - 1])) return "[";
    return token === ">" ? "]" : token;
  });
  return splitAt(bracketed, [","]).flatMap((parameter): Parameter | never[] => {
    const [declarator = []] = splitAt(parameter, ["=", ":"]);
    const last = outerPositions(declarator, isName).at(-1);
    // `void (*done)(int)`
    const pointer = declarator.findIndex((token, i) => token === "*" && declarator[i - 1] === "(");
    const name = declarator[pointer >= 0 ? pointer + 1 : (last ?? -1)];
    const [first] = declarator;
    return name ? { name, rest: first === "*" || first === "**" ? first : undefined } : [];
  });
}
