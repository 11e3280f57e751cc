// Statements and declarations, with the scopes of their names.
import type { Span } from "../../facts.ts";
import type { SyntaxNode } from "../../syntax.ts";
import { ASSIGNED, NOTHING, PRIMITIVE, type TermId, UNKNOWN, type Variable } from "../detail.ts";
import {
  CLASSES,
  childOfType,
  FUNCTION_DECLARATIONS,
  FUNCTION_LITERALS,
  importedBy,
  keyOf,
  loadedBy,
  namesIn,
  partOf,
  partsOf,
  typesIn,
  unwrapped,
  wordsBefore,
} from "../syntax.ts";
import { bind, exportNamed, isExports } from "./bindings.ts";
import { classOf } from "./classes.ts";
import { defineGlobal, readExport, readImport, readTopLevelAssignment } from "./exports.ts";
import { functionOf, returnValue } from "./functions.ts";
import { IN_COMMENT } from "./jsdoc.ts";
import { genericsOf, pathOf, signatureOf, typeOf } from "./types.ts";
import type { Walk } from "./walk.ts";

const VARIABLES = typesIn("lexical_declaration variable_declaration");
/** They stand around a declaration without changing its scope. */
const PREFIXES = typesIn("export_statement ambient_declaration expression_statement");
const NAMESPACES = typesIn("internal_module module");
const HOLDS_STATEMENTS = /_(?:statement|clause|block)$|^switch_|^ERROR$/;

/** The statements of a block, in the present scope. */
export function readStatements(walk: Walk, block: SyntaxNode): void {
  const statements = partsOf(block);
  // A `var` belongs to the function, the namespace or the file around its block.
  const isBody =
    block.type === "program" ||
    (block.field === "body" && /function|method|module|static/.test(block.parent?.type ?? ""));
  for (const statement of statements) {
    if (isBody || statement.type !== "variable_declaration") hoist(walk, statement);
    if (isBody) hoistVars(walk, statement);
  }

  let overload: SyntaxNode | undefined;
  for (const [i, statement] of statements.entries()) {
    const [own, next] = [declarationIn(statement), statements[i + 1]];
    const isOverload =
      own.type === "function_signature" &&
      next !== undefined &&
      walk.textOf(partOf(declarationIn(next), "name")) === walk.textOf(partOf(own, "name"));
    overload ??= statement;
    if (isOverload) continue;
    readStatement(walk, statement, { startLine: overload.startLine, endLine: statement.endLine });
    overload = undefined;
  }
}

function declarationIn(statement: SyntaxNode): SyntaxNode {
  const inner = PREFIXES.has(statement.type) ? partsOf(statement).at(-1) : undefined;
  const isDeclaration = inner && (statement.type !== "expression_statement" || NAMESPACES.has(inner.type));
  return isDeclaration && inner.field !== "value" && inner.field !== "source" ? declarationIn(inner) : statement;
}

function namesDeclaredBy(walk: Walk, statement: SyntaxNode): SyntaxNode[] {
  const node = declarationIn(statement);
  if (node.type === "import_statement") return importedBy(node, walk.source).map(({ local }) => local);
  if (VARIABLES.has(node.type)) return partsOf(node).flatMap((declarator) => namesIn(partOf(declarator, "name")));
  let name = node.type === "import_alias" ? node.children[0] : partOf(node, "name");
  while (name?.type === "nested_identifier") name = name.children[0];
  return name?.type.endsWith("identifier") ? [name] : [];
}

function hoist(walk: Walk, statement: SyntaxNode): void {
  for (const name of namesDeclaredBy(walk, statement)) declare(walk, name);
}

function declare(walk: Walk, name: SyntaxNode): void {
  let holder = name.parent;
  while (holder?.type.endsWith("_pattern")) holder = holder.parent;
  const value = holder?.type === "variable_declarator" ? partOf(holder, "value") : undefined;
  const isImport =
    /import/.test(holder?.type ?? "") || loadedBy(partOf(value, "object") ?? value, walk.source) !== undefined;
  const variable = walk.variableAt(walk.declare(name, isImport ? "alias" : undefined)) as Variable;
  const isWrapped = partsOf(partOf(value, "arguments")).some(({ type }) => FUNCTION_LITERALS.has(type));
  if (isWrapped || isCode(value ? unwrapped(value) : holder)) variable.holdsCode = true;
}

function isCode({ type } = { type: "" }): boolean {
  return FUNCTION_LITERALS.has(type) || FUNCTION_DECLARATIONS.has(type) || CLASSES.has(type);
}

function hoistVars(walk: Walk, node: SyntaxNode): void {
  if (node.type === "variable_declaration") hoist(walk, node);
  else if (node.type !== "expression_statement" && HOLDS_STATEMENTS.test(node.type))
    for (const child of node.children) hoistVars(walk, child);
}

function readStatement(walk: Walk, node: SyntaxNode, span: Span = node): void {
  const name = partOf(node, "name");
  const declared = name ? walk.lookUp(walk.textOf(name)) : NOTHING;
  if (FUNCTION_DECLARATIONS.has(node.type)) walk.assign(declared, functionOf(walk, node, { span }));
  else if (CLASSES.has(node.type)) walk.assign(declared, classOf(walk, node, span));
  else if (VARIABLES.has(node.type))
    for (const part of partsOf(node)) readDeclarator(walk, part, node.children.length > 1 ? part : span);
  else if (NAMESPACES.has(node.type)) readNamespace(walk, node);
  else if (node.type === "function_signature") walk.assign(declared, signatureOf(walk, node));
  else if (name && /^(?:interface|type_alias|enum)_declaration$/.test(node.type)) readType(walk, node, name, span);
  else readOther(walk, node, span);
}

function readOther(walk: Walk, node: SyntaxNode, span: Span): void {
  const parts = partsOf(node);
  const [first] = parts;
  switch (node.type) {
    case "expression_statement":
      if (first && NAMESPACES.has(first.type)) readNamespace(walk, first);
      else if (first && !readTopLevelAssignment(walk, first)) walk.expression(first, undefined, "select");
      return;
    case "return_statement":
      returnValue(walk, first);
      return;
    case "import_statement":
      readImport(walk, node);
      return;
    case "import_alias":
      walk.assign(walk.lookUp(walk.textOf(first)), pathOf(walk, parts[1]));
      return;
    case "export_statement":
      if (partOf(node, "declaration")) readExported(walk, partOf(node, "declaration") as SyntaxNode, span);
      else readExport(walk, node);
      return;
    case "ambient_declaration":
      if (first) readStatement(walk, first, span);
      return;
    case "for_in_statement":
      walk.inside({}, () => readLoop(walk, node));
      return;
    case "switch_case":
    case "switch_default":
      walk.statements(node);
      return;
    case "catch_clause":
      walk.inside({}, () => {
        for (const name of namesIn(partOf(node, "parameter"))) walk.declare(name);
        bind(walk, partOf(node, "parameter"), UNKNOWN);
        walk.statements(partOf(node, "body"));
      });
      return;
  }
  if (HOLDS_STATEMENTS.test(node.type)) walk.inside({}, () => walk.statements(node));
  else if (node.type !== "statement_identifier")
    walk.expression(node, undefined, node.parent?.type === "throw_statement" ? "read" : "select");
}

function readExported(walk: Walk, declaration: SyntaxNode, span: Span): void {
  readStatement(walk, declaration, span);
  const isDefault = wordsBefore(declaration, walk.source).endsWith("default");
  for (const name of namesDeclaredBy(walk, declaration)) {
    const exported = exportNamed(walk, isDefault ? "default" : walk.textOf(name), name.startLine, walk.place.exports);
    walk.assign(exported, walk.lookUp(walk.textOf(name)));
  }
}

function readDeclarator(walk: Walk, node: SyntaxNode, span: Span): void {
  const [name, annotation, value] = [partOf(node, "name"), partOf(node, "type"), partOf(node, "value")];
  const id = name?.type === "identifier" ? walk.lookUp(walk.textOf(name)) : NOTHING;
  const variable = walk.variableAt(id);
  const type = annotation && typeOf(walk, annotation);
  const expected = type === undefined ? undefined : () => type;
  if (!name || !variable) {
    const whole = walk.expression(value, expected, "select");
    for (const part of namesIn(name)) {
      const bound = walk.lookUp(walk.textOf(part));
      if (walk.variableAt(bound)?.role === "global") defineGlobal(walk, bound, part, part);
    }
    bind(walk, name, type === undefined ? whole : walk.add({ kind: "cast", type, value: whole }));
    return;
  }
  if (type !== undefined) variable.type = type;
  // After `const api = module.exports = {}`, what `api` gains is exported.
  if (value && isExports(walk, partOf(unwrapped(value), "left") ?? value))
    walk.assign(exportNamed(walk, ASSIGNED, name.startLine), id);
  if (variable.role === "global" || (value && isCode(unwrapped(value))))
    defineGlobal(walk, id, name, span, value, expected);
  else if (variable.holdsCode)
    walk.within({ prefix: `${walk.place.prefix}${variable.name}.` }, () =>
      walk.assign(id, walk.expression(value, expected)),
    );
  else walk.assign(id, walk.expression(value, expected));
}

function readLoop(walk: Walk, node: SyntaxNode): void {
  const [left, right, body] = ["left", "right", "body"].map((field) => partOf(node, field));
  if (!left || !right) return;
  const items = walk.expression(right, undefined, "select");
  const isOverKeys = wordsBefore(right, walk.source) === "in";
  if (/\b(?:const|let|var|using)$/.test(wordsBefore(left, walk.source)))
    for (const name of namesIn(left)) walk.declare(name);
  bind(walk, left, isOverKeys ? PRIMITIVE : walk.iterate(items, right.startLine));
  if (body) readStatement(walk, body);
}

function readType(walk: Walk, node: SyntaxNode, name: SyntaxNode, span: Span): void {
  const id = walk.lookUp(walk.textOf(name));
  const isSymbol = walk.place.exports !== undefined && node.field !== IN_COMMENT;
  const symbol = isSymbol ? walk.symbol(walk.textOf(name), "type", name.startLine, span) : undefined;
  const variable = walk.variableAt(id);
  if (variable) variable.symbol ??= symbol;
  walk.inside(symbol === undefined ? {} : walk.placeOf(symbol), () => {
    const generics = genericsOf(walk, node);
    const body = partOf(node, "body") ?? partOf(node, "value");
    if (body?.type === "enum_body") walk.assign(id, enumOf(walk, body, isSymbol));
    const type = typeOf(walk, body);
    for (const base of partsOf(childOfType(node, "extends_type_clause")))
      walk.shapeAt(type).bases?.push(typeOf(walk, base));
    walk.assign(id, walk.add({ kind: "definition", generics, type }));
  });
}

function enumOf(walk: Walk, body: SyntaxNode, hasSymbols: boolean): TermId {
  const shape = walk.shape();
  for (const part of partsOf(body)) {
    const name = keyOf(partOf(part, "name") ?? part, walk.source) ?? "";
    const member = walk.memberOf(shape, name, part.startLine);
    const variable = walk.variableAt(member) as Variable;
    if (hasSymbols) variable.symbol = walk.symbol(name, "variable", part.startLine, part);
    const value = walk.within({ owner: variable.symbol ?? walk.place.owner }, () =>
      walk.expression(partOf(part, "value")),
    );
    walk.assign(member, value === NOTHING ? PRIMITIVE : value);
  }
  return shape;
}

/** `declare module "x" { … }` describes a library, and is left out. */
function readNamespace(walk: Walk, node: SyntaxNode): void {
  const name = partOf(node, "name");
  if (!name || name.type === "string") return;
  const [outermost = "", ...inner] = walk.textOf(name).split(".");
  let exports = walk.expandoOf(walk.lookUp(outermost));
  for (const part of inner) exports = walk.expandoOf(walk.memberOf(exports, part, name.startLine));
  walk.inside({ exports, prefix: `${walk.place.prefix}${walk.textOf(name)}.` }, () =>
    walk.statements(partOf(node, "body")),
  );
}
