// Reduces the syntax of statements and expressions to `Code`.

import { type CppCode, type Initialization, someCode } from "../detail.ts";
import { looksLikeMacro } from "../mask/tokens.ts";
import { lastName } from "../spelling.ts";
import {
  type Declarator,
  declaratorsOf,
  functionType,
  lastComponent,
  readBaseType,
  readDeclarator,
  readParameters,
  trailingResult,
} from "./declarators.ts";
import { literalType, numberType } from "./literals.ts";
import type { ParsedText } from "./parsed-text.ts";
import { child, childOfType, type Syntax } from "./tree.ts";

/** Meets a class or enumeration defined among statements, and gives the name of its type. */
type DefineType = (declaration: Syntax) => string | undefined;

const UNKNOWN: CppCode = ["value", ""];
const OPERATOR_WORDS: Record<string, string> = { and: "&&", or: "||", not: "!", not_eq: "!=", xor: "^" };
const CASTS = /^(?:static|dynamic|const|reinterpret)_cast<(.*)>$/s;
const SCOPES = new Set([
  "compound_statement",
  "for_statement",
  "if_statement",
  "while_statement",
  "switch_statement",
  "do_statement",
]);

export class CodeReader {
  readonly #text: ParsedText;
  readonly #defineType: DefineType;

  constructor(text: ParsedText, defineType: DefineType) {
    this.#text = text;
    this.#defineType = defineType;
  }

  /** The statements of a body, with those that cannot call anything left out. */
  statements(nodes: readonly Syntax[]): CppCode[] {
    const body: CppCode[] = [];
    for (const node of nodes) this.#statement(node, body);
    return body;
  }

  /** The initialization of a variable, whose lines are those of `extent`. */
  variable({ name, type, value }: Declarator, extent: { start: number; end: number }): CppCode {
    const form: Initialization = value && value.type !== "argument_list" ? "copy" : "direct";
    const args = form === "copy" ? [this.expression(value)] : this.#arguments(value);
    return ["variable", this.#variableName(name), type, form, args, ...this.#text.linesOf(extent)];
  }

  expression(node: Syntax | undefined): CppCode {
    if (!node) return UNKNOWN;
    const text = this.#text;
    switch (node.type) {
      case "identifier":
      case "type_identifier":
      case "field_identifier":
      case "qualified_identifier":
      case "template_function":
      case "template_type":
      case "primitive_type":
      case "this": {
        const name = text.textOf(node);
        // Masking makes a name of the braces of a default argument.
        return name === "{}"
          ? ["list", [], ...text.linesOf(node)]
          : ["name", name, text.lineAt(lastComponent(node).start)];
      }
      case "user_defined_literal":
        return this.#suffixed(node);
      case "co_await_expression":
        return ["operator", "co_await", this.#arguments(node), ...text.linesOf(node)];
      case "fold_expression":
        return ["operator", "...", [this.#fold(node)], ...text.linesOf(node)];
      case "field_expression":
        return this.#member(node);
      case "call_expression":
        return this.#call(node);
      case "binary_expression":
      case "assignment_expression":
      case "comma_expression":
        return this.#binary(node);
      case "unary_expression":
      case "pointer_expression":
      case "update_expression":
        return this.#unary(node);
      case "subscript_expression":
        return this.#operator("[]", [child(node, "argument"), ...(child(node, "indices")?.children ?? [])], node);
      case "parameter_pack_expansion":
        return this.#operator("...", node.children, node);
      case "conditional_expression":
        return this.#operator("?:", node.children, node);
      case "parenthesized_expression":
      case "extension_expression":
        return node.children.length === 1
          ? this.expression(node.children[0])
          : ["block", this.statements(node.children)];
      case "cast_expression":
      case "compound_literal_expression":
        return [
          "cast",
          text.textOf(child(node, "type")),
          [this.expression(child(node, "value"))],
          ...text.linesOf(node),
        ];
      case "new_expression":
        return this.#allocation(node);
      case "delete_expression":
        return ["delete", this.expression(node.children.at(-1)), ...text.linesOf(node)];
      case "initializer_list":
        return ["list", this.#arguments(node), ...text.linesOf(node)];
      case "initializer_pair":
        return this.#designated(node);
      case "lambda_expression":
        return this.#lambda(node);
      default: {
        const type = literalType(node.type, () => text.textOf(node));
        return type === undefined ? ["block", this.statements(node.children)] : ["value", type];
      }
    }
  }

  #statement(node: Syntax, body: CppCode[]): void {
    const text = this.#text;
    if (SCOPES.has(node.type)) body.push(...this.#scope(node));
    else if (node.type === "declaration") this.#declaration(node, body);
    else if (node.type === "for_range_loop") body.push(this.#rangeLoop(node));
    else if (node.type === "catch_clause") {
      body.push([
        "block",
        [...this.#parameters(child(node, "parameters")), ...this.statements(node.children.slice(-1))],
      ]);
    } else if (node.type === "return_statement" && node.children[0]) {
      body.push(["return", this.expression(node.children[0]), ...text.linesOf(node)]);
    } else if (node.type === "co_return_statement" || node.type === "co_yield_statement") {
      body.push(["operator", node.type.replace("_statement", ""), this.#arguments(node), ...text.linesOf(node)]);
    } else if (node.type === "field_initializer" && node.children[0]) {
      const name = text.between(node.start, node.children.at(-1)?.start ?? node.end);
      text.understand(node.children[0]);
      body.push(["initialize", name, this.#arguments(node.children.at(-1)), ...text.linesOf(node)]);
    } else if (node.type === "type_definition" || node.type.endsWith("alias_declaration")) this.#alias(node, body);
    else if (node.type === "using_declaration" || node.type === "namespace_alias_definition")
      body.push(this.#using(node));
    else if (/^(class|struct|union|enum)_specifier$/.test(node.type)) this.#defineType(node);
    else if (node.type === "function_definition") this.#macroWithBlock(node, body);
    else if (/_(statement|clause|initializer_list)$|^ERROR$/.test(node.type)) {
      for (const each of node.children) this.#statement(each, body);
    } else {
      const code = this.expression(node);
      if (code[0] !== "value" && !(code[0] === "block" && code[1].length === 0)) body.push(code);
    }
  }

  /** A statement whose declarations end with it. The block is dropped where it has none. */
  #scope(node: Syntax): CppCode[] {
    const body: CppCode[] = [];
    for (const each of node.children) {
      const parts = each.type === "condition_clause" ? each.children : [each];
      for (const part of parts) {
        const isTest = part.field === "value" || part.field === "condition";
        if (!isTest || part.type === "declaration") this.#statement(part, body);
        if (!isTest) continue;
        // `if (auto found = find())` tests what it declares.
        const [declared, lines] = [body.at(-1), this.#text.linesOf(part)];
        const tested: CppCode =
          part.type !== "declaration"
            ? this.expression(part)
            : declared?.[0] === "variable"
              ? ["name", declared[1], lines[0]]
              : UNKNOWN;
        body.push(
          node.type === "switch_statement" ? ["cast", "int", [tested], ...lines] : ["condition", tested, ...lines],
        );
      }
    }
    const declares = body.some(([tag]) => tag === "variable" || tag === "alias" || tag === "using");
    return declares || body.length > 8 ? [["block", body]] : body;
  }

  #declaration(node: Syntax, body: CppCode[]): void {
    const text = this.#text;
    const baseType = readBaseType(text, node, this.#defineType(node));
    const declarators = declaratorsOf(node);
    for (const each of declarators) {
      const declarator = readDeclarator(text, baseType, each);
      const extent = declarators.length === 1 ? node : each;
      const list = child(declarator.signature, "parameters");
      body.push(
        ...this.statements(declarator.sizes ?? []).filter((code) => someCode([code], ([tag]) => tag === "call")),
      );
      if (!list) body.push(this.variable({ ...declarator, value: declarator.value ?? child(node, "value") }, extent));
      else if (list.children.length > 0 && list.children.every((parameter) => this.#couldBeArgument(parameter))) {
        // `Lock guard(mutex);` parses as a prototype.
        const args = list.children.map((parameter) => this.#parameterAsArgument(parameter));
        body.push([
          "variable",
          this.#variableName(declarator.name),
          declarator.type,
          "direct",
          args,
          ...text.linesOf(extent),
        ]);
      } else if (declarator.name && declarator.name.start > node.start) text.understand(declarator.name);
    }
  }

  #couldBeArgument(parameter: Syntax): boolean {
    const { name } = readDeclarator(this.#text, "", child(parameter, "declarator"));
    return !name && !/^(primitive_type|sized_type|struct_)/.test(child(parameter, "type")?.type ?? "");
  }

  #parameterAsArgument(parameter: Syntax): CppCode {
    const lines = this.#text.linesOf(parameter);
    const apply = (operand: CppCode, declarator: Syntax | undefined): CppCode => {
      if (!declarator) return operand;
      const inner = apply(operand, child(declarator, "declarator"));
      const list = child(declarator, "parameters");
      if (list)
        return callOrCast(
          inner,
          list.children.map((each) => this.#parameterAsArgument(each)),
          lines,
        );
      return ["operator", "[]", [inner, this.expression(child(declarator, "size"))], ...lines];
    };
    return apply(this.expression(child(parameter, "type")), child(parameter, "declarator"));
  }

  /** `FOR_EACH(item, list) { … }` parses as the definition of a function. */
  #macroWithBlock(node: Syntax, body: CppCode[]): void {
    const { name, signature } = readDeclarator(this.#text, "", child(node, "declarator"));
    const args = (child(signature, "parameters")?.children ?? []).map((each) => this.#parameterAsArgument(each));
    if (name && signature) body.push(["call", this.expression(name), args, ...this.#text.linesOf(signature)]);
    for (const each of node.children.slice(-1)) this.#statement(each, body);
  }

  #rangeLoop(node: Syntax): CppCode {
    const text = this.#text;
    const { name, type } = readDeclarator(text, readBaseType(text, node), child(node, "declarator"));
    const range = child(node, "right") ?? node;
    const lines = text.linesOf({ start: node.start, end: range.end });
    const element: CppCode = [
      "variable",
      this.#variableName(name),
      type,
      "element",
      [this.expression(child(node, "right"))],
      ...lines,
    ];
    const statementsIn = (field: string) => this.statements(node.children.filter((each) => each.field === field));
    return ["block", [...statementsIn("initializer"), element, ...statementsIn("body")]];
  }

  #alias(node: Syntax, body: CppCode[]): void {
    const text = this.#text;
    const name = child(node, "name");
    if (name) body.push(["alias", text.nameOf(name), text.textOf(child(node, "type"))]);
    const baseType = readBaseType(text, node, this.#defineType(node));
    for (const each of declaratorsOf(node)) {
      const { name, type, signature } = readDeclarator(text, baseType, each);
      if (name) body.push(["alias", text.nameOf(name), signature ? functionType(text, type, signature) : type]);
    }
  }

  #using(node: Syntax): CppCode {
    const target = this.#text.textOf(node.children.at(-1));
    if (this.#text.textOf(node).startsWith("using namespace")) return ["using", target];
    return ["alias", this.#text.textOf(child(node, "name")) || lastName(target), target];
  }

  #parameters(list: Syntax | undefined): CppCode[] {
    return readParameters(this.#text, list).map(
      ({ node, name, type }): CppCode => [
        "variable",
        this.#variableName(name),
        type,
        "given",
        [],
        ...this.#text.linesOf(node),
      ],
    );
  }

  #variableName(name: Syntax | undefined): string {
    return name ? this.#text.nameOf(name).replace(/^\[|\]$/g, "") : "";
  }

  #arguments(list: Syntax | undefined): CppCode[] {
    return (list?.children ?? []).map((each) => this.expression(each));
  }

  #member(node: Syntax): CppCode {
    const [object, field] = [child(node, "argument"), child(node, "field")];
    if (!object || !field) return UNKNOWN;
    const operator = this.#text.between(object.end, field.start);
    if (operator.endsWith("*")) return this.#operator(".*", [object, field], node);
    const name = this.#text.textOf(field).replace(/^template /, "");
    return ["member", this.expression(object), operator === "->" ? "->" : ".", name, this.#text.lineAt(field.start)];
  }

  #call(node: Syntax): CppCode {
    const target = child(node, "function");
    const callee = this.expression(target);
    if (target) this.#text.understand(target);
    const list = child(node, "arguments");
    const mayPaste = callee[0] === "name" && looksLikeMacro(callee[1]);
    const args = this.#arguments(list).map((arg, index): CppCode => {
      const digits = mayPaste && arg[0] === "value" ? this.#text.textOf(list?.children[index]) : "";
      return /^\d\d?$/.test(digits) ? ["value", numberType(digits), digits] : arg;
    });
    return callOrCast(callee, args, this.#text.linesOf(node));
  }

  /** `10_ms` calls `operator""_ms`. */
  #suffixed(node: Syntax): CppCode {
    const [literal, suffix] = [this.expression(node.children[0]), this.#text.textOf(node.children.at(-1))];
    const isText = literal[1] === "const char[]";
    if (!isText && /^(?:h|min|[mun]?s)$/.test(suffix)) return ["value", "std::chrono::duration"];
    if (!suffix.startsWith("_")) return ["value", isText ? (suffix === "s" ? "std::string" : "std::string_view") : ""];
    const lines = this.#text.linesOf(node);
    return [
      "call",
      ["name", `operator""${suffix}`, lines[0]],
      isText ? [literal, ["value", "size_t"]] : [literal],
      ...lines,
    ];
  }

  /** One step of `(out << ... << args)` or `(visit(args), ...)`. */
  #fold(node: Syntax): CppCode {
    const operator = /[^\w\s().]+(?=\.\.\.)|(?<=\.\.\.)[^\w\s().]+/.exec(this.#text.textOf(node))?.[0] ?? ",";
    return node.children.length === 2
      ? this.#operator(operator, node.children, node)
      : this.expression(node.children[0]);
  }

  #binary(node: Syntax): CppCode {
    const [left, right] = [child(node, "left"), child(node, "right")];
    if (!left || !right || node.children.length > 2) return ["block", this.statements(node.children)];
    const operator = this.#text.between(left.end, right.start);
    return this.#operator(operator, [left, right], node);
  }

  #unary(node: Syntax): CppCode {
    const operand = child(node, "argument");
    if (!operand) return UNKNOWN;
    if (operand.start > node.start)
      return this.#operator(this.#text.between(node.start, operand.start), [operand], node);
    const operator = this.#text.between(operand.end, node.end);
    return ["operator", operator, [this.expression(operand), ["value", "int"]], ...this.#text.linesOf(node)];
  }

  #operator(operator: string, operands: readonly (Syntax | undefined)[], node: Syntax): CppCode {
    const codes = operands.map((each) => this.expression(each));
    if (operator !== "?:" && codes.every(([tag]) => tag === "value")) return codes[0] ?? UNKNOWN;
    return ["operator", OPERATOR_WORDS[operator] ?? operator, codes, ...this.#text.linesOf(node)];
  }

  #allocation(node: Syntax): CppCode {
    const type = child(node, "type");
    const list = child(node, "arguments");
    const args = list?.type === "initializer_list" ? [this.expression(list)] : this.#arguments(list);
    const created: CppCode = ["new", type ? this.#text.nameOf(type) : "", args, ...this.#text.linesOf(node)];
    const sizeAndPlace = this.statements(
      node.children.filter(({ field }) => field === "declarator" || field === "placement"),
    );
    return sizeAndPlace.length > 0 ? ["block", [...sizeAndPlace, created]] : created;
  }

  /** `.ops.read = f` is read as `.ops = {.read = f}`. */
  #designated(node: Syntax): CppCode {
    const designators = node.children.filter(({ field }) => field === "designator");
    const lines = this.#text.linesOf(node);
    return designators.reduceRight(
      (value: CppCode, designator, index): CppCode => {
        const item: CppCode = designator.type.startsWith("subscript")
          ? value
          : ["designated", this.#text.textOf(designator.children[0] ?? designator), value];
        return index > 0 ? ["list", [item], ...lines] : item;
      },
      this.expression(child(node, "value")),
    );
  }

  #lambda(node: Syntax): CppCode {
    const signature = child(node, "declarator");
    const captures = (childOfType(node, "lambda_capture_specifier")?.children ?? [])
      .filter(({ type }) => type === "lambda_capture_initializer")
      .map((each) => this.variable({ name: child(each, "left"), type: "auto&", value: child(each, "right") }, each));
    const body = this.statements(child(node, "body")?.children ?? []);
    return [
      "lambda",
      trailingResult(this.#text, signature) ?? "",
      [...captures, ...this.#parameters(child(signature, "parameters")), ...body],
    ];
  }
}

function callOrCast(callee: CppCode, args: readonly CppCode[], lines: readonly [number, number]): CppCode {
  const castType = callee[0] === "name" ? CASTS.exec(callee[1])?.[1] : undefined;
  return castType ? ["cast", castType, args, ...lines] : ["call", callee, args, ...lines];
}
