// All stand-ins of one snapshot, and the way from their C++ symbols back to the model.

import { cpp } from "../../../languages/cpp/index.ts";
import type { CodeSymbol } from "../../../languages/resolver.ts";
import { groupBy, lazy, remembered } from "../../../support/collections.ts";
import type { FrameworkHost } from "../../framework.ts";
import type { Model } from "../model/model.ts";
import type { Owners } from "../owners.ts";
import { componentStandIn, testerStandIn } from "./component.ts";
import { dataStandIns } from "./data.ts";
import type { Role, StandIn } from "./stand-in.ts";
import { objectStandIns, topologyStandIn } from "./topology.ts";

export function writeStandIns(model: Model, owners: Owners): StandIn[] {
  const hasDeployments = model.topologies.some(({ definition }) => definition.deployment);
  const withCode = [...owners.topologies].filter(([{ definition }]) => definition.deployment || !hasDeployments);
  return [
    ...dataStandIns(model.definitions),
    ...owners.standalones.map((standalone) => componentStandIn(standalone, model.definitions)),
    ...owners.standalones.map((standalone) => testerStandIn(standalone, model.definitions)),
    ...objectStandIns(model),
    ...withCode.map(([topology, owner]) => topologyStandIn(topology, owner)),
  ];
}

export class StandIns {
  readonly #host: FrameworkHost;
  readonly #symbols = new Map<string, ReadonlyMap<Subject | undefined, CodeSymbol[]>>();
  readonly #byPath = new Map<string, StandIn>();

  /** Hands them to the host, so it must run while the framework is being opened. */
  constructor(all: readonly StandIn[], host: FrameworkHost) {
    this.#host = host;
    const real = host.sources(cpp);
    for (const standIn of all) {
      if (real.has(standIn.path) || this.#byPath.has(standIn.path)) continue;
      this.#byPath.set(standIn.path, standIn);
      host.generate(standIn.path, standIn.text);
    }
  }

  has(path: string): boolean {
    return this.#byPath.has(path);
  }

  roleOf({ path, line }: CodeSymbol): Role | undefined {
    return this.#byPath.get(path)?.roles.get(line);
  }

  rolesIn(path: string): Iterable<Role> {
    return this.#byPath.get(path)?.roles.values() ?? [];
  }

  /** The C++ symbols that stand for an instance's object, a phase, an operation, or the FPP symbol of a type or constant. */
  symbolsFor(subject: Subject): CodeSymbol[] {
    const paths = new Set(
      this.#pathsBySubject()
        .get(subject)
        ?.map(({ path }) => path),
    );
    return [...paths].flatMap((path) => {
      const symbols = this.#host.sources(cpp).file(path)?.symbols ?? [];
      const bySubject = remembered(this.#symbols, path, () => groupBy(symbols, (each) => subjectOf(this.roleOf(each))));
      return bySubject.get(subject) ?? [];
    });
  }

  readonly #pathsBySubject = lazy(() => {
    const entries = [...this.#byPath.values()].flatMap(({ path, roles }) =>
      [...roles.values()].map((role) => ({ path, subject: subjectOf(role) })),
    );
    return groupBy(entries, ({ subject }) => subject);
  });
}

type Subject = NonNullable<ReturnType<typeof subjectOf>>;

function subjectOf(role: Role | undefined) {
  if (role?.kind === "object") return role.instance;
  if (role?.kind === "phaseCode") return role.phase;
  if (role && "operation" in role) return role.operation;
  return role?.kind === "data" ? keyOfData(role.definition.path, role.definition.symbol) : undefined;
}

export function keyOfData(path: string, index: number): string {
  return `${index} ${path}`;
}
