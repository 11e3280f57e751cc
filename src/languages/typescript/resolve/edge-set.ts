// Collects one symbol's edges, and gives each the context in which its callee runs.
//
// Contexts keep two kinds of edge from leading everywhere:
// - A function's calls of what it is passed. `retry(upload)` reaches `upload` by itself, so a path that enters `retry`
//   leaves those out. Only one that starts within `retry` reaches what all its callers pass. A closure is
//   entered with the ids of what its maker was passed, and keeps its calls of those.
// - The functions in a global's initializer. Loading the file, or taking one member, runs none of them.
import { append, compareText, unique } from "../../../support/collections.ts";
import type { BudgetCut, CodeSymbol, Confidence, Edge, EdgeKind, Resolution, SlotEdge } from "../../resolver.ts";
import { covering, encloses } from "../../spans.ts";
import type { Site } from "../detail.ts";
import { bySource } from "./answers.ts";

export const Context = {
  entered: "entered",
  /** As `entered`, and it marks the edges that such a context leaves out. */
  passed: "passed",
  initialized: "initialized",
  /** A stored closure runs apart from the function that made it, so no caller has the edges to what that was passed. */
  stored: "stored",
} as const;

/** In the context of a closure, they stand before each id, and before those which a path into the caller leaves out. */
const [MADE, INNER] = ["\n+", "\n-"];

export type Lines = Pick<Site, "line" | "startLine" | "endLine">;
type AnyEdge = Edge | SlotEdge;

const SUREST_FIRST: readonly Confidence[] = ["exact", "dispatch", "guess"];
/** From the one that leaves out least. */
const WIDEST_FIRST = [undefined, Context.stored, Context.entered, Context.passed, Context.initialized];

export class EdgeSet {
  readonly cuts: BudgetCut[] = [];
  readonly #caller: CodeSymbol;
  /** The outermost function around the caller, whose parameters all the closures in it share. */
  readonly #outermost: CodeSymbol | undefined;
  readonly #edges = new Map<CodeSymbol | string, AnyEdge[]>();

  constructor(caller: CodeSymbol, symbols: readonly CodeSymbol[]) {
    this.#caller = caller;
    this.#outermost = outermostFunction(symbols, caller);
  }

  /** `target` is a symbol or a slot. */
  add(target: CodeSymbol | string, kind: EdgeKind, confidence: Confidence, lines: Lines, given?: string): void {
    const caller = this.#caller;
    const { line, startLine = line, endLine = line } = lines;
    const context =
      given ?? (typeof target !== "string" && this.#sharesParameters(target) ? undefined : Context.entered);
    const { path } = caller;
    const edge: AnyEdge =
      typeof target === "string"
        ? { caller, slot: target, path, line, startLine, endLine, kind, confidence, context }
        : { caller, callee: target, path, line, startLine, endLine, kind, confidence, context };
    append(this.#edges, target, edge);
  }

  /** For a closure whose maker was passed the symbols with these ids. `inner` came as the caller's own arguments. */
  contextOf(closure: CodeSymbol, ids: readonly string[], inner: readonly string[]): string | undefined {
    if (ids.length + inner.length === 0 || this.#sharesParameters(closure)) return undefined;
    const listed = (some: readonly string[]): string => unique(some.toSorted().map((id) => MADE + id)).join("");
    return Context.entered + listed(ids) + (inner.length > 0 ? INNER + listed(inner) : "");
  }

  /** Of the edges of one kind from a line to a target, only the best is kept. */
  finish(): Resolution {
    const edges = [...this.#edges.values()].flatMap((all) =>
      all.sort(inOrder).filter((edge, i) => edge.line !== all[i - 1]?.line || edge.kind !== all[i - 1]?.kind),
    );
    const isContextual = edges.some((edge) => narrowed(edge, Context.initialized) !== edge);
    return { edges: edges.sort(inOrder), isContextual, cuts: this.cuts };
  }

  #sharesParameters(callee: CodeSymbol): boolean {
    const outermost = this.#outermost;
    return callee.path === outermost?.path && callee !== outermost && encloses(outermost, callee);
  }
}

/** It may be the symbol itself. */
export function outermostFunction(symbols: readonly CodeSymbol[], inner: CodeSymbol): CodeSymbol | undefined {
  return covering(symbols, inner.line).find((outer) => outer.kind === "function" && encloses(outer, inner));
}

/** The ids that the context of a closure lists. */
export function passedIn(context: string): string[] {
  return context.replace(INNER, "").split(MADE).slice(1);
}

/** What becomes of an edge in a context. `passed` are the symbols that this lists: a class stands for its methods. */
export function narrowed(edge: AnyEdge, context: string, passed: readonly CodeSymbol[] = []): AnyEdge | undefined {
  const { caller, kind } = edge;
  if (context === Context.stored) return edge;
  if (edge.context === Context.passed) {
    const isOf = (given: CodeSymbol): boolean =>
      "callee" in edge &&
      given.path === edge.callee.path &&
      (given.kind === "class" ? encloses(given, edge.callee) : given === edge.callee);
    return passed.some(isOf) ? { ...edge, confidence: "dispatch" } : undefined;
  }
  if (caller.kind === "variable" || caller.kind === "field") {
    const isInitialized = context === Context.initialized;
    if (kind === "registration" || (kind === "reference" && isInitialized)) return undefined;
    if (kind === "use" && isInitialized && edge.context !== context) return { ...edge, context };
  }
  if (edge.context?.includes(INNER)) return { ...edge, context: edge.context.split(INNER)[0] };
  return edge.context === undefined ? { ...edge, context: passed.length > 0 ? context : Context.entered } : edge;
}

function inOrder(a: AnyEdge, b: AnyEdge): number {
  return (
    a.line - b.line ||
    compareText(a.kind, b.kind) ||
    ("slot" in a ? ("slot" in b ? compareText(a.slot, b.slot) : 1) : "slot" in b ? -1 : bySource(a.callee, b.callee)) ||
    SUREST_FIRST.indexOf(a.confidence) - SUREST_FIRST.indexOf(b.confidence) ||
    (WIDEST_FIRST as unknown[]).indexOf(a.context) - (WIDEST_FIRST as unknown[]).indexOf(b.context) ||
    compareText(a.context ?? "", b.context ?? "") ||
    a.startLine - b.startLine ||
    b.endLine - a.endLine
  );
}
