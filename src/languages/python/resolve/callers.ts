// The files that could hold an edge to a symbol.
import type { CodeSymbol } from "../../resolver.ts";
import type { Statics } from "./flow.ts";
import { baseOf, stemOf } from "./layout.ts";
import { isFetchedIn } from "./reflection.ts";
import type { Unit } from "./unit.ts";
import { usesIn } from "./uses.ts";

export function possibleCallers(statics: Statics, unit: Unit, symbol: CodeSymbol): Iterable<string> {
  const { program, hierarchy } = statics;
  const { sources } = program;
  if (symbol.kind === "file") {
    // Relative and star imports reach a package, and the modules in its `__all__`, without naming them.
    const name = baseOf(stemOf(symbol.path));
    const parent = program.unit(program.layout.fileOf(stemOf(symbol.path).replace(/\/?[^/]*$/, "")));
    const isImplied = baseOf(symbol.path).startsWith("__init__.") || parent?.detail.exported?.includes(name);
    const isLinked = [...sources.aliases.values()].includes(symbol.path);
    return isImplied || isLinked || !/^\w+$/.test(name) ? sources.paths : sources.mentioning(name);
  }
  const definition = unit.definitionOf(symbol);
  const owner = definition?.owner;
  const isCalledUnnamed =
    symbol.kind === "field" ||
    symbol.kind === "class" ||
    /^(?:__|<)|^(?:async)?(?:set_?up|tear_?down)/i.test(symbol.name) ||
    (definition?.scope.decorators && !definition.scope.accessor) ||
    (owner && hierarchy.family(owner).some((member) => member.scope.bases));
  if (isCalledUnnamed) return sources.paths;

  const fetchers = sources.mentioning("getattr");
  if (definition && program.unitsAt(fetchers).some((fetcher) => isFetchedIn(statics, fetcher, symbol.name)))
    return sources.paths;
  const paths = new Set([symbol.path, ...fetchers]);
  const spellings = new Set([symbol.name]);
  for (const spelling of spellings) {
    for (const user of program.unitsAt(sources.mentioning(spelling))) {
      // A function that is handed on can be called anywhere. A variable's symbol is reached only by its name.
      if (definition && usesIn(user).escaping.has(spelling)) return sources.paths;
      paths.add(user.path);
      for (const alias of user.aliasesOf(spelling)) spellings.add(alias);
    }
  }
  // A package exports a class's methods by the class's name, and anything at all by a star import.
  const exporters = sources.paths.filter((path) => baseOf(path) === "__init__.py");
  return new Set([...paths, ...exporters, ...(owner ? sources.mentioning("__all__") : [])]);
}
