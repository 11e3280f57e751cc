// Untouched lines that were left out until a macro came or went: by a directive, perhaps in another file, or by the build.
import type { Limit } from "../../contract/limits.ts";
import type { Place } from "../../graph/steps.ts";
import type { Conditionals } from "../../languages/conventions.ts";
import type { Span } from "../../languages/facts.ts";
import { conventionsOf } from "../../languages/registry.ts";
import type { CodeSymbol } from "../../languages/resolver.ts";
import { covering, covers } from "../../languages/spans.ts";
import { remembered } from "../../support/collections.ts";
import type { Source } from "../../values/arrival.ts";
import type { Side } from "../ancestry.ts";
import type { CodeText } from "../code-text.ts";
import type { Comparison } from "../comparison.ts";
import { filesNaming } from "../named-uses.ts";
import { type BuildToggle, buildToggles, limitOf } from "./build.ts";
import { bodyOf, sees, valueSeen } from "./definitions.ts";
import { sourceToggles, type Toggle, type Transition } from "./source.ts";
import { asksIfEnabled, MacroUsers } from "./users.ts";

export class ToggledLines {
  /** By path and line at head, the edit responsible. */
  readonly lines = new Map<string, Map<number, Place>>();
  /** By path and line at head, the edit that gave a macro on it another value. Such a line ran before too. */
  readonly fed = new Map<string, Map<number, Place>>();
  /** The values that those edits alter in the product. */
  readonly sources: Source[] = [];
  readonly limits: readonly Limit[];
  readonly #comparison: Comparison;
  readonly #code: CodeText;
  readonly #conditionals = {
    base: new Map<string, Conditionals | undefined>(),
    head: new Map<string, Conditionals | undefined>(),
  };
  readonly #users = new Map<string, MacroUsers>();
  /** Those that are defined on lines which were opened. */
  readonly #followers = new Map<CodeSymbol, Toggle>();

  constructor(comparison: Comparison, code: CodeText) {
    this.#comparison = comparison;
    this.#code = code;
    const ofBuild = buildToggles(comparison, (macro) => this.#usersOf(macro).length > 0);
    const isSet = ({ before, after }: BuildToggle) => before !== after;
    this.limits = ofBuild.filter((toggle) => !isSet(toggle)).map(limitOf);
    for (const toggle of sourceToggles(comparison, code)) this.#applySource(toggle);
    for (const toggle of ofBuild.filter(isSet)) this.#applyBuild(toggle);
    for (const toggle of this.#followers.values()) this.#openBranches(toggle);
  }

  /** Only `IS_ENABLED(X)` can name a macro in ordinary code on the side that lacks it. */
  #applySource(toggle: Toggle): void {
    const { name, anchor, valuesIn } = toggle;
    this.#openBranches(toggle);
    for (const path of this.#usersOf(toggle)) {
      if (!asksIfEnabled(this.#comparison.head.snapshot.lines(path), name)) continue;
      const users = this.#usersIn(path);
      const formerPath = this.#comparison.formerPlace({ path, line: 1 })?.path;
      for (const [before, after] of formerPath ? valuesIn(path, formerPath) : []) {
        const lines = [...users.linesNaming(name), ...users.linesOpened({ name, before, after })];
        this.#open(
          path,
          lines.filter((line) => bearsOn(toggle, path, line)),
          anchor,
        );
      }
    }
  }

  /** Where the build says nothing, a header's default may hold. */
  #applyBuild(toggle: BuildToggle): void {
    const { base, head, product } = this.#comparison;
    const { name, before, after, anchor } = toggle;
    const valuesIn = (path: string, formerPath: string): Transition[] => [
      [before, after],
      [before ?? valueSeen(base, formerPath, name), after ?? valueSeen(head, path, name)],
    ];
    this.#openBranches({ ...toggle, valuesIn });
    for (const path of toggle.isVariable ? [] : this.#usersOf(toggle)) {
      const users = this.#usersIn(path);
      const formerPath = this.#comparison.formerPlace({ path, line: 1 })?.path ?? path;
      const isAlwaysDefined = valuesIn(path, formerPath).some((values) => !values.includes(null));
      this.#open(path, users.linesOpened(toggle), anchor);
      this.#open(path, users.linesNaming(name), anchor, isAlwaysDefined ? this.fed : this.lines);
      // A use is one step from the definition, as it is from a `#define`.
      if (isAlwaysDefined && product.hasFile(anchor.path) && product.hasFile(path))
        for (const value of users.loadsOf(name)) this.sources.push({ value, anchor, distance: 1 });
    }
  }

  #openBranches(toggle: Toggle): void {
    const { name, anchor, valuesIn } = toggle;
    for (const path of this.#usersOf(toggle)) {
      const formerPath = this.#comparison.formerPlace({ path, line: 1 })?.path;
      const now = this.#conditionalsIn("head", path);
      if (!formerPath || !now?.tested.has(name)) continue;
      const then = this.#comparison.fileAt(path) ? this.#conditionalsIn("base", formerPath) : now;
      for (const [before, after] of valuesIn(path, formerPath)) {
        const opened = (before === after ? [] : (then?.mayFail(name, before) ?? []))
          .map((branch) => this.#linesNowIn(path, branch))
          .filter(([first = 0]) => bearsOn(toggle, path, first - 1))
          .flatMap((lines) => lines.filter((line) => !now.skips(line, name, after)));
        this.#open(path, opened, anchor);
        this.#follow(path, opened, toggle);
      }
    }
  }

  /** The lines at head of a branch at the base. */
  #linesNowIn(path: string, branch: Span): number[] {
    const { base, head } = this.#comparison.fileAt(path) ?? {};
    const across = (line: number) => base?.diff.across(line) ?? line;
    const [first, last] = [across(branch.startLine - 1), across(branch.endLine + 1)];
    const around = Array.from({ length: last - first + 1 }, (_, index) => first + index);
    return around.filter((line) => covers(branch, head?.diff.across(line) ?? line));
  }

  /** `#ifdef USE_DMA` may hold the `#define HAS_CHANNELS` that another `#if` tests. */
  #follow(path: string, opened: readonly number[], { language, anchor }: Toggle): void {
    const { head } = this.#comparison;
    const symbols = head.snapshot.file(path)?.symbols ?? [];
    for (const macro of opened.flatMap((line) => covering(symbols, line).filter((symbol) => symbol.line === line))) {
      if (macro.kind !== "macro" || this.#followers.has(macro)) continue;
      const valuesIn = (user: string): Transition[] => (sees(head, user, macro) ? [[null, bodyOf(head, macro)]] : []);
      this.#followers.set(macro, { language, name: macro.name, anchor, valuesIn });
    }
  }

  /** An edit to the product outranks one to its tests. */
  #open(path: string, lines: readonly number[], anchor: Place, into = this.lines): void {
    const { product } = this.#comparison;
    const diff = this.#comparison.fileAt(path)?.head?.diff;
    for (const line of lines.filter((each) => !diff?.isChanged(each))) {
      const anchors = remembered(into, path, () => new Map<number, Place>());
      const known = anchors.get(line);
      if (!known || (!product.hasFile(known.path) && product.hasFile(anchor.path))) anchors.set(line, anchor);
    }
  }

  #conditionalsIn(side: Side, path: string): Conditionals | undefined {
    return remembered(this.#conditionals[side], path, () => {
      const { conditionalsIn, withoutProse } = conventionsOf(path);
      return conditionalsIn?.(withoutProse(this.#comparison[side].snapshot.lines(path).join("\n")));
    });
  }

  #usersIn(path: string): MacroUsers {
    const file = () => this.#comparison.flows.head.files.at(path);
    return remembered(this.#users, path, () => new MacroUsers(this.#code.lines(path), file));
  }

  #usersOf({ language, name, onlyUser }: Pick<Toggle, "language" | "name" | "onlyUser">): string[] {
    return onlyUser ? [onlyUser] : filesNaming(this.#comparison.head.snapshot, language, name);
  }
}

function bearsOn({ isPositional, anchor }: Toggle, path: string, line: number): boolean {
  return !isPositional || path !== anchor.path || line >= anchor.line;
}
