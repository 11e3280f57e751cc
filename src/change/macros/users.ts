// The lines of ordinary code that a macro which came or went decides: those that name it, and those that its value lets run.
import type { Flows } from "../../values/flows.ts";
import { controlsOf, isWritten, partsOf, type Value } from "../../values/value.ts";
import type { BuildToggle } from "./build.ts";

type Switched = Pick<BuildToggle, "name" | "before" | "after">;

/** `if (IS_ENABLED(CONFIG_DMA))` stands for an `#if`. */
export function linesDecided(flows: Flows, path: string, code: readonly string[], toggle: Switched): number[] {
  const word = new RegExp(`\\b${toggle.name}\\b`);
  const naming = code.flatMap((text, index) => (word.test(text) && !/^\s*#\s*(?:el)?if/.test(text) ? index + 1 : []));
  const file = flows.files.at(path);
  const values = [...new Set(naming.flatMap((line) => file.codesAt(line)))].flatMap((each) => each.values);
  const uses = new Set(values.filter(({ name, startLine }) => name === toggle.name && naming.includes(startLine)));
  const opens = (value: Value) => value.kind === "condition" && mayNewlyBe(true, value, uses, toggle);
  const opened = new Set(values.filter(opens));
  const isOpened = (value: Value) => isWritten(value) && [...controlsOf(value)].some((control) => opened.has(control));
  return [...naming, ...(opened.size > 0 ? values.filter(isOpened).map(({ startLine }) => startLine) : [])];
}

function mayNewlyBe(wanted: boolean, test: Value, uses: ReadonlySet<Value>, toggle: Switched): boolean {
  const { kind, name, from, node } = test;
  if (kind === "condition" || (kind === "operation" && /^(?:and|or|not)$/.test(name))) {
    const isNegated = name === "not" || node.isNegated === true;
    return name !== "handler" && from.some((part) => mayNewlyBe(wanted !== isNegated, part, uses, toggle));
  }
  const parts = partsOf([test]);
  // What `count < MAX` guards ran before too.
  if (!parts.some((part) => uses.has(part)) || parts.some((part) => part.kind === "read")) return false;
  const isFlag = kind === "load" || (kind === "call" && name.endsWith("ENABLED"));
  const is = (value: string | null) => (value !== null && value !== "0") === wanted;
  return !isFlag || (is(toggle.after) && !is(toggle.before));
}
