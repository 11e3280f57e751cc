// What a change wires or registers: the difference between the expanded models of base and head.
import { cpp } from "../../../languages/cpp/index.ts";
import type { ChangedLines, FrameworkStart } from "../../framework.ts";
import { causesOf, type ModelPlace } from "../model/definitions.ts";
import type { Owner, Standalone } from "../owners.ts";
import { counterpartOf, keyOfConnection, stepsOf } from "./counterparts.ts";
import type { CandidateStart, ModelChange, ModelSide } from "./model-change.ts";
import { unguardedPhaseCalls } from "./phase-guards.ts";
import { reboundSteps } from "./rebound.ts";

export function startsSince(head: ModelSide, base: ModelSide | undefined, lines: ChangedLines): FrameworkStart[] {
  const change: ModelChange = { ...lines, head, base, isAdded: (place) => !!firstAddedAmong([place], lines) };
  const candidates = [
    ...(head.model === base?.model ? [] : ofModel(change)),
    ...lines.paths.flatMap((path) => handWrittenIn(change, path)),
    ...reboundSteps(change),
  ];
  // A model that only one side can see in full differs from the other everywhere, through no fault of the change.
  const areComparable = !base || base.host.absentSubmodules.join() === head.host.absentSubmodules.join();
  return candidates.flatMap(({ edge, causes, reason, isRewritten }): FrameworkStart[] => {
    // What a deletion made new has no added line, and is anchored on its first cause.
    const anchor =
      firstAddedAmong(causes, lines) ?? (areComparable && { path: causes[0].path, line: causes[0].startLine });
    const byKind = edge.kind === "registration" ? "new-registration" : "new-wiring";
    return anchor ? [{ reason: reason ?? byKind, edge, anchor, isRewritten }] : [];
  });
}

function firstAddedAmong(places: readonly ModelPlace[], lines: ChangedLines): FrameworkStart["anchor"] | undefined {
  for (const { path, startLine, endLine } of places) {
    const line = lines.firstAdded(path, startLine, endLine);
    if (line !== undefined) return { path, line };
  }
  return undefined;
}

function ofModel(change: ModelChange): CandidateStart[] {
  const { topologies, standalones } = change.head.owners;
  const changed = new Set(change.paths);
  return [
    ...[...topologies.values()].flatMap((owner) => [...newConnections(change, owner), ...newLifeCycles(change, owner)]),
    ...standalones
      .filter((owner) => placesOf(owner).some(({ path }) => changed.has(path)))
      .flatMap((owner) => newMembers(change, owner)),
    ...change.head
      .wiring()
      .broken.all.filter(change.isAdded)
      .map((edge): CandidateStart => ({ edge, causes: [edge] })),
    ...unguardedPhaseCalls(change),
  ];
}

function newConnections(change: ModelChange, owner: Owner): CandidateStart[] {
  const { topology } = owner;
  const former = counterpartOf(owner, change);
  const before = new Set(former?.topology?.connections.map((connection) => keyOfConnection(former, connection)));
  // An import makes a connection new only in the deployments that hold the importer.
  const deployments = topology && change.head.deployments.ofTopologies([topology]);
  return (topology?.connections ?? []).flatMap((connection) => {
    const { place, from, to, isHidden } = connection;
    const isRewritten = before.has(keyOfConnection(owner, connection));
    // Naming one more instance of an absent topology shows more of it, but does not change it.
    if ((isRewritten || isHidden) && !change.isAdded(place)) return [];
    const memberships = [from, to].flatMap(({ instance }) => topology?.instances.get(instance) ?? []);
    const causes = [place, ...connection.causes, ...memberships, to.instance.place, from.instance.place] as const;
    return change.head
      .wiring()
      .edgesOf(connection)
      .map((edge) => ({ edge: { ...edge, deployments }, causes, isRewritten }));
  });
}

/** A new instance is constructed, initialized and started, though no line says so. */
function newLifeCycles(change: ModelChange, owner: Owner): CandidateStart[] {
  const before = new Set(stepsOf(counterpartOf(owner, change)).map(({ key }) => key));
  return stepsOf(owner).flatMap(({ operation, step, key }) => {
    if (!step.on || before.has(key)) return [];
    const memberships = owner.topology?.instances.get(step.on) ?? [];
    const causes = [step.place ?? operation.place, ...memberships, step.on.place] as const;
    return change.head
      .edges()
      .edgesOfStep({ owner, operation }, step)
      .map((edge) => ({ edge, causes }));
  });
}

/**
 * The members that an `include` brought, the steps whose added line is not within their symbol, and what a wired port
 * runs now that it is guarded, say, or has one more container to receive.
 */
function newMembers(change: ModelChange, standalone: Standalone): CandidateStart[] {
  const { head, isAdded } = change;
  const { component } = standalone;
  const former = counterpartOf(standalone, change);
  const before = new Set(stepsOf(former).map(({ key }) => key));
  const oldPorts = new Set(former?.component?.ports.filter(({ inferred }) => !inferred).map(({ name }) => name));
  const deployed = head.owners.deployed(component);
  return stepsOf(standalone).flatMap(({ operation, step, key }) => {
    const isRewritten = before.has(key);
    const isOpened = step.opens && (!isRewritten || (step.place && isAdded(step.place)));
    const widensPort = !isRewritten && step.target.kind === "method" && operation.port && oldPorts.has(operation.name);
    if (!isOpened && !widensPort) return [];
    const owners = isOpened
      ? [...deployed, standalone]
      : deployed.filter((each) => head.edges().isFed(each, operation));
    const ofMember = operation.member ? causesOf(operation.member) : [];
    const causes = [step.place ?? operation.place, ...ofMember, component.definition] as const;
    return owners
      .flatMap((owner) => head.edges().edgesOfStep({ owner, operation }, step))
      .map((edge) => ({ edge, causes, isRewritten }));
  });
}

function placesOf({ component, operations }: Standalone): ModelPlace[] {
  const ofSteps = operations.flatMap(({ steps }) => steps.flatMap(({ place }) => place ?? []));
  return [...[component.definition, ...component.members].flatMap(causesOf), ...ofSteps];
}

function handWrittenIn({ head, isAdded }: ModelChange, path: string): CandidateStart[] {
  const symbols = head.host.sources(cpp).file(path)?.symbols ?? [];
  return symbols
    .filter(isAdded)
    .flatMap((symbol) => head.wiring().handWrittenAmong(head.host.code.edgesFrom(symbol)))
    .filter(isAdded)
    .map((edge) => ({ edge, causes: [edge] }));
}
