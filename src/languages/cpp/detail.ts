// What extraction keeps of a C or C++ file for the resolver.
// Types and names stay text (`const std::vector<Node*>&`), so that expanding a macro can rewrite them.

export interface CppDetail {
  /** One for each symbol, at the same index. */
  readonly declarations: readonly Declaration[];
  /** As written, without quotes or angle brackets. */
  readonly includes: readonly string[];
  /** One for each of `includes`. */
  readonly includeLines: readonly number[];
  /** The qualified names of the namespaces that the file opens. */
  readonly namespaces: readonly string[];
  readonly usings: readonly Using[];
  /** Set when a macro seems to open a namespace, so that names may lie deeper than they appear. */
  readonly hidesNamespace?: true;
}

export interface Declaration {
  /** The index of the class, enumeration or function whose braces enclose it. */
  readonly parent?: number;
  /** The namespace whose braces enclose it. Anonymous and inline namespaces are transparent. */
  readonly namespace?: string;
  /** What stands before the name of an out-of-line definition: `Stack<T>`. */
  readonly qualifier?: string;
  /** A variable's type, a function's result, an alias's target, or a macro's body if that could be a type. */
  readonly type?: string;
  /** Of a function or a function-like macro. */
  readonly parameters?: readonly CppParameter[];
  readonly templateParameters?: readonly CppParameter[];
  /** The name with its template arguments, on a specialization: `convert<bool>`. */
  readonly specializes?: string;
  /** The #include lines between a class's braces. */
  readonly includes?: readonly string[];
  readonly bases?: readonly string[];
  /** The macros from whose expansion it came. */
  readonly expandedFrom?: readonly string[];
  /** For a macro: the line of its #undef. */
  readonly undefinedLine?: number;
  /** What `#define scan cfg_scan` makes of the name of a function that follows it. */
  readonly renamed?: string;
  /** What `enable_if` and `requires` ask of a template's arguments; or the value of a concept or of a trait's `bool`. */
  readonly constraints?: readonly string[];
  /** For a `macro-body`: those of the macro's arguments from which it could make the names of functions. */
  readonly nameParts?: readonly string[];
  readonly traits?: readonly Trait[];
  /** A body, or a variable's initialization. */
  readonly code?: readonly CppCode[];
  /**
   * In place of `code`, its JSON, where only the function's own edges depend on it. Such bodies are most of a file, and
   * most files are loaded only for their declarations.
   */
  readonly body?: string;
}

export function codeOf({ code, body }: Declaration): readonly CppCode[] {
  return code ?? (body ? JSON.parse(body) : []);
}

/** Whether a declaration's type is that of its code. */
export function hasDeducedType({ type = "" }: Declaration): boolean {
  return /\b(auto|decltype)\b/.test(type);
}

export interface CppParameter {
  readonly name: string;
  /** For a template parameter, its default. */
  readonly type: string;
  readonly default?: CppCode;
  readonly isPack?: true;
}

export type Trait =
  | "const"
  | "static"
  | "virtual"
  | "override"
  | "explicit"
  | "deleted"
  | "defaulted"
  | "variadic"
  | "friend"
  | "constructor"
  | "weak"
  | "enum"
  /** An `enum class`. */
  | "scoped"
  /** The use of a macro as a declaration, with the body that follows it, if any. A test's fixture is its base. */
  | "macro-body";

/** `using namespace target;` or `using target;`, outside function bodies. */
export interface Using {
  readonly target: string;
  readonly isNamespace: boolean;
  readonly namespace: string;
  readonly line: number;
  /** The index of the enclosing class. */
  readonly parent?: number;
}

/** An expression or statement, reduced to what decides calls. Control flow is dropped. */
export type CppCode =
  | readonly [tag: "name", name: string, line: number]
  /** A literal, or anything else of which only the type matters. An empty type is unknown. A small argument keeps its digits, for `##`. */
  | readonly [tag: "value", type: string, digits?: string]
  /** An #include among statements or in an initializer. */
  | readonly [tag: "include", path: string, line: number]
  | readonly [tag: "member", object: CppCode, operator: "." | "->", name: string, line: number]
  | readonly [tag: "call", callee: CppCode, args: readonly CppCode[], startLine: number, endLine: number]
  /** Postfix `++` and `--` have a second operand, as their overloads do. */
  | readonly [tag: "operator", operator: string, operands: readonly CppCode[], startLine: number, endLine: number]
  | readonly [tag: "cast" | "new", type: string, args: readonly CppCode[], startLine: number, endLine: number]
  | readonly [tag: "delete" | "return" | "condition", operand: CppCode, startLine: number, endLine: number]
  | readonly [tag: "list", items: readonly CppCode[], startLine: number, endLine: number]
  /** `.field = value` in a list. */
  | readonly [tag: "designated", field: string, value: CppCode]
  /** An entry of a constructor's initializer list. */
  | readonly [tag: "initialize", memberOrBase: string, args: readonly CppCode[], startLine: number, endLine: number]
  /** The name of a structured binding is its names, joined by commas. */
  | readonly [
      tag: "variable",
      name: string,
      type: string,
      form: Initialization,
      args: readonly CppCode[],
      startLine: number,
      endLine: number,
    ]
  | readonly [tag: "block", body: readonly CppCode[]]
  | readonly [tag: "lambda", result: string, body: readonly CppCode[]]
  | readonly [tag: "alias", name: string, type: string]
  | readonly [tag: "using", namespace: string];

/**
 * `direct`: `T x;` or `T x(args)`. `copy`: `T x = arg` or `T x{…}`. `element`: `for (T x : arg)`.
 * `given`: a parameter, which someone else constructs and destroys.
 */
export type Initialization = "direct" | "copy" | "element" | "given";

export type CodeOf<Tag extends CppCode[0]> = CppCode extends infer Each
  ? Each extends readonly [infer Tags, ...unknown[]]
    ? Tag extends Tags
      ? Each
      : never
    : never
  : never;

/** Whether any of the codes, or any part of one, passes. */
export function someCode(codes: readonly CppCode[], passes: (code: CppCode) => boolean): boolean {
  for (const code of codes) {
    if (passes(code)) return true;
    for (const part of code) {
      if (typeof part === "object" && someCode(isCode(part) ? [part] : part, passes)) return true;
    }
  }
  return false;
}

function isCode(part: CppCode | readonly CppCode[]): part is CppCode {
  return typeof part[0] === "string";
}

/** Stands for `##` in a macro's body, where it makes one identifier of the parts. */
export const PASTE = "$$";
