// Recovers calls from tokens that the syntax tree does not account for: errors, set-aside branches, extreme nesting.
import type { CodeOf, CppCode } from "../detail.ts";
import { isIdentifier, looksLikeMacro, type PreprocessorToken, pairBrackets, splitArguments } from "../mask/tokens.ts";
import type { Drafts, SymbolDraft } from "./drafts.ts";
import { namesInStrings } from "./linkage.ts";
import type { ParsedText } from "./parsed-text.ts";

/** Adds each lost call to the symbol around it. A lost definition is reported as unparsed. */
export function salvageFile(text: ParsedText, drafts: Drafts): void {
  const runs = text.isDamaged ? [text.masked.editor.visibleTokens(), ...text.masked.setAside] : text.masked.setAside;
  const names = hiddenNames(text);
  if (runs.length + names.length === 0) return;
  const owners: SymbolDraft[] = [];
  for (const draft of drafts.all.filter(holdsCode)) {
    for (let line = draft.symbol.startLine; line <= draft.symbol.endLine; line++) owners[line] = draft;
  }
  for (const use of names) owners[use[2]]?.code.push(use);
  for (const tokens of runs) {
    const partners = pairBrackets(tokens);
    let reportedUntil = 0;
    for (const at of lostCalls(text, tokens)) {
      const owner = owners[text.lineAt(tokens[at]?.start ?? 0)];
      if (owner) owner.code.push(looseCall(text, tokens, partners, at));
      const end = owner || at < reportedUntil ? undefined : endOfDefinition(tokens, partners, at);
      if (end === undefined) continue;
      const region = tokens.slice(at, end + 1);
      const [startLine, endLine] = text.linesOf({ start: region[0]?.start ?? 0, end: region.at(-1)?.end ?? 0 });
      drafts.unparsed.push({
        startLine,
        endLine,
        names: [...new Set(region.filter(isIdentifier).map((each) => each.text))],
      });
      reportedUntil = end;
    }
  }
}

/** The lost calls of a fragment that has a single owner. */
export function salvageFragment(text: ParsedText): CppCode[] {
  if (!text.isDamaged) return hiddenNames(text);
  const tokens = text.masked.editor.visibleTokens();
  const partners = pairBrackets(tokens);
  return [...hiddenNames(text), ...lostCalls(text, tokens).map((at) => looseCall(text, tokens, partners, at))];
}

/** Macros that are whole statements, the functions that clean up after locals, and those that strings name. */
function hiddenNames(file: ParsedText): CodeOf<"name">[] {
  const { masked, attributes, lineAt } = file;
  const cleanups = attributes.flatMap(({ kind, token }) => (kind === "cleanup" ? token : []));
  const words = [...masked.bareStatements, ...cleanups];
  return [...words.map(({ text, start }): CodeOf<"name"> => ["name", text, lineAt(start)]), ...namesInStrings(file)];
}

function holdsCode({ symbol }: SymbolDraft): boolean {
  return (symbol.kind === "function" || symbol.kind === "variable") && !symbol.declarationOnly;
}

function lostCalls(text: ParsedText, tokens: readonly PreprocessorToken[]): number[] {
  return tokens.flatMap((token, at) =>
    tokens[at + 1]?.text === "(" &&
    isIdentifier(token) &&
    !token.text.startsWith("$") &&
    !text.understood.has(token.end)
      ? [at]
      : [],
  );
}

function looseCall(text: ParsedText, tokens: readonly PreprocessorToken[], partners: Int32Array, at: number): CppCode {
  const textAt = (index: number) => tokens[index]?.text ?? "";
  const line = text.lineAt(tokens[at]?.start ?? 0);
  const operand = (index: number): CppCode =>
    isIdentifier(tokens[index]) ? ["name", textAt(index), line] : ["value", ""];
  const args = splitArguments(tokens, partners, at + 1).map(([first, end]) => operand(end === first + 1 ? first : -1));
  let first = at;
  while (textAt(first - 1) === "::" && isIdentifier(tokens[first - 2])) first -= 2;
  const name = tokens
    .slice(first, at + 1)
    .map((token) => token.text)
    .join("");
  const access = textAt(first - 1);
  const isChained = /^(\.|->)$/.test(textAt(first - 3));
  const callee: CppCode =
    access === "." || access === "->"
      ? ["member", operand(isChained ? -1 : first - 2), access, name, line]
      : ["name", name, line];
  const close = tokens[partners[at + 1] ?? -1];
  return ["call", callee, args, line, close ? text.lineAt(close.start) : line];
}

/** Enough for `const noexcept override` and a short initializer list. */
const MAX_TOKENS_BEFORE_BODY = 40;

/** The index of the brace that ends the function whose name is at `at`, if a body follows. */
function endOfDefinition(tokens: readonly PreprocessorToken[], partners: Int32Array, at: number): number | undefined {
  const close = partners[at + 1] ?? -1;
  if (close < 0) return undefined;
  // The parameters of an old-style definition are declared between its list and its body.
  const isOldStyle = tokens[close + 1]?.kind === "word" && !looksLikeMacro(tokens[close + 1]?.text ?? "");
  for (let next = close + 1; next < close + MAX_TOKENS_BEFORE_BODY; next++) {
    const text = tokens[next]?.text ?? "}";
    if (text === "{") return (partners[next] ?? -1) < 0 ? tokens.length - 1 : partners[next];
    if (text === "}" || (text === ";" && !(isOldStyle && tokens[next + 1]?.text === "{"))) break;
  }
  return undefined;
}
