// The types of literals, and of expressions that evaluate nothing.

/** Undefined for any other kind of node. */
export function literalType(nodeType: string, text: () => string): string | undefined {
  switch (nodeType) {
    case "number_literal":
      return numberType(text());
    case "string_literal":
    case "raw_string_literal":
    case "concatenated_string":
      return text().startsWith("L") ? "const wchar_t[]" : "const char[]";
    case "char_literal":
      return "char";
    case "true":
    case "false":
    case "requires_expression":
      return "bool";
    case "null":
      return "nullptr_t";
    case "sizeof_expression":
    case "alignof_expression":
    case "offsetof_expression":
      return "size_t";
    case "static_assert_declaration":
    case "type_descriptor":
      return "";
    default:
      return undefined;
  }
}

/** Zero has a type of its own, `0`, because it also converts to any pointer. */
export function numberType(text: string): string {
  if (text === "0") return "0";
  if (!/^-?0x/i.test(text) && /[.e]/i.test(text)) return /f$/i.test(text) ? "float" : "double";
  const suffix = /[ul]*$/i.exec(text)?.[0].toLowerCase() ?? "";
  const size = suffix.includes("ll") ? "long long" : suffix.includes("l") ? "long" : "int";
  return suffix.includes("u") ? `unsigned ${size}` : size;
}
