// What a change wires or registers: the difference between the expanded models of base and head.
import { cpp } from "../../../languages/cpp/index.ts";
import { fpp } from "../../../languages/fpp/index.ts";
import { lastPartOf } from "../../../languages/fpp/names.ts";
import type { Edge } from "../../../languages/resolver.ts";
import type { ChangedLines, FrameworkStart } from "../../framework.ts";
import { type Connection, nameOfConnection } from "../model/connections.ts";
import { causesOf, type Place } from "../model/definitions.ts";
import type { Instance } from "../model/instances.ts";
import type { Operation, Step } from "../operations/operation.ts";
import type { Owner, Owners, Standalone } from "../owners.ts";
import { type ModelEdges, methodNameOf } from "./model-edges.ts";
import type { Parts } from "./parts.ts";
import type { Wiring } from "./wiring.ts";

export interface Head extends Parts {
  readonly wiring: Wiring;
  readonly edges: ModelEdges;
}

export function startsSince(head: Head, base: Parts | undefined, lines: ChangedLines): FrameworkStart[] {
  const { topologies, standalones } = head.owners;
  const changed = new Set(lines.paths);
  const isAdded = (place: Place) => firstAddedAmong([place], lines) !== undefined;
  const before = (owner: Owner) => counterpartOf(owner, base?.owners);
  const novelties = [
    ...[...topologies.values()].flatMap((owner) => [
      ...newConnections(head, owner, before(owner), isAdded),
      ...newLifeCycles(head, owner, before(owner)),
    ]),
    ...standalones
      .filter((owner) => placesOf(owner).some(({ path }) => changed.has(path)))
      .flatMap((owner) => newMembers(head, owner, before(owner), isAdded)),
    ...lines.paths
      .flatMap((path) => [...handWrittenIn(head, path, isAdded), ...brokenConnectionsIn(head, path)])
      .flatMap((edge): Novelty[] => (isAdded(edge) ? [{ edge, causes: [edge] }] : [])),
  ];
  // A model that only one side can see in full differs from the other everywhere, through no fault of the change.
  const areComparable = !base || base.host.absentSubmodules.join() === head.host.absentSubmodules.join();
  return novelties.flatMap(({ edge, causes, isRewritten }): FrameworkStart[] => {
    // What a deletion made new has no added line, and is anchored on itself.
    const anchor = firstAddedAmong(causes, lines) ?? (areComparable && { path: edge.path, line: edge.line });
    const reason = edge.kind === "registration" ? "new-registration" : "new-wiring";
    return anchor ? [{ reason, edge, anchor, isRewritten }] : [];
  });
}

interface Novelty extends Pick<FrameworkStart, "edge" | "isRewritten"> {
  /** The lines that could have brought it about, the most specific first. */
  readonly causes: readonly Place[];
}

type IsAdded = (place: Place) => boolean;

function firstAddedAmong(places: readonly Place[], lines: ChangedLines): FrameworkStart["anchor"] | undefined {
  for (const { path, startLine, endLine } of places) {
    const line = lines.firstAdded(path, startLine, endLine);
    if (line !== undefined) return { path, line };
  }
  return undefined;
}

function newConnections(head: Head, { topology }: Owner, former: Owner | undefined, isAdded: IsAdded): Novelty[] {
  const before = new Set(former?.topology?.connections.map(keyOfConnection));
  return (topology?.connections ?? []).flatMap((connection) => {
    const { place, causes, from, to, isHidden } = connection;
    const isRewritten = before.has(keyOfConnection(connection));
    // Naming one more instance of an absent topology shows more of it, but does not change it.
    if ((isRewritten || isHidden) && !isAdded(place)) return [];
    const memberships = [from, to].flatMap(({ instance }) => topology?.instances.get(instance) ?? []);
    const definitions = [to.instance.place, from.instance.place];
    return {
      edge: head.wiring.edgeOf(connection),
      causes: [place, ...causes, ...memberships, ...definitions],
      isRewritten,
    };
  });
}

/** A new instance is constructed, initialized and started, though no line says so. */
function newLifeCycles({ edges }: Head, owner: Owner, former: Owner | undefined): Novelty[] {
  const before = keysOfSteps(former);
  return stepsOf(owner).flatMap(({ operation, step }) => {
    if (!step.on || before.has(keyOfStep(operation, step))) return [];
    const causes = [...(owner.topology?.instances.get(step.on) ?? []), step.on.place];
    return edges.edgesOfStep({ owner, operation }, step).map((edge) => ({ edge, causes }));
  });
}

/** The members that an `include` brought, and the steps whose added line is not within their symbol. */
function newMembers(head: Head, standalone: Standalone, former: Owner | undefined, isAdded: IsAdded): Novelty[] {
  const { component } = standalone;
  const before = keysOfSteps(former);
  return stepsOf(standalone).flatMap(({ operation, step }) => {
    const isRewritten = before.has(keyOfStep(operation, step));
    if (!step.opens || (isRewritten && !(step.place && isAdded(step.place)))) return [];
    const causes = [
      step.place ?? operation.place,
      ...(operation.member ? causesOf(operation.member) : []),
      component.definition,
    ];
    return [...head.owners.deployed(component), standalone]
      .flatMap((owner) => head.edges.edgesOfStep({ owner, operation }, step))
      .map((edge) => ({ edge, causes, isRewritten }));
  });
}

function placesOf({ component, operations }: Standalone): Place[] {
  const ofSteps = operations.flatMap(({ steps }) => steps.flatMap(({ place }) => place ?? []));
  return [...[component.definition, ...component.members].flatMap(causesOf), ...ofSteps];
}

function handWrittenIn({ host, wiring }: Head, path: string, isAdded: IsAdded): Edge[] {
  const symbols = host.sources(cpp).file(path)?.symbols ?? [];
  return symbols.filter(isAdded).flatMap((symbol) => wiring.handWrittenAmong(host.code.edgesFrom(symbol)));
}

/** Text that does not parse may connect any port that it names together with its instance. */
function brokenConnectionsIn({ host, symbols }: Head, path: string): Edge[] {
  const file = host.sources(fpp).file(path);
  const [caller] = file?.symbols ?? [];
  if (!file || !caller) return [];
  return file.unparsed.flatMap(({ names, ...span }) => {
    const site = { path, line: span.startLine, ...span };
    return symbols.all().flatMap((callee): Edge[] => {
      const owner = symbols.meaningOf(callee)?.owner;
      const isNamed = owner?.instance && names.includes(callee.name) && names.includes(lastPartOf(owner.name));
      return isNamed ? [{ caller, callee, ...site, kind: "unparsed", confidence: "guess" }] : [];
    });
  });
}

/** The same topology or component in the base: it has kept its name, its file, or both. */
function counterpartOf(owner: Owner, base: Owners | undefined): Owner | undefined {
  const pathOf = ({ topology, component }: Owner) => (topology ?? component)?.definition.path;
  const candidates = owner.topology ? [...(base?.topologies.values() ?? [])] : (base?.standalones ?? []);
  const namesakes = candidates.filter(({ name }) => name === owner.name);
  const inSameFile = (others: readonly Owner[]) => others.filter((other) => pathOf(other) === pathOf(owner));
  return [inSameFile(namesakes), namesakes, inSameFile(candidates)].find(({ length }) => length === 1)?.[0];
}

function stepsOf(owner: Owner | undefined): { operation: Operation; step: Step }[] {
  return owner?.operations.flatMap((operation) => operation.steps.map((step) => ({ operation, step }))) ?? [];
}

function keysOfSteps(owner: Owner | undefined): Set<string> {
  return new Set(stepsOf(owner).map(({ operation, step }) => keyOfStep(operation, step)));
}

function keyOfStep(operation: Operation, step: Step): string {
  const { target, on } = step;
  const callee = target.kind === "operation" ? [target.operation.name] : methodNameOf(step);
  return [operation.name, target.kind, ...callee, ...(on ? [keyOfInstance(on)] : [])].join(" ");
}

function keyOfConnection(connection: Connection): string {
  return [
    nameOfConnection(connection),
    keyOfInstance(connection.from.instance),
    keyOfInstance(connection.to.instance),
  ].join(" ");
}

/** An instance of another component or class is another instance, though it has the same name. */
function keyOfInstance({ name, component, definition }: Instance): string {
  return [name, component?.name ?? definition?.component, definition?.type, definition?.header].join(" ");
}
