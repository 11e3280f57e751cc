// Reads assignments. One to a global or to a class-level name is a symbol, which owns its initializer.
import { descendantsOfType, type SyntaxNode } from "../../syntax.ts";
import { type ExpressionId, MODULE_SCOPE } from "../detail.ts";
import { readAnnotation } from "./annotations.ts";
import { noteExports } from "./imports.ts";
import { operate } from "./operators.ts";
import { variableIn } from "./tables.ts";
import { assignTo, fieldOf, SEQUENCES } from "./targets.ts";
import { spanOf, type Walk } from "./walk.ts";

export function readAssignment(walk: Walk, node: SyntaxNode): void {
  const { targets, annotationNode, source } = partsOfAssignment(walk, node);
  const isAlias = node.type === "type_alias_statement" || /\bTypeAlias$/.test(walk.textOf(annotationNode));
  const isStored = targets[0]?.type === "subscript";
  let annotation: ExpressionId | undefined;
  const value = readInitializer(walk, node, targets, () => {
    annotation = annotationNode && readAnnotation(walk, annotationNode);
    return source && isAlias ? readAnnotation(walk, source) : walk.expression(source, isStored ? "entry" : "value");
  });
  for (const target of targets) {
    if (annotation !== undefined && !isAlias) annotate(walk, target, annotation, source ? value : undefined);
    else assignTo(walk, target, value);
    if (source && isExportList(walk, target)) noteExports(walk, source);
  }
}

export function readAugmentedAssignment(walk: Walk, node: SyntaxNode): void {
  const [target, source] = walk.children(node);
  if (!target || !source) return;
  const left = walk.expression(target, "operand");
  const right = readInitializer(walk, node, [target], () => walk.expression(source));
  assignTo(walk, target, operate(walk, node, left, right));
  if (isExportList(walk, target)) noteExports(walk, source);
}

function partsOfAssignment(walk: Walk, node: SyntaxNode) {
  const targets: SyntaxNode[] = [];
  let annotationNode: SyntaxNode | undefined;
  let source: SyntaxNode | undefined = node;
  do {
    const [target, second, third]: readonly (SyntaxNode | undefined)[] = walk.children(source);
    const isAnnotated: boolean = source.type === "assignment" && second?.type === "type";
    if (target) targets.push(target.type === "type" ? aliasName(target) : target);
    if (isAnnotated) annotationNode = second;
    source = isAnnotated ? third : second;
  } while (source?.type === "assignment");
  return { targets, annotationNode, source };
}

function aliasName(left: SyntaxNode): SyntaxNode {
  return descendantsOfType(left, "identifier")[0] ?? left;
}

function isExportList(walk: Walk, target: SyntaxNode): boolean {
  return walk.frame.id === MODULE_SCOPE && walk.textOf(target) === "__all__";
}

function annotate(walk: Walk, target: SyntaxNode, annotation: ExpressionId, value: ExpressionId | undefined): void {
  if (target.type === "identifier") {
    const name = walk.textOf(target);
    variableIn(walk.frame.scope.variables, name).annotation = annotation;
    if (value === undefined) return;
    const isLocal = walk.frame.scope.kind === "function";
    walk.bind(name, isLocal ? walk.tables.add({ kind: "typed", annotation, value }) : value);
    return;
  }
  if (value !== undefined) assignTo(walk, target, value);
  const [object, name] = walk.children(target);
  if (target.type !== "attribute" || object?.type !== "identifier") return;
  const field = fieldOf(walk, walk.lookUp(walk.textOf(object)), walk.textOf(name));
  if (field) field.annotation = annotation;
}

function readInitializer(
  walk: Walk,
  statement: SyntaxNode,
  targets: SyntaxNode[],
  read: () => ExpressionId,
): ExpressionId {
  const { scope, id } = walk.frame;
  if (scope.kind === "function" || walk.owner !== scope.symbol) return read();
  const span = spanOf(statement);
  const [first, ...others] = namesIn(walk, targets).map((identifier) => {
    const name = walk.textOf(identifier);
    const symbol = walk.declare(name, scope.kind === "class" ? "field" : "variable", identifier.startLine, span);
    const variable = variableIn(scope.variables, name);
    variable.symbols = [...(variable.symbols ?? []), symbol];
    walk.site("definition", walk.tables.name(name, id), identifier.startLine);
    return symbol;
  });
  if (first === undefined) return read();
  const value = walk.initializerOf(first, read);
  for (const other of others) walk.tables.sites[other] = walk.tables.sites[first] ?? [];
  return value;
}

function namesIn(walk: Walk, targets: readonly SyntaxNode[]): SyntaxNode[] {
  const names: SyntaxNode[] = [];
  const pending = [...targets];
  for (const target of pending) {
    if (target.type === "identifier") names.push(target);
    else if (SEQUENCES.has(target.type) || target.type === "list_splat_pattern")
      for (const part of walk.children(target)) pending.push(part);
  }
  return names;
}
