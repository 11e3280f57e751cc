// The way by which a value came, as the chain of an answer shows it.
import { innermostSymbol } from "../graph/enclosing.ts";
import { type Place, type Step, stepOf } from "../graph/steps.ts";
import type { Arrival } from "./arrival.ts";
import type { Flows } from "./flows.ts";

/** A step for each function that it entered. `caller` is the one that it left, though it may have left by a result. */
export function chainOf(flows: Flows, anchor: Place, last: Arrival): Step[] {
  const { graph, files } = flows;
  const chain: Step[][] = [];
  for (let arrival: Arrival | undefined = last; arrival; arrival = arrival.previous) {
    const { hop, value, previous } = arrival;
    if (!previous) chain.push(stepToLoad(flows, anchor, arrival));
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

/** Where a store is lost, the search begins at the loads that it served. */
function stepToLoad({ graph, files }: Flows, anchor: Place, { hop, value }: Arrival): Step[] {
  if (hop || value.kind !== "load") return [];
  const [writer, reader] = [innermostSymbol(graph.symbolsIn(anchor.path), anchor.line), files.ownerOf(value)];
  if (writer?.kind !== "function" || writer === reader) return [];
  const [caller, callee] = [graph.nameOf(writer), graph.nameOf(reader)];
  return [{ ...anchor, caller, callee, kind: "variable", confidence: "dispatch" }];
}
