// A file's tokens, and the changes that masking makes to them. No change moves anything.
import { type PreprocessorToken, pairBrackets } from "./tokens.ts";

/** Template arguments that are any longer are not looked across. */
const MAX_TEMPLATE_TOKENS = 400;

export class TokenEditor {
  readonly source: string;
  readonly tokens: PreprocessorToken[];
  /** For each bracket, the index of its partner, or -1. */
  readonly partners: Int32Array;
  /** The indexes of the macros that were hidden because they decorate a declaration. */
  readonly decorations = new Set<number>();
  readonly #hidden: Uint8Array;

  constructor(source: string, tokens: readonly PreprocessorToken[]) {
    this.source = source;
    this.tokens = [...tokens];
    this.partners = pairBrackets(tokens);
    this.#hidden = new Uint8Array(tokens.length);
  }

  textAt(at: number): string {
    return this.tokens[at]?.text ?? "";
  }

  isHidden(at: number): boolean {
    return this.#hidden[at] === 1;
  }

  /** The index after the bracket that closes the one at `open`; after `open` itself if none does. */
  afterBrackets(open: number): number {
    return Math.max(open, this.partners[open] ?? open) + 1;
  }

  /** The index after a word and its parenthesized arguments, if it has any. */
  afterCall(at: number): number {
    return this.textAt(at + 1) === "(" ? this.afterBrackets(at + 1) : at + 1;
  }

  /** The index after the `>` that closes the `<` at `open`; `open` if it seems to be a comparison. */
  afterAngles(open: number): number {
    let depth = 0;
    for (let at = open; at < open + MAX_TEMPLATE_TOKENS; at = this.afterBrackets(at)) {
      const text = this.textAt(at);
      // `sizeof(T) < 4` compares, unlike `operator()<T>`.
      if (text === "<" && (this.textAt(at - 1) !== ")" || this.textAt(at - 2) === "(")) depth++;
      else if (depth === 0 && text === "<") break;
      else if (text === ">" && --depth === 0) return at + 1;
      else if (text === "" || text === ";" || text === ")" || text === "}") break;
    }
    return open;
  }

  endsLine(at: number): boolean {
    return this.source.slice(this.tokens[at]?.end, this.tokens[at + 1]?.start).includes("\n");
  }

  sourceOf(first: number, end: number): string {
    return end > first ? this.source.slice(this.tokens[first]?.start, this.tokens[end - 1]?.end) : "";
  }

  hide(first: number, end = first + 1): void {
    this.#hidden.fill(1, first, end);
  }

  hideDecoration(first: number, end: number): void {
    this.decorations.add(first);
    this.hide(first, end);
  }

  /** `text` must fit where the token and any spaces after it stand. */
  respell(at: number, text: string, kind: PreprocessorToken["kind"] = "word"): void {
    const token = this.tokens[at];
    if (token) this.tokens[at] = { ...token, kind, text };
  }

  /** Makes one identifier of tokens on one line. It is spelled in dollars, which tells extraction to read the source. */
  merge(first: number, end: number): void {
    const written = this.sourceOf(first, end);
    if (written.includes("\n")) return;
    this.respell(first, "$".repeat(written.length));
    this.hide(first + 1, end);
  }

  visibleTokens(): PreprocessorToken[] {
    return this.tokens.filter((_, at) => this.#hidden[at] === 0);
  }

  /** The visible tokens in their places, and spaces for all else but line ends. */
  render(): string {
    const { source, tokens } = this;
    const hidden = this.#hidden;
    const units = new Uint16Array(source.length).fill(32);
    for (let at = source.indexOf("\n"); at >= 0; at = source.indexOf("\n", at + 1)) units[at] = 10;
    tokens.forEach(({ text, start }, index) => {
      if (hidden[index] === 0) for (let at = 0; at < text.length; at++) units[start + at] = text.charCodeAt(at);
    });
    return Buffer.from(units.buffer).toString("utf16le");
  }
}
