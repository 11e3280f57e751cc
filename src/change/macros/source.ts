// The macros that an edited `#define`, `#undef` or `#include` brings or takes away.
import type { Graph } from "../../graph/graph.ts";
import type { Place } from "../../graph/steps.ts";
import type { Language } from "../../languages/language.ts";
import { conventionsOf } from "../../languages/registry.ts";
import type { CodeSymbol } from "../../languages/resolver.ts";
import { unique, uniqueBy } from "../../support/collections.ts";
import type { CodeText } from "../code-text.ts";
import type { Comparison, FileSide } from "../comparison.ts";

/** `null` is the value of a macro that is not defined. */
export type Transition = readonly [before: string | null, after: string | null];

export interface Toggle {
  readonly language: Language | undefined;
  readonly name: string;
  readonly anchor: Place;
  /** Without one, any file that names it may be affected. */
  readonly onlyUser?: string;
  /** The ways in which it may have changed for a file. */
  valuesIn(path: string, formerPath: string): readonly Transition[];
}

export function sourceToggles(comparison: Comparison, code: CodeText): Toggle[] {
  const edits = comparison.files.flatMap(({ base, head }) =>
    base && head && conventionsOf(head.path).testedMacros ? new Edit(comparison, base, head) : [],
  );
  return [
    ...uniqueBy(
      edits.flatMap((edit) => edit.defines()),
      ({ name }) => name,
    ),
    ...edits.flatMap((edit) => [...edit.undefines(), ...edit.includes(code)]),
  ];
}

class Edit {
  readonly #comparison: Comparison;
  readonly #sides: { readonly base: FileSide; readonly head: FileSide };

  constructor(comparison: Comparison, base: FileSide, head: FileSide) {
    this.#comparison = comparison;
    this.#sides = { base, head };
  }

  /** Those that it defines on one side only. */
  defines(): Toggle[] {
    const { base, head } = this.#sides;
    const onlyIn = (side: FileSide, other: FileSide): CodeSymbol[] => {
      const names = new Set(other.symbols.map(({ name }) => name));
      return side.symbols.filter(({ kind, name }) => kind === "macro" && !names.has(name));
    };
    return [
      ...onlyIn(head, base).map((macro) =>
        this.#asSeen(macro.name, head.diff.firstChanged(macro) ?? head.diff.nearestHunk(macro.line)),
      ),
      ...onlyIn(base, head).map((macro) => this.#asSeen(macro.name, base.diff.across(macro.line))),
    ];
  }

  /** Any that the file itself tests; and for its includers, the constants that it now does or does not pass on. */
  includes(code: CodeText): Toggle[] {
    const { path } = this.#sides.head;
    const { includedBy, testedMacros, isTranslationUnit } = conventionsOf(path);
    const edited = [...this.#directives("head", includedBy), ...this.#directives("base", includedBy)];
    const tested = (edited[0] && testedMacros?.(code.lines(path).join("\n"))) ?? [];
    const own = [...tested].map((name) => ({ ...this.#asSeen(name, edited[0]?.line ?? 1), onlyUser: path }));
    const passed = (isTranslationUnit?.(path) ? [] : edited).flatMap(({ operand, line }) =>
      this.#constantsOf(operand).map((name) => this.#asSeen(name, line)),
    );
    return [...own, ...passed.filter(({ valuesIn }) => valuesIn(path, this.#sides.base.path).length > 0)];
  }

  /** The macros without parameters in the files that an `#include` could mean. */
  #constantsOf(written: string): readonly string[] {
    const graph = this.#comparison.head;
    const ending = `/${written.replace(/^(?:\.\.?\/)+/, "")}`;
    const paths = graph.snapshot.sourcePaths.filter((path) => `/${path}`.endsWith(ending));
    const isConstant = ({ kind, path, line, name }: CodeSymbol) =>
      kind === "macro" && !graph.snapshot.lines(path)[line - 1]?.includes(`${name}(`);
    return unique(
      paths.flatMap(
        (path) =>
          graph.snapshot
            .file(path)
            ?.symbols.filter(isConstant)
            .map(({ name }) => name) ?? [],
      ),
    );
  }

  /** For the file, and for those that see a definition in it. One that only makes room for another changes nothing. */
  undefines(): Toggle[] {
    const graph = this.#comparison.head;
    const { path, symbols } = this.#sides.head;
    const { undefinedBy } = conventionsOf(path);
    const [removed, added] = [this.#directives("base", undefinedBy), this.#directives("head", undefinedBy)];
    return [...removed, ...added].flatMap((directive) => {
      const { operand: name, line } = directive;
      const isAdded = added.includes(directive);
      const own = symbols.filter((symbol) => symbol.kind === "macro" && symbol.name === name);
      const isMoved = (isAdded ? removed : added).some(({ operand }) => operand === name);
      if (isMoved || own.some((macro) => macro.line >= line)) return [];
      const valuesIn = (user: string): Transition[] =>
        user === path || own.some((macro) => sees(graph, user, macro)) ? [isAdded ? ["1", null] : [null, "1"]] : [];
      return { ...this.#asSeen(name, line), valuesIn };
    });
  }

  /** The changed lines of one side that have such an operand, each with its line at head. */
  #directives(side: "base" | "head", operandOf?: (line: string) => string | undefined) {
    const { path, diff } = this.#sides[side];
    const lines = this.#comparison[side].snapshot.lines(path);
    return diff.changedSpans.flatMap(({ startLine, endLine }) =>
      lines.slice(startLine - 1, endLine).flatMap((text, index) => {
        const [operand, line] = [operandOf?.(text), startLine + index];
        return operand ? { operand, line: side === "base" ? diff.across(line) : line } : [];
      }),
    );
  }

  /** It changed for the files that see a definition on one side only. */
  #asSeen(name: string, line: number): Toggle {
    const { base, head } = this.#comparison;
    const { path } = this.#sides.head;
    return {
      language: head.snapshot.languageOf(path),
      name,
      anchor: { path, line },
      valuesIn(user, formerPath) {
        const [before, after] = [valueSeen(base, formerPath, name), valueSeen(head, user, name)];
        return (before === null) === (after === null) ? [] : [[before, after]];
      },
    };
  }
}

/** The body of the macro that a file sees: `null` if there is none, and empty if there are several. */
export function valueSeen(graph: Graph, path: string, name: string): string | null {
  const language = graph.snapshot.languageOf(path);
  const [macro, ...others] = (language ? graph.snapshot.sources(language).declaring(name) : [])
    .flatMap(({ symbols }) => symbols)
    .filter((symbol) => symbol.kind === "macro" && symbol.name === name && sees(graph, path, symbol));
  if (!macro) return null;
  return others.length > 0 ? "" : bodyOf(graph, macro);
}

export function sees(graph: Graph, path: string, macro: CodeSymbol): boolean {
  const user = graph.snapshot.file(path)?.symbols[0];
  return user !== undefined && graph.mayDenote(user, 0, macro);
}

export function bodyOf({ snapshot }: Graph, { path, line, name }: CodeSymbol): string {
  const text = conventionsOf(path).withoutProse(snapshot.lines(path)[line - 1] ?? "");
  return text.slice(text.indexOf(name) + name.length).trim();
}
