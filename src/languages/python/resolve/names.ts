// What names denote through scopes, imports and plain aliases. This needs no value flow, so that base classes and
// annotations are settled before any value moves.
import { wordsIn } from "../../models.ts";
import type { ExpressionId, Import } from "../detail.ts";
import { parentOf, type Stem } from "./layout.ts";
import { TrackedPairMap } from "./pair-map.ts";
import type { PythonProgram } from "./program.ts";
import { isBuiltin } from "./standard-library.ts";
import { type BoundVariable, type Definition, definitionsIn, type Unit } from "./unit.ts";
import type { AbstractValue } from "./values.ts";

/** Where one step of a look-up leads. */
export type Referent =
  | { readonly kind: "variable"; readonly variable: BoundVariable }
  | { readonly kind: "module"; readonly stem: Stem }
  /** Something outside the repository, by its dotted name: `os.path.join`, `builtins.len`. */
  | { readonly kind: "library"; readonly name: string };

/** Where all the steps end. */
export type Denotation =
  | Exclude<Referent, { kind: "variable" }>
  | { readonly kind: "definition"; readonly definition: Definition }
  /** Any expression that is not an alias of something else. */
  | { readonly kind: "computed"; readonly unit: Unit; readonly id: ExpressionId };

/** The most attributes that are followed for one expression, through all aliases. Value flow takes over the rest. */
const MAX_ATTRIBUTES = 64;

export class Names {
  readonly #program: PythonProgram;
  readonly #denotations: TrackedPairMap<Unit, ExpressionId, readonly Denotation[]>;
  readonly #members: TrackedPairMap<Stem, string, readonly Referent[]>;

  constructor(program: PythonProgram) {
    this.#program = program;
    this.#denotations = new TrackedPairMap(program.lookups);
    this.#members = new TrackedPairMap(program.lookups);
  }

  denote(unit: Unit, id: ExpressionId): readonly Denotation[] {
    return this.#denotations.get(unit, id, () => this.#follow(unit, id, [], { left: MAX_ATTRIBUTES }));
  }

  /** The dotted name of the library object that an expression denotes, under whatever alias. */
  libraryName(unit: Unit, id: ExpressionId): string | undefined {
    return this.denote(unit, id).find((denotation) => denotation.kind === "library")?.name;
  }

  definitionsAt(unit: Unit, id: ExpressionId): Definition[] {
    return this.denote(unit, id).flatMap((denotation) =>
      denotation.kind === "definition" ? denotation.definition : [],
    );
  }

  /** The first step from a name or an import. Other expressions have none. */
  referents(unit: Unit, id: ExpressionId): readonly Referent[] {
    const expression = unit.expression(id);
    if (expression.kind === "name") return this.lookUp(unit.definition(expression.scope), expression.name);
    const imported = unit.importAt(id);
    return imported ? this.#importedBy(unit, imported) : [];
  }

  lookUp(place: Definition, name: string): readonly Referent[] {
    const variables = place.lookUp(name).flatMap(({ home }) => home.variable(name) ?? []);
    const found = variables.map((variable): Referent => ({ kind: "variable", variable }));
    if (variables.some(({ home }) => home.scope.kind !== "class")) return found;
    found.push(...this.#starImported(place.unit, name));
    if (found.length > 0) return found;
    if (isBuiltin(name)) return [{ kind: "library", name: `builtins.${name}` }];
    const library = place.unit.starImports.findLast(
      (imported) => this.#program.layout.locate(place.unit.path, imported) === undefined,
    );
    return library ? [{ kind: "library", name: `${library.module}.${name}` }] : [];
  }

  memberOf(stem: Stem, name: string): readonly Referent[] {
    return this.#members.get(stem, name, () => {
      const { layout } = this.#program;
      const unit = this.#program.moduleAt(stem);
      const variable = unit?.module.variable(name);
      const submodule = layout.submodule(stem, name);
      const found: Referent[] = variable
        ? [{ kind: "variable", variable }]
        : unit
          ? this.#starImported(unit, name)
          : [];
      return submodule === undefined ? found : [...found, { kind: "module", stem: submodule }];
    });
  }

  /** The global that an attribute of a module is, or one of a library's proxy for modules: `settings.DEBUG`. */
  globalsOf(object: Denotation | AbstractValue, name: string): readonly Referent[] {
    const { catalog, layout } = this.#program;
    if (object.kind === "module") return this.memberOf(object.stem, name);
    const modules = object.kind === "library" ? catalog.proxies.get(object.name) : undefined;
    if (modules === undefined) return [];
    const members = wordsIn(modules).flatMap((module) =>
      layout.endingIn(module).flatMap((stem) => this.memberOf(stem, name)),
    );
    return members.filter(({ kind }) => kind === "variable");
  }

  /** The variables behind some referents, through any number of re-exports. */
  variablesBehind(referents: readonly Referent[]): Set<BoundVariable> {
    const variables = new Set(referents.flatMap((referent) => (referent.kind === "variable" ? referent.variable : [])));
    for (const { home, values } of variables) {
      for (const id of values) {
        if (home.unit.expression(id).kind !== "import") continue;
        for (const next of this.referents(home.unit, id)) if (next.kind === "variable") variables.add(next.variable);
      }
    }
    return variables;
  }

  /** The functions and classes behind some referents. */
  definitionsBehind(referents: readonly Referent[]): Definition[] {
    return [...this.variablesBehind(referents)].flatMap(definitionsIn);
  }

  /** The repository files whose top level an import runs. */
  filesRunBy(unit: Unit, imported: Import): string[] {
    const { layout } = this.#program;
    const stem = layout.locate(unit.path, imported);
    if (stem === undefined) return [];
    const files = layout.filesRunBy(stem, imported.module.split(".").length);
    const exported = imported.member === "*" ? this.#program.moduleAt(stem)?.exported : undefined;
    for (const name of exported ?? (imported.member ? [imported.member] : [])) {
      const submodule = layout.submodule(stem, name);
      if (submodule !== undefined) files.push(...layout.filesRunBy(submodule, 1));
    }
    return files.filter((path) => path !== unit.path);
  }

  #importedBy(unit: Unit, imported: Import): readonly Referent[] {
    const { module, member, bindsRoot, level } = imported;
    let stem = this.#program.layout.locate(unit.path, imported);
    if (stem === undefined && bindsRoot) {
      // `import pkg.generated` still binds `pkg` when only the submodule is missing.
      const root = module.replace(/\..*/, "");
      stem = this.#program.layout.locate(unit.path, { module: root, level });
      return [stem === undefined ? { kind: "library", name: root } : { kind: "module", stem }];
    }
    if (stem === undefined)
      return level > 0 ? [] : [{ kind: "library", name: member ? `${module}.${member}` : module }];
    if (member) return this.memberOf(stem, member);
    if (bindsRoot) for (let up = module.split(".").length; up > 1; up--) stem = parentOf(stem);
    return [{ kind: "module", stem }];
  }

  #starImported(importer: Unit, name: string): Referent[] {
    const found: Referent[] = [];
    const reached = new Set([importer]);
    for (const unit of reached) {
      for (const imported of unit.starImports) {
        const stem = this.#program.layout.locate(unit.path, imported);
        const source = stem === undefined ? undefined : this.#program.moduleAt(stem);
        if (stem === undefined || !source?.offers(name)) continue;
        const variable = source.module.variable(name);
        const submodule = this.#program.layout.submodule(stem, name);
        if (variable) found.push({ kind: "variable", variable });
        else if (submodule !== undefined) found.push({ kind: "module", stem: submodule });
        else reached.add(source);
      }
    }
    return found;
  }

  /** `inside` holds the attribute expressions whose objects are being followed, to cut `node = node.next`. */
  #follow(start: Unit, startId: ExpressionId, inside: readonly object[], budget: { left: number }): Denotation[] {
    const found: Denotation[] = [];
    const seen = new Set<BoundVariable>();
    const pending: [Unit, ExpressionId][] = [[start, startId]];
    const reach = (referent: Referent) => {
      if (referent.kind !== "variable") found.push(referent);
      else if (!seen.has(referent.variable)) {
        seen.add(referent.variable);
        for (const value of referent.variable.values) pending.push([referent.variable.home.unit, value]);
      }
    };
    for (const [unit, id] of pending) {
      const expression = unit.expression(id);
      if (expression.kind === "definition") {
        found.push({ kind: "definition", definition: unit.definition(expression.scope) });
      } else if (expression.kind === "name" || expression.kind === "import") {
        this.referents(unit, id).forEach(reach);
      } else if (expression.kind === "either") {
        for (const option of expression.options) pending.push([unit, option]);
      } else if (expression.kind === "attribute" && budget.left-- > 0) {
        const objects = inside.includes(expression)
          ? []
          : this.#follow(unit, expression.object, [...inside, expression], budget);
        const members = objects.flatMap((object) => this.#attributeOf(object, expression.name));
        if (members.length === 0) found.push({ kind: "computed", unit, id });
        members.forEach(reach);
      } else {
        found.push({ kind: "computed", unit, id });
      }
    }
    return found;
  }

  #attributeOf(object: Denotation, name: string): readonly Referent[] {
    const globals = this.globalsOf(object, name);
    if (object.kind === "module" || globals.length > 0) return globals;
    if (object.kind === "library") return [{ kind: "library", name: `${object.name}.${name}` }];
    const isClass = object.kind === "definition" && object.definition.scope.kind === "class";
    const variable = isClass ? object.definition.variable(name) : undefined;
    return variable ? [{ kind: "variable", variable }] : [];
  }
}
