// Hides macros that decorate a declaration: `class FOO_API Bar`, `API int f() NOEXCEPT`, `int x UNUSED`.
import { BUILTIN_WORDS } from "../spelling.ts";
import type { Braces } from "./braces.ts";
import type { TokenEditor } from "./editor.ts";
import { isIdentifier, looksLikeMacro, type PreprocessorToken, SPECIFIERS } from "./tokens.ts";

/** Masks the construct that starts at `at`. */
export function maskDecorations(editor: TokenEditor, at: number, braces: Braces): void {
  const token = editor.tokens[at];
  const previous = editor.isHidden(at - 1) ? undefined : editor.tokens[at - 1];
  if (token?.text === ")" && braces.holdsDeclarations) maskAfterSignature(editor, at + 1);
  if (token?.kind !== "word" || token.text.startsWith("$")) return;
  if ((token.text === "class" || token.text === "struct") && maskBeforeClassName(editor, at + 1)) return;
  if (braces.holdsDeclarations && isResultOfTemplate(editor, at, braces)) {
    editor.hide(at + 1, editor.afterCall(at));
    return;
  }
  const continuesRun = previous && (previous.text === "::" || isDeclarationWord(previous));
  if (!continuesRun && isDeclarationWord(editor.tokens[at + 1] ?? token, braces)) maskAmongWords(editor, at, braces);
}

const TYPICAL = /API|EXPORT|IMPORT|INLINE|EXTERN|CALL|DECL|ATTR|UNUSED|DEPRECATED|CONSTEXPR|NODISCARD|NORETURN|^__/;
const ENDS_SIGNATURE = new Set(["{", ";", ":", "=", "->"]);
const AFTER_PARAMETERS = /^(?:const|noexcept|throw|override|final)$/;
const POINTERS = new Set(["*", "&", "&&"]);

/** Among declarations, any token may follow the first word of a run. In code, only another word can. */
function isDeclarationWord(token: PreprocessorToken, braces?: Braces): boolean {
  if (braces?.holdsDeclarations) return true;
  return token.kind === "word" && (SPECIFIERS.has(token.text) || BUILTIN_WORDS.has(token.text) || isIdentifier(token));
}

/** `template <class T> ENABLE_IF(cond, int) get(…)`: nothing else could be the result. */
function isResultOfTemplate(editor: TokenEditor, at: number, { className }: Braces): boolean {
  if (editor.textAt(at + 1) !== "(" || !looksLikeMacro(editor.textAt(at))) return false;
  const name = editor.afterCall(at);
  const isName =
    editor.textAt(name) === "operator"
      ? !isConversion(editor, name)
      : isIdentifier(editor.tokens[name]) && editor.textAt(name) !== className && editor.textAt(name + 1) === "(";
  const next = editor.tokens[editor.afterCall(name)];
  // In `DEPRECATED("why") NODISCARD("why") int f()`, both decorate.
  if (!isName || (next?.kind === "word" && !AFTER_PARAMETERS.test(next.text))) return false;
  let close = at - 1;
  while (SPECIFIERS.has(editor.textAt(close))) close--;
  let first = close - 1;
  while (editor.isHidden(first)) first--;
  return editor.textAt(close) === ">" && editor.textAt(first - 2) === "template";
}

function maskAfterSignature(editor: TokenEditor, start: number): void {
  const macros: number[] = [];
  let at = start;
  for (; editor.tokens[at]?.kind === "word"; at = editor.afterCall(at)) {
    const text = editor.textAt(at);
    if (looksLikeMacro(text) || text.startsWith("__")) macros.push(at);
    else if (!AFTER_PARAMETERS.test(text)) return;
  }
  if (ENDS_SIGNATURE.has(editor.textAt(at)))
    for (const macro of macros) editor.hideDecoration(macro, editor.afterCall(macro));
}

function maskBeforeClassName(editor: TokenEditor, start: number): boolean {
  let at = start;
  while (
    (editor.isHidden(at) || looksLikeMacro(editor.textAt(at))) &&
    isIdentifier(editor.tokens[editor.afterCall(at)])
  ) {
    at = editor.afterCall(at);
  }
  if (at === start || !/^(\{|:|::|<|final)$/.test(editor.textAt(at + 1))) return false;
  editor.hide(start, at);
  return true;
}

/** Words in a row. A name with its `::` and template arguments counts once, and so does `unsigned long`. */
interface Run {
  /** The ranges of the unqualified words, any of which could be a macro. */
  readonly plain: [first: number, end: number][];
  readonly count: number;
  readonly lastStart: number;
  readonly end: number;
}

/** A declaration has one type and one name, so any further words in a row are macros. */
function maskAmongWords(editor: TokenEditor, start: number, braces: Braces): void {
  const run = readRun(editor, start, braces.holdsDeclarations);
  if (run.plain.length === 0) return;
  const surplus = run.count - wordsNeeded(editor, start, run, braces);
  if (surplus <= 0) return;
  // The word before a parameter list is the function's name, whatever it looks like.
  const isNamed = editor.textAt(run.end) === "(" && editor.textAt(run.end + 1) !== "*";
  const likeness = (first: number) => macroLikeness(editor.textAt(first));
  const candidates = run.plain
    .filter(
      ([first]) =>
        !(isNamed && first === run.lastStart) && (braces.holdsDeclarations || run.count > 2 || likeness(first) > 0),
    )
    .sort(([a], [b]) => likeness(b) - likeness(a));
  for (const [first, end] of candidates.slice(0, surplus)) editor.hideDecoration(first, end);
}

function readRun(editor: TokenEditor, start: number, isDeclaration: boolean): Run {
  const plain: Run["plain"] = [];
  let [count, hasBuiltin, lastStart, at] = [0, false, start, start];
  for (let token = editor.tokens[at]; token; token = editor.tokens[at]) {
    let end = at + 1;
    if (editor.isHidden(at) || SPECIFIERS.has(token.text)) {
      at = end;
      continue;
    }
    if (BUILTIN_WORDS.has(token.text)) {
      if (!hasBuiltin) count++;
      hasBuiltin = true;
    } else if (isIdentifier(token)) {
      end = endOfName(editor, at, isDeclaration);
      if (end === at + 1) {
        if (isDeclaration && takesArguments(editor, at, count)) end = editor.afterCall(at);
        plain.push([at, end]);
      }
      count++;
    } else break;
    [lastStart, at] = [at, end];
  }
  return { plain, count, lastStart, end: at };
}

/** `DEPRECATED("why") int f()` and `int count GUARDED_BY(mutex);`, but not `int CALL(int)`. */
function takesArguments(editor: TokenEditor, at: number, wordsBefore: number): boolean {
  if (editor.textAt(at + 1) !== "(" || !looksLikeMacro(editor.textAt(at))) return false;
  const following = editor.tokens[editor.afterCall(at)];
  if (following?.kind === "word") return wordsBefore === 0 && !/^(const|noexcept|override)$/.test(following.text);
  const hasType = wordsBefore > 0 && /^[*&]$/.test(editor.textAt(at - 2));
  return (wordsBefore >= 2 || hasType) && /^[;={]$/.test(following?.text ?? "");
}

function wordsNeeded(editor: TokenEditor, start: number, { lastStart, end }: Run, braces: Braces): number {
  const [before, next] = [editor.textAt(start - 1), editor.textAt(end)];
  if (!braces.holdsDeclarations) return POINTERS.has(next) && before !== "*" ? 1 : 2;
  const followsPointer =
    POINTERS.has(before) ||
    (before === "(" && next === "*" && editor.textAt(end + 2) === ")" && editor.textAt(end + 3) === "(");
  const typeWords = followsPointer ? 0 : 1;
  if (POINTERS.has(next) || (next === "(" && editor.textAt(end + 1) === "*")) return typeWords;
  if (next === "~") return 0;
  if (next === "operator") return isConversion(editor, end) ? 0 : typeWords;
  if (next === "::") {
    const hasNoResult = editor.textAt(end + 1) === "~" || isConversion(editor, end + 1);
    return hasNoResult ? 1 : typeWords + 1;
  }
  const name = editor.textAt(end - 1);
  const owner =
    end === lastStart + 1
      ? braces.className
      : editor.tokens.slice(lastStart, end - 1).find(({ text }) => text === name)?.text;
  return next === "(" && name === owner ? 1 : typeWords + 1;
}

function isConversion(editor: TokenEditor, at: number): boolean {
  return (
    editor.textAt(at) === "operator" &&
    editor.tokens[at + 1]?.kind === "word" &&
    !/^(new|delete)$/.test(editor.textAt(at + 1))
  );
}

function macroLikeness(name: string): number {
  if (!looksLikeMacro(name)) return /^__|^_cleanup_/.test(name) ? 2 : 0;
  return TYPICAL.test(name) ? 3 : name.includes("_") ? 2 : 1;
}

/** The index after `a::b<c>::d`. In code, `<` may be a comparison. */
function endOfName(editor: TokenEditor, start: number, isDeclaration: boolean): number {
  let at = start + 1;
  for (;;) {
    if (isDeclaration && editor.textAt(at) === "<") at = editor.afterAngles(at);
    if (editor.textAt(at) !== "::" || !isIdentifier(editor.tokens[at + 1])) return at;
    at += 2;
  }
}
