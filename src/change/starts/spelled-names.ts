// Starts at the functions that nothing is sure to call, and that an added line spells out in a string.
//   +    steps.append({"task": "rebuild_index"})      # some other code may look it up by that name
import { functionsNamed } from "../../graph/hidden-edges.ts";
import type { Place } from "../../graph/steps.ts";
import { conventionsOf } from "../../languages/registry.ts";
import { spanOf } from "../../languages/spans.ts";
import type { Snapshot } from "../../store/snapshot.ts";
import type { Flows } from "../../values/flows.ts";
import type { Value } from "../../values/value.ts";
import type { Comparison, FileSide } from "../comparison.ts";
import { isPublicAndFree, isUnused } from "./foreign.ts";
import type { Start } from "./start.ts";

/** A name of several words that is a whole string, and no key. */
const SPELLED = /(?<![\w)\]]\[)(["'])([a-z][a-z\d]*_\w+)\1(?!\s*:)/g;

export function spelledNameStarts(comparison: Comparison): Start[] {
  const { base, head, files, product } = comparison;
  const added = files
    .flatMap((file) => spelledIn(head.snapshot, file.head))
    .filter(({ path }) => product.hasFile(path));
  const moved = new Set(
    added[0] && files.flatMap((file) => spelledIn(base.snapshot, file.base)).map(({ name }) => name),
  );
  return added.flatMap(({ name, ...anchor }) => {
    const language = head.snapshot.languageOf(anchor.path);
    return (language && !moved.has(name) ? functionsNamed(head.snapshot, language, name) : [])
      .filter(
        (symbol) =>
          isPublicAndFree(symbol) && isUnused(comparison, symbol) && staysWithUs(comparison.flows.head, name, anchor),
      )
      .map((symbol): Start => ({ symbol, reason: "unclear", anchor }));
  });
}

/** The resolver knows what a top level's tables hold, and what a library makes of a name. */
function staysWithUs({ files, calls }: Flows, name: string, { path, line }: Place): boolean {
  const isOurs = (user: Value): boolean => user.kind !== "call" || calls.edgesOf(user).length > 0;
  return files
    .at(path)
    .writtenOn(spanOf(line))
    .some((value) => value.name === `"${name}"` && value.code.line > 0 && value.users.some(isOurs));
}

/** On its changed lines. */
function spelledIn(snapshot: Snapshot, side: FileSide | undefined): { name: string; path: string; line: number }[] {
  if (!side || !conventionsOf(side.path).hasDottedPaths) return [];
  const { path, diff } = side;
  return snapshot.lines(path).flatMap((text, i) => {
    const found = diff.isChanged(i + 1) ? [...text.matchAll(SPELLED)] : [];
    return found.map(([, , name = ""]) => ({ name, path, line: i + 1 }));
  });
}
