import type { FrameworkHost } from "../../framework.ts";
import type { Deployments } from "../model/deployments.ts";
import type { Model } from "../model/model.ts";
import type { Owners } from "../owners.ts";
import type { Stubs } from "../stubs/stubs.ts";
import type { InstanceContexts } from "./contexts.ts";
import type { Implementations } from "./implementations.ts";
import type { ModelSymbols } from "./symbols.ts";

/** What is known of one snapshot before any edge is drawn. */
export interface ModelParts {
  readonly host: FrameworkHost;
  readonly model: Model;
  readonly owners: Owners;
  readonly deployments: Deployments;
  readonly stubs: Stubs;
  readonly symbols: ModelSymbols;
  readonly contexts: InstanceContexts;
  readonly implementations: Implementations;
}
