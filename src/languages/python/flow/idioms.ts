// The spellings that formatters and linters exchange for one another, each read as one.
//
// `"%s!" % name`, `"{}!".format(name)`, `name + "!"` and `f"{name}!"` are the same value, as are `set(x for x in xs)`
// and `{x for x in xs}`.

import type { SyntaxNode } from "../../syntax.ts";
import { DECLARATIONS } from "../models/declarations.ts";
import { argumentsOf, operatorBetween, partOf, partsOf, type TextOf } from "./syntax.ts";

/** The text of a string, and the expressions in it. A conversion such as `!r` follows its expression as text. */
export type TextPiece = string | SyntaxNode;

// Their groups are an escaped character, the position or keyword of a value, and its conversion. Any other match gives up.
const PERCENT_HOLES = /%(%)|%\(?((?<=\()\w+|)\)?([sr]|[\d.]*[dfoxX])|%/g;
const BRACE_HOLES = /([{}])\1|\{(\w*)((?:![sr])?(?::[^{}]*)?)\}|[{}]/g;

/** Undefined for what is not evidently a string, or is bytes. */
export function piecesOf(node: SyntaxNode, textOf: TextOf): TextPiece[] | undefined {
  return STRING_READERS.get(node.type)?.(node, textOf);
}

const STRING_READERS = new Map<string, typeof piecesOf>([
  ["string", piecesOfString],
  ["parenthesized_expression", (node, textOf) => partsOf(node).map((part) => piecesOf(part, textOf))[0]],
  ["concatenated_string", (node, textOf) => joined(partsOf(node), textOf)],
  ["call", piecesOfFormat],
  ["binary_operator", piecesOfOperation],
]);

function piecesOfOperation(node: SyntaxNode, textOf: TextOf): TextPiece[] | undefined {
  const [left, right] = partsOf(node);
  if (!left || !right) return undefined;
  const operator = operatorBetween([left, right], textOf);
  if (operator === "+") return joined(summandsOf(node, textOf), textOf);
  const values = /^(?:tuple|dictionary)$/.test(right.type) ? partsOf(right) : [right];
  return operator === "%" ? filled(left, PERCENT_HOLES, values, textOf) : undefined;
}

function piecesOfString(node: SyntaxNode, textOf: TextOf): TextPiece[] | undefined {
  const [start, ...parts] = partsOf(node);
  if (/b/i.test(textOf(start))) return undefined;
  const isRaw = /r/i.test(textOf(start));
  return parts.flatMap((part): TextPiece | TextPiece[] => {
    const [hole, ...rest] = part.type === "interpolation" ? partsOf(part) : [];
    if (hole)
      return [
        hole,
        ...rest.flatMap((it) =>
          it.type === "type_conversion" ? textOf(it).replace("!s", "") : specifierOf(it, textOf),
        ),
      ];
    if (part.type !== "string_content") return [];
    const text = isRaw
      ? textOf(part).replaceAll("\\", "\\\\")
      : textOf(part).replace(/\\(\\|["'])/g, (all, it) => (it === "\\" ? all : it));
    return /f/i.test(textOf(start)) ? text.replace(/([{}])\1/g, "$1") : text;
  });
}

/** `:>{width}` holds an expression too. */
function specifierOf(specifier: SyntaxNode, textOf: TextOf): TextPiece[] {
  return [textOf(specifier), ...partsOf(specifier).flatMap((hole) => partsOf(hole).slice(0, 1))];
}

function piecesOfFormat(call: SyntaxNode, textOf: TextOf): TextPiece[] | undefined {
  const callee = partOf(call, "function");
  const template = textOf(partOf(callee, "attribute")) === "format" ? partOf(callee, "object") : undefined;
  return template && filled(template, BRACE_HOLES, partsOf(partOf(call, "arguments")), textOf);
}

function filled(
  template: SyntaxNode,
  holes: RegExp,
  values: readonly SyntaxNode[],
  textOf: TextOf,
): TextPiece[] | undefined {
  const texts = /string$|^parenthesized/.test(template.type) ? piecesOf(template, textOf) : undefined;
  if (!texts?.every((piece) => typeof piece === "string") || values.some(({ type }) => type.endsWith("splat")))
    return undefined;
  const [text, pieces, used] = [texts.join(""), [] as TextPiece[], new Set<SyntaxNode>()];
  let [end, count] = [0, 0];
  for (const { 0: hole, 1: escaped, 2: key, 3: conversion = "", index } of text.matchAll(holes)) {
    pieces.push(text.slice(end, index), escaped ?? "");
    end = index + hole.length;
    if (escaped) continue;
    const named = (each: SyntaxNode): boolean =>
      textOf(partOf(each, "name") ?? partOf(each, "key")).replace(/["']/g, "") === key;
    const value =
      key === undefined ? undefined : /^\d*$/.test(key) ? values[key ? Number(key) : count++] : values.find(named);
    if (!value) return undefined;
    used.add(value);
    const given = /^(?:keyword_argument|pair)$/.test(value.type) ? partOf(value, "value") : value;
    pieces.push(
      given ?? value,
      conversion
        .replace(/^!?s/, "")
        .replace(/^r/, "!r")
        .replace(/^(?=[\w.])/, ":"),
    );
  }
  return used.size === values.length ? [...pieces, text.slice(end)] : undefined;
}

function summandsOf(sum: SyntaxNode, textOf: TextOf): SyntaxNode[] {
  const summands: SyntaxNode[] = [];
  for (let node = sum; ; ) {
    const [left, right] = node.type === "binary_operator" ? partsOf(node) : [];
    if (!left || !right || operatorBetween([left, right], textOf) !== "+") return [node, ...summands.reverse()];
    summands.push(right);
    node = left;
  }
}

function joined(parts: readonly SyntaxNode[], textOf: TextOf): TextPiece[] | undefined {
  const all = parts.map((part) => piecesOf(part, textOf));
  return all.some(Boolean) ? parts.flatMap((part, i) => all[i] ?? part) : undefined;
}

const COMPREHENSIONS: Readonly<Record<string, string>> = {
  list: "list_comprehension",
  set: "set_comprehension",
  dict: "dictionary_comprehension",
};

/** For `set(x for x in xs)` and its like, the comprehension that it amounts to. */
export function asComprehension(call: SyntaxNode, textOf: TextOf): SyntaxNode | undefined {
  const name = textOf(partOf(call, "function"));
  const [only, ...others] = argumentsOf(call);
  const isOfOne = only && others.length === 0 && /^(?:generator_expression|list_comprehension)$/.test(only.type);
  return isOfOne && Object.hasOwn(COMPREHENSIONS, name) ? { ...only, type: COMPREHENSIONS[name] as string } : undefined;
}

const TAKES_SEVERAL = /\b(?:isinstance|issubclass|startswith|endswith)\b/;

/** For `isinstance(x, (A, B))`, the arguments of the tests that it joins by `or`: `x, A` and `x, B`. */
export function alternativesOf(call: SyntaxNode, textOf: TextOf): SyntaxNode[][] | undefined {
  const given = argumentsOf(call);
  const callee = partOf(call, "function");
  // Its subject is read for each, so nested ones would take exponential time.
  const isAlone = () => textOf(call).split(TAKES_SEVERAL).length === 2;
  const last = TAKES_SEVERAL.test(textOf(partOf(callee, "attribute") ?? callee)) && isAlone() && given.at(-1);
  const listed = (node: SyntaxNode): SyntaxNode[] =>
    node.type === "tuple" || operatorBetween(partsOf(node), textOf) === "|" ? partsOf(node).flatMap(listed) : [node];
  const alternatives = last ? listed(last) : [];
  return alternatives.length > 1 ? alternatives.map((each) => given.with(-1, each)) : undefined;
}

export function plainName(name: string): string {
  return /^(?:IO|Environment|Windows)Error$/.test(name) ? "OSError" : name;
}

/** By a function's name, where its last argument by position stands if it is the default, and how that is spelled. */
const DEFAULTS = new Map<string, readonly [number, RegExp]>([
  ["get", [1, /^None$/]],
  ["open", [1, /^["']rt?["']$/]],
  ["encode", [0, /^["']utf-?8["']$/i]],
  ["decode", [0, /^["']utf-?8["']$/i]],
]);

/** Without descriptions, and those that say what goes without saying: `super(Job, self)`, `options.get("size", None)`. */
export function essentialArguments(
  name: string,
  given: readonly SyntaxNode[],
  isOwn: (node: SyntaxNode) => boolean,
  textOf: TextOf,
): readonly SyntaxNode[] {
  if (DECLARATIONS.callee.test(name))
    return given.filter(
      (it) => it.type !== "keyword_argument" || !DECLARATIONS.description.test(textOf(partOf(it, "name"))),
    );
  const [first, second] = given;
  if (name === "super" && first && second && isOwn(second) && textOf(first) === textOf(classNameAround(first)))
    return [];
  const last = given.findLastIndex(({ type }) => type !== "keyword_argument");
  // To `gzip.open`, the default is another.
  const isOtherOpen = name === "open" && textOf(partOf(first?.parent?.parent, "function")) !== name;
  const [position, spelling] = (!isOtherOpen && DEFAULTS.get(name)) || [];
  return last === position && spelling?.test(textOf(given[last])) ? given.toSpliced(last, 1) : given;
}

function classNameAround(node: SyntaxNode): SyntaxNode | undefined {
  let around = node.parent;
  while (around && around.type !== "class_definition") around = around.parent;
  return partOf(around, "name");
}

/** To loop over `table.keys()`, or look in it, is to do so with `table`. */
export function withoutKeys(items: SyntaxNode, textOf: TextOf): SyntaxNode {
  const callee = items.type === "call" ? partOf(items, "function") : undefined;
  return (textOf(partOf(callee, "attribute")) === "keys" && partOf(callee, "object")) || items;
}
