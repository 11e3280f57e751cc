// Untouched lines that were left out until a macro came or went: by a directive, perhaps in another file, or by the build.
import type { Limit } from "../../contract/limits.ts";
import type { Place } from "../../graph/steps.ts";
import { conventionsOf } from "../../languages/registry.ts";
import type { CodeSymbol } from "../../languages/resolver.ts";
import { covering } from "../../languages/spans.ts";
import { remembered } from "../../support/collections.ts";
import type { CodeText } from "../code-text.ts";
import type { Comparison } from "../comparison.ts";
import { type BuildToggle, buildToggles, limitOf } from "./build.ts";
import { bodyOf, sees, sourceToggles, type Toggle, type Transition, valueSeen } from "./source.ts";
import { linesDecided } from "./users.ts";

export class ToggledLines {
  /** By path and line at head, the edit responsible. */
  readonly lines = new Map<string, Map<number, Place>>();
  readonly limits: readonly Limit[];
  readonly #comparison: Comparison;
  readonly #code: CodeText;
  readonly #tested = new Map<string, ReadonlySet<string>>();
  /** Those that are defined on lines which were opened. */
  readonly #followers = new Map<CodeSymbol, Toggle>();

  constructor(comparison: Comparison, code: CodeText) {
    this.#comparison = comparison;
    this.#code = code;
    const ofBuild = buildToggles(comparison).filter((toggle) => this.#usersOf(toggle).length > 0);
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
      const code = this.#code.lines(path);
      const isTested = code.some((text) => text.includes(`ENABLED(${name})`));
      const formerPath = isTested && this.#comparison.formerPlace({ path, line: 1 })?.path;
      for (const [before, after] of formerPath ? valuesIn(path, formerPath) : [])
        this.#open(path, linesDecided(this.#comparison.flows.head, path, code, { name, before, after }), anchor);
    }
  }

  /** Where the build says nothing, a header's default may hold. */
  #applyBuild(toggle: BuildToggle): void {
    const { base, head, flows } = this.#comparison;
    const { name, before, after, anchor } = toggle;
    const valuesIn = (path: string, formerPath: string): Transition[] => [
      [before, after],
      [before ?? valueSeen(base, formerPath, name), after ?? valueSeen(head, path, name)],
    ];
    this.#openBranches({ ...toggle, valuesIn });
    for (const path of toggle.isVariable ? [] : this.#usersOf(toggle))
      this.#open(path, linesDecided(flows.head, path, this.#code.lines(path), toggle), anchor);
  }

  #openBranches(toggle: Toggle): void {
    const comparison = this.#comparison;
    const { name, anchor, valuesIn } = toggle;
    for (const path of this.#usersOf(toggle)) {
      const { branchesOn, skippedLines, testedMacros, withoutProse } = conventionsOf(path);
      const formerPath = comparison.formerPlace({ path, line: 1 })?.path;
      if (!formerPath || !branchesOn || !skippedLines) continue;
      const code = this.#code.lines(path);
      const read = () => testedMacros?.(code.join("\n")) ?? new Set();
      const changes = remembered(this.#tested, path, read).has(name) ? valuesIn(path, formerPath) : [];
      if (changes.length === 0) continue;
      const text = code.join("\n");
      const diff = comparison.fileAt(path)?.head?.diff;
      const formerText = diff ? withoutProse(comparison.base.snapshot.lines(formerPath).join("\n")) : text;
      for (const [before, after] of changes) {
        const closed = before === after ? [] : branchesOn(formerText, name, before).filter(({ isKept }) => !isKept);
        const skipped = skippedLines(text, { [name]: after });
        const isOpened = (line: number) =>
          covering(closed, diff?.across(line) ?? line).length > 0 && covering(skipped, line).length === 0;
        const opened = code.map((_, index) => index + 1).filter(isOpened);
        this.#open(path, opened, anchor);
        this.#follow(path, new Set(opened), toggle);
      }
    }
  }

  /** `#ifdef USE_DMA` may hold the `#define HAS_CHANNELS` that another `#if` tests. */
  #follow(path: string, opened: ReadonlySet<number>, { language, anchor }: Toggle): void {
    const { head } = this.#comparison;
    for (const macro of head.snapshot.file(path)?.symbols ?? []) {
      if (macro.kind !== "macro" || !opened.has(macro.line) || this.#followers.has(macro)) continue;
      const valuesIn = (user: string): Transition[] => (sees(head, user, macro) ? [[null, bodyOf(head, macro)]] : []);
      this.#followers.set(macro, { language, name: macro.name, anchor, valuesIn });
    }
  }

  /** An edit to the product outranks one to its tests. */
  #open(path: string, lines: readonly number[], anchor: Place): void {
    const { product } = this.#comparison;
    const diff = this.#comparison.fileAt(path)?.head?.diff;
    for (const line of lines.filter((each) => !diff?.isChanged(each))) {
      const anchors = remembered(this.lines, path, () => new Map<number, Place>());
      const known = anchors.get(line);
      if (!known || (!product.hasFile(known.path) && product.hasFile(anchor.path))) anchors.set(line, anchor);
    }
  }

  #usersOf({ language, name, onlyUser }: Pick<Toggle, "language" | "name" | "onlyUser">): string[] {
    if (onlyUser) return [onlyUser];
    const { snapshot } = this.#comparison.head;
    const paths = language ? snapshot.sources(language).mentioning(name) : [];
    return paths.filter((path) => snapshot.tree.entries.has(path));
  }
}
