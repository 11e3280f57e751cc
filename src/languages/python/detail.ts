// What the Python resolver knows of one file. Expressions say where values come from; sites say what runs where.

export interface PythonDetail {
  /** The module first, then every class, function and lambda in source order. */
  readonly scopes: readonly PythonScope[];
  /** An expression follows those it is made of. Equal ones without effects are stored once, so they have no position. */
  readonly expressions: readonly PythonExpression[];
  /** For each symbol, what its own code does. */
  readonly sites: readonly (readonly PythonSite[])[];
  readonly imports: readonly Import[];
  readonly stores: readonly PythonStore[];
  /** The names in `__all__`, if the module has one that is made of literals. */
  readonly exported?: readonly string[];
}

/** The forms of a Python file's `Facts.keys`. */
export const FACT_KEY = {
  /** It assigns to an attribute of this name. */
  assigned: (name: string) => `${name}=`,
  /** It does so on an object other than `self`. */
  assignedOutside: (name: string) => `.${name}=`,
  /** It puts items into a container that goes by this name. */
  filled: (name: string) => `${name}[`,
  /** It calls something of this name. */
  called: (name: string) => `${name}(`,
  /** It takes something of this name as a value. */
  handedOn: (name: string) => `${name}&`,
};

/** A position in `PythonDetail.expressions`. */
export type ExpressionId = number;
/** A position in `PythonDetail.scopes`. */
export type ScopeId = number;

/** Every file's expressions start with these three. */
export const UNKNOWN: ExpressionId = 0;
export const NONE: ExpressionId = 1;
export const SCALAR: ExpressionId = 2;
export const MODULE_SCOPE: ScopeId = 0;

export type PythonExpression =
  | { readonly kind: "unknown" | "none" }
  /** Some number, truth value or string. */
  | { readonly kind: "scalar" }
  /** A short string or a number. */
  | { readonly kind: "literal"; readonly value: string | number }
  /** A computed string of which the ends are known: `f"visit_{kind}"`. One that looks like a path has its pieces too. */
  | {
      readonly kind: "template";
      readonly prefix: string;
      readonly suffix: string;
      readonly pieces?: readonly ExpressionId[];
    }
  /** Anything ever bound to the name. A local whose one reaching assignment is known is replaced by that value. */
  | { readonly kind: "name"; readonly name: string; readonly scope: ScopeId }
  | { readonly kind: "parameter"; readonly scope: ScopeId; readonly index: number }
  /** A function or class, and what each of its decorators returns, innermost first. */
  | { readonly kind: "definition"; readonly scope: ScopeId; readonly decorations?: readonly ExpressionId[] }
  | { readonly kind: "import"; readonly index: number }
  | AttributeExpression
  | { readonly kind: "item"; readonly object: ExpressionId; readonly keys: readonly ExpressionId[] }
  /** `object[a:b]`, what iterating over `object` gives, what `with object as x` binds, and `*object` or `**object`. */
  | { readonly kind: "slice" | "element" | "entered" | "spread"; readonly object: ExpressionId }
  /** One target of `a, b = object`. A negative index counts from the end. */
  | { readonly kind: "unpacked"; readonly object: ExpressionId; readonly index: number }
  | CallExpression
  | DisplayExpression
  | { readonly kind: "either"; readonly options: readonly ExpressionId[] }
  /** `operator` is the stem of the special method: `add`, `or`. */
  | { readonly kind: "operation"; readonly operator: string; readonly left: ExpressionId; readonly right: ExpressionId }
  /** A value with a stated type: by annotation, `cast`, `isinstance` or `except`. */
  | { readonly kind: "typed"; readonly annotation: ExpressionId; readonly value: ExpressionId };

export interface AttributeExpression {
  readonly kind: "attribute";
  readonly object: ExpressionId;
  readonly name: string;
}

export interface CallExpression {
  readonly kind: "call";
  readonly callee: ExpressionId;
  readonly positional: readonly ExpressionId[];
  /** `**mapping` has the name `**`. */
  readonly keywords?: readonly Keyword[];
}

export type Keyword = readonly [name: string, value: ExpressionId];

export interface DisplayExpression {
  readonly kind: "display";
  readonly type: "list" | "tuple" | "set" | "dict";
  readonly items: readonly ExpressionId[];
  /** A dictionary's keys, one for each item. */
  readonly keys?: readonly ExpressionId[];
  /** Set when an item stands for many: in a comprehension, or in a long table of plain data. */
  readonly summarized?: true;
  /** Set when a local that holds it is an argument of some call, which may add to it. */
  readonly isPassed?: true;
}

export interface PythonScope {
  readonly kind: "module" | "class" | "function";
  readonly parent?: ScopeId;
  /** Its position among the file's symbols. */
  readonly symbol: number;
  readonly variables: readonly Variable[];
  /** The first expression that was stored for its body, and the one after the last. Absent on the module. */
  readonly body?: readonly ExpressionId[];
  /** As written, outermost first. */
  readonly decorators?: readonly ExpressionId[];

  readonly bases?: readonly ExpressionId[];
  readonly metaclass?: ExpressionId;
  /** What a class's methods assign to attributes of `self` or `cls`. */
  readonly fields?: readonly Variable[];

  readonly parameters?: readonly PythonParameter[];
  /** What a method's first parameter receives. Absent on static methods and plain functions. */
  readonly receiver?: "instance" | "class";
  /** Set on a method that runs when an attribute is read, assigned or deleted. */
  readonly accessor?: "getter" | "setter" | "deleter";
  readonly returnAnnotation?: ExpressionId;
  readonly returns?: readonly ExpressionId[];
  /** Present on generators only. */
  readonly yields?: readonly ExpressionId[];
}

export interface Variable {
  readonly name: string;
  /** Everything that is bound to it, in source order. */
  readonly values: readonly ExpressionId[];
  readonly annotation?: ExpressionId;
  /** The symbols of the assignments to a global or class-level name. */
  readonly symbols?: readonly number[];
}

export interface PythonParameter {
  readonly name: string;
  /** Absent when it can be passed by position. */
  readonly kind?: "keyword" | "*" | "**";
  readonly annotation?: ExpressionId;
  readonly default?: ExpressionId;
}

/** One name of an import statement, or the literal argument of `import_module` or `__import__`. */
export interface Import {
  /** Dotted, without leading dots; empty in `from . import x`. */
  readonly module: string;
  /** The number of leading dots. */
  readonly level: number;
  /** What `from` takes out of the module, which may be `*`. */
  readonly member?: string;
  readonly alias?: string;
  /** Set on `import a.b`, whose value is `a`. */
  readonly bindsRoot?: true;
  readonly line: number;
  /** Set under `if TYPE_CHECKING`, where it never runs. */
  readonly typeOnly?: true;
}

/** A value is put into an object. */
export interface PythonStore {
  readonly object: ExpressionId;
  /** Absent when the value becomes an item: `object[key] = value`, `object.append(value)`. */
  readonly attribute?: string;
  readonly key?: ExpressionId;
  readonly value: ExpressionId;
  /** Set on an assignment to an attribute of `self` or `cls`, which is in `PythonScope.fields` too. */
  readonly isField?: true;
  readonly line: number;
}

/** Something that can pass control to another symbol. Its span is `line` alone unless stated. */
export interface PythonSite {
  readonly kind: SiteKind;
  readonly expression: ExpressionId;
  /** The special method of a `protocol` site, as `__iter__`, or the `TemplateUse` of a `template` site. */
  readonly method?: string;
  readonly line: number;
  readonly startLine?: number;
  readonly endLine?: number;
}

export type SiteKind =
  | "call"
  | ReadKind
  /** An attribute is assigned or deleted. */
  | "write"
  | "delete"
  /** Syntax calls a special method of the expression. */
  | "protocol"
  | "import"
  /** The expression is the call that applies a decorator. */
  | "decoration"
  /** A class body or an initializer runs. The expression is the class's definition, or the name assigned. */
  | "definition"
  | "export"
  /** A string has the form of a dotted path, or is a word in the table of a global or a class. */
  | "path"
  /** A template names something. The expression is that name, as a literal. */
  | "template";

/** Its layout, another template, a filter or tag, the chain in `{% if note.owner.name %}`, and what `{{ note }}` prints. */
export type TemplateUse = "extends" | "include" | "function" | "attributes" | "printed";

/** How a name or attribute is read. */
export type ReadKind =
  /** Its value is handed on. */
  | "value"
  /** Its value is put in a table. */
  | "entry"
  /** It is only called, compared or looked into. */
  | "operand";

export function isPlainData({ kind }: PythonExpression): boolean {
  return kind === "none" || kind === "scalar" || kind === "literal" || kind === "template";
}

/** What a store's object is taken out of: `EVENTS` for `EVENTS["start"]` and for `EVENTS.setdefault("start", [])`. */
export function containerOf(expressions: readonly PythonExpression[], object: ExpressionId): ExpressionId {
  for (let id = object; ; ) {
    const expression = expressions[id];
    const callee = expression?.kind === "call" ? expressions[expression.callee] : undefined;
    if (expression?.kind === "item") id = expression.object;
    else if (callee?.kind === "attribute") id = callee.object;
    else return id;
  }
}
