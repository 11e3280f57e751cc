// The edges that leave one symbol: for each callee, kind, site and context, the surest.
import { append, remembered } from "../../../support/collections.ts";
import type { CodeSymbol, Confidence, Edge, SlotEdge } from "../../resolver.ts";

const RANKS: Record<Confidence, number> = { exact: 0, dispatch: 1, guess: 2 };

export class EdgeSet {
  readonly all: (Edge | SlotEdge)[] = [];
  /** Positions in `all`, by line and target. */
  readonly #positions = new Map<number, Map<CodeSymbol | string, number[]>>();

  /** An edge with a context adds nothing to one without, which leads to all that it does. */
  add(edge: Edge | SlotEdge): void {
    const onLine = remembered(this.#positions, edge.line, () => new Map<CodeSymbol | string, number[]>());
    const target = targetOf(edge);
    for (const position of onLine.get(target) ?? []) {
      const { kind, startLine, endLine, confidence, context } = this.all[position] as Edge | SlotEdge;
      if (kind !== edge.kind || startLine !== edge.startLine || endLine !== edge.endLine) continue;
      const isSurer = RANKS[edge.confidence] < RANKS[confidence];
      if (context === edge.context && isSurer) this.all[position] = edge;
      if (context === edge.context || (context === undefined && !isSurer)) return;
    }
    append(onLine, target, this.all.push(edge) - 1);
  }

  /** One edge for each target and context among those from this position on. */
  distinctFrom(first: number): (Edge | SlotEdge)[] {
    const contexts = new Map<CodeSymbol | string, Set<string | undefined>>();
    return this.all.slice(first).filter((edge) => {
      const seen = remembered(contexts, targetOf(edge), () => new Set<string | undefined>());
      return !seen.has(edge.context) && seen.add(edge.context);
    });
  }
}

function targetOf(edge: Edge | SlotEdge): CodeSymbol | string {
  return "slot" in edge ? edge.slot : edge.callee;
}
