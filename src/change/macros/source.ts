// The macros that an edited `#define`, `#undef` or `#include` brings or takes away.
import type { Place } from "../../graph/steps.ts";
import type { Language } from "../../languages/language.ts";
import { conventionsOf } from "../../languages/registry.ts";
import type { CodeSymbol } from "../../languages/resolver.ts";
import { addNew, uniqueBy } from "../../support/collections.ts";
import type { Side } from "../ancestry.ts";
import type { CodeText } from "../code-text.ts";
import type { Comparison, FileSide } from "../comparison.ts";
import { constantsBehind, macrosNamed, sees, valueSeen } from "./definitions.ts";

/** `null` is the value of a macro that is not defined. */
export type Transition = readonly [before: string | null, after: string | null];

export interface Toggle {
  readonly language: Language | undefined;
  readonly name: string;
  readonly anchor: Place;
  /** Without one, any file that names it may be affected. */
  readonly onlyUser?: string;
  /** In its own file, it bears on nothing above the anchor. */
  readonly isPositional?: boolean;
  /** The ways in which it may have changed for a file. */
  valuesIn(path: string, formerPath: string): readonly Transition[];
}

interface Directive {
  readonly operand: string;
  /** At head. */
  readonly line: number;
}

export function sourceToggles(comparison: Comparison, code: CodeText): Toggle[] {
  const edits = comparison.files.flatMap(({ base, head }) =>
    base && head && conventionsOf(head.path).conditionalsIn ? new Edit(comparison, base, head) : [],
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
    const { includedBy, conditionalsIn, isTranslationUnit } = conventionsOf(path);
    const [added, removed] = [this.#directives("head", includedBy), this.#directives("base", includedBy)];
    const first = added[0] ?? removed[0];
    if (!first) return [];
    const tested = conditionalsIn?.(code.lines(path).join("\n")).tested ?? [];
    const own = [...tested].map((name) => ({ ...this.#asSeen(name, first.line), onlyUser: path }));
    if (isTranslationUnit?.(path)) return own;
    const passed = [...this.#passedOn("head", added), ...this.#passedOn("base", removed)];
    return [...own, ...passed.filter(({ valuesIn }) => valuesIn(path, this.#sides.base.path).length > 0)];
  }

  /** From the files that it includes on this side only. */
  #passedOn(side: Side, includes: readonly Directive[]): Toggle[] {
    const isSeen = (at: Side, path: string) =>
      sees(this.#comparison[at], this.#sides[at].path, this.#comparison[at].snapshot.file(path)?.symbols[0]);
    const entered = new Set<string>();
    const enters = (path: string) =>
      addNew(entered, path) && isSeen(side, path) && !isSeen(side === "head" ? "base" : "head", path);
    const toggles = includes.flatMap(({ operand, line }) =>
      constantsBehind(this.#comparison[side], operand, enters).map((name) => this.#asSeen(name, line)),
    );
    return uniqueBy(toggles, ({ name }) => name);
  }

  /** For the file, and for those that see a definition in it. One that only makes room for another changes nothing. */
  undefines(): Toggle[] {
    const graph = this.#comparison.head;
    const { path, symbols } = this.#sides.head;
    const { undefinedBy } = conventionsOf(path);
    const [removed, added] = [this.#directives("base", undefinedBy), this.#directives("head", undefinedBy)];
    const namesIn = (directives: readonly Directive[]) => new Set(directives.map(({ operand }) => operand));
    const [removedNames, addedNames] = [namesIn(removed), namesIn(added)];
    return [...removed, ...added].flatMap(({ operand: name, line }) => {
      const isAdded = addedNames.has(name);
      const own = macrosNamed(symbols, name);
      const isMoved = isAdded && removedNames.has(name);
      if (isMoved || own.some((macro) => macro.line >= line)) return [];
      const valuesIn = (user: string): Transition[] =>
        user === path || own.some((macro) => sees(graph, user, macro)) ? [isAdded ? ["1", null] : [null, "1"]] : [];
      return { ...this.#asSeen(name, line), valuesIn, isPositional: true };
    });
  }

  /** The changed lines of one side that have such an operand. */
  #directives(side: Side, operandOf?: (line: string) => string | undefined): Directive[] {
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
