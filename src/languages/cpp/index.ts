// C and C++, which one grammar reads.

import { createRequire } from "node:module";
import type { Language } from "../language.ts";
import { cppConventions } from "./conventions.ts";
import type { CppDetail } from "./detail.ts";
import { extract } from "./extract/index.ts";
import { cppExcerpts } from "./flow/excerpts.ts";
import { readFlow } from "./flow/statements.ts";
import { preprocess } from "./mask/preprocess.ts";
import { CPP_MODELS } from "./models.ts";
import { platformRegions } from "./platform-regions.ts";
import { includedFiles, preludes } from "./preprocessor/preludes.ts";
import { changedLookups } from "./resolve/changes.ts";
import { CppResolver } from "./resolve/index.ts";

export const cpp: Language<CppDetail> = {
  name: "cpp",
  version: 24,
  conventions: cppConventions,
  wasmPath: () => createRequire(import.meta.url).resolve("tree-sitter-cpp/tree-sitter-cpp.wasm"),
  dialectOf(path) {
    if (path.endsWith(".c")) return "c";
    return /\.(cc|cpp|cxx|c\+\+|cppm|ixx|h|hh|hpp|hxx|h\+\+|inl|ipp|tpp|tcc|ino|cu|cuh)$/i.test(path)
      ? "c++"
      : undefined;
  },
  preprocess,
  extract: (text, ...rest) => ({ ...extract(text, ...rest), platformRegions: platformRegions(text) }),
  readFlow,
  includedFiles,
  preludes,
  excerpts: cppExcerpts,
  models: CPP_MODELS,
  createResolver: (sources, lookups, settings) =>
    new CppResolver(sources, lookups, [...CPP_MODELS, ...(settings?.models ?? [])]),
  changedLookups,
};
