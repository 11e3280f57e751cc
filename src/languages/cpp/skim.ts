// Tells without parsing which names a file could declare, so that a cold run parses few of the files that merely use
// a name. Leaving out a declared name would hide it, so in doubt every word stays.
import { keys } from "./detail.ts";

const COMMENT = String.raw`/\*[^]*?(?:\*/|$)`;
const INERT = String.raw`//[^\n]*|${COMMENT}|"(?:\\[^]|[^"\\\n])*"?|'(?:\\.\w*|[^'\\\n])'`;
const DIRECTIVE = String.raw`#(?:\\\r?\n|"[^"\n]*"|${COMMENT}|[^\n])*`;
const WORD = String.raw`[\w\u0080-\uffff]+`;
/** A list of bases, or of a constructor's initializers. It ends before any brace. */
const BASES = String.raw`:\s*(?:public|protected|private)\s+\w[\w\s:,]*(?=[{<])|(?<=\)\s{0,20}):\s*[\w:]+\([^;{}#"'/]*(?=\{)`;

const NAMESPACE = String.raw`(?<=\bnamespace )[\w:]+(?=\s*[{;])`;
const LOCAL_CLASS = String.raw`\b(?:class|struct|union|enum)\b(?:\s+\w+ ?\([^;{]{0,60}\))?[^;(=]{0,200}\{`;

const TOKEN = new RegExp(`${INERT}|${BASES}|${NAMESPACE}|(${DIRECTIVE})|(${WORD})|([;{}()])`, "g");
/** In a function, only a directive or a class of its own can declare a symbol, or upset the count of braces. */
const IN_BODY = new RegExp(`${INERT}|([{}])|(#|${LOCAL_CLASS})`, "g");

const OPENS_SCOPE = /^(?:class|struct|union|enum|namespace|extern)$/;
/** What follows a type or a qualifier, but not the name that is being declared. */
const AFTER_TYPE = /[ \t]*[&*]|::|[ \t]+(?!final\b|asm\b|sealed\b|\w*attr)[A-Z]?[a-z]\w*[ \t]*(?:[,;()=[]|::)/y;
const PARAMETER_NAME = /(?<=\w[ \t]{1,20}|\w[ \t]?[&*]{1,2}[ \t]?)\w+[ \t]*(?:,|\)(?!\s*(?:\w+ ?)?[([]))/y;

/** One longer token could overflow the stack of a pattern. */
const MAX_LENGTH = 2 ** 20;

/** Bases, and the assignments in a body, are among what is dropped. */
export function isSkimmed(nameOrKey: string): boolean {
  return ![keys.derivesFrom(""), keys.storesInto("")].some((ending) => nameOrKey.endsWith(ending));
}

export function skim(text: string): string {
  // Quotes and comments in a raw string are neither, and a pasted name is declared where it is not spelled.
  if (text.length > MAX_LENGTH || /\b(?:u8|[uUL])?R"|\w ?## ?\w/.test(text)) return text;
  // A macro of the file's own can make a declaration of any of its arguments.
  const hasMacros = /define[ \t]+\w+\(/.test(text);
  const kept = ["operator"];
  let [hasSignature, opensScope, parentheses] = [false, false, 0];
  TOKEN.lastIndex = 0;
  for (let match = TOKEN.exec(text); match; match = TOKEN.exec(text)) {
    const [, directive, word, mark] = match;
    if (directive && !/^#\s*include/.test(directive)) kept.push(directive);
    else if (word) {
      const isParameter = parentheses > 0 && !hasMacros && matchesAt(PARAMETER_NAME, text, match.index);
      if (!isParameter && !matchesAt(AFTER_TYPE, text, TOKEN.lastIndex)) kept.push(word);
      opensScope ||= OPENS_SCOPE.test(word);
    } else if (mark === "(") parentheses++;
    else if (mark === ")") [hasSignature, parentheses] = [true, parentheses - 1];
    else if (mark) {
      if (mark === "{" && hasSignature && !opensScope) {
        const { end, isPlain } = bodyFrom(text, TOKEN.lastIndex);
        if (!isPlain) kept.push(text.slice(TOKEN.lastIndex, end));
        TOKEN.lastIndex = end;
      }
      [hasSignature, opensScope, parentheses] = [false, false, 0];
    }
  }
  return kept.join(" ");
}

/** Where the body ends that has just been opened, or where it stops being plain code. */
function bodyFrom(text: string, start: number): { end: number; isPlain: boolean } {
  let depth = 1;
  IN_BODY.lastIndex = start;
  for (let match = IN_BODY.exec(text); match; match = IN_BODY.exec(text)) {
    const [, brace, doubt] = match;
    if (doubt) return { end: match.index, isPlain: false };
    if (brace) depth += brace === "{" ? 1 : -1;
    if (depth === 0) return { end: IN_BODY.lastIndex, isPlain: true };
  }
  return { end: text.length, isPlain: false };
}

function matchesAt(pattern: RegExp, text: string, offset: number): boolean {
  pattern.lastIndex = offset;
  return pattern.test(text);
}
