// Methods that an attribute could be when its object is unknown: by name, by arity, and by what else is done with it.
import { remembered } from "../../../collections.ts";
import type { AttributeExpression, ExpressionId } from "../detail.ts";
import type { Flow } from "./flow.ts";
import { sees } from "./layout.ts";
import { append } from "./memo.ts";
import { COLLECTION_METHODS, MAPPING_METHODS, SCALAR_ATTRIBUTES } from "./standard-library.ts";
import type { Definition, Unit } from "./unit.ts";

const TEST_MODULE = /(?:^|\/)(?:test_[^/]*|tests?\.py)$|_tests?\.py$|\.pyi$/;

export class Guesses {
  private readonly flow: Flow;
  private readonly methods = new Map<string, readonly Definition[]>();
  private readonly attributesUsed = new Map<Unit, Map<ExpressionId, string[]>>();

  constructor(flow: Flow) {
    this.flow = flow;
  }

  /** Nothing, if the object's known values account for the attribute. */
  methodsFor(unit: Unit, { object, name }: AttributeExpression, fits: (method: Definition) => boolean): Definition[] {
    if (!this.isUnknown(unit, object, name)) return [];
    const candidates = remembered(this.methods, name, () => this.flow.program.methodsNamed(name)).filter(
      (method) => fits(method) && isInReach(unit, method),
    );
    const used = this.attributesOn(unit, object);
    const alike = candidates.filter(({ owner }) => owner && this.offersAll(owner, used));
    if (alike.length > 0) return alike;
    // With no class that has all those attributes, the object is a builtin, or of different classes in different branches.
    const isBuiltin = [SCALAR_ATTRIBUTES, MAPPING_METHODS, COLLECTION_METHODS].some((has) =>
      used.every((one) => has.has(one)),
    );
    return isBuiltin ? [] : candidates;
  }

  isUnknown(unit: Unit, object: ExpressionId, name: string): boolean {
    const { flow } = this;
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

  private offersAll(owner: Definition, names: readonly string[]): boolean {
    const { hierarchy } = this.flow;
    const isOpen = () => hierarchy.libraryBases(owner).length > 0 || hierarchy.has(owner, "__getattr__");
    const offers = (name: string) => {
      const { variables, fields } = hierarchy.members(owner, name, true);
      return variables.length + fields.length > 0;
    };
    return names.every((name) => name.startsWith("__") || hierarchy.has(owner, name) || offers(name)) || isOpen();
  }

  private attributesOn(unit: Unit, object: ExpressionId): readonly string[] {
    const byObject = remembered(this.attributesUsed, unit, () => {
      const used = new Map<ExpressionId, string[]>();
      for (const expression of unit.detail.expressions) {
        if (expression.kind === "attribute") append(used, expression.object, expression.name);
      }
      return used;
    });
    return byObject.get(object) ?? [];
  }
}

/** No file uses the classes of a test module other than itself. */
function isInReach(unit: Unit, method: Definition): boolean {
  return method.unit === unit || (sees(unit.path, method.unit.path) && !TEST_MODULE.test(method.unit.path));
}
