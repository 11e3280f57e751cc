// The routes, tasks and commands of a program, as its users name them.
import { compareText, uniqueBy } from "../../../../support/collections.ts";
import type { EntryPointKind } from "../../../facts.ts";
import { wordsIn } from "../../../models.ts";
import type { EntryPoint } from "../../../resolver.ts";
import type { Statics } from "../flow.ts";
import { SUMMARY } from "../keys.ts";
import { baseOf, stemOf } from "../layout.ts";
import { firstIn } from "../lineage.ts";
import { type Definition, definitionsIn } from "../unit.ts";
import { entryFor, fitsMember } from "./catalog.ts";
import type { Application } from "./evident.ts";
import { type FoundGuard, Guards } from "./guards.ts";
import { type Mounted, mountedIn } from "./mounts.ts";
import { pathOf } from "./urls.ts";

/** An entry point, with what a test client needs in order to find it. */
export interface Served extends EntryPoint {
  readonly definition: Definition;
  /** The class of a view. `definition` may be inherited by it. */
  readonly view?: Definition;
  /** Absent for what is no route, or is not seen to be mounted. */
  readonly path?: string;
  /** Set where all that lies below the path leads here too. */
  readonly isPrefix?: boolean;
  /** Empty if it takes any. */
  readonly methods: readonly string[];
  readonly alias?: string;
  readonly routers: readonly string[];
}

export interface Services {
  readonly served: readonly Served[];
  /** The paths below which a library answers. */
  readonly foreignPaths: readonly string[];
}

export function servicesOf(statics: Statics): Services {
  return new EntryPoints(statics).all();
}

type Mount = Pick<Mounted, "kind" | "guards" | "routers"> & Partial<Pick<Mounted, "parts" | "application">>;

class EntryPoints {
  readonly #statics: Statics;
  readonly #guards: Guards;

  constructor(statics: Statics) {
    this.#statics = statics;
    this.#guards = new Guards(statics);
  }

  all(): Services {
    const { program, hierarchy } = this.#statics;
    const mounted = mountedIn(this.#statics, this.#guards);
    const known = new Set(mounted.map(({ definition }) => definition));
    // A view that nothing derives from is meant to be served, even where its route is not understood.
    const others = program.sources
      .summaries(SUMMARY.serving)
      .flatMap(({ symbol }) => (symbol.kind === "class" && program.definitionOf(symbol)) || [])
      .flatMap((definition) => {
        const models = program.catalog.classes(hierarchy.lineage(definition).libraries);
        const kind = models.find(({ serves }) => serves)?.serves;
        const isView = models.some(({ handlers }) => handlers) && hierarchy.familySize(definition) === 1;
        if (known.has(definition) || (!kind && !isView)) return [];
        const parts = kind && [baseOf(stemOf(definition.unit.path))];
        return this.#ofClass(definition, { kind: kind ?? "route", parts, guards: [], routers: [] });
      });
    const own = mounted.flatMap((mount) => {
      const { definition } = mount;
      if (!definition) return [];
      return definition.scope.kind === "class" ? this.#ofClass(definition, mount) : this.#ofFunction(definition, mount);
    });
    const keyOf = ({ name, definition, guards }: Served) => `${name} ${definition.id} ${guards.map((one) => one.name)}`;
    const served = uniqueBy([...own, ...others], keyOf).sort((a, b) => compareText(keyOf(a), keyOf(b)));
    const foreign = mounted.filter(({ kind, definition }) => kind === "route" && !definition);
    return { served, foreignPaths: foreign.map(({ parts }) => pathOf(parts)) };
  }

  #ofFunction(definition: Definition, mount: Mount): Served[] {
    const { evident, program } = this.#statics;
    const { application } = mount;
    const decorators = evident.decoratorsOf(definition);
    // A decorator may make a view class of the function, for which the settings have default guards.
    const classes = program.catalog.classes(decorators.flatMap(({ model }) => model.makes ?? []));
    const isListed = decorators.some(({ model }) => model.guards);
    const defaults = isListed ? [] : classes.flatMap(({ defaultGuards }) => defaultGuards ?? []);
    const guards = defaults.flatMap((registry) => this.#guards.inRegistry(registry));
    const serving = application ? [application, ...decorators.filter(({ model }) => !model.serves?.callback)] : [];
    const methods = serving.flatMap((one) => evident.literalsFor(one, one.model.serves?.methods));
    return [this.#served(definition, mount, { methods, guards })];
  }

  #ofClass(view: Definition, mount: Mount): Served[] {
    const { hierarchy, program, evident } = this.#statics;
    const { order, libraries } = hierarchy.lineage(view);
    const models = program.catalog.classes(libraries);
    const hooks = ["__call__", ...models.flatMap((model) => wordsIn(model.hooks))];
    const names = new Set(order.flatMap(({ variables }) => variables.map(({ name }) => name)));
    const members = [...names].flatMap((name) => firstIn(order, name) ?? []).flatMap(definitionsIn);
    const shared = this.#guards.ofClass(view);
    const served = members.flatMap((method) => {
      const marked = evident.decoratorsOf(method).find(({ model }) => model.marks);
      const handled = [method.name, marked?.model.marks ?? ""].flatMap((name) =>
        models.flatMap(({ handlers }) => entryFor(handlers, name) ?? []),
      );
      const [verbs, rest = ""] = wordsIn(handled[0]);
      if (method.scope.kind !== "function" || (!verbs && !hooks.some((hook) => fitsMember(hook, method.name))))
        return [];
      const methods = marked ? evident.literalsFor(marked, marked.model.serves?.methods) : (verbs ?? "*").split(",");
      const guards = [...shared, ...this.#guards.listedBy(view, method)];
      return this.#served(method, mount, {
        view,
        methods,
        guards,
        rest: this.#restOf(rest, method, marked),
        isPrefix: !verbs,
      });
    });
    // The library's own handlers serve what the class leaves out.
    const guards = [...shared, ...this.#guards.listedBy(view, view)];
    const itself =
      mount.kind === "route" ? [this.#served(view, mount, { view, methods: [], guards, isPrefix: true })] : [];
    return [...served, ...itself];
  }

  /** Fills in `/{pk?}/{name}/`, by the decorator that marked the method. */
  #restOf(form: string, method: Definition, marked: Application | undefined): string {
    const [name = method.name] = marked ? this.#statics.evident.literalsFor(marked, marked.model.serves?.name) : [];
    return form.replace("{name}", () => name).replace(/\/\{(\w+)\?\}/, marked && this.#isBound(marked) ? "/{$1}" : "");
  }

  #isBound(application: Application): boolean {
    const given = this.#statics.evident.argumentsFor(application, application.model.serves?.bound);
    return given.some(({ unit, id }) => unit.literal(id) !== 0);
  }

  #served(
    definition: Definition,
    { kind, parts, routers, application, guards: above }: Mount,
    own: Pick<Served, "view" | "methods" | "isPrefix"> & { guards: readonly FoundGuard[]; rest?: string },
  ): Served {
    const { evident } = this.#statics;
    const { symbol, scope } = definition;
    const { view, isPrefix, rest = "" } = own;
    const methods = own.methods.filter((method) => method !== "*").map((method) => method.toUpperCase());
    const path = kind === "route" && parts ? pathOf([...parts, rest]) : undefined;
    const isExempt = evident.decoratorsOf(definition).some(({ model }) => model.exempts);
    const everywhere = kind === "route" && !isExempt ? this.#guards.inRegistry("middleware") : [];
    const guards = [...everywhere, ...above, ...own.guards, ...this.#guards.ofFunction(definition)].filter(
      ({ admits = [] }) => methods.length === 0 || methods.some((method) => !admits.includes(method)),
    );
    const isFirstPassed = scope.receiver !== undefined || (application !== undefined && this.#isBound(application));
    const injected = (scope.parameters ?? []).filter(
      (_, index) => (index === 0 && isFirstPassed) || evident.injectedFor(definition, index).length > 0,
    );
    return {
      ...{ symbol, definition, view, kind, path, isPrefix, methods, routers },
      name: path === undefined ? this.#nameOf(kind, definition, parts, application) : routeName(methods, path),
      alias: application && evident.literalsFor(application, application.model.serves?.alias)[0],
      guards: uniqueBy(guards, ({ name }) => name).map(({ admits, ...guard }) => guard),
      injected: injected.map(({ name }) => name),
    };
  }

  #nameOf(
    kind: EntryPointKind,
    { unit, symbol }: Definition,
    parts: readonly string[] = [],
    named?: Application,
  ): string {
    const isNamed = !named || this.#statics.evident.literalsFor(named, named.model.serves?.name).length > 0;
    if (kind === "script") return [...parts, ...(isNamed ? [] : [symbol.name.replaceAll("_", "-")])].join(" ");
    const dotted = `${this.#statics.program.layout.moduleName(unit.path)}.${symbol.qualifiedName}`;
    return (isNamed && parts.at(-1)) || dotted;
  }
}

/** A prefix that the deployment chooses is no part of the name. */
function routeName(methods: readonly string[], path: string): string {
  return `${methods} ${path.replace(/^\/\*\/?(?=[\w<{]|$)/, "/")}`.trim();
}
