// Whether a decorator enters its function somewhere, so that others can call it, or merely wraps it.
import type { ExpressionId } from "../detail.ts";
import { type Call, callAt } from "./calls.ts";
import type { Flow } from "./flow.ts";
import { isStandard } from "./standard-library.ts";
import { type Target, targetsOf } from "./targets.ts";
import type { Binding, Definition, Unit } from "./unit.ts";
import { usesIn } from "./uses.ts";

const PASSIVE_LIBRARY =
  /^(?:typing_extensions|mock|attrs?|deprecated|freezegun|tenacity|backoff|cachetools|numba|wrapt)\.|^pytest\.(?!mark\.parametrize)|\.decorators\.|(?:_required|\.atomic|\.no_grad)$/;
/** Functions that take a function only to look at it, or to copy its name to a wrapper. */
const PASSIVE_CALLEE =
  /^(?:wraps|update_wrapper|signature|getattr|hasattr|setattr|isinstance|callable|cast|is\w+function|get\w*(?:spec|hints|doc)|partial)$/;

export function isRegistering(flow: Flow, decoration: Call): boolean {
  const { unit, callee } = decoration;
  const written = callAt(unit, callee)?.callee ?? callee;
  const library = flow.names.libraryName(unit, written);
  if (library !== undefined) {
    return isStandard(library) ? /register/.test(library) : !PASSIVE_LIBRARY.test(library);
  }
  const decorators = flow.valuesOf(unit, callee).filter(({ kind }) => kind !== "callable");
  return (
    decorators.length === 0 ||
    decorators.some((decorator) => {
      if (decorator.kind === "function") return keepsArgument(decorator.definition, decorator.receiver ? 1 : 0);
      // A class that decorates makes a callable object or a descriptor, which is a wrapper.
      return decorator.kind !== "class";
    })
  );
}

/** The functions that `@name.route(…)` or `@name.register` enters in an object, in the file that makes it. */
export function registeredOn(flow: Flow, { name, home }: Binding): Definition[] {
  const { unit } = home;
  return (usesIn(unit).decorations.get(name) ?? []).flatMap(({ decorated, call }) =>
    decorated.parent === home && isRegistering(flow, call) ? decorated : [],
  );
}

/** `app.register_blueprint(views)` and `app.include_router(views)` register all that `views` holds. */
export function mountedTargets(flow: Flow, { unit, callee, positional }: Call): Target[] {
  if (!/^(?:register|include|mount|add_(?:typer|routes))/.test(unit.spelling(callee))) return [];
  const referents = positional.flatMap((id) => {
    const read = unit.expression(id);
    if (read.kind !== "attribute") return flow.names.referents(unit, id);
    const modules = flow.valuesOf(unit, read.object).filter((value) => value.kind === "module");
    return modules.flatMap(({ stem }) => flow.names.memberOf(stem, read.name));
  });
  const members = [...flow.names.bindingsBehind(referents)].flatMap((binding) => registeredOn(flow, binding));
  return targetsOf(members, "registration", "dispatch");
}

/** Whether the function stores a parameter, or passes it to something that might. */
function keepsArgument(decorator: Definition, index: number): boolean {
  const { unit, scope } = decorator;
  const name = scope.parameters?.[index]?.name;
  const isArgument = (id: ExpressionId) => standsFor(unit, id, decorator, index, name);
  return (
    unit.detail.stores.some(({ value }) => isArgument(value)) ||
    unit.detail.expressions.some((expression) => {
      if (expression.kind === "display") return expression.items.some(isArgument);
      if (expression.kind !== "call" || PASSIVE_CALLEE.test(unit.spelling(expression.callee))) return false;
      return expression.positional.some(isArgument) || !!expression.keywords?.some(([, value]) => isArgument(value));
    })
  );
}

/** A wrapper that is defined in the decorator counts too: registering it registers the function. */
function standsFor(
  unit: Unit,
  id: ExpressionId,
  decorator: Definition,
  index: number,
  name: string | undefined,
): boolean {
  const expression = unit.expression(id);
  if (expression.kind === "parameter")
    return unit.definition(expression.scope) === decorator && expression.index === index;
  if (expression.kind === "name") return expression.name === name && unit.definition(expression.scope) === decorator;
  if (expression.kind !== "definition") return false;
  const { parent, scope } = unit.definition(expression.scope);
  return parent === decorator && (expression.decorations?.length ?? 0) === (scope.decorators?.length ?? 0);
}
