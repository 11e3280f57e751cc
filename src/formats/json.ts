import { textOf } from "./terminal.ts";

export function toJson(value: unknown): string {
  return `${inert(JSON.stringify(value, undefined, 2))}\n`;
}

export function toJsonLines(values: readonly unknown[]): string {
  return textOf(values.map((value) => inert(JSON.stringify(value))));
}

/** Escapes what JSON lets through, but a terminal or a CI log would act on. The value stays the same. */
function inert(json: string): string {
  const escaped = (character: string): string => `\\u${character.charCodeAt(0).toString(16).padStart(4, "0")}`;
  return json.replace(/[\u007f-\u009f\u2028-\u202e\u2066-\u2069]|#(?=#\w*\[)/g, escaped);
}
