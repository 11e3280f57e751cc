// All that follows from the FPP files alone. Few changes touch them, so snapshots with the same files share it.
import type { FppDetail } from "../../languages/fpp/members.ts";
import type { SourceFile, Sources } from "../../languages/resolver.ts";
import { buildModel, type Model } from "./model/model.ts";
import { Owners } from "./owners.ts";
import type { StandIn } from "./stand-ins/stand-in.ts";
import { writeStandIns } from "./stand-ins/stand-ins.ts";

export interface Blueprint {
  readonly files: readonly SourceFile<FppDetail>[];
  readonly model: Model;
  readonly owners: Owners;
  readonly standIns: readonly StandIn[];
}

/** By the facts of its first file, so that it lives no longer than the store keeps those. */
const latest = new WeakMap<FppDetail, Blueprint>();

/** Undefined when there is no FPP file. */
export function blueprintOf(sources: Sources<FppDetail>): Blueprint | undefined {
  const files = sources.paths.flatMap((path) => sources.file(path) ?? []);
  const [first] = files;
  if (!first) return undefined;
  const known = latest.get(first.detail);
  if (known && areSame(known.files, files)) return known;

  const model = buildModel(files);
  const owners = new Owners(model);
  const blueprint = { files, model, owners, standIns: writeStandIns(model, owners) };
  latest.set(first.detail, blueprint);
  return blueprint;
}

function areSame(files: Blueprint["files"], others: Blueprint["files"]): boolean {
  return (
    files.length === others.length &&
    files.every(({ path, detail }, i) => path === others[i]?.path && detail === others[i].detail)
  );
}
