// A program with choices in it. `«a¦b¦»` in a file stands for one of `a`, `b` and nothing, and a file whose text comes
// to nothing does not exist. An edit makes one choice anew.
import fc from "fast-check";
import type { Files } from "../../support/repo.ts";

const CHOICE = /«([^»]*)»/g;

export type Program = Record<string, string>;

/** Versions of a program, each one or two edits from the last. Between them they edit every choice. */
export function historyOf(program: Program, seed: number): Files[] {
  const sizes = Object.values(program).flatMap((text) =>
    [...text.matchAll(CHOICE)].map(([, all]) => all.split("¦").length),
  );
  const choices = [...sizes.keys()];
  const numbers = fc
    .array(fc.nat(), { minLength: 3 * sizes.length, maxLength: 3 * sizes.length })
    .map((all) => all.values());
  const order = fc.shuffledSubarray(choices, { minLength: choices.length });
  const [[random, edited]] = fc.sample(fc.noBias(fc.tuple(numbers, order)), { seed, numRuns: 1 });
  const next = (below: number) => random.next().value % below;

  const picks = sizes.map(next);
  const versions = [versionOf(program, picks)];
  while (edited.length > 0) {
    for (const at of edited.splice(0, 1 + next(2))) picks[at] = (picks[at] + 1 + next(sizes[at] - 1)) % sizes[at];
    versions.push(versionOf(program, picks));
  }
  return versions;
}

function versionOf(program: Program, picks: readonly number[]): Files {
  const rest = picks.values();
  const files = Object.entries(program).map(([path, text]) => [
    path,
    text.replace(CHOICE, (_, all) => all.split("¦")[rest.next().value]),
  ]);
  return Object.fromEntries(files.filter(([, text]) => text.trim() !== ""));
}
