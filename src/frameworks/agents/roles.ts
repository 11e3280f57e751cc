// What part each file plays in building agents.

import { callAtSite, type Definition, type ExpressionId, storesIn, type Unit } from "../../languages/python/code.ts";
import { remembered } from "../../support/collections.ts";
import { localValuesOf } from "./expressions.ts";
import { isApplicationCode } from "./paths.ts";
import type { ApplicationCode } from "./python.ts";
import { isCapability, sdkOfSubclass, sdkUsedBy } from "./sdk.ts";
import { type AgentWiring, type Construction, wiringIn } from "./wiring.ts";

/**
 * A builder constructs, subclasses, copies or rewires an agent with an SDK at hand, or calls another file's factory.
 * A rewirer has no SDK at hand, but imports a builder and changes a capability.
 */
export type FileRole = "builder" | "rewirer";

const NO_WIRING: AgentWiring = { constructions: [], rewires: [], subclasses: [], isDirect: false };

export class Roles {
  readonly #code: ApplicationCode;
  readonly #excluded: ReadonlySet<string>;
  readonly #wirings = new Map<string, AgentWiring>();
  readonly #builders = new Map<string, boolean>();

  /** The `excluded` files are taken to play no part. */
  constructor(code: ApplicationCode, excluded: ReadonlySet<string> = new Set()) {
    this.#code = code;
    this.#excluded = excluded;
  }

  roleOf(path: string): FileRole | undefined {
    if (this.isBuilder(path)) return "builder";
    const rewires = this.wiringOf(path).rewires.length > 0;
    return rewires && this.#importedBy(path).some((file) => this.isBuilder(file)) ? "rewirer" : undefined;
  }

  isBuilder(path: string): boolean {
    return remembered(this.#builders, path, () => {
      const unit = this.#unit(path);
      if (!unit) return false;
      const { isDirect, constructions } = this.wiringOf(path);
      // A module of the repository may pass the SDK's class on.
      if (isDirect && (sdkUsedBy(unit) || constructions.some(({ sdk }) => sdk))) return true;
      return this.#factoriesCalledIn(unit).some((factory) => this.#importedBy(path).includes(factory.unit.path));
    });
  }

  wiringOf(path: string): AgentWiring {
    return remembered(this.#wirings, path, () => {
      const unit = this.#unit(path);
      return unit ? wiringIn(this.#code, unit) : NO_WIRING;
    });
  }

  /** Whether a file itself constructs, subclasses, copies or rewires. */
  wires(path: string): boolean {
    const { constructions, rewires, subclasses } = this.wiringOf(path);
    return constructions.length + rewires.length + subclasses.length > 0;
  }

  /** Whether a file makes an agent in any way: also by a subclass from elsewhere, or by a re-exported factory. */
  makesAgents(path: string): boolean {
    const unit = this.#unit(path);
    return unit !== undefined && this.wiringOf(path).constructions.length + this.#factoriesCalledIn(unit).length > 0;
  }

  /** Whether other code could have a say in the capabilities of a builder's agents. */
  buildsOnRequest(path: string): boolean {
    const { constructions, rewires, subclasses } = this.wiringOf(path);
    return (
      subclasses.length > 0 ||
      !constructions.every(hasFixedCapabilities) ||
      rewires.some(
        ({ unit, object, entry, list = entry }) =>
          list !== undefined && !isFixed(unit, list) && !this.isOtherObject(unit, object),
      )
    );
  }

  /** Whether an object with an attribute such as `tools` is known to be of a class that is no agent class. */
  isOtherObject(unit: Unit, id: ExpressionId): boolean {
    const classes = this.#code.classesAt(unit, id);
    return classes.length > 0 && !classes.some((one) => sdkOfSubclass(this.#code, one));
  }

  /** Whether a file hands anything to the repository's other modules: as an argument, or by writing into them. */
  feedsImports(path: string): boolean {
    const unit = this.#unit(path);
    if (!unit) return false;
    const calls = this.#code.sitesIn(unit).flatMap((site) => callAtSite(unit, site) ?? []);
    const receivers = [
      ...calls.flatMap(({ callee, positional, keywords }) => (positional.length > 0 || keywords ? callee : [])),
      ...calls.flatMap(({ callee, positional }) => (unit.spelling(callee) === "setattr" ? positional.slice(0, 1) : [])),
      ...storesIn(unit).map(({ object }) => object),
    ];
    return this.#startsAtImport(unit, receivers);
  }

  #unit(path: string): Unit | undefined {
    return isApplicationCode(path) && !this.#code.isOfSdk(path) && !this.#excluded.has(path)
      ? this.#code.unit(path)
      : undefined;
  }

  #importedBy(path: string): string[] {
    return this.#code.importsOf(path).flatMap(({ files }) => files);
  }

  #factoriesCalledIn(unit: Unit): Definition[] {
    const callees = new Set(this.#code.sitesIn(unit).flatMap((site) => callAtSite(unit, site)?.callee ?? []));
    return [...callees]
      .flatMap((callee) => this.#code.denotationsOf(unit, callee))
      .flatMap((found) => (found.kind === "definition" ? found.definition : []))
      .filter((definition) => definition.unit !== unit && this.#isFactory(definition));
  }

  /** A top-level function that returns a construction, directly or through a local. */
  #isFactory({ unit, scope, parent }: Definition): boolean {
    if (parent?.scope.kind !== "module" || !scope.returns || !sdkUsedBy(unit)) return false;
    const results = scope.returns.flatMap((id) => localValuesOf(unit, id));
    return this.wiringOf(unit.path).constructions.some(({ call }) => results.includes(call.id));
  }

  /** Whether any of these chains of attributes, items and calls begins with something imported from the repository. */
  #startsAtImport(unit: Unit, chains: readonly ExpressionId[]): boolean {
    const links = new Set(chains.flatMap((id) => localValuesOf(unit, id)));
    for (const id of links) {
      const imported = unit.importAt(id);
      if (this.#code.importsOf(unit.path).some(({ statement }) => statement === imported)) return true;
      const link = unit.expression(id);
      const before = link.kind === "call" ? link.callee : "object" in link ? link.object : undefined;
      for (const value of before === undefined ? [] : localValuesOf(unit, before)) links.add(value);
    }
    return false;
  }
}

function hasFixedCapabilities({ call: { unit, keywords = [] } }: Construction): boolean {
  return keywords.every(([name, value]) => {
    if (name === "**" || name === "update") return false;
    return !isCapability(name, unit) || (unit.expression(value).kind === "display" && isFixed(unit, value));
  });
}

/** One of the file's own module-level names, or a literal list of them to which nothing is added. */
function isFixed(unit: Unit, id: ExpressionId): boolean {
  const value = unit.expression(id);
  if (value.kind === "spread") return unit.expression(value.object).kind === "display" && isFixed(unit, value.object);
  if (value.kind === "name") {
    const [variable] = unit.definition(value.scope).lookUp(value.name);
    return variable?.home === unit.module;
  }
  if (value.kind !== "display" || unit.storesTo(undefined).some(({ object }) => object === id)) return false;
  return !value.summarized && value.items.every((item) => isFixed(unit, item));
}
