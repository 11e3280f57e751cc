// Reads a Django or Jinja template for the names by which it reaches code. All belong to its top level.
import type { Facts } from "../../facts.ts";
import type { PythonDetail, TemplateUse } from "../detail.ts";
import { Tables } from "./tables.ts";

/** A comment, an expression or a tag. Stopping at the next opener keeps an unclosed one from costing a pass each. */
const MARKUP = /\{#[^\n#]*#\}|\{([{%])[-+]?([^{%}]*(?:(?:\{(?![{%])|%(?!\})|\}(?!\}))[^{%}]*)*)[%}]\}/g;
const TOKEN = /"[^"\n]*"|'[^'\n]*'|\|\s*\w+|[A-Za-z_]\w*(?:\.\w+)*(?:\(|=(?!=))?/g;
const INCLUDING = /^(?:extends|include|import|from)$/;
/** Tags whose words name no code. */
const DECLARING = /^(?:load|block|end\w+)$/;

export function extractTemplate(text: string): Facts<PythonDetail> {
  const tables = new Tables(text.split("\n").length);
  let [line, counted] = [1, 0];
  for (const { 1: opener, 2: code = "", index } of text.matchAll(MARKUP)) {
    for (; counted < index; counted++) if (text[counted] === "\n") line++;
    const span = { startLine: line, endLine: line + code.split("\n").length - 1 };
    for (const [use, name] of opener ? usesIn(code, opener === "%") : [])
      tables.addSite(0, "template", tables.literal(name), line, span, use);
  }
  return tables.finish();
}

function* usesIn(code: string, isTag: boolean): Generator<[TemplateUse, string]> {
  const tokens: string[] = code.match(TOKEN) ?? [];
  const tag = isTag ? (tokens.shift() ?? "") : "";
  if (DECLARING.test(tag)) return;
  const [first = ""] = tokens;
  if (INCLUDING.test(tag)) yield [tag === "extends" ? tag : "include", /^["']/.test(first) ? first.slice(1, -1) : "*"];
  else if (tag) yield ["function", tag];
  else if (/^[\w.]+$/.test(first)) yield ["printed", first];
  for (const token of tokens) {
    const name = token.replace(/^\|\s*|\($/, "");
    if (/^[\w.]+$/.test(name) && name.includes(".")) yield ["attributes", name];
    else if (name !== token && /^\w+$/.test(name)) yield ["function", name];
  }
}
