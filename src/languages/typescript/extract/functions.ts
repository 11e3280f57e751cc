// Functions of every form: declarations, methods, accessors and callbacks.
import { lazy } from "../../../support/collections.ts";
import type { Span } from "../../facts.ts";
import type { SyntaxNode } from "../../syntax.ts";
import { ANY_KEY, ITSELF, NOTHING, type TermId, type Variable } from "../detail.ts";
import { TEST_CALLS } from "../models/tests.ts";
import {
  calleeNameOf,
  isInline,
  keyOf,
  nameNodeOf,
  namesIn,
  parametersOf,
  partOf,
  partsOf,
  takerOf,
  wordsBefore,
} from "../syntax.ts";
import { bind, isExports, shapeBehind } from "./bindings.ts";
import { genericsOf, pathOf, restOf, typeOf } from "./types.ts";
import type { DraftSymbol, Expected, NodePlace, Walk } from "./walk.ts";

interface FunctionOptions {
  readonly expected?: Expected;
  /** With what stands before it: overloads, decorators, `export`. */
  readonly span?: Span;
  readonly receiver?: NodePlace["receiver"];
  /** Walked first, as its own code. */
  readonly prologue?: (parameters: readonly TermId[]) => void;
}

export function functionOf(walk: Walk, node: SyntaxNode, options: FunctionOptions = {}): TermId {
  const symbol = isInline(node, walk.source) ? undefined : symbolFor(walk, node, options.span ?? node);
  const place = symbol === undefined ? {} : walk.placeOf(symbol);
  const receiver = node.type === "arrow_function" ? walk.place.receiver : (options.receiver ?? receiverOf(walk, node));
  return walk.inside({ ...place, receiver }, () => {
    const ownName = node.type === "function_expression" ? partOf(node, "name") : undefined;
    const self = ownName && walk.declare(ownName);
    if (self !== undefined) (walk.variableAt(self) as Variable).holdsCode = true;
    const id = walk.inside({}, () => definitionOf(walk, node, symbol, options));
    if (self !== undefined) walk.assign(self, id);
    return id;
  });
}

function definitionOf(walk: Walk, node: SyntaxNode, symbol: number | undefined, options: FunctionOptions): TermId {
  const { expected, prologue } = options;
  const generics = genericsOf(walk, node);
  const declared = parametersOf(node);
  const parameters = declared.map((part, position) => parameterOf(walk, part, position, expected));
  const result = walk.variable(`${walk.symbols[walk.place.owner]?.name}()`, "local", node.startLine);
  const variable = walk.variableAt(result) as Variable;
  const [annotation, body] = [partOf(node, "return_type"), partOf(node, "body")];
  if (annotation) variable.type = typeOf(walk, annotation);
  if (partsOf(annotation)[0]?.type === "function_type") variable.holdsCode = true;
  const returned = annotation ? () => variable.type as TermId : expected && (() => walk.derived("result", expected()));
  const [first] = partsOf(partOf(node, "parameters"));
  const typed = first && first !== declared[0] && typeOf(walk, partOf(first, "type"));
  const receiver = typed ? { value: typed, shape: lazy(() => walk.shape()) } : walk.place.receiver;

  walk.within({ receiver, result: { variable, expected: returned } }, () => {
    prologue?.(parameters);
    if (body?.type === "statement_block") walk.statements(body);
    else returnValue(walk, body);
  });
  const hasClosures = symbol !== undefined && walk.symbols.length > symbol + 1;
  if (hasClosures && variable.values.some((id) => id > NOTHING)) variable.holdsCode = true;
  return walk.add({ kind: "function", symbol, generics, parameters, result, ...restOf(declared) });
}

/** A declared result is all that callers need, so an edit to the body does not concern them, unless it gives a closure. */
export function returnValue(walk: Walk, node: SyntaxNode | undefined, wrap = (value: TermId) => value): void {
  const { result } = walk.place;
  const value = walk.expression(node, result?.expected);
  const { holdsCode, type } = walk.variableAt(value) ?? {};
  const isCode =
    result?.variable.holdsCode || walk.terms[value]?.kind === "function" || (holdsCode && type === undefined);
  if (result && (result.variable.type === undefined || isCode) && value !== NOTHING)
    result.variable.values.push(wrap(value));
}

function parameterOf(walk: Walk, node: SyntaxNode, position: number, expected: Expected): TermId {
  const written = partOf(node, "pattern") ?? node;
  const pattern = written.type === "rest_pattern" ? (partsOf(written)[0] ?? written) : written;
  const isPlain = pattern.type === "identifier";
  const id = isPlain ? walk.declare(pattern, "parameter") : walk.variable(`{${position}}`, "parameter", node.startLine);
  const variable = walk.variableAt(id) as Variable;
  const annotation = partOf(node, "type");
  if (annotation) variable.type = typeOf(walk, annotation);
  else if (expected && written === pattern) variable.type = walk.add({ kind: "parameter", of: expected(), position });
  walk.assign(id, walk.expression(partOf(node, "value"), annotation && (() => id)));
  for (const part of node.children) if (part.type === "decorator") walk.expression(partsOf(part)[0]);
  if (!isPlain) {
    for (const name of namesIn(pattern)) walk.declare(name);
    bind(walk, pattern, id);
  }
  return id;
}

/** `this` in `app.init = function () {}` is `app`, and in `function Reply() {}` an object with that prototype. */
function receiverOf(walk: Walk, node: SyntaxNode): NodePlace["receiver"] {
  const object = node.field === "right" ? partOf(partOf(node.parent, "left"), "object") : undefined;
  const name = nameNodeOf(node);
  const mayConstruct = /^_?[A-Z]/.test(walk.textOf(name)) && !walk.textOf(object).endsWith(".prototype");
  if (!mayConstruct) {
    const shape = object && shapeBehind(walk, object);
    return shape && { value: isExports(walk, object) ? walk.required(ITSELF) : pathOf(walk, object), shape };
  }
  const isUsed = name?.type === "identifier" && /\bthis\b/.test(walk.textOf(node));
  const statics = isUsed ? shapeBehind(walk, name)?.() : undefined;
  const prototype = statics && walk.memberOf(statics, "prototype", node.startLine);
  return prototype ? { value: prototype, shape: () => walk.expandoOf(prototype) } : undefined;
}

function symbolFor(walk: Walk, node: SyntaxNode, { startLine, endLine }: Span): number {
  const name = nameNodeOf(node);
  const line = name?.startLine ?? node.startLine;
  const spelling = name ? (keyOf(name, walk.source) ?? oneLine(walk.textOf(name))) : labelOf(walk, node);
  const index = walk.symbol(spelling, "function", line, { startLine: Math.min(startLine, line), endLine });
  const callee = partOf(takerOf(node), "function");
  const isTest = callee && partsOf(node.parent)[0] !== node && TEST_CALLS.test.test(walk.textOf(callee).slice(0, 80));
  if (isTest) (walk.symbols[index] as DraftSymbol).entryPoint = "test";
  return index;
}

/** An anonymous function goes by what takes it, so that it stays itself when others come and go: `<get /health>`. */
export function labelOf(walk: Walk, node: SyntaxNode): string {
  if (node.parent?.type === "export_statement") return "default";
  const attribute = node.parent?.parent;
  if (attribute?.type === "jsx_attribute") return `<${walk.textOf(attribute.children[0])}>`;
  let taker = takerOf(node);
  const [first] = partsOf(partOf(taker, "arguments"));
  // `it.each(rows)("adds", () => …)`
  if (partOf(taker, "function")?.type === "call_expression") taker = partOf(taker, "function");
  const name = taker && calleeNameOf(taker);
  const title = first?.type.endsWith("string") ? ` ${oneLine(walk.textOf(first).slice(1, -1))}` : "";
  return name?.type.endsWith("identifier") ? `<${walk.textOf(name)}${title}>` : "<function>";
}

const MAX_LABEL_LENGTH = 120;

function oneLine(text: string): string {
  return text.slice(0, MAX_LABEL_LENGTH).replace(/\s+/g, " ");
}

/** A method or an accessor of a class or an object. Gives its variable. */
export function methodOf(walk: Walk, node: SyntaxNode, shape: TermId, options: FunctionOptions): TermId {
  const name = partOf(node, "name") ?? node;
  const key = keyOf(name, walk.source);
  if (key === undefined) walk.expression(name.children[0], undefined, "select");
  const other = walk.shapeAt(shape).label ? walk.textOf(name) : ANY_KEY;
  const member = walk.memberOf(shape, key ?? other, name.startLine);
  const variable = walk.variableAt(member) as Variable;
  const accessor = /\b[gs]et$/.exec(wordsBefore(name, walk.source))?.[0];
  const value = functionOf(walk, node, accessor ? { ...options, expected: undefined } : options);
  if (accessor) variable[accessor === "get" ? "getter" : "setter"] = value;
  else variable.values.push(value);
  walk.markAsCode(member);
  return value;
}
