// Python's expressions, and the targets of its assignments, as nodes of a flow graph.
import type { Span } from "../../facts.ts";
import type { FlowBuilder, NamedVariable } from "../../flow/builder.ts";
import { type NodeId, Opaque, Operator, Passed } from "../../flow/nodes.ts";
import type { SyntaxNode } from "../../syntax.ts";
import {
  alternativesOf,
  asComprehension,
  essentialArguments,
  piecesOf,
  plainName,
  type TextPiece,
  withoutKeys,
} from "./idioms.ts";
import { argumentsOf, operatorBetween, partOf, partsOf, type TextOf } from "./syntax.ts";

/** How the code being read binds its names. */
export interface Scope {
  readonly kind: "module" | "class" | "function";
  /** What a method calls its own object. */
  readonly receiver?: string;
  readonly globals: Set<string>;
  hasYielded?: true;
}

const LITERALS = new Set(["integer", "float", "true", "false", "none", "ellipsis"]);
const WITH_OPERATOR = new Set(["binary_operator", "boolean_operator"]);
const TRANSPARENT = new Set(["parenthesized_expression", "type", "case_pattern", "as_pattern_target"]);
const SEQUENCES = new Set(["tuple", "expression_list", "pattern_list", "tuple_pattern", "list_pattern", "list"]);
const SPREADS: Partial<Record<string, string>> = {
  list_splat: Passed.spread,
  dictionary_splat: Passed.spreadByKeyword,
};
const NEGATED: Partial<Record<string, string>> = { "is not": "is", "not in": "in" };
const ON_NONE: Partial<Record<string, string>> = { "==": "is", "!=": "is not" };
/** The methods by which the built-in containers change. */
const MUTATORS =
  /^(?:append|appendleft|extend|extendleft|insert|add|update|setdefault|pop|popleft|popitem|remove|discard|clear|sort|reverse)$/;
/** The methods that close or move a file. Only a local counts: `self.file.close()` mostly ends its object's life. */
const RELEASES = /^(?:close|detach|shutdown|seek|truncate)$/;

export class ExpressionReader {
  scope: Scope = { kind: "module", globals: new Set() };
  readonly #flow: FlowBuilder;
  readonly #source: string;
  readonly #imports: ReadonlyMap<string, string>;

  constructor(flow: FlowBuilder, source: string, imports: ReadonlyMap<string, string>) {
    this.#flow = flow;
    this.#source = source;
    this.#imports = imports;
  }

  readonly textOf: TextOf = (node) => (node ? this.#source.slice(node.start, node.end) : "");

  read(node: SyntaxNode): NodeId {
    const flow = this.#flow;
    const parts = partsOf(node);
    const [first, second, third] = parts;
    if (LITERALS.has(node.type)) return flow.add("literal", this.textOf(node), node);
    if (first && TRANSPARENT.has(node.type)) return this.read(first);
    const pieces = piecesOf(node, this.textOf);
    if (pieces) return this.#format(pieces, node);
    if (node.type === "comparison_operator") return this.#comparison(parts, node);
    if (WITH_OPERATOR.has(node.type)) return this.#operation(operatorBetween(parts, this.textOf), parts, node);
    switch (node.type) {
      case "identifier":
        return this.#name(node);
      case "attribute":
        return flow.load(this.#variableOf(node), node);
      case "call":
        return this.#builtIn(node) ?? this.#anyOf(node) ?? this.call(node);
      case "string":
        // Bytes. Their quotes are layout too.
        return flow.add("literal", this.textOf(node).replaceAll("'", '"'), node);
      case "await":
        if (first) return flow.annotate(this.read(first), { isAwaited: true });
        break;
      case "subscript":
        return flow.add("operation", Operator.index, node, this.#containerAndKey(node));
      case "not_operator":
        return this.#operation("not", parts, node);
      case "unary_operator":
        return this.#operation(this.#source.charAt(node.start), parts, node);
      case "conditional_expression": {
        if (!first || !second || !third) break;
        const [whenTrue, whenFalse] = [() => this.read(first), () => this.read(third)];
        return flow.select(this.read(second), whenTrue, whenFalse, node);
      }
      case "named_expression":
      case "assignment":
      case "augmented_assignment":
        return this.#assignment(node);
      case "yield":
        return this.#yield(node);
      case "lambda":
        return this.#lambda(node);
      case "list_comprehension":
      case "set_comprehension":
      case "dictionary_comprehension":
      case "generator_expression":
        return this.#comprehension(node);
    }
    return this.#operation(/^(?:expression_list|pair)$/.test(node.type) ? "tuple" : node.type, parts, node);
  }

  call(node: SyntaxNode, isStatement?: true, given = argumentsOf(node)): NodeId {
    const flow = this.#flow;
    const callee = partOf(node, "function") ?? node;
    const object = callee.type === "attribute" ? partOf(callee, "object") : undefined;
    const named = partOf(callee, "attribute") ?? callee;
    const name = named.type === "identifier" ? plainName(this.textOf(named)) : "";
    const isOnOther = object !== undefined && !this.#isReceiver(object);
    const keys: string[] = [isOnOther ? Passed.asReceiver : Passed.asCallee];
    const from = [callee === node ? flow.add("opaque", Opaque.other, node) : this.read(isOnOther ? object : callee)];
    for (const argument of essentialArguments(name, given, (it) => this.#isReceiver(it), this.textOf)) {
      const keyword = argument.type === "keyword_argument" && this.textOf(partOf(argument, "name"));
      keys.push(keyword || (SPREADS[argument.type] ?? Passed.byPosition));
      from.push(this.read((keyword && partOf(argument, "value")) || argument));
    }
    const call = flow.call(name, node, from, { keys, line: named.endLine, isStatement });
    if (isOnOther && (MUTATORS.test(name) || (RELEASES.test(name) && flow.isLocal(this.textOf(object)))))
      this.#update(
        object,
        flow.add("output", name, node, [call, from[0] as NodeId], { position: 0, isSure: true }),
        node,
      );
    return call;
  }

  /** `span` is that of the whole statement. */
  bind(target: SyntaxNode, value: NodeId, span: Span): void {
    const flow = this.#flow;
    const parts = partsOf(target);
    if (target.type === "identifier") this.#bindName(target, value, span);
    else if (target.type === "attribute") flow.store(this.#variableOf(target), value, span);
    else if (target.type === "subscript" && parts[0])
      this.#update(
        parts[0],
        flow.add("operation", Operator.write, span, [...this.#containerAndKey(target), value]),
        span,
      );
    else if (SEQUENCES.has(target.type)) {
      const { name, from } = flow.nodeAt(value);
      const isSpelledOut = name === "tuple" && from.length === parts.length;
      for (const [i, part] of parts.entries())
        this.bind(part, isSpelledOut ? (from[i] as NodeId) : flow.add("operation", `[${i}]`, span, [value]), span);
    } else for (const part of parts) this.bind(part, value, span);
  }

  /** The `x in items` of a loop, and that there is another item. */
  iterate(clause: SyntaxNode, items: NodeId): NodeId {
    const span = { startLine: clause.startLine, endLine: this.#flow.nodeAt(items).endLine };
    const element = this.#flow.add("operation", "element", span, [items]);
    const target = partOf(clause, "left");
    this.#flow.assume(element, true);
    if (target) this.bind(target, element, span);
    return element;
  }

  #bindName(target: SyntaxNode, value: NodeId, span: Span): void {
    const name = this.textOf(target);
    const { kind, globals } = this.scope;
    if (kind === "class") this.#flow.store({ name, via: "receiver" }, value, span);
    else if (kind === "module" || globals.has(name)) this.#flow.store(this.#variableOf(target), value, span);
    else this.#flow.assign(name, value, span);
  }

  /** What is inside an object changes: `items[0] = x`, `self.items.append(x)`. */
  #update(object: SyntaxNode, value: NodeId, span: Span): void {
    const name = this.textOf(object);
    const inner = object.type === "subscript" ? partOf(object, "value") : undefined;
    if (inner) this.#update(inner, value, span);
    else if (object.type === "identifier" && this.#flow.isLocal(name)) this.#flow.update(name, value, span);
    else if (/^(?:identifier|attribute)$/.test(object.type) && !this.#isReceiver(object))
      this.#flow.store(this.#variableOf(object), value, span);
  }

  #assignment(node: SyntaxNode): NodeId {
    const [target, right] = [partsOf(node)[0], partOf(node, "right") ?? partOf(node, "value")];
    if (!target || !right) return this.#flow.add("opaque", Opaque.other, node);
    const value = node.type === "augmented_assignment" ? this.#updated(target, right, node) : this.read(right);
    this.bind(target, value, node);
    return value;
  }

  #updated(target: SyntaxNode, operand: SyntaxNode, span: Span): NodeId {
    const operator = operatorBetween([target, operand], this.textOf).slice(0, -1);
    const pieces = operator === "+" ? piecesOf(operand, this.textOf) : undefined;
    return pieces ? this.#format([target, ...pieces], span) : this.#operation(operator, [target, operand], span);
  }

  #format(pieces: readonly TextPiece[], span: Span): NodeId {
    return this.#flow.format(
      pieces.map((piece) => (typeof piece === "string" ? piece : this.read(piece))),
      span,
    );
  }

  /** `table[a, b]` is `table[(a, b)]`. */
  #containerAndKey(subscript: SyntaxNode): NodeId[] {
    const parts = this.#all(partsOf(subscript));
    if (parts.length <= 2) return parts;
    return [parts[0] as NodeId, this.#flow.add("operation", "tuple", subscript, parts.slice(1))];
  }

  /** `yield from items` is a loop that yields each. */
  #yield(node: SyntaxNode): NodeId {
    const flow = this.#flow;
    const [items] = partsOf(node);
    this.scope.hasYielded = true;
    if (!items || !/^yield\s+from\b/.test(this.textOf(node)))
      return flow.add("result", "yield", node, this.#all(partsOf(node)));
    const all = this.itemsOf(items);
    flow.loop(() => flow.add("result", "yield", node, [this.iterate(node, all)]));
    return all;
  }

  #name(node: SyntaxNode): NodeId {
    if (this.#isReceiver(node)) return this.#flow.add("opaque", Opaque.receiver, node);
    return this.#flow.read(this.textOf(node), node) ?? this.#flow.load(this.#variableOf(node), node);
  }

  #variableOf(node: SyntaxNode): NamedVariable {
    const spelling = this.textOf(node);
    const object = partOf(node, "object");
    if (!object) {
      const library = this.#imports.get(spelling) ?? `builtins.${plainName(spelling)}`;
      return { name: library.slice(library.lastIndexOf(".") + 1), via: "name", library };
    }
    const name = this.textOf(partOf(node, "attribute"));
    if (this.#isReceiver(object)) return { name, via: "receiver" };
    return { name, via: "object", object: this.read(object) };
  }

  #isReceiver(node: SyntaxNode): boolean {
    return node.type === "identifier" && this.textOf(node) === this.scope.receiver;
  }

  /** `dict(size=1)` is `{"size": 1}`, `list()` is `[]`, and `bool(x)` is `not not x`. */
  #builtIn(call: SyntaxNode): NodeId | undefined {
    const flow = this.#flow;
    const [name, given] = [this.textOf(partOf(call, "function")), partsOf(partOf(call, "arguments"))];
    if (flow.isLocal(name) || this.#imports.has(name)) return undefined;
    const comprehension = asComprehension(call, this.textOf);
    if (comprehension) return this.#comprehension(comprehension);
    if (given.length === 0 && /^(?:list|tuple)$/.test(name)) return flow.add("operation", name, call);
    if (name === "bool" && given.length === 1) return flow.truthOf(this.read(given[0] as SyntaxNode), call);
    if (name !== "dict" || given.some(({ type }) => type !== "keyword_argument")) return undefined;
    const entries = given.map((entry) => {
      const [key, value = entry] = partsOf(entry);
      return flow.add("operation", "tuple", entry, [flow.format([this.textOf(key)], entry), this.read(value)]);
    });
    return flow.add("operation", "dictionary", call, entries);
  }

  #anyOf(call: SyntaxNode): NodeId | undefined {
    const tests = alternativesOf(call, this.textOf)?.map((given) => this.call(call, undefined, given));
    return tests && this.#flow.add("operation", "or", call, tests);
  }

  /** `a < b < c` is `a < b and b < c`, `a is not b` is `not (a is b)`, and `== None` is `is None`. */
  #comparison(operands: readonly SyntaxNode[], span: Span): NodeId {
    const flow = this.#flow;
    const operators = operands.slice(1).map((_, i) => operatorBetween(operands.slice(i, i + 2), this.textOf));
    const values = operands.map((each, i) =>
      this.read(operators[i - 1]?.endsWith("in") ? withoutKeys(each, this.textOf) : each),
    );
    const tests = operators.map((written, i) => {
      const operator = (operands[i + 1]?.type === "none" && ON_NONE[written]) || written;
      const test = flow.add("operation", NEGATED[operator] ?? operator, span, values.slice(i, i + 2));
      return NEGATED[operator] ? flow.add("operation", "not", span, [test]) : test;
    });
    return tests.length === 1 ? (tests[0] as NodeId) : flow.add("operation", "and", span, tests);
  }

  /** What a loop or a comprehension goes through. */
  itemsOf(iterable: SyntaxNode): NodeId {
    return this.read(withoutKeys(iterable, this.textOf));
  }

  /** It is read where it stands, as the value that it gives. */
  #lambda(node: SyntaxNode): NodeId {
    const body = partOf(node, "body");
    const parameters = partsOf(partOf(node, "parameters")).map((each) => partOf(each, "name") ?? each);
    return this.#apart(node, () => {
      for (const each of parameters) this.#flow.declare(this.textOf(each).replaceAll("*", ""), each);
      return body ? [this.read(body)] : [];
    });
  }

  #comprehension(node: SyntaxNode): NodeId {
    const [body, ...clauses] = partsOf(node);
    return this.#apart(node, () => {
      const tests = clauses.map((clause) => {
        const items = partOf(clause, "right");
        const value = items ? this.itemsOf(items) : this.read(partsOf(clause)[0] ?? clause);
        if (clause.type === "for_in_clause") this.iterate(clause, value);
        else this.#flow.assume(value, true);
        return value;
      });
      return [...(body ? [this.read(body)] : []), ...tests];
    });
  }

  /** An operation whose names are its own. */
  #apart(node: SyntaxNode, readParts: () => NodeId[]): NodeId {
    const { scope } = this;
    this.scope = { ...scope, kind: "function" };
    const from = this.#flow.apart(readParts);
    this.scope = scope;
    return this.#flow.add("operation", node.type, node, from);
  }

  #operation(name: string, operands: readonly SyntaxNode[], span: Span): NodeId {
    return this.#flow.add("operation", name, span, this.#all(operands));
  }

  #all(nodes: readonly SyntaxNode[]): NodeId[] {
    return nodes.map((node) => this.read(node));
  }
}
