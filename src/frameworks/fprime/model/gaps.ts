// Names what is missing from a model. Nothing else fails on it.

import type { Limit } from "../../../contract/limits.ts";
import { listed } from "../../../support/abridge.ts";
import type { Component } from "./components.ts";
import { gapAt, ofKind, type Placed } from "./definitions.ts";
import type { ComponentInstance } from "./instances.ts";
import type { Model } from "./model.ts";
import type { Topology } from "./topologies.ts";

const MAX_NAMES = 3;

/** One limit for all of them, as a project without its framework has dozens. */
export function opaqueInstancesGap(
  instances: readonly ComponentInstance[],
  absentSubmodules: readonly string[],
): Limit[] {
  const [first] = instances;
  if (!first) return [];
  const names = instances.map(({ name }) => name);
  const remedy = absentSubmodules.length > 0 ? " Run `git submodule update --init` to have them read." : "";
  const message = `No component is in the repository for ${listed(names, MAX_NAMES)}, so paths through them are guesses.`;
  return [gapAt(first.place, message + remedy)];
}

export function gapsOfTopology({ definition, absentImports }: Topology, model: Model): Limit[] {
  const imports = absentImports.map((each) =>
    gapAt(each, `Topology ${each.name} is not in the repository, so its own connections are unknown.`),
  );
  return [...imports, ...gapsWithin(definition, model)];
}

export function gapsOfComponent({ definition, unresolved }: Component, model: Model): Limit[] {
  const imports = ofKind(unresolved, "import").map((each) =>
    gapAt(each, `Interface ${each.name} is not in the repository, so its ports are inferred from their use.`),
  );
  return [...imports, ...gapsWithin(definition, model)];
}

/** The broken lines and includes of a definition, and of the files that it includes. */
function gapsWithin(definition: Placed, { definitions }: Model): Limit[] {
  const included = new Set(definitions.membersOf(definition).map(({ path }) => path));
  return definitions.gaps.filter(({ path = "", line = 0 }) =>
    path === definition.path ? definition.startLine <= line && line <= definition.endLine : included.has(path),
  );
}
