// Reads the definitions of macros, as code that the resolver expands.
import type { CppCode } from "../detail.ts";
import { isLiveAt, type MacroDefinition } from "../mask/directives.ts";
import { isIdentifier, type PreprocessorToken } from "../mask/tokens.ts";
import { offerNote } from "../preprocessor/notes.ts";
import { compact } from "../spelling.ts";
import { CodeReader } from "./code.ts";
import type { Drafts } from "./drafts.ts";
import { numberType } from "./literals.ts";
import { lineFinder, type ParsedText } from "./parsed-text.ts";
import { salvageFragment } from "./salvage.ts";
import { child } from "./tree.ts";

export function defineMacros(file: ParsedText, drafts: Drafts): void {
  renameFunctions(file, drafts);
  for (const macro of file.masked.macros) {
    const { name, parameters, body, undefinedAt } = macro;
    const [startLine, endLine] = file.linesOf(macro.directive);
    const couldBeType = !parameters && body.every(({ kind, text }) => kind === "word" || /^(::|[<>*,])$/.test(text));
    const draft = drafts.add(
      { name: name.text, qualifiedName: name.text, kind: "macro", line: file.lineAt(name.start), startLine, endLine },
      {
        type: couldBeType ? compact(body.map(({ text }) => text).join(" ")) : undefined,
        parameters: parameters?.map((parameter) => ({ name: parameter, type: "" })),
        traits: macro.isVariadic ? ["variadic"] : [],
        undefinedLine: undefinedAt === undefined ? undefined : file.lineAt(undefinedAt),
      },
    );
    for (const code of bodyOf(file, macro)) draft.code.push(code);
    if (!file.isC) drafts.notes.push(...offerNote(macro));
  }
}

/** Parses text that stands at a line of the file as the statements of a function. */
export function statementsOf(file: ParsedText, source: string, firstLine: number): CppCode[] {
  const wrapped = `void f(){${source};}`;
  const text = file.fragment(wrapped, lineFinder(wrapped, firstLine));
  text.understood.add("void f".length);
  const reader = new CodeReader(text, () => undefined);
  const statements = reader.statements(text.root.children.flatMap((node) => (child(node, "body") ?? node).children));
  return [...salvageFragment(text), ...statements];
}

function bodyOf(file: ParsedText, { body }: MacroDefinition): CppCode[] {
  const [first] = body;
  if (!first) return [];
  const line = file.lineAt(first.start);
  if (!body.some(isIdentifier)) {
    const literal = body.find(({ kind }) => kind === "literal")?.text ?? "";
    return [["value", /^\d/.test(literal) ? numberType(literal) : literal.endsWith('"') ? "const char[]" : "int"]];
  }
  if (body.length === 1) return [["name", first.text, line]];
  const spaced = body.map(({ text, start }, index) => {
    const gap = file.source.slice(body[index - 1]?.end ?? start, start);
    return gap ? ` ${gap.replace(/[^\n]/g, "")}${text}` : text;
  });
  if (!holdsEntries(body)) return statementsOf(file, spaced.join(""), line);
  return statementsOf(file, `int _[]={${spaced.join("")}}`, line).flatMap((code) => {
    const [list] = code[0] === "variable" ? code[4] : [];
    return list?.[0] === "list" ? list[1] : [code];
  });
}

/** `{ name, run },` or `.open = name##_open`. */
function holdsEntries(body: readonly PreprocessorToken[]): boolean {
  const [first, second] = body;
  const opensEntry =
    first?.text === "{" ||
    first?.text === "." ||
    (first?.text === "[" && second?.text !== "[" && body.some(({ text }) => text === "="));
  return (opensEntry || body.at(-1)?.text === ",") && !body.some(({ text }) => text === ";");
}

/** `#define scan cfg_scan` before `int scan(void) {…}`. */
function renameFunctions({ masked, lineAt }: ParsedText, drafts: Drafts): void {
  const renames = masked.macros.filter(
    (macro) =>
      !macro.parameters &&
      macro.body.length === 1 &&
      isIdentifier(macro.body[0]) &&
      isLiveAt(macro, Number.POSITIVE_INFINITY),
  );
  const byName = new Map(renames.map((macro) => [macro.name.text, macro]));
  for (const draft of byName.size > 0 ? drafts.all : []) {
    const { name, kind, line, declarationOnly } = draft.symbol;
    const macro = kind === "function" && !declarationOnly && !draft.parent ? byName.get(name) : undefined;
    const renamed = macro && lineAt(macro.name.start) < line ? macro.body[0]?.text : name;
    if (renamed !== name) draft.declaration = { ...draft.declaration, renamed };
  }
}
