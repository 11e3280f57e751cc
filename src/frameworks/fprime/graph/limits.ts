// What the model could not show, as far as it bears on the symbols that a search visited.

import { posix } from "node:path";
import type { Limit } from "../../../contract/limits.ts";
import { cpp } from "../../../languages/cpp/index.ts";
import type { CodeSymbol } from "../../../languages/resolver.ts";
import { overlaps } from "../../../languages/spans.ts";
import type { Component } from "../model/components.ts";
import { gapsOfComponent, gapsOfTopology, opaqueInstancesGap } from "../model/gaps.ts";
import type { Phase } from "../model/instances.ts";
import { besideModel } from "../stubs/stub.ts";
import type { ModelParts } from "./parts.ts";
import { testSuiteOf } from "./test-suites.ts";

export function limitsOn(parts: ModelParts, visited: ReadonlySet<CodeSymbol>): Limit[] {
  const { symbols, model, host } = parts;
  const meanings = [...visited].flatMap((symbol) => symbols.meaningOf(symbol) ?? []);
  const paths = new Set([...visited].map(({ path }) => path));
  const folders = new Set([...paths].map(posix.dirname));
  const instances = new Set(meanings.map(({ owner }) => owner.instance));
  const components = new Set(meanings.map(({ owner }) => owner.component));
  // A tester's call on a port of an absent interface resolves to nothing, unless a topology shows that port.
  const suites = new Set([...paths].map(testSuiteOf));
  const bears = (each: Component) => components.has(each) || suites.has(besideModel(each.definition, ""));
  const topologies = model.topologies.filter(
    (topology) =>
      paths.has(topology.definition.path) || [...topology.instances.keys()].some((each) => instances.has(each)),
  );
  const opaque = model.instances.filter((instance) => instances.has(instance) && !instance.component);
  const targets = meanings.flatMap(({ operation }) => operation.steps.map(({ target }) => target));
  return [
    ...parts.deployments.unknown.map((name): Limit => {
      return {
        kind: "incomplete-model",
        message: `The setting \`deployments\` names ${name}, which is no topology, so all of it is ignored.`,
      };
    }),
    ...opaqueInstancesGap(opaque, host.absentSubmodules),
    ...topologies.flatMap((topology) => gapsOfTopology(topology, model)),
    ...model.components.filter(bears).flatMap((each) => gapsOfComponent(each, model)),
    // A call of a member that did not parse resolves to nothing, so no path would lead to the model beside that code.
    ...model.definitions.gaps.filter(({ path = "" }) => folders.has(posix.dirname(path))),
    ...targets.flatMap((target) => (target.kind === "phaseCode" ? unparsedIn(parts, target.phase) : [])),
  ];
}

function unparsedIn({ stubs, host }: ModelParts, phase: Phase): Limit[] {
  const isBroken = stubs.symbolsFor(phase).some((symbol) => {
    const regions = host.sources(cpp).file(symbol.path)?.unparsed ?? [];
    return regions.some((region) => overlaps(region, symbol));
  });
  const message = "Some of the C++ in this phase could not be parsed, so calls in it may be missed.";
  return isBroken
    ? [{ kind: "unparsed-region", path: phase.path, line: phase.startLine, endLine: phase.endLine, message }]
    : [];
}
