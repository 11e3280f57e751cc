// Whether values that a change supplies can arrive in a line's operands.
import type { Span } from "../languages/facts.ts";
import type { Token } from "../languages/lexicon.ts";
import { conventionsOf } from "../languages/registry.ts";
import type { CodeSymbol, Edge } from "../languages/resolver.ts";
import { wordsOf } from "../languages/text.ts";
import { append, remembered } from "../support/collections.ts";
import { type Expression, isAssignment, isMemberAccess, isName, nestingOf } from "./expressions.ts";
import { ANY_PARAMETER, RECEIVER, type Source } from "./source.ts";

/** The parameters of one symbol that hold such a value, by the keys of `Arguments`. */
export type Values = ReadonlySet<string>;

export const NO_VALUES: Values = new Set();

/** All that effects ask about values. Paths give it its questions, so it needs no search of its own. */
export interface ValueFlow {
  /** What the callee receives of the values that the caller was given. */
  across(edge: Edge, values: Values): Values;
  /** Whether the values that a symbol was given can arrive in these lines of it, or in a condition around them. */
  arrive(symbol: CodeSymbol, values: Values, span: Span): boolean;
}

/**
 * Follows names through arguments and assignments, in any order and whatever checks they pass.
 * It misses what goes through results, output parameters and the fields of other objects.
 */
export class FlowByName implements ValueFlow {
  readonly #source: Source;
  readonly #assignments = new Map<CodeSymbol, ReadonlyMap<string, readonly string[]>>();
  readonly #holders = new WeakMap<Values, Map<CodeSymbol, ReadonlySet<string>>>();

  constructor(source: Source) {
    this.#source = source;
  }

  across(edge: Edge, values: Values): Values {
    if (values.size === 0) return values;
    if (!this.#source.parametersOf(edge.caller)) return new Set([ANY_PARAMETER]);
    return parametersGiven(this.#source, edge, this.#holdersIn(edge.caller, values));
  }

  arrive(symbol: CodeSymbol, values: Values, span: Span): boolean {
    if (values.size === 0) return false;
    if (!this.#source.parametersOf(symbol)) return true;
    const holders = this.#holdersIn(symbol, values);
    const lines = [span, ...this.#headersAround(symbol, span.startLine)];
    return lines.some((own) => mentions(symbol.path, this.#statementAt(symbol, own), holders));
  }

  /** The names in a symbol that are, or are computed from, those parameters. */
  #holdersIn(symbol: CodeSymbol, values: Values): ReadonlySet<string> {
    return remembered(
      remembered(this.#holders, values, () => new Map()),
      symbol,
      () => {
        const holders = new Set([
          ...(values.has(ANY_PARAMETER) ? (this.#source.parametersOf(symbol) ?? []) : values),
          ...(values.has(RECEIVER) ? conventionsOf(symbol.path).lexicon.receivers : []),
        ]);
        const assignments = remembered(this.#assignments, symbol, () =>
          assignmentsIn(symbol.path, this.#source.tokensIn(symbol.path, symbol)),
        );
        for (const name of holders) for (const target of assignments.get(name) ?? []) holders.add(target);
        return holders;
      },
    );
  }

  /** The lines above that are indented less and less: the `if` of a `raise`. */
  #headersAround({ path, line: nameLine }: CodeSymbol, line: number): Span[] {
    const indentOf = (at: number): number => this.#source.lineAt(path, at).search(/\S/);
    const headers: Span[] = [];
    for (let [above, indent] = [line - 1, indentOf(line)]; above > nameLine; above--) {
      const own = indentOf(above);
      if (own <= indentOf(nameLine) || own >= indent) continue;
      indent = own;
      headers.push({ startLine: above, endLine: above });
    }
    return headers;
  }

  /** With the lines that close its parentheses. */
  #statementAt({ path, endLine: limit }: CodeSymbol, { startLine, endLine }: Span): Expression {
    const tokens: string[] = [];
    let open = 0;
    for (let line = startLine; line <= endLine || (open > 0 && line <= limit); line++) {
      for (const { text } of this.#source.tokensIn(path, { startLine: line, endLine: line })) {
        tokens.push(text);
        if (text === "(" || text === ")") open += nestingOf(text);
      }
    }
    return tokens;
  }
}

/** The callee's parameters whose arguments hold any of these names. */
export function parametersGiven(source: Source, edge: Edge, names: ReadonlySet<string>): Values {
  const passed = source.argumentsOf(edge)?.flatMap((call) => [...call]);
  const given = passed?.filter(([, argument]) => mentions(edge.path, argument, names));
  return new Set(given?.map(([parameter]) => parameter) ?? [ANY_PARAMETER]);
}

function mentions(path: string, expression: Expression, names: ReadonlySet<string>): boolean {
  return namesIn(path, expression).some((name) => names.has(name));
}

/** Those inside a formatted string too. */
function namesIn(path: string, expression: Expression): string[] {
  return expression.flatMap((token) => {
    if (token.includes("{")) return wordsOf(conventionsOf(path).withoutProse(token));
    return isName(token) ? token : [];
  });
}

/** For each name, those that are assigned from it: by `a = b`, `for a in b` or `with b as a`. */
function assignmentsIn(path: string, tokens: readonly Token[]): Map<string, string[]> {
  const assignments = new Map<string, string[]>();
  const { receivers, binders } = conventionsOf(path).lexicon;
  for (const statement of statementsIn(tokens)) {
    const forward = statement.findIndex((token) => binders.before.includes(token));
    const isLoop = statement.includes("for");
    const backward = statement.findIndex((token) => isAssignment(token) || (isLoop && binders.after.includes(token)));
    const at = forward >= 0 ? forward : backward;
    if (at < 0) continue;
    const sides = [statement.slice(0, at), statement.slice(at + 1)];
    const [target = [], value = []] = forward >= 0 ? sides.reverse() : sides;
    // Neither the type of `Key key = …` nor the object of `self.key = …` takes the value.
    const isTaker = (token: string, i: number): boolean =>
      isName(token) && !receivers.includes(token) && !isMemberAccess(target[i + 1]) && target[i + 1] !== "(";
    const takers = target.filter((token, i) => isTaker(token, i) && !isName(target[i + 1]) && target[i + 1] !== "*");
    for (const name of new Set(namesIn(path, value))) for (const taker of takers) append(assignments, name, taker);
  }
  return assignments;
}

/** Cut at each `;`, and at each line's end outside parentheses unless an operator goes on. */
function statementsIn(tokens: readonly Token[]): Expression[] {
  const statements: string[][] = [[]];
  let open = 0;
  for (const [i, { text, line }] of tokens.entries()) {
    statements.at(-1)?.push(text);
    if (text !== "{" && text !== "}") open += nestingOf(text);
    const endsLine = open <= 0 && tokens[i + 1]?.line !== line && !/^[-+*/=&|?,]+$/.test(text);
    if (text === ";" || endsLine) statements.push([]);
  }
  return statements;
}
