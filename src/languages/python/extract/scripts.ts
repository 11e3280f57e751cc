// Reads the console scripts and plug-in entry points that packaging files declare.
// Both formats are read by line: a symbol needs its line, which TOML and INI parsers do not report.
import type { Facts } from "../../facts.ts";
import type { PythonDetail } from "../detail.ts";
import { Tables } from "./tables.ts";

const ENTRY_POINT_SECTIONS: Readonly<Record<string, RegExp>> = {
  "pyproject.toml": /^(?:project\.(?:scripts|gui-scripts|entry-points)|tool\.(?:poetry|flit)\.(?:scripts|plugins))\b/,
  "setup.cfg": /^(?:options\.)?entry_points$/,
};

/** `name = package.module:object.attribute [extras]`, with any of TOML's quotes, or Poetry's table around the target. */
const ENTRY_POINT =
  /([\w.-]+)["']?\s*=\s*(?:\{\s*(?:callable|reference)\s*=\s*)?["']?([\w.]+)\s*:\s*([\w.]+)(?=\s*(?:["'[#]|$))/g;

export function extractScripts(text: string, dialect: string): Facts<PythonDetail> {
  const lines = text.split("\n");
  const tables = new Tables(lines.length);
  let section = "";
  let key = "";
  lines.forEach((line, index) => {
    const header = /^\s*\[+([^\]]*)\]+\s*(?:#.*)?$/.exec(line.trimEnd())?.[1];
    if (header !== undefined) section = header.replace(/["'\s]/g, "");
    // Under `[project]`, TOML can also say `scripts.name = ...` or `scripts = { ... }`.
    key = header === undefined && dialect === "pyproject.toml" ? (/^\s*([\w.-]+)\s*=/.exec(line)?.[1] ?? "") : "";
    const place = [section, key].filter(Boolean).join(".");
    if (ENTRY_POINT_SECTIONS[dialect]?.test(place) && !/^\s*[#;]/.test(line)) addScript(tables, line, index + 1);
  });
  return tables.finish();
}

/** Adds a symbol for each entry point in `text`, which imports the module and calls the object. */
export function addScript(tables: Tables, text: string, line: number): void {
  for (const [, name = "", module = "", target = ""] of text.slice(0, 1000).matchAll(ENTRY_POINT)) {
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
}
