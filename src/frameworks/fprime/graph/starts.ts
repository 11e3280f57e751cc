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
import type { Owner, Owners } from "../owners.ts";
import { type ModelEdges, methodNameOf } from "./model-edges.ts";
import type { Parts } from "./parts.ts";
import type { Wiring } from "./wiring.ts";

export interface Head {
  readonly parts: Parts;
  readonly wiring: Wiring;
  readonly edges: ModelEdges;
}

export function startsSince(head: Head, base: Owners | undefined, lines: ChangedLines): FrameworkStart[] {
  const { owners } = head.parts;
  const anchorAmong = (places: readonly Place[]) => {
    const anchors = places.map(({ path, startLine, endLine }) => ({
      path,
      line: lines.firstAdded(path, startLine, endLine),
    }));
    return anchors.find((anchor): anchor is FrameworkStart["anchor"] => anchor.line !== undefined);
  };
  /** Something that a deletion made new has no added line, and is anchored on itself. */
  const start = (edge: Edge, causes: readonly Place[]): FrameworkStart => ({
    reason: edge.kind === "registration" ? "new-registration" : "new-wiring",
    edge,
    anchor: anchorAmong(causes) ?? { path: edge.path, line: edge.line },
  });

  function newConnections(owner: Owner): FrameworkStart[] {
    const before = new Set(counterpartOf(owner, base)?.topology?.connections.map(keyOfConnection));
    // Naming one more instance of an absent topology shows more of it, but does not change it.
    const isImplied = (connection: Connection) => !connection.isHidden && !before.has(keyOfConnection(connection));
    return (owner.topology?.connections ?? [])
      .filter((connection) => isImplied(connection) || anchorAmong([connection.place]))
      .map((connection) => {
        const { place, causes, from, to } = connection;
        const memberships = [from, to].flatMap(({ instance }) => owner.topology?.instances.get(instance) ?? []);
        return start(head.wiring.edgeOf(connection), [place, ...causes, ...memberships, to.instance.place]);
      });
  }

  /** A new instance is constructed, initialized and started, though no line says so. */
  function newLifeCycles(owner: Owner): FrameworkStart[] {
    const before = keysOfSteps(counterpartOf(owner, base));
    return stepsOf(owner).flatMap(({ operation, step }) => {
      if (!step.on || before.has(keyOfStep(operation, step))) return [];
      const causes = [...(owner.topology?.instances.get(step.on) ?? []), step.on.place];
      return head.edges.edgesOfStep({ owner, operation }, step).map((edge) => start(edge, causes));
    });
  }

  /** The members that an `include` brought, and the steps whose line is not in their symbol's file. */
  function newMembers(standalone: Owner): FrameworkStart[] {
    const { component } = standalone;
    if (!component) return [];
    const before = keysOfSteps(counterpartOf(standalone, base));
    return stepsOf(standalone).flatMap(({ operation, step }) => {
      const place = step.place ?? operation.place;
      const isElsewhere = place.path !== operation.place.path && anchorAmong([place]);
      if (!step.opens || (before.has(keyOfStep(operation, step)) && !isElsewhere)) return [];
      const causes = [place, ...(operation.member ? causesOf(operation.member) : []), component.definition];
      const holders = [...owners.deployed(component), standalone];
      return holders
        .flatMap((owner) => head.edges.edgesOfStep({ owner, operation }, step))
        .map((edge) => start(edge, causes));
    });
  }

  const topologies = [...owners.topologies.values()];
  const hasNewModel = lines.paths.some((path) => fpp.dialectOf(path));
  const written = lines.paths.flatMap((path) => [
    ...handWrittenIn(head, path, lines),
    ...brokenConnectionsIn(head, path),
  ]);
  return [
    ...topologies.flatMap(newConnections),
    ...topologies.flatMap(newLifeCycles),
    ...(hasNewModel ? owners.standalones.flatMap(newMembers) : []),
    ...written.filter((edge) => anchorAmong([edge])).map((edge) => start(edge, [edge])),
  ];
}

function handWrittenIn({ parts: { host }, wiring }: Head, path: string, lines: ChangedLines): Edge[] {
  const symbols = host.sources(cpp).file(path)?.symbols ?? [];
  return symbols
    .filter(({ startLine, endLine }) => lines.firstAdded(path, startLine, endLine) !== undefined)
    .flatMap((symbol) => wiring.handWrittenAmong(host.code.edgesFrom(symbol)));
}

/** Text that does not parse may connect any port that it names together with its instance. */
function brokenConnectionsIn({ parts }: Head, path: string): Edge[] {
  const file = parts.host.sources(fpp).file(path);
  const [caller] = file?.symbols ?? [];
  if (!file || !caller) return [];
  return file.unparsed.flatMap(({ names, ...span }) =>
    [...parts.symbols.meanings]
      .filter(
        ([{ name }, { owner }]) => owner.instance && names.includes(name) && names.includes(lastPartOf(owner.name)),
      )
      .map(
        ([callee]): Edge => ({
          caller,
          callee,
          path,
          line: span.startLine,
          ...span,
          kind: "unparsed",
          confidence: "guess",
        }),
      ),
  );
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
