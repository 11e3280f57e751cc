// The call graph of a snapshot with its F Prime model woven in.

import type { Limit } from "../../../contract/limits.ts";
import { cpp } from "../../../languages/cpp/index.ts";
import { fpp } from "../../../languages/fpp/index.ts";
import type { CodeSymbol, Contexts, Edge } from "../../../languages/resolver.ts";
import { lazy } from "../../../support/collections.ts";
import type {
  ChangedLines,
  ComparedConstant,
  FrameworkGraph,
  FrameworkHost,
  FrameworkStart,
  Overlay,
} from "../../framework.ts";
import type { CompiledModel } from "../compile.ts";
import { Deployments } from "../model/deployments.ts";
import { compareConstants } from "../starts/constants.ts";
import type { ModelSide } from "../starts/model-change.ts";
import { startsSince } from "../starts/starts.ts";
import { keyOfData, Stubs } from "../stubs/stubs.ts";
import { PossibleCallers } from "./callers.ts";
import { rewriteEdges } from "./code-edges.ts";
import { InstanceContexts } from "./contexts.ts";
import { Implementations } from "./implementations.ts";
import { limitsOn } from "./limits.ts";
import { ModelEdges } from "./model-edges.ts";
import type { ModelParts } from "./parts.ts";
import { ModelSymbols } from "./symbols.ts";
import { PortValues } from "./values.ts";
import { Wiring } from "./wiring.ts";

export class FprimeGraph implements FrameworkGraph, Overlay {
  readonly overlay: Overlay = this;
  readonly #parts: ModelParts;
  readonly #wiring = lazy(() => new Wiring(this.#parts));
  readonly #edges = lazy(() => new ModelEdges(this.#parts, this.#wiring()));
  readonly #callers = lazy(() => new PossibleCallers(this.#parts, this.#wiring));
  readonly values = new PortValues(() => this.#parts, this.#wiring);

  constructor({ model, owners, stubs: written }: CompiledModel, host: FrameworkHost) {
    const stubs = new Stubs(written, host);
    this.#parts = {
      host,
      model,
      owners,
      deployments: new Deployments(model, host.deployments),
      stubs,
      symbols: new ModelSymbols(owners, host.sources(fpp)),
      contexts: new InstanceContexts(owners.all),
      implementations: new Implementations(host, stubs),
    };
  }

  covers({ path }: CodeSymbol): boolean {
    const { host } = this.#parts;
    return host.sources(cpp).has(path) || host.sources(fpp).has(path);
  }

  edgesFrom(symbol: CodeSymbol, entered: Contexts): readonly Edge[] {
    const { symbols, contexts, host } = this.#parts;
    const context = contexts.read(entered.frameworkContext);
    const meaning = symbols.meaningOf(symbol);
    if (meaning) return this.#edges().edgesFrom(meaning, context?.entry ?? "plain");
    const edges = host.code.edgesFrom(symbol, entered.context);
    return host.sources(cpp).has(symbol.path) ? rewriteEdges(this.#parts, edges, context) : edges;
  }

  possibleCallers(symbol: CodeSymbol): Iterable<CodeSymbol> {
    return this.#callers().of(symbol);
  }

  deployments(): readonly string[] {
    return this.#parts.deployments.all();
  }

  nameOf(symbol: CodeSymbol): string {
    return this.#isOwn(symbol) ? symbol.qualifiedName : this.#parts.host.code.nameOf(symbol);
  }

  definitionsOf(symbol: CodeSymbol): readonly CodeSymbol[] {
    const { host, stubs } = this.#parts;
    return this.#isOwn(symbol) ? [symbol] : host.code.definitionsOf(symbol).filter(({ path }) => !stubs.has(path));
  }

  /** C++ knows a type or constant of the model by its generated declaration. */
  mayDenote(user: CodeSymbol, line: number, target: CodeSymbol, written?: string): boolean {
    const { host, stubs } = this.#parts;
    if (this.#isOwn(user) || this.#isOwn(target)) return false;
    const generated = fpp.dialectOf(target.path) ? stubs.symbolsFor(keyOfData(target.path, target.index)) : [];
    return [target, ...generated].some((each) => host.code.mayDenote(user, line, each, written));
  }

  symbolsIn(path: string): readonly CodeSymbol[] {
    return this.#parts.symbols.madeIn(path);
  }

  entryPoints(): readonly CodeSymbol[] {
    return this.#parts.symbols.all().filter(({ entryPoint }) => entryPoint);
  }

  startsSince(base: FrameworkGraph | undefined, lines: ChangedLines): readonly FrameworkStart[] {
    return startsSince(this.#side(), base instanceof FprimeGraph ? base.#side() : undefined, lines);
  }

  constantsSince(base: FrameworkGraph | undefined, lines: ChangedLines): readonly ComparedConstant[] {
    const isComparable = base instanceof FprimeGraph && lines.paths.some(fpp.dialectOf);
    return isComparable ? compareConstants(this.#parts, base.#parts, lines) : [];
  }

  limitsOn(visited: ReadonlySet<CodeSymbol>): readonly Limit[] {
    return limitsOn(this.#parts, visited);
  }

  #side(): ModelSide {
    return { ...this.#parts, wiring: this.#wiring, edges: this.#edges };
  }

  #isOwn(symbol: CodeSymbol): boolean {
    return this.#parts.symbols.meaningOf(symbol) !== undefined;
  }
}
