// The attributes that decide what runs. Masking hides them all, so they are read from the tokens.
import type { TokenEditor } from "./editor.ts";
import { looksLikeMacro, type PreprocessorToken, tokenize } from "./tokens.ts";

export interface Attribute {
  readonly kind: "weak" | "alias" | "constructor" | "cleanup";
  /** The function that it names, else its own word. */
  readonly token: PreprocessorToken;
  /** The offset of the next visible token, which is part of the declaration that has it. */
  readonly start: number;
}

/** What the use of a macro becomes, in each configuration in which it is defined. */
export type ExpandDecoration = (name: PreprocessorToken, use: string) => readonly string[];

/** Also as libraries' macros usually spell them: `__weak`, `ATTR_WEAK`, `_cleanup_free_`. An `asm` label is an alias. */
const WORD = /(?:^|_)(weak|alias|ifunc|constructor|destructor|cleanup|asm)(?:_|$)/i;

/** Call it after masking. */
export function readAttributes(editor: TokenEditor, expand?: ExpandDecoration): Attribute[] {
  const attributes: Attribute[] = [];
  const { tokens, source } = editor;
  let start = source.length;
  for (let at = tokens.length - 1; at >= 0; at--) {
    const token = tokens[at] as PreprocessorToken;
    if (!editor.isHidden(at)) start = token.start;
    else if (token.kind === "word") {
      const expansions =
        expand && editor.decorations.has(at) ? expand(token, editor.sourceOf(at, editor.afterCall(at))) : [];
      const found = [...attributeAt(tokens, at), ...expansions.flatMap((text) => attributesIn(tokenize(text)))];
      for (const { kind, token: named } of found)
        attributes.push({ kind, token: { ...named, start: token.start }, start });
    }
  }
  return attributes.reverse();
}

/** Those of a macro's body. */
export function attributesIn(tokens: readonly PreprocessorToken[]): Omit<Attribute, "start">[] {
  if (!tokens.some(({ text }) => text === "__attribute__" || text === "gnu")) return [];
  return tokens.flatMap((token, at) =>
    token.kind === "word" && !looksLikeMacro(token.text) ? attributeAt(tokens, at) : [],
  );
}

function attributeAt(tokens: readonly PreprocessorToken[], at: number): Omit<Attribute, "start">[] {
  const token = tokens[at] as PreprocessorToken;
  const word = WORD.exec(token.text)?.[1]?.toLowerCase();
  if (!word) return [];
  const argument = tokens[at + 1]?.text === "(" ? tokens[at + 2] : undefined;
  if (word === "weak") return [{ kind: word, token }];
  if (word === "cleanup") return [{ kind: word, token: argument ?? token }];
  // Not `NO_DESTRUCTOR`, which is about a class's.
  if (word.endsWith("structor"))
    return /^_*(con|de)structor_*$|ATTR/.test(token.text) ? [{ kind: "constructor", token }] : [];
  return argument ? [{ kind: "alias", token: { ...argument, text: argument.text.replaceAll('"', "") } }] : [];
}
