// Whether a decorator enters its function somewhere, so that others can call it, or merely wraps it.
import { type Call, withoutArguments } from "./calls.ts";
import type { Flow } from "./flow.ts";
import { LOOKUP } from "./keys.ts";
import { isStandard } from "./standard-library.ts";
import { type EdgeTarget, targetsOf } from "./targets.ts";
import type { BoundVariable, Definition } from "./unit.ts";

const PASSIVE_LIBRARY =
  /^(?:typing_extensions|mock|attrs?|deprecated|freezegun|tenacity|backoff|cachetools|numba|wrapt)\.|^pytest\.(?!mark\.parametrize)|\.decorators\.|(?:_required|\.atomic|\.no_grad)$/;

export function isRegistering(flow: Flow, decoration: Call): boolean {
  const { unit, callee } = decoration;
  const written = withoutArguments(unit, callee);
  const library = flow.names.libraryName(unit, written);
  if (library !== undefined) {
    return isStandard(library) ? /register/.test(library) : !PASSIVE_LIBRARY.test(library);
  }
  const decorators = flow.valuesOf(unit, callee).filter(({ kind }) => kind !== "callable");
  return (
    decorators.length === 0 ||
    decorators.some((decorator) => {
      if (decorator.kind === "function")
        return decorator.definition.parameterUses?.kept.has(decorator.receiver ? 1 : 0);
      // A class that decorates makes a callable object or a descriptor, which is a wrapper.
      return decorator.kind !== "class";
    })
  );
}

/** The functions that `@name.route(…)` or `@name.register` enters in an object, in the file that makes it. */
export function registeredOn(flow: Flow, { name, home }: BoundVariable): Definition[] {
  const { unit } = home;
  unit.lookups.note(LOOKUP.decorations(unit.path, name));
  return (unit.uses.decorations.get(name) ?? []).flatMap(({ decorated, call }) =>
    decorated.parent === home && isRegistering(flow, call) ? decorated : [],
  );
}

/** `app.register_blueprint(views)` and `app.include_router(views)` register all that `views` holds. */
export function mountedTargets(flow: Flow, { unit, callee, positional }: Call): EdgeTarget[] {
  if (!/^(?:register|include|mount|add_(?:typer|routes))/.test(unit.spelling(callee))) return [];
  const referents = positional.flatMap((id) => {
    const read = unit.expression(id);
    if (read.kind !== "attribute") return flow.names.referents(unit, id);
    const modules = flow.valuesOf(unit, read.object).filter((value) => value.kind === "module");
    return modules.flatMap(({ stem }) => flow.names.memberOf(stem, read.name));
  });
  const members = [...flow.names.variablesBehind(referents)].flatMap((variable) => registeredOn(flow, variable));
  return targetsOf(members, "registration", "dispatch");
}
