// What a file takes and offers, as an ES module or in CommonJS, and the variables at its top level.
import type { Span } from "../../facts.ts";
import type { SyntaxNode } from "../../syntax.ts";
import { ANY_KEY, ASSIGNED, type TermId, type Variable } from "../detail.ts";
import {
  CLASSES,
  childOfType,
  FUNCTION_LITERALS,
  importedBy,
  keyOf,
  loadedBy,
  partOf,
  partsOf,
  specifierOf,
  unwrapped,
} from "../syntax.ts";
import { exportNamed, isExports, storageOf } from "./bindings.ts";
import { classOf } from "./classes.ts";
import { functionOf, methodOf } from "./functions.ts";
import { typeOf } from "./types.ts";
import type { Expected, Walk } from "./walk.ts";

export function readImport(walk: Walk, node: SyntaxNode): void {
  const module = moduleOf(walk, node);
  if (module === undefined) return;
  for (const { local, name } of importedBy(node, walk.source))
    walk.assign(walk.lookUp(walk.textOf(local)), name === undefined ? module : walk.member(module, name));
}

/** Importing only types loads nothing. */
function moduleOf(walk: Walk, node: SyntaxNode): TermId | undefined {
  const specifier = specifierOf(node, walk.source);
  if (specifier === undefined) return undefined;
  const module = walk.module(specifier);
  if (!isOfTypes(walk, node)) walk.site("import", module, node.endLine, node);
  return module;
}

function isOfTypes(walk: Walk, statement: SyntaxNode): boolean {
  return /^\w+\s+type\b\s*(?!from\b)[\w{*]/.test(walk.textOf(statement));
}

/** An `export` of anything but a declaration. */
export function readExport(walk: Walk, node: SyntaxNode): void {
  const { exports = walk.exports } = walk.place;
  const [module, clause] = [moduleOf(walk, node), childOfType(node, "export_clause")];
  const offer = (name: SyntaxNode | undefined, value: TermId): void => {
    const line = (name ?? node).startLine;
    walk.assign(exportNamed(walk, keyOf(name, walk.source) ?? "default", line, exports), value);
    const isPassedOn = module !== undefined || walk.variableAt(value)?.role === "alias";
    if (isPassedOn && !isOfTypes(walk, node) && !/^type\s+(?!as\b)/.test(walk.textOf(name?.parent)))
      walk.site("export", value, line);
  };
  walk.isModule = true;
  for (const specifier of partsOf(clause)) {
    const name = keyOf(partOf(specifier, "name"), walk.source) ?? "default";
    offer(specifier.children.at(-1), module === undefined ? walk.lookUp(name) : walk.member(module, name));
  }
  if (clause) return;
  const namespace = childOfType(node, "namespace_export");
  const value = partsOf(node).at(-1);
  if (module !== undefined && namespace) offer(namespace.children[0], module);
  else if (module !== undefined) {
    walk.shapeAt(exports).bases.push(module);
    if (!isOfTypes(walk, node)) walk.site("export", module, node.startLine);
  } else if (value) {
    const exported = exportNamed(walk, value.field === "value" ? "default" : ASSIGNED, node.startLine, exports);
    defineGlobal(walk, exported, node, node, value);
  }
}

/**
 * Loading a file does not run what these define:
 *   module.exports = { pack, unpack() {} };   exports.pack = pack;   Reply.prototype.send = function () {};
 */
export function readTopLevelAssignment(walk: Walk, node: SyntaxNode): boolean {
  const [left, right] = [partOf(node, "left"), partOf(node, "right")];
  if (walk.place.owner !== 0 || node.type !== "assignment_expression" || !left || !right) return false;
  if (isExports(walk, left) && right.type === "object") {
    walk.isModule = true;
    for (const part of partsOf(right)) readExportedProperty(walk, part);
    return true;
  }
  const storage = left.type === "identifier" && !isExports(walk, left) ? undefined : storageOf(walk, left);
  if (storage === undefined) return false;
  const object = partOf(left, "object");
  const isOwn = !object || isExports(walk, left) || isExports(walk, object);
  const prefix = isOwn ? "" : `${walk.textOf(object).replace(/\.prototype$/, "")}.`;
  // `module.exports = exports = parse`
  const isChained = right.type === "assignment_expression" && readTopLevelAssignment(walk, right);
  if (isChained) walk.assign(storage, storageOf(walk, partOf(right, "left") as SyntaxNode) as TermId);
  else walk.within({ prefix }, () => defineGlobal(walk, storage, partOf(left, "property") ?? left, node, right));
  walk.markAsCode(storage);
  return true;
}

function readExportedProperty(walk: Walk, part: SyntaxNode): void {
  const key = partOf(part, "key") ?? partOf(part, "name") ?? part;
  if (part.type === "spread_element") {
    walk.shapeAt(walk.exports).bases.push(walk.expression(part.children[0], undefined, "select"));
    return;
  }
  const exported = exportNamed(walk, keyOf(key, walk.source) ?? ANY_KEY, key.startLine);
  const receiver = { value: walk.exports, shape: () => walk.exports };
  if (part.type === "method_definition") methodOf(walk, part, walk.exports, { receiver });
  else defineGlobal(walk, exported, key, part, partOf(part, "value") ?? part);
}

/**
 * Gives a variable its first value. A function or a class is a symbol by that name. With any other value the variable is
 * one, and owns the initializer, unless it is an export that only names something else.
 */
export function defineGlobal(
  walk: Walk,
  id: TermId,
  name: SyntaxNode,
  span: Span,
  value?: SyntaxNode,
  declared?: Expected,
): void {
  const variable = walk.variableAt(id) as Variable;
  const inner = value && unwrapped(value);
  const cast = value?.type.startsWith("as_") || value?.type.startsWith("satisfies_") ? partsOf(value)[1] : undefined;
  const expected = declared ?? (cast && (() => typeOf(walk, cast)));
  if (inner && FUNCTION_LITERALS.has(inner.type)) walk.assign(id, functionOf(walk, inner, { expected, span }));
  else if (inner && CLASSES.has(inner.type)) walk.assign(id, classOf(walk, inner, span));
  else if (inner && variable.role !== "global" && inner.type.endsWith("identifier"))
    walk.assign(id, walk.lookUp(walk.textOf(inner)));
  else if (variable.role === "alias" && loadedBy(inner, walk.source) !== undefined)
    walk.assign(id, walk.expression(value));
  else {
    const spelling = variable.name === ASSIGNED ? "exports" : variable.name;
    variable.symbol = walk.symbol(spelling, "variable", name.startLine, span);
    walk.site("initialize", id, name.startLine);
    const place = { ...walk.placeOf(variable.symbol), exports: undefined };
    walk.within(place, () => walk.assign(id, walk.expression(value, declared)));
  }
}
