// The functions and variables at head that behave differently from the base's, whoever calls them.
import { LineDiff } from "../../change/line-diff.ts";
import { pairSymbols } from "../../change/pairing.ts";
import type { Change } from "../../git/types.ts";
import { isAnonymous } from "../../graph/enclosing.ts";
import { definitionsIn, symbolsOf } from "../../languages/python/code.ts";
import { isPythonTest } from "../../languages/python/conventions.ts";
import type { CodeSymbol } from "../../languages/resolver.ts";
import type { Side, Sides } from "../side.ts";
import type { Versions } from "./versions.ts";

/** What is new, differs from its former self, uses a rebound name, or has lost an override. */
export class ChangedCode {
  readonly #formerSelves = new Map<CodeSymbol, CodeSymbol | undefined>();
  readonly #inherited = new Set<CodeSymbol>();
  readonly #versions: Versions;

  constructor({ files }: Change, sides: Sides, versions: Versions) {
    this.#versions = versions;
    for (const { base, head, hunks, opaque } of files) {
      if (!head || !sides.head.changed.includes(head.path) || isPythonTest(head.path)) continue;
      const diff = LineDiff.ofHead(hunks);
      const symbols = sides.head.graph.symbolsIn(head.path);
      const formerSelves = pairSymbols(base ? sides.base.graph.symbolsIn(base.path) : [], symbols, diff);
      for (const symbol of symbols) {
        const isCode = symbol.kind !== "file" && symbol.kind !== "class" && !isAnonymous(symbol);
        // Lines that are deleted from the end of a function leave their gap just after it.
        const isTouched = opaque || diff.firstTouched({ ...symbol, endLine: symbol.endLine + 1 }) !== undefined;
        if (isCode && isTouched) this.#formerSelves.set(symbol, formerSelves.get(symbol));
      }
      const inherited = base ? newlyInherited(sides, base.path, head.path) : [];
      for (const symbol of inherited) this.#inherited.add(symbol);
    }
  }

  get isEmpty(): boolean {
    return this.#formerSelves.size + this.#inherited.size === 0 && this.#versions.rebound.isEmpty;
  }

  has(symbol: CodeSymbol): boolean {
    const former = this.#formerSelves.get(symbol);
    const differs = former
      ? this.#versions.differ((side) => [side === "base" ? former : symbol])
      : this.#formerSelves.has(symbol);
    return differs || this.#inherited.has(symbol) || this.#versions.rebound.usedBy(symbol) !== undefined;
  }
}

/** The methods that run in place of the overrides that a file has lost. */
function newlyInherited({ base, head }: Sides, basePath: string, headPath: string): CodeSymbol[] {
  const classesIn = ({ code }: Side, path: string) =>
    code.unit(path)?.definitions.filter(({ scope }) => scope.bases) ?? [];
  return classesIn(head, headPath).flatMap((now) => {
    const old = classesIn(base, basePath).find(({ name }) => name === now.name);
    const lost = (old?.variables ?? []).map(({ name }) => name).filter((name) => !now.variable(name));
    return lost
      .flatMap((name) =>
        head.code
          .ancestryOf(now)
          .flatMap((ancestor) => ancestor.variable(name) ?? [])
          .slice(0, 1),
      )
      .flatMap((member) => [...symbolsOf(member), ...definitionsIn(member).map(({ symbol }) => symbol)]);
  });
}
