// Turns C's inside-out declarators into a name and the text of a type.
import type { ParsedText } from "./parsed-text.ts";
import { child, childOfType, type Syntax } from "./tree.ts";

export interface Declarator {
  /** Absent when abstract, as in an unnamed parameter. */
  readonly name?: Syntax;
  /** For a function, its result. */
  readonly type: string;
  /** The node with the parameter list, if a function is declared rather than a pointer to one. */
  readonly signature?: Syntax;
  /** The initializer: an expression, an `initializer_list` or an `argument_list`. */
  readonly value?: Syntax;
  /** The lengths of an array, which C may compute at run time. */
  readonly sizes?: readonly Syntax[];
}

export function readDeclarator(text: ParsedText, baseType: string, outermost: Syntax | undefined): Declarator {
  let type = baseType;
  let signature: Syntax | undefined;
  let value: Syntax | undefined;
  const sizes: Syntax[] = [];
  for (let node = outermost; node; node = innerDeclarator(node)) {
    const kind = node.type.replace("abstract_", "");
    if (kind === "init_declarator") value = child(node, "value");
    else if (kind === "function_declarator") signature = node;
    else if (kind === "pointer_declarator" || kind === "pointer_type_declarator" || kind === "reference_declarator") {
      if (signature) type = functionType(text, type, signature);
      else
        type +=
          kind === "reference_declarator" ? (/^&&?/.exec(text.between(node.start, node.start + 2))?.[0] ?? "&") : "*";
      signature = undefined;
    } else if (kind === "array_declarator") {
      type += "[]";
      sizes.push(...node.children.filter(({ field }) => field === "size"));
    } else if (isConversion(node)) return readConversion(text, node);
    else if (!WRAPPERS.has(kind))
      return { name: kind === "variadic_declarator" ? node.children[0] : node, type, signature, value, sizes };
  }
  return { type, signature, value };
}

/** The type that a declaration's specifiers give, before any declarator. `name` stands for an unnamed class. */
export function readBaseType(text: ParsedText, declaration: Syntax, name?: string): string {
  const node = child(declaration, "type");
  const written = child(node, "body") ? (name ?? text.textOf(child(node, "name"))) : text.textOf(node);
  const isConst = declaration.children.some(
    (each) => each.type === "type_qualifier" && /^const(expr)?$/.test(text.textOf(each)),
  );
  return isConst ? `const ${written}` : written;
}

export function declaratorsOf(declaration: Syntax): Syntax[] {
  return declaration.children.filter(({ field }) => field === "declarator");
}

/** The parameters of a parameter list. `(void)` has none. */
export function readParameters(text: ParsedText, list: Syntax | undefined): (Declarator & { node: Syntax })[] {
  return (list?.children ?? [])
    .filter(({ type }) => type.endsWith("parameter_declaration"))
    .map((node) => {
      const { name, type, signature } = readDeclarator(text, readBaseType(text, node), child(node, "declarator"));
      return {
        node,
        name,
        type: signature ? functionType(text, type, signature) : type,
        value: child(node, "default_value"),
      };
    })
    .filter(({ type }) => type !== "void");
}

export function functionType(text: ParsedText, result: string, signature: Syntax): string {
  const parameters = readParameters(text, child(signature, "parameters"));
  return `${result}(*)(${parameters.map(({ type }) => type).join(",")})`;
}

export function trailingResult(text: ParsedText, signature: Syntax | undefined): string | undefined {
  const arrow = childOfType(signature, "trailing_return_type");
  return arrow && text.textOf(arrow.children[0]);
}

/** The part of a qualified name after its last `::`. */
export function lastComponent(name: Syntax): Syntax {
  const inner =
    name.type === "qualified_identifier" ? name.children.findLast(({ field }) => field === "name") : undefined;
  return inner ? lastComponent(inner) : name;
}

const WRAPPERS = new Set(["parenthesized_declarator", "attributed_declarator"]);

function innerDeclarator(node: Syntax): Syntax | undefined {
  if (!/reference|parenthesized|attributed/.test(node.type)) return child(node, "declarator");
  return node.children.find(({ type }) => !/^(ms_|attribute_|type_qualifier|ERROR)/.test(type));
}

function isConversion(name: Syntax): boolean {
  return lastComponent(name).type === "operator_cast";
}

/** The grammar puts the parameter list of `operator bool() const` inside its name. */
function readConversion(text: ParsedText, name: Syntax): Declarator {
  const conversion = lastComponent(name);
  const { type, signature } = readDeclarator(text, readBaseType(text, conversion), child(conversion, "declarator"));
  return { name: { ...name, end: signature?.start ?? name.end }, type, signature };
}
