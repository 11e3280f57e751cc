// Functions that a macro from another file defines. Their names are not spelled out, but a part of them usually is:
// `DEFINE_TREE(timer)` makes `timer_insert`, and `MATCHER(IsOk) { … }` makes `IsOk`.
import { fragmentsOf } from "../../spelling.ts";
import type { Frame } from "./frame.ts";
import type { Site } from "./observer.ts";

/** For a call that names nothing known: reaches the visible uses of macros that could have defined it. */
export function callGenerated({ program, entity, observer }: Frame, name: string, site: Site): void {
  if (!observer.edge) return;
  const { generators } = program.catalog.viewFrom(entity.file);
  if (generators.size === 0) return;
  for (const word of [name, ...fragmentsOf(name)]) {
    for (const generator of generators.get(word) ?? []) {
      if (generator !== entity) observer.edge(generator, "call", word === name ? "dispatch" : "guess", site);
    }
  }
}
