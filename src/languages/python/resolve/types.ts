// What an annotation says about a value.

import type { Lookups } from "../../lookups.ts";
import type { ExpressionId } from "../detail.ts";
import type { ClassHierarchy } from "./hierarchy.ts";
import type { Denotation, Names } from "./names.ts";
import { TrackedPairMap } from "./pair-map.ts";
import { SCALAR_TYPES, words } from "./standard-library.ts";
import type { Definition, Unit } from "./unit.ts";
import type { Container } from "./values.ts";

/** The alternatives of a union. */
export type DeclaredType = readonly TypeOption[];

export type TypeOption =
  | { readonly kind: "any" | "none" | "scalar" }
  /** No annotation says this: it marks where a value that was cut off can lie. */
  | { readonly kind: "cut" }
  | { readonly kind: "class" | "instance"; readonly definition: Definition }
  /** `held` is the first argument of a generic class: `Note` in `QuerySet[Note]`. */
  | { readonly kind: "library"; readonly name: string; readonly held?: DeclaredType }
  | { readonly kind: "callable"; readonly returns: DeclaredType }
  | { readonly kind: "variable"; readonly name: string; readonly bound: DeclaredType }
  | ContainerType;

export interface ContainerType {
  readonly kind: "container";
  readonly type: Container["type"];
  readonly items: DeclaredType;
  readonly keys?: DeclaredType;
  readonly positions?: readonly DeclaredType[];
}

const ANY: DeclaredType = [{ kind: "any" }];
/** Aliases of aliases can unfold exponentially. What lies beyond is `Any`, so its values are followed instead. */
const MAX_PARTS = 128;

const GENERIC_MODULE =
  /^(?:builtins|typing|typing_extensions|collections|collections\.abc|contextlib|queue|asyncio|weakref|dataclasses)\./;
const WRAPPERS = words("Annotated Final ClassVar Required NotRequired ReadOnly InitVar Awaitable Future Task");
const MAPPINGS = words(`dict Dict Mapping MutableMapping OrderedDict defaultdict DefaultDict ChainMap
  WeakKeyDictionary WeakValueDictionary`);
const COLLECTIONS = words(`list List set Set frozenset FrozenSet deque Deque Sequence MutableSequence AbstractSet
  MutableSet Collection Reversible Iterable Iterator Generator AsyncIterable AsyncIterator AsyncGenerator KeysView
  ValuesView ContextManager AsyncContextManager AbstractContextManager AbstractAsyncContextManager Queue WeakSet`);

export class Types {
  readonly #names: Names;
  readonly #hierarchy: ClassHierarchy;
  readonly #known: TrackedPairMap<Unit, ExpressionId, DeclaredType>;
  /** How many more parts of the annotation in hand will be read. */
  #partsLeft = 0;

  constructor(names: Names, hierarchy: ClassHierarchy, lookups: Lookups) {
    this.#known = new TrackedPairMap(lookups);
    this.#names = names;
    this.#hierarchy = hierarchy;
  }

  of(unit: Unit, annotation: ExpressionId): DeclaredType {
    return this.#known.get(unit, annotation, () => {
      this.#partsLeft = MAX_PARTS;
      return this.#read(unit, annotation, []);
    });
  }

  /** The classes of ours whose instances an annotation allows, also within containers. */
  classesIn(unit: Unit, annotation: ExpressionId): Definition[] {
    const classesOf = (option: TypeOption): Definition[] =>
      option.kind === "container"
        ? option.items.flatMap(classesOf)
        : option.kind === "instance"
          ? [option.definition]
          : [];
    return this.of(unit, annotation).flatMap(classesOf);
  }

  /** Whether the type names every class that the value can have, so that there is no need to follow the value. */
  isComplete(type: DeclaredType): boolean {
    return type.every((option) => {
      if (option.kind === "container") return this.isComplete([...option.items, ...(option.keys ?? [])]);
      if (option.kind === "instance") return !this.#hierarchy.lineage(option.definition).isProtocol;
      return option.kind === "none" || option.kind === "scalar" || option.kind === "class";
    });
  }

  #read(unit: Unit, id: ExpressionId, inside: readonly object[]): DeclaredType {
    const denotations = this.#names.denote(unit, id);
    return denotations.length === 0 ? ANY : denotations.flatMap((one) => this.#denoted(one, [], inside));
  }

  #denoted(denotation: Denotation, parameters: readonly DeclaredType[], inside: readonly object[]): DeclaredType {
    if (denotation.kind === "library") return libraryType(denotation.name, parameters);
    if (denotation.kind === "computed") return this.#computed(denotation.unit, denotation.id, inside);
    if (denotation.kind === "module" || denotation.definition.scope.kind !== "class") return ANY;
    const { definition } = denotation;
    const isDictionary = this.#hierarchy.lineage(definition).libraries.some((base) => base.endsWith(".TypedDict"));
    return isDictionary ? libraryType("builtins.dict", []) : [{ kind: "instance", definition }];
  }

  #computed(unit: Unit, id: ExpressionId, inside: readonly object[]): DeclaredType {
    const expression = unit.expression(id);
    if (this.#partsLeft-- <= 0 || inside.includes(expression)) return ANY;
    const within = [...inside, expression];
    const read = (part: ExpressionId) => this.#read(unit, part, within);
    switch (expression.kind) {
      case "none":
        return [{ kind: "none" }];
      // The `...` of `tuple[T, ...]`.
      case "scalar":
        return [];
      case "display":
        return expression.items.flatMap(read);
      case "operation":
        return [...read(expression.left), ...read(expression.right)];
      case "item": {
        const parameters = expression.keys.map(read);
        const generics = this.#names.denote(unit, expression.object);
        return generics.length === 0 ? ANY : generics.flatMap((one) => this.#denoted(one, parameters, within));
      }
      case "call": {
        const [name, ...constraints] = expression.positional;
        const maker = unit.spelling(expression.callee);
        if (maker === "NewType") return constraints.flatMap(read);
        if (maker !== "TypeVar") return ANY;
        const bound = expression.keywords?.find(([keyword]) => keyword === "bound")?.[1];
        const bounds = (bound === undefined ? constraints : [bound]).flatMap(read);
        return [{ kind: "variable", name: String(unit.literal(name)), bound: bounds.length > 0 ? bounds : ANY }];
      }
      default:
        return ANY;
    }
  }
}

function libraryType(dotted: string, parameters: readonly DeclaredType[]): DeclaredType {
  if (!GENERIC_MODULE.test(dotted)) return [{ kind: "library", name: dotted, held: parameters[0] }];
  const name = dotted.slice(dotted.lastIndexOf(".") + 1);
  const [first = ANY, second = ANY] = parameters;
  if (SCALAR_TYPES.has(name) || /^(?:Literal|LiteralString|AnyStr|Text|TypeGuard|TypeIs)$/.test(name))
    return [{ kind: "scalar" }];
  if (WRAPPERS.has(name)) return first;
  if (MAPPINGS.has(name)) return [{ kind: "container", type: "dict", keys: first, items: second }];
  if (COLLECTIONS.has(name)) return [{ kind: "container", type: "list", items: first }];
  switch (name) {
    case "Optional":
      return [...first, { kind: "none" }];
    case "Union":
      return parameters.flat();
    case "Coroutine":
      return parameters[2] ?? ANY;
    case "NoReturn":
    case "Never":
      return [];
    case "Callable":
      return [{ kind: "callable", returns: second }];
    case "type":
    case "Type":
      return first.flatMap(classOf);
    case "tuple":
    case "Tuple": {
      const isFixed = parameters.length > 0 && second.length > 0;
      return [
        {
          kind: "container",
          type: "tuple",
          items: isFixed ? parameters.flat() : first,
          ...(isFixed && { positions: parameters }),
        },
      ];
    }
    default:
      return /^(?:Any|object|Self|Hashable|Sized)$/.test(name) ? ANY : [{ kind: "library", name: dotted }];
  }
}

function classOf(option: TypeOption): DeclaredType {
  if (option.kind === "instance") return [{ kind: "class", definition: option.definition }];
  if (option.kind === "variable")
    return [{ ...option, name: `type[${option.name}]`, bound: option.bound.flatMap(classOf) }];
  return option.kind === "library" ? [{ kind: "callable", returns: [option] }] : ANY;
}

/** Whether the type allows a value of any class at all. */
export function isAny(type: DeclaredType): boolean {
  return type.some((option) => option.kind === "any" || (option.kind === "variable" && isAny(option.bound)));
}
