// The attributes that decide what runs. Masking hides them all, so they are read from the tokens.
import type { TokenEditor } from "./editor.ts";
import type { Token } from "./tokens.ts";

export interface Attribute {
  readonly kind: "weak" | "alias" | "constructor" | "cleanup";
  /** The function that it names, else its own word. */
  readonly token: Token;
  /** The offset of the next visible token, which is part of the declaration that has it. */
  readonly start: number;
}

/** Also as macros usually spell them: `__weak`, `ATTR_WEAK`, `_cleanup_free_`. An `asm` label is an alias. */
const WORD = /(?:^|_)(weak|alias|ifunc|constructor|destructor|cleanup|asm)(?:_|$)/i;

/** Call it after masking. */
export function readAttributes(editor: TokenEditor): Attribute[] {
  const attributes: Attribute[] = [];
  const { tokens } = editor;
  let start = editor.source.length;
  for (let at = tokens.length - 1; at >= 0; at--) {
    const token = tokens[at] as Token;
    if (!editor.isHidden(at)) start = token.start;
    const word = editor.isHidden(at) && token.kind === "word" ? WORD.exec(token.text)?.[1]?.toLowerCase() : undefined;
    if (!word) continue;
    const argument = editor.textAt(at + 1) === "(" ? tokens[at + 2] : undefined;
    if (word === "weak") attributes.push({ kind: word, token, start });
    else if (word === "cleanup") attributes.push({ kind: word, token: argument ?? token, start });
    else if (word.endsWith("structor")) {
      if (/^_*(con|de)structor_*$|ATTR/.test(token.text)) attributes.push({ kind: "constructor", token, start });
    } else if (argument) {
      attributes.push({ kind: "alias", token: { ...argument, text: argument.text.replaceAll('"', "") }, start });
    }
  }
  return attributes.reverse();
}
