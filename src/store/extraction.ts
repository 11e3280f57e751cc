// Turns the bytes of one blob into what the index keeps of it. It runs in workers and on the main thread alike.

import type { Facts } from "../languages/facts.ts";
import type { Grammars } from "../languages/grammars.ts";
import type { Language } from "../languages/language.ts";
import { extractOutline, NO_OUTLINE } from "../languages/outline.ts";
import { encloses } from "../languages/spans.ts";
import { calledWordsOf, decodeSource, withStrayReturnsUnparsed } from "../languages/text.ts";
import { causeOf, DiffreachError } from "../support/errors.ts";
import type { NewBlob } from "./index-file.ts";
import { encodeNote } from "./notes.ts";
import { encodeFacts, type StoredFacts } from "./stored-facts.ts";

/** Above either of these a syntax tree no longer fits the parser's 2 GiB with room to spare. */
export const MAX_SOURCE_BYTES = 12 * 2 ** 20;
const MAX_SOURCE_TOKENS = 2_500_000;
/** Above this a blob is not even searched for words. */
export const MAX_SCANNED_BYTES = 128 * 2 ** 20;

/** Flat, so that it crosses between threads cheaply. */
export interface Extraction extends StoredFacts {
  /** A JSON list of the names under which the blob is found. */
  readonly names: string;
  /** Why the facts are only a sketch made of words. */
  readonly unread?: string;
}

export function extractBlob(
  content: Uint8Array,
  language: Language,
  dialect: string,
  grammars: Grammars,
  prelude?: string,
): NewBlob {
  return {
    ...extract(content, language, dialect, grammars, prelude),
    words: markCapitals(decodeSource(content) ?? ""),
  };
}

/** SQLite's word index ignores case, and would take every `buffer` for a `Buffer`. */
export function markCapitals(text: string): string {
  return text.replace(/\b(?=[A-Z])/g, "0");
}

export function outlineJsonOf(content: Uint8Array, language: Language, dialect: string, grammars: Grammars): string {
  const text = readableText(content, language);
  return JSON.stringify(
    typeof text === "string" ? extractOutline(text, language, dialect, grammars(language, dialect)) : NO_OUTLINE,
  );
}

function extract(
  content: Uint8Array,
  language: Language,
  dialect: string,
  grammars: Grammars,
  prelude?: string,
): Extraction {
  const text = readableText(content, language);
  if (typeof text !== "string") return text;
  const grammar = grammars(language, dialect);
  try {
    const facts = withStrayReturnsUnparsed(language.extract(text, dialect, grammar, prelude), text);
    return flatten(facts, lostDefinitions(facts));
  } catch (error) {
    if (isOfThisRun(error)) throw outOfRoom(error, language);
    return sketch(text, language, `it could not be parsed (${causeOf(error)})`);
  }
}

/** A lack of memory or stack says nothing about the blob, so it must not be stored as its facts. */
function isOfThisRun(error: unknown): boolean {
  return (
    error instanceof RangeError ||
    error instanceof WebAssembly.RuntimeError ||
    (error instanceof Error && "code" in error)
  );
}

function outOfRoom(error: unknown, { name }: Language): DiffreachError {
  const remedy = "Run it again with more memory, or with fewer --workers. Nothing of this failure was stored.";
  return new DiffreachError(`a ${name} file could not be read (${causeOf(error)})`, remedy);
}

/** A blob's text, or its sketch if it is plain without parsing that it cannot be read. */
function readableText(content: Uint8Array, language: Language): string | Extraction {
  const text = decodeSource(content);
  if (text === undefined) return sketch("", language, "it holds binary content");
  if (content.length > MAX_SOURCE_BYTES) return tooLarge(language, text);
  return isTooDense(text) ? sketch(text, language, `it has more than ${MAX_SOURCE_TOKENS / 1e6} million tokens`) : text;
}

export function tooLarge(language: Language, text = ""): Extraction {
  return sketch(text, language, `it is larger than ${MAX_SOURCE_BYTES / 2 ** 20} MiB`);
}

function isTooDense(text: string): boolean {
  if (text.length <= MAX_SOURCE_TOKENS) return false;
  const token = /\w+|\S/g;
  let count = 0;
  while (count <= MAX_SOURCE_TOKENS && token.test(text)) count += 1;
  return count > MAX_SOURCE_TOKENS;
}

/** Stands in for facts: one unparsed region, and the names that the text seems to define. */
function sketch(text: string, { conventions }: Language, unread: string): Extraction {
  const whole = { startLine: 1, endLine: Number.MAX_SAFE_INTEGER };
  const definitionLines = text.match(conventions.definitionLines) ?? [];
  const facts: Facts = {
    symbols: [{ name: "", qualifiedName: "", kind: "file", line: 0, ...whole }],
    keys: calledWordsOf(definitionLines.join("\n")),
    unparsed: [{ ...whole, names: calledWordsOf(text) }],
    detail: null,
  };
  return { ...flatten(facts, []), unread };
}

function flatten(facts: Facts, moreKeys: readonly string[]): Extraction {
  const names = new Set([...facts.symbols.map(({ name }) => name), ...(facts.keys ?? []), ...moreKeys]);
  return { ...encodeFacts(facts), names: JSON.stringify([...names, ...(facts.notes?.map(encodeNote) ?? [])]) };
}

/** The key of the files in which an unparsed region may hold the definition of this name. */
export function unparsedKey(name: string): string {
  return `${name}:unparsed`;
}

function lostDefinitions({ symbols, unparsed }: Facts): string[] {
  const names = unparsed
    .filter((region) => !symbols.some((symbol) => symbol.kind === "function" && encloses(symbol, region)))
    .flatMap((region) => region.names);
  return names.map(unparsedKey);
}
