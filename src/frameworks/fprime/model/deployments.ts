// Which executables hold a topology, an instance or a folder. A topology that no other imports is one.
import { posix } from "node:path";
import { append, lazy, remembered } from "../../../support/collections.ts";
import { isWithin } from "../../../support/folders.ts";
import { homeOf } from "./definitions.ts";
import type { ComponentInstance } from "./instances.ts";
import type { Model } from "./model.ts";
import type { Topology } from "./topologies.ts";

/** Undefined where there is nothing to tell apart. An empty list means that the project builds none of its holders. */
export type Deployed = readonly string[] | undefined;

export class Deployments {
  /** The names that were asked for and fit no topology. */
  readonly unknown: readonly string[];
  readonly #model: Model;
  readonly #roots: readonly Topology[];
  readonly #built: readonly Topology[];
  readonly #holders = new Map<Topology, Topology[]>();
  readonly #instances = new Map<ComponentInstance, Deployed>();
  readonly #folders = new Map<string, Deployed>();

  /** Without `names`, a project that has deployments of its own builds none of those that come with the framework. */
  constructor(model: Model, names: readonly string[] = []) {
    const { topologies, definitions } = model;
    const imported = new Set(topologies.flatMap(({ imports }) => imports));
    const isNamed = (topology: Topology, name: string) => `.${topology.name}`.endsWith(`.${name}`);
    const named = topologies.filter((topology) => names.some((name) => isNamed(topology, name)));
    const roots = topologies.filter(
      (each) => each.definition.deployment || !imported.has(each) || named.includes(each),
    );
    const isOfFramework = (topology: Topology) => definitions.isInFramework(homeOf(topology.definition));
    // A library of subtopologies is no deployment, and may well be tried out in one of the framework's.
    const hasOwn = roots.some((each) => !isOfFramework(each) && (each.definition.deployment || folderOf(each)));
    this.unknown = names.filter((name) => !named.some((topology) => isNamed(topology, name)));
    this.#model = model;
    this.#roots = roots;
    this.#built =
      names.length > 0 && this.unknown.length === 0 ? named : roots.filter((each) => !(hasOwn && isOfFramework(each)));
    for (const root of roots) {
      const parts = new Set([root]);
      for (const part of parts) for (const next of part.imports) parts.add(next);
      for (const part of parts) append(this.#holders, part, root);
    }
  }

  all(): string[] {
    return this.#built.map(idOf);
  }

  ofTopologies(topologies: readonly Topology[]): Deployed {
    const holders = new Set(topologies.flatMap((topology) => this.#holders.get(topology) ?? []));
    const built = this.#built.filter((root) => holders.has(root));
    return holders.size === 0 || built.length === this.#built.length ? undefined : built.map(idOf);
  }

  ofInstance(instance: ComponentInstance): Deployed {
    return remembered(this.#instances, instance, () =>
      this.ofTopologies(this.#model.topologies.filter(({ instances }) => instances.has(instance))),
    );
  }

  /** For a file in the folder of a deployment: that, and those that have an instance of a component in it. */
  ofFile(path: string): Deployed {
    const folder = this.#homes().find((each) => isWithin(path, each));
    if (folder === undefined) return undefined;
    return remembered(this.#folders, folder, () => {
      const isInside = ({ path }: { path: string }) => isWithin(path, folder);
      const usesFolder = ({ definition, instances }: Topology) =>
        isInside(definition) ||
        [...instances.keys()].some(({ component }) => component && isInside(component.definition));
      return this.ofTopologies(this.#model.topologies.filter(usesFolder));
    });
  }

  /** The outermost first, since what lies in a deployment's folder may serve those that are nested in it. */
  readonly #homes = lazy(() =>
    [...new Set(this.#roots.map(folderOf))]
      .flatMap((folder) => (folder === undefined || folder === "." ? [] : folder))
      .sort((a, b) => a.length - b.length),
  );
}

/** By convention, the topology of a deployment is in the `Top` of its folder. */
function folderOf({ definition }: Topology): string | undefined {
  const folder = posix.dirname(homeOf(definition));
  return posix.basename(folder) === "Top" ? posix.dirname(folder) : undefined;
}

function idOf({ name, definition }: Topology): string {
  return `${name} ${definition.path}`;
}
