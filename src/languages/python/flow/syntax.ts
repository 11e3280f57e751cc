// What both readers of Python's flow need of its syntax.
import { descendantsOf, type SyntaxNode } from "../../syntax.ts";

export type TextOf = (node: Pick<SyntaxNode, "start" | "end"> | undefined) => string;

export function partsOf(node: SyntaxNode | undefined): SyntaxNode[] {
  return node?.children.filter(({ isExtra }) => !isExtra) ?? [];
}

export function partOf(node: SyntaxNode | undefined, field: string): SyntaxNode | undefined {
  return node?.children.find((child) => child.field === field);
}

/** The parentheses of `sum(x for x in xs)` are its generator's too. */
export function argumentsOf(call: SyntaxNode): SyntaxNode[] {
  const list = partOf(call, "arguments");
  return list?.type === "generator_expression" ? [list] : partsOf(list);
}

/** The tree keeps no operators, so it is the text between the operands, without comments and layout. */
export function operatorBetween([left, right]: readonly SyntaxNode[], textOf: TextOf): string {
  return textOf(left && right && { start: left.end, end: right.start })
    .replace(/(?:#.*|[\\\s])+/g, " ")
    .trim();
}

/** For each name that an import binds anywhere in the file, its dotted path: `run` is `subprocess.run`. */
export function importsIn(root: SyntaxNode, source: string): Map<string, string> {
  const textOf = (node: SyntaxNode | undefined): string => (node ? source.slice(node.start, node.end) : "");
  const imports = new Map<string, string>();
  for (const statement of descendantsOf(root).filter(({ type }) => /^import_(from_)?statement$/.test(type))) {
    const module = textOf(partOf(statement, "module_name"));
    for (const taken of statement.children.filter(({ field }) => field === "name")) {
      const [name, alias] = [textOf(partOf(taken, "name") ?? taken), textOf(partOf(taken, "alias"))];
      const [first = ""] = name.split(".");
      imports.set(alias || first, module ? `${module}.${name}` : alias ? name : first);
    }
  }
  return imports;
}
