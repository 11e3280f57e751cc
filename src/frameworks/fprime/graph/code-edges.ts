// Rewrites the edges of C++ code: a call into a stand-in becomes a call of the operation that it stands for.
import type { CodeSymbol, Edge } from "../../../languages/resolver.ts";
import type { Owner, Standalone } from "../owners.ts";
import type { Role } from "../stand-ins/stand-in.ts";
import { type Context, contextIn, STANDALONE } from "./contexts.ts";
import { isTestCode } from "./implementations.ts";
import type { Parts } from "./parts.ts";

const ASSERT_HOOK_METHODS = new Set(["reportAssert", "printAssert", "doAssert"]);

/** `edges` are all those of one piece of code, as the C++ resolver gives them. */
export function rewriteEdges(parts: Parts, edges: readonly Edge[], entered: Context | undefined): Edge[] {
  const { standIns, contexts, implementations, host } = parts;
  const objects = objectUses(parts, edges);

  function rewrite(edge: Edge): Edge[] {
    const { caller, callee } = edge;
    const context = entered ?? (caller.entryPoint === "test" || isTestCode(caller.path) ? STANDALONE : undefined);
    if ((context && leavesTaskLoop(edge)) || (!host.throughServices && entersAssertHook(edge))) return [];
    const receivers = receiversOf(edge, objects);
    if (standIns.has(callee.path)) return intoStandIn(edge, standIns.roleOf(callee), context, receivers);
    const named = receivers.filter((owner) => implementations.isMethodOf(owner, callee));
    if (named.length > 0) return named.map((owner) => within(edge, contextIn(owner, context?.entry)));
    return [context ? within(edge, context) : edge];
  }

  function intoStandIn(edge: Edge, role: Role | undefined, context: Context | undefined, receivers: Owner[]): Edge[] {
    if (role?.kind === "topologyFunction") return [{ ...edge, callee: parts.symbols.of(role.owner, role.operation) }];
    if (role?.kind === "baseConstructor") return through(edge);
    if (!role || !("standalone" in role) || role.kind === "setOutputPort") return [];
    // Wiring a port is not calling it. Whoever takes a port for any other purpose may invoke it.
    if (role.kind === "getInputPort" && edges.some((outer) => wires(parts, outer, edge))) return [];
    const owners =
      role.kind === "testerMethod" ? [role.standalone] : ownersOf(parts, role.standalone, context, receivers);
    return owners.map((owner) => ({
      ...within(edge, contextIn(owner, context?.entry)),
      callee: parts.symbols.of(owner, role.operation),
      kind: role.kind === "getInputPort" ? "reference" : edge.kind,
    }));
  }

  /** What a generated constructor calls, its caller seems to call. */
  function through(edge: Edge): Edge[] {
    const onward = host.code.edgesFrom(edge.callee).filter(({ callee }) => !standIns.has(callee.path));
    return onward.flatMap(({ callee }) => rewrite({ ...edge, callee }));
  }

  function within(edge: Edge, context: Context | undefined): Edge {
    return { ...edge, context: contexts.write(context) };
  }

  return edges.flatMap(rewrite);
}

export interface ObjectUse {
  readonly owner: Owner;
  readonly line: number;
}

/** Where code names the global object of an instance. */
export function objectUses({ implementations, owners }: Parts, edges: readonly Edge[]): ObjectUse[] {
  return edges.flatMap(({ callee, line }) => {
    const instance = implementations.instanceOf(callee);
    return instance ? [{ owner: owners.of(instance), line }] : [];
  });
}

/** The instances that could be the `x` of a call `x.f()`: those named between its start and `f`. */
export function receiversOf({ startLine, line }: Edge, objects: readonly ObjectUse[]): Owner[] {
  return [...new Set(objects.filter((use) => startLine <= use.line && use.line <= line).map(({ owner }) => owner))];
}

/** Whether `outer` is a call that connects the port which `inner` gets. */
export function wires({ standIns }: Parts, outer: Edge, inner: Edge): boolean {
  const kind = standIns.roleOf(outer.callee)?.kind;
  const connects = kind === "setOutputPort" || kind === "connectTester";
  return connects && outer.startLine <= inner.startLine && inner.endLine <= outer.endLine;
}

/** Whose generated method a call runs: the object that it names, else the one that is running, else any. */
function ownersOf(
  { owners }: Parts,
  standalone: Standalone,
  context: Context | undefined,
  receivers: Owner[],
): Owner[] {
  const { component } = standalone;
  const named = receivers.filter((owner) => owner.component === component);
  if (named.length > 0) return named;
  if (context?.owner?.component === component) return [context.owner];
  const deployed = owners.deployed(component);
  if (!context) return [...deployed, standalone];
  // A test and a deployment are different programs, though a test may have a topology of its own.
  return context.owner
    ? [...deployed]
    : [standalone, ...deployed.filter(({ instance }) => instance && isTestCode(instance.place.path))];
}

/** The framework's task calls `preamble` and `doDispatch` of every component. `start` has them for the right one. */
function leavesTaskLoop({ caller, callee, confidence }: Edge): boolean {
  return confidence !== "exact" && isInFramework(caller, "Fw/Comp/") && !isInFramework(callee, "Fw/Comp/");
}

/** Any failed assertion may log a fatal event, which would join nearly all code to the event services. */
function entersAssertHook({ caller, callee }: Edge): boolean {
  return (
    ASSERT_HOOK_METHODS.has(callee.name) && isInFramework(caller, "Fw/Types/Assert.") && callee.path !== caller.path
  );
}

function isInFramework({ path }: CodeSymbol, prefix: string): boolean {
  return path.startsWith(prefix) || path.includes(`/${prefix}`);
}
