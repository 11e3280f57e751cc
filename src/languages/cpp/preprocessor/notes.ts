// What a file's facts say for the sake of other files' extraction: which macros it has, and which it lacks.
import { posix } from "node:path";
import type { Note } from "../../facts.ts";
import { PASTE } from "../detail.ts";
import { endingOf } from "../keys.ts";
import { attributesIn } from "../mask/attributes.ts";
import type { MacroDefinition } from "../mask/directives.ts";
import { isIdentifier, looksLikeMacro, type PreprocessorToken, pairBrackets, SPECIFIERS } from "../mask/tokens.ts";
import { BUILTIN_WORDS } from "../spelling.ts";
import { opensCode } from "./expansion.ts";

/** One definition of a macro. */
export interface OfferedMacro {
  readonly name: string;
  /** The directive, on one line. */
  readonly text: string;
  /** The macros that it may use outside bodies. One that ends in `*` is the beginning of a pasted name. */
  readonly uses: readonly string[];
  /** It spells a declaration or pastes a name. */
  readonly declares: boolean;
  /** It spells an attribute that decides what runs. */
  readonly hasAttribute?: true;
}

/** The macros that stand for declarations in a file: those that it defines itself, and the others. Then those that decorate one. */
export type Needs = readonly [own: readonly string[], lacking: readonly string[], decorations: readonly string[]];

export const noteKeys = {
  offer: "define ",
  /** Before the name of an included file. The value is the path as written, and the macros that were defined for it. */
  offerTo: "define for ",
  needs: "needs",
  /** An #include of a file whose name may not show that it is code. */
  include: "include",
};

export function offerNote(macro: MacroDefinition): Note[] {
  const offer = macro.undefinedAt === undefined ? offerOf(macro) : undefined;
  return offer ? [{ key: noteKeys.offer + offer.name, value: offer }] : [];
}

export function includerNote(include: string, macros: readonly MacroDefinition[]): Note[] {
  const offers = macros.flatMap((macro) => offerOf(macro) ?? []);
  return offers.length > 0
    ? [{ key: noteKeys.offerTo + posix.basename(include), value: [endingOf(include), offers] }]
    : [];
}

/** The standard headers of C++ have lower-case names without an extension. */
export function includeNote(include: string): Note[] {
  return /^[a-z_]+$|\.(h|hpp)$/.test(include) ? [] : [{ key: noteKeys.include, value: endingOf(include) }];
}

/** Undefined for a constant, an expression, a statement, or one half of a pair of braces. */
function offerOf({ name, parameters, body, directive }: MacroDefinition): OfferedMacro | undefined {
  const first = body[0];
  if (parameters ? /^(do|if|for|while|return|switch|throw)$/.test(first?.text ?? "") : !isWord(first)) return undefined;
  const outer = outsideCode(body);
  if (!outer) return undefined;
  const uses = new Set(outer.flatMap((token, at) => usesOf(token, outer[at + 1]?.text === "(", parameters)));
  // `namespace lib { template <> struct traits<T> {…}; }` is how a library has a type registered.
  const isInert = first?.text === "namespace" ? !outer.some(opensClass) : INERT.test(first?.text ?? "");
  const declares = !isInert && outer.some((token, at) => isPartOfDeclaration(token, outer[at + 1]));
  const hasAttribute = attributesIn(outer).length > 0;
  if (!parameters && !declares && !hasAttribute && uses.size === 0) return undefined;
  const words = directive.tokens ?? [];
  const text = words.map(({ text, start }, at) => (words[at - 1]?.end === start ? text : ` ${text}`)).join("");
  return {
    name: name.text,
    text: `#${text}`,
    uses: isInert ? [] : [...uses],
    declares,
    ...(hasAttribute && { hasAttribute }),
  };
}

const INERT = /^(__attribute__|__declspec|\[|_Pragma|__pragma|static_assert|_Static_assert|asm|__asm(__)?)$/;

function opensClass({ text }: PreprocessorToken): boolean {
  return text === "struct" || text === "class";
}

function isWord(token: PreprocessorToken | undefined): boolean {
  return token?.kind === "word";
}

/** The tokens without the contents of bodies and initializers. Undefined if a brace has no partner. */
function outsideCode(body: readonly PreprocessorToken[]): readonly PreprocessorToken[] | undefined {
  if (!body.some(({ text }) => text === "{" || text === "}")) return body;
  const partners = pairBrackets(body);
  const outer: PreprocessorToken[] = [];
  for (let at = 0; at < body.length; at++) {
    const [token, partner = -1] = [body[at] as PreprocessorToken, partners[at]];
    if ((token.text === "{" || token.text === "}") && partner < 0) return undefined;
    outer.push(token);
    if (token.text === "{" && opensCode(body[at - 1]?.text)) at = partner;
  }
  return outer;
}

function usesOf(token: PreprocessorToken, isCalled: boolean, parameters: readonly string[] = []): string[] {
  const [start = "", ...rest] = token.text.split(PASTE);
  if (!isIdentifier(token) || parameters.includes(start)) return [];
  const isPrefix = start.length > 3 && looksLikeMacro(start) && (rest.length > 0 || start.endsWith("_"));
  return isPrefix ? [`${start}*`] : rest.length === 0 && (isCalled || looksLikeMacro(start)) ? [start] : [];
}

/** A name after a type, as in `int count` and `Type& get(`, or a brace, or a pasted name. */
function isPartOfDeclaration(token: PreprocessorToken, next: PreprocessorToken | undefined): boolean {
  const { text } = token;
  if (text === "{" || text === "operator" || text.includes(PASTE)) return true;
  const isType = BUILTIN_WORDS.has(text) || SPECIFIERS.has(text) || (isIdentifier(token) && !looksLikeMacro(text));
  return text === ";" || (isType && isIdentifier(next));
}
