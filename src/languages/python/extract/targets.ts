// Binds a value to whatever can stand on the left of `=`, after `for` or after `as`.
import type { SyntaxNode } from "../../syntax.ts";
import { type ExpressionId, UNKNOWN } from "../detail.ts";
import { variableIn } from "./tables.ts";
import type { Walk } from "./walk.ts";

type Bind = (name: string, value: ExpressionId) => void;

export function assignTo(walk: Walk, target: SyntaxNode | undefined, value: ExpressionId, bind?: Bind): void {
  if (!target) return;
  const type = target.type;
  if (type === "identifier") {
    if (bind) bind(walk.textOf(target), value);
    else walk.bind(walk.textOf(target), value);
    return;
  }
  const parts = walk.children(target);
  if (type === "attribute") {
    const [object, name] = parts;
    if (name) storeAttribute(walk, walk.expression(object, "operand"), walk.textOf(name), value, name.startLine);
  } else if (type === "subscript") {
    const [object = UNKNOWN, key = UNKNOWN] = parts.map((part) => walk.expression(part, "operand"));
    const stored = parts[1]?.type === "slice" ? walk.tables.derived("element", value) : value;
    walk.tables.stores.push({ object, key, value: stored, line: target.startLine });
    walk.protocol("__setitem__", object, target);
    walk.protocol("__hash__", key, target);
  } else if (SEQUENCES.has(type)) {
    walk.nested(target, () => unpack(walk, target, parts, value, bind));
  } else {
    walk.nested(target, () => assignTo(walk, parts[0], value, bind));
  }
}

export const SEQUENCES = new Set(["pattern_list", "tuple_pattern", "list_pattern", "tuple", "list", "expression_list"]);

function unpack(
  walk: Walk,
  target: SyntaxNode,
  parts: readonly SyntaxNode[],
  value: ExpressionId,
  bind: Bind | undefined,
): void {
  const { tables } = walk;
  const star = parts.findIndex((part) => walk.text[part.start] === "*");
  walk.protocol("__iter__", value, target);
  parts.forEach((part, position) => {
    const index = star >= 0 && position > star ? position - parts.length : position;
    const item =
      position === star
        ? tables.add({ kind: "display", type: "list", items: [tables.derived("element", value)], summarized: true })
        : tables.add({ kind: "unpacked", object: value, index });
    assignTo(walk, part, item, bind);
  });
}

export function storeAttribute(
  walk: Walk,
  object: ExpressionId,
  name: string,
  value: ExpressionId,
  line: number,
): void {
  const { tables } = walk;
  const field = fieldOf(walk, object, name);
  tables.stores.push({ object, attribute: name, value, line, ...(field && { isField: true }) });
  walk.site("write", tables.attribute(object, name), line);
  walk.frame.locals.forget(`${object}.${name}`);
  field?.values.push(value);
}

/** The field that `object.name` is, if `object` is the `self` or `cls` of an enclosing method. */
export function fieldOf(walk: Walk, object: ExpressionId, name: string): ReturnType<typeof variableIn> | undefined {
  const receiver = walk.tables.get(object);
  for (let frame: Walk["frame"] | undefined = walk.frame; frame?.outer; frame = frame.outer) {
    const isReceiver =
      receiver.kind === "parameter"
        ? receiver.scope === frame.id && receiver.index === 0
        : receiver.kind === "name" && receiver.name === frame.scope.parameters?.[0]?.name;
    if (!isReceiver) continue;
    if (!frame.scope.receiver) return undefined;
    frame.outer.scope.fields ??= new Map();
    return variableIn(frame.outer.scope.fields, name);
  }
  return undefined;
}

export function deleteTarget(walk: Walk, target: SyntaxNode): void {
  const parts = walk.children(target);
  if (target.type === "attribute") {
    const deleted = walk.tables.attribute(walk.expression(parts[0], "operand"), walk.textOf(parts[1]));
    walk.site("delete", deleted, (parts[1] ?? target).startLine);
  } else if (target.type === "subscript") {
    const [object = UNKNOWN] = parts.map((part) => walk.expression(part, "operand"));
    walk.protocol("__delitem__", object, target);
  } else {
    for (const part of parts) walk.nested(part, () => deleteTarget(walk, part));
  }
}
