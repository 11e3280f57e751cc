// New calls of the closures that locals hold. Such a closure is part of its function, so no edge leads to its lines.
//     auto share = [](int n) { return 100 / n; };
//   + rest += share(parts);
import type { Place } from "../graph/steps.ts";
import type { Span } from "../languages/facts.ts";
import { covering } from "../languages/spans.ts";
import { wordsOf } from "../languages/text.ts";
import { scopeOf } from "./bindings.ts";
import type { CodeText } from "./code-text.ts";
import type { Comparison } from "./comparison.ts";

/** The added lines that use a closure around these lines, or use another closure that does. */
export function newUsesOfClosures(comparison: Comparison, code: CodeText, path: string, span: Span): Place[] {
  const head = comparison.fileAt(path)?.head;
  if (!head) return [];
  const closures = new Set(covering(head.outline.closures, span.startLine));
  const uses: Place[] = [];
  for (const { name, startLine, endLine } of closures) {
    const last = scopeOf(head.symbols, startLine)?.endLine ?? endLine;
    for (let line = endLine + 1; line <= last; line++) {
      if (!wordsOf(code.lines(path)[line - 1] ?? "").includes(name)) continue;
      const around = covering(head.outline.closures, line);
      if (around.some((other) => other.name === name && other.startLine === line)) continue;
      if (head.diff.isChanged(line)) uses.push({ path, line });
      for (const other of around) if (other.startLine > endLine) closures.add(other);
    }
  }
  return uses;
}
