// All that follows from the FPP files alone. Few changes touch them, so snapshots with the same files share it.
import type { FppDetail } from "../../languages/fpp/members.ts";
import type { Sources } from "../../languages/resolver.ts";
import { buildModel, type Model } from "./model/model.ts";
import { Owners } from "./owners.ts";
import type { StandIn } from "./stand-ins/stand-in.ts";
import { writeStandIns } from "./stand-ins/stand-ins.ts";

export interface Blueprint {
  readonly model: Model;
  readonly owners: Owners;
  readonly standIns: readonly StandIn[];
}

export function blueprintOf(sources: Sources<FppDetail>): Blueprint {
  const model = buildModel(sources.paths.flatMap((path) => sources.file(path) ?? []));
  const owners = new Owners(model);
  return { model, owners, standIns: writeStandIns(model, owners) };
}
