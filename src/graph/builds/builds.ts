// Keeps a path within one build. The graph holds the code of every platform, program and deployment at once, so two
// edges that follow each other in it may never be in the same executable.
import type { Overlay } from "../../frameworks/framework.ts";
import type { Span } from "../../languages/facts.ts";
import type { CodeSymbol, Edge, SlotEdge } from "../../languages/resolver.ts";
import { covering, encloses } from "../../languages/spans.ts";
import type { Snapshot } from "../../store/snapshot.ts";
import { lazy, remembered } from "../../support/collections.ts";
import type { CodeGraph } from "../code-graph.ts";
import { type GivenBuild, GivenFiles } from "./given-build.ts";
import { Ports } from "./ports.ts";
import {
  ANY_OPTIONS,
  Choices,
  EVERYWHERE,
  NO_OPTIONS,
  type OptionBits,
  onPlatforms,
  type Presence,
} from "./presence.ts";
import { Programs } from "./programs.ts";

interface FilePresence {
  readonly options: OptionBits;
  readonly regions: readonly (Span & { readonly options: OptionBits })[];
  readonly startsProgram: boolean;
}

export class Builds {
  readonly choices = new Choices();
  readonly #snapshot: Snapshot;
  readonly #ports: Ports;
  readonly #programs: Programs;
  readonly #given: GivenFiles | undefined;
  readonly #inDeployments: () => (names: readonly string[]) => OptionBits;
  readonly #files = new Map<string, FilePresence | undefined>();
  readonly #deployed = new WeakMap<readonly string[], OptionBits>();

  constructor(snapshot: Snapshot, code: CodeGraph, overlay: Overlay | undefined, given?: GivenBuild) {
    this.#snapshot = snapshot;
    this.#ports = new Ports(snapshot, this.choices, (symbol) => code.nameOf(symbol));
    this.#programs = new Programs(snapshot, code);
    this.#given = given && new GivenFiles(snapshot, given);
    this.#inDeployments = lazy(() => this.choices.add(overlay?.deployments() ?? []));
  }

  /** Of a path that is only this symbol, or only the edge to it. */
  startingAt(symbol: CodeSymbol, edge?: Edge): Presence | undefined {
    if (!edge) return this.#into(EVERYWHERE, symbol, true);
    const atCaller = this.#into(EVERYWHERE, edge.caller, true);
    return atCaller && this.across(atCaller, edge, symbol);
  }

  /** Of a path that goes on by an edge, in either direction. Undefined if no build has all of it. */
  across(presence: Presence, edge: Edge, farEnd: CodeSymbol): Presence | undefined {
    const isByName = edge.confidence === "exact";
    if (!isByName && this.#given?.omits(edge.callee.path) && !this.#given.omits(edge.caller.path)) return undefined;
    const atSite = this.atSite(presence, edge);
    return atSite && this.#into(atSite, farEnd, isByName);
  }

  atSite(presence: Presence, edge: Edge | SlotEdge): Presence | undefined {
    const { deployments, path } = edge;
    const deployed = deployments && remembered(this.#deployed, deployments, () => this.#inDeployments()(deployments));
    const file = this.#fileAt(path);
    const narrowed = deployed === undefined ? presence : this.choices.narrow(presence, deployed);
    return file && narrowed ? this.#within(narrowed, file, edge) : narrowed;
  }

  /** Whether the code on these lines can be in one of the builds. */
  holds(presence: Presence, path: string, span: Span): boolean {
    return this.narrowedTo(presence, path, span) !== undefined;
  }

  /** Those of the builds that have the code on these lines. */
  narrowedTo(presence: Presence, path: string, span: Span): Presence | undefined {
    const file = this.#fileAt(path);
    return file ? this.#within(presence, file, span) : presence;
  }

  /** A call by name shows that two files are linked, whatever they seem to be. */
  #into(presence: Presence, symbol: CodeSymbol, isByName: boolean): Presence | undefined {
    const { path } = symbol;
    const file = this.#fileAt(path);
    const narrowed = file ? this.#within(presence, file, symbol) : presence;
    if (!narrowed || !file?.startsProgram || narrowed.program === path) return narrowed;
    const { options, program } = narrowed;
    if (program === undefined || !this.#programs.standsAlone(program)) return this.choices.presence(options, path);
    if (!this.#programs.standsAlone(path)) return narrowed;
    return isByName ? this.choices.presence(options, undefined) : undefined;
  }

  #within(presence: Presence, { options, regions }: FilePresence, span: Span): Presence | undefined {
    if (regions.length === 0) return this.choices.narrow(presence, options);
    const around = covering(regions, span.startLine).filter((region) => encloses(region, span));
    return this.choices.narrow(
      presence,
      around.reduce((all, region) => all & region.options, options),
    );
  }

  /** Undefined for most files, which are in every build. */
  #fileAt(path: string): FilePresence | undefined {
    return remembered(this.#files, path, () => {
      const options = this.#ports.optionsOf(path);
      const regions = (this.#snapshot.file(path)?.platformRegions ?? []).map(({ startLine, endLine, platforms }) => {
        return { startLine, endLine, options: onPlatforms(platforms) };
      });
      for (const span of this.#given?.skippedIn(path) ?? []) regions.push({ ...span, options: NO_OPTIONS });
      const startsProgram = this.#programs.startsProgram(path);
      return options !== ANY_OPTIONS || regions.length > 0 || startsProgram
        ? { options, regions, startsProgram }
        : undefined;
    });
  }
}
