// Classes. A class's own code is what making an instance runs besides the constructor: the initializers of its fields.
import type { Span, Visibility } from "../../facts.ts";
import type { SyntaxNode } from "../../syntax.ts";
import { NOTHING, type TermId, type Variable } from "../detail.ts";
import {
  childOfType,
  declaresField,
  FUNCTION_LITERALS,
  keyOf,
  nameNodeOf,
  parametersOf,
  partOf,
  partsOf,
  unwrapped,
} from "../syntax.ts";
import { functionOf, labelOf, methodOf } from "./functions.ts";
import { readTemplateOf } from "./templates.ts";
import { genericsOf, memberType, typeArgumentsOf, typeOf } from "./types.ts";
import type { NodePlace, Walk } from "./walk.ts";

/** The instances' side of a class, or its static one. */
interface Side {
  readonly shape: TermId;
  readonly receiver: NodePlace["receiver"];
  /** The symbol that runs the initializers. */
  readonly initializer: number;
}

export function classOf(walk: Walk, node: SyntaxNode, span: Span = node): TermId {
  const [name, definer] = [nameNodeOf(node), walk.place.owner];
  const spelling = keyOf(name, walk.source) ?? labelOf(walk, node).replace("<function>", "<class>");
  const symbol = walk.symbol(spelling, "class", name?.startLine ?? node.startLine, span);
  const heritage = childOfType(node, "class_heritage");
  const clause = childOfType(heritage, "extends_clause");
  const base = clause && walk.expression(partOf(clause, "value"), undefined, "select");

  return walk.inside(walk.placeOf(symbol), () => {
    const self = walk.variable(spelling, "local", node.startLine);
    if (node.type === "class" && partOf(node, "name"))
      walk.place.scope.names.set(walk.textOf(partOf(node, "name")), self);
    const generics = genericsOf(walk, node);
    const parent =
      clause &&
      walk.add({ kind: "instance", of: base as TermId, typeArguments: typeArgumentsOf(walk, clause), isExact: true });
    const interfaces = partsOf(childOfType(heritage, "implements_clause")).map((part) => typeOf(walk, part));
    const sideOf = (value: TermId, inherited: TermId | undefined, initializer: number): Side => {
      const shape = walk.shape({ label: walk.place.prefix });
      if (inherited !== undefined) walk.shapeAt(shape).bases.push(inherited);
      return { shape, receiver: { value, shape: () => shape, parent: inherited }, initializer };
    };
    const [instance, statics] = [sideOf(walk.derived("instance", self), parent, symbol), sideOf(self, base, definer)];
    const id = walk.add({
      kind: "class",
      symbol,
      generics,
      base,
      interfaces,
      instance: instance.shape,
      statics: statics.shape,
    });
    walk.assign(self, id);
    walk.site("initialize", id, walk.symbols[symbol]?.line as number);
    for (const part of [...(node.parent?.type === "export_statement" ? node.parent.children : []), ...node.children])
      if (part.type === "decorator") {
        decorate(walk, part, id, definer);
        readTemplateOf(walk, part, walk.derived("instance", self));
      }
    readMembers(walk, partsOf(partOf(node, "body")), instance, statics);
    return id;
  });
}

function readMembers(walk: Walk, parts: readonly SyntaxNode[], instance: Side, statics: Side): void {
  /** The decorators and overloads of the next method. */
  let leading: SyntaxNode[] = [];
  for (const [i, part] of parts.entries()) {
    const name = partOf(part, "name");
    const isOverload =
      part.type === "method_signature" && walk.textOf(name) === walk.textOf(partOf(parts[i + 1], "name"));
    if (part.type === "decorator" || (isOverload && parts.at(-1)?.type !== part.type)) {
      leading.push(part);
      continue;
    }
    const modifiers = name ? walk.source.slice(part.children.findLast(isDecorator)?.end ?? part.start, name.start) : "";
    const side = part.type === "class_static_block" || /\bstatic\b/.test(modifiers) ? statics : instance;
    const span = { startLine: (leading[0] ?? part).startLine, endLine: part.endLine };
    const first = walk.symbols.length;
    if (part.type === "method_definition") readMethod(walk, part, side, span, leading.filter(isDecorator));
    else if (part.type === "public_field_definition" && name) readField(walk, part, name, side);
    else if (part.type.endsWith("method_signature") && name)
      declareField(walk, side, name, span).type = memberType(walk, part);
    else if (part.type !== "index_signature")
      walk.inside({ owner: side.initializer, receiver: side.receiver }, () =>
        walk.statements(partOf(part, "body") ?? part),
      );
    const symbol = name && walk.symbols[first];
    if (symbol) symbol.visibility = visibilityOf(modifiers, walk.textOf(name));
    leading = [];
  }
}

function isDecorator({ type }: SyntaxNode): boolean {
  return type === "decorator";
}

function visibilityOf(modifiers: string, name: string): Visibility | undefined {
  return name.startsWith("#")
    ? "private"
    : (/\b(?:private|protected)\b/.exec(modifiers)?.[0] as Visibility | undefined);
}

function readMethod(walk: Walk, node: SyntaxNode, side: Side, span: Span, decorators: readonly SyntaxNode[]): void {
  const [owner, symbol] = [walk.place, walk.symbols.length];
  const prologue = (parameters: readonly TermId[]): void => {
    for (const [position, part] of parametersOf(node).entries()) {
      const name = declaresField(part, walk.source) && partOf(part, "pattern");
      const field = name && walk.within(owner, () => walk.memberOf(side.shape, walk.textOf(name), name.startLine));
      if (field) walk.assign(field, parameters[position] as TermId);
    }
  };
  const method = methodOf(walk, node, side.shape, { span, receiver: side.receiver, prologue });
  for (const decorator of decorators) decorate(walk, decorator, method, symbol);
}

function readField(walk: Walk, node: SyntaxNode, name: SyntaxNode, side: Side): void {
  const [value, annotation] = [partOf(node, "value"), partOf(node, "type")];
  if (keyOf(name, walk.source) === undefined) walk.expression(name.children[0], undefined, "select");
  const isMethod = value !== undefined && FUNCTION_LITERALS.has(unwrapped(value).type);
  const id = walk.memberOf(side.shape, keyOf(name, walk.source) ?? walk.textOf(name), name.startLine);
  const field = isMethod ? (walk.variableAt(id) as Variable) : declareField(walk, side, name, node);
  const symbol = field.symbol ?? walk.symbols.length;
  walk.within({ receiver: side.receiver }, () => {
    if (annotation) field.type = typeOf(walk, annotation);
    const expected = annotation && (() => field.type as TermId);
    if (isMethod) {
      walk.assign(id, functionOf(walk, unwrapped(value), { expected, span: node }));
      walk.markAsCode(id);
    } else walk.within(walk.placeOf(symbol), () => walk.fill(id, () => walk.expression(value, expected)));
  });
  if (value && !isMethod) walk.within({ owner: side.initializer }, () => walk.site("initialize", id, name.startLine));
  for (const decorator of node.children.filter(isDecorator)) decorate(walk, decorator, isMethod ? id : NOTHING, symbol);
}

function declareField(walk: Walk, { shape }: Side, name: SyntaxNode, span: Span): Variable {
  const key = keyOf(name, walk.source) ?? walk.textOf(name);
  const field = walk.variableAt(walk.memberOf(shape, key, name.startLine)) as Variable;
  field.symbol ??= walk.symbol(key, "field", name.startLine, span);
  return field;
}

/** The class registers what is decorated. The decorator's own code counts as `runner`'s, which it may wrap. */
function decorate(walk: Walk, node: SyntaxNode, decorated: TermId, runner: number): void {
  const [expression] = partsOf(node);
  const call = walk.within({ owner: walk.symbols[runner] ? runner : 0 }, () => {
    if (expression?.type === "call_expression") return walk.expression(expression);
    const applied = walk.add({ kind: "call", callee: walk.expression(expression, undefined, "call"), arguments: [] });
    walk.site("call", applied, node.startLine);
    return applied;
  });
  if (decorated !== NOTHING) walk.site("decorate", call, node.startLine, node, decorated);
}
