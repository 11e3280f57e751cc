// A file's text, to search with patterns.
import type { Span } from "../../languages/facts.ts";
import { conventionsOf } from "../../languages/registry.ts";
import { countWhile } from "../../support/collections.ts";

/** A call that is longer is taken to end there. It keeps unbalanced brackets from costing the square of a file. */
const MAX_BRACKETED = 20_000;

export class ScannedText {
  readonly text: string;
  /** With comments and strings blanked, and every character where it was. */
  readonly code: string;
  readonly #lineStarts: readonly number[];

  constructor(path: string, text: string) {
    this.text = text;
    this.code = this.text.replace(conventionsOf(path).lexicon.prose, (prose) => prose.replace(/[^\n]/g, " "));
    this.#lineStarts = [0, ...Array.from(this.text.matchAll(/\n/g), ({ index }) => index + 1)];
  }

  lineAt(offset: number): number {
    return countWhile(this.#lineStarts, (start) => start <= offset);
  }

  /** From `start` to the bracket that closes the first one after it. */
  bracketedFrom(start: number): Span & { readonly text: string; readonly code: string } {
    const last = Math.min(start + MAX_BRACKETED, this.code.length - 1);
    let end = start;
    for (let depth = 0; end < last; end++) {
      const character = this.code[end] ?? "";
      if ("({".includes(character)) depth++;
      else if (")}".includes(character) && --depth <= 0) break;
    }
    const [text, code] = [this.text.slice(start, end + 1), this.code.slice(start, end + 1)];
    return { startLine: this.lineAt(start), endLine: this.lineAt(end), text, code };
  }
}
