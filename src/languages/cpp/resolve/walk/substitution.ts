// Expands a macro by substituting its arguments into the code of its body.
import { type CppCode, PASTE } from "../../detail.ts";
import { type Entity, has } from "../names/entity.ts";
import type { CodeSite } from "./observer.ts";

/**
 * The body's own code takes the lines of the use. Arguments keep theirs, and their identity.
 * `spell` gives the word that an argument is, where it becomes part of a name or a type.
 */
export function substitute(
  macro: Entity,
  args: readonly CppCode[],
  { line, startLine, endLine }: CodeSite,
  spell = spellingOf,
): CppCode[] {
  const { parameters = [], code: body = [] } = macro.declaration;
  const indexOf = (name: string) => parameters.findIndex((parameter) => parameter.name === name);
  const restIndex = has(macro, "variadic") ? parameters.length - 1 : -2;

  const word = (name: string) => {
    const index = indexOf(name);
    const arg = args[index];
    return index < 0 ? name : arg ? spell(arg) : "";
  };
  const text = (written: string) =>
    written.includes(PASTE) || parameters.some(({ name }) => written.includes(name))
      ? written.replace(/[\w$]+/g, (each) => each.split(PASTE).map(word).join(""))
      : written;
  const all = (codes: readonly CppCode[]): CppCode[] =>
    codes.flatMap((code) =>
      code[0] === "name" && indexOf(code[1]) === restIndex ? args.slice(restIndex) : [one(code)],
    );

  const one = (code: CppCode): CppCode => {
    switch (code[0]) {
      case "name":
        return args[indexOf(code[1])] ?? ["name", text(code[1]), line];
      case "value":
      case "include":
      case "using":
        return code;
      case "member":
        return ["member", one(code[1]), code[2], text(code[3]), line];
      case "call":
        return ["call", one(code[1]), all(code[2]), startLine, endLine];
      case "operator":
        return ["operator", code[1], code[2].map(one), startLine, endLine];
      case "cast":
      case "new":
        return [code[0], text(code[1]), all(code[2]), startLine, endLine];
      case "initialize":
        return ["initialize", text(code[1]), all(code[2]), startLine, endLine];
      case "delete":
      case "return":
      case "condition":
        return [code[0], one(code[1]), startLine, endLine];
      case "list":
        return ["list", all(code[1]), startLine, endLine];
      case "designated":
        return ["designated", text(code[1]), one(code[2])];
      case "variable":
        return ["variable", text(code[1]), text(code[2]), code[3], all(code[4]), startLine, endLine];
      case "block":
        return ["block", all(code[1])];
      case "lambda":
        return ["lambda", text(code[1]), all(code[2])];
      case "alias":
        return ["alias", text(code[1]), text(code[2])];
    }
  };
  return all(body);
}

export function spellingOf(code: CppCode): string {
  return code[0] === "name" ? code[1] : code[0] === "value" ? (code[2] ?? "") : "";
}
