// Expands the use of a macro that stands for declarations, token by token, as the preprocessor does.
// Bodies and initializers are left as they are: the resolver expands their macros, and so has edges to those too.
import { PASTE } from "../detail.ts";
import { type MacroDefinition, quoted } from "../mask/directives.ts";
import { isIdentifier, looksLikeMacro, type PreprocessorToken, tokenize } from "../mask/tokens.ts";

/** The definitions that a name may have, by the branches of an #if or by who includes the file. */
export type MacroDefinitions = (name: string) => readonly MacroDefinition[];

export interface Expansion {
  /** What the use becomes in each configuration. None if a budget ran out. */
  readonly texts: readonly string[];
  readonly macros: ReadonlySet<string>;
  /** The words that look like macros and have no definition. */
  readonly unknown: ReadonlySet<string>;
  readonly isCut: boolean;
}

/** The nth configuration takes the nth definition of every macro, or its last. */
const MAX_CONFIGURATIONS = 8;
const MAX_TOKENS = 200_000;
const MAX_NESTED_ARGUMENTS = 64;

interface Piece {
  readonly text: string;
  readonly isName: boolean;
  readonly isSpaced: boolean;
  /** The macros that it came from, which it cannot name again. */
  readonly origins: readonly string[];
}

export class Expander {
  #budget = MAX_TOKENS;
  #definitions: MacroDefinitions = () => [];
  #configuration = 0;
  #configurations = 1;
  #macros = new Set<string>();
  #unknown = new Set<string>();

  /** All the uses that one expander is given share its budget. */
  expand(use: string, definitions: MacroDefinitions): Expansion {
    const tokens = tokenize(use).filter(({ kind }) => kind !== "directive");
    const pieces = tokens.map((_, at) => pieceOf(tokens, at, []));
    const texts = new Set<string>();
    [this.#definitions, this.#configurations, this.#macros, this.#unknown] = [definitions, 1, new Set(), new Set()];
    for (this.#configuration = 0; this.#configuration < this.#configurations; this.#configuration++) {
      const output = this.#scan(pieces, 0);
      texts.add(output.map(({ text, isSpaced }) => (isSpaced ? ` ${text}` : text)).join(""));
    }
    const isCut = this.#budget < 0 || this.#configurations > MAX_CONFIGURATIONS;
    return { texts: isCut ? [] : [...texts], macros: this.#macros, unknown: this.#unknown, isCut };
  }

  #scan(input: readonly Piece[], depth: number): Piece[] {
    const output: Piece[] = [];
    const pending = input.toReversed();
    if (depth > MAX_NESTED_ARGUMENTS || this.#configurations > MAX_CONFIGURATIONS) this.#budget = -1;
    for (let piece = pending.pop(); piece && --this.#budget >= 0; piece = pending.pop()) {
      const macro = piece.isName ? this.#macroFor(piece, pending.at(-1)?.text === "(") : undefined;
      if (macro) {
        const call = macro.parameters ? takeBracketed(pending, pending.pop() as Piece) : [];
        const kept = piece.origins.filter((name) => call.at(-1)?.origins.includes(name) ?? true);
        const body = this.#substitute(macro, argumentsIn(call), [...kept, piece.text], depth);
        for (const each of body.reverse()) pending.push(each);
      } else if (piece.text === "{" && opensCode(output.at(-1)?.text)) {
        for (const each of takeBracketed(pending, piece)) output.push(each);
      } else output.push(piece);
    }
    return output;
  }

  #macroFor({ text, origins }: Piece, isCalled: boolean): MacroDefinition | undefined {
    if (origins.includes(text)) return undefined;
    const all = this.#definitions(text);
    if (all.length === 0 && looksLikeMacro(text)) this.#unknown.add(text);
    this.#configurations = Math.max(this.#configurations, all.length);
    const macro = all[Math.min(this.#configuration, all.length - 1)];
    if (!macro || (macro.parameters && !isCalled)) return undefined;
    this.#macros.add(text);
    return macro;
  }

  #substitute(macro: MacroDefinition, given: readonly Piece[][], origins: readonly string[], depth: number): Piece[] {
    const { parameters = [], isVariadic, body } = macro;
    const rest = isVariadic ? parameters.length - 1 : -1;
    const args = parameters.map((_, index) =>
      index === rest ? given.slice(index).flatMap((arg, at) => (at > 0 ? [COMMA, ...arg] : arg)) : (given[index] ?? []),
    );
    const expanded: Piece[][] = [];
    const output: Piece[] = [];
    const add = (pieces: readonly Piece[]) => {
      this.#budget -= pieces.length;
      for (const piece of this.#budget < 0 ? [] : pieces) output.push(piece);
    };
    const tokens = withOptionalParts(body, (args[rest]?.length ?? 0) > 0);
    for (const [at, { kind, text }] of tokens.entries()) {
      const index = parameters.indexOf(text);
      const arg = args[index];
      const [quotedName] = kind === "literal" ? (args[parameters.map(quoted).indexOf(text)] ?? []) : [];
      if (kind === "word" && text.includes(PASTE)) {
        const parts = text.split(PASTE).map((part) => args[parameters.indexOf(part)] ?? [word(part, origins)]);
        add(parts.reduce((left, right) => pasted(left, right, origins)));
      } else if (quotedName?.isName) add([word(`"${quotedName.text}"`, origins)]);
      else if (!arg) add([pieceOf(tokens, at, origins)]);
      // `, ##__VA_ARGS__` loses its comma.
      else if (index === rest && arg.length === 0 && tokens[at - 1]?.text === ",") output.pop();
      else {
        expanded[index] ??= this.#scan(arg, depth + 1).map((piece) => ({
          ...piece,
          origins: [...new Set([...piece.origins, ...origins])],
        }));
        add(expanded[index]);
      }
    }
    return output;
  }
}

/** Whether a brace after this token opens a body or an initializer. */
export function opensCode(previous = ""): boolean {
  return /^([)=]|const|noexcept|override)$/.test(previous);
}

const COMMA: Piece = { text: ",", isName: false, isSpaced: true, origins: [] };

/** Only the parts of an operator such as `<<` must stay together. */
function pieceOf(tokens: readonly PreprocessorToken[], at: number, origins: readonly string[]): Piece {
  const [previous, token] = [tokens[at - 1], tokens[at] as PreprocessorToken];
  const isJoined =
    previous?.end === token.start && (previous.kind === "punctuation") === (token.kind === "punctuation");
  return { text: token.text, isName: isIdentifier(token), isSpaced: !isJoined, origins };
}

function word(text: string, origins: readonly string[]): Piece {
  return { text, isName: /^[A-Za-z_]\w*$/.test(text), isSpaced: true, origins };
}

function pasted(left: Piece[], right: Piece[], origins: readonly string[]): Piece[] {
  const [last, first] = [left.at(-1), right[0]];
  return last && first
    ? [...left.slice(0, -1), word(last.text + first.text, origins), ...right.slice(1)]
    : [...left, ...right];
}

/** Takes from the stack all up to the bracket that closes `open`, and gives that with both brackets. */
function takeBracketed(pending: Piece[], open: Piece): Piece[] {
  const close = open.text === "(" ? ")" : "}";
  const taken = [open];
  for (let depth = 1; depth > 0 && pending.length > 0; ) {
    const piece = pending.pop() as Piece;
    depth += Number(piece.text === open.text) - Number(piece.text === close);
    taken.push(piece);
  }
  return taken;
}

function argumentsIn(call: readonly Piece[]): Piece[][] {
  const args: Piece[][] = [[]];
  let depth = 0;
  for (const piece of call.slice(1, -1)) {
    depth += Number(piece.text === "(") - Number(piece.text === ")");
    if (piece.text === "," && depth === 0) args.push([]);
    else args.at(-1)?.push(piece);
  }
  return args;
}

/** Keeps or drops what each `__VA_OPT__(…)` holds. */
function withOptionalParts(body: readonly PreprocessorToken[], isKept: boolean): readonly PreprocessorToken[] {
  if (!body.some(({ text }) => text === "__VA_OPT__")) return body;
  let depth = 0;
  return body.filter(({ text }, at) => {
    if (text === "__VA_OPT__") return false;
    if (depth === 0 && body[at - 1]?.text !== "__VA_OPT__") return true;
    const outer = depth;
    depth += Number(text === "(") - Number(text === ")");
    return isKept && outer > 0 && depth > 0;
  });
}
