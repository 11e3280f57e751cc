// Expressions, patterns and the targets of assignments, as nodes of a flow graph.
import { lazy } from "../../../support/collections.ts";
import type { Span } from "../../facts.ts";
import type { FlowBuilder, NamedVariable } from "../../flow/builder.ts";
import { entryName, type NodeId, Opaque, Operator, Passed, propertyKey } from "../../flow/nodes.ts";
import type { SyntaxNode } from "../../syntax.ts";
import { COERCION } from "../conventions.ts";
import {
  CLASSES,
  calleeNameOf,
  FUNCTION_LITERALS,
  isInline,
  keyOf,
  LITERALS,
  libraryNameOf,
  loadedBy,
  misplacedOperandOf,
  partOf,
  partsOf,
  primitivesIn,
  unwrapped,
  wordsBefore,
} from "../syntax.ts";

/** What only the reader of statements can read. */
export interface DefinitionReader {
  /** A function or a class that is a symbol. */
  define(node: SyntaxNode): void;
  /** A callback that runs in place, and what it returns. */
  inline(node: SyntaxNode, given: readonly NodeId[]): NodeId;
}

const OPERATORS: Partial<Record<string, string>> = { "&&": "and", "||": "or", "!": "not", "===": "==", "!==": "!=" };
/** The methods by which the built-in containers change. */
const MUTATORS = /^(?:push|unshift|pop|shift|splice|add|set|delete|clear|fill|sort|reverse|append)$/;

export class ExpressionReader {
  /** For each name that an import binds, its dotted path: `exec` is `child_process.exec`. */
  readonly imports = new Map<string, string>();
  readonly #flow: FlowBuilder;
  readonly #source: string;
  readonly #definitions: DefinitionReader;
  readonly #primitives: () => ReadonlySet<string>;
  /** The objects that the chain being read has tested: `a` in `a && a.b`. */
  #tested: readonly string[] = [];

  constructor(flow: FlowBuilder, root: SyntaxNode, source: string, definitions: DefinitionReader) {
    this.#primitives = lazy(() => primitivesIn(root, source));
    this.#flow = flow;
    this.#source = source;
    this.#definitions = definitions;
  }

  textOf(node: SyntaxNode | undefined): string {
    return node ? this.#source.slice(node.start, node.end) : "";
  }

  read(written: SyntaxNode): NodeId {
    const flow = this.#flow;
    const node = unwrapped(written);
    const parts = partsOf(node);
    const [first, second, third] = parts;
    // Quotes are layout.
    if (LITERALS.has(node.type))
      return flow.add("literal", node.type === "string" ? `"${keyOf(node, this.#source)}"` : this.textOf(node), node);
    if (isInline(node, this.#source)) return this.#definitions.inline(node, []);
    if (FUNCTION_LITERALS.has(node.type) || CLASSES.has(node.type) || node.type === "method_definition") {
      this.#definitions.define(node);
      return flow.add("opaque", Opaque.other, { startLine: node.startLine, endLine: node.startLine });
    }
    switch (node.type) {
      case "identifier":
        return this.#name(node);
      case "shorthand_property_identifier":
        return flow.add("operation", entryName(this.textOf(node)), node, [this.#name(node)]);
      case "this":
      case "super":
        return flow.add("opaque", Opaque.receiver, node);
      case "member_expression": {
        const load = flow.load(this.#variableOf(node), node);
        const isOptional =
          first && (this.#source.startsWith("?.", first.end) || this.#tested.includes(this.textOf(first)));
        return isOptional ? flow.annotate(load, { isOptional }) : load;
      }
      case "call_expression":
      case "new_expression":
        return this.#builtIn(this.textOf(first), partsOf(second), node) ?? this.call(node);
      case "jsx_element":
      case "jsx_self_closing_element":
        return this.#element(node);
      case "await_expression":
        if (first) return flow.annotate(this.read(first), { isAwaited: true });
        break;
      case "subscript_expression":
        return isNamedEntry(node)
          ? flow.load(this.#variableOf(node), node)
          : flow.add("operation", Operator.index, node, this.all(parts));
      case "jsx_expression":
        return first ? this.read(first) : flow.add("literal", "", node);
      case "template_string":
        return flow.format(this.#piecesOf(node), node);
      case "ternary_expression":
        if (!first || !second || !third) break;
        return flow.select(
          this.read(first),
          () => this.read(second),
          () => this.read(third),
          node,
        );
      case "binary_expression":
      case "unary_expression":
        return this.#operator(node, parts);
      case "assignment_expression":
      case "augmented_assignment_expression":
      case "update_expression":
        return this.#assignment(node);
      case "yield_expression":
        return flow.add("result", "yield", node, this.all(parts));
      case "spread_element":
        return flow.add("operation", entryName(), node, this.all(parts));
      case "pair":
      case "jsx_attribute": {
        if (!second) return flow.add("literal", "true", node);
        const operands = first?.type === "computed_property_name" ? parts : [second];
        return flow.add("operation", entryName(keyOf(first, this.#source)), node, this.all(operands));
      }
    }
    return flow.add("operation", node.type, node, this.all(parts));
  }

  call(node: SyntaxNode, isStatement?: true): NodeId {
    const flow = this.#flow;
    const module = loadedBy(node, this.#source);
    if (module !== undefined)
      return flow.load({ name: module.replace(/^node:/, ""), via: "name", library: libraryNameOf(module) }, node);
    const written = partOf(node, "function") ?? partOf(node, "constructor") ?? node;
    const callee = unwrapped(misplacedOperandOf(written) ?? written);
    const named = calleeNameOf(node) ?? node;
    const name = named.type.endsWith("identifier") ? this.textOf(named) : "";
    const object = callee.type === "member_expression" ? partOf(callee, "object") : undefined;
    const isOnOther = object !== undefined && object.type !== "this" && object.type !== "super";
    const head = callee === node ? flow.add("opaque", Opaque.other, node) : this.read(isOnOther ? object : callee);
    const [keys, from]: [string[], NodeId[]] = [[isOnOther ? Passed.asReceiver : Passed.asCallee], [head]];
    if (isOnOther && /^(?:then|catch|finally)$/.test(name)) flow.annotate(head, { isAwaited: true });
    const list = partOf(node, "arguments");
    for (const argument of list?.type === "template_string" ? [list] : partsOf(list)) {
      if (argument.type === "object") this.#passProperties(partsOf(argument), argument, keys, from);
      else {
        keys.push(argument.type === "spread_element" ? Passed.spread : Passed.byPosition);
        from.push(
          isInline(argument, this.#source)
            ? this.#definitions.inline(argument, isOnOther ? [head] : [])
            : this.read(argument),
        );
      }
    }
    const call = flow.call(name, node, from, { keys, line: named.endLine, isStatement });
    if (isOnOther && MUTATORS.test(name))
      this.#update(object, flow.add("output", name, node, [call, head], { position: 0, isSure: true }), node);
    return call;
  }

  #name(node: SyntaxNode): NodeId {
    return this.#flow.read(this.textOf(node), node) ?? this.#flow.load(this.#variableOf(node), node);
  }

  /** `Boolean(a)` is `!!a`, `Object.freeze(a)` is `a`, and `Object.assign({}, a, { size })` is `{ ...a, size }`. */
  #builtIn(callee: string, given: readonly SyntaxNode[], span: Span): NodeId | undefined {
    if (callee === "Boolean") return given[0] && this.#flow.truthOf(this.read(given[0]), span);
    if (callee === "Object.freeze") return given[0] && this.read(given[0]);
    if (callee !== "Object.assign" || given[0]?.type !== "object") return undefined;
    const entries = given.flatMap((part) =>
      part.type === "object"
        ? this.all(partsOf(part))
        : this.#flow.add("operation", entryName(), part, [this.read(part)]),
    );
    return this.#flow.add("operation", "object", span, entries);
  }

  /** An object that is spelled out is passed property by property, so that one which changes leaves the others alone. */
  #passProperties(parts: readonly SyntaxNode[], span: Span, keys: string[], from: NodeId[]): void {
    const position = keys.filter((key) => key === Passed.byPosition).length;
    const named = parts.map((part) => ({
      name: part.type === "spread_element" ? undefined : keyOf(part.children[0] ?? part, this.#source),
      value: this.read(part),
    }));
    const others = named.flatMap(({ name, value }) => (name === undefined ? value : []));
    keys.push(Passed.byPosition);
    from.push(this.#flow.add("operation", "object", span, others));
    for (const { name, value } of named) {
      if (name === undefined) continue;
      keys.push(propertyKey(position, name));
      from.push(value);
    }
  }

  #element(node: SyntaxNode): NodeId {
    const tag = partOf(node, "open_tag") ?? node;
    const [name, named] = [partOf(tag, "name"), calleeNameOf(tag)];
    const attributes = tag.children.filter(({ field }) => field === "attribute");
    const children = tag === node ? [] : partsOf(node).filter(({ field, type }) => !field && type !== "jsx_text");
    if (!name || !named || /^[a-z][^.]*$/.test(this.textOf(name)))
      return this.#flow.add("operation", "tag", node, this.all([...attributes, ...children]));
    const [keys, from]: [string[], NodeId[]] = [[Passed.asCallee], [this.read(name)]];
    this.#passProperties(attributes, tag, keys, from);
    const call = this.#flow.call(this.textOf(named), tag, from, { keys, line: named.endLine });
    return children.length > 0 ? this.#flow.add("operation", "tag", node, [call, ...this.all(children)]) : call;
  }

  /** `span` is that of the whole statement. A pattern that is no declaration sets what its names are already. */
  bind(target: SyntaxNode, value: NodeId, span: Span, isDeclaration = false): void {
    const flow = this.#flow;
    const node = unwrapped(target);
    const [first] = partsOf(node);
    if (node.type === "identifier" || node.type === "shorthand_property_identifier_pattern") {
      const name = this.textOf(node);
      if (isDeclaration || flow.isLocal(name)) flow.assign(name, value, span);
      else flow.store(this.#variableOf(node), value, span);
    } else if (node.type === "member_expression" || isNamedEntry(node)) flow.store(this.#variableOf(node), value, span);
    else if (node.type === "subscript_expression" && first)
      this.#update(first, flow.add("operation", Operator.write, span, [...this.all(partsOf(node)), value]), span);
    else if (node.type.endsWith("assignment_pattern") && first)
      this.bind(first, flow.add("merge", "", node, [value, ...this.all(partsOf(node).slice(1))]), span, isDeclaration);
    else {
      for (const [i, part] of partsOf(node).entries()) {
        const name = node.type === "object_pattern" ? keyOf(part.children[0] ?? part, this.#source) : undefined;
        const item =
          name !== undefined && part.type !== "rest_pattern"
            ? flow.load({ name, via: "object", object: value }, part)
            : flow.add("operation", `[${i}]`, part, [value]);
        this.bind(partOf(part, "value") ?? part, item, part, isDeclaration);
      }
    }
  }

  /** What is inside an object changes: `items[0] = x`, `this.items.push(x)`. */
  #update(written: SyntaxNode, value: NodeId, span: Span): void {
    const object = unwrapped(written);
    const [name, inner] = [this.textOf(object), partOf(object, "object")];
    if (isNamedEntry(object)) this.#flow.store(this.#variableOf(object), value, span);
    else if (object.type === "subscript_expression" && inner) this.#update(inner, value, span);
    else if (object.type === "identifier" && this.#flow.isLocal(name)) this.#flow.update(name, value, span);
    else if (object.type === "identifier" || inner) this.#flow.store(this.#variableOf(object), value, span);
  }

  #assignment(node: SyntaxNode): NodeId {
    const parts = partsOf(node);
    const [target, right] = parts;
    if (!target) return this.#flow.add("opaque", Opaque.other, node);
    const write = (value: NodeId): void => this.bind(target, value, node);
    if (!right) return this.#flow.increment(this.textOf(node), this.read(target), node, write);
    const operator = wordsBefore(right, this.#source).slice(0, -1);
    const value = !operator
      ? this.read(right)
      : operator === "+" && right.type.endsWith("string")
        ? this.#flow.format([this.read(target), ...this.#piecesOf(right)], node)
        : this.#flow.add("operation", OPERATORS[operator] ?? operator, node, this.all(parts));
    write(value);
    return value;
  }

  /** The right of `&&` and `||` runs only on a condition. */
  #operator(node: SyntaxNode, parts: readonly SyntaxNode[]): NodeId {
    const flow = this.#flow;
    if (this.#isJoinedText(node)) return flow.format(this.#piecesOf(node), node);
    const [left, right] = parts;
    const operator = parts.length > 0 ? wordsBefore(right ?? (left as SyntaxNode), this.#source) : "";
    if (/^[=!]=$/.test(operator) && this.#mayConvert(parts)) return this.#looseEquality(node, parts, operator);
    const isConditional = left && right && (operator === "&&" || operator === "||");
    if (!isConditional) return flow.add("operation", OPERATORS[operator] ?? operator, node, this.all(parts));
    const links = linksIn(node, operator, this.#source);
    if (links) return operator === "&&" ? this.#chain(links) : flow.add("operation", "not", node, [this.#chain(links)]);
    const tested = this.read(left);
    const other = flow.apart(() => {
      flow.assume(tested, operator === "&&");
      return this.read(right);
    });
    return flow.add("operation", OPERATORS[operator] as string, node, [tested, other]);
  }

  #chain(links: readonly SyntaxNode[]): NodeId {
    const around = this.#tested;
    this.#tested = links.slice(0, -1).map((link) => this.textOf(link));
    const value = this.read(links.at(-1) as SyntaxNode);
    this.#tested = around;
    return value;
  }

  /** The compiler lets only like be compared with a `count: number`. */
  #mayConvert(operands: readonly SyntaxNode[]): boolean {
    const isPrimitive = (operand: SyntaxNode): boolean =>
      /^(?:number|string|true|false)$/.test(operand.type) || this.#primitives().has(this.textOf(operand));
    return !operands.every(isPrimitive) && !operands.some((operand) => COERCION.moot.test(this.textOf(operand)));
  }

  /** The `==` of a flow graph is strict. A loose one holds in some other cases too. */
  #looseEquality(node: SyntaxNode, parts: readonly SyntaxNode[], operator: string): NodeId {
    const flow = this.#flow;
    const operation = (name: string, ...from: NodeId[]): NodeId => flow.add("operation", name, node, from);
    const operands = this.all(parts.filter((part) => !COERCION.nullish.includes(this.textOf(part))));
    const cases =
      operands.length === 1
        ? COERCION.nullish.map((nothing) => operation(operator, ...operands, flow.add("literal", nothing, node)))
        : [operands, operands.map((operand) => operation("coerced", operand))].map((pair) =>
            operation(operator, ...pair),
          );
    return operation(operator === "==" ? "or" : "and", ...cases);
  }

  /** A sum with a string in it is a template under another name. */
  #piecesOf(node: SyntaxNode): (string | NodeId)[] {
    if (node.type === "string") return [keyOf(node, this.#source) ?? ""];
    if (this.#isJoinedText(node)) return partsOf(node).flatMap((part) => this.#piecesOf(part));
    if (node.type !== "template_string") return [this.read(node)];
    return partsOf(node).flatMap<string | NodeId>((part) =>
      part.type === "template_substitution" ? this.all(partsOf(part)) : this.textOf(part),
    );
  }

  #isJoinedText(node: SyntaxNode): boolean {
    const [left, right] = node.type === "binary_expression" ? partsOf(node) : [];
    if (!left || !right || wordsBefore(right, this.#source) !== "+") return false;
    return left.type.endsWith("string") || right.type.endsWith("string") || this.#isJoinedText(left);
  }

  #variableOf(node: SyntaxNode): NamedVariable {
    const object = partOf(node, "object");
    if (!object) {
      const spelling = this.textOf(node);
      const library = this.imports.get(spelling) ?? spelling;
      // A package goes by its own name, lest `jwt` for "jsonwebtoken" be taken for a global `jwt`.
      const name = /\.([^./]+)$/.exec(library)?.[1] ?? (/^[\w-]+$/.test(library) ? library : spelling);
      return { name, via: "name", library };
    }
    const name = keyOf(partOf(node, "property") ?? partOf(node, "index"), this.#source) ?? "";
    return object.type === "this" ? { name, via: "receiver" } : { name, via: "object", object: this.read(object) };
  }

  all(nodes: readonly SyntaxNode[]): NodeId[] {
    return nodes.map((node) => this.read(node));
  }
}

/** `options["size"]` is `options.size`. */
function isNamedEntry(node: SyntaxNode): boolean {
  return node.type === "subscript_expression" && partOf(node, "index")?.type === "string";
}

/** The `a`, `a.b` and `a.b.c` of `a && a.b && a.b.c`, which is `a?.b?.c`, or of `!a || !a.b || !a.b.c`. */
function linksIn(node: SyntaxNode, operator: string, source: string): SyntaxNode[] | undefined {
  const [left, right] = partsOf(node);
  if (!left || !right || node.type !== "binary_expression" || wordsBefore(right, source) !== operator) {
    if (operator === "&&") return [node];
    return left && node.type === "unary_expression" && source[node.start] === "!" ? [left] : undefined;
  }
  const [link] = linksIn(right, operator, source) ?? [];
  const before = link?.type === "member_expression" ? linksIn(left, operator, source) : undefined;
  if (!link || !before) return undefined;
  const textOf = ({ start, end }: SyntaxNode): string => source.slice(start, end);
  const [tested, text] = [textOf(before.at(-1) as SyntaxNode), textOf(link)];
  return text.startsWith(tested) && /^(?:\.[\w$#]+)+$/.test(text.slice(tested.length)) ? [...before, link] : undefined;
}
