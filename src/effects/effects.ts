// What a change did for a line or a symbol, compared with the base.

import type { Analysis } from "../change/analysis.ts";
import type { DeclarationChange } from "../change/declarations.ts";
import { asSeeds, type Start } from "../change/starts/start.ts";
import { compareEffects, type Effect } from "../contract/effects.ts";
import type { Product } from "../graph/product.ts";
import { Doubt, doubtOfEdge, Reach, type Witness } from "../graph/reach.ts";
import { pathTo, type Visit } from "../graph/search.ts";
import { asOperand } from "../languages/expressions.ts";
import type { Span } from "../languages/facts.ts";
import { conventionsOf } from "../languages/registry.ts";
import type { CodeSymbol, Edge } from "../languages/resolver.ts";
import { covering, spanOf } from "../languages/spans.ts";
import { lazy, remembered } from "../support/collections.ts";
import { isInvariant, onlyLocates } from "../values/assertions.ts";
import { rulesOut } from "../values/ruled-out.ts";
import { traceBack } from "../values/trace.ts";
import type { Value } from "../values/value.ts";
import { Arrivals, type PathArrival } from "./arrivals.ts";
import { Callers } from "./callers.ts";
import { Feeding } from "./feeding.ts";
import type { Weakening } from "./guards.ts";
import { sortStarts } from "./openings.ts";
import { Sameness } from "./sameness.ts";

/** An effect, and the path that has it. */
export interface PathEffect {
  readonly effect: Effect;
  readonly witness: Witness<Start>;
}

export class Effects {
  readonly feeding: Feeding;
  readonly callers: Callers;
  readonly #analysis: Analysis;
  readonly #sameness: Sameness;
  readonly #product: Product;
  readonly #arrivalsAt = new Map<CodeSymbol, readonly PathArrival[]>();

  constructor(analysis: Analysis) {
    this.#analysis = analysis;
    this.#sameness = new Sameness(analysis);
    this.#product = analysis.comparison.product;
    this.feeding = new Feeding(analysis, () => this.#starts().openings);
    this.callers = new Callers(analysis, {
      openings: () => this.#starts().openings,
      values: () => [...analysis.values.arrivals(), ...this.feeding.unchecked()],
      isOnPath: (symbol) => this.#arrivalsOf(symbol).some(({ isInWideUse }) => !isInWideUse),
    });
  }

  /** Only product code feeds, opens or calls. */
  inProduct(path: string, effect: Effect): Effect {
    return this.#product.hasFile(path) ? effect : "tested";
  }

  /** For lines that meet rule 1. */
  ofChangedLines(path: string, span: Span): Effect {
    const [sameness, analysis] = [this.#sameness, this.#analysis];
    if (sameness.leftNameBehind(path, span)) return "written";
    const difference = sameness.ofLines(path, span);
    if (!difference) return analysis.cosmetics.isCosmetic(path, span) ? "unchanged" : "written";
    return difference.weakening
      ? this.inProduct(path, this.#ofWeakening(path, span, difference.weakening))
      : "unchanged";
  }

  /** For an untouched line whose guard was changed or deleted. */
  ofLostGuard(symbol: CodeSymbol, line: number): Effect {
    const revival = this.#analysis.revived.at(symbol.path, line);
    if (revival) return this.#product.has(symbol) ? this.inProduct(revival.path, "written") : "written";
    if (!this.#product.has(symbol)) return "tested";
    return this.#ofWeakening(symbol.path, spanOf(line), this.#sameness.weakeningAt(symbol, line));
  }

  /** For a line that uses a changed declaration. A constant or a field is an operand, wherever else it is used. */
  ofDeclaration(
    { symbol, source: edited = symbol, gone, anchor }: DeclarationChange,
    path: string,
    span: Span,
  ): Effect {
    const { usage, sources } = this.#analysis;
    // Nobody forgets so many uses: a library supplies it now, as when a project's own `CHECK` goes.
    if (gone?.kind === "macro" && usage.isWidelyNamed({ path, name: gone.name }))
      return this.inProduct(anchor.path, "background");
    if (!symbol || !edited || !this.#product.hasFile(anchor.path)) return this.inProduct(anchor.path, "fed");
    if (edited.kind === "macro" && this.#isDefinedAlike(edited)) return "unchanged";
    const isValueAlike = /^(?:field|variable)$/.test(edited.kind) && this.#analysis.values.isInitializedAlike(edited);
    if (this.#sameness.isDeclaredAlike(edited, !isValueAlike)) return "unchanged";
    const isLocated = (assertion: Value): boolean => isInvariant(assertion) && onlyLocates(assertion, symbol.name);
    if (/^(?:field|variable)$/.test(symbol.kind) && this.#assertionsOn(path, span).some(isLocated)) return "background";
    const isType = symbol.kind === "class" || symbol.kind === "type";
    const isCalled = symbol.kind === "function" || sources.head.parametersOf(symbol) !== undefined;
    const definitions = this.#analysis.comparison.head.definitionsOf(symbol);
    const isWide = isType
      ? usage.isWidelyNamed(symbol)
      : isCalled && definitions.some((code) => usage.isInWideUse(code));
    return isWide ? "background" : "fed";
  }

  /** For the line of a call that has another target. Another overload of what is in wide use is a changed declaration. */
  ofRebound(edge: Edge): Effect {
    const { ancestry, usage } = this.#analysis;
    const { callee } = edge;
    if (callee.overload === undefined) return "fed";
    const { same, namesakes } = ancestry.formerCallsLike(edge);
    const hadOverload = [...same, ...namesakes].some((former) => former.callee.qualifiedName === callee.qualifiedName);
    return hadOverload && usage.isInWideUse(callee) ? "background" : "fed";
  }

  /** For a symbol that the change reaches by that path, among others. */
  ofSymbol(symbol: CodeSymbol, witness: Witness<Start>): Effect {
    const { ancestry } = this.#analysis;
    if (!ancestry.formerOf(symbol) && symbol.kind !== "element") return this.inProduct(symbol.path, "written");
    const effects = [
      ...this.#arrivalsOf(symbol).map(({ effect }) => effect),
      ...(this.feeding.feeds(symbol) ? (["fed"] as const) : []),
    ];
    return effects.sort(compareEffects)[0] ?? this.ofFarPaths([symbol], witness.doubt, witness)?.effect ?? "unchanged";
  }

  /** The paths to these lines that can block, the gravest first, then the surest, then the shortest. */
  ofClosePaths(targets: readonly CodeSymbol[], span: Span | undefined): PathEffect[] {
    const arrivalsOf = (symbol: CodeSymbol): readonly PathArrival[] => {
      const fromOutside = this.#arrivals().fromOutside(symbol);
      const counts = fromOutside.length > 0 && span && this.#runsWhatItIsGiven(symbol.path, span);
      return counts ? [...this.#arrivalsOf(symbol), ...fromOutside] : this.#arrivalsOf(symbol);
    };
    const found = targets.flatMap((symbol) =>
      arrivalsOf(symbol).flatMap(({ visit, effect, isInWideUse = false, isFirst }): PathEffect | never[] => {
        const isMoot = (lines: Span): boolean =>
          this.#isInvariant(symbol.path, lines) ||
          this.feeding.isBesideThePoint(visit.origin, isInWideUse, symbol.path, lines);
        if (span && !isFirst && isMoot(span)) return [];
        const witness = { visit, doubt: doubtOf(visit) };
        if ((effect === "called" && symbol.kind === "variable") || this.#isRuledOut(visit, span)) return [];
        return { witness, effect: witness.doubt === Doubt.unparsed ? "unknown" : effect };
      }),
    );
    return found.sort(
      (a, b) =>
        compareEffects(a.effect, b.effect) ||
        a.witness.doubt - b.witness.doubt ||
        a.witness.visit.hops - b.witness.visit.hops,
    );
  }

  /**
   * `background` or `tested`, by the best path with at most that doubt. Undefined if all paths were there at the base.
   * A path that is `known` to lead there often spares the search.
   */
  ofFarPaths(targets: readonly CodeSymbol[], maxDoubt: Doubt, known?: Witness<Start>): PathEffect | undefined {
    const find = (reach: Reach<Start>): Witness<Start> | undefined => {
      const witness = reach.find(targets);
      return witness && witness.doubt <= Math.max(maxDoubt, Doubt.seed) ? witness : undefined;
    };
    const isOfProduct = (witness: Witness<Start>): boolean =>
      this.#product.has(witness.visit.symbol) && pathTo(witness.visit).every(({ caller }) => this.#product.has(caller));
    const { openings, ofTests } = this.#sites();
    const far =
      known && openings.has(siteOf(known.visit.origin)) && isOfProduct(known) ? known : find(this.#fromOpenings());
    if (far) return { effect: isOfProduct(far) ? "background" : "tested", witness: far };
    const tested = known && ofTests.has(siteOf(known.visit.origin)) ? known : find(this.#fromTests());
    return tested && { effect: "tested", witness: tested };
  }

  /** Without its parentheses, `2 + 8` is another value to `3 * SIZE`. */
  #isDefinedAlike(macro: CodeSymbol): boolean {
    const { sources, values } = this.#analysis;
    const tokens = sources.head.expressionIn(macro.path, macro) ?? [];
    const body = tokens.slice(tokens.indexOf(macro.name) + 1);
    return asOperand(body) === body && values.isInitializedAlike(macro);
  }

  /** To a shell, an `eval` or a deserialiser of anything but a constant, one more entry point counts however far it is. */
  #runsWhatItIsGiven(path: string, span: Span): boolean {
    const { flows } = this.#analysis.values;
    return flows
      .sinksOn(path, span)
      .some(
        ({ kind, operands }) =>
          /^(?:shell|eval|deserialisation)$/.test(kind) && traceBack(flows, operands).kind !== "constant",
      );
  }

  /** Whether a call on the way passes a constant that keeps control from the next call, or from the line. */
  #isRuledOut(visit: Visit, span: Span | undefined): boolean {
    const edges = pathTo(visit);
    return edges.some((edge, i) => {
      const line = edges[i + 1]?.line ?? span?.startLine;
      const isOfCode = edge.caller.kind !== "element" && edge.callee.kind === "function";
      return isOfCode && line !== undefined && rulesOut(this.#analysis.values.flows, [edge], line);
    });
  }

  #ofWeakening(path: string, span: Span, weakening: Weakening | undefined): Effect {
    if (!weakening) return "unchanged";
    if (!weakening.wasAround && this.#isInvariant(path, span)) return "background";
    const operands = this.#analysis.code.namesUsedIn(path, span);
    if (operands.some(({ name }) => weakening.checked.has(name))) return "fed";
    // A run that a lost assertion stopped is no worse off for failing another.
    const isAssertion = (): boolean => this.#assertionsOn(path, span).length > 0;
    return weakening.isIncidental || (weakening.isOfAssertions && isAssertion()) ? "background" : "opened";
  }

  /** In a template or a macro, each user brings its own `sizeof(T)`. */
  #isInvariant(path: string, span: Span): boolean {
    const { comparison, code } = this.#analysis;
    const assertions = this.#assertionsOn(path, span);
    if (assertions.length === 0 || !assertions.every(isInvariant)) return false;
    const isGeneric = ({ kind, startLine }: CodeSymbol): boolean =>
      kind === "macro" ||
      (kind !== "file" && conventionsOf(path).isGeneric?.(code.lines(path)[startLine - 1] ?? "") === true);
    return !covering(comparison.head.symbolsIn(path), span.startLine).some(isGeneric);
  }

  #assertionsOn(path: string, span: Span): Value[] {
    return this.#analysis.values.flows.assertionsOn(path, span);
  }

  #arrivalsOf(symbol: CodeSymbol): readonly PathArrival[] {
    return remembered(this.#arrivalsAt, symbol, () => this.#arrivals().at(symbol));
  }

  readonly #starts = lazy(() =>
    sortStarts({ analysis: this.#analysis, sameness: this.#sameness }, asSeeds(this.#analysis.starts())),
  );

  readonly #sites = lazy(() => ({
    openings: new Set(this.#starts().openings.map(siteOf)),
    ofTests: new Set(this.#starts().ofTests.map(siteOf)),
  }));

  readonly #arrivals = lazy(() => new Arrivals(this.#analysis, this.#starts().openings));
  readonly #fromOpenings = lazy(() => this.#reachOf(this.#starts().openings));
  readonly #fromTests = lazy(() => this.#reachOf(this.#starts().ofTests));

  #reachOf(seeds: readonly Start[]): Reach<Start> {
    const { comparison, policy } = this.#analysis;
    return new Reach(comparison.head, seeds, policy);
  }
}

/** The same for every copy of a start. */
function siteOf({ edge, symbol }: Start): Edge | CodeSymbol {
  return edge ?? symbol;
}

function doubtOf(visit: Visit<Start>): Doubt {
  return Math.max(visit.origin.doubt ?? Doubt.none, ...pathTo(visit).map(doubtOfEdge)) as Doubt;
}
