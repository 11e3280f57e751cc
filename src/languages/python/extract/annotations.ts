// Reads type annotations from their text, so that quoted and unquoted ones come out alike. Only their calls run.
import { descendantsOfType, type SyntaxNode } from "../../syntax.ts";
import { type ExpressionId, NONE, SCALAR, UNKNOWN } from "../detail.ts";
import type { Walk } from "./walk.ts";

const MAX_NESTING = 16;
const TOKEN = /#.*|\.\.\.|\p{XID_Continue}+|[^\s"']/gu;

export function readAnnotation(walk: Walk, node: SyntaxNode): ExpressionId {
  const text = walk.textOf(node);
  const found = [...text.matchAll(TOKEN)].filter(([token]) => !token.startsWith("#"));
  const calls = new Map<number, SyntaxNode>();
  for (const call of text.includes("(") ? descendantsOfType(node, "call") : []) {
    const position = found.findIndex(({ index }) => node.start + index === call.start);
    if (!calls.has(position)) calls.set(position, call);
  }
  const tokens = found.map(([token]) => token);
  return new AnnotationParser(walk, tokens, calls).union(0);
}

class AnnotationParser {
  readonly #walk: Walk;
  readonly #tokens: readonly string[];
  /** Such as that of `Annotated[User, Depends(current_user)]`, by the position of their first token. */
  readonly #calls: ReadonlyMap<number, SyntaxNode>;
  #position = 0;

  constructor(walk: Walk, tokens: readonly string[], calls: ReadonlyMap<number, SyntaxNode>) {
    this.#calls = calls;
    this.#walk = walk;
    this.#tokens = tokens;
  }

  union(depth: number): ExpressionId {
    if (depth > MAX_NESTING) return UNKNOWN;
    const options = [this.#primary(depth)];
    while (this.#accept("|")) options.push(this.#primary(depth));
    return this.#walk.tables.either(options);
  }

  #primary(depth: number): ExpressionId {
    const { tables, frame } = this.#walk;
    const call = this.#calls.get(this.#position);
    if (call) return this.#walk.expression(call);
    if (this.#accept("(")) return tables.either(this.#list(")", depth));
    if (this.#accept("[")) return tables.add({ kind: "display", type: "list", items: this.#list("]", depth) });
    if (this.#accept("...")) return SCALAR;
    if (this.#accept("None")) return NONE;
    const name = this.#identifier();
    if (name === undefined) return UNKNOWN;
    let type = tables.name(name, frame.id);
    while (this.#accept(".")) type = tables.attribute(type, this.#identifier() ?? "");
    if (!this.#accept("[")) return type;
    const keys = this.#list("]", depth);
    return tables.add({ kind: "item", object: type, keys }, `${type}[${keys}]`);
  }

  #list(closer: string, depth: number): ExpressionId[] {
    const items: ExpressionId[] = [];
    while (this.#position < this.#tokens.length && !this.#accept(closer)) {
      items.push(this.union(depth + 1));
      this.#skipRestOfItem();
      if (!this.#accept(",") && this.#tokens[this.#position] !== closer) this.#position++;
    }
    return items;
  }

  /** Passes over what is not a type, such as the calls in `Annotated[int, Field(gt=0)]`. */
  #skipRestOfItem(): void {
    for (let open = 0; this.#position < this.#tokens.length; this.#position++) {
      const token = this.#tokens[this.#position] ?? "";
      if (open === 0 && ",)]".includes(token)) return;
      if ("([{".includes(token)) open++;
      else if (")]}".includes(token)) open--;
    }
  }

  #identifier(): string | undefined {
    const token = this.#tokens[this.#position];
    if (token === undefined || !/^[\p{XID_Start}_]/u.test(token)) return undefined;
    this.#position++;
    return token;
  }

  #accept(token: string): boolean {
    const found = this.#tokens[this.#position] === token;
    if (found) this.#position++;
    return found;
  }
}
