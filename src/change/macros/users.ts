// The ordinary code of one file that macros decide: the lines that name them, and those that their values let run.
import { wordsOf } from "../../languages/text.ts";
import { append, groupBy, remembered } from "../../support/collections.ts";
import type { FlowFile } from "../../values/flow-file.ts";
import { type Code, isWritten, partsOf, type Value } from "../../values/value.ts";
import type { BuildToggle } from "./build.ts";

type Switched = Pick<BuildToggle, "name" | "before" | "after">;

const TESTS_MACROS = /^\s*#\s*(?:(?:el)?if|undef)/;

/** `if (IS_ENABLED(CONFIG_DMA))` stands for an `#if`. */
export function asksIfEnabled(lines: readonly string[], name: string): boolean {
  const question = `ENABLED(${name})`;
  return lines.some((text) => text.includes(question) && !TESTS_MACROS.test(text));
}

export class MacroUsers {
  readonly #file: () => FlowFile;
  readonly #naming = new Map<string, number[]>();
  readonly #indexes = new Map<Code, ReturnType<typeof indexOf>>();

  constructor(code: readonly string[], file: () => FlowFile) {
    this.#file = file;
    for (const [index, text] of code.entries()) {
      if (TESTS_MACROS.test(text)) continue;
      for (const word of new Set(wordsOf(text))) append(this.#naming, word, index + 1);
    }
  }

  linesNaming(name: string): readonly number[] {
    return this.#naming.get(name) ?? [];
  }

  loadsOf(name: string): Value[] {
    const naming = new Set(this.linesNaming(name));
    const loads = naming.size > 0 ? this.#file().accesses("load", name) : [];
    return loads.filter(({ startLine }) => naming.has(startLine));
  }

  /** Those under a condition that the new value may let hold. */
  linesOpened(toggle: Switched): number[] {
    // The flow has the conditions of `#if` too, which are not for this to decide.
    const naming = new Set(this.linesNaming(toggle.name));
    const isUse = ({ name, startLine }: Value) => name === toggle.name && naming.has(startLine);
    return this.#indexesNaming(toggle.name).flatMap(({ conditions, controlled }) => {
      const opened = conditions.get(toggle.name)?.filter((test) => mayNewlyBe(true, test, isUse, toggle)) ?? [];
      const under = new Set(opened.flatMap((test) => controlled.get(test) ?? []));
      for (const value of under) for (const next of controlled.get(value) ?? []) under.add(next);
      return [...under].filter(isWritten).map(({ startLine }) => startLine);
    });
  }

  #indexesNaming(name: string) {
    const codes = new Set(this.linesNaming(name).flatMap((line) => this.#file().codesAt(line)));
    return [...codes].map((code) => remembered(this.#indexes, code, () => indexOf(code)));
  }
}

/** The conditions by the names in them, and the values by the nearest condition above them. */
function indexOf({ values }: Code) {
  const conditions = new Map<string, Value[]>();
  for (const test of values.filter(({ kind }) => kind === "condition")) {
    const joined = new Set([test]);
    for (const { kind, from } of joined) if (kind === "condition") for (const part of from) joined.add(part);
    for (const name of new Set(partsOf([...joined]).map((part) => part.name))) append(conditions, name, test);
  }
  return { conditions, controlled: groupBy(values, ({ control }) => control) };
}

function mayNewlyBe(wanted: boolean, test: Value, isUse: (part: Value) => boolean, toggle: Switched): boolean {
  const { kind, name, from, node } = test;
  if (kind === "condition" || (kind === "operation" && /^(?:and|or|not)$/.test(name))) {
    const isNegated = name === "not" || node.isNegated === true;
    return name !== "handler" && from.some((part) => mayNewlyBe(wanted !== isNegated, part, isUse, toggle));
  }
  const parts = partsOf([test]);
  // What `count < MAX` guards ran before too.
  if (!parts.some(isUse) || parts.some((part) => part.kind === "read")) return false;
  const isFlag = kind === "load" || (kind === "call" && name.endsWith("ENABLED"));
  const is = (value: string | null) => (value !== null && value !== "0") === wanted;
  return !isFlag || (is(toggle.after) && !is(toggle.before));
}
