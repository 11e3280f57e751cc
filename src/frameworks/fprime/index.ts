// F Prime: components call each other through code that is generated from an FPP model and is not in the repository.
//
// The model is expanded (`model`) into what each instance can be made to do (`operations`). Small C++ files take the
// place of the generated ones (`stubs`), so that the C++ resolver binds calls into them, and those calls are then
// shown as edges through the model (`graph`). Comparing two models gives the ways in that a change opened (`starts`).
//
// It over-approximates port numbers (a call on a port reaches all its connections), the state of a state machine, and
// what is in a queue. It misses what generated code calls in order to serialize arguments, and wiring written in XML.
import { fpp } from "../../languages/fpp/index.ts";
import type { Framework } from "../framework.ts";
import { compileModel } from "./compile.ts";
import { FprimeGraph } from "./graph/graph.ts";

export const fprime: Framework = {
  name: "fprime",
  open(host) {
    const sources = host.sources(fpp);
    if (sources.paths.length === 0) return undefined;
    const compiled = host.derive(fpp, () => compileModel(sources));
    return new FprimeGraph(compiled, host);
  },
};
