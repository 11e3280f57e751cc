// What a declaration demands of the input that it takes: `SlugField(max_length=50)`, `Annotated[int, Query(gt=0)]`.
import { addNew } from "../../../../support/collections.ts";
import type { ConstraintKind } from "../../../models.ts";
import type { Constraint } from "../../../resolver.ts";
import type { ExpressionId } from "../../detail.ts";
import { type Call, callAt } from "../calls.ts";
import type { Statics } from "../flow.ts";
import type { Denotation } from "../names.ts";
import type { Definition, Unit } from "../unit.ts";
import type { Written } from "./model-uses.ts";

const PARSED: Constraint = { name: "parsed", isParsed: true };
const NOTHING: Constraint = { name: "None", isWaiver: true };

/** Those of a field or a parameter. Beside an annotation, a value is only a default, unless the models know it. */
export function declaredConstraints(
  statics: Statics,
  unit: Unit,
  annotation: ExpressionId | undefined,
  value: ExpressionId | undefined,
): Constraint[] {
  const { names, program } = statics;
  const call = value === undefined ? undefined : callAt(unit, value);
  const isKnown = call && program.catalog.constraints.get(names.libraryName(unit, call.callee) ?? "") === "free";
  const written = [annotation, annotation === undefined || isKnown ? call?.id : undefined];
  const reader = new ConstraintReader(statics);
  return written.flatMap((id) => (id === undefined ? [] : reader.at({ unit, id })));
}

/** Those of a hole in a path, by its converter or its regular expression. */
export function holeConstraints({ program }: Statics, form: string): Constraint[] {
  const kind = program.catalog.constraints.get(form);
  const takesSlashes = form === "<path>" || /\/|(?<!\\)\./.test(form.replace(/\[\^[^\]]*\]/g, ""));
  return [...(takesSlashes ? [] : [{ name: "one segment" }]), ...ofName(form, kind)];
}

export function validatorConstraint({ name, symbol }: Definition): Constraint {
  return { name, symbol };
}

class ConstraintReader {
  readonly #statics: Statics;
  /** The expressions around the one in hand, which cuts cycles of aliases. */
  readonly #inside = new Set<object>();

  constructor(statics: Statics) {
    this.#statics = statics;
  }

  at({ unit, id }: Written): Constraint[] {
    const expression = unit.expression(id);
    if (!addNew(this.#inside, expression)) return [];
    const found = commonTo(this.#statics.names.denote(unit, id).map((value) => this.#of(value)));
    this.#inside.delete(expression);
    return found;
  }

  #of(value: Denotation): Constraint[] {
    if (value.kind === "library") return this.#ofLibrary(value.name);
    if (value.kind === "definition") return this.#ofOurs(value.definition);
    if (value.kind === "module") return [];
    const { unit, id } = value;
    const expression = unit.expression(id);
    const call = callAt(unit, id);
    if (call) return this.#ofCall(call);
    const each = (ids: readonly ExpressionId[]) => ids.map((one) => this.at({ unit, id: one }));
    switch (expression.kind) {
      case "none":
        return [NOTHING];
      case "literal":
        return [{ name: JSON.stringify(expression.value) }];
      case "display":
        return each(expression.items).flat();
      case "typed":
        return each([expression.value]).flat();
      case "operation":
        return expression.operator === "or"
          ? commonTo(each([expression.left, expression.right]))
          : each([expression.left, expression.right]).flat();
      case "item": {
        const generic = unit.spelling(expression.object);
        if (generic === "Literal") return [PARSED];
        if (generic === "Union") return commonTo(each(expression.keys));
        return [...(generic === "Optional" ? [NOTHING] : []), ...each(expression.keys).flat()];
      }
      default:
        return [{ name: expression.kind, isUnread: true }];
    }
  }

  #ofLibrary(name: string): Constraint[] {
    return ofName(name.replace(/.*\./, ""), this.#statics.program.catalog.constraints.get(name));
  }

  /** More members of an enumeration are more of our own constants, and no looser check. */
  #ofOurs(definition: Definition): Constraint[] {
    const bases = definition.scope.bases ? this.#statics.hierarchy.lineage(definition).libraries : [];
    const inherited = bases.flatMap((base) => this.#ofLibrary(base));
    return inherited.includes(PARSED) ? inherited : [validatorConstraint(definition), ...inherited];
  }

  #ofCall(call: Call): Constraint[] {
    const { names, program } = this.#statics;
    const { unit, callee, positional, keywords = [] } = call;
    const { constraints } = program.catalog;
    const kind = constraints.get(names.libraryName(unit, callee) ?? "");
    const [first = keywords[0]?.[1]] = positional;
    const isOfArgument = first !== undefined && kind !== undefined && /^(?:each|[<>]=?)$/.test(kind);
    const ofKeywords = keywords.flatMap(([keyword, id]) => {
      const switched = `${keyword}=${["False", "True"][Number(unit.literal(id))]}`;
      if (constraints.get(switched)) return ofName(switched, constraints.get(switched));
      return this.#ofArgument({ unit, id }, constraints.get(`${keyword}=`));
    });
    const own = isOfArgument ? this.#ofArgument({ unit, id: first }, kind) : this.at({ unit, id: callee });
    return [...own, ...ofKeywords];
  }

  #ofArgument(written: Written, kind: ConstraintKind | undefined): Constraint[] {
    const { unit, id } = written;
    if (kind === undefined || unit.expression(id).kind === "none") return [];
    if (kind === "each") return this.at(written);
    if (!/^[<>]/.test(kind)) return ofName(kind, kind);
    const [value] = this.#statics.evident.values(written);
    const limit = value?.kind === "computed" ? value.unit.literal(value.id) : undefined;
    const name = kind.charAt(0);
    const isNamed = /^(?:name|attribute)$/.test(unit.expression(id).kind);
    if (typeof limit !== "number") return [{ name, isUnread: true, spelling: isNamed ? unit.spelling(id) : undefined }];
    return [{ name, most: name === "<" ? limit : -limit, isExclusive: kind === name }];
  }
}

/** A name that the models do not know is a check like no other. */
function ofName(name: string, kind: ConstraintKind | undefined): Constraint[] {
  if (kind === "free") return [];
  if (kind === "waiver") return [{ name, isWaiver: true }];
  return kind === "parsed" ? [PARSED] : kind === "ranged" ? [PARSED, { name }] : [{ name }];
}

/** What holds whichever of some options the input takes: `int | UUID | None`. */
function commonTo(options: readonly Constraint[][]): Constraint[] {
  const [first = [], ...others] = options.filter((option) => option.length !== 1 || option[0] !== NOTHING);
  const isCommon = ({ name }: Constraint) => others.every((other) => other.some((one) => one.name === name));
  return [...first.filter((one) => !one.isWaiver && isCommon(one)), ...options.flat().filter((one) => one.isWaiver)];
}
