// Python, with its templates, and the packaging files that declare its console scripts.

import { createRequire } from "node:module";
import { NO_FLOW } from "../flow/nodes.ts";
import type { Language } from "../language.ts";
import { pythonConventions, templateNameOf } from "./conventions.ts";
import type { PythonDetail } from "./detail.ts";
import { extractModule } from "./extract/module.ts";
import { extractScripts } from "./extract/scripts.ts";
import { extractTemplate } from "./extract/templates.ts";
import { pythonExcerpts } from "./flow/excerpts.ts";
import { readFlow } from "./flow/statements.ts";
import { PYTHON_MODELS } from "./models/index.ts";
import { changedLookups } from "./resolve/changes.ts";
import { PythonResolver } from "./resolve/resolver.ts";

export const python: Language<PythonDetail> = {
  name: "python",
  version: 14,
  conventions: pythonConventions,
  wasmPath: () => createRequire(import.meta.url).resolve("tree-sitter-python/tree-sitter-python.wasm"),
  dialectOf(path) {
    if (/\.py[iw]?$/.test(path)) return "python";
    return templateNameOf(path) ? "template" : /(?:^|\/)(pyproject\.toml|setup\.cfg)$/.exec(path)?.[1];
  },
  hasOutline: (dialect) => dialect !== "template",
  extract(text, dialect, grammar) {
    if (dialect === "python") return extractModule(text, grammar);
    return dialect === "template" ? extractTemplate(text) : extractScripts(text, dialect);
  },
  readFlow: (text, dialect, grammar) => (dialect === "python" ? readFlow(text, grammar) : NO_FLOW),
  excerpts: pythonExcerpts,
  models: PYTHON_MODELS,
  createResolver: (sources, lookups, settings) => new PythonResolver(sources, lookups, settings),
  changedLookups,
};
