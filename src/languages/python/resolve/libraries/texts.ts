// The texts that an expression can have, where they name a URL, a template or a module. `*` stands for an unknown part.
import { unique } from "../../../../support/collections.ts";
import type { ExpressionId } from "../../detail.ts";
import { type Call, callAt, slotOf, writtenFor } from "../calls.ts";
import type { Statics } from "../flow.ts";
import { type BoundVariable, type Definition, definitionsIn, receiverClassOf, type Unit } from "../unit.ts";
import type { Written } from "./model-uses.ts";

export const ANY_TEXT = "*";

/** Past these a text is unknown, which stands for all. */
const MAX_TEXTS = 256;
const MAX_DEPTH = 12;
const MAX_STEPS = 2048;

/** The text that a call of a library's function gives, where the caller knows better than that it is unknown. */
export type LibraryTexts = (call: Call) => readonly string[] | undefined;

export function textsAt(statics: Statics, written: Written, ofLibrary?: LibraryTexts): readonly string[] {
  return new Texts(statics, ofLibrary).of(written.unit, written.id);
}

class Texts {
  readonly #statics: Statics;
  readonly #ofLibrary: LibraryTexts | undefined;
  readonly #inside: object[] = [];
  #stepsLeft = MAX_STEPS;

  constructor(statics: Statics, ofLibrary: LibraryTexts | undefined) {
    this.#statics = statics;
    this.#ofLibrary = ofLibrary;
  }

  of(unit: Unit, id: ExpressionId): readonly string[] {
    const values = this.#statics.names.denote(unit, id);
    const texts = values.flatMap((value) => (value.kind === "computed" ? this.#enter(value) : ANY_TEXT));
    return values.length === 0 || texts.length > MAX_TEXTS ? [ANY_TEXT] : unique(texts);
  }

  #enter({ unit, id }: Written): readonly string[] {
    const expression = unit.expression(id);
    const inside = this.#inside;
    // `url += "?x"` adds nothing to what `url` starts as.
    if (inside.includes(expression)) return [];
    if (inside.length >= MAX_DEPTH || this.#stepsLeft-- <= 0) return [ANY_TEXT];
    inside.push(expression);
    const texts = this.#computed(unit, id);
    inside.pop();
    return texts;
  }

  #computed(unit: Unit, id: ExpressionId): readonly string[] {
    const expression = unit.expression(id);
    const all = (ids: readonly ExpressionId[]) => ids.flatMap((one) => this.of(unit, one));
    switch (expression.kind) {
      case "none":
        return [];
      case "literal":
        return [String(expression.value)];
      case "template": {
        const { pieces, prefix, suffix } = expression;
        if (!pieces) return [`${prefix}*${prefix === suffix ? "" : suffix}`];
        return pieces.length === 1 ? all(pieces).map(withHoles) : this.#joined(unit, pieces);
      }
      case "operation":
        if (expression.operator === "mod") return all([expression.left]).map(withHoles);
        return expression.operator === "add" ? this.#joined(unit, [expression.left, expression.right]) : [ANY_TEXT];
      case "display":
        return all(expression.items);
      case "element":
      case "item":
        return all([expression.object]);
      case "typed":
        return all([expression.value]);
      case "attribute":
        return this.#ofMembers(this.#membersAt(unit, expression.object, expression.name));
      case "parameter":
        return this.#passed(unit.definition(expression.scope), expression.index);
      case "call":
        return this.#returned(callAt(unit, id) as Call);
      default:
        return [ANY_TEXT];
    }
  }

  #joined(unit: Unit, pieces: readonly ExpressionId[]): readonly string[] {
    let texts: readonly string[] = [""];
    for (const piece of pieces) {
      const found = this.of(unit, piece);
      const ends = found.length === 0 || found.length * texts.length > MAX_TEXTS ? [ANY_TEXT] : found;
      texts = unique(texts.flatMap((start) => ends.map((end) => (start + end).replace("**", "*"))));
    }
    return texts;
  }

  #membersAt(unit: Unit, object: ExpressionId, name: string): readonly BoundVariable[] {
    const made = () =>
      this.#statics.evident.definitions({ unit, id: object }).find(({ scope }) => scope.kind === "class");
    const owner = receiverClassOf(unit, object) ?? made();
    const members = owner && this.#statics.hierarchy.members(owner, name, true);
    return members ? [...members.variables, ...members.fields] : [];
  }

  #ofMembers(members: readonly BoundVariable[]): readonly string[] {
    if (members.length === 0) return [ANY_TEXT];
    return members.flatMap((member) => {
      const getters = definitionsIn(member);
      if (getters.length > 0) return getters.flatMap((getter) => this.#resultsOf(getter));
      return member.values.flatMap((value) => this.of(member.home.unit, value));
    });
  }

  #passed(definition: Definition, index: number): readonly string[] {
    const { unit, scope } = definition;
    const parameter = scope.parameters?.[index];
    const { direct, isCut } = this.#statics.callers.find(definition, MAX_TEXTS);
    if (!parameter || isCut || direct.length === 0) return [ANY_TEXT];
    const slot = slotOf(parameter, scope.receiver ? index - 1 : index);
    return direct.flatMap((call) => {
      const id = writtenFor(call, slot);
      if (id !== undefined) return this.of(call.unit, id);
      return parameter.default === undefined ? [] : this.of(unit, parameter.default);
    });
  }

  #returned(call: Call): readonly string[] {
    const { unit } = call;
    const callee = unit.expression(call.callee);
    const methods = callee.kind === "attribute" ? this.#membersAt(unit, callee.object, callee.name) : [];
    const functions = [...this.#statics.names.definitionsAt(unit, call.callee), ...methods.flatMap(definitionsIn)];
    if (functions.length > 0) return functions.flatMap((one) => this.#resultsOf(one));
    if (callee.kind === "attribute" && callee.name === "format") return this.of(unit, callee.object).map(withHoles);
    return this.#ofLibrary?.(call) ?? [ANY_TEXT];
  }

  #resultsOf({ unit, result }: Definition): readonly string[] {
    return result.returns?.flatMap((id) => this.of(unit, id)) ?? [ANY_TEXT];
  }
}

function withHoles(format: string): string {
  return format.replace(/%(?:\(\w+\))?\d*[sdr]|\{[^{}]*\}/g, ANY_TEXT);
}
