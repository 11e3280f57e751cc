// The expressions of C and C++ as nodes of a flow graph.
import type { Span } from "../../facts.ts";
import type { FlowBuilder, NamedVariable } from "../../flow/builder.ts";
import { entryName, type NodeId, Opaque, Operator, Passed } from "../../flow/nodes.ts";
import { lastComponent } from "../extract/declarators.ts";
import type { ParsedText } from "../extract/parsed-text.ts";
import { child, type Syntax } from "../extract/tree.ts";
import { looksLikeMacro } from "../mask/tokens.ts";
import { capacityOf } from "./capacities.ts";
import type { ContainerWalk } from "./walks.ts";

const OPERATORS: Readonly<Record<string, string>> = {
  subscript_expression: Operator.index,
  sizeof_expression: Operator.size,
};
const LOGICAL: Readonly<Record<string, string>> = { "&&": "and", "||": "or", "!": "not" };
const CASTS = /^(?:static|dynamic|const|reinterpret)_cast$/;
/** The methods by which the standard containers change. */
const MUTATORS = /^(?:push(?:_\w+)?|pop_\w+|emplace\w*|insert\w*|erase|clear|assign|append|resize|reset)$/;
/** The functions after which their first argument is no longer valid. A field is released where its life ends anyway. */
const RELEASES = /^(?:\w+_)?(?:k?free|f?close|munmap)$|^delete$/;
/** The functions of the C library that fill a buffer, each with its position. */
const FILLERS: readonly (readonly [RegExp, number])[] = [
  [/^(?:mem(?:cpy|move|set)|str[nl]?(?:cpy|cat)|v?sn?printf|fgets|fread)$/, 0],
  [/^(?:p?read|recv(?:from)?)$/, 1],
];
/** Those that only read a buffer, each with its position and their number of arguments. */
const READERS: readonly (readonly [RegExp, number, number])[] = [
  [/^(?:mem(?:cpy|move|cmp)|write)$/, 1, 3],
  [/^memcmp$/, 0, 3],
  [/^(?:pwrite|send)$/, 1, 4],
  [/^fwrite$/, 0, 4],
];

export class ExpressionReader {
  /** The parameters of the function being read through which an assignment reaches the caller. */
  references: ReadonlySet<string> = new Set();
  /** Its locals that were declared without a value, and so refer to nobody else's object, each with its `type`. */
  readonly ownObjects = new Map<string, string | undefined>();
  /** By its spelling, the item that a loop is at, for as long as the loop's variable holds that value. */
  readonly #items = new Map<string, { variable: string; held: NodeId | undefined; item: NodeId }>();
  readonly #flow: FlowBuilder;
  readonly #text: ParsedText;
  readonly #readLambda: (node: Syntax) => void;

  constructor(flow: FlowBuilder, text: ParsedText, readLambda: (node: Syntax) => void) {
    this.#flow = flow;
    this.#text = text;
    this.#readLambda = readLambda;
  }

  spanOf(node: Pick<Syntax, "start" | "end">): Span {
    const [startLine, endLine] = this.#text.linesOf(node);
    return { startLine, endLine };
  }

  /** Without its scopes and template arguments. */
  nameOf(node: Syntax): string {
    return this.#text.textOf(lastComponent(node)).replace(/^template |(?<!^operator.*)<.*/gs, "");
  }

  read(node: Syntax): NodeId {
    const [flow, text, span] = [this.#flow, this.#text, this.spanOf(node)];
    const [first, second, third] = node.children;
    const at = /^(?:pointer|subscript)_expression$/.test(node.type) ? this.#items.get(text.textOf(node)) : undefined;
    if (at && flow.heldBy(at.variable) === at.held) {
      // The line still reads its index, which may come to take other steps.
      flow.read(at.variable, span);
      return flow.add("read", text.textOf(node), span, [at.item]);
    }
    switch (node.type) {
      case "identifier":
      case "type_identifier":
      case "qualified_identifier":
        return flow.read(text.textOf(node), span) ?? flow.load(this.#variableOf(node), span);
      case "null":
        return flow.add("literal", "nullptr", span);
      case "this":
        return flow.add("opaque", Opaque.receiver, span);
      case "field_expression":
        return flow.load(this.#variableOf(node), span);
      case "call_expression":
        return this.call(node);
      case "new_expression":
        return this.construct(child(node, "type") ?? node, child(node, "arguments")?.children ?? [], node);
      case "assignment_expression":
      case "update_expression":
        return this.#assignment(node);
      case "binary_expression":
      case "unary_expression":
      case "pointer_expression":
        return this.#operation(this.#operatorOf(node), node.children, span);
      case "conditional_expression": {
        if (!first || !second || !third) break;
        const [whenTrue, whenFalse] = [() => this.read(second), () => this.read(third)];
        return flow.select(this.read(first), whenTrue, whenFalse, span);
      }
      case "cast_expression":
        if (isRegister(text.textOf(child(node, "type")))) return flow.add("opaque", Opaque.device, span);
        return this.#cast(text.textOf(child(node, "type")), child(node, "value") ?? (first as Syntax));
      case "parenthesized_expression":
      case "subscript_argument_list":
      case "initializer_list":
        if (first && !second) return this.read(first);
        break;
      case "initializer_pair": {
        const [designator, value] = [
          node.children.findLast(({ field }) => field === "designator"),
          child(node, "value"),
        ];
        const [field] = designator?.type === "field_designator" ? designator.children : [];
        if (field && value) return this.#operation(entryName(this.nameOf(field)), [value], span);
        break;
      }
      case "delete_expression":
        if (first) return this.#invoke(node, [first], [], node, true);
        break;
      case "compound_literal_expression":
        return this.read(child(node, "value") ?? (first as Syntax));
      case "lambda_expression":
        this.#readLambda(node);
        return flow.add("opaque", Opaque.other, span);
    }
    return first
      ? this.#operation(OPERATORS[node.type] ?? node.type, node.children, span)
      : flow.add("literal", text.textOf(node), span);
  }

  call(node: Syntax, isStatement?: true): NodeId {
    const callee = child(node, "function") ?? node;
    const args = child(node, "arguments")?.children ?? [];
    const named = child(callee, "field") ?? callee;
    const name = this.nameOf(named);
    if (CASTS.test(name) && args[0])
      return this.#cast(this.#text.textOf(named).slice(name.length).slice(1, -1), args[0]);
    const made = /^(?:unique|shared)_ptr$/.test(name) ? callee : this.#typeMadeBy(lastComponent(named));
    if (made) return this.construct(made, args, node);
    const object = callee.type === "field_expression" ? child(callee, "argument") : undefined;
    if (object && name === "reset" && args[0]?.type === "new_expression")
      return this.#assignment({ ...node, children: [object, args[0]] }, "=");
    const isComputed = callee !== node && !object && !/identifier$|^template_|_type$/.test(callee.type);
    const target = object ?? (isComputed || this.#flow.isLocal(name) ? callee : undefined);
    if (!target || target.type === "this") return this.#invoke(named, args, [], node, isStatement);
    return this.#invoke(named, [target, ...args], [object ? Passed.asReceiver : Passed.asCallee], node, isStatement);
  }

  /** An iterator stands for its item, as a reference does. */
  walk({ container, variable, isIterator }: ContainerWalk, item: NodeId, span: Span): void {
    if (isIterator) this.#flow.assign(variable, item, span);
    const spelling = isIterator ? `*${variable}` : `${this.#text.textOf(container)}[${variable}]`;
    this.#items.set(spelling, { variable, held: this.#flow.heldBy(variable), item });
  }

  /** A smart pointer is the pointer that it is given. */
  construct(type: Syntax, args: readonly Syntax[], whole: Syntax): NodeId {
    if (args.length === 1 && /^(?:unique|shared)_ptr$/.test(this.nameOf(type))) return this.read(args[0] as Syntax);
    return this.#invoke(child(type, "name") ?? type, args, [], whole);
  }

  /** Gives a variable, or a part of one, a value. */
  write(target: Syntax, value: NodeId, span: Span): void {
    const name = this.#text.textOf(target);
    const inner = wholeOf(target);
    if (inner) this.write(inner, value, span);
    // Any library call sets `errno` anew, so what one function leaves there is nothing to another.
    else if (this.#flow.isLocal(name) || name === "errno") this.#flow.update(name, value, span);
    else if (/identifier$|^field_expression$/.test(target.type))
      this.#flow.store(this.#variableOf(target), value, span);
  }

  /** The `T` of `make_unique<ns::T>`, of which the tree has only the text. */
  #typeMadeBy(callee: Syntax): Syntax | undefined {
    const [opening] =
      /^make_(?:unique|shared)\s*<\s*(?:\w*::)*/.exec(this.#text.source.slice(callee.start, callee.end)) ?? [];
    return opening ? { ...callee, start: callee.start + opening.length, end: callee.end - 1 } : undefined;
  }

  #cast(type: string, operand: Syntax): NodeId {
    return this.#flow.annotate(this.read(operand), { capacity: capacityOf(type) });
  }

  #invoke(named: Syntax, operands: readonly Syntax[], leading: string[], whole: Syntax, isStatement?: true): NodeId {
    const [flow, span] = [this.#flow, this.spanOf(whole)];
    const name = named.type === "delete_expression" ? "delete" : this.nameOf(named);
    const wereUnset = operands.map((operand) => flow.isUnset(this.#text.textOf(operand)));
    const from = operands.map((operand) => this.read(operand));
    const keys = operands.map((_, i) => leading[i] ?? Passed.byPosition);
    const line = this.#text.lineAt(lastComponent(named).start);
    const library = leading.length === 0 ? this.#text.textOf(named).replace(/^(?:std)?::/, "") : undefined;
    const call = flow.call(name, span, from, { keys, line, isStatement, library });
    if (this.#clears(name, operands)) {
      const whole = flow.add("operation", "*", span, from.slice(0, 1));
      this.write(operands[0] as Syntax, flow.add("operation", Operator.write, span, [whole, from[1] as NodeId]), span);
      return call;
    }
    const filled = leading.length === 0 ? FILLERS.find(([names]) => names.test(name))?.[1] : undefined;
    const isMove = this.#text.textOf(named) === "std::move" && flow.isLocal(this.#text.textOf(operands[0]));
    const readers = READERS.filter(([names, , count]) => count === operands.length && names.test(library ?? ""));

    // Only the callee's signature says whether a plain argument is a reference, so each variable may be an output.
    for (const [position, operand] of operands.entries()) {
      if (readers.some(([, at]) => at === position)) continue;
      const isReceiver = keys[position] === Passed.asReceiver;
      const isAddress = operand.type === "pointer_expression" && this.#operatorOf(operand) === "&";
      const isReleased = position === 0 && (RELEASES.test(name) || isMove) && flow.isLocal(this.#text.textOf(operand));
      const isSure =
        isReleased || (isReceiver ? MUTATORS.test(name) : isAddress || position === filled || wereUnset[position]);
      const isVariable = /identifier$|^field_expression$/.test(operand.type) && !looksLikeMacro(this.nameOf(operand));
      if (!isSure && (!isVariable || looksLikeMacro(name) || (isReceiver && operands.length === 1))) continue;
      const details = { position, isSure: isSure || undefined };
      this.write(operand, flow.add("output", name, span, [call, from[position] as NodeId], details), span);
    }
    // A field that is moved from is empty the next time.
    return isMove && operands.length === 1 ? (from[0] as NodeId) : call;
  }

  /** `memset(p, 0, sizeof(*p))` is `*p = (T){0}`. */
  #clears(callee: string, operands: readonly Syntax[]): boolean {
    const [target, byte, size] =
      callee === "memset" ? operands.map((it) => this.#text.textOf(it).replace(/[\s()]/g, "")) : [];
    return byte === "0" && size === `sizeof*${target}`;
  }

  #assignment(node: Syntax, operator = this.#operatorOf(node)): NodeId {
    const [[target, right], span] = [node.children, this.spanOf(node)];
    if (!target) return this.#flow.add("opaque", Opaque.other, span);
    const name = this.#text.textOf(target);
    const write = (value: NodeId): void =>
      this.#flow.isLocal(name) && !this.references.has(name)
        ? this.#flow.assign(name, value, span, { type: this.ownObjects.get(name) })
        : this.write(target, value, span);
    if (!right) return this.#flow.increment(this.#text.textOf(node), this.read(target), span, write);
    const isPart = wholeOf(target) !== undefined;
    const old = isPart || operator !== "=" ? [this.read(target)] : [];
    const given = this.read(right);
    const computed =
      operator === "=" ? given : this.#flow.add("operation", operator.slice(0, -1), span, [...old, given]);
    const value = isPart ? this.#flow.add("operation", Operator.write, span, [...old, computed]) : computed;
    write(value);
    return value;
  }

  #variableOf(node: Syntax): NamedVariable {
    const spelling = this.#text.textOf(node);
    const [object, field] = [child(node, "argument"), child(node, "field")];
    if (!object || !field) return { name: this.nameOf(node), via: "name", library: spelling };
    const name = this.nameOf(field);
    // `this->size` and `size` are one.
    if (object.type === "this") return { name, via: "name" };
    const isOwn = this.#operatorOf(node) === "." && this.ownObjects.has(this.#text.textOf(object));
    return { name, via: isOwn ? "local" : "object", object: this.read(object) };
  }

  #operatorOf({ start, end, children: [first, second] }: Syntax): string {
    if (!first) return "";
    const [from, to] = second
      ? [first.end, second.start]
      : first.start > start
        ? [start, first.start]
        : [first.end, end];
    const operator = this.#text.between(from, to);
    return LOGICAL[operator] ?? operator;
  }

  #operation(name: string, operands: readonly Syntax[], span: Span): NodeId {
    const from = operands.map((operand) => this.read(operand));
    return this.#flow.add("operation", name, span, from);
  }
}

/** A `volatile bool` is mostly a flag between threads. */
export function isRegister(declaration: string): boolean {
  return /\b(?:volatile|__IO?)\b/.test(declaration) && !/\b(?:bool|sig_atomic_t)\b/.test(declaration);
}

/** The `items` of `items[i]`, `*items`, `&items` and `(char *) (items + 1)`. */
function wholeOf(part: Syntax): Syntax | undefined {
  if (part.type === "cast_expression") return child(part, "value");
  return /^(?:subscript|pointer|parenthesized|binary|update)_expression$/.test(part.type)
    ? part.children[0]
    : undefined;
}
