// Methods that an attribute could be when its object is unknown: by name, by arity, and by what else is done with it.

import { append, remembered } from "../../../support/collections.ts";
import { isPythonTest } from "../conventions.ts";
import type { AttributeExpression, ExpressionId } from "../detail.ts";
import type { Flow } from "./flow.ts";
import { baseOf, sees } from "./layout.ts";
import { COLLECTION_METHODS, MAPPING_METHODS, SCALAR_ATTRIBUTES } from "./standard-library.ts";
import type { Definition, Unit } from "./unit.ts";

const BUILTIN_ATTRIBUTES = [SCALAR_ATTRIBUTES, MAPPING_METHODS, COLLECTION_METHODS];
/** `x.get()` and `x.name` are nearly always a builtin's method and plain data. More candidates than this need a reason. */
const MAX_UNRELATED = 3;

export class Guesses {
  readonly #flow: Flow;
  readonly #methods = new Map<string, readonly Definition[]>();
  readonly #attributesUsed = new Map<Unit, Map<ExpressionId, string[]>>();

  constructor(flow: Flow) {
    this.#flow = flow;
  }

  /** Nothing, if the object's known values account for the attribute. */
  methodsFor(unit: Unit, { object, name }: AttributeExpression, fits: (method: Definition) => boolean): Definition[] {
    if (!this.#isUnknown(unit, object, name)) return [];
    const candidates = remembered(this.#methods, name, () => this.#flow.program.methodsNamed(name)).filter(
      (method) => fits(method) && isInReach(unit, method),
    );
    const used = this.#attributesOn(unit, object);
    const alike = candidates.filter(({ owner }) => owner && this.#offersAll(owner, used));
    const mayBeBuiltin = BUILTIN_ATTRIBUTES.some((attributes) => used.every((one) => attributes.has(one)));
    // With no class that has all those attributes, the object is a builtin, or differs from branch to branch.
    const likely = alike.length > 0 || mayBeBuiltin ? alike : candidates;
    const isCommon = mayBeBuiltin || likely.some(({ scope }) => scope.accessor && this.isData(name));
    return isCommon && likely.length > MAX_UNRELATED
      ? likely.filter((method) => this.#isRelated(unit, object, method))
      : likely;
  }

  /** Whether any code assigns to an attribute of this name. */
  isData(name: string): boolean {
    return this.#flow.program.declaring(`${name}=`).length > 0;
  }

  #isUnknown(unit: Unit, object: ExpressionId, name: string): boolean {
    const flow = this.#flow;
    const objects = flow.valuesOf(unit, object);
    if (objects.some(({ kind }) => kind === "unknown")) return true;
    return objects.every((value) => {
      const members = flow.attributes.membersOf(value, name);
      if (members && members.variables.length + members.fields.length > 0) return false;
      if (value.kind === "module") return flow.names.memberOf(value.stem, name).length === 0;
      const values = flow.solve(flow.attributes.of(value, name));
      return value.kind !== "super" && values.every(({ kind }) => kind === "unknown");
    });
  }

  /** Whether the file defines or imports the method's class, or calls the object after it: `cache` for `FileCache`. */
  #isRelated(unit: Unit, object: ExpressionId, { owner }: Definition): boolean {
    const written = unit.expression(object);
    const label =
      written.kind === "parameter"
        ? unit.definition(written.scope).scope.parameters?.[written.index]?.name
        : unit.spelling(object);
    const word = label
      ?.split("_")
      .findLast((part) => part.length > 2)
      ?.toLowerCase();
    return (owner ? this.#flow.hierarchy.order(owner) : []).some(({ name, unit: home }) => {
      const isImported = unit.detail.imports.some(({ member }) => member === name);
      return home === unit || isImported || (word !== undefined && name.toLowerCase().includes(word));
    });
  }

  #offersAll(owner: Definition, names: readonly string[]): boolean {
    const { hierarchy } = this.#flow;
    const isOpen = () => hierarchy.libraryBases(owner).length > 0 || hierarchy.has(owner, "__getattr__");
    const offers = (name: string) => {
      const { variables, fields } = hierarchy.members(owner, name, true);
      return variables.length + fields.length > 0;
    };
    return names.every((name) => name.startsWith("__") || hierarchy.has(owner, name) || offers(name)) || isOpen();
  }

  #attributesOn(unit: Unit, object: ExpressionId): readonly string[] {
    const byObject = remembered(this.#attributesUsed, unit, () => {
      const used = new Map<ExpressionId, string[]>();
      for (const expression of unit.detail.expressions) {
        if (expression.kind === "attribute") append(used, expression.object, expression.name);
      }
      return used;
    });
    return byObject.get(object) ?? [];
  }
}

/** Other files use the classes of a test's helpers, but not those of a test module or a stub. */
function isInReach(unit: Unit, { unit: owner }: Definition): boolean {
  const file = baseOf(owner.path);
  const isClosed = file.endsWith(".pyi") || (isPythonTest(file) && file !== "conftest.py");
  return owner === unit || (!isClosed && sees(unit.path, owner.path));
}
