// Which agent applications a change touches, and what their agents gained, lost or changed.

import { Comparison } from "../change/comparison.ts";
import { answer } from "../contract/limits.ts";
import type { ChangeOptions } from "../git/types.ts";
import { boundsOf } from "../graph/search.ts";
import { loadGrammars } from "../languages/grammars.ts";
import { python } from "../languages/python/index.ts";
import { loadSettings, type SettingsOptions } from "../settings/settings.ts";
import { runJob, type Where } from "../store/workspace.ts";
import { DiffreachError } from "../support/errors.ts";
import { type ScopeBounds, scopeBoundsOf } from "./bounds.ts";
import { type Compared, Comparer } from "./comparison.ts";
import type { ApplicationComparison, ScopeReport, ScopeSelection, ScopeStatus } from "./result.ts";
import { deriveScopes, explicitScope } from "./selection.ts";
import { sidesOf } from "./side.ts";

export interface ScopeOptions
  extends Where,
    ChangeOptions,
    Partial<ScopeBounds>,
    Pick<SettingsOptions, "settings" | "maxHops" | "maxFiles"> {
  /** The folder to compare; `.` is the root. Default: derived from the change. */
  readonly scope?: string;
  /** Where `scope` was at the base, if it has moved. */
  readonly baseScope?: string;
}

export async function scope(options: ScopeOptions = {}): Promise<ScopeReport> {
  if (options.baseScope !== undefined && options.scope === undefined) {
    throw new DiffreachError("--base-scope needs --scope", "Name the folder at head too, or leave out both.");
  }
  return runJob(options, async (store, { repository }) => {
    const change = repository.change(options);
    const { boundary } = change;
    const baseTip = boundary.base === boundary.mergeBase ? change.base : repository.tree(boundary.base);
    const settings = await loadSettings(baseTip, options);
    const graphs = await Comparison.open(store, change, settings, [python]);
    const sides = sidesOf(change, graphs, scopeBoundsOf(options, settings));

    const { selection: chosen, applications } =
      options.scope === undefined
        ? deriveScopes(change, sides)
        : explicitScope(change, sides, repository.prefix, options.scope, options.baseScope);
    const compared: Compared[] = [];
    if (applications.length > 0) {
      const comparer = new Comparer(graphs, sides, boundsOf(settings), await loadGrammars());
      for (const application of applications) compared.push(comparer.compare(application));
    }

    // The reader follows a tool where no import of an agent file leads, as through a factory's caller.
    const defining = new Set(compared.flatMap(({ toolFiles }) => toolFiles));
    const limits = chosen.limits.filter(({ kind, path = "" }) => kind !== "unrelated-file" || !defining.has(path));
    const selection = { ...chosen, limits };
    const comparisons = compared.map(({ comparison }) => comparison);
    return {
      ...answer([selection, ...comparisons].flatMap(({ limits }) => limits)),
      status: statusOf(selection, comparisons),
      boundary,
      scopeSelection: selection,
      comparisons,
      rows: compared.flatMap(({ rows }) => rows),
      reaching: compared.flatMap(({ reaching }) => reaching),
    };
  });
}

function statusOf({ limits }: ScopeSelection, comparisons: readonly ApplicationComparison[]): ScopeStatus {
  const [status = "not_established", other] = new Set(comparisons.map((comparison) => comparison.status));
  return limits.length > 0 || other ? "partial" : status;
}
