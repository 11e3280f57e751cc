// Reads the macros that stand for declarations, by expanding them. What they declare becomes symbols on their lines.
import { groupBy, remembered } from "../../../support/collections.ts";
import { isLiveAt, type MacroDefinition, readDirectives } from "../mask/directives.ts";
import type { Invocation } from "../mask/invocations.ts";
import { isIdentifier, looksLikeMacro, type PreprocessorToken, tokenize } from "../mask/tokens.ts";
import { Expander, type Expansion, type MacroDefinitions } from "../preprocessor/expansion.ts";
import { type Needs, noteKeys } from "../preprocessor/notes.ts";
import type { Prelude } from "../preprocessor/preludes.ts";
import { DeclarationReader, type Invoker } from "./declarations.ts";
import type { Drafts, Surroundings, SymbolDraft } from "./drafts.ts";
import { addMacroUse, isTestMacro, opensNamespace } from "./macro-uses.ts";
import { statementsOf } from "./macros.ts";
import type { ParsedText } from "./parsed-text.ts";

type Macros = ReadonlyMap<string, readonly MacroDefinition[]>;

export class InvocationReader implements Invoker {
  readonly #file: ParsedText;
  readonly #drafts: Drafts;
  readonly #expander = new Expander();
  readonly #own: Macros;
  readonly #ofIncluders: Macros;
  readonly #ofHeaders: Macros;
  readonly #used = new Set<string>();
  readonly #lacking = new Set<string>();
  /** The decorations that may come from a header, and what each use of one has become. */
  readonly #lackingDecorations = new Set<string>();
  readonly #decorations = new Map<string, readonly string[]>();

  constructor(file: ParsedText, drafts: Drafts, prelude: string | undefined) {
    const [ofIncluders, ofHeaders]: Prelude = prelude ? JSON.parse(prelude) : ["", ""];
    this.#file = file;
    this.#drafts = drafts;
    this.#own = byName(file.masked.macros);
    this.#ofIncluders = byName(readDirectives(tokenize(ofIncluders)).macros);
    this.#ofHeaders = byName(readDirectives(tokenize(ofHeaders)).macros);
  }

  invoke(invocation: Invocation, place: Surroundings): void {
    const { name, start, text } = invocation;
    const lines = this.#file.linesOf({ start, end: start + text.length - text.indexOf(name) });
    const declared = this.#declare(invocation, "", place);
    // An entry of a list may be a declaration for one includer and code for another.
    if (declared.length === 0 || this.#ofIncluders.has(name)) this.#keepUse(invocation, place, lines);
  }

  /** `API_FUNCTION(level) { … }`. A test keeps the name under which it is written. */
  headsOf(invocation: Invocation, place: Surroundings): SymbolDraft[] {
    const declared = isTestMacro(invocation.name) ? [] : this.#declare(invocation, "{}", place);
    return declared.flatMap(
      (drafts) => drafts.findLast(({ symbol }) => symbol.kind === "function" && !symbol.declarationOnly) ?? [],
    );
  }

  /** `OVERRIDABLE void on_byte() {}` is weak, if the macro says so. */
  expandDecoration({ text: name, start }: PreprocessorToken, use: string): readonly string[] {
    const definitions = this.#definitionsAt(start);
    if (definitions(name).length === 0) {
      this.#lackingDecorations.add(name);
      return [];
    }
    return remembered(this.#decorations, use, () => {
      const { texts, unknown } = new Expander().expand(use, definitions);
      for (const word of unknown) this.#lackingDecorations.add(word);
      return texts;
    });
  }

  /** Says which macros it would take to understand the file. */
  noteNeeds(): void {
    if (this.#used.size + this.#lacking.size + this.#lackingDecorations.size === 0) return;
    const own =
      this.#lacking.size > 0
        ? this.#file.masked.macros.flatMap(({ name, parameters }) => (parameters ? name.text : []))
        : [];
    const value: Needs = [[...new Set([...this.#used, ...own])], [...this.#lacking], [...this.#lackingDecorations]];
    this.#drafts.notes.push({ key: noteKeys.needs, value });
  }

  /** Gives what it declares in each configuration in which it declares anything. */
  #declare(invocation: Invocation, suffix: string, place: Surroundings): SymbolDraft[][] {
    const line = this.#file.lineAt(invocation.start);
    const mock = mockMethod(invocation);
    if (mock) return [this.#read(mock, place, line, [])];
    const { texts = [], macros = [] } = this.#expand(invocation) ?? {};
    const declared = texts.map((text) => (text.trim() ? this.#read(text + suffix, place, line, [...macros]) : []));
    return declared.filter(({ length }) => length > 0);
  }

  #definitionsAt(start: number): MacroDefinitions {
    return (word) => {
      const near = [
        ...(this.#ofIncluders.get(word) ?? []),
        ...(this.#own.get(word)?.filter((macro) => isLiveAt(macro, start)) ?? []),
      ];
      return near.length > 0 ? near : (this.#ofHeaders.get(word) ?? near);
    };
  }

  #expand({ name, args, start, text }: Invocation): Expansion | undefined {
    const definitions = this.#definitionsAt(start);
    if (definitions(name).length === 0) {
      // Nearly every file of tests has these, and expanding them would declare nothing that code calls.
      if (isTestMacro(name) || opensNamespace(name)) return undefined;
      for (const word of [name, ...args.filter(looksLikeMacro)]) this.#lacking.add(word);
      return undefined;
    }
    const expansion = this.#expander.expand(text, definitions);
    for (const word of expansion.macros) this.#used.add(word);
    for (const word of expansion.unknown) if (!isTestMacro(word)) this.#lacking.add(word);
    if (expansion.isCut) {
      const [startLine, endLine] = this.#file.linesOf({ start, end: start + text.length });
      const tokens = [...tokenize(text), ...[...expansion.macros].flatMap(definitions).flatMap(({ body }) => body)];
      this.#drafts.unparsed.push({
        startLine,
        endLine,
        names: [...new Set(tokens.filter(isIdentifier).map((each) => each.text))],
      });
    }
    return expansion.macros.size > 0 ? expansion : undefined;
  }

  #read(expansion: string, place: Surroundings, line: number, expandedFrom: readonly string[]): SymbolDraft[] {
    const drafts = this.#drafts;
    const text = this.#file.fragment(`${expansion};`, () => line);
    const known = drafts.all.length;
    // Any macro that is left after expansion has no definition, so it is only kept as a use.
    const invoker: Invoker = {
      invoke: (inner, innerPlace) => {
        const mock = mockMethod(inner);
        if (mock) this.#read(mock, innerPlace, line, []);
        else this.#keepUse({ ...inner, text: inner.text.replaceAll("\n", " ") }, innerPlace, [line, line]);
      },
      headsOf: () => [],
    };
    new DeclarationReader(text, drafts, invoker).readAll(text.root, place, text.source.length);
    const declared = drafts.all.slice(known);
    for (const draft of declared) draft.declaration = { ...draft.declaration, expandedFrom };
    return declared;
  }

  /** Keeps `REGISTER(pump)` as a symbol, since it may run code or define functions whose names can be guessed. */
  #keepUse({ name, args, text }: Invocation, place: Surroundings, lines: readonly [number, number]): void {
    if (place.parent || !text.endsWith(")") || (args.length === 0 && opensNamespace(name))) return;
    const draft = addMacroUse(this.#drafts, name, args, lines, place, false);
    for (const code of statementsOf(this.#file, `${name}(${args.join(",")})`, lines[0])) draft.code.push(code);
  }
}

function byName(macros: readonly MacroDefinition[]): Macros {
  return groupBy(macros, ({ name }) => name.text);
}

/** GoogleMock's macros declare overrides, which virtual calls reach. */
function mockMethod({ name, args }: Invocation): string {
  const [first = "", second = "", parameters = "", qualifiers = ""] = args;
  if (name === "MOCK_METHOD")
    return `${first.replace(/^\((.*)\)$/s, "$1")} ${second}${parameters}${/const/.test(qualifiers) ? "const" : ""}{}`;
  if (!/^MOCK_(CONST_)?METHOD\d+$/.test(name)) return "";
  return `${args.slice(1).join(",").replace("(", ` ${first}(`)}${name.includes("CONST") ? "const" : ""}{}`;
}
