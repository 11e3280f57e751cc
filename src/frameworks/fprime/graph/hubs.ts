// The places in the framework's own C++ from which an indirect call seems to reach nearly everything.
// Each is cut where the real target is reached another way, or cannot be in the same program.
import type { CodeSymbol, Edge } from "../../../languages/resolver.ts";
import type { Context } from "./contexts.ts";
import { testSuiteOf } from "./test-suites.ts";

const ASSERT_HOOK_METHODS = new Set(["reportAssert", "printAssert", "doAssert"]);

export function leavesHub(edge: Edge, context: Context | undefined, throughServices: boolean): boolean {
  if (edge.kind !== "call") return false;
  if (runsTaskRoutine(edge) || (!throughServices && entersAssertHook(edge))) return true;
  return context !== undefined && (leavesTaskLoop(edge) || entersOtherTestSuite(edge, context));
}

/** A task's routine may have been chosen on another line than the one that starts it. Both lead to it. */
export function routinesStartedBy(edges: readonly Edge[]): Edge[] {
  const starts = edges.filter(({ callee }) => callee.name === "start" && isTaskCode(callee));
  const routines =
    starts.length > 0 ? edges.filter(({ kind, callee }) => kind === "reference" && isRoutine(callee)) : [];
  return starts.flatMap((start) =>
    routines
      .filter(({ line }) => line < start.startLine)
      .map(({ callee }): Edge => ({ ...start, callee, kind: "reference", confidence: "dispatch" })),
  );
}

/** `Os::Task` calls every routine through one pointer. Each is reached from the function that names it instead. */
function runsTaskRoutine({ caller, callee }: Edge): boolean {
  return isRoutine(callee) && isTaskCode(caller) && !isTaskCode(callee);
}

/** The task of an active component calls `preamble` and `doDispatch` of all. `start` has them for the right one. */
function leavesTaskLoop({ caller, callee, confidence }: Edge): boolean {
  return confidence !== "exact" && isIn(caller, "Fw/Comp/") && !isIn(callee, "Fw/Comp/");
}

/** Any failed assertion may log a fatal event, which would join nearly all code to the event services. */
function entersAssertHook({ caller, callee }: Edge): boolean {
  return ASSERT_HOOK_METHODS.has(callee.name) && isIn(caller, "Fw/Types/Assert.") && callee.path !== caller.path;
}

/** STest applies rules through a virtual call, but a test program links only those of its own module. */
function entersOtherTestSuite({ caller, callee, confidence }: Edge, { testSuite }: Context): boolean {
  if (testSuite === undefined || confidence === "exact" || !isIn(caller, "STest/")) return false;
  const other = testSuiteOf(callee.path);
  return other !== undefined && !other.startsWith(testSuite) && !testSuite.startsWith(other);
}

function isRoutine({ overload }: CodeSymbol): boolean {
  return overload === "(void*)";
}

function isTaskCode({ path }: CodeSymbol): boolean {
  return /(^|\/)Os\/(\w+\/)?\w*Task\w*\.\w+$/.test(path);
}

/** The framework may be anywhere in a project's tree. */
function isIn({ path }: CodeSymbol, prefix: string): boolean {
  return path.startsWith(prefix) || path.includes(`/${prefix}`);
}
