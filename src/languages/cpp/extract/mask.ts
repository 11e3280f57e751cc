// Rewrites what would confuse the grammar, without moving anything: comments, directives and uses of macros.
// A macro's definition is usually in another file, so its uses are recognised by their shape alone.
import { BUILTIN_WORDS } from "../spelling.ts";
import { findDecorations, looksLikeMacro } from "./decorations.ts";
import { type Preprocessed, readDirectives } from "./directives.ts";
import { isIdentifier, pairBrackets, SPECIFIERS, splitArguments, type Token, tokenize } from "./tokens.ts";

export interface Masked extends Preprocessed {
  readonly text: string;
  /** Macros used where a declaration should stand. They are blank in the masked text. */
  readonly invocations: readonly Invocation[];
}

export interface Invocation {
  readonly name: string;
  readonly args: readonly string[];
  readonly start: number;
  readonly end: number;
}

/** In C, words that only C++ reserves are identifiers. */
export function mask(text: string, isC = false): Masked {
  const preprocessed = readDirectives(tokenize(text));
  const masker = new Masker(text, preprocessed.tokens, isC);
  masker.run();
  return { ...preprocessed, text: masker.render(), invocations: masker.invocations };
}

const KEYWORD_MACROS = new Set(["PRIVATE", "PROTECTED", "PUBLIC", "STATIC"]);
const CPP_ONLY =
  /^(new|delete|class|template|namespace|operator|private|public|protected|try|catch|throw|using|virtual)$/;
const AFTER_SIGNATURE = new Set(["{", ":", "try", "const", "noexcept", "override", "->", "="]);
const NEVER_AFTER_TYPE = /^(namespace|template|using|typedef|class|public|protected|private|extern|static|\})$/;

/** What a pair of braces holds. */
interface Braces {
  readonly holdsDeclarations: boolean;
  readonly className?: string;
}

class Masker {
  readonly invocations: Invocation[] = [];
  private readonly source: string;
  private readonly tokens: Token[];
  private readonly partners: Int32Array;
  private readonly hidden: Uint8Array;
  private readonly isC: boolean;

  constructor(source: string, tokens: readonly Token[], isC: boolean) {
    this.source = source;
    this.tokens = [...tokens];
    this.partners = pairBrackets(tokens);
    this.hidden = new Uint8Array(tokens.length);
    this.isC = isC;
  }

  run(): void {
    this.respellKeywords();
    const enclosing: Braces[] = [];
    let braces: Braces = { holdsDeclarations: true };
    let statementStart = 0;
    let isInitializer = false;
    for (let at = 0; at < this.tokens.length; at++) {
      if (braces.holdsDeclarations && at === statementStart) {
        const next = this.maskInvocation(at, braces);
        if (next > at) {
          statementStart = next;
          at = next - 1;
          continue;
        }
      }
      const text = this.textAt(at);
      const isDeclaration = braces.holdsDeclarations && !isInitializer;
      if (this.hidden[at]) continue;
      if (text === "{") {
        enclosing.push(braces);
        braces = isInitializer ? { holdsDeclarations: false } : this.bracesAfter(statementStart, at);
      } else if (text === "}") braces = enclosing.pop() ?? braces;
      else if (text === "=" && this.textAt(statementStart) !== "template")
        isInitializer ||= this.textAt(at - 1) !== "operator";
      else if (text === "(" && !isDeclaration && isIdentifier(this.tokens[at - 1])) this.maskOddArguments(at);
      else
        for (const [first, end] of findDecorations(this.tokens, this.partners, at, isDeclaration))
          this.hide(first, end);

      if (text === ";" || text === "{" || text === "}" || (text === ":" && this.isAccessLabel(at - 1))) {
        statementStart = at + 1;
        isInitializer = false;
      }
    }
  }

  render(): string {
    const { source } = this;
    const units = new Uint16Array(source.length).fill(32);
    for (let at = source.indexOf("\n"); at >= 0; at = source.indexOf("\n", at + 1)) units[at] = 10;
    this.tokens.forEach(({ text, start }, index) => {
      if (!this.hidden[index]) for (let at = 0; at < text.length; at++) units[start + at] = text.charCodeAt(at);
    });
    return Buffer.from(units.buffer).toString("utf16le");
  }

  private respellKeywords(): void {
    this.tokens.forEach(({ kind, text }, at) => {
      if (kind !== "word") return;
      const next = this.tokens[at + 1];
      if (this.isC && CPP_ONLY.test(text)) this.respell(at, "$".repeat(text.length));
      else if (KEYWORD_MACROS.has(text) && this.textAt(at - 1) !== "case" && this.textAt(at - 1) !== "::") {
        if (text === "STATIC" ? next?.kind === "word" : next?.text === ":") this.respell(at, text.toLowerCase());
      } else if (next?.text === ":" && /^(slots|Q_SLOTS)$/.test(text) && this.isAccessLabel(at - 1))
        this.hide(at, at + 1);
      else if (next?.text === ":" && /^(signals|Q_SIGNALS)$/.test(text)) this.respell(at, "public");
    });
  }

  /** Masks a macro that starts a declaration, and gives the index after it; `at` if there is none. */
  private maskInvocation(at: number, braces: Braces): number {
    const name = this.tokens[at];
    if (!isIdentifier(name) || name.text === braces.className) return at;
    const hasArguments = this.textAt(at + 1) === "(";
    const end = hasArguments ? (this.partners[at + 1] ?? -1) + 1 : at + 1;
    const next = this.textAt(end);
    if (end <= at || (!hasArguments && !looksLikeMacro(name.text))) return at;

    if (!hasArguments) {
      const standsAlone = /NAMESPACE|^Q_OBJECT$|_(BEGIN|END)(_|$)/.test(name.text) && this.endsLine(at);
      const precedesMacro = this.endsLine(at) && looksLikeMacro(next) && this.endsLine(end);
      if (!standsAlone && !precedesMacro && next !== "" && !NEVER_AFTER_TYPE.test(next)) return at;
    } else if (AFTER_SIGNATURE.has(next) && !(next === "const" && looksLikeMacro(name.text))) {
      // `TEST_CASE("name") {` then reads as a function without parameters.
      if (next === "{" && braces.className === undefined && looksLikeMacro(name.text)) this.hide(at + 2, end - 1);
      return at;
    } else if (next === "(" || (!looksLikeMacro(name.text) && next !== ";" && !this.endsLine(end - 1))) return at;
    else if (this.wrapsResultType(at, end, braces)) {
      for (const index of [at, at + 1, end - 1]) this.hide(index, index + 1);
      return at;
    }

    const ranges = hasArguments ? splitArguments(this.tokens, this.partners, at + 1) : [];
    const args = ranges.map(([first, after]) => this.sourceOf(first, after));
    this.invocations.push({ name: name.text, args, start: name.start, end: this.tokens[end - 1]?.end ?? name.end });
    this.hide(at, end);
    return end;
  }

  /** `EXPORT(char *) parse(…)`. */
  private wrapsResultType(at: number, end: number, braces: Braces): boolean {
    const next = this.tokens[end];
    if (!isIdentifier(next) || looksLikeMacro(next.text) || next.text === braces.className) return false;
    return this.textAt(end + 1) === "(" && this.tokens.slice(at + 2, end - 1).every(isTypeToken);
  }

  /** Makes one identifier of each argument that is a type or an operator: `va_arg(list, char *)`. */
  private maskOddArguments(open: number): void {
    for (const [first, end] of splitArguments(this.tokens, this.partners, open)) {
      const [head, last] = [this.tokens[first], this.tokens[end - 1]];
      if (!head || !last || end === first || end - first > 6) continue;
      const tokens = this.tokens.slice(first, end);
      const isOperator = tokens.every(({ kind, text }) => kind === "punctuation" && /^[-+*/%&|^<>=!]+$/.test(text));
      const isType =
        tokens.every(isTypeToken) &&
        (last.text === "*" || last.text === "&" || BUILTIN_WORDS.has(head.text) || SPECIFIERS.has(head.text));
      if ((!isOperator && !isType) || this.sourceOf(first, end).includes("\n")) continue;
      this.respell(first, "$".repeat(last.end - head.start));
      this.hide(first + 1, end);
    }
  }

  private bracesAfter(start: number, open: number): Braces {
    let className: string | undefined;
    for (let at = start; at < open; at++) {
      const text = this.textAt(at);
      if (this.hidden[at]) continue;
      if (text === "namespace" || (text === "extern" && at === open - 2)) return { holdsDeclarations: true };
      if (text === "enum") return { holdsDeclarations: false };
      if (text === ":" && className !== undefined) break;
      if (text === "(" && isIdentifier(this.tokens[at - 1])) className = undefined;
      if (text === "(") at = Math.max(at, this.partners[at] ?? at);
      else if (text === "class" || text === "struct" || text === "union") className = "";
      else if (isIdentifier(this.tokens[at]) && (className === "" || (className && this.textAt(at - 1) === "::"))) {
        className = text;
      }
    }
    return { holdsDeclarations: className !== undefined && this.textAt(open - 1) !== ")", className };
  }

  private isAccessLabel(at: number): boolean {
    return /^(public|protected|private|slots|Q_SLOTS)$/.test(this.textAt(at));
  }

  private endsLine(at: number): boolean {
    return this.source.slice(this.tokens[at]?.end, this.tokens[at + 1]?.start).includes("\n");
  }

  private textAt(at: number): string {
    return this.tokens[at]?.text ?? "";
  }

  private sourceOf(first: number, end: number): string {
    return end > first ? this.source.slice(this.tokens[first]?.start, this.tokens[end - 1]?.end) : "";
  }

  private hide(first: number, end: number): void {
    this.hidden.fill(1, first, end);
  }

  private respell(at: number, text: string): void {
    const token = this.tokens[at];
    if (token) this.tokens[at] = { ...token, kind: "word", text };
  }
}

function isTypeToken({ kind, text }: Token): boolean {
  return kind === "word" || text === "*" || text === "&" || text === "::";
}
