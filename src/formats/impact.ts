// The answer of `impact` as text: what a change newly reaches, under the changed line responsible, the gravest first.

import { compareEffects, DEFAULT_BLOCK_ON } from "../contract/effects.ts";
import { isTestFile } from "../graph/test-code.ts";
import type { Impact, ReachedSymbol, ReachingTest } from "../queries/impact.ts";
import { capped } from "../support/abridge.ts";
import { groupBy } from "../support/collections.ts";
import { arrowOf, boxOf, remarkOn, symbolLine } from "./edges.ts";
import { limitLines } from "./limits.ts";
import { entryPointLine, sinkLines } from "./surface.ts";
import { counted, type Palette, placeText, printable, textOf } from "./terminal.ts";
import { testDoubtLine } from "./tests.ts";
import { type TreeNode, treeLines } from "./tree.ts";
import { EFFECT_LABELS, rangeOf } from "./wording.ts";

const MAX_LISTED = 10;
const SHOWN_OF_A_CAUSE = 8;
/** Causes are drawn until they have taken this many lines. */
const LINES_FOR_CAUSES = 40;

export interface ImpactTextOptions {
  /** Fold nothing, and cut no list short. */
  readonly all?: boolean;
  /** How the reader asks for that. Default: `--all`. */
  readonly allFlag?: string;
}

export function impactText(
  result: Impact,
  palette: Palette,
  { all, allFlag = "--all" }: ImpactTextOptions = {},
): string {
  const { boundary, surface, changed, reached, tests, limits } = result;
  const { bold, dim } = palette;
  const counts = `${counted(changed.length, "symbol")} changed, ${reached.length} newly reached, ${counted(tests.length, "test")} reaching the change`;
  const cut = (lines: readonly string[], noun: string): readonly string[] =>
    all
      ? lines
      : capped(lines, MAX_LISTED, (rest) => dim(`and ${counted(rest, `more ${noun}`)}; ${allFlag} lists them`));
  const section = (title: string, lines: readonly string[]): string[] =>
    lines.length > 0 ? ["", bold(title), ...lines] : [];

  const drawn: string[] = [];
  const undrawn: string[] = [];
  for (const cause of byCause(reached)) {
    const shown = all ? cause : lastIf(cause.filter(matters), isVariable).slice(0, SHOWN_OF_A_CAUSE);
    if (all || (shown.length > 0 && drawn.length < LINES_FOR_CAUSES)) drawn.push(...causeLines(cause, shown, palette));
    else undrawn.push(`${startOf(cause, palette)}  ${tally(cause)}`);
  }
  return textOf([
    `${bold(counts)}  ${dim(rangeOf(boundary))}`,
    ...section(
      "Entry points",
      cut(
        surface.entryPoints.map((entry) => entryPointLine(entry, palette)),
        "entry point",
      ),
    ),
    ...section(
      "Outside input newly arrives at",
      cut(
        surface.sinks.map((sink) => sinkLines(sink, palette)),
        "place",
      ),
    ),
    ...section(
      "Changed",
      cut(
        lastIf(changed, ({ path }) => isTestFile(path)).map((symbol) => symbolLine(symbol, palette)),
        "symbol",
      ),
    ),
    ...section(
      "Tests",
      cut(
        lastIf(tests, ({ certain }) => !certain).map((test) => testLine(test, palette)),
        "test",
      ),
    ),
    ...section("Other tests may fail too", cut(result.testDoubts.map(testDoubtLine), "reason")),
    ...section("Newly reached", drawn),
    ...section(`Only counted (${allFlag} shows the paths)`, cut(undrawn, "changed line")),
    ...limitLines(limits, palette),
  ]);
}

/** The gravest effect first, then the surest, then the nearest: within each cause, and among them. */
function byCause(reached: readonly ReachedSymbol[]): ReachedSymbol[][] {
  const ranked = reached.toSorted(
    (a, b) => compareEffects(a.effect, b.effect) || Number(b.certain) - Number(a.certain) || a.hops - b.hops,
  );
  return [...groupBy(ranked, ({ anchor, reason }) => `${reason} ${placeText(anchor)}`).values()];
}

/** A model's ports and events are of interest on the way to code, or as the first hop. */
function matters({ effect, kind, hops }: ReachedSymbol): boolean {
  return DEFAULT_BLOCK_ON.includes(effect) && (kind !== "element" || hops <= 1);
}

/** A model class has dozens of fields, which would crowd out the functions. */
function isVariable({ kind }: ReachedSymbol): boolean {
  return kind === "variable";
}

/** Otherwise the order stays. */
function lastIf<Item>(items: readonly Item[], isMinor: (item: Item) => boolean): Item[] {
  return items.toSorted((a, b) => Number(isMinor(a)) - Number(isMinor(b)));
}

/** A tree of the `shown` symbols and those on the way to them, each below the last hop of its best path. */
function causeLines(cause: readonly ReachedSymbol[], shown: readonly ReachedSymbol[], palette: Palette): string[] {
  const byKey = new Map(cause.map((one) => [boxOf(one).key, one]));
  const root: TreeNode = { text: startOf(cause, palette), children: [] };
  const nodes = new Map<ReachedSymbol, TreeNode>();
  for (const end of shown) {
    let below: TreeNode[] = [];
    let one: ReachedSymbol | undefined = end;
    for (; one && !nodes.has(one); one = parentOf(one, byKey)) {
      const node = { text: reachedLine(one, palette), children: below };
      nodes.set(one, node);
      below = [node];
    }
    ((one && nodes.get(one)) ?? root).children.push(...below);
  }
  const rest = cause.filter((one) => !nodes.has(one));
  if (rest.length > 0) root.children.push({ text: palette.dim(`and ${tally(rest)}`), children: [] });
  return treeLines(root);
}

function parentOf({ via, hops }: ReachedSymbol, byKey: ReadonlyMap<string, ReachedSymbol>): ReachedSymbol | undefined {
  const parent = via ? byKey.get(arrowOf(via).from.key) : undefined;
  // Each symbol has its own best path, so without this test two could hang below each other.
  return parent && parent.hops < hops ? parent : undefined;
}

function startOf([first]: readonly ReachedSymbol[], { cyan, dim }: Palette): string {
  return first ? `${cyan(placeText(first.anchor))}  ${dim(`[${first.reason}]`)}` : "";
}

function reachedLine(one: ReachedSymbol, palette: Palette): string {
  return `${symbolLine(one, palette)}${one.via ? remarkOn(one.via, palette) : ""}  ${palette.dim(EFFECT_LABELS[one.effect])}`;
}

/** `3 given a new caller, 40 in wide use or far away` */
function tally(symbols: readonly ReachedSymbol[]): string {
  return [...groupBy(symbols, ({ effect }) => EFFECT_LABELS[effect])]
    .map(([label, { length }]) => `${length} ${label}`)
    .join(", ");
}

function testLine(test: ReachingTest, palette: Palette): string {
  const doubt = test.certain ? "" : palette.yellow(" (uncertain)");
  const why = test.reaches === test.symbol ? "itself changed" : `-> ${printable(test.reaches)}`;
  return `${symbolLine(test, palette)}  ${palette.dim(why)}${doubt}`;
}
