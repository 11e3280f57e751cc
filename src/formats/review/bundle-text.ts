// A bundle for a person at a terminal: that it is ready, and where in it to look first.

import { compareEffects } from "../../contract/effects.ts";
import { answer } from "../../contract/limits.ts";
import { shortId } from "../../git/ids.ts";
import type { WrittenBundle } from "../../review/bundle/bundle.ts";
import type { BundleCheck } from "../../review/bundle/check.ts";
import type { ReviewTarget } from "../../review/bundle/manifest.ts";
import { HUNK_KINDS } from "../../review/change-map/kinds.ts";
import { isWidened } from "../../review/change-map/neighbourhood.ts";
import { capped, listed } from "../../support/abridge.ts";
import { groupBy } from "../../support/collections.ts";
import { limitLines } from "../limits.ts";
import { counted, type Palette, placeText, printable, textOf } from "../terminal.ts";
import { EFFECT_LABELS, rangeOf } from "../wording.ts";
import { earlierPlaceText } from "./verification.ts";
import { uncoveredText } from "./wording.ts";

const MAX_LISTED = 10;

export function bundleText(bundle: WrittenBundle, palette: Palette): string {
  const { manifestPath, manifest, files, changeMap, earlier } = bundle;
  const { bold, dim, green, cyan } = palette;
  const hunks = changeMap.files.flatMap(({ path, hunks }) => hunks.map((hunk) => ({ path, ...hunk })));
  const byKind = groupBy(hunks, ({ kind }) => kind);
  const kinds = HUNK_KINDS.flatMap((kind) => (byKind.has(kind) ? `${byKind.get(kind)?.length} ${kind}` : []));
  const formerPaths = new Map(files.map(({ filename, previousFilename }) => [filename, previousFilename]));
  const guards = hunks.flatMap(({ path, deletedGuards }) =>
    deletedGuards.map(({ line, source, isReplaced }) => {
      const place = cyan(placeText({ path: formerPaths.get(path) ?? path, line }));
      return `${place}  ${printable(source)}${isReplaced ? dim("  (replaced)") : ""}`;
    }),
  );
  const untested = hunks
    .flatMap((hunk) => hunk.untested ?? [])
    .map((symbol) => `${cyan(placeText(symbol))}  ${printable(symbol.symbol)}`);
  const widenings = hunks
    .filter(({ kind }) => kind === "behaviour")
    .flatMap(({ path, headLine: line, newlyReaches }) => {
      const [gravest, ...others] = newlyReaches?.first.filter(isWidened) ?? [];
      return gravest ? { path, line, gravest, hasOthers: others.length > 0 } : [];
    })
    .sort((a, b) => compareEffects(a.gravest.effect, b.gravest.effect) || a.gravest.hops - b.gravest.hops)
    .map(({ gravest, hasOthers, ...place }) => {
      const label = `${EFFECT_LABELS[gravest.effect]}${hasOthers ? ", among others" : ""}`;
      return `${cyan(placeText(place))}  ${printable(gravest.symbol)}  ${dim(label)}`;
    });
  const toRecheck = (earlier?.findings ?? []).map((finding) =>
    [finding.id, finding.severity, earlierPlaceText(finding, cyan), printable(finding.message ?? "")]
      .filter(Boolean)
      .join("  "),
  );
  const instructions = new Set(manifest.instructions.flatMap(({ governedBy }) => governedBy));
  const row = (label: string, text: string): string => `${label.padEnd(14)}${printable(text)}`;
  const section = (title: string, lines: readonly string[], file = "change-map.json"): string[] =>
    lines.length > 0 ? ["", bold(title), ...cut(lines, `${file} has all`, palette)] : [];

  return textOf([
    `${green(bold("READY"))}: ${printable(manifestPath)}  ${dim(describe(manifest.target))}`,
    row("Head", manifest.target.head),
    row("Sources", `head in ${manifest.sources.head.root}, merge base in ${manifest.sources.mergeBase.root}`),
    row("Change", `${counted(files.length, "file")}, ${counted(hunks.length, "hunk")}: ${kinds.join(", ")}`),
    row(
      "Guides",
      listed(manifest.guides.map(({ path }) => path)) ||
        (manifest.routing ? "none is routed" : "none: there is no routing file"),
    ),
    ...(manifest.routing && manifest.uncovered.length > 0 ? [row("Uncovered", uncoveredText(manifest.uncovered))] : []),
    row("Instructions", listed([...instructions]) || "none"),
    ...section(`Findings to recheck, since ${shortId(earlier?.since ?? "")}`, toRecheck, "prior.json"),
    ...section("Hunks that widen old code", widenings),
    ...section("Guards changed or deleted (lines of the merge base)", guards),
    ...section("Changed functions that no test is seen to reach", [...new Set(untested)]),
    ...limitLines(manifest.limits, palette),
  ]);
}

/** What `--format json` prints. The rest is in the bundle. */
export function bundleSummary({ manifestPath, manifest: { ready, target, digest, limits } }: WrittenBundle): object {
  return { ...answer(limits), ready, manifest: manifestPath, target, digest };
}

export function bundleCheckText({ status, problems, target, digest }: BundleCheck, palette: Palette): string {
  const { bold, dim, green, red, yellow } = palette;
  const headings = {
    ready: `${green(bold("READY"))}: the bundle is undamaged, and the change has not moved`,
    intact: `${green(bold("INTACT"))}: the bundle is undamaged; pass --repo to learn whether the change has moved`,
    stale: `${yellow(bold("STALE"))}: the bundle no longer describes the change; make a new one`,
    damaged: `${red(bold("BLOCKED"))}: the bundle is damaged; make a new one`,
  };
  return textOf([
    headings[status],
    ...cut(problems.map(printable), "--format json lists all", palette),
    ...(target ? [dim(`  ${describe(target)}, digest ${digest}`)] : []),
  ]);
}

function describe({ baseTip, mergeBase, head }: ReviewTarget): string {
  return `${rangeOf({ base: baseTip, mergeBase, head })}${baseTip === mergeBase ? "" : `, base at ${shortId(baseTip)}`}`;
}

function cut(lines: readonly string[], whereRest: string, { dim }: Palette): string[] {
  return capped(lines, MAX_LISTED, (rest) => dim(`and ${rest} more; ${whereRest}`)).map((line) => `  ${line}`);
}
