// What pytest and unittest run on a test's behalf.
import { callAt, keywordOf } from "./calls.ts";
import type { Statics } from "./flow.ts";
import { SUMMARY } from "./keys.ts";
import { join, parentOf } from "./layout.ts";
import type { Names } from "./names.ts";
import { type Definition, definitionsIn } from "./unit.ts";

const SET_UP_METHOD =
  /^(?:(?:async)?(?:[sS]etUp|[tT]earDown)(?:Class|Module|TestData)?|(?:setup|teardown)(?:_(?:method|function|class|module))?)$/;

interface FixtureSummary {
  readonly id: string;
  /** By which a test asks for it. Absent on a set-up method. */
  readonly name?: string;
  /** Whether it runs for every test. */
  readonly isAutomatic: boolean;
}

/** The fixtures and set-up methods that a module or a class defines or imports. */
export function fixturesOffered(names: Names, place: Definition): FixtureSummary[] {
  const { unit, own, scope } = place;
  // Only tests ask for fixtures, so there is no need to follow the imports of other modules.
  const mayImport =
    scope.kind === "module" &&
    (unit.realm === "auxiliary" || unit.symbols.some(({ entryPoint }) => entryPoint === "test"));
  return [...own.variables.values()].flatMap((variable) => {
    const defined = definitionsIn(variable);
    if (SET_UP_METHOD.test(variable.name)) return defined.map(({ id }) => ({ id, isAutomatic: true }));
    const imports = variable.values.filter(
      (id) => mayImport && /^(?:import|attribute)$/.test(unit.expression(id).kind),
    );
    return [...defined, ...imports.flatMap((id) => names.definitionsAt(unit, id))].flatMap(
      (one) => asFixture(one) ?? [],
    );
  });
}

/** The fixtures that a test or fixture gets for a parameter of this name. */
export function fixturesFor(statics: Statics, user: Definition, name: string): Definition[] {
  if (user.symbol.entryPoint !== "test" && !asFixture(user)) return [];
  for (const offered of fixturesVisibleTo(statics, user)) {
    const ids = offered.filter((fixture) => fixture.name === name && fixture.id !== user.id).map(({ id }) => id);
    if (ids.length > 0) return statics.program.definitionsWithIds(ids);
  }
  return [];
}

/** Everything that the test runner calls because of this test or fixture. */
export function preparationsFor(statics: Statics, user: Definition): Definition[] {
  const isTest = user.symbol.entryPoint === "test";
  if (!isTest && !asFixture(user)) return [];
  const names = [
    ...(user.scope.parameters ?? []).map(({ name }) => name),
    ...usedFixtures(user),
    ...usedFixtures(user.owner),
  ];
  const requested = names.flatMap((name) => fixturesFor(statics, user, name));
  if (!isTest) return requested;
  const automatic = fixturesVisibleTo(statics, user).flatMap((offered) =>
    offered.flatMap(({ id, isAutomatic }) => (isAutomatic ? id : [])),
  );
  return [...requested, ...statics.program.definitionsWithIds(automatic)];
}

/** Those of the test's class and its bases, of its module, and of each `conftest.py` above it. */
function fixturesVisibleTo({ program, hierarchy }: Statics, { unit, owner }: Definition): FixtureSummary[][] {
  const places = [...(owner ? hierarchy.order(owner) : []), unit.module];
  let directory = unit.path;
  do {
    directory = parentOf(directory);
    const shared = program.moduleAt(join(directory, "conftest"));
    if (shared) places.push(shared.module);
  } while (directory);
  return places.map(({ id }) => (program.sources.summaries(SUMMARY.fixtures(id))[0]?.value ?? []) as FixtureSummary[]);
}

function asFixture(definition: Definition): FixtureSummary | undefined {
  const { unit, scope, name } = definition;
  for (const decorator of scope.decorators ?? []) {
    const call = callAt(unit, decorator);
    if (!/^(?:yield_)?fixture$/.test(unit.spelling(call?.callee ?? decorator))) continue;
    const renamed = call && unit.literal(keywordOf(call, "name"));
    const autouse = call && keywordOf(call, "autouse");
    const isAutomatic = autouse !== undefined && unit.literal(autouse) !== 0;
    return { id: definition.id, name: String(renamed ?? name), isAutomatic };
  }
  return undefined;
}

function usedFixtures(user: Definition | undefined): string[] {
  if (!user) return [];
  const { unit, scope } = user;
  return (scope.decorators ?? []).flatMap((decorator) => {
    const call = callAt(unit, decorator);
    return call && unit.spelling(call.callee) === "usefixtures"
      ? call.positional.map((id) => String(unit.literal(id)))
      : [];
  });
}
