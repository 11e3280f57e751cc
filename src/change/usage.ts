// Who in the product used a symbol before the change.

import { runs } from "../graph/directions.ts";
import { innermostSymbol } from "../graph/enclosing.ts";
import type { Graph } from "../graph/graph.ts";
import type { Product } from "../graph/product.ts";
import { conventionsOf } from "../languages/registry.ts";
import type { CodeSymbol, Edge } from "../languages/resolver.ts";
import { covering } from "../languages/spans.ts";
import { wordsOf } from "../languages/text.ts";
import { groupBy, lazyList, remembered } from "../support/collections.ts";
import type { Ancestry } from "./ancestry.ts";
import type { CodeText } from "./code-text.ts";
import type { Comparison } from "./comparison.ts";

/** With this many users, a symbol is in wide use. */
const WIDE_USE = 8;
/** So are the targets of a call that has more than these. */
const MAX_TARGETS = 16;

export class Usage {
  readonly #base: Graph;
  readonly #head: Graph;
  readonly #ancestry: Ancestry;
  readonly #product: Product;
  readonly #code: CodeText;
  readonly #calls = new Map<CodeSymbol, Iterable<Edge>>();
  readonly #sureCalls = new Map<CodeSymbol, Iterable<Edge>>();
  readonly #isWide = new Map<string, Map<CodeSymbol, boolean>>();
  readonly #namesakes = new Map<string, ReadonlyMap<string, readonly CodeSymbol[]>>();
  readonly #targets = new Map<CodeSymbol, ReadonlyMap<string, readonly Edge[]>>();
  readonly #isMany = new WeakMap<readonly Edge[], boolean>();
  readonly #isFed = new Map<CodeSymbol, boolean>();
  readonly #isClass = new Map<string, boolean>();
  readonly #isNamed = new Map<string, boolean>();

  constructor({ base, head, product }: Comparison, ancestry: Ancestry, code: CodeText) {
    this.#base = base;
    this.#head = head;
    this.#ancestry = ancestry;
    this.#product = product;
    this.#code = code;
  }

  /** Whether any of the other product code passes that called, at the base, what this symbol at head was. */
  hadCaller(symbol: CodeSymbol, passes: (caller: CodeSymbol) => boolean = () => true): boolean {
    const former = this.#ancestry.formerOf(symbol);
    return former !== undefined && this.#wasCalled(former, passes, true);
  }

  /**
   * A user is a function, or a class or a component instance with all that it holds. Guesses count only against a guess:
   * one more unknown `x.get()` says little where many lead to the same `get`. Likewise, the many saves that happen to
   * send a signal do not count against code that sends it by name.
   */
  isInWideUse(symbol: CodeSymbol, entered?: Edge): boolean {
    if (entered && this.isOneOfMany(entered)) return true;
    const withGuesses = entered?.confidence === "guess";
    const withLibraries = !entered || isByLibrary(entered);
    const known = remembered(this.#isWide, `${withGuesses} ${withLibraries}`, () => new Map<CodeSymbol, boolean>());
    return remembered(known, symbol, () => {
      const [callers, users] = [new Set<CodeSymbol>(), new Set<CodeSymbol | string>()];
      const makesItWide = (caller: CodeSymbol, edge: Edge): boolean => {
        if ((!withLibraries && isByLibrary(edge)) || callers.add(caller).size < WIDE_USE) return false;
        for (const each of users.size > 0 ? [caller] : callers) users.add(this.#ownerOf(each) ?? each);
        return users.size >= WIDE_USE;
      };
      const former = this.#ancestry.formerOf(symbol);
      if (former) return this.#overloadsOf(former).some((each) => this.#wasCalled(each, makesItWide, withGuesses));
      // A new override has the users of the method that it overrides.
      for (const edge of this.#head.eachEdgeTo(symbol, { withGuesses: false, admits: this.#admits }))
        if (edge.confidence === "dispatch" && this.#isOld(edge) && makesItWide(edge.caller, edge)) return true;
      return false;
    });
  }

  /**
   * A dispatcher's `job->run()` runs every job there is, so it says as little of each as one more caller of many does.
   * The targets of a pointer, as in `table[op](x)`, go by names that the line does not hold.
   */
  isOneOfMany({ caller, callee, path, line, confidence }: Edge): boolean {
    if (confidence === "exact" || caller.kind === "element") return false;
    const keyOf = (at: number, { kind, name, qualifiedName }: CodeSymbol): string => {
      const own = name.split(".").at(-1) ?? name;
      return kind === "function" && name === qualifiedName && !this.#code.lines(path)[at - 1]?.includes(own)
        ? `${at}`
        : `${at} ${own}`;
    };
    const targets = remembered(this.#targets, caller, () => {
      const edges = this.#head.unfold(this.#head.outgoing(caller).filter((edge) => edge.confidence !== "exact"));
      return groupBy(
        edges.filter((edge) => this.#product.has(edge.callee)),
        (edge) => keyOf(edge.line, edge.callee),
      );
    });
    const sharing = targets.get(keyOf(line, callee)) ?? [];
    return remembered(
      this.#isMany,
      sharing,
      () => new Set(sharing.map((edge) => edge.callee.qualifiedName)).size > MAX_TARGETS,
    );
  }

  /** No edge leads to a type, so its users are the product's files that name it. */
  isWidelyNamed({ path, name }: Pick<CodeSymbol, "path" | "name">): boolean {
    return this.#filesNaming(path, name).length >= WIDE_USE;
  }

  /**
   * Whether a virtual call leads to a class that no product code names, and so none creates. That says something only
   * if the product does name another of the call's targets: a library leaves them all to its users.
   */
  leadsToUnusedClass({ caller, callee, line, confidence, kind }: Edge): boolean {
    if (confidence !== "dispatch" || kind !== "call" || this.#isOfNamedClass(callee) !== false) return false;
    return covering(this.#head.edgesFrom(caller), line).some(
      (other) =>
        other.callee.name === callee.name && other.confidence === "dispatch" && this.#isOfNamedClass(other.callee),
    );
  }

  #wasCalled(former: CodeSymbol, passes: (caller: CodeSymbol, edge: Edge) => boolean, withGuesses: boolean): boolean {
    for (const edge of this.#callsOf(former, withGuesses))
      if (this.#canRun(edge.caller) && passes(edge.caller, edge)) return true;
    return false;
  }

  /** To their users, `put(int)` and `put(float)` are one function. */
  #overloadsOf(former: CodeSymbol): readonly CodeSymbol[] {
    if (former.overload === undefined) return [former];
    const byName = remembered(this.#namesakes, former.path, () =>
      groupBy(this.#base.symbolsIn(former.path), ({ qualifiedName }) => qualifiedName),
    );
    return byName.get(former.qualifiedName) ?? [former];
  }

  /** Code in wide use has hundreds, of which few need to be found. */
  #callsOf(former: CodeSymbol, withGuesses = true): Iterable<Edge> {
    const counts = (edge: Edge): boolean => runs(edge) && edge.caller !== former && this.#product.has(edge.caller);
    return remembered(withGuesses ? this.#calls : this.#sureCalls, former, () =>
      lazyList(this.#base.eachEdgeTo(former, { withGuesses, admits: this.#admits }), counts),
    );
  }

  readonly #admits = (path: string): boolean => this.#product.hasFile(path);

  #isOld(edge: Edge): boolean {
    return runs(edge) && !this.#ancestry.fileOf("head", edge.path)?.diff.isChanged(edge.line);
  }

  /** A port that nothing in the product is connected to calls nobody. */
  #canRun(symbol: CodeSymbol): boolean {
    if (symbol.kind !== "element" || symbol.entryPoint) return true;
    return remembered(this.#isFed, symbol, () => {
      const elements = new Set([symbol]);
      for (const element of elements) {
        if (element.kind !== "element" || element.entryPoint) return true;
        for (const { caller } of this.#callsOf(element)) elements.add(caller);
      }
      return false;
    });
  }

  /** The qualified name of the outermost class around a symbol, or of an element's owner. */
  #ownerOf({ path, kind, qualifiedName }: CodeSymbol): string | undefined {
    const { separator } = conventionsOf(path);
    const scopes = qualifiedName.split(separator).slice(0, kind === "class" ? undefined : -1);
    const last = kind === "element" ? scopes.length - 1 : scopes.findIndex((name) => this.#namesClass(path, name));
    return last < 0 ? undefined : scopes.slice(0, last + 1).join(separator);
  }

  #namesClass(path: string, name: string): boolean {
    const { snapshot } = this.#base;
    const language = snapshot.languageOf(path) ?? this.#head.snapshot.languageOf(path);
    return remembered(this.#isClass, `${language?.name} ${name}`, () =>
      snapshot.symbolsNamed(language, name).some(({ kind }) => kind === "class"),
    );
  }

  /** Undefined for what is no method. The class's own code does not count. */
  #isOfNamedClass({ path, qualifiedName }: CodeSymbol): boolean | undefined {
    const { separator } = conventionsOf(path);
    const name = qualifiedName.split(separator).at(-2);
    if (!name || !this.#product.hasFile(path) || !this.#namesClass(path, name)) return undefined;
    const isOwn = (file: string, line: number): boolean =>
      innermostSymbol(this.#head.symbolsIn(file), line)?.qualifiedName.split(separator).includes(name) ?? false;
    const namesIt = (file: string): boolean =>
      !this.#head.snapshot.tree.entries.has(file) ||
      this.#code
        .lines(file)
        .some((text, i) => text.includes(name) && wordsOf(text).includes(name) && !isOwn(file, i + 1));
    return remembered(this.#isNamed, `${separator}${name}`, () => this.#filesNaming(path, name).some(namesIt));
  }

  #filesNaming(path: string, name: string): string[] {
    const { snapshot } = this.#head;
    const language = snapshot.languageOf(path);
    return language
      ? snapshot
          .sources(language)
          .mentioning(name)
          .filter((file) => this.#product.hasFile(file))
      : [];
  }
}

function isByLibrary({ kind, confidence }: Edge): boolean {
  return kind === "implicit" && confidence === "dispatch";
}
