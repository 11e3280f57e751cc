// Extraction: one C or C++ blob to facts.
import type { Facts } from "../../facts.ts";
import type { Grammar } from "../../syntax.ts";
import type { CppDetail } from "../detail.ts";
import { DeclarationReader } from "./declarations.ts";
import { Drafts } from "./drafts.ts";
import { MacroReader } from "./macros.ts";
import { ParsedText } from "./parsed-text.ts";
import { salvageFile } from "./salvage.ts";

export function extract(source: string, dialect: string, grammar: Grammar): Facts<CppDetail> {
  const isC = dialect === "c";
  const text = new ParsedText(source, grammar, isC);
  const drafts = new Drafts(text.lineAt(source.length - 1));
  const macros = new MacroReader(text, drafts, grammar, isC);
  const reader = new DeclarationReader(text, drafts, (invocation, place) =>
    macros.invoke(invocation, place, text.lineAt(invocation.start)),
  );
  reader.readAll(text.root, { namespace: "" }, source.length);
  salvageFile(text, drafts);
  for (const macro of text.masked.macros) macros.define(macro);
  const hidesNamespace = text.masked.invocations.some(({ name }) => /NAMESPACE|_NS_|_NS$/.test(name));
  return drafts.toFacts(
    new Map(text.masked.includes.map(({ path, start }) => [path, text.lineAt(start)])),
    hidesNamespace,
  );
}
