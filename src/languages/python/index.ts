// Python, with the packaging files that declare its console scripts.

import { createRequire } from "node:module";
import type { Language } from "../language.ts";
import { pythonConventions } from "./conventions.ts";
import type { PythonDetail } from "./detail.ts";
import { extractModule } from "./extract/module.ts";
import { extractScripts } from "./extract/scripts.ts";
import { PYTHON_MODELS } from "./models/index.ts";
import { changedLookups } from "./resolve/changes.ts";
import { PythonResolver } from "./resolve/resolver.ts";

export const python: Language<PythonDetail> = {
  name: "python",
  version: 7,
  conventions: pythonConventions,
  wasmPath: () => createRequire(import.meta.url).resolve("tree-sitter-python/tree-sitter-python.wasm"),
  dialectOf: (path) => (/\.py[iw]?$/.test(path) ? "python" : /(?:^|\/)(pyproject\.toml|setup\.cfg)$/.exec(path)?.[1]),
  extract: (text, dialect, grammar) =>
    dialect === "python" ? extractModule(text, grammar) : extractScripts(text, dialect),
  models: PYTHON_MODELS,
  createResolver: (sources, lookups) => new PythonResolver(sources, lookups),
  changedLookups,
};
