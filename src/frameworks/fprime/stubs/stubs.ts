// All stubs of one snapshot, and the way from their C++ symbols back to the model.

import { cpp } from "../../../languages/cpp/index.ts";
import type { CodeSymbol } from "../../../languages/resolver.ts";
import { groupBy, lazy, remembered } from "../../../support/collections.ts";
import type { FrameworkHost } from "../../framework.ts";
import type { Model } from "../model/model.ts";
import type { Owners } from "../owners.ts";
import { componentStub, testerStub } from "./component.ts";
import { dataStubs } from "./data.ts";
import type { Stub, StubRole } from "./stub.ts";
import { objectStubs, topologyStub } from "./topology.ts";

export function writeStubs(model: Model, owners: Owners): Stub[] {
  const hasDeployments = model.topologies.some(({ definition }) => definition.deployment);
  const withCode = [...owners.topologies].filter(([{ definition }]) => definition.deployment || !hasDeployments);
  return [
    ...dataStubs(model.definitions),
    ...owners.standalones.map((standalone) => componentStub(standalone, model.definitions)),
    ...owners.standalones.map((standalone) => testerStub(standalone, model.definitions)),
    ...objectStubs(model),
    ...withCode.map(([topology, owner]) => topologyStub(topology, owner)),
  ];
}

export class Stubs {
  readonly #host: FrameworkHost;
  readonly #symbols = new Map<string, ReadonlyMap<Subject | undefined, CodeSymbol[]>>();
  readonly #byPath = new Map<string, Stub>();

  /** Hands them to the host, so it must run while the framework is being opened. */
  constructor(all: readonly Stub[], host: FrameworkHost) {
    this.#host = host;
    const real = host.sources(cpp);
    for (const stub of all) {
      if (real.has(stub.path) || this.#byPath.has(stub.path)) continue;
      this.#byPath.set(stub.path, stub);
      host.generate(stub.path, stub.text);
    }
  }

  has(path: string): boolean {
    return this.#byPath.has(path);
  }

  roleOf({ path, line }: CodeSymbol): StubRole | undefined {
    return this.#byPath.get(path)?.roles.get(line);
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

function subjectOf(role: StubRole | undefined) {
  if (role?.kind === "object") return role.instance;
  if (role?.kind === "phaseCode") return role.phase;
  if (role && "operation" in role) return role.operation;
  return role?.kind === "data" ? keyOfData(role.definition.path, role.definition.symbol) : undefined;
}

export function keyOfData(path: string, index: number): string {
  return `${index} ${path}`;
}
