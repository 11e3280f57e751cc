// What a test framework runs around the body of a test: its fixture's constructor, set-up, tear-down and destructor.
import type { Frame } from "./frame.ts";
import type { Site } from "./observer.ts";
import type { Type } from "./types.ts";

export const FIXTURE_HOOKS = [
  "SetUp",
  "TearDown",
  "SetUpTestSuite",
  "TearDownTestSuite",
  "SetUpTestCase",
  "TearDownTestCase",
];

export function useFixture(frame: Frame, fixture: Type, site: Site): void {
  if (!isSharedFixture(frame, fixture)) runFixture(frame, fixture, site);
  else for (const variant of fixture.variants) frame.observer.edge?.(variant, "use", "exact", site);
}

/** A class that is made for GoogleTest holds these edges itself, once for all the tests that use it. */
export function isSharedFixture({ program }: Frame, type: Type): boolean {
  return program.hierarchy.ancestorsOf(type).some(({ name }) => name === "Test" || name === "TestWithParam");
}

export function runFixture({ effects, program }: Frame, fixture: Type, site: Site): void {
  effects.construct(fixture, [], "implicit", site);
  const hooks = FIXTURE_HOOKS.flatMap((name) => program.names.members(fixture, name));
  for (const { entity } of hooks) effects.reach([entity], "implicit", site);
  effects.destroy(fixture, site);
}
