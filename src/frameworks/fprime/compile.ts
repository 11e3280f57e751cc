// All that follows from the FPP files alone. Few changes touch them, so snapshots with the same files share it.
import type { FppDetail } from "../../languages/fpp/members.ts";
import type { Sources } from "../../languages/resolver.ts";
import { buildModel, type Model } from "./model/model.ts";
import { Owners } from "./owners.ts";
import type { Stub } from "./stubs/stub.ts";
import { writeStubs } from "./stubs/stubs.ts";

export interface CompiledModel {
  readonly model: Model;
  readonly owners: Owners;
  readonly stubs: readonly Stub[];
}

export function compileModel(sources: Sources<FppDetail>): CompiledModel {
  const model = buildModel(sources.paths.flatMap((path) => sources.file(path) ?? []));
  const owners = new Owners(model);
  return { model, owners, stubs: writeStubs(model, owners) };
}
