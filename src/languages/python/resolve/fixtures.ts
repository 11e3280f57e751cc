// What pytest and unittest run on a test's behalf.
import { callAt, keywordOf } from "./calls.ts";
import type { Statics } from "./flow.ts";
import { join, parentOf } from "./layout.ts";
import { type Definition, definitionsIn } from "./unit.ts";

const SET_UP_METHOD =
  /^(?:(?:async)?(?:[sS]etUp|[tT]earDown)(?:Class|Module|TestData)?|(?:setup|teardown)(?:_(?:method|function|class|module))?)$/;

/** The fixtures that a test or fixture gets for a parameter of this name. */
export function fixturesFor(statics: Statics, user: Definition, name: string): Definition[] {
  if (user.symbol.entryPoint !== "test" && !fixtureOf(user)) return [];
  for (const place of placesVisibleTo(statics, user)) {
    const found = fixturesIn(statics, place).filter((fixture) => fixture !== user && fixtureOf(fixture)?.name === name);
    if (found.length > 0) return found;
  }
  return [];
}

/** Everything that the test runner calls because of this test or fixture. */
export function preparationsFor(statics: Statics, user: Definition): Definition[] {
  const isTest = user.symbol.entryPoint === "test";
  if (!isTest && !fixtureOf(user)) return [];
  const names = [
    ...(user.scope.parameters ?? []).map(({ name }) => name),
    ...usedFixtures(user),
    ...usedFixtures(user.owner),
  ];
  const requested = names.flatMap((name) => fixturesFor(statics, user, name));
  if (!isTest) return requested;
  const places = placesVisibleTo(statics, user);
  const automatic = places
    .flatMap((place) => fixturesIn(statics, place))
    .filter((fixture) => fixtureOf(fixture)?.autouse);
  const setUp = places.flatMap(({ variables }) =>
    [...variables.values()].filter(({ name }) => SET_UP_METHOD.test(name)),
  );
  return [...requested, ...automatic, ...setUp.flatMap(definitionsIn)];
}

/** The test's class and its bases, its module, and each `conftest.py` above it. */
function placesVisibleTo({ program, hierarchy }: Statics, { unit, owner }: Definition): Definition[] {
  const places = [...(owner ? hierarchy.order(owner) : []), unit.module];
  let directory = unit.path;
  do {
    directory = parentOf(directory);
    const path = join(directory, "conftest.py");
    if (program.sources.has(path)) places.push(...program.unitsAt([path]).map(({ module }) => module));
  } while (directory);
  return places;
}

const fixturesByPlace = new WeakMap<Definition, Definition[]>();

function fixturesIn({ names }: Statics, place: Definition): Definition[] {
  const fixtures =
    fixturesByPlace.get(place) ??
    place.scope.variables
      .flatMap(({ values }) => values.flatMap((id) => names.definitionsAt(place.unit, id)))
      .filter(fixtureOf);
  fixturesByPlace.set(place, fixtures);
  return fixtures;
}

function fixtureOf({ unit, scope, name }: Definition): { name: string; autouse: boolean } | undefined {
  for (const decorator of scope.decorators ?? []) {
    const call = callAt(unit, decorator);
    if (!/^(?:yield_)?fixture$/.test(unit.spelling(call?.callee ?? decorator))) continue;
    const renamed = call && unit.literal(keywordOf(call, "name"));
    return { name: String(renamed ?? name), autouse: !!call && keywordOf(call, "autouse") !== undefined };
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
