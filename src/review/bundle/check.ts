// Whether a bundle is still good: undamaged, and about the change as it stands now.

import { isDeepStrictEqual } from "node:util";
import { shortId } from "../../git/ids.ts";
import { Repository } from "../../git/index.ts";
import type { ChangeOptions } from "../../git/types.ts";
import { loadSettings, type SettingsOptions } from "../../settings/settings.ts";
import { DiffreachError } from "../../support/errors.ts";
import { movements, requestOf } from "../boundary.ts";
import { readGuidance } from "../guidance/guidance.ts";
import type { Manifest, ReviewTarget } from "./manifest.ts";
import { readBundle } from "./read.ts";

export interface CheckBundleOptions extends ChangeOptions, Pick<SettingsOptions, "settings"> {
  /** The bundle's folder, or its manifest. */
  readonly bundle: string;
  /** Default: the current folder, if it is the bundle's repository. Without one, only the files are checked. */
  readonly repo?: string;
}

export interface BundleCheck {
  readonly schemaVersion: 1;
  /** `intact`: the files are sound, but there was no repository to compare with. */
  readonly status: "ready" | "intact" | "stale" | "damaged";
  readonly problems: readonly string[];
  readonly target: ReviewTarget | null;
  readonly digest: string | null;
}

export async function checkBundle(options: CheckBundleOptions): Promise<BundleCheck> {
  const bundle = readBundle(options.bundle);
  if ("damage" in bundle) {
    return { schemaVersion: 1, status: "damaged", problems: bundle.damage, target: null, digest: null };
  }
  const { target, digest } = bundle.manifest;
  const isAsked = options.repo !== undefined || Object.keys(requestOf(options)).length > 0;
  const repository = isAsked ? Repository.open(options.repo ?? ".") : repositoryHere(target);
  if (!repository) return { schemaVersion: 1, status: "intact", problems: [], target, digest };
  const problems = await staleness(repository, bundle.manifest, options);
  return { schemaVersion: 1, status: problems.length > 0 ? "stale" : "ready", problems, target, digest };
}

/** Resolves the change again, by the names that the bundle was given unless `options` has others. */
export async function staleness(
  repository: Repository,
  { target, guidance }: Manifest,
  options: ChangeOptions & SettingsOptions,
): Promise<string[]> {
  assertHome(repository, target);
  const { base = target.request.base, ...head } = requestOf(options);
  const change = repository.change({ ...(Object.keys(head).length > 0 ? head : target.request), base });
  const moved = movements(target, change.boundary);
  if (moved.length > 0 || (change.boundary.base === target.baseTip && !guidance.request.guidance)) return moved;
  const before = await loadSettings(repository.tree(target.baseTip), options);
  const settings = await loadSettings(repository.tree(change.boundary.base), options);
  if (!isDeepStrictEqual(before, settings)) return ["The settings at the base have changed."];
  const { digest } = readGuidance(repository, change, settings, guidance.request);
  return digest === guidance.criteria ? [] : ["The guides or instructions that govern the change have changed."];
}

export function assertHome(repository: Repository, { mergeBase, baseTip }: ReviewTarget): void {
  const absent = [mergeBase, baseTip].find((commit) => !repository.hasCommit(commit));
  if (absent === undefined) return;
  throw new DiffreachError(
    `the repository lacks ${shortId(absent)}, the bundle's base`,
    "Pass --repo the repository that the bundle was made from, or fetch that commit.",
  );
}

function repositoryHere({ mergeBase }: ReviewTarget): Repository | undefined {
  try {
    const repository = Repository.open(".");
    return repository.hasCommit(mergeBase) ? repository : undefined;
  } catch (error) {
    if (error instanceof DiffreachError) return undefined;
    throw error;
  }
}
