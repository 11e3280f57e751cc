// What a test framework runs around the body of a test: its fixture's constructor, set-up, tear-down and destructor.
import type { CppType } from "../types/type.ts";
import { construct } from "./construction.ts";
import type { Frame } from "./frame.ts";
import type { CodeSite } from "./observer.ts";
import { destroy } from "./parts.ts";
import { reach } from "./reach.ts";

const FIXTURE_HOOKS = ["SetUp", "TearDown", "SetUpTestSuite", "TearDownTestSuite", "SetUpTestCase", "TearDownTestCase"];

export function useFixture(frame: Frame, fixture: CppType, site: CodeSite): void {
  if (!isSharedFixture(frame, fixture)) runFixture(frame, fixture, site);
  else for (const variant of fixture.variants) frame.observer.edge?.(variant, "use", "exact", site);
}

/** A class that is made for GoogleTest holds these edges itself, once for all the tests that use it. */
export function isSharedFixture({ program }: Frame, type: CppType): boolean {
  return program.hierarchy.ancestorsOf(type).some(({ name }) => name === "Test" || name === "TestWithParam");
}

export function runFixture(frame: Frame, fixture: CppType, site: CodeSite): void {
  const hooks = FIXTURE_HOOKS.flatMap((name) => frame.program.members.named(fixture, name));
  construct(frame, fixture, [], "implicit", site);
  for (const { entity } of hooks) reach(frame, [entity], "implicit", site);
  destroy(frame, fixture, site);
}
