// Reads macros: their definitions as code to be expanded later, and their uses in place of declarations.
import { groupBy } from "../../../support/collections.ts";
import type { Grammar } from "../../syntax.ts";
import { type Code, PASTE } from "../detail.ts";
import type { MacroDefinition } from "../mask/directives.ts";
import type { Invocation } from "../mask/invocations.ts";
import { isIdentifier } from "../mask/tokens.ts";
import { compact } from "../spelling.ts";
import { CodeReader } from "./code.ts";
import { DeclarationReader } from "./declarations.ts";
import type { Drafts, Surroundings } from "./drafts.ts";
import { numberType } from "./literals.ts";
import { addMacroUse } from "./macro-uses.ts";
import { lineFinder, ParsedText } from "./parsed-text.ts";
import { salvageFragment } from "./salvage.ts";
import { child } from "./tree.ts";

/** Bounds on expanding a file's own macros into declarations: how deep, and how many characters in all. */
const MAX_EXPANSION_DEPTH = 4;
const MAX_EXPANDED_LENGTH = 500_000;

export class MacroReader {
  readonly #file: ParsedText;
  readonly #drafts: Drafts;
  readonly #grammar: Grammar;
  readonly #isC: boolean;
  readonly #macros: ReadonlyMap<string, readonly MacroDefinition[]>;
  #expandedLength = 0;

  constructor(file: ParsedText, drafts: Drafts, grammar: Grammar, isC: boolean) {
    this.#file = file;
    this.#drafts = drafts;
    this.#grammar = grammar;
    this.#isC = isC;
    this.#macros = groupBy(file.masked.macros, ({ name }) => name.text);
  }

  define(macro: MacroDefinition): void {
    const { name, parameters, body } = macro;
    const [startLine, endLine] = this.#file.linesOf(macro.directive);
    const couldBeType = !parameters && body.every(({ kind, text }) => kind === "word" || /^(::|[<>*,])$/.test(text));
    const draft = this.#drafts.add(
      {
        name: name.text,
        qualifiedName: name.text,
        kind: "macro",
        line: this.#file.lineAt(name.start),
        startLine,
        endLine,
      },
      {
        type: couldBeType ? compact(body.map(({ text }) => text).join(" ")) : undefined,
        parameters: parameters?.map((parameter) => ({ name: parameter, type: "" })),
        traits: macro.isVariadic ? ["variadic"] : [],
      },
    );
    for (const code of this.#bodyOf(macro)) draft.code.push(code);
  }

  /** A macro of this very file is expanded, so that the functions it defines become symbols. */
  invoke(invocation: Invocation, place: Surroundings, line: number, depth = 0): void {
    const { name, args } = invocation;
    const macro = this.#macros.get(name)?.findLast((each) => this.#file.lineAt(each.name.start) <= line);
    const expansion = macro && depth < MAX_EXPANSION_DEPTH ? expand(macro, args) : mockMethod(invocation);
    this.#expandedLength += expansion.length;
    if (expansion && this.#expandedLength < MAX_EXPANDED_LENGTH) {
      const text = new ParsedText(`${expansion};`, this.#grammar, this.#isC, () => line);
      const known = this.#drafts.all.length;
      const reader = new DeclarationReader(text, this.#drafts, (inner, innerPlace) =>
        this.invoke(inner, innerPlace, line, depth + 1),
      );
      reader.readAll(text.root, place, text.source.length);
      for (const draft of this.#drafts.all.slice(known))
        draft.declaration = { ...draft.declaration, expandedFrom: name };
      if (this.#drafts.all.length > known) return;
    }
    if (place.parent || args.length === 0) return;
    const use = `${name}(${args.join(",")})`;
    const draft = addMacroUse(this.#drafts, name, args, [line, line + use.split("\n").length - 1], place, false);
    for (const code of this.#statementsOf(use, line)) draft.code.push(code);
  }

  #bodyOf({ body }: MacroDefinition): Code[] {
    const [first] = body;
    if (!first) return [];
    const line = this.#file.lineAt(first.start);
    if (!body.some(isIdentifier)) {
      const literal = body.find(({ kind }) => kind === "literal")?.text ?? "";
      return [["value", /^\d/.test(literal) ? numberType(literal) : literal.endsWith('"') ? "const char[]" : "int"]];
    }
    if (body.length === 1) return [["name", first.text, line]];
    const spaced = body.map(({ text, start }, index) => {
      const gap = this.#file.source.slice(body[index - 1]?.end ?? start, start);
      return gap ? ` ${gap.replace(/[^\n]/g, "")}${text}` : text;
    });
    return this.#statementsOf(spaced.join(""), line);
  }

  #statementsOf(source: string, firstLine: number): Code[] {
    const wrapped = `void f(){${source};}`;
    const text = new ParsedText(wrapped, this.#grammar, this.#isC, lineFinder(wrapped, firstLine));
    text.understood.add("void f".length);
    const reader = new CodeReader(text, () => undefined);
    const statements = reader.statements(text.root.children.flatMap((node) => (child(node, "body") ?? node).children));
    return [...salvageFragment(text), ...statements];
  }
}

function expand({ parameters = [], isVariadic, body }: MacroDefinition, args: readonly string[]): string {
  const substitute = (word: string) => {
    const index = parameters.indexOf(word);
    if (index < 0) return word;
    return isVariadic && index === parameters.length - 1 ? args.slice(index).join(",") : (args[index] ?? "");
  };
  return body
    .map(({ kind, text, start }, index) => {
      const space = body[index - 1]?.end === start ? "" : " ";
      return space + (kind === "word" ? text.split(PASTE).map(substitute).join("") : text);
    })
    .join("");
}

/** GoogleMock's macros declare overrides, which virtual calls reach. */
function mockMethod({ name, args }: Invocation): string {
  const [first = "", second = "", parameters = "", qualifiers = ""] = args;
  if (name === "MOCK_METHOD")
    return `${first.replace(/^\((.*)\)$/s, "$1")} ${second}${parameters}${/const/.test(qualifiers) ? "const" : ""}{}`;
  if (!/^MOCK_(CONST_)?METHOD\d+$/.test(name)) return "";
  return `${args.slice(1).join(",").replace("(", ` ${first}(`)}${name.includes("CONST") ? "const" : ""}{}`;
}
