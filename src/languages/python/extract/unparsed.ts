// Decides whether text that was not understood could hide a call.
import type { Span } from "../../facts.ts";
import type { Tables } from "./tables.ts";

const IDENTIFIER = /[\p{XID_Start}_]\p{XID_Continue}*/gu;
const CALL = /(?<!\b(?:def|class)\s+\w*)[\p{XID_Continue})\]]\s*\(|\bimport\b|^\s*@/mu;

export function reportUnparsed(tables: Tables, text: string, span: Span): void {
  if (CALL.test(text)) tables.unparsed.push({ ...span, names: [...new Set(text.match(IDENTIFIER))] });
}
