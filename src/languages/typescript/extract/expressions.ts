// Expressions, as terms, and the sites in them.
import { lazy } from "../../../support/collections.ts";
import type { SyntaxNode } from "../../syntax.ts";
import {
  ANY_KEY,
  ANY_TEXT,
  type Call,
  ITSELF,
  NOTHING,
  PRIMITIVE,
  type SiteKind,
  type TermId,
  UNKNOWN,
  type Variable,
} from "../detail.ts";
import { STORING_METHODS } from "../models/standard.ts";
import {
  CLASSES,
  calleeNameOf,
  FUNCTION_LITERALS,
  indexOf,
  keyOf,
  LITERALS,
  loadedBy,
  misplacedOperandOf,
  partOf,
  partsOf,
  stringOf,
  unwrapped,
  wordsBefore,
} from "../syntax.ts";
import { bind, isExports, shapeBehind, storageOf, storeIn } from "./bindings.ts";
import { classOf } from "./classes.ts";
import { functionOf, methodOf, returnValue } from "./functions.ts";
import { typeArgumentsOf, typeOf } from "./types.ts";
import type { Expected, Walk } from "./walk.ts";

/** A longer string names no route, event or key. */
const MAX_TEXT_LENGTH = 200;

export function expressionOf(walk: Walk, node: SyntaxNode, expected?: Expected, use: SiteKind = "read"): TermId {
  const { type } = node;
  if (isExports(walk, node)) return walk.required(ITSELF);
  if (type === "identifier" || type === "shorthand_property_identifier") return nameOf(walk, node, expected, use);
  if (type === "member_expression" || type === "subscript_expression") return memberOf(walk, node, expected, use);
  if (type === "call_expression" || type === "new_expression")
    return moduleOf(walk, node, use) ?? callOf(walk, node, expected);
  if (LITERALS.has(type) || (type === "template_string" && node.children.length < 2)) {
    const text = stringOf(node, walk.source);
    if (text !== undefined && text.length <= MAX_TEXT_LENGTH) return walk.share(`"${text}`, { kind: "text", text });
    if (type !== "template_string") return type === "null" || type === "undefined" ? NOTHING : PRIMITIVE;
  }
  if (FUNCTION_LITERALS.has(type)) return taken(walk, functionOf(walk, node, { expected }), node, expected, use);
  if (CLASSES.has(type)) return taken(walk, classOf(walk, node), node, expected, use);

  const parts = partsOf(node);
  const [first, second, third] = parts;
  const operand = misplacedOperandOf(node);
  if (operand) {
    if (first !== operand) walk.expression(first);
    return walk.expression(operand, expected, use);
  }
  switch (type) {
    case "this":
      walk.give(walk.place.receiver?.value ?? UNKNOWN, expected, node.startLine);
      return walk.place.receiver?.value ?? UNKNOWN;
    case "super":
      return walk.place.receiver?.parent ?? UNKNOWN;
    case "parenthesized_expression":
    case "non_null_expression":
    case "await_expression":
    case "instantiation_expression":
    case "jsx_expression":
      return walk.expression(first, expected, use);
    case "as_expression":
    case "satisfies_expression":
    case "type_assertion": {
      const [inner, written] = type === "type_assertion" ? [second, first?.children[0]] : [first, second];
      const cast = walk.textOf(written) === "const" ? NOTHING : typeOf(walk, written);
      if (cast === NOTHING || cast === UNKNOWN) return walk.expression(inner, expected, use);
      const value = walk.expression(inner, () => walk.union([cast, expected?.() ?? NOTHING]), use);
      return type === "satisfies_expression" ? value : walk.add({ kind: "cast", type: cast, value });
    }
    case "ternary_expression":
      walk.expression(first, undefined, "select");
      return walk.union([second, third].map((part) => walk.expression(part, expected, use)));
    case "binary_expression":
      return operationOf(walk, node, expected, use);
    case "sequence_expression":
      return parts.map((part) => walk.expression(part)).at(-1) ?? NOTHING;
    case "assignment_expression":
    case "augmented_assignment_expression":
      return assignmentOf(walk, node);
    case "update_expression":
      walk.site("write", walk.expression(first, undefined, "select"), node.endLine);
      return PRIMITIVE;
    case "yield_expression": {
      const isDelegated = first && wordsBefore(first, walk.source).endsWith("*");
      returnValue(walk, first, (value) => (isDelegated ? value : walk.add({ kind: "array", items: [value] })));
      return UNKNOWN;
    }
    case "spread_element": {
      const items = walk.iterate(walk.expression(first), node.startLine);
      walk.give(items, expected, node.startLine);
      return items;
    }
    case "array":
      return arrayOf(walk, parts, expected);
    case "object":
      return objectOf(walk, parts, expected);
    case "jsx_element":
    case "jsx_self_closing_element":
      return elementOf(walk, node);
    case "ERROR":
      walk.statements(node);
      return UNKNOWN;
  }
  for (const part of parts) walk.expression(part, undefined, "select");
  return type === "template_string" ? pathIn(walk, node) : PRIMITIVE;
}

/** A function or a class that is written where a value is wanted. Only its first line hands it on. */
function taken(walk: Walk, id: TermId, node: SyntaxNode, expected: Expected, use: SiteKind): TermId {
  walk.codeTaken++;
  if (use === "read") walk.site("read", id, node.startLine);
  walk.give(id, expected, node.startLine);
  return id;
}

/** A local that is not known to hold a function needs no site: its value had one where it was made. */
function nameOf(walk: Walk, node: SyntaxNode, expected: Expected, use: SiteKind): TermId {
  const id = walk.lookUp(walk.textOf(node));
  const { role = "global", holdsCode } = walk.variableAt(id) ?? {};
  if (role === "global" || role === "alias" || holdsCode) {
    if (use === "read") walk.codeTaken++;
    if (use === "read" || use === "select") walk.site(use, id, node.startLine);
  }
  walk.give(id, expected, node.startLine);
  return id;
}

function memberOf(walk: Walk, node: SyntaxNode, expected: Expected, use: SiteKind): TermId {
  const [property, index] = [partOf(node, "property"), partOf(node, "index")];
  const name = property ? walk.textOf(property) : indexOf(index, walk.source);
  const object = walk.expression(partOf(node, "object"), undefined, name === "bind" ? "read" : "select");
  if (name === undefined) walk.expression(index, undefined, "select");
  const id = name === undefined ? walk.derived("element", object) : walk.member(object, name);
  const line = (property ?? node).endLine;
  if (use !== "call" && (name !== undefined || use === "read")) walk.site(use, id, line);
  walk.give(id, expected, line);
  return id;
}

/** One that goes into no variable is handed on whole: `app.use(require("./routes"))`, `() => import("./Page")`. */
function moduleOf(walk: Walk, node: SyntaxNode, use: SiteKind): TermId | undefined {
  const specifier = loadedBy(node, walk.source);
  if (specifier === undefined) return undefined;
  const module = walk.module(specifier);
  const id = node.children[0]?.type === "import" ? module : walk.required(specifier);
  walk.site("import", module, node.startLine);
  if (use === "read" && !/variable_|await_|assignment_/.test(node.parent?.type ?? ""))
    walk.site("read", id, node.startLine);
  return id;
}

function callOf(walk: Walk, node: SyntaxNode, expected: Expected): TermId {
  const written = partOf(node, "function") ?? partOf(node, "constructor");
  const list = partOf(node, "arguments");
  const given = list?.type === "template_string" ? [list] : partsOf(list);
  if (written && definesMembers(walk, written, given)) return walk.expression(given[0], undefined, "select");

  const isSuper = written?.type === "super";
  const parent = walk.terms[walk.place.receiver?.parent ?? UNKNOWN];
  const callee = isSuper && parent?.kind === "instance" ? parent.of : walk.expression(written, undefined, "call");
  const isNew = node.type === "new_expression" || isSuper || undefined;
  const call: Call = { kind: "call", callee, arguments: [], typeArguments: typeArgumentsOf(walk, node), isNew };
  const id = walk.add(call);
  const method = walk.terms[callee];
  if (method?.kind === "member" && STORING_METHODS.includes(method.name)) storeIn(walk, callee);
  for (const [position, part] of given.entries())
    call.arguments.push(walk.expression(part, argumentOf(walk, id, position)));
  walk.site(isSuper ? "super" : "call", id, (calleeNameOf(node) ?? node).endLine, node);
  walk.give(id, expected, node.startLine);
  return id;
}

function argumentOf(walk: Walk, call: TermId, position: number): Expected {
  return lazy(() => walk.add({ kind: "argument", call, position }));
}

/** `Object.assign(Reply.prototype, { … })`, `Object.defineProperty(exports, …)` and the calls that set a prototype. */
function definesMembers(walk: Walk, callee: SyntaxNode, [target, ...rest]: readonly SyntaxNode[]): boolean {
  const spelling = callee.end - callee.start < 30 ? walk.textOf(callee) : "";
  if (!spelling.startsWith("Object.") && spelling !== "util.inherits") return false;
  const [, form] = /^(?:Object|util)\.(assign|definePropert(?:y|ies)|setPrototypeOf|inherits)$/.exec(spelling) ?? [];
  const isOurs = form === "inherits" || /^(?:this|(?:module\.)?exports)$|\.prototype$/.test(walk.textOf(target));
  const shape = target && isOurs && form ? shapeBehind(walk, target)?.() : undefined;
  if (shape === undefined || !target) return false;
  if (form === "defineProperty") defineProperty(walk, shape, rest[0], rest[1]);
  else if (form === "defineProperties")
    for (const pair of partsOf(rest[0]))
      defineProperty(walk, shape, partOf(pair, "key"), partOf(pair, "value") ?? pair);
  else if (form === "inherits") {
    const prototype = walk.expandoOf(walk.memberOf(shape, "prototype", target.startLine));
    walk.shapeAt(prototype).bases.push(walk.member(walk.expression(rest[0], undefined, "select"), "prototype"));
  } else {
    // Through a variable, since the methods of the source may lead back to this shape.
    const mixins = walk.variable("mixins", "local", target.startLine);
    for (const source of rest) walk.assign(mixins, walk.expression(source, undefined, "select"));
    walk.shapeAt(shape).bases.push(mixins);
  }
  return true;
}

function defineProperty(walk: Walk, shape: TermId, key: SyntaxNode | undefined, node: SyntaxNode | undefined): void {
  const name = (key?.type === "identifier" ? undefined : keyOf(key, walk.source)) ?? ANY_KEY;
  const member = walk.memberOf(shape, name, key?.startLine ?? 1);
  const descriptor = walk.within({ prefix: `${walk.place.prefix}${name}.` }, () =>
    node?.type === "object" ? objectOf(walk, partsOf(node), undefined, shape) : walk.expression(node),
  );
  Object.assign(walk.variableAt(member) as Variable, {
    getter: walk.member(descriptor, "get"),
    setter: walk.member(descriptor, "set"),
  });
  walk.assign(member, walk.member(descriptor, "value"));
  walk.markAsCode(member);
}

function operationOf(walk: Walk, node: SyntaxNode, expected: Expected, use: SiteKind): TermId {
  const [left, right] = [partOf(node, "left"), partOf(node, "right")];
  const operator = right && wordsBefore(right, walk.source);
  if (operator === "||" || operator === "??")
    return walk.union([left, right].map((part) => walk.expression(part, expected, use)));
  const tested = walk.expression(left, undefined, "select");
  if (operator === "&&") return walk.expression(right, expected, use);
  const other = walk.expression(right, undefined, "select");
  const { role } = walk.variableAt(tested) ?? {};
  if (operator === "instanceof" && (role === "local" || role === "parameter"))
    walk.assign(tested, walk.derived("instance", other));
  return operator === "+" && node.parent?.type !== node.type ? pathIn(walk, node) : PRIMITIVE;
}

/** A computed string is kept only if it may be a URL: `"/users/" + id` as `/users/*`. */
function pathIn(walk: Walk, node: SyntaxNode): TermId {
  const spell = (part: SyntaxNode): string => {
    if (part.type === "string_fragment") return walk.textOf(part);
    const isJoined = part.type.endsWith("string") || part.type === "binary_expression";
    return isJoined ? part.children.map(spell).join("") : ANY_TEXT;
  };
  const text = node.end - node.start <= MAX_TEXT_LENGTH && walk.textOf(node).includes("/") ? spell(node) : "";
  return text.includes("/") ? walk.share(`"${text}`, { kind: "text", text }) : PRIMITIVE;
}

const DISPOSERS = ["[Symbol.dispose]", "[Symbol.asyncDispose]"];

function assignmentOf(walk: Walk, node: SyntaxNode): TermId {
  const [left, right] = [partOf(node, "left"), partOf(node, "right")];
  if (!left || !right) return UNKNOWN;
  if (left.type.endsWith("_pattern")) {
    const value = walk.expression(right);
    bind(walk, left, value);
    return value;
  }
  // The grammar reads `using file = open()` as an assignment.
  for (const name of left.start > node.start ? DISPOSERS : [])
    walk.site("read", walk.member(walk.declare(left), name), left.endLine);
  const target = walk.expression(left, undefined, "write");
  if (node.type !== "assignment_expression") {
    walk.site("select", left.type === "identifier" ? NOTHING : target, left.endLine);
    if (!/^[|&?]{2}=$/.test(wordsBefore(right, walk.source)))
      return walk.union([PRIMITIVE, walk.expression(right, undefined, "select")]);
  }
  if (walk.terms[target]?.kind === "element") storeIn(walk, target);
  const storage = storageOf(walk, left);
  const isTyped = left.type !== "identifier" || walk.variableAt(storage)?.type !== undefined;
  const read = lazy(() => walk.expression(right, isTyped ? () => target : undefined));
  if (storage !== undefined && left.type !== "identifier") walk.fill(storage, read);
  else if (storage !== undefined) walk.assign(storage, read());
  return node.type === "assignment_expression" ? read() : walk.union([target, read()]);
}

/** Past this many, the items of an array are not told apart by position. */
const MAX_TUPLE_LENGTH = 8;

function arrayOf(walk: Walk, parts: readonly SyntaxNode[], expected: Expected): TermId {
  const item = expected && (() => walk.derived("element", expected()));
  const items = parts.map((part) => walk.expression(part, item));
  const isTuple =
    parts.length > 0 && parts.length <= MAX_TUPLE_LENGTH && !parts.some(({ type }) => type === "spread_element");
  // Only the functions that are pushed are followed, so it takes a type to say what an empty one will hold.
  const any = parts[0] || expected ? walk.union(items) : UNKNOWN;
  return walk.add(isTuple ? { kind: "array", items, isTuple } : { kind: "array", items: [any] });
}

/** `self` is the shape that `this` stands for in its methods, if that is another. */
function objectOf(walk: Walk, parts: readonly SyntaxNode[], expected: Expected, self?: TermId): TermId {
  const id = walk.shape({ owner: walk.place.owner });
  const receiver = { value: walk.union([self ?? id, expected?.() ?? NOTHING]), shape: () => self ?? id };
  for (const part of parts) {
    const key =
      partOf(part, "key") ?? partOf(part, "name") ?? (part.type === "jsx_attribute" ? part.children[0] : part);
    const name = keyOf(key, walk.source);
    const wanted =
      expected && (() => (name === undefined ? walk.derived("element", expected()) : walk.member(expected(), name)));
    const value = part.type === "jsx_attribute" ? partsOf(part)[1] : (partOf(part, "value") ?? part);
    if (part.type === "spread_element" || part.type === "jsx_expression") {
      const [spread] = partsOf(part.type === "jsx_expression" ? partsOf(part)[0] : part);
      walk.shapeAt(id).bases.push(walk.expression(spread, expected));
    } else if (part.type === "method_definition") {
      taken(walk, methodOf(walk, part, id, { expected: wanted, receiver }), key ?? part, wanted, "read");
    } else if (key && value) {
      if (name === undefined) walk.expression(key.children[0], undefined, "select");
      const inner = unwrapped(value);
      walk.fill(walk.memberOf(id, name ?? ANY_KEY, key.startLine), () =>
        inner.type === "function_expression"
          ? taken(walk, functionOf(walk, inner, { expected: wanted, receiver }), inner, wanted, "read")
          : walk.expression(value, wanted),
      );
    }
  }
  return id;
}

/** A tag in lower case is the browser's, and calls nothing of ours. */
function elementOf(walk: Walk, node: SyntaxNode): TermId {
  const tag = partOf(node, "open_tag") ?? node;
  const name = partOf(tag, "name");
  const attributes = tag.children.filter(({ field }) => field === "attribute");
  const isComponent =
    name?.type === "member_expression" || (name?.type === "identifier" && !/^[a-z]/.test(walk.textOf(name)));
  const call: Call | undefined = isComponent
    ? { kind: "call", callee: walk.expression(name, undefined, "call"), arguments: [] }
    : undefined;
  const id = call && walk.add(call);
  const hasHandlers = attributes.some(({ start }) => walk.source.startsWith("on", start));
  const props =
    id === undefined ? () => (hasHandlers ? walk.lookUp("GlobalEventHandlers") : PRIMITIVE) : argumentOf(walk, id, 0);
  if (call || attributes.length > 0) {
    const object = objectOf(walk, attributes, props);
    call?.arguments.push(object);
  }
  // Children are not among its lines: a new one is a call of its own.
  if (id !== undefined) walk.site("call", id, (calleeNameOf(tag) ?? tag).endLine, tag);
  for (const child of tag === node ? [] : node.children) {
    const isRenderer = FUNCTION_LITERALS.has(child.children[0]?.type ?? "");
    if (child.field === undefined)
      walk.expression(child, isRenderer && props ? () => walk.member(props(), "children") : undefined);
  }
  return PRIMITIVE;
}
