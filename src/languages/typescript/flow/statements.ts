// A file's flow graph.
import { type DeclaredParameter, FlowBuilder } from "../../flow/builder.ts";
import { type FlowGraph, type NodeId, Opaque } from "../../flow/nodes.ts";
import { descendantsOf, type Grammar, type SyntaxNode } from "../../syntax.ts";
import { parse } from "../parse.ts";
import {
  CLASSES,
  declaresField,
  FUNCTION_DECLARATIONS,
  FUNCTION_LITERALS,
  importedBy,
  keyOf,
  libraryNameOf,
  loadedBy,
  nameNodeOf,
  namesIn,
  parametersOf,
  partOf,
  partsOf,
  specifierOf,
  unwrapped,
} from "../syntax.ts";
import { type DefinitionReader, ExpressionReader } from "./expressions.ts";

/** The calls after which their first argument is true. */
const ASSERTIONS = /^(?:assert(?:\.ok)?|invariant)$/;
/** The condition of `for (;;)` or of `while (true)`. */
const ENDLESS = /^(?:;|\(?(?:true|1)\)?;?)$/;
/** Nothing of them is left at run time. */
const ERASED = /^(?:interface_|type_alias_|ambient_|import_|empty_|debugger_|hash_bang)|_signature$/;

export function readFlow(source: string, grammar: Grammar): FlowGraph {
  const { root, cuts } = parse(source, grammar);
  const flow = new FlowBuilder(root);
  new StatementReader(flow, root, source).file(root);
  return flow.finish(cuts);
}

class StatementReader implements DefinitionReader {
  readonly #flow: FlowBuilder;
  readonly #source: string;
  readonly #expressions: ExpressionReader;
  /** Set within a callback that runs in place: what it returns. */
  #returned: NodeId[] | undefined;

  constructor(flow: FlowBuilder, root: SyntaxNode, source: string) {
    this.#flow = flow;
    this.#source = source;
    this.#expressions = new ExpressionReader(flow, root, source, this);
  }

  file(root: SyntaxNode): void {
    for (const statement of partsOf(root)) this.#noteImports(statement);
    this.#block(root);
  }

  define(node: SyntaxNode): void {
    const returned = this.#returned;
    this.#returned = undefined;
    if (CLASSES.has(node.type)) this.#class(node);
    else this.#function(node);
    this.#returned = returned;
  }

  /** It is a loop over what it is given, which a `return` goes on with. */
  inline(node: SyntaxNode, given: readonly NodeId[]): NodeId {
    const flow = this.#flow;
    const [outer, returned] = [this.#returned, [] as NodeId[]];
    const header = { startLine: node.startLine, endLine: node.startLine };
    const parameters = parametersOf(node).map((part) => partOf(part, "pattern") ?? part);
    this.#returned = returned;
    flow.scope(this.#namesIn(parameters), () =>
      flow.loop(() => {
        const element =
          given.length > 0 ? flow.add("operation", "element", header, given) : flow.add("opaque", Opaque.other, header);
        for (const parameter of parameters) this.#expressions.bind(parameter, element, parameter, true);
        this.#body(node);
      }),
    );
    this.#returned = outer;
    return flow.add("operation", "callback", header, returned);
  }

  #noteImports(statement: SyntaxNode): void {
    const { imports } = this.#expressions;
    const note = (local: SyntaxNode | undefined, module: string, name: string | undefined): void => {
      const path = name === undefined || name === "default" ? [] : [name];
      imports.set(this.#expressions.textOf(local), [libraryNameOf(module), ...path].join("."));
    };
    const specifier = specifierOf(statement, this.#source);
    if (specifier !== undefined)
      for (const { local, name } of importedBy(statement, this.#source)) note(local, specifier, name);
    for (const declarator of statement.children.filter(({ type }) => type === "variable_declarator")) {
      const [pattern, module] = [partOf(declarator, "name"), loadedBy(partOf(declarator, "value"), this.#source)];
      if (module === undefined) continue;
      if (pattern?.type === "identifier") note(pattern, module, undefined);
      for (const part of partsOf(pattern))
        note(partOf(part, "value") ?? part, module, keyOf(part.children[0] ?? part, this.#source));
    }
  }

  /** A function that is declared sees the variables that are declared after it, so it is read last. */
  #block(node: SyntaxNode | undefined): void {
    const statements = partsOf(node);
    for (const statement of statements) if (!FUNCTION_DECLARATIONS.has(statement.type)) this.#statement(statement);
    for (const statement of statements) if (FUNCTION_DECLARATIONS.has(statement.type)) this.define(statement);
  }

  #statement(node: SyntaxNode | undefined): void {
    if (!node || ERASED.test(node.type)) return;
    const [flow, expressions] = [this.#flow, this.#expressions];
    const parts = partsOf(node);
    switch (node.type) {
      case "expression_statement":
        for (const part of parts) this.#expression(part);
        return;
      case "lexical_declaration":
      case "variable_declaration":
        for (const part of parts) this.#declarator(part, parts.length > 1 ? part : node);
        return;
      case "return_statement":
        this.#return(parts[0] ? expressions.read(parts[0]) : flow.add("literal", "undefined", node), node);
        return;
      case "throw_statement":
        flow.exit("raise", expressions.all(parts), node);
        return;
      case "break_statement":
      case "continue_statement":
        flow.leave(node.type === "continue_statement");
        return;
      case "if_statement":
        this.#conditional(node);
        return;
      case "for_statement":
      case "for_in_statement":
      case "while_statement":
      case "do_statement":
        this.#scoped(node, () => this.#loop(node));
        return;
      case "switch_statement":
        this.#switch(node);
        return;
      case "try_statement":
        this.#attempt(node);
        return;
      case "statement_block":
        this.#scoped(node, () => this.#block(node));
        return;
      case "enum_declaration":
        for (const member of partsOf(partOf(node, "body")))
          this.#store(partOf(member, "name"), partOf(member, "value"), member, "name");
        return;
      case "export_statement":
      case "labeled_statement":
      case "with_statement":
      case "internal_module":
      case "module":
      case "ERROR":
        for (const part of parts)
          if (!/^(?:source|label|name)$/.test(part.field ?? "") && !/export/.test(part.type)) this.#statement(part);
        return;
    }
    if (FUNCTION_DECLARATIONS.has(node.type)) this.define(node);
    else this.#expression(node);
  }

  #scoped(node: SyntaxNode, read: () => void): void {
    const declarators = node.children.flatMap((child) => (child.type === "lexical_declaration" ? child.children : []));
    this.#flow.scope(this.#namesIn(declarators.map((declarator) => partOf(declarator, "name"))), read);
  }

  #namesIn(patterns: readonly (SyntaxNode | undefined)[]): string[] {
    return patterns.flatMap(namesIn).map((name) => this.#expressions.textOf(name));
  }

  #expression(node: SyntaxNode): void {
    const [flow, expressions] = [this.#flow, this.#expressions];
    const [call = node] = node.type === "await_expression" ? partsOf(node) : [];
    const callee = call.type === "call_expression" ? expressions.textOf(partOf(call, "function")) : undefined;
    const [condition] = callee && ASSERTIONS.test(callee) ? partsOf(partOf(call, "arguments")) : [];
    const target = node.type === "assignment_expression" ? expressions.textOf(partOf(node, "left")) : "";
    if (node.type === "internal_module") this.#statement(node);
    else if (flow.isAtTopLevel && /^(?:module\.)?exports(?:\.\w+)?$/.test(target)) this.#export(node);
    else if (condition) flow.assume(expressions.read(condition), true, "assertion");
    else if (callee === "process.exit") flow.exit("raise", [expressions.call(call, true)], node);
    else if (callee !== undefined) expressions.call(call, true);
    else expressions.read(node);
  }

  /** What CommonJS exports by name is a global, unless it only names another. */
  #export(assignment: SyntaxNode): void {
    const [name, value] = [partOf(partOf(assignment, "left"), "property"), partOf(assignment, "right")];
    if (name && this.#expressions.textOf(name) !== "exports") this.#store(name, value, assignment, "name");
    else if (value?.type !== "object") this.#statement(value);
    else {
      for (const part of partsOf(value)) {
        if (part.type === "pair") this.#store(partOf(part, "key"), partOf(part, "value"), part, "name");
        else this.#expressions.read(part);
      }
    }
  }

  #declarator(node: SyntaxNode, span: SyntaxNode): void {
    const [flow, expressions] = [this.#flow, this.#expressions];
    const [name, value] = [partOf(node, "name"), partOf(node, "value")];
    const holder = node.parent?.parent;
    const isGlobal = (holder?.type === "export_statement" || holder?.type === "program") && flow.isAtTopLevel;
    if (!name || (isGlobal && loadedBy(value, this.#source) !== undefined)) return;
    // Calls find a function by their edges, so no value need be sought under its name.
    if (value && isGlobal && FUNCTION_LITERALS.has(unwrapped(value).type)) expressions.read(value);
    else if (value) expressions.bind(name, expressions.read(value), span, !isGlobal);
    else if (!isGlobal) flow.declare(expressions.textOf(name), node);
  }

  #store(
    name: SyntaxNode | undefined,
    value: SyntaxNode | undefined,
    span: SyntaxNode,
    via: "name" | "receiver",
  ): void {
    if (value && FUNCTION_LITERALS.has(unwrapped(value).type)) this.#expressions.read(value);
    else if (value)
      this.#flow.store({ name: this.#expressions.textOf(name), via }, this.#expressions.read(value), span);
  }

  #return(value: NodeId, span: SyntaxNode): void {
    if (!this.#returned) this.#flow.exit("result", [value], span);
    else {
      this.#returned.push(value);
      this.#flow.leave(true);
    }
  }

  #conditional(node: SyntaxNode): void {
    const test = this.#expressions.read(partOf(node, "condition") ?? node.children[0] ?? node);
    const otherwise = partsOf(partOf(node, "alternative"))[0];
    this.#flow.branch(
      test,
      () => this.#statement(partOf(node, "consequence")),
      () => this.#statement(otherwise),
    );
  }

  #loop(node: SyntaxNode): void {
    const [flow, expressions] = [this.#flow, this.#expressions];
    const [left, right, condition, increment] = ["left", "right", "condition", "increment"].map((field) =>
      partOf(node, field),
    );
    this.#statement(partOf(node, "initializer"));
    const items = right && expressions.read(right);
    flow.loop(() => {
      if (node.type === "do_statement") this.#statement(partOf(node, "body"));
      if (condition && !ENDLESS.test(this.#source.slice(condition.start, condition.end)))
        flow.assume(expressions.read(condition), true);
      if (left && right && items !== undefined) {
        const span = { startLine: node.startLine, endLine: right.endLine };
        const isOfKeys = /\bin\b/.test(this.#source.slice(left.end, right.start));
        const source = isOfKeys ? flow.add("operation", "keys", span, [items]) : items;
        const element = flow.add("operation", "element", span, [source]);
        flow.assume(element, true);
        expressions.bind(left, element, span, true);
      }
      if (node.type !== "do_statement") this.#statement(partOf(node, "body"));
      if (increment) expressions.read(increment);
    });
  }

  #switch(node: SyntaxNode): void {
    const subject = this.#expressions.read(partOf(node, "value") ?? node.children[0] ?? node);
    const cases = partsOf(partOf(node, "body")).map((clause) => {
      const body = clause.children.filter(({ field }) => field === "body");
      const read = (): void => {
        for (const statement of body) this.#statement(statement);
      };
      return {
        line: clause.startLine,
        labels: this.#expressions.all(clause.children.filter(({ field }) => field === "value")),
        body: body.length > 0 ? read : undefined,
        holdsSwitch: () => descendantsOf(clause).some(({ type }) => type === "switch_statement"),
      };
    });
    this.#flow.switch(subject, cases);
  }

  #attempt(node: SyntaxNode): void {
    const handlers = node.children
      .filter(({ field }) => field === "handler")
      .map((clause) => ({
        span: { startLine: clause.startLine, endLine: clause.startLine },
        body: (): void => {
          for (const name of namesIn(partOf(clause, "parameter")))
            this.#flow.declare(this.#expressions.textOf(name), name);
          this.#statement(partOf(clause, "body"));
        },
      }));
    this.#flow.attempt(() => this.#statement(partOf(node, "body")), handlers);
    this.#flow.finally(() => this.#statement(partOf(partOf(node, "finalizer"), "body")));
  }

  #class(node: SyntaxNode): void {
    for (const member of partsOf(partOf(node, "body"))) {
      if (member.type === "method_definition") this.#function(member);
      else if (member.type === "class_static_block") this.#statement(partOf(member, "body"));
      else this.#store(partOf(member, "name"), partOf(member, "value"), member, "receiver");
    }
  }

  #function(node: SyntaxNode): void {
    const [flow, expressions] = [this.#flow, this.#expressions];
    const named = nameNodeOf(node);
    const line = (named ?? node).startLine;
    const head = {
      name: keyOf(named, this.#source) || "<function>",
      line,
      startLine: Math.min(line, node.startLine),
      endLine: node.endLine,
      isAsync: /^(?:\w+\s+)*?async\b/.test(expressions.textOf(node)),
    };
    const written = parametersOf(node);
    const declared = written.flatMap((part, position) => this.#parameters(part, position));
    flow.routine(head, declared, () => {
      for (const { name, pattern, span } of declared)
        if (pattern) expressions.bind(pattern, flow.read(name, span) as NodeId, span, true);
      for (const part of written.filter((each) => declaresField(each, this.#source)))
        this.#store(partOf(part, "pattern"), partOf(part, "pattern"), part, "receiver");
      this.#body(node);
      const end = { startLine: node.endLine + 1, endLine: node.endLine };
      if (flow.isLive) flow.exit("result", [flow.add("literal", "undefined", end)], end);
    });
  }

  #body(definition: SyntaxNode): void {
    const body = partOf(definition, "body");
    if (body?.type === "statement_block") this.#scoped(body, () => this.#block(body));
    else if (body) this.#return(this.#expressions.read(unwrapped(body)), body);
  }

  /** `{ id, onChange }` is one parameter for each property. Any other pattern is taken apart in the body. */
  #parameters(node: SyntaxNode, position: number): (DeclaredParameter & { pattern?: SyntaxNode })[] {
    const expressions = this.#expressions;
    const declare = (target: SyntaxNode, span: SyntaxNode, fallback: SyntaxNode | undefined) => {
      const [inner = target] = target.type === "rest_pattern" ? partsOf(target) : [];
      const isPlain = inner.children.length === 0;
      const name = isPlain ? expressions.textOf(inner) : `{${inner.start - node.start + position}}`;
      return { name, span, default: fallback && expressions.read(fallback), pattern: isPlain ? undefined : inner };
    };
    const pattern = partOf(node, "pattern") ?? node;
    if (pattern.type !== "object_pattern" || partsOf(pattern).length === 0)
      return [
        { ...declare(pattern, node, partOf(node, "value")), rest: pattern.type === "rest_pattern" ? "*" : undefined },
      ];
    return partsOf(pattern).map((part) => {
      const target = partOf(part, "value") ?? part;
      const name = part.type === "rest_pattern" ? undefined : keyOf(part.children[0] ?? part, this.#source);
      return {
        ...declare(partOf(target, "left") ?? target, part, partOf(target, "right")),
        property: { position, name },
      };
    });
  }
}
