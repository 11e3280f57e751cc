// The lines from which an untouched handler catches less, because the constant that it names lost a class.
//   -IGNORED = (OSError, ValueError)
//   +IGNORED = (OSError,)
import type { Place } from "../graph/steps.ts";
import type { Span } from "../languages/facts.ts";
import { catchersOf } from "../languages/lexicon.ts";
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
      // One that this file declared, and no longer does, cannot be raised.
      const isGone = (name: string): boolean =>
        declares(base.snapshot, former.path, name) && !declares(head.snapshot, constant.path, name);
      const isLost = (name: string): boolean => !catchersOf(name, lexicon).some((type) => kept.includes(type));
      const isNarrower = namesIn(base.snapshot, former).some((name) => isLost(name) && !isGone(name));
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

/** The classes in a declaration and in the constants of its file that it names, without the modules before them. */
function namesIn(snapshot: Snapshot, constant: CodeSymbol): string[] {
  const { path } = constant;
  const variables = snapshot.file(path)?.symbols.filter(({ kind }) => kind === "variable") ?? [];
  const declarations = new Set([constant]);
  const names: string[] = [];
  for (const { startLine, endLine } of declarations) {
    const text = conventionsOf(path).withoutProse(
      snapshot
        .lines(path)
        .slice(startLine - 1, endLine)
        .join("\n"),
    );
    for (const word of wordsOf(text.replace(/^[^=]*=|\w+\./g, ""))) {
      const inner = variables.find(({ name }) => name === word);
      if (inner) declarations.add(inner);
      else names.push(word);
    }
  }
  return names;
}

function declares(snapshot: Snapshot, path: string, name: string): boolean {
  return snapshot.file(path)?.symbols.some((symbol) => symbol.name === name) ?? false;
}
