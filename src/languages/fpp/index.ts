// FPP, the modelling language of F Prime.

import { packageFile } from "../../support/package-files.ts";
import type { Language } from "../language.ts";
import { fppConventions } from "./conventions.ts";
import { extractFpp } from "./extract.ts";
import type { FppDetail } from "./members.ts";
import { changedConstants, createFppResolver } from "./resolver.ts";

export const fpp: Language<FppDetail> = {
  name: "fpp",
  version: 6,
  conventions: fppConventions,
  wasmPath: () => packageFile("grammars/fpp/tree-sitter-fpp.wasm"),
  dialectOf: (path) => (/\.fppi?$/.test(path) ? "fpp" : undefined),
  extract: (text, _dialect, grammar) => extractFpp(text, grammar),
  createResolver: createFppResolver,
  changedLookups: changedConstants,
};
