// The code that a dotted path in a string names.
import { fits } from "../../../models.ts";
import type { Statics } from "../flow.ts";
import { SUMMARY } from "../keys.ts";
import { baseOf, stemOf } from "../layout.ts";
import type { Referent } from "../names.ts";
import type { Unit } from "../unit.ts";

/** `shop.tasks.purge` or `shop.main:app`, as `unit` would import it. */
export function referentsOfPath({ program, names }: Statics, unit: Unit, path: string): readonly Referent[] {
  const [root = "", ...parts] = path.split(/[.:]/);
  const imported = /^\w+$/.test(root) ? program.layout.locate(unit.path, { module: root, level: 0 }) : undefined;
  // No import leads to its own file, but `uvicorn.run("main:app")` does.
  const stem =
    imported ??
    (baseOf(unit.path) === `${root}.py` && !program.catalog.isModelled(root) ? stemOf(unit.path) : undefined);
  let found: readonly Referent[] = stem === undefined ? [] : [{ kind: "module", stem }];
  for (const name of parts) {
    const members = names.definitionsBehind(found).flatMap((owner) => owner.variable(name) ?? []);
    found = [
      ...found.flatMap((referent) => (referent.kind === "module" ? names.memberOf(referent.stem, name) : [])),
      ...members.map((variable): Referent => ({ kind: "variable", variable })),
    ];
  }
  return found;
}

/** The same where one part has a hole, as in `plugins.*` or `backends.*.Backend`. The package must be written out. */
export function referentsOfPattern(statics: Statics, unit: Unit, pattern: string): readonly Referent[] {
  if (!pattern.includes("*")) return referentsOfPath(statics, unit, pattern);
  const [, parent, part = "", rest = ""] = /^([\w.]+)\.([\w*]+)([\w.:]*)$/.exec(pattern) ?? [];
  const packages = parent ? referentsOfPath(statics, unit, parent) : [];
  const modules = packages.flatMap((one) =>
    one.kind === "module" ? statics.program.sources.summaries(SUMMARY.modules(one.stem)) : [],
  );
  const names = modules.map(({ symbol }) => baseOf(stemOf(symbol.path))).filter((name) => fits(part, name));
  return names.flatMap((name) => referentsOfPath(statics, unit, `${parent}.${name}${rest}`));
}
