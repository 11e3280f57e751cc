// Starts where generated code now calls other C++ though the model is the same: an instance's alias names another
// class, a class has another base, or an override went away.
import { cpp } from "../../../languages/cpp/index.ts";
import type { CodeSymbol, Edge } from "../../../languages/resolver.ts";
import type { ModelPlace } from "../model/definitions.ts";
import type { Owner } from "../owners.ts";
import { counterpartOf, stepsOf } from "./counterparts.ts";
import type { CandidateStart, ModelChange, ModelSide } from "./model-change.ts";

export function reboundSteps(change: ModelChange): CandidateStart[] {
  const { base, head } = change;
  return [...ownersInDelta(change)].flatMap((owner) => {
    const former = counterpartOf(owner, change);
    // A class that the model names anew is new wiring.
    if (!base || !former || former.instance?.definition?.type !== owner.instance?.definition?.type) return [];
    if (base.implementations.shapeOf(former) === head.implementations.shapeOf(owner)) return [];
    const before = callsOn(base, former);
    return [...callsOn(head, owner)].flatMap(([key, edges]) =>
      edges
        .filter(({ callee }) => {
          // All that a new function does starts on added lines anyway, and a new step is new wiring.
          const formerSelf = callee.kind === "function" && change.formerSelf(callee);
          return formerSelf && before.get(key)?.every((edge) => edge.callee !== formerSelf);
        })
        .map((edge): CandidateStart => ({ edge, causes: causesFor(change, owner), reason: "rebound" })),
    );
  });
}

/** The deployed instances whose object, or one of whose classes, lies in a file that was resolved anew. */
function ownersInDelta({ base, head, redonePaths }: ModelChange): Set<Owner> {
  const paths = redonePaths(cpp);
  const names = new Set(
    [base, head].flatMap((side) => {
      const symbols = paths.flatMap((path) => side?.host.sources(cpp).file(path)?.symbols ?? []);
      return symbols.flatMap((symbol) => {
        if (symbol.kind !== "class") return side?.implementations.instanceOf(symbol)?.component?.name ?? [];
        return side?.implementations.componentsWith(symbol).map(({ name }) => name) ?? [];
      });
    }),
  );
  return new Set(head.model.components.flatMap((each) => (names.has(each.name) ? head.owners.deployed(each) : [])));
}

/** The lines that may have given an instance another class or other methods, the likeliest first. */
function causesFor({ head, paths, isAdded, firstTouched }: ModelChange, owner: Owner): CandidateStart["causes"] {
  const { instance, component } = owner;
  const symbols = paths.flatMap((path) => head.host.sources(cpp).file(path)?.symbols ?? []);
  const touched = (each: CodeSymbol): ModelPlace[] => {
    const line = firstTouched(each.path, each.startLine, each.endLine);
    return line === undefined ? [] : [{ path: each.path, startLine: line, endLine: line }];
  };
  const typeName = instance?.definition?.type?.split("::").at(-1) ?? component?.definition.name;
  const isOwnClass = (each: CodeSymbol): boolean =>
    each.kind === "class" && head.implementations.componentsWith(each).some((other) => other === component);
  const [first = owner.operations[0]?.place as ModelPlace, ...others] = [
    ...symbols.filter((each) => each.kind === "type" && each.name === typeName && isAdded(each)),
    ...(instance?.phases.filter((phase) => phase.step === "instances" && isAdded(phase)) ?? []),
    ...symbols.filter(isOwnClass).flatMap(touched),
    ...symbols.filter(({ kind }) => kind === "type" || kind === "macro").flatMap(touched),
    ...symbols.filter(({ kind }) => kind === "file").flatMap(touched),
    ...(instance ? [instance.place] : []),
  ];
  return [first, ...others];
}

/** By the key of its step, what the generated code calls on an instance. A port that nothing feeds calls nothing. */
function callsOn(side: ModelSide, instance: Owner): Map<string, Edge[]> {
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
