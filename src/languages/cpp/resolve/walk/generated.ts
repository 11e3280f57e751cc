// Functions that a macro from another file defines. Their names are not spelled out, but a part of them usually is:
// `DEFINE_TREE(timer)` makes `timer_insert`, and `MATCHER(IsOk) { … }` makes `IsOk`.
import { fragmentsOf } from "../../spelling.ts";
import { EVERY } from "../names/entity.ts";
import type { Frame } from "./frame.ts";
import type { CodeSite } from "./observer.ts";

/** For a call that names nothing known: reaches the visible uses of macros that could have defined it. */
export function callGenerated({ program, entity, observer }: Frame, name: string, site: CodeSite): void {
  if (!observer.edge) return;
  const generators = program.catalog.visible(EVERY.generator, entity.file);
  const fragments = generators.length > 0 ? fragmentsOf(name) : [];
  for (const generator of generators) {
    const { nameParts = [] } = generator.declaration;
    if (generator === entity) continue;
    if (nameParts.includes(name)) observer.edge(generator, "call", "dispatch", site);
    else if (nameParts.some((part) => fragments.includes(part))) observer.edge(generator, "call", "guess", site);
  }
}
