// The OpenAI Agents SDK and Google ADK: a model calls the tools that are bound to an agent, so no code spells that out.
//
// `wiring` finds the places that make or change an agent, `trace` follows their arguments, `bindings` says what each
// entry is, and `reader` puts those together. `roles` tells which files take part.
import { python } from "../../languages/python/index.ts";
import type { Framework } from "../framework.ts";
import { AgentsGraph } from "./graph.ts";
import { possibleBuilders } from "./sdk.ts";

export const agents: Framework = {
  name: "agents",
  open(host) {
    const sources = host.sources(python);
    const builders = possibleBuilders(sources);
    return builders.length > 0 ? new AgentsGraph(sources, () => host.resolver(python), builders) : undefined;
  },
};
