// Reads the console scripts and plug-in entry points that packaging files declare.
import { createRequire } from "node:module";
import type * as Toml from "toml-eslint-parser";
import type { Facts } from "../../facts.ts";
import type { PythonDetail } from "../detail.ts";
import { Tables } from "./tables.ts";

/** The keys below which `pyproject.toml` has them. */
const TABLES = /^(?:project\.(?:scripts|gui-scripts|entry-points)|tool\.(?:poetry|flit)\.(?:scripts|plugins))\./;
/** No entry point lies below more keys than this. */
const MAX_KEYS = 6;
/** `package.module:object.attribute [extras]` */
const TARGET = /^\s*([\w.]+)\s*:\s*([\w.]+)\s*(?:[[#]|$)/;

export function extractScripts(text: string, dialect: string): Facts<PythonDetail> {
  const tables = new Tables(text.split("\n").length);
  if (dialect === "setup.cfg") readSetupCfg(tables, text);
  // Most files have none, and then the parser need not be loaded.
  else if (/scripts|entry-points|plugins/.test(text)) readPyproject(tables, text);
  return tables.finish();
}

function readSetupCfg(tables: Tables, text: string): void {
  let isInside = false;
  for (const [index, line] of text.split("\n").entries()) {
    if (line.startsWith("[")) isInside = /^\[(?:options\.)?entry_points\]/.test(line);
    else if (isInside && !/^\s*[#;]/.test(line)) readEntryPoint(tables, line, index + 1);
  }
}

/** A line of the form `name = target`, perhaps after `group =`. */
export function readEntryPoint(tables: Tables, text: string, line: number): void {
  const [name, target] = text.replace(/#.*/, "").split("=").slice(-2);
  if (name && target) addScript(tables, name.trim(), target, line);
}

function readPyproject(tables: Tables, text: string): void {
  const { parseTOML, ParseError, getStaticTOMLValue }: typeof Toml = createRequire(import.meta.url)(
    "toml-eslint-parser",
  );
  const readPairs = (
    outer: readonly unknown[],
    pairs: readonly (Toml.AST.TOMLKeyValue | Toml.AST.TOMLTable)[],
  ): void => {
    for (const pair of outer.length < MAX_KEYS ? pairs : []) {
      const keys = [...outer, ...getStaticTOMLValue(pair.key)];
      const value = pair.type === "TOMLTable" ? pair : pair.value;
      if (value.type === "TOMLTable" || value.type === "TOMLInlineTable") readPairs(keys, value.body);
      else if (value.type === "TOMLValue" && value.kind === "string" && TABLES.test(keys.join("."))) {
        // Poetry also allows `name = { callable = "target" }`.
        const name = keys.findLast((key) => keys[0] !== "tool" || (key !== "callable" && key !== "reference"));
        addScript(tables, String(name), value.value, value.loc.start.line);
      }
    }
  };
  try {
    readPairs([], parseTOML(text, { tomlVersion: "1.1" }).body[0].body);
  } catch (error) {
    if (!(error instanceof ParseError)) throw error;
    const names = [...new Set(text.match(/(?<=\w:[\w.]{0,200})\w+/g))];
    if (names.length > 0) tables.unparsed.push({ startLine: 1, endLine: text.split("\n").length, names });
  }
}

/** Adds a symbol that imports the target's module and calls its object. */
function addScript(tables: Tables, name: string, written: string, line: number): void {
  const [, module, target] = TARGET.exec(written) ?? [];
  if (!module || !target) return;
  const span = { line, startLine: line, endLine: line };
  const symbol = tables.addSymbol({ name, qualifiedName: name, kind: "function", ...span, entryPoint: "script" });
  let callee = tables.addImport({ module, level: 0, line });
  tables.addSite(symbol, "import", callee, line);
  for (const attribute of target.split(".")) {
    callee = tables.attribute(callee, attribute);
    tables.addSite(symbol, "operand", callee, line);
  }
  tables.addSite(symbol, "call", tables.add({ kind: "call", callee, positional: [] }), line);
}
