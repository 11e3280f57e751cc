// Untouched lines that were left out until a macro came or went: by a `#define`, perhaps in another file, or by the build.
import type { Limit } from "../contract/limits.ts";
import type { Graph } from "../graph/graph.ts";
import type { Place } from "../graph/steps.ts";
import type { Language } from "../languages/language.ts";
import { conventionsOf } from "../languages/registry.ts";
import type { CodeSymbol } from "../languages/resolver.ts";
import { covering } from "../languages/spans.ts";
import { remembered, uniqueBy } from "../support/collections.ts";
import { type BuildToggle, buildToggles, limitOf } from "./build-macros.ts";
import type { CodeText } from "./code-text.ts";
import type { Comparison, FileSide } from "./comparison.ts";
import { linesDecided } from "./macro-users.ts";

type Values = readonly [before: string | null, after: string | null];

interface Toggle {
  readonly language: Language | undefined;
  readonly name: string;
  readonly anchor: Place;
  /** The ways in which it may have changed for a file. */
  valuesIn(path: string, formerPath: string): readonly Values[];
}

export class ToggledLines {
  /** By path and line at head, the edit responsible. */
  readonly lines = new Map<string, Map<number, Place>>();
  readonly limits: readonly Limit[];
  readonly #comparison: Comparison;
  readonly #code: CodeText;
  /** Those that are defined on lines which were opened. */
  readonly #followers = new Map<CodeSymbol, Toggle>();

  constructor(comparison: Comparison, code: CodeText) {
    this.#comparison = comparison;
    this.#code = code;
    const ofBuild = buildToggles(comparison).filter((toggle) => this.#usersOf(toggle).length > 0);
    const isSet = ({ before, after }: BuildToggle) => before !== after;
    this.limits = ofBuild.filter((toggle) => !isSet(toggle)).map(limitOf);
    for (const toggle of this.#ofDefines()) this.#openBranches(toggle);
    for (const toggle of ofBuild.filter(isSet)) this.#applyBuild(toggle);
    for (const toggle of this.#followers.values()) this.#openBranches(toggle);
  }

  /** The macros that an edited file defines on one side only. */
  #ofDefines(): Toggle[] {
    const { base: former, head: now, files } = this.#comparison;
    const onlyIn = (side: FileSide, other: FileSide): CodeSymbol[] => {
      const names = new Set(other.symbols.map(({ name }) => name));
      return side.symbols.filter(({ kind, name }) => kind === "macro" && !names.has(name));
    };
    const toggles = files.flatMap(({ base, head }) => {
      if (!base || !head) return [];
      const at = ({ name }: CodeSymbol, line: number): Toggle => ({
        language: now.snapshot.languageOf(head.path),
        name,
        anchor: { path: head.path, line },
        valuesIn(path, formerPath) {
          const [before, after] = [valueSeen(former, formerPath, name), valueSeen(now, path, name)];
          return (before === null) === (after === null) ? [] : [[before, after]];
        },
      });
      return [
        ...onlyIn(head, base).map((macro) =>
          at(macro, head.diff.firstChanged(macro) ?? head.diff.nearestHunk(macro.line)),
        ),
        ...onlyIn(base, head).map((macro) => at(macro, base.diff.across(macro.line))),
      ];
    });
    return uniqueBy(toggles, ({ name }) => name);
  }

  /** Where the build says nothing, a header's default may hold. */
  #applyBuild(toggle: BuildToggle): void {
    const { base, head, flows } = this.#comparison;
    const { name, before, after, anchor } = toggle;
    const valuesIn = (path: string, formerPath: string): Values[] => [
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
      const { branchesOn, skippedLines, withoutProse } = conventionsOf(path);
      const formerPath = comparison.formerPlace({ path, line: 1 })?.path;
      if (!formerPath || !branchesOn || !skippedLines) continue;
      const code = this.#code.lines(path);
      const text = code.join("\n");
      if (branchesOn(text, name, null).length === 0) continue;
      const diff = comparison.fileAt(path)?.head?.diff;
      const formerText = diff ? withoutProse(comparison.base.snapshot.lines(formerPath).join("\n")) : text;
      for (const [before, after] of valuesIn(path, formerPath)) {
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
      const valuesIn = (user: string): Values[] => (sees(head, user, macro) ? [[null, bodyOf(head, macro)]] : []);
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

  #usersOf({ language, name }: Pick<Toggle, "language" | "name">): string[] {
    const { snapshot } = this.#comparison.head;
    const paths = language ? snapshot.sources(language).mentioning(name) : [];
    return paths.filter((path) => snapshot.tree.entries.has(path));
  }
}

/** The body of the macro that a file sees: `null` if there is none, and empty if there are several. */
function valueSeen(graph: Graph, path: string, name: string): string | null {
  const language = graph.snapshot.languageOf(path);
  const [macro, ...others] = (language ? graph.snapshot.sources(language).declaring(name) : [])
    .flatMap(({ symbols }) => symbols)
    .filter((symbol) => symbol.kind === "macro" && symbol.name === name && sees(graph, path, symbol));
  if (!macro) return null;
  return others.length > 0 ? "" : bodyOf(graph, macro);
}

function sees(graph: Graph, path: string, macro: CodeSymbol): boolean {
  const user = graph.snapshot.file(path)?.symbols[0];
  return user !== undefined && graph.mayDenote(user, 0, macro);
}

function bodyOf({ snapshot }: Graph, { path, line, name }: CodeSymbol): string {
  const text = conventionsOf(path).withoutProse(snapshot.lines(path)[line - 1] ?? "");
  return text.slice(text.indexOf(name) + name.length).trim();
}
