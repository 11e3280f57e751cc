// From the options that name a change to its analysis.
import type { Repository } from "../git/index.ts";
import { signalsReleased } from "../git/scratch.ts";
import type { Change, ChangeOptions, Tree } from "../git/types.ts";
import { boundsOf } from "../graph/search.ts";
import { type BuildOptions, readCompileCommands } from "../settings/compile-commands.ts";
import type { Settings } from "../settings/schema.ts";
import { loadSettings, type SettingsOptions } from "../settings/settings.ts";
import type { Store } from "../store/store.ts";
import type { Where } from "../store/workspace.ts";
import { Analysis, type Policy } from "./analysis.ts";
import { Comparison } from "./comparison.ts";

export interface AnalysisOptions extends Where, ChangeOptions, SettingsOptions, BuildOptions {}

export interface OpenChange {
  readonly analysis: Analysis;
  readonly settings: Settings;
  /** The tip of the base branch, which is trusted where the head is not. */
  readonly baseTip: Tree;
}

export async function openChange(store: Store, repository: Repository, options: AnalysisOptions): Promise<OpenChange> {
  const change = repository.change(options);
  await signalsReleased();
  const { base, mergeBase } = change.boundary;
  const baseTip = base === mergeBase ? change.base : repository.tree(base);
  const settings = await loadSettings(baseTip, options);
  return { analysis: await analyse(store, change, settings, options), settings, baseTip };
}

export async function analyse(
  store: Store,
  change: Change,
  settings: Settings,
  { compileCommands }: BuildOptions = {},
): Promise<Analysis> {
  const changed = change.files.flatMap(({ base, head }) => [base?.path ?? [], head?.path ?? []].flat());
  const given = compileCommands === undefined ? {} : readCompileCommands(compileCommands, change.head, changed);
  return new Analysis(await Comparison.open(store, change, { ...settings, ...given }), policyOf(settings));
}

function policyOf(settings: Settings): Policy {
  return {
    ...boundsOf(settings),
    ignoreCosmetic: settings.ignoreCosmetic ?? false,
    ignoreTests: settings.ignoreTests ?? false,
    disabledReasons: new Set(settings.disabledReasons),
  };
}
