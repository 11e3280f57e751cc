// The way by which a value came, as the chain of an answer shows it.
import { type Step, stepOf } from "../graph/steps.ts";
import type { Arrival } from "./arrival.ts";
import type { Flows } from "./flows.ts";

/** A step for each function that it entered. `caller` is the one that it left, though it may have left by a result. */
export function chainOf({ graph, files }: Flows, last: Arrival): Step[] {
  const chain: Step[][] = [];
  for (let arrival: Arrival | undefined = last; arrival; arrival = arrival.previous) {
    const { hop, value, previous } = arrival;
    if (hop?.kind === "call") chain.push(hop.edges.map((edge) => stepOf(graph, edge)));
    else if (hop && previous && previous.value.code !== value.code) {
      const [caller, callee] = [previous.value, value].map((end) => graph.nameOf(files.ownerOf(end))) as [
        string,
        string,
      ];
      const { code, startLine, endLine } = previous.value;
      const confidence = hop.kind === "result" ? (hop.edges[0]?.confidence ?? "exact") : "dispatch";
      chain.push([
        { path: code.file.path, line: Math.min(startLine, endLine), caller, callee, kind: hop.kind, confidence },
      ]);
    }
  }
  return chain.reverse().flat();
}
