// Where a name is read and written, by syntax alone.
import { groupBy } from "../../support/collections.ts";
import { around, childOf, type SyntaxShape, within, wordOf } from "./shapes.ts";

const ADDING = new Set(["append", "extend", "insert", "add", "update", "setdefault"]);
const PATTERNS = new Set(["pattern_list", "tuple_pattern", "list_pattern", "list_splat_pattern"]);

/** The function, class or module whose variables are nearest to a shape. */
export function homeOf(shape: SyntaxShape): SyntaxShape | undefined {
  return around(shape)
    .slice(1)
    .find(({ type, parent }) => !parent || type === "function_definition" || type === "class_definition");
}

/** Whether an identifier stands for a variable, and not for an attribute, a keyword or what is being defined. */
export function isVariable({ type, field }: SyntaxShape): boolean {
  return type === "identifier" && field !== "attribute" && field !== "name";
}

/** Where a variable is named in the code of its own home. */
export function usesIn(home: SyntaxShape, name: string): SyntaxShape[] {
  const all = (): SyntaxShape[] => within(home).filter((one) => isVariable(one) && homeOf(one) === home);
  home.uses ??= groupBy(all(), ({ text }) => text);
  return home.uses.get(name) ?? [];
}

/** The code that gives a value to the variable or attribute named here, or puts one in it. Undefined for a read. */
export function writerAt(name: SyntaxShape): SyntaxShape | undefined {
  let target = name;
  while (target.parent && isPartOfTarget(target, target.parent)) target = target.parent;
  const { field, parent } = target;
  if (field === "left" && parent?.type.endsWith("assignment")) return parent;
  if (field === "left" && parent?.type.startsWith("for_")) return childOf(parent, "right");
  if (parent?.type === "as_pattern_target") return parent.parent;
  return parent && isAddition(parent) && field === "function" && target !== name ? parent : undefined;
}

/** The variable in which a value ends up, as a whole or as an entry, unless it is handed to a call first. */
export function holderOf(value: SyntaxShape): SyntaxShape | undefined {
  const outer = around(value).find(({ type }) => type.endsWith("assignment") || type === "argument_list");
  const call = outer?.parent;
  const target = call && isAddition(call) ? childOf(call.children[0], "object") : childOf(outer, "left");
  return target?.type === "identifier" ? target : undefined;
}

function isAddition({ type, children: [callee] }: SyntaxShape): boolean {
  return type === "call" && callee?.type === "attribute" && ADDING.has(wordOf(callee));
}

function isPartOfTarget({ field }: SyntaxShape, { type }: SyntaxShape): boolean {
  return type === "attribute" || PATTERNS.has(type) || (type === "subscript" && field === "value");
}
