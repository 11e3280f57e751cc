// The repository's functions that the standard library calls on its user's behalf.
import { lastName } from "../spelling.ts";
import type { Entity } from "./catalog.ts";
import type { Frame } from "./frame.ts";
import { elementOf, isKeyed, isMap, isOwningPointer, ownedBy } from "./library.ts";
import type { Site } from "./observer.ts";
import { classType, isObject, type Type, UNKNOWN } from "./types.ts";

const ORDERING =
  /^((stable_|partial_)?sort|(min|max)(_element)?|(lower|upper)_bound|binary_search|(make|push|pop)_heap)$/;
const COMPARING = /^(find|count|remove|unique|equal|(EXPECT|ASSERT)_EQ)$/;

export function callLibraryFunction(
  frame: Frame,
  name: string,
  explicit: readonly Type[],
  args: readonly Type[],
  site: Site,
): void {
  const { effects } = frame;
  const [first = UNKNOWN] = args;
  if (/^(make_unique|make_shared|make_optional)$/.test(name))
    effects.construct(explicit[0] ?? UNKNOWN, args, "construct", site);
  else if (!/^(move|forward|addressof|swap)$/.test(name))
    for (const arg of args) effects.callMethod(arg, "operator()", undefined, site);
  const operand = first.name === "iterator" ? (first.args[0] ?? UNKNOWN) : first;
  if (ORDERING.test(name) && args.length < 3) compare(frame, operand, "operator<", site);
  if (COMPARING.test(name)) compare(frame, operand, "operator==", site);
}

export function callLibraryMethod(
  frame: Frame,
  container: Type,
  name: string,
  args: readonly Type[],
  site: Site,
): void {
  const { effects } = frame;
  const [key = UNKNOWN, second = UNKNOWN] = container.args;
  const [first] = args;
  if (/^(push(_back|_front)?|insert)$/.test(name) && first && !isMap(container)) {
    const element = { ...elementOf(container), isConst: false };
    const value = args.at(-1) ?? first;
    if (isObject(value) && value.name === element.name) {
      effects.construct(
        element,
        [{ ...value, isTemporary: false, reference: value.isTemporary ? "&&" : value.reference }],
        "implicit",
        site,
      );
    } else if (value.name !== "iterator") effects.initialize(element, value, site);
  } else if (/^emplace(_back|_front)?$/.test(name) && !isMap(container)) effects.construct(key, args, "implicit", site);
  else if (name === "resize" && args.length === 1) effects.construct(key, [], "implicit", site);
  else if (/^(clear|erase|pop(_back|_front)?|reset)$/.test(name)) {
    for (const owned of ownedBy(container)) effects.destroy(owned, site, isOwningPointer(container));
  } else if (name === "lock" || name === "unlock") effects.callMethod(key, name, [], site);

  if (name === "operator[]" && isMap(container)) effects.construct(second, [], "implicit", site);
  const looksUp =
    /^(find|count|contains|insert|emplace|try_emplace|erase|at|operator\[\]|(lower|upper)_bound|push|pop)$/.test(name);
  if (!looksUp || !(isKeyed(container) || container.name === "priority_queue")) return;
  if (first && first.name !== "iterator" && first.name !== "pair") effects.convert(first, key, site, false);
  const functors = container.args.slice(isMap(container) ? 2 : 1);
  if (functors.length === 0 && container.name.startsWith("unordered")) functors.push(standardHash(frame, key));
  const hasFunctor = functors
    .map((functor) => effects.callMethod(functor, "operator()", undefined, site))
    .includes(true);
  if (container.name.startsWith("unordered")) compare(frame, key, "operator==", site);
  else if (!hasFunctor) compare(frame, key, "operator<", site);
}

function compare({ program, effects, scope }: Frame, operand: Type, operator: string, site: Site): void {
  if (!isObject(operand)) return;
  const types = [operand, operand];
  const candidates = [...program.names.members(operand, operator), ...program.names.associated(operator, types, scope)];
  effects.reach(
    program.overloads.viable(candidates, { types, isOperator: true }).map(({ entity }) => entity),
    "implicit",
    site,
  );
}

/** The repository's specialization of `std::hash` for a key, if it has one. */
function standardHash({ program, entity }: Frame, key: Type): Type {
  const isForKey = ({ symbol, declaration }: Entity) =>
    symbol.qualifiedName === "std::hash" &&
    lastName(program.names.spelling(declaration.specializes ?? "").parts[0]?.args?.[0] ?? "") === key.name;
  return classType(program.catalog.visible("hash", entity.file).filter(isForKey));
}
