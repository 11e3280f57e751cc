// What a text in the table of a global or a class stands for, where a library reads that table.
import { wordsIn } from "../../../models.ts";
import type { CodeSymbol } from "../../../resolver.ts";
import type { Flow } from "../flow.ts";
import { guessedFunctions } from "../guesses.ts";
import { parentOf, stemOf } from "../layout.ts";
import { isStandard } from "../standard-library.ts";
import { asDeferred, asDispatch, type EdgeTarget, targetsOf } from "../targets.ts";
import type { Unit } from "../unit.ts";
import { instantiationTargets } from "./model-targets.ts";
import { registeredDefinitions } from "./operands.ts";
import { referentsOfPath } from "./paths.ts";
import { foundClassesIn } from "./registrations.ts";

export function listedTargets(flow: Flow, unit: Unit, table: CodeSymbol, text: string): EdgeTarget[] {
  if (table.kind === "field") return memberTargets(flow, unit, table, text);
  const submodules = table.kind === "variable" ? flow.program.catalog.imports.get(table.name) : undefined;
  if (submodules !== undefined) return importedTargets(flow, unit, text, wordsIn(submodules));
  const isOwnTable = table.kind === "variable" && unit.realm === "product" && table.name !== "__all__";
  return isOwnTable ? asDeferred(namedTargets(flow, unit, text)) : [];
}

/** A schedule names a task as that was registered, and any other table may name a function. */
function namedTargets(flow: Flow, unit: Unit, name: string): EdgeTarget[] {
  const tasks = registeredDefinitions(flow, "task", name);
  return [...targetsOf(tasks, "reference", "guess"), ...guessedFunctions(flow, unit, name, "reference")];
}

/** `actions = ["purge"]`, in a class with a library base, names its method. */
function memberTargets({ hierarchy }: Flow, unit: Unit, field: CodeSymbol, name: string): EdgeTarget[] {
  const owner = unit.definitions.find(({ own }) => own.variables.get(field.name)?.symbols?.includes(field.index));
  if (!owner || hierarchy.lineage(owner).libraries.every(isStandard)) return [];
  return asDeferred(targetsOf(hierarchy.methodsOf(owner, name), "reference", "guess"));
}

/** `INSTALLED_APPS = ["shop"]` imports the package and some modules in it. A class stands for its package. */
function importedTargets(flow: Flow, unit: Unit, path: string, submodules: readonly string[]): EdgeTarget[] {
  const { names, program } = flow;
  const { layout } = program;
  const referents = referentsOfPath(flow, unit, path);
  const packages = [
    ...referents.flatMap((referent) => (referent.kind === "module" ? referent.stem : [])),
    ...names.definitionsBehind(referents).map((definition) => parentOf(stemOf(definition.unit.path))),
  ];
  const stems = packages.flatMap((stem) => [stem, ...submodules.flatMap((name) => layout.submodule(stem, name) ?? [])]);
  const modules = stems.flatMap((stem) => program.moduleAt(stem)?.module ?? []);
  const made = modules
    .flatMap((module) => foundClassesIn(flow, module))
    .flatMap((definition) => instantiationTargets(flow, flow.pool.object("class", definition, false)));
  return [...targetsOf(modules, "import", "dispatch"), ...asDeferred(made.map(asDispatch))];
}
