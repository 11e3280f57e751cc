// The values of `object.name`.
import type { Flow } from "./flow.ts";
import type { Members } from "./hierarchy.ts";
import { baseOf, stemOf } from "./layout.ts";
import { attributeOfLibrary } from "./library.ts";
import { Memo } from "./memo.ts";
import { COLLECTION_METHODS, MAPPING_METHODS, SCALAR_ATTRIBUTES } from "./standard-library.ts";
import type { Binding, Definition, Unit } from "./unit.ts";
import { isObject, type ObjectValue, SCALAR_VALUE, UNKNOWN_VALUE, type Value, type Values } from "./values.ts";

/** A name in more files than this is looked for only in those that also name its class or module. */
const MAX_WRITER_FILES = 24;

export class Attributes {
  readonly #flow: Flow;
  readonly #cells = new Memo<Value, string, Values>();
  readonly #assigned = new Memo<Definition, string, Values>();

  constructor(flow: Flow) {
    this.#flow = flow;
  }

  of(object: Value, name: string): Values {
    return this.#cells.get(object, name, () => this.#cellFor(object, name));
  }

  /** Undefined unless the value is of a class in the repository. */
  membersOf(object: Value, name: string): Members | undefined {
    const { hierarchy } = this.#flow;
    if (object.kind === "super") return hierarchy.membersAfter(object.definition, name);
    return isObject(object) ? hierarchy.members(object.definition, name, object.orSubclass) : undefined;
  }

  /** What code outside a class or module assigns to its attribute: `job.on_done = report`. */
  assignedElsewhere(home: Definition, name: string): Values {
    return this.#assigned.get(home, name, () =>
      this.#flow.cell((out) => {
        for (const unit of this.unitsNear(home, name)) {
          for (const { object, value } of unit.storesTo(name)) {
            this.#flow.of(unit, object).each((target) => {
              if (this.#isAt(target, home)) out.include(this.#flow.of(unit, value));
            });
          }
        }
      }),
    );
  }

  /** The files in which code could change a member of `home`. */
  unitsNear(home: Definition, name: string): Unit[] {
    const { program } = this.#flow;
    const paths = program.mentioning(home.unit, name);
    if (paths.length <= MAX_WRITER_FILES) return program.unitsAt(paths);
    const homeName = home.name || baseOf(stemOf(home.unit.path));
    const near = program.mentioning(home.unit, name, homeName);
    return program.unitsAt(new Set([home.unit.path, ...(near.length <= MAX_WRITER_FILES ? near : [])]));
  }

  /** The functions given to `name = property(getter, setter, deleter)`. */
  accessorsOf({ home: { unit }, values }: Binding, position: number): Definition[] {
    return values.flatMap((id) => {
      const call = unit.expression(id);
      if (call.kind !== "call" || !/property$/.test(unit.spelling(call.callee))) return [];
      const keyword = ["fget", "fset", "fdel"][position];
      const accessor = call.positional[position] ?? call.keywords?.find(([name]) => name === keyword)?.[1];
      return accessor === undefined ? [] : this.#flow.names.definitionsAt(unit, accessor);
    });
  }

  #isAt(target: Value, home: Definition): boolean {
    const { hierarchy, program } = this.#flow;
    if (target.kind === "module")
      return home.scope.kind === "module" && program.layout.fileOf(target.stem) === home.unit.path;
    if (target.kind === "function") return target.definition === home;
    if (!isObject(target) || home.scope.kind !== "class") return false;
    return (
      hierarchy.order(target.definition).includes(home) ||
      (target.orSubclass && hierarchy.order(home).includes(target.definition))
    );
  }

  #cellFor(object: Value, name: string): Values {
    const flow = this.#flow;
    switch (object.kind) {
      case "none":
        return flow.nothing;
      case "scalar":
        return SCALAR_ATTRIBUTES.has(name) ? flow.just(SCALAR_VALUE) : flow.nothing;
      case "container": {
        const methods = object.type === "dict" ? MAPPING_METHODS : COLLECTION_METHODS;
        return methods.has(name) ? flow.just(flow.pool.containerMethod(object, name)) : flow.nothing;
      }
      case "module":
        return flow.ofReferents(flow.names.memberOf(object.stem, name));
      case "library":
        return flow.just(attributeOfLibrary(flow.pool, object.name));
      case "function":
        if (/^__(?:name|qualname|doc|module)__$/.test(name)) return flow.just(SCALAR_VALUE);
        return /^__(?:call|func|wrapped)__$/.test(name)
          ? flow.just(object)
          : this.assignedElsewhere(object.definition, name);
      case "super":
        return flow.cell((out) => this.#includeMembers(out, object, object.receiver, name));
      case "class":
      case "instance":
        return flow.cell((out) => this.#includeMembers(out, object, object, name));
      default:
        return flow.just(UNKNOWN_VALUE);
    }
  }

  #includeMembers(out: Values, object: Value, receiver: ObjectValue, name: string): void {
    const flow = this.#flow;
    const { definition, orSubclass } = receiver;
    if (name === "__class__") {
      out.add(flow.pool.object("class", definition, orSubclass));
      return;
    }
    const { inherited, variables = [], fields = [] } = this.membersOf(object, name) ?? {};
    for (const binding of variables) this.#includeVariable(out, binding, receiver);
    // An annotation in the class body speaks for every assignment in its methods.
    const declared =
      inherited?.annotation === undefined ? undefined : flow.types.of(inherited.home.unit, inherited.annotation);
    for (const field of fields) {
      if (declared && flow.types.isComplete(declared)) break;
      out.include(flow.variable(field));
      if (!flow.declarations.settles(out, field.home.unit, field.annotation))
        out.include(this.assignedElsewhere(field.home, name));
    }
    if (inherited || fields.length > 0) return;
    const [library] = flow.hierarchy.libraryBases(definition);
    if (library !== undefined) out.add(attributeOfLibrary(flow.pool, library));
    else if (name.startsWith("__")) out.add(SCALAR_VALUE);
    else if (variables.length === 0) out.include(this.assignedElsewhere(definition, name));
    if (variables.length === 0 && name !== "__getattr__" && flow.hierarchy.has(definition, "__getattr__"))
      out.include(flow.results.ofMethod(receiver, "__getattr__"));
  }

  /** Reading a class-level variable binds functions, and runs properties and descriptors. */
  #includeVariable(out: Values, binding: Binding, receiver: ObjectValue): void {
    const { pool, results, hierarchy } = this.#flow;
    const getters = this.accessorsOf(binding, 0);
    for (const getter of getters) results.includeReturned(out, pool.function(getter, receiver));
    if (getters.length > 0) return;
    this.#flow.variable(binding).each((value) => {
      if (value.kind === "function" && !value.receiver) {
        const bound = this.#bind(value.definition, binding, receiver);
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
        out.add(value);
      }
    });
  }

  #bind(method: Definition, binding: Binding, receiver: ObjectValue): ObjectValue | undefined {
    if (method.scope.receiver === "class")
      return this.#flow.pool.object("class", receiver.definition, receiver.orSubclass);
    const isStatic = method.owner
      ? !method.scope.receiver && method.name !== "<lambda>"
      : binding.annotation !== undefined;
    return receiver.kind === "instance" && !isStatic ? receiver : undefined;
  }
}
