// Finds the labels of each `switch` in text that has no comments or strings.

import type { Switch } from "../conventions.ts";
import type { Span } from "../facts.ts";
import { spanOf } from "../spans.ts";

const TOKEN = /[{};]|\bswitch\b|\bdefault\s*:|\bcase\s+((?:\w*::)*(\w+))/g;

interface OpenSwitch {
  readonly line: number;
  readonly labels: Switch["labels"][number][];
  /** How many braces enclose its head. */
  readonly depth: number;
  fallback?: { readonly startLine: number; endLine: number };
  /** From `default:` up to the first label that follows a statement. */
  isInFallback?: boolean;
}

export function switchesIn(code: readonly string[], { startLine, endLine }: Span): Switch[] {
  const all: OpenSwitch[] = [];
  const open: OpenSwitch[] = [];
  let [depth, followsStatement] = [0, false];
  for (let line = startLine; line <= endLine; line++) {
    for (const [token, written, name] of code[line - 1]?.matchAll(TOKEN) ?? []) {
      const inner = open.at(-1);
      if (token === "switch") {
        open.push({ line, labels: [], depth });
        all.push(...open.slice(-1));
      } else if (token === "{") depth++;
      else if (token === "}" && --depth === inner?.depth) open.pop();
      else if (inner && name && written) {
        inner.labels.push({ name, written, line });
        inner.isInFallback &&= !followsStatement;
      } else if (inner && token.startsWith("default")) {
        inner.fallback = spanOf(line);
        inner.isInFallback = true;
      }
      followsStatement = token === ";" || token === "}";
      if (followsStatement && inner?.isInFallback && inner.fallback) inner.fallback.endLine = line;
    }
  }
  return all;
}
