// A Python module's flow graph.
import { type DeclaredParameter, FlowBuilder } from "../../flow/builder.ts";
import { type FlowGraph, type NodeId, Opaque } from "../../flow/nodes.ts";
import type { Grammar, SyntaxNode } from "../../syntax.ts";
import { MAX_DEPTH } from "../extract/walk.ts";
import { ExpressionReader, type Scope } from "./expressions.ts";
import { importsIn, partOf, partsOf } from "./syntax.ts";

/** The calls that end the program. */
const EXITS = /^(?:(?:sys|os)\.)?(?:_?exit|abort|quit)$/;
const FIELD = /^(?:attrs?\.)?(?:ib|attrib|field)\(/;
const PLAIN_BASES = /^(?:\((?:\w+\.)?(?:object|NamedTuple|Generic\[.*\])?\))?$/;
/** Past this many, the `elif`s of one statement are alternatives that do not know of each other. */
const MAX_NESTED_ARMS = 100;

export function readFlow(source: string, grammar: Grammar): FlowGraph {
  const { root, cuts } = grammar.parse(source, { maxDepth: MAX_DEPTH });
  const flow = new FlowBuilder(root);
  new StatementReader(flow, new ExpressionReader(flow, source, importsIn(root, source))).block(root);
  return flow.finish(cuts);
}

class StatementReader {
  readonly #flow: FlowBuilder;
  readonly #expressions: ExpressionReader;

  constructor(flow: FlowBuilder, expressions: ExpressionReader) {
    this.#flow = flow;
    this.#expressions = expressions;
  }

  block(node: SyntaxNode | undefined): void {
    for (const statement of partsOf(node)) this.#statement(statement);
  }

  #statement(node: SyntaxNode): void {
    const [flow, expressions] = [this.#flow, this.#expressions];
    const parts = partsOf(node);
    const values = (): NodeId[] => parts.map((part) => expressions.read(part));
    switch (node.type) {
      case "expression_statement":
        for (const part of parts) this.#expression(part);
        break;
      case "return_statement":
        flow.exit("result", parts.length > 0 ? values() : [flow.add("literal", "None", node)], node);
        break;
      case "raise_statement":
        flow.exit("raise", values(), node);
        break;
      case "assert_statement":
        if (parts[0]) flow.assume(expressions.read(parts[0]), true, "assertion");
        break;
      case "delete_statement":
        for (const part of parts) expressions.bind(part, flow.add("opaque", Opaque.unset, node), node);
        break;
      case "break_statement":
      case "continue_statement":
        flow.leave(true);
        break;
      case "global_statement":
        for (const part of parts) expressions.scope.globals.add(expressions.textOf(part));
        break;
      case "if_statement":
        this.#conditional([node, ...parts.filter(({ field }) => field === "alternative")]);
        break;
      case "for_statement":
      case "while_statement":
        this.#loop(node);
        break;
      case "try_statement":
        this.#attempt(node);
        break;
      case "with_statement":
        this.#with(node);
        break;
      case "match_statement":
        this.#match(node);
        break;
      case "function_definition":
        this.#function(node);
        break;
      case "class_definition":
        this.#within({ kind: "class", globals: new Set() }, () => flow.apart(() => this.block(partOf(node, "body"))));
        this.#generatedConstructor(node);
        break;
      case "decorated_definition":
      case "decorator":
      case "block":
      case "ERROR":
        this.block(node);
        break;
      default:
        if (!node.type.endsWith("_statement")) this.#expression(node);
    }
  }

  /** A string by itself only documents. */
  #expression(node: SyntaxNode): void {
    const expressions = this.#expressions;
    const [awaited = node] = node.type === "await" ? partsOf(node) : [];
    if (awaited.type === "call") {
      const call = expressions.call(awaited, true);
      if (EXITS.test(expressions.textOf(partOf(awaited, "function")))) this.#flow.exit("raise", [call], node);
    } else if (node.type !== "string") expressions.read(node);
  }

  #conditional(clauses: readonly SyntaxNode[]): void {
    const [clause, ...rest] = clauses;
    const condition = partOf(clause, "condition");
    const body = (): void => this.block(partOf(clause, "consequence") ?? partOf(clause, "body"));
    if (!condition) body();
    else if (rest.length < MAX_NESTED_ARMS)
      this.#flow.branch(this.#expressions.read(condition), body, () => this.#conditional(rest));
    else this.#flow.choose(clauses.map((each) => () => this.#conditional([each])));
  }

  #loop(node: SyntaxNode): void {
    const [condition, right] = [partOf(node, "condition"), partOf(node, "right")];
    const items = right && this.#expressions.itemsOf(right);
    const isEndless = /^(?:1|True)$/.test(this.#expressions.textOf(condition));
    this.#flow.loop(() => {
      if (condition && !isEndless) this.#flow.assume(this.#expressions.read(condition), true);
      if (items !== undefined) this.#expressions.iterate(node, items);
      this.block(partOf(node, "body"));
    });
    // A `break` skips the `else`.
    const otherwise = partOf(partOf(node, "alternative"), "body");
    if (otherwise) this.#flow.choose([() => this.block(otherwise), () => undefined]);
  }

  #attempt(node: SyntaxNode): void {
    const clauses = (type: RegExp): SyntaxNode[] => partsOf(node).filter((part) => type.test(part.type));
    const bodyOf = (clause: SyntaxNode | undefined) => (): void => this.block(partsOf(clause).at(-1));
    const handlers = clauses(/^except/).map((clause) => ({
      span: { startLine: clause.startLine, endLine: clause.startLine },
      body: (): void => {
        const alias = partOf(partOf(clause, "value"), "alias");
        if (alias) this.#flow.declare(this.#expressions.textOf(alias), alias);
        bodyOf(clause)();
      },
    }));
    this.#flow.attempt(() => this.block(partOf(node, "body")), handlers, bodyOf(clauses(/^else/)[0]));
    this.#flow.finally(bodyOf(clauses(/^finally/)[0]));
  }

  /** What it binds is closed at its end. */
  #with(node: SyntaxNode): void {
    const [flow, expressions] = [this.#flow, this.#expressions];
    const bound: string[] = [];
    for (const item of partsOf(partsOf(node)[0]).flatMap((each) => partOf(each, "value") ?? [])) {
      const [manager = item, target] = item.type === "as_pattern" ? partsOf(item) : [];
      const value = expressions.read(manager);
      if (target) expressions.bind(target, value, item);
      if (target && flow.isLocal(expressions.textOf(target))) bound.push(expressions.textOf(target));
    }
    this.block(partOf(node, "body"));
    const end = { startLine: node.endLine + 1, endLine: node.endLine };
    for (const name of bound)
      flow.assign(name, flow.add("operation", "closed", end, [flow.read(name, end) as NodeId]), end);
  }

  /** Every name that a pattern captures may hold any part of the subject. */
  #match(node: SyntaxNode): void {
    const [flow, expressions] = [this.#flow, this.#expressions];
    const subject = expressions.read(partOf(node, "subject") ?? node.children[0] ?? node);
    const arms = partsOf(partOf(node, "body")).map((clause) => (): void => {
      const [pattern = clause] = partsOf(clause);
      const text = expressions.textOf(pattern);
      flow.assume(flow.add("operation", "matches", pattern, [subject, flow.add("literal", text, pattern)]), true);
      for (const name of text.match(CAPTURES) ?? []) flow.assign(name, subject, pattern);
      const [guard] = partsOf(partOf(clause, "guard"));
      if (guard) flow.assume(expressions.read(guard), true);
      this.block(partOf(clause, "consequence"));
    });
    flow.choose([...arms, () => undefined]);
  }

  #function(node: SyntaxNode): void {
    const [flow, expressions] = [this.#flow, this.#expressions];
    const name = partOf(node, "name") ?? node;
    const parameters = partsOf(partOf(node, "parameters")).flatMap((each) => this.#parameter(each) ?? []);
    const isStatic = partsOf(node.parent).some((each) => expressions.textOf(each) === "@staticmethod");
    const isMethod = expressions.scope.kind === "class" && !isStatic && !parameters[0]?.rest;
    const receiver = isMethod ? parameters.shift()?.name : expressions.scope.receiver;
    const head = {
      name: expressions.textOf(name),
      line: name.startLine,
      startLine: node.startLine,
      endLine: node.endLine,
      isAsync: expressions.textOf(node).startsWith("async"),
    };
    this.#within({ kind: "function", receiver, globals: new Set() }, () =>
      flow.routine(head, parameters, () => {
        this.block(partOf(node, "body"));
        const end = { startLine: node.endLine + 1, endLine: node.endLine };
        // The end of a generator gives its user no `None`.
        if (flow.isLive && !expressions.scope.hasYielded) flow.exit("result", [flow.add("literal", "None", end)], end);
      }),
    );
  }

  /** A data class, a named tuple or a model keeps each argument in the field of its name. */
  #generatedConstructor(node: SyntaxNode): void {
    const [flow, expressions] = [this.#flow, this.#expressions];
    const members = partsOf(partOf(node, "body"));
    if (members.some((member) => expressions.textOf(partOf(member, "name")) === "__init__")) return;
    const fields = members.flatMap((member): DeclaredParameter | never[] => {
      const [assignment] = member.type === "expression_statement" ? partsOf(member) : [];
      const isField = partOf(assignment, "type") || FIELD.test(expressions.textOf(partOf(assignment, "right")));
      return isField ? { name: expressions.textOf(partOf(assignment, "left")), span: member } : [];
    });
    const name = partOf(node, "name");
    if (!name || fields.length === 0) return;
    // A base's own fields come first, so only keywords are sure.
    const hasBase = !PLAIN_BASES.test(expressions.textOf(partOf(node, "superclasses")));
    const inherited = hasBase ? [{ name: "*", rest: "*", span: name } as const] : [];
    const line = name.startLine;
    flow.routine(
      { name: expressions.textOf(name), line, startLine: line, endLine: line },
      [...inherited, ...fields],
      () => {
        for (const { name, span } of fields)
          flow.store({ name, via: "receiver" }, flow.read(name, span) as NodeId, span);
      },
    );
  }

  #parameter(node: SyntaxNode): DeclaredParameter | undefined {
    const declarator = partOf(node, "name") ?? (node.type === "typed_parameter" ? partsOf(node)[0] : node);
    const [, stars, name] = /^(\*{0,2})\s*([^*/\s]+)$/.exec(this.#expressions.textOf(declarator)) ?? [];
    const value = partOf(node, "value");
    const rest = stars === "*" || stars === "**" ? stars : undefined;
    return name ? { name, rest, span: node, default: value && this.#expressions.read(value) } : undefined;
  }

  #within(scope: Scope, read: () => void): void {
    const around = this.#expressions.scope;
    this.#expressions.scope = scope;
    read();
    this.#expressions.scope = around;
  }
}

/** `x` and `rest` in `Point(x, y=0, *rest)`, but not the class, the keyword or `Color.red`. */
const CAPTURES = /(?<![\w."'])[a-z]\w*(?![\w.(="'])/g;
