// Extraction: one C or C++ blob to facts.
import type { Facts } from "../../facts.ts";
import type { Grammar } from "../../syntax.ts";
import type { CppDetail } from "../detail.ts";
import { DeclarationReader } from "./declarations.ts";
import { Drafts } from "./drafts.ts";
import { readIncludes } from "./includes.ts";
import { InvocationReader } from "./invocations.ts";
import { readWeakPragmas } from "./linkage.ts";
import { opensNamespace } from "./macro-uses.ts";
import { defineMacros } from "./macros.ts";
import { ParsedText } from "./parsed-text.ts";
import { salvageFile } from "./salvage.ts";

export function extract(source: string, dialect: string, grammar: Grammar, prelude?: string): Facts<CppDetail> {
  const text = new ParsedText(source, grammar, dialect === "c");
  const drafts = new Drafts(text.lineAt(source.length - 1));
  const invocations = new InvocationReader(text, drafts, prelude);
  text.expandDecoration = (name, use) => invocations.expandDecoration(name, use);
  new DeclarationReader(text, drafts, invocations).readAll(text.root, { namespace: "" }, source.length);
  salvageFile(text, drafts);
  readWeakPragmas(text, drafts);
  readIncludes(text, drafts);
  defineMacros(text, drafts);
  invocations.noteNeeds();
  const hidesNamespace = text.masked.invocations.some(({ name }) => opensNamespace(name));
  return drafts.toFacts(
    new Map(text.masked.includes.map(({ path, start }) => [path, text.lineAt(start)])),
    hidesNamespace,
  );
}
