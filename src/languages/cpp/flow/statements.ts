// The flow graph of a C or C++ file.
import { countWhile } from "../../../support/collections.ts";
import { FlowBuilder } from "../../flow/builder.ts";
import { type FlowGraph, type FlowNode, type NodeId, Opaque } from "../../flow/nodes.ts";
import type { Grammar } from "../../syntax.ts";
import { declaratorsOf, lastComponent, readDeclarator, readParameters } from "../extract/declarators.ts";
import { ParsedText } from "../extract/parsed-text.ts";
import { child, childOfType, type Syntax } from "../extract/tree.ts";
import { tokenize } from "../mask/tokens.ts";
import { capacityOf } from "./capacities.ts";
import { type Conditional, conditionalsIn, readMacro, readTokens } from "./directives.ts";
import { ExpressionReader, isRegister } from "./expressions.ts";
import { walkOf } from "./walks.ts";

// As in queries/cpp/statements.scm.
const EXITS = /^(?:abort|_?exit|_Exit|quick_exit|terminate|longjmp)$|(?:[Ff]atal|FATAL|[Pp]anic|PANIC|^die)$/;
const ASSERTS_FIRST = /(?:[Aa]ssert|ASSERT)$/;
const ASSERTS_ALL = /(?:^|_)(?:ASSERT_|D?CHECK(?:$|_)|VERIFY|REQUIRE|ENSURE|RETURN_(?:IF|ON|NOT)|BUG_ON)/;

const SCOPES = /^(?:(?:compound|if|while|for|switch)_statement|for_range_loop)$/;
/** What gives a local a value without an initializer: `static int`, `std::string`, `optional<int>`. */
const SELF_INITIALIZING = /\b(?:static|thread_local|w?string)\b|std::(?!\w+_t\b)|</;

/** The `#if` at this depth stands for all those within it. */
const MAX_NESTED_CONDITIONALS = 16;

type Declared = Pick<FlowNode, "capacity" | "type" | "holds">;

export function readFlow(source: string, dialect: string, grammar: Grammar): FlowGraph {
  const text = new ParsedText(source, grammar, dialect === "c");
  const flow = new FlowBuilder({ startLine: 1, endLine: text.lineAt(source.length) });
  new StatementReader(flow, text).all(text.root.children);
  for (const macro of text.masked.macros) readMacro(flow, text, macro);
  return flow.finish(text.cuts.map((cut) => ({ startLine: text.lineAt(cut.start), endLine: text.lineAt(cut.end) })));
}

class StatementReader {
  readonly #flow: FlowBuilder;
  readonly #text: ParsedText;
  readonly #expressions: ExpressionReader;
  /** Those that the walk has not come to, the next one last. */
  readonly #conditionals: Conditional[];
  #conditionalDepth = 0;
  /** How the function being read declares its results. */
  #result: Declared = {};

  constructor(flow: FlowBuilder, text: ParsedText) {
    this.#flow = flow;
    this.#text = text;
    this.#expressions = new ExpressionReader(flow, text, (lambda) => this.#lambda(lambda));
    this.#conditionals = /#\s*if/.test(text.source) ? conditionalsIn(tokenize(text.source)).reverse() : [];
  }

  all(nodes: readonly Syntax[]): void {
    for (let at = 0; at < nodes.length; ) {
      const node = nodes[at] as Syntax;
      const conditional = this.#conditionalAround(node);
      const first = at++;
      while (conditional && (nodes[at]?.start ?? conditional.end) < conditional.end) at++;
      if (conditional) this.#conditional(conditional, nodes.slice(first, at));
      else this.#statement(node);
    }
  }

  #conditional({ start, end, words }: Conditional, nodes: readonly Syntax[]): void {
    const inner = ++this.#conditionalDepth < MAX_NESTED_CONDITIONALS ? [] : this.#takeConditionalsBefore(end);
    const span = this.#expressions.spanOf({ start, end: start });
    const condition = readTokens(this.#flow, [...words, ...inner.flatMap((each) => each.words)], span);
    this.#flow.branch(condition, () => this.all(nodes));
    this.#conditionalDepth--;
  }

  /** The outermost `#if` that opens just before a statement. Outside a function, one is mostly an include guard. */
  #conditionalAround({ start }: Syntax): Conditional | undefined {
    while ((this.#conditionals.at(-1)?.start ?? start) < start) {
      const next = this.#conditionals.pop() as Conditional;
      if (start < next.end && !this.#flow.isAtTopLevel) return next;
    }
    return undefined;
  }

  #takeConditionalsBefore(end: number): Conditional[] {
    return this.#conditionals.splice(countWhile(this.#conditionals, ({ start }) => start >= end));
  }

  #statement(node: Syntax | undefined): void {
    if (node && SCOPES.test(node.type)) this.#flow.scope([], () => this.#read(node));
    else if (node) this.#read(node);
  }

  #read(node: Syntax): void {
    const [flow, expressions] = [this.#flow, this.#expressions];
    const values = (): NodeId[] => node.children.map((each) => expressions.read(each));
    switch (node.type) {
      case "function_definition":
      case "misread_function_definition":
        this.#function(node);
        break;
      case "declaration":
      case "field_declaration":
        this.#declaration(node);
        break;
      case "type_definition":
      case "alias_declaration":
        this.#alias(node);
        break;
      case "enumerator":
      case "field_initializer":
        this.#member(node);
        break;
      case "expression_statement":
        for (const each of node.children) this.#expression(each);
        break;
      case "return_statement":
      case "co_return_statement":
        flow.exit("result", values(), expressions.spanOf(node), this.#result);
        break;
      case "throw_statement":
        flow.exit("raise", values(), expressions.spanOf(node));
        break;
      case "break_statement":
      case "continue_statement":
        flow.leave(node.type === "continue_statement");
        break;
      case "goto_statement":
        flow.jump(this.#text.textOf(node.children[0]));
        break;
      case "labeled_statement":
        flow.label(this.#text.textOf(node.children[0]));
        this.all(node.children.slice(1));
        break;
      case "if_statement":
        flow.branch(
          this.#condition(node),
          () => this.#statement(child(node, "consequence")),
          () => this.#statement(child(node, "alternative")),
        );
        break;
      case "while_statement":
      case "for_statement":
      case "do_statement":
      case "for_range_loop":
        this.#loop(node);
        break;
      case "switch_statement":
        this.#switch(node);
        break;
      case "try_statement":
        this.#attempt(node);
        break;
      default:
        if (node.type.endsWith("_expression")) this.#expression(node);
        else this.all(node.children);
    }
  }

  #expression(node: Syntax): void {
    const [flow, expressions] = [this.#flow, this.#expressions];
    const callee = node.type === "call_expression" ? child(node, "function") : undefined;
    const name = callee?.type.endsWith("identifier") ? expressions.nameOf(callee) : "";
    const [first, second] = ASSERTS_FIRST.test(name) ? (child(node, "arguments")?.children ?? []) : [];
    // What follows the first argument of `assert` only describes the failure, unless that is the description.
    const asserted = second && /^(?:string_literal|concatenated_string)$/.test(first?.type ?? "") ? second : first;
    if (asserted) flow.assume(expressions.read(asserted), true, "assertion", expressions.spanOf(node));
    else if (!callee) expressions.read(node);
    else if (ASSERTS_ALL.test(name)) flow.assume(expressions.call(node, true), true, "assertion");
    else if (EXITS.test(name)) flow.exit("raise", [expressions.call(node, true)], expressions.spanOf(node));
    else expressions.call(node, true);
  }

  #condition(node: Syntax): NodeId {
    const clause = child(node, "condition");
    const value = clause?.type === "condition_clause" ? child(clause, "value") : clause;
    this.#statement(child(clause, "initializer"));
    const declared = value?.type === "declaration" ? this.#declaration(value) : value && this.#expressions.read(value);
    return declared ?? this.#flow.add("literal", "true", this.#expressions.spanOf({ ...node, end: node.start }));
  }

  /** Gives the value of the last variable. */
  #declaration(node: Syntax): NodeId | undefined {
    const [flow, expressions] = [this.#flow, this.#expressions];
    const [type, span] = [child(node, "type"), expressions.spanOf(node)];
    this.#statement(child(type, "body"));
    let value: NodeId | undefined;
    for (const each of declaratorsOf(node)) {
      const { name, signature, value: own } = readDeclarator(this.#text, "", each);
      // In a function, `Lock guard(mutex);` parses as a prototype.
      const ambiguous = flow.isAtTopLevel ? undefined : child(signature, "parameters")?.children;
      const given = own ?? child(node, "default_value") ?? child(node, "value");
      const args =
        given?.type === "argument_list" ? given.children : ambiguous?.flatMap((it) => child(it, "type") ?? []);
      if (!name || (signature && !args)) continue;
      value = args ? expressions.construct(type ?? name, args, node) : given && expressions.read(given);
      if (node.type === "field_declaration" && given?.type === "initializer_list" && given.children.length === 0)
        value = flow.add("literal", "0", span);
      const head = this.#text.between(node.start, name.start);
      // `volatile int n = 0` and `volatile char *p = key` in a function are only kept from the optimiser.
      const isOwn = !flow.isAtTopLevel && (!/[*&]/.test(head) || flow.isLocal(this.#text.textOf(given)));
      if (!isOwn && isRegister(head)) value = flow.add("opaque", Opaque.device, span);
      const declared = this.#declared(node, each);
      const specifiers = this.#text.between(node.start, type?.end ?? name.start);
      // A `static` number keeps its value for the next call, as a global does.
      const isLasting = flow.isAtTopLevel || (declared.capacity?.of === "bits" && /^static (?!const)/.test(specifiers));
      const isInitializer = !SELF_INITIALIZING.test(specifiers) || undefined;
      for (const variable of name.type === "structured_binding_declarator" ? name.children : [name]) {
        const spelling = expressions.nameOf(variable);
        flow.hide(spelling);
        if (flow.isAtTopLevel && (declared.capacity || declared.type))
          flow.add("opaque", spelling, span, [], { ...declared, via: "name" });
        if (value !== undefined && isLasting) flow.store({ name: spelling, via: "name" }, value, span);
        else if (value !== undefined) flow.assign(spelling, value, span, { ...declared, isInitializer });
        else if (!isLasting) flow.declare(spelling, span, this.#lengthOf(each), declared);
        if (value === undefined && !isLasting) expressions.ownObjects.set(spelling, declared.type);
      }
    }
    return value;
  }

  #alias(node: Syntax): void {
    const [type, name] = [child(node, "type"), child(node, "name") ?? child(node, "declarator")];
    this.#statement(type);
    const declared = this.#declared(node, name);
    if (name && (declared.capacity || declared.type))
      this.#flow.add("opaque", this.#text.textOf(name), this.#expressions.spanOf(node), [], {
        ...declared,
        isAlias: true,
      });
  }

  /** `size(n)` in a constructor's head, or `SIZE = 8` in an enumeration. */
  #member(node: Syntax): void {
    const [named, given] = [node.children[0], node.children.slice(1).at(-1)];
    if (!named || !given) return;
    const name = this.#expressions.nameOf(named);
    const args = given.type.endsWith("_list") ? given.children : [given];
    const [span, [only]] = [this.#expressions.spanOf(node), args];
    const isPlain = args.length <= 1 && !/^[A-Z]\w*[a-z]/.test(name);
    const plain = (): NodeId => (only ? this.#expressions.read(only) : this.#flow.add("literal", "0", span));
    const value = isPlain ? plain() : this.#expressions.construct(named, args, node);
    this.#flow.store({ name, via: "name" }, value, span);
  }

  #loop(node: Syntax): void {
    const [flow, expressions] = [this.#flow, this.#expressions];
    const walk = walkOf(node, this.#text);
    const [range, body] = [child(node, "right") ?? walk?.container, child(node, "body")];
    this.#statement(child(node, "initializer"));
    const items = range && flow.add("operation", "element", expressions.spanOf(range), [expressions.read(range)]);
    const { name } = readDeclarator(this.#text, "", child(node, "declarator"));
    const variables = name?.children.length ? name.children : name ? [name] : [];
    for (const each of variables) flow.hide(expressions.nameOf(each));
    flow.loop(() => {
      if (node.type === "do_statement") this.#statement(body);
      flow.assume(items ?? this.#condition(node), true);
      for (const each of variables)
        if (items !== undefined)
          flow.assign(expressions.nameOf(each), items, expressions.spanOf(each), this.#declared(node));
      if (walk && items !== undefined) expressions.walk(walk, items, expressions.spanOf(walk.container));
      if (node.type !== "do_statement") this.#statement(body);
      if (!walk?.isIterator) this.#statement(child(node, "update"));
    });
  }

  #switch(node: Syntax): void {
    const subject = this.#condition(node);
    const holdsSwitch = (part: Syntax): boolean => part.type === "switch_statement" || part.children.some(holdsSwitch);
    const clauses = (child(node, "body")?.children ?? []).filter(({ type }) => type === "case_statement");
    const cases = clauses.map((clause) => {
      const body = clause.children.filter(({ field }) => field !== "value");
      return {
        line: this.#text.lineAt(clause.start),
        labels: clause.children.flatMap((it) => (it.field === "value" ? this.#expressions.read(it) : [])),
        body: body.length > 0 ? () => this.all(body) : undefined,
        holdsSwitch: () => holdsSwitch(clause),
      };
    });
    this.#flow.switch(subject, cases);
  }

  #attempt(node: Syntax): void {
    const handlers = node.children
      .filter(({ type }) => type === "catch_clause")
      .map((clause) => ({
        span: this.#expressions.spanOf({ ...clause, end: clause.start }),
        body: () => this.#statement(child(clause, "body")),
      }));
    this.#flow.attempt(() => this.#statement(child(node, "body")), handlers);
  }

  #function(node: Syntax): void {
    const { name, signature } = readDeclarator(this.#text, "", child(node, "declarator") ?? node.children[0]);
    const body = node.children.filter(({ type }) =>
      /^(?:field_initializer_list|compound_statement|try_statement)$/.test(type),
    );
    // `FOR_EACH(item, list) { … }` parses as the definition of a function.
    if (!name || !this.#flow.isAtTopLevel) {
      this.#flow.loop(() => this.all(body));
      return;
    }
    const line = this.#text.lineAt(lastComponent(name).start);
    const declared = readParameters(this.#text, child(signature, "parameters"));
    const references = declared.filter(({ node }) => this.#text.textOf(node).includes("&"));
    this.#expressions.references = new Set(references.map((each) => this.#text.textOf(each.name)));
    this.#expressions.ownObjects.clear();
    const parameters = declared.map((each) => ({
      name: this.#text.textOf(each.name),
      span: this.#expressions.spanOf(each.node),
      details: this.#declared(each.node),
      default: each.value && this.#expressions.read(each.value),
    }));
    const head = { name: this.#expressions.nameOf(name), line, ...this.#expressions.spanOf(node) };
    this.#result = { ...this.#declared(node), holds: undefined };
    this.#flow.routine(head, parameters, () => this.all(body));
  }

  /** The `SIZE` of `char name[SIZE]`. A number is the array's capacity instead. */
  #lengthOf(declarator: Syntax): NodeId[] {
    const size = declarator.type === "array_declarator" ? child(declarator, "size") : undefined;
    return size && size.type !== "number_literal" ? [this.#expressions.read(size)] : [];
  }

  #declared(declaration: Syntax, declarator = child(declaration, "declarator")): Declared {
    const [type, spelling] = [child(declaration, "type"), this.#text.textOf(declarator)];
    const capacity = child(type, "body") ? undefined : capacityOf(this.#text.textOf(type), spelling);
    const [, name] = (!capacity && /^\w/.test(spelling) && /^(?:\w*::)*(\w+)$/.exec(this.#text.textOf(type))) || [];
    return {
      capacity,
      type: name === "auto" || name === "void" ? undefined : name,
      holds: spelling.startsWith("&") ? "reference" : /^\w/.test(spelling) ? "copy" : undefined,
    };
  }

  /** It has no symbol, and no call is known to enter it. */
  #lambda(node: Syntax): void {
    const span = this.#expressions.spanOf(node);
    const list = child(childOfType(node, "abstract_function_declarator"), "parameters");
    this.#flow.routine({ name: "", line: span.startLine, ...span }, [], () => {
      for (const { name } of readParameters(this.#text, list))
        this.#flow.assign(this.#text.textOf(name), this.#flow.add("opaque", Opaque.other, span), span);
      this.#statement(child(node, "body"));
    });
  }
}
