// TypeScript and JavaScript, with JSX, Angular's templates, and the manifests that say where imports lead.
import { packageFile } from "../../support/package-files.ts";
import { NO_FLOW } from "../flow/nodes.ts";
import type { Language } from "../language.ts";
import { typescriptConventions } from "./conventions.ts";
import type { TypeScriptDetail } from "./detail.ts";
import { extractFile, isCode } from "./extract/module.ts";
import { typescriptExcerpts } from "./flow/excerpts.ts";
import { readFlow } from "./flow/statements.ts";
import { TYPESCRIPT_MODELS } from "./models/index.ts";
import { isMinified } from "./parse.ts";
import { changedLookups } from "./resolve/changes.ts";
import { TypeScriptResolver } from "./resolve/resolver.ts";

const SOURCE = /\.(?:([cm]?ts)|[cm]?js|[jt]sx)$/;
const MANIFEST = /(?:^|\/)(?:package|[jt]sconfig(?:[.-][^/]*)?)\.json$/;
const TEMPLATE = /\.component\.html$|(?:^|\/)src\/app\/.*\.html$/;
/** Other people's code, which nobody edits and our code reaches as a library. */
const PACKED = /(?:^|\/)(?:node_modules|bower_components|\.yarn)\/|[.-](?:min|bundle)\.[cm]?js$|\.pnp\.[^/]*$/;

export const typescript: Language<TypeScriptDetail> = {
  name: "typescript",
  version: 14,
  conventions: typescriptConventions,
  // JavaScript is read as TSX, so that one vocabulary of nodes serves. Only `<T>x` needs the other grammar.
  wasmPath: (dialect) =>
    packageFile(dialect === "tsx" ? "bin/tree-sitter-tsx.wasm" : "bin/tree-sitter-typescript.wasm"),
  dialectOf(path) {
    const source = SOURCE.exec(path);
    const other = MANIFEST.test(path) ? "manifest" : TEMPLATE.test(path) ? "template" : undefined;
    const dialect = source ? (source[1] ? "ts" : "tsx") : other;
    return dialect && !PACKED.test(path) ? dialect : undefined;
  },
  hasOutline: isCode,
  extract: extractFile,
  readFlow: (text, dialect, grammar) => (!isCode(dialect) || isMinified(text) ? NO_FLOW : readFlow(text, grammar)),
  excerpts: typescriptExcerpts,
  models: TYPESCRIPT_MODELS,
  createResolver: (sources, lookups, settings) => new TypeScriptResolver(sources, lookups, settings),
  changedLookups,
};
