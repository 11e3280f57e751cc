// The values of `object.name`.
import type { Flow } from "./flow.ts";
import type { AttributeMembers } from "./hierarchy.ts";
import { attributeOfLibrary, isModelled } from "./libraries/opaque.ts";
import {
  includeModelledMember,
  includeRelated,
  includeResult,
  madeOf,
  methodOf,
  typesOf,
} from "./libraries/operands.ts";
import { PairMap, TrackedPairMap } from "./pair-map.ts";
import { COLLECTION_METHODS, MAPPING_METHODS, SCALAR_ATTRIBUTES } from "./standard-library.ts";
import type { BoundVariable, Definition } from "./unit.ts";
import {
  type AbstractValue,
  CUT_VALUE,
  isObject,
  type LibraryValue,
  type ObjectValue,
  SCALAR_VALUE,
  unknownFrom,
  type ValueCell,
} from "./values.ts";

/** Up to this many variables and fields of one attribute are followed at no cost. */
const MAX_FREE_MEMBERS = 4;

export class Attributes {
  readonly #flow: Flow;
  readonly #cells: TrackedPairMap<AbstractValue, string, ValueCell>;
  readonly #assigned = new PairMap<Definition, string, ValueCell>();

  constructor(flow: Flow) {
    this.#flow = flow;
    this.#cells = new TrackedPairMap(flow.program.lookups);
  }

  of(object: AbstractValue, name: string): ValueCell {
    return this.#cells.get(object, name, () => this.#cellFor(object, name));
  }

  /** Undefined unless the value is of a class in the repository. */
  membersOf(object: AbstractValue, name: string): AttributeMembers | undefined {
    const { hierarchy } = this.#flow;
    if (object.kind === "super") return hierarchy.membersAfter(object.definition, name);
    return isObject(object) ? hierarchy.members(object.definition, name, object.orSubclass) : undefined;
  }

  /** Whether a library class of the value has a model of this member. */
  isModelled(object: AbstractValue, name: string): boolean {
    const { method, property } = this.#flow.program.catalog.member(typesOf(this.#flow, object), name);
    return !!(method || property);
  }

  /** What code outside a class or module assigns to its attribute: `job.on_done = report`. */
  assignedElsewhere(home: Definition, name: string): ValueCell {
    return this.#assigned.get(home, name, () =>
      this.#flow.cell((out) => {
        const stores = this.#flow.program.attributeStores(home.unit, name);
        const there = this.#flow.follow(out, stores.length);
        if (!there) return;
        for (const { unit, object, value } of stores) {
          there.of(unit, object).each((target) => {
            if (this.#isAt(target, home)) out.include(there.of(unit, value));
          });
        }
      }),
    );
  }

  /** The functions given to `name = property(getter, setter, deleter)`. */
  accessorsOf({ home: { unit }, values }: BoundVariable, position: number): Definition[] {
    return values.flatMap((id) => {
      const call = unit.expression(id);
      if (call.kind !== "call" || !/property$/.test(unit.spelling(call.callee))) return [];
      const keyword = ["fget", "fset", "fdel"][position];
      const accessor = call.positional[position] ?? call.keywords?.find(([name]) => name === keyword)?.[1];
      return accessor === undefined ? [] : this.#flow.names.definitionsAt(unit, accessor);
    });
  }

  #isAt(target: AbstractValue, home: Definition): boolean {
    const { hierarchy, program } = this.#flow;
    if (target === CUT_VALUE) return true;
    if (target.kind === "module")
      return home.scope.kind === "module" && program.layout.fileOf(target.stem) === home.unit.path;
    if (target.kind === "function") return target.definition === home;
    if (!isObject(target) || home.scope.kind !== "class") return false;
    return (
      hierarchy.order(target.definition).includes(home) ||
      (target.orSubclass && hierarchy.order(home).includes(target.definition))
    );
  }

  #cellFor(object: AbstractValue, name: string): ValueCell {
    const flow = this.#flow;
    switch (object.kind) {
      case "none":
        return flow.nothing;
      case "scalar":
        // The members of an enumeration are taken for their values.
        return SCALAR_ATTRIBUTES.has(name) || name === "value" || name === "name"
          ? flow.just(SCALAR_VALUE)
          : flow.nothing;
      case "container": {
        const methods = object.type === "dict" ? MAPPING_METHODS : COLLECTION_METHODS;
        return methods.has(name) ? flow.just(flow.pool.containerMethod(object, name)) : flow.nothing;
      }
      case "module":
        return flow.ofReferents(flow.names.memberOf(object.stem, name));
      case "library":
        return this.#ofLibrary(object, name);
      case "function":
        if (/^__(?:name|qualname|doc|module)__$/.test(name)) return flow.just(SCALAR_VALUE);
        if (/^__(?:call|func|wrapped)__$/.test(name)) return flow.just(object);
        return flow.union(() => [
          this.assignedElsewhere(object.definition, name),
          ...madeOf(flow, object.definition).map((made) => this.of(made, name)),
        ]);
      case "super":
        return flow.cell((out) => this.#includeMembers(out, object, object.receiver, name));
      case "class":
      case "instance":
        return flow.cell((out) => this.#includeMembers(out, object, object, name));
      default:
        return flow.just(unknownFrom(object));
    }
  }

  #ofLibrary(object: LibraryValue, name: string): ValueCell {
    const flow = this.#flow;
    const library = object.model ? "" : object.name;
    const globals = flow.names.globalsOf(object, name);
    if (globals.length > 0) return flow.ofReferents(globals);
    if (!this.isModelled(object, name) && !isModelled(flow, library))
      return flow.just(attributeOfLibrary(flow, library));
    return flow.cell((out) => {
      if (!includeModelledMember(flow, out, object, name) && !includeRelated(flow, out, object, name))
        out.add(attributeOfLibrary(flow, library));
    });
  }

  #includeMembers(out: ValueCell, object: AbstractValue, receiver: ObjectValue, name: string): void {
    const flow = this.#flow;
    const { definition, orSubclass } = receiver;
    if (name === "__class__") {
      out.add(flow.pool.object("class", definition, orSubclass));
      return;
    }
    if (!flow.follow(out, 1)) return;
    const { inherited, variables = [], fields = [], overrides } = this.membersOf(object, name) ?? {};
    const width = variables.length + fields.length;
    const there = width <= MAX_FREE_MEMBERS ? flow : flow.follow(out, width);
    if (!there) return;
    for (const variable of variables) there.attributes.#includeVariable(out, variable, receiver);
    if (overrides?.owners.has("method")) out.add(flow.pool.overrides(overrides, receiver));
    if (overrides?.owners.has("constant")) out.add(SCALAR_VALUE);
    if (overrides) flow.results.includeOverridden(out, overrides, "getter", receiver);
    // An annotation in the class body speaks for every assignment in its methods.
    const declared =
      inherited?.annotation === undefined ? undefined : flow.types.of(inherited.home.unit, inherited.annotation);
    for (const field of fields) {
      if (declared && flow.types.isComplete(declared)) break;
      out.include(there.variable(field));
      if (!flow.declarations.settles(out, field.home.unit, field.annotation))
        out.include(there.attributes.assignedElsewhere(field.home, name));
    }
    if (inherited || fields.length > 0) return;
    if (includeModelledMember(flow, out, receiver, name)) return;
    if (flow.isRecord(definition) && includeRelated(flow, out, receiver, name)) return;
    const [library] = flow.hierarchy.lineage(definition).libraries;
    if (library !== undefined) out.add(attributeOfLibrary(flow, library));
    else if (name.startsWith("__")) out.add(SCALAR_VALUE);
    else if (variables.length === 0) out.include(this.assignedElsewhere(definition, name));
    if (variables.length === 0 && !overrides && name !== "__getattr__" && flow.hierarchy.has(definition, "__getattr__"))
      out.include(flow.results.ofMethod(receiver, "__getattr__"));
  }

  /** Reading a class-level variable binds functions, and runs properties and descriptors. */
  #includeVariable(out: ValueCell, variable: BoundVariable, receiver: ObjectValue): void {
    const { pool, results, hierarchy } = this.#flow;
    const getters = this.accessorsOf(variable, 0);
    for (const getter of getters) results.includeReturned(out, pool.function(getter, receiver));
    if (getters.length > 0) return;
    this.#flow.variable(variable).each((value) => {
      if (value.kind === "function" && !value.receiver) {
        const bound = this.#bind(value.definition, variable, receiver);
        const { accessor } = value.definition.scope;
        if (!accessor) out.add(pool.function(value.definition, bound));
        else if (accessor === "getter") results.includeReturned(out, pool.function(value.definition, bound));
      } else if (
        value.kind === "instance" &&
        receiver.kind === "instance" &&
        hierarchy.has(value.definition, "__get__")
      ) {
        out.include(results.ofMethod(value, "__get__"));
      } else {
        const getter = value.kind === "library" ? methodOf(this.#flow, value, "__get__") : undefined;
        // Through its class, a field is itself, and only a manager gives something else.
        const isRead = getter && (receiver.kind === "instance" || getter.model.holds === "owner");
        if (isRead) includeResult(this.#flow, out, { ...getter, owner: receiver });
        else out.add(value);
      }
    });
  }

  #bind(method: Definition, variable: BoundVariable, receiver: ObjectValue): ObjectValue | undefined {
    if (method.scope.receiver === "class")
      return this.#flow.pool.object("class", receiver.definition, receiver.orSubclass);
    const isStatic = method.owner
      ? !method.scope.receiver && method.name !== "<lambda>"
      : variable.annotation !== undefined;
    return receiver.kind === "instance" && !isStatic ? receiver : undefined;
  }
}
