// The parameters of a function and the arguments of a call, read from their tokens.
import {
  type Expression,
  isMemberAccess,
  isName,
  nestingOf,
  outerPositions,
  partnerOf,
  splitAt,
} from "./expressions.ts";
import type { Lexicon } from "./lexicon.ts";

/** What one call gives its callee, by the parameter's name or one of the two keys below. */
export type Arguments = ReadonlyMap<string, Expression>;

/** The object on which a method is called. */
export const RECEIVER = ".";
/** What could go to any parameter: `*items`, or the whole of a call that has no plain form. */
export const ANY_PARAMETER = "*";

export interface WrittenParameter {
  readonly name: string;
  /** It takes the remaining arguments. */
  readonly rest?: keyof Lexicon["rest"];
}

/** Those of the function of that name, without its receiver. Undefined if no list follows the name. */
export function parametersIn(header: Expression, name: string, lexicon: Lexicon): WrittenParameter[] | undefined {
  let position = header.findIndex((token, i) => token === name && !isMemberAccess(header[i + 1]));
  if (position < 0) return undefined;
  while (lexicon.beforeParameters.includes(header[position + 1] ?? "")) position++;
  const list = listAfter(header, position, false);
  if (!list) return undefined;
  // The comma of `map<K, V> table` separates no parameters.
  const bracketed = list.map((token, i) => {
    if (token === "<" && isName(list[i - 1])) return "[";
    return token === ">" ? "]" : token;
  });
  const parameters = splitAt(bracketed, [","]).flatMap((parameter): WrittenParameter | never[] => {
    const [declarator = []] = splitAt(parameter, ["=", ":"]);
    const name = lexicon.innerNameOf?.(declarator) ?? declarator[outerPositions(declarator, isName).at(-1) ?? -1];
    return name ? { name, rest: restMarkedBy(declarator[0], lexicon) } : [];
  });
  return parameters.filter((parameter, i) => i > 0 || !lexicon.receivers.includes(parameter.name));
}

/** For the call whose callee is named at that position. */
export function argumentsAt(
  tokens: Expression,
  position: number,
  parameters: readonly WrittenParameter[],
  isConstruction: boolean,
  lexicon: Lexicon,
): Arguments {
  const bound = bind(listAfter(tokens, position, isConstruction) ?? [], parameters, lexicon);
  const receiver = receiverBefore(tokens, position, lexicon);
  return receiver.length > 0 ? bound.set(RECEIVER, receiver) : bound;
}

function bind(list: Expression, parameters: readonly WrittenParameter[], lexicon: Lexicon): Map<string, Expression> {
  const positional = parameters.filter(({ rest }) => rest !== "byKeyword");
  const restAt = positional.findIndex(({ rest }) => rest);
  const bound = new Map<string, Expression>();
  for (const [position, argument] of splitAt(list, [","]).entries()) {
    const [first, second] = argument;
    const isKeyword = lexicon.hasKeywordArguments && second === "=";
    const named = isKeyword && parameters.find(({ name }) => name === first);
    const parameter = isKeyword
      ? named || parameters.find(({ rest }) => rest === "byKeyword")
      : positional[restAt < 0 ? position : Math.min(position, restAt)];
    const key = (!restMarkedBy(first, lexicon) && parameter?.name) || ANY_PARAMETER;
    if (first) bound.set(key, [...(bound.get(key) ?? []), ...(named ? argument.slice(2) : argument)]);
  }
  return bound;
}

function restMarkedBy(token: string | undefined, { rest }: Lexicon): WrittenParameter["rest"] {
  return (["byPosition", "byKeyword"] as const).find((way) => token !== undefined && rest[way] === token);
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
function receiverBefore(tokens: Expression, name: number, { scopeAccess }: Lexicon): Expression {
  let start = name;
  while (isMemberAccess(tokens[start - 1]) && tokens[start - 1] !== scopeAccess) {
    start -= 2;
    while (nestingOf(tokens[start]) < 0) start = (partnerOf(tokens, start, -1) ?? 0) - 1;
    if (!isName(tokens[start])) start += 1;
  }
  return tokens.slice(start, Math.max(start, name - 1));
}
