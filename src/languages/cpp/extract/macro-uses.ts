// Makes a symbol of a macro that stands for a declaration, or for the head of one.
import { compact } from "../spelling.ts";
import { type Drafts, qualify, type Surroundings, type SymbolDraft } from "./drafts.ts";

const TEST = /TEST|SCENARIO|BENCHMARK|FUZZ/;
const FIXTURE_FIRST = /_[FP]$|TYPED_TEST|_METHOD$/;
const MAX_LABEL_LENGTH = 120;

export function isTestMacro(name: string): boolean {
  return TEST.test(name);
}

export function opensNamespace(name: string): boolean {
  return /NAMESPACE|_NS_|_NS$/.test(name);
}

export function addMacroUse(
  drafts: Drafts,
  macro: string,
  args: readonly string[],
  [startLine, endLine]: readonly [number, number],
  place: Surroundings,
  hasBody: boolean,
): SymbolDraft {
  const name = `${macro}(${args.map(compact).join(", ").slice(0, MAX_LABEL_LENGTH)})`;
  const isTest = hasBody && TEST.test(macro);
  const words = args.filter((arg) => /^[A-Za-z_][\w:]*$/.test(arg));
  const fixtures = FIXTURE_FIRST.test(macro) ? words.slice(0, 1) : macro.includes("FIXTURE") ? words : [];
  return drafts.add(
    {
      name,
      qualifiedName: qualify(place, name),
      kind: "function",
      line: startLine,
      startLine,
      endLine,
      entryPoint: isTest ? "test" : undefined,
    },
    { namespace: place.namespace, traits: ["macro-body"], ...(isTest ? { bases: fixtures } : { nameParts: words }) },
  );
}
