// Names that only the linker or the loader joins to functions: aliases, weak symbols, and names in strings.
import type { CodeOf } from "../detail.ts";
import type { Drafts } from "./drafts.ts";
import type { ParsedText } from "./parsed-text.ts";

/** A function without a signature of its own, which runs another. */
export function addAliasFunction(drafts: Drafts, name: string, target: string, line: number, isWeak: boolean): void {
  const draft = drafts.add(
    { name, qualifiedName: name, kind: "function", line, startLine: line, endLine: line, overload: "()" },
    { parameters: [], traits: isWeak ? ["variadic", "weak"] : ["variadic"] },
  );
  draft.code.push(["name", target, line]);
}

export function readWeakPragmas({ masked, lineAt }: ParsedText, drafts: Drafts): void {
  const names = new Set(masked.weakNames.map(({ name }) => name));
  for (const draft of names.size > 0 ? drafts.all : []) {
    const { symbol, declaration, parent } = draft;
    if (symbol.kind === "function" && !parent && names.has(symbol.name))
      draft.declaration = { ...declaration, traits: [...(declaration.traits ?? []), "weak"] };
  }
  for (const { name, target, start } of masked.weakNames)
    if (target) addAliasFunction(drafts, name, target, lineAt(start), true);
}

const ASSEMBLY = /^(?:__)?asm(?:__)?$/i;
const LOADER = /^(?:dlv?sym|GetProcAddress|invokeMethod)$/;
/** The operand of a jump, or an address that is loaded: `bl fault`, `ldr r0, =fault`. */
const TARGET = /(?:\b(?:b|bl|blx|b\.w|beq|bne|[rl]?call[lq]?|[rl]?jmp|j|jal|tail|word)\s+|,\s*=)([A-Za-z_]\w*)/g;

/** What inline assembly jumps to, and what `dlsym(library, "name")` or Qt's `invokeMethod` asks for. */
export function namesInStrings({ source, masked: { editor }, lineAt }: ParsedText): CodeOf<"name">[] {
  if (!/asm\b|asm__|ASM\b|dlv?sym|GetProcAddress|invokeMethod/.test(source)) return [];
  const names: CodeOf<"name">[] = [];
  for (let at = 0; at < editor.tokens.length; at++) {
    const isAssembly = ASSEMBLY.test(editor.textAt(at));
    if (!isAssembly && !LOADER.test(editor.textAt(at))) continue;
    while (editor.tokens[at + 1]?.kind === "word") at++;
    const end = editor.afterCall(at);
    for (const { text, start } of editor.tokens.slice(at, end).filter(({ text }) => text.startsWith('"'))) {
      const matches = text.replace(/\\./g, " ").matchAll(isAssembly ? TARGET : /^"(\w+)"$/g);
      for (const [, name = ""] of matches) names.push(["name", name, lineAt(start)]);
    }
    at = end - 1;
  }
  return names;
}
