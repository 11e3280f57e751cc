// Starts at unparsed regions that may hold the definition of something which an added line calls.
import { calledWordsOf } from "../../languages/text.ts";
import { unparsedKey } from "../../store/extraction.ts";
import type { CodeText } from "../code-text.ts";
import type { Comparison } from "../comparison.ts";
import type { Start } from "./start.ts";

/** `resolved` are the starts on added lines: a call that found its target has no need of a lost one. */
export function unparsedStarts(
  { files, head: { snapshot } }: Comparison,
  code: CodeText,
  resolved: readonly Start[],
): Start[] {
  const bound = new Set(resolved.map(({ edge }) => `${edge?.path} ${edge?.line} ${edge?.callee.name}`));
  const sides = files.flatMap(({ head }) => head ?? []).filter(({ path }) => snapshot.languageOf(path));
  snapshot.preload(sides.map(({ path }) => path));
  return sides.flatMap(({ path, diff }) =>
    code.lines(path).flatMap((text, i) => {
      const [language, line] = [snapshot.languageOf(path), i + 1];
      if (!language || !diff.isChanged(line)) return [];
      return calledWordsOf(text)
        .filter((name) => !bound.has(`${path} ${line} ${name}`))
        .flatMap((name) => snapshot.sources(language).declaring(unparsedKey(name)))
        .flatMap(({ symbols }) => symbols.slice(0, 1))
        .map((symbol): Start => ({ symbol, reason: "unclear", anchor: { path, line } }));
    }),
  );
}
