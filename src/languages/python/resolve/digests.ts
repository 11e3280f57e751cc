// Numbers a file's expressions so that two versions of it give equal numbers to equal code, wherever it stands.

import { remembered } from "../../../support/collections.ts";
import type { ExpressionId, PythonExpression } from "../detail.ts";
import { argumentsIn } from "./calls.ts";
import type { Definition, Unit } from "./unit.ts";

/** Gives each text a number of its own. The versions that are compared must share one. */
export type TextNumbers = Map<string, number>;

/** A digest covers all that the resolver reads of an expression without a further look-up. */
export class ExpressionDigests {
  readonly unit: Unit;
  readonly #numbering: TextNumbers;
  readonly #digests: number[] = [];
  readonly #headers = new Map<Definition, number>();
  /** How many equal calls or displays came before, because each creates an object of its own. */
  readonly #twins = new Map<string, number>();
  #known: ReadonlySet<number> | undefined;

  constructor(unit: Unit, numbering: TextNumbers) {
    this.unit = unit;
    this.#numbering = numbering;
    // An expression follows its parts, and the header of any definition that it names.
    for (const [id, expression] of unit.detail.expressions.entries()) {
      const parts = partsOf(expression).map((part) => this.of(part));
      const text = `${expression.kind} ${this.#ownText(expression, id)} ${parts}`;
      const isUnique = expression.kind === "call" || expression.kind === "display";
      const twins = isUnique ? (this.#twins.get(text) ?? 0) : 0;
      if (isUnique) this.#twins.set(text, twins + 1);
      this.#digests.push(this.#number(`${twins} ${text}`));
    }
  }

  of(id: ExpressionId | undefined): number | undefined {
    return id === undefined ? undefined : this.#digests[id];
  }

  has(digest: number | undefined): boolean {
    this.#known ??= new Set(this.#digests);
    return digest !== undefined && this.#known.has(digest);
  }

  /** All of a definition but its body, and the same of those around it. */
  header(definition: Definition): number {
    return remembered(this.#headers, definition, () => {
      const { id, parent, scope, symbol } = definition;
      const parameters = scope.parameters?.map(({ name, kind, annotation, default: fallback }) => [
        name,
        kind,
        this.of(annotation),
        this.of(fallback),
      ]);
      const lists = [scope.decorators, scope.bases, [scope.metaclass, scope.returnAnnotation]];
      const expressions = lists.map((list) => list?.map((part) => this.of(part)));
      const traits = [scope.receiver, scope.accessor, symbol.entryPoint, symbol.visibility];
      return this.#number(JSON.stringify([id, parent && this.header(parent), parameters, expressions, traits]));
    });
  }

  #number(text: string): number {
    return remembered(this.#numbering, text, () => this.#numbering.size);
  }

  /** What an expression says besides its parts. */
  #ownText(expression: PythonExpression, id: ExpressionId): string | number {
    const { unit } = this;
    switch (expression.kind) {
      case "name": {
        const place = unit.definition(expression.scope);
        const homes = place.lookUp(expression.name).map(({ home }) => this.header(home));
        return `${expression.name} ${this.header(place)} ${homes}`;
      }
      case "parameter":
        return `${expression.index} ${this.header(unit.definition(expression.scope))} ${this.#placeOf(id)}`;
      case "definition":
        return this.header(unit.definition(expression.scope));
      case "import":
        return JSON.stringify({ ...unit.detail.imports[expression.index], line: 0 });
      case "call":
        return `${this.#placeOf(id)} ${expression.keywords?.map(([name]) => name)}`;
      case "display":
        return `${this.#placeOf(id)} ${expression.type} ${expression.items.length} ${expression.summarized} ${expression.isPassed}`;
      case "attribute":
        return expression.name;
      case "operation":
        return expression.operator;
      case "unpacked":
        return expression.index;
      case "literal":
        return JSON.stringify(expression.value);
      case "template":
        return `${expression.prefix} ${expression.suffix}`;
      default:
        return "";
    }
  }

  #placeOf(id: ExpressionId): string {
    const { unit } = this;
    return `${this.#number(unit.scopeOf(id).id)} ${unit.holdersOf(id).map(({ name }) => name)}`;
  }
}

export function partsOf(expression: PythonExpression): readonly ExpressionId[] {
  switch (expression.kind) {
    case "definition":
      return expression.decorations ?? [];
    case "item":
      return [expression.object, ...expression.keys];
    case "call":
      return [expression.callee, ...argumentsIn(expression)];
    case "display":
      return [...expression.items, ...(expression.keys ?? [])];
    case "template":
      return expression.pieces ?? [];
    case "either":
      return expression.options;
    case "operation":
      return [expression.left, expression.right];
    case "typed":
      return [expression.annotation, expression.value];
    default:
      return "object" in expression ? [expression.object] : [];
  }
}
