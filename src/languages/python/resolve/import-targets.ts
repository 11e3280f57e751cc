// What an import runs, and what a package offers to its users.
import type { ExpressionId, Import } from "../detail.ts";
import type { Statics } from "./flow.ts";
import { baseOf } from "./layout.ts";
import type { Referent } from "./names.ts";
import type { EdgeTarget } from "./targets.ts";
import { definitionsIn, symbolsOf, type Unit } from "./unit.ts";

export function importTargets(statics: Statics, unit: Unit, id: ExpressionId): EdgeTarget[] {
  const imported = unit.importAt(id);
  if (!imported) return [];
  const modules = statics.names.filesRunBy(unit, imported).flatMap((path): EdgeTarget | [] => {
    const callee = statics.program.sources.file(path)?.symbols[0];
    return callee ? { callee, kind: "import", confidence: "exact" } : [];
  });
  const offered = baseOf(unit.path) === "__init__.py" ? reExported(statics, unit, id, imported) : [];
  return [...modules, ...exportTargets(statics, offered)];
}

/** Offering a class offers its public methods. */
export function exportTargets({ names }: Statics, referents: readonly Referent[]): EdgeTarget[] {
  const variables = [...names.variablesBehind(referents)];
  const definitions = variables.flatMap(definitionsIn);
  const methods = definitions
    .flatMap((definition) => (definition.scope.kind === "class" ? definition.variables : []))
    .flatMap(definitionsIn)
    .filter(({ symbol }) => !symbol.visibility);
  const symbols = [...variables.flatMap(symbolsOf), ...[...definitions, ...methods].map(({ symbol }) => symbol)];
  return symbols.map((callee) => ({ callee, kind: "export", confidence: "exact" }));
}

function reExported({ program, names }: Statics, unit: Unit, id: ExpressionId, imported: Import): readonly Referent[] {
  const { member, alias } = imported;
  if (member === undefined) return [];
  if (member !== "*") {
    const name = alias ?? member;
    return unit.offers(name) && unit.module.variable(name)?.values.includes(id) ? names.referents(unit, id) : [];
  }
  const stem = program.layout.locate(unit.path, imported);
  const source = stem === undefined ? undefined : program.moduleAt(stem);
  if (stem === undefined || !source) return [];
  const candidates = source.exported ?? source.module.variables.map(({ name }) => name);
  return candidates
    .filter((name) => source.offers(name) && unit.offers(name))
    .flatMap((name) => names.memberOf(stem, name));
}
