// Starts at the functions that nothing is sure to call, and that an added line spells out in a string.
//   +    steps.append({"task": "rebuild_index"})      # some other code may look it up by that name
import { functionsNamed } from "../../graph/hidden-edges.ts";
import { conventionsOf } from "../../languages/registry.ts";
import type { CodeSymbol } from "../../languages/resolver.ts";
import type { Snapshot } from "../../store/snapshot.ts";
import type { Comparison, FileSide } from "../comparison.ts";
import { isPublicAndFree } from "../foreign.ts";
import type { Start } from "./start.ts";

/** A name of several words that is a whole string, and no key. */
const SPELLED = /(?<![\w)\]]\[)(["'])([a-z][a-z\d]*_\w+)\1(?!\s*:)/g;

export function spelledNameStarts({ base, head, files, product }: Comparison): Start[] {
  const isUnused = (symbol: CodeSymbol): boolean =>
    head.entryPointsAt(symbol).length === 0 &&
    !head.edgesTo(symbol).some(({ caller, confidence }) => confidence === "exact" && product.has(caller));
  const added = files
    .flatMap((file) => spelledIn(head.snapshot, file.head))
    .filter(({ path }) => product.hasFile(path));
  const moved = new Set(
    added[0] && files.flatMap((file) => spelledIn(base.snapshot, file.base)).map(({ name }) => name),
  );
  return added.flatMap(({ name, ...anchor }) => {
    const language = head.snapshot.languageOf(anchor.path);
    return (language && !moved.has(name) ? functionsNamed(head.snapshot, language, name) : [])
      .filter((symbol) => isPublicAndFree(symbol) && isUnused(symbol))
      .map((symbol): Start => ({ symbol, reason: "unclear", anchor }));
  });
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
