// What extraction and the flow reader both need of the syntax. They must agree on which functions are symbols.
import { descendantsOf, type SyntaxNode } from "../syntax.ts";

// These three run for every node, and callbacks would make half of the garbage of a walk.
export function partsOf(node: SyntaxNode | undefined): readonly SyntaxNode[] {
  const children = node?.children ?? NO_NODES;
  for (let i = 0; i < children.length; i++) if (children[i]?.isExtra) return children.filter(({ isExtra }) => !isExtra);
  return children;
}

export function partOf(node: SyntaxNode | undefined, field: string): SyntaxNode | undefined {
  const children = node?.children ?? NO_NODES;
  for (let i = 0; i < children.length; i++) if (children[i]?.field === field) return children[i];
  return undefined;
}

export function childOfType(node: SyntaxNode | undefined, type: string): SyntaxNode | undefined {
  const children = node?.children ?? NO_NODES;
  for (let i = 0; i < children.length; i++) if (children[i]?.type === type) return children[i];
  return undefined;
}

const NO_NODES: readonly SyntaxNode[] = [];

export function typesIn(list: string): ReadonlySet<string> {
  return new Set(list.split(" "));
}

export const FUNCTION_LITERALS = typesIn("arrow_function function_expression generator_function");
export const FUNCTION_DECLARATIONS = typesIn("function_declaration generator_function_declaration");
export const CLASSES = typesIn("class class_declaration abstract_class_declaration");
export const LITERALS = typesIn("string number true false regex null undefined");
/** They change nothing at run time. */
const WRAPPERS = typesIn(
  "parenthesized_expression as_expression satisfies_expression non_null_expression type_assertion instantiation_expression",
);

export function unwrapped(node: SyntaxNode): SyntaxNode {
  const inner = WRAPPERS.has(node.type) ? partsOf(node).at(node.type === "type_assertion" ? -1 : 0) : undefined;
  return inner ? unwrapped(inner) : node;
}

/** The expression with its wrappers. */
function wrapped(node: SyntaxNode): SyntaxNode {
  let outer = node;
  while (outer.parent && WRAPPERS.has(outer.parent.type)) outer = outer.parent;
  return outer;
}

/** The grammar reads `await f<T>(x)` as `(await f)<T>(x)`, and `a && b!.c` as `(a && b)!.c`. This finds the `f` and the `b`. */
export function misplacedOperandOf(node: SyntaxNode): SyntaxNode | undefined {
  const isHead = node.field === "function" || node.parent?.type === "non_null_expression";
  return isHead && OPERATORS.has(node.type) ? partsOf(node).at(-1) : undefined;
}

const OPERATORS = typesIn("await_expression unary_expression binary_expression");

/** The last name in a callee: `c` in `a.b.c(…)`. */
export function calleeNameOf(call: SyntaxNode): SyntaxNode | undefined {
  let callee = partOf(call, "function") ?? partOf(call, "constructor") ?? partOf(call, "name");
  for (let inner = callee; inner; inner = misplacedOperandOf(callee)) callee = unwrapped(inner);
  return partOf(callee, "property") ?? callee;
}

/** The name that a function or a class is given where it is written. */
export function nameNodeOf(node: SyntaxNode): SyntaxNode | undefined {
  const { parent, field } = wrapped(node);
  const target = field === "value" || field === "right" ? HOLDERS[parent?.type ?? ""] : undefined;
  const holder = target ? partOf(parent, target) : undefined;
  const name = partOf(holder, "property") ?? holder;
  const isPlain = name !== undefined && /identifier$|^string$/.test(name.type);
  // In `module.exports = function parse() {}`, its own name says more.
  const ownName = partOf(node, "name");
  return isPlain && !(ownName && field === "right") ? name : ownName;
}

const HOLDERS: Partial<Record<string, string>> = {
  variable_declarator: "name",
  public_field_definition: "name",
  pair: "key",
  assignment_expression: "left",
};

/** Without `this`, which takes no argument. */
export function parametersOf(node: SyntaxNode): readonly SyntaxNode[] {
  const only = partOf(node, "parameter");
  return only ? [only] : partsOf(partOf(node, "parameters")).filter((part) => partOf(part, "pattern")?.type !== "this");
}

/** `constructor(private readonly users: Users)` */
export function declaresField(parameter: SyntaxNode, source: string): boolean {
  const name = partOf(parameter, "pattern");
  return (
    !!name && (!!childOfType(parameter, "accessibility_modifier") || wordsBefore(name, source).endsWith("readonly"))
  );
}

/** The call of which a function is an argument. */
export function takerOf(node: SyntaxNode): SyntaxNode | undefined {
  const { parent } = wrapped(node);
  return parent?.type === "arguments" ? parent.parent : undefined;
}

/** They run their callback in place: once, or for each item. */
const RUNNERS = typesIn(
  "map flatMap forEach filter find findLast findIndex findLastIndex some every reduce reduceRight sort toSorted " +
    "from replace replaceAll then catch finally Promise useMemo",
);

/** Whether a function is part of the code around it, as a block is: `rows.map((row) => …)`, `(() => …)()`. */
export function isInline(node: SyntaxNode, source: string): boolean {
  if (!FUNCTION_LITERALS.has(node.type) || partOf(node, "name")) return false;
  if (wrapped(node).field === "function") return true;
  const taker = takerOf(node);
  const name = taker && calleeNameOf(taker);
  return name !== undefined && RUNNERS.has(source.slice(name.start, name.end));
}

/** The name of a member, or the text of a string. Undefined if it is computed. */
export function keyOf(node: SyntaxNode | undefined, source: string): string | undefined {
  if (!node) return undefined;
  if (node.type === "computed_property_name") return indexOf(partsOf(node)[0], source);
  const isQuoted =
    node.type === "string" || (node.type === "template_string" && !childOfType(node, "template_substitution"));
  if (isQuoted) return source.slice(node.start + 1, node.end - 1);
  return node.type === "number" || /identifier(?:_pattern)?$/.test(node.type)
    ? source.slice(node.start, node.end)
    : undefined;
}

/** The member that brackets name, if they hold a literal or a symbol: `[Symbol.iterator]`, or by Node's custom `[kState]`. */
export function indexOf(node: SyntaxNode | undefined, source: string): string | undefined {
  if (!node || LITERALS.has(node.type)) return keyOf(node, source);
  const text = source.slice(node.start, node.end);
  return /^(?:k[A-Z]|Symbol\.)\w*$/.test(text) ? `[${text.replace("asyncIterator", "iterator")}]` : undefined;
}

/** The text of a string literal. */
export function stringOf(node: SyntaxNode | undefined, source: string): string | undefined {
  return node?.type.endsWith("string") ? keyOf(node, source) : undefined;
}

/** The keywords and punctuation between a part of a node and the part before it: `static async`, `+=`. */
export function wordsBefore(part: SyntaxNode, source: string): string {
  const siblings = part.parent?.children ?? [];
  let [words, from] = ["", part.parent?.start ?? part.start];
  for (const sibling of siblings) {
    words += source.slice(from, sibling.start);
    if (sibling === part) break;
    if (!sibling.isExtra && !sibling.type.endsWith("_modifier")) words = "";
    from = sibling.end;
  }
  return words.trim();
}

/** The identifiers that a pattern binds. */
export function namesIn(pattern: SyntaxNode | undefined): SyntaxNode[] {
  if (!pattern) return [];
  if (pattern.type === "identifier" || pattern.type === "shorthand_property_identifier_pattern") return [pattern];
  if (!pattern.type.endsWith("_pattern")) return [];
  const inner = partOf(pattern, "value") ?? partOf(pattern, "left");
  return inner ? namesIn(inner) : pattern.children.flatMap(namesIn);
}

/** The names that are declared with a primitive type, and in no other way. */
export function primitivesIn(root: SyntaxNode, source: string): ReadonlySet<string> {
  const textOf = (node: SyntaxNode | undefined): string => source.slice(node?.start ?? 0, node?.end ?? 0);
  const [primitives, others] = [new Set<string>(), new Set<string>()];
  for (const node of descendantsOf(root)) {
    const bound = partOf(node, node.type === "variable_declarator" ? "name" : "pattern") ?? partOf(node, "parameter");
    const isPrimitive = bound && /^(?:number|string|boolean)$/.test(textOf(partOf(node, "type")?.children[0]));
    for (const name of namesIn(bound)) (isPrimitive ? primitives : others).add(textOf(name));
  }
  return new Set([...primitives].filter((name) => !others.has(name)));
}

/** The module in `require("./a")`, `import("./a")` or `await import("./a")`. */
export function loadedBy(node: SyntaxNode | undefined, source: string): string | undefined {
  if (node?.type === "await_expression") return loadedBy(node.children[0], source);
  const callee = node?.type === "call_expression" ? partOf(node, "function") : undefined;
  const isLoader = callee && LOADERS.has(source.slice(callee.start, callee.end));
  const [given] = isLoader ? partsOf(partOf(node, "arguments")) : [];
  const beside = given && FROM_FOLDER.exec(source.slice(given.start, given.end));
  return beside ? `./${beside[1]}` : stringOf(given, source);
}

const LOADERS = typesIn("import require jest.requireActual vi.importActual");
/** `path.join(__dirname, "a")`, `__dirname + "/a"` */
const FROM_FOLDER = /^(?:[\w.]+\(__dirname,|__dirname *\+) *["']([^"']+)["']\)?$/;

export interface Imported {
  readonly local: SyntaxNode;
  /** Absent for the whole module. */
  readonly name?: string;
}

export function importedBy(statement: SyntaxNode, source: string): Imported[] {
  const clause = childOfType(statement, "import_clause") ?? childOfType(statement, "import_require_clause");
  return partsOf(clause).flatMap((part): Imported | Imported[] => {
    if (part.type === "identifier") return { local: part, name: "default" };
    if (part.type === "namespace_import") return partsOf(part).map((local) => ({ local }));
    return partsOf(part).flatMap((specifier) => {
      const name = partOf(specifier, "name");
      return name ? { local: partOf(specifier, "alias") ?? name, name: keyOf(name, source) } : [];
    });
  });
}

/** The module of an `import` or an `export … from`. */
export function specifierOf(statement: SyntaxNode, source: string): string | undefined {
  return stringOf(partOf(childOfType(statement, "import_require_clause") ?? statement, "source"), source);
}

/** How models spell a module: `fs` for `node:fs`. */
export function libraryNameOf(specifier: string): string {
  return specifier.replace(/^(?:node|npm|jsr):/, "");
}
