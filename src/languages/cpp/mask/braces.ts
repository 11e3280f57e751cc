// Tells from the tokens before a brace what it opens.
import type { TokenEditor } from "./editor.ts";
import { isIdentifier } from "./tokens.ts";

export interface Braces {
  readonly holdsDeclarations: boolean;
  /** Set for a class; empty if it has no name. */
  readonly className?: string;
}

export const DECLARATIONS: Braces = { holdsDeclarations: true };
export const CODE: Braces = { holdsDeclarations: false };

/** `start` is the first token of the statement. */
export function bracesAfter(editor: TokenEditor, start: number, open: number): Braces {
  let className: string | undefined;
  for (let at = start; at < open; at = editor.afterBrackets(at)) {
    if (editor.isHidden(at)) continue;
    const text = editor.textAt(at);
    if (text === "namespace" || (text === "extern" && at === open - 2)) return DECLARATIONS;
    if (text === "enum" || text === "=") return CODE;
    if (text === ":" && className !== undefined) break;
    if (text === "<" && className) at = Math.max(at, editor.afterAngles(at) - 1);
    else if (text === "(") className = undefined;
    else if (text === "class" || text === "struct" || text === "union") className = "";
    else if (className !== undefined && isIdentifier(editor.tokens[at])) {
      // `struct Point origin {0, 0}` makes a variable.
      className = className === "" || editor.textAt(at - 1) === "::" ? text : undefined;
    }
  }
  return className === undefined ? CODE : { holdsDeclarations: true, className };
}

/** Whether the token is the colon of `public:`. */
export function isAccessLabel(editor: TokenEditor, at: number): boolean {
  return editor.textAt(at) === ":" && /^(public|protected|private|slots|Q_SLOTS)$/.test(editor.textAt(at - 1));
}
