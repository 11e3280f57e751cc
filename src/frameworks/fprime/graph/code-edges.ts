// Rewrites the edges of C++ code: a call into a stub becomes a call of the operation that it stands for.

import type { Edge } from "../../../languages/resolver.ts";
import { encloses } from "../../../languages/spans.ts";
import type { Owner, Standalone } from "../owners.ts";
import type { StubRole } from "../stubs/stub.ts";
import { type Context, contextIn, contextOfTest } from "./contexts.ts";
import { leavesHub, routinesStartedBy } from "./hubs.ts";
import type { ModelParts } from "./parts.ts";
import { isInTestSuite } from "./test-suites.ts";

/** `edges` are all those of one piece of code, as the C++ resolver gives them. */
export function rewriteEdges(parts: ModelParts, edges: readonly Edge[], entered: Context | undefined): Edge[] {
  const { stubs, contexts, implementations, deployments, host } = parts;
  const objects = objectUses(parts, edges);
  const context = entered ?? (edges[0] && contextOfTest(edges[0].caller));

  function rewrite(edge: Edge): Edge[] {
    const { callee } = edge;
    if (leavesHub(edge, context, host.throughServices)) return [];
    const receivers = receiversOf(edge, objects);
    if (stubs.has(callee.path)) return intoStub(edge, stubs.roleOf(callee), receivers);
    const named = receivers.filter((owner) => implementations.isMethodOf(owner, callee));
    if (named.length > 0) return named.map((owner) => within(edge, contextIn(owner, context?.entry)));
    // A call by name shows that the callee is linked. An override in the folder of a deployment is only in that.
    const deployed = edge.confidence === "exact" ? undefined : deployments.ofFile(callee.path);
    const confined = deployed ? { ...edge, deployments: deployed } : edge;
    return [context ? within(confined, context) : confined];
  }

  function intoStub(edge: Edge, role: StubRole | undefined, receivers: Owner[]): Edge[] {
    if (role?.kind === "topologyFunction") return [{ ...edge, callee: parts.symbols.of(role.owner, role.operation) }];
    if (role?.kind === "baseConstructor" || role?.kind === "serializer") return through(edge);
    if (!role || !("standalone" in role) || role.kind === "setOutputPort") return [];
    // Wiring a port is not calling it. Whoever takes a port for any other purpose may invoke it.
    if (role.kind === "getInputPort" && edges.some((outer) => wires(parts, outer, edge))) return [];
    const owners =
      role.kind === "testerMethod" ? [role.standalone] : ownersOf(parts, role.standalone, context, receivers);
    return owners.map((owner) => ({
      ...within(edge, contextIn(owner, context?.entry)),
      callee: parts.symbols.of(owner, role.operation),
      context: undefined,
      deployments: owner.instance && !receivers.includes(owner) ? deployments.ofInstance(owner.instance) : undefined,
      kind: role.kind === "getInputPort" ? "reference" : edge.kind,
    }));
  }

  /** What a generated constructor or serializer calls, its caller seems to call. */
  function through(edge: Edge): Edge[] {
    return host.code.edgesFrom(edge.callee).flatMap(({ callee, confidence, context }) => {
      const role = stubs.roleOf(callee);
      if (stubs.has(callee.path) && !(role?.kind === "serializer" && role.isShared && confidence === "exact"))
        return [];
      const isSure = confidence === "exact" || edge.confidence === "guess";
      return rewrite({ ...edge, callee, context, confidence: isSure ? edge.confidence : confidence });
    });
  }

  function within(edge: Edge, context: Context | undefined): Edge {
    return { ...edge, frameworkContext: contexts.write(context) };
  }

  return [...edges, ...routinesStartedBy(edges)].flatMap(rewrite);
}

export interface ObjectUse {
  readonly owner: Owner;
  readonly line: number;
}

/** Where code names the global object of an instance. */
export function objectUses({ implementations, owners }: ModelParts, edges: readonly Edge[]): ObjectUse[] {
  return edges.flatMap(({ callee, line }) => {
    const instance = implementations.instanceOf(callee);
    return instance ? [{ owner: owners.of(instance), line }] : [];
  });
}

/** The instances that could be the `x` of a call `x.f()`: those named between its start and `f`. */
export function receiversOf({ startLine, line }: Edge, objects: readonly ObjectUse[]): Owner[] {
  if (objects.length === 0) return [];
  return [...new Set(objects.filter((use) => startLine <= use.line && use.line <= line).map(({ owner }) => owner))];
}

/** Whether `outer` is a call that connects the port which `inner` gets. */
export function wires({ stubs }: ModelParts, outer: Edge, inner: Edge): boolean {
  const kind = stubs.roleOf(outer.callee)?.kind;
  const connects = kind === "setOutputPort" || kind === "connectTester";
  return connects && encloses(outer, inner);
}

/** Whose generated method a call runs: the object that it names, else the one that is running, else any. */
function ownersOf(
  { owners }: ModelParts,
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
    : [standalone, ...deployed.filter(({ instance }) => instance && isInTestSuite(instance.place.path))];
}
