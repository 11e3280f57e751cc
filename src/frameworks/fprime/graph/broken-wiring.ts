// The connections that text which does not parse may make. They are known by the names in it, and are guesses.

import { fpp } from "../../../languages/fpp/index.ts";
import { lastPartOf } from "../../../languages/fpp/names.ts";
import type { CodeSymbol, Edge } from "../../../languages/resolver.ts";
import { groupBy } from "../../../support/collections.ts";
import { isInput } from "../model/components.ts";
import { contextIn } from "./contexts.ts";
import type { ModelParts } from "./parts.ts";
import type { Meaning } from "./symbols.ts";

export class BrokenWiring {
  readonly all: readonly Edge[];
  readonly from: ReadonlyMap<CodeSymbol, readonly Edge[]>;
  readonly to: ReadonlyMap<CodeSymbol, readonly Edge[]>;

  constructor(parts: ModelParts) {
    const { host, symbols, contexts } = parts;
    const sources = host.sources(fpp);
    const symbolOf = ({ owner, operation }: Meaning) => symbols.of(owner, operation);
    const leadsIn = ({ operation: { port } }: Meaning) => port !== undefined && isInput(port);

    this.all = sources.paths.flatMap((path) => {
      const file = sources.file(path);
      return (file?.unparsed ?? []).flatMap(({ names, ...span }) => {
        const ports = portsNamed(parts, names);
        const outputs = ports.filter((port) => !leadsIn(port)).map(symbolOf);
        const callers = outputs.length > 0 ? outputs : (file?.symbols.slice(0, 1) ?? []);
        return ports.filter(leadsIn).flatMap((input) => {
          const end = { callee: symbolOf(input), frameworkContext: contexts.write(contextIn(input.owner)) };
          const site = { path, line: span.startLine, ...span };
          return callers.map((caller): Edge => ({ caller, ...end, ...site, kind: "unparsed", confidence: "guess" }));
        });
      });
    });
    this.from = groupBy(this.all, ({ caller }) => caller);
    this.to = groupBy(this.all, ({ callee }) => callee);
  }
}

/** An instance that is named without a port may be joining a topology, and with it the command pattern. */
function portsNamed({ model, owners }: ModelParts, names: readonly string[]): Meaning[] {
  return model.instances
    .filter(({ name }) => names.includes(lastPartOf(name)))
    .flatMap((instance) => {
      const owner = owners.of(instance);
      const named = owner.operations.filter(({ port, name }) => port && names.includes(name));
      const ports = named.length > 0 ? named : owner.operations.filter(({ port }) => port?.special === "command recv");
      return ports.map((operation) => ({ owner, operation }));
    });
}
