// The lines from which an untouched handler catches less, because the constant that it names lost a class.
//   -IGNORED = (OSError, ValueError)
//   +IGNORED = (OSError,)
import type { Place } from "../graph/steps.ts";
import type { Span } from "../languages/facts.ts";
import { conventionsOf } from "../languages/registry.ts";
import type { CodeSymbol } from "../languages/resolver.ts";
import { wordsOf } from "../languages/text.ts";
import type { Snapshot } from "../store/snapshot.ts";
import type { Comparison } from "./comparison.ts";
import { usesOf } from "./named-uses.ts";

export interface Uncaught extends Span {
  readonly path: string;
  readonly anchor: Place;
}

export function uncaughtLines(comparison: Comparison): Uncaught[] {
  const { base, head, files, flows } = comparison;
  return files.flatMap(({ formerSelves }) =>
    [...formerSelves].flatMap(([constant, former]) => {
      const { handlerLines, lexicon } = conventionsOf(constant.path);
      const isData = handlerLines && (constant.kind === "variable" || constant.kind === "field");
      const line = isData ? comparison.firstTouched(constant.path, constant) : undefined;
      if (line === undefined) return [];
      const kept = namesIn(head.snapshot, constant);
      const isNarrower = namesIn(base.snapshot, former).some((name) => !kept.includes(name));
      if (!isNarrower || kept.some((name) => lexicon.catchAll.includes(name))) return [];
      return usesOf(comparison, constant, handlerLines).flatMap(({ user: { path }, line: at }) => {
        const values = flows.head.files
          .at(path)
          .codesAt(at)
          .flatMap((code) => code.values);
        const handlers = values.filter(({ name, startLine }) => name === "handler" && startLine === at);
        const tried = handlers.flatMap(({ from }) => from);
        return tried.map(({ startLine, endLine }) => ({
          path,
          startLine,
          endLine,
          anchor: { path: constant.path, line },
        }));
      });
    }),
  );
}

/** The classes and constants in a declaration, without the modules before them. */
function namesIn(snapshot: Snapshot, { path, startLine, endLine }: CodeSymbol): string[] {
  const text = snapshot
    .lines(path)
    .slice(startLine - 1, endLine)
    .join("\n");
  return wordsOf(
    conventionsOf(path)
      .withoutProse(text)
      .replace(/^[^=]*=|\w+\./g, ""),
  );
}
