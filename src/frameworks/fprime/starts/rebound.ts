// Starts where generated code now calls other C++ though the model is the same: an instance's alias names another
// class, a class has another base, or an override went away.
import { cpp } from "../../../languages/cpp/index.ts";
import type { Edge } from "../../../languages/resolver.ts";
import type { Component } from "../model/components.ts";
import type { Place } from "../model/definitions.ts";
import type { Owner } from "../owners.ts";
import { counterpartOf, stepsOf } from "./counterparts.ts";
import type { ModelChange, Novelty, Side } from "./novelty.ts";

export function reboundSteps(change: ModelChange): Novelty[] {
  const { base, head } = change;
  return [...suspectsOf(change)].flatMap(([owner, causes]) => {
    const former = counterpartOf(owner, change);
    if (!base || !former || base.implementations.shapeOf(former) === head.implementations.shapeOf(owner)) return [];
    const before = callsOn(base, former);
    return [...callsOn(head, owner)].flatMap(([key, edges]) =>
      edges
        .filter(({ callee }) => {
          // All that a new function does starts on added lines anyway, and a new step is new wiring.
          const formerSelf = callee.kind === "function" && change.formerSelf(callee);
          return formerSelf && before.get(key)?.every((edge) => edge.callee !== formerSelf);
        })
        .map((edge): Novelty => ({ edge, causes, reason: "rebound" })),
    );
  });
}

/** The deployed instances whose class the change touches, or may choose anew. */
function suspectsOf({ head, paths, isAdded, firstTouched }: ModelChange): Map<Owner, Novelty["causes"]> {
  const symbols = paths.flatMap((path) => head.host.sources(cpp).file(path)?.symbols ?? []);
  const aliases = symbols.filter((symbol) => symbol.kind === "type" && isAdded(symbol));
  const classes = symbols.flatMap((symbol) => {
    const line = symbol.kind === "class" ? firstTouched(symbol.path, symbol.startLine, symbol.endLine) : undefined;
    if (line === undefined) return [];
    const place = { path: symbol.path, startLine: line, endLine: line };
    return { place, components: head.implementations.componentsOf(symbol) };
  });

  const causesFor = (component: Component, { instance }: Owner): Place[] => {
    const typeName = instance?.definition?.type?.split("::").at(-1) ?? component.definition.name;
    return [
      ...aliases.filter(({ name }) => name === typeName),
      ...(instance?.phases.filter((phase) => phase.step === "instances" && isAdded(phase)) ?? []),
      ...classes.filter(({ components }) => components.includes(component)).map(({ place }) => place),
    ];
  };
  const suspects = new Map<Owner, Novelty["causes"]>();
  for (const component of head.model.components) {
    for (const owner of head.owners.deployed(component)) {
      const [first, ...others] = causesFor(component, owner);
      if (first) suspects.set(owner, [first, ...others]);
    }
  }
  return suspects;
}

/** By the key of its step, what the generated code calls on an instance. A port that nothing feeds calls nothing. */
function callsOn(side: Side, instance: Owner): Map<string, Edge[]> {
  const edges = side.edges();
  const calls = new Map<string, Edge[]>();
  for (const owner of [instance, ...side.owners.topologies.values()]) {
    for (const { operation, step, key } of stepsOf(owner)) {
      const isOwn =
        owner === instance ? !operation.port || edges.isFed(owner, operation) : step.on === instance.instance;
      if (isOwn && step.target.kind !== "phaseCode") calls.set(key, edges.edgesOfStep({ owner, operation }, step));
    }
  }
  return calls;
}
