// Python code as the reader of agents sees it: only the application's own counts.
import {
  type BoundVariable,
  type Call,
  type Definition,
  type Denotation,
  type ExpressionId,
  moduleWordOf,
  PythonCode,
  type PythonStore,
  type Referent,
  type ResolvedImport,
  stemOf,
  type Unit,
} from "../../languages/python/code.ts";
import { lazy, remembered, unique } from "../../support/collections.ts";
import { isApplicationCode } from "./paths.ts";

export interface MonkeyPatch {
  readonly unit: Unit;
  readonly store: PythonStore;
}

/** The package of each SDK, and files by which its own source is known. */
const SDK_SOURCES = [
  { name: "agents", files: ["run_context.py", "agent.py", "tool.py", "function_schema.py"] },
  { name: "google.adk", files: ["runners.py", "agents/llm_agent.py"] },
];

export class ApplicationCode extends PythonCode {
  readonly #patches = new Map<BoundVariable, readonly MonkeyPatch[]>();
  readonly #naming = new Map<string, readonly Unit[]>();

  /** A repository may hold an SDK's source: its own does, beside examples. To them it is a library all the same. */
  isOfSdk(path: string): boolean {
    return this.#sdkAt(path) !== undefined;
  }

  override referents(unit: Unit, id: ExpressionId): readonly Referent[] {
    const imported = this.#sdks().length > 0 ? unit.importAt(id) : undefined;
    const name = imported?.level === 0 ? [imported.module, imported.member].filter(Boolean).join(".") : "";
    const sdk = this.#sdks().find((one) => `${name}.`.startsWith(`${one.name}.`));
    if (!sdk) return super.referents(unit, id);
    return [{ kind: "library", name: imported?.bindsRoot ? name.replace(/\..*/, "") : name }];
  }

  override denotationsOf(unit: Unit, id: ExpressionId): readonly Denotation[] {
    return super.denotationsOf(unit, id).map((found) => {
      const sdk = found.kind === "definition" ? this.#sdkAt(found.definition.unit.path) : undefined;
      return sdk && found.kind === "definition"
        ? { kind: "library", name: `${sdk.name}.${found.definition.name}` }
        : found;
    });
  }

  override importsOf(path: string): readonly ResolvedImport[] {
    return super.importsOf(path).filter(({ stem }) => !this.isOfSdk(`${stem}/`));
  }

  override ancestryOf(definition: Definition): readonly Definition[] {
    return super.ancestryOf(definition).filter(({ unit }) => !this.isOfSdk(unit.path));
  }

  readonly #sdks = lazy(() =>
    SDK_SOURCES.flatMap(({ name, files: [first = "", ...others] }) =>
      this.sources.paths
        .filter((path) => `/${path}`.endsWith(`/${name.replace(".", "/")}/${first}`))
        .map((path) => ({ name, folder: path.slice(0, -first.length) }))
        .filter(({ folder }) => others.every((file) => this.sources.has(folder + file))),
    ),
  );

  #sdkAt(path: string): { readonly name: string } | undefined {
    return this.#sdks().find(({ folder }) => path.startsWith(folder));
  }

  override membersAt(unit: Unit, object: ExpressionId, name: string): BoundVariable[] {
    return super
      .membersAt(unit, object, name)
      .filter(({ home }) => isApplicationCode(home.unit.path) && !this.isOfSdk(home.unit.path));
  }

  /** The resolver gives up on a name as common as `run`. The files that could import this function are few. */
  override possibleCallsOf(definition: Definition): Call[] {
    const { unit: home, name, parent } = definition;
    const near = parent?.scope.kind === "module" ? [home, ...this.unitsNaming(home, name)] : [];
    const isOfIt = ({ unit, callee }: Call): boolean =>
      this.denotationsOf(unit, callee).some((found) => found.kind === "definition" && found.definition === definition);
    const named = near.flatMap(({ uses }) => uses.calls.get(name) ?? []).filter(isOfIt);
    return unique([...super.possibleCallsOf(definition), ...named]).filter(({ unit }) => isApplicationCode(unit.path));
  }

  /** The assignments by which other application code replaces a module's global: `module.name = value`. */
  patchesOf(variable: BoundVariable): readonly MonkeyPatch[] {
    const { home, name } = variable;
    if (home.scope.kind !== "module") return [];
    const isHome = (found: Denotation): boolean => found.kind === "module" && found.stem === stemOf(home.unit.path);
    return remembered(this.#patches, variable, () =>
      this.unitsNaming(home.unit, name).flatMap((unit) =>
        unit
          .storesTo(name)
          .flatMap((store) => (this.denotationsOf(unit, store.object).some(isHome) ? { unit, store } : [])),
      ),
    );
  }

  /** The application files that mention both a global and its module. */
  unitsNaming({ path }: Unit, name: string): readonly Unit[] {
    return remembered(this.#naming, `${path} ${name}`, () =>
      this.sources
        .mentioning(name, moduleWordOf(path))
        .filter(isApplicationCode)
        .flatMap((found) => this.unit(found) ?? []),
    );
  }
}
