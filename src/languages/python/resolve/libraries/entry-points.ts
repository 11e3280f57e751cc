// The routes, tasks and commands of a program, as its users name them.
import { compareText, uniqueBy } from "../../../../support/collections.ts";
import { wordsIn } from "../../../models.ts";
import type { ResolvedEntryPoint } from "../../../resolver.ts";
import type { Statics } from "../flow.ts";
import { SUMMARY } from "../keys.ts";
import { baseOf, stemOf } from "../layout.ts";
import { firstIn } from "../lineage.ts";
import { type Definition, definitionsIn } from "../unit.ts";
import { entryFor, fitsMember } from "./catalog.ts";
import { AccessChecks, asksWhoCalls, type FoundGuard } from "./guards.ts";
import type { ModelUse } from "./model-uses.ts";
import { type Mounted, mountedIn } from "./mounts.ts";
import { pathOf } from "./urls.ts";

/** An entry point, with what a test client needs in order to find it. */
export interface Served extends ResolvedEntryPoint, Partial<Pick<Mounted, "parts" | "use" | "maker">> {
  readonly definition: Definition;
  /** The class of a view. `definition` may be inherited by it. */
  readonly view?: Definition;
  /** Absent for what is no route, or is not seen to be mounted. */
  readonly path?: string;
  /** Set where all that lies below the path leads here too. */
  readonly isPrefix?: boolean;
  /** Empty if it takes any. */
  readonly methods: readonly string[];
  readonly routers: readonly string[];
}

export interface Services {
  readonly served: readonly Served[];
  /** The paths below which a library answers. */
  readonly foreignPaths: readonly string[];
  /** Those of a library's views that are given a class of ours, which stands for them. */
  readonly delegated: readonly Served[];
}

export function servicesOf(statics: Statics): Services {
  return new EntryPoints(statics).all();
}

/** Without `parts`, its path is not known. */
type Mount = Pick<Mounted, "kind" | "guards" | "routers"> & Partial<Pick<Mounted, "parts" | "use" | "maker">>;

/** What a function or method adds to its mount. */
interface Handler extends Pick<Served, "definition" | "view" | "methods" | "isPrefix"> {
  readonly guards: readonly FoundGuard[];
  /** Its part of the path. */
  readonly rest?: string;
}

class EntryPoints {
  readonly #statics: Statics;
  readonly #guards: AccessChecks;

  constructor(statics: Statics) {
    this.#statics = statics;
    this.#guards = new AccessChecks(statics);
  }

  all(): Services {
    const mounted = mountedIn(this.#statics, this.#guards);
    const known = new Set(mounted.map(({ definition }) => definition));
    const found = [
      ...mounted.flatMap((mount) => (mount.definition ? this.#at(mount, mount.definition) : [])),
      ...this.#servingClasses().flatMap((one) => (known.has(one) ? [] : this.#unmounted(one))),
    ];
    const keyOf = ({ name, definition, guards }: Served) => `${name} ${definition.id} ${guards.map((one) => one.name)}`;
    const foreign = mounted.filter(({ kind, definition }) => kind === "route" && !definition);
    return {
      served: uniqueBy(found, keyOf).sort((a, b) => compareText(keyOf(a), keyOf(b))),
      foreignPaths: foreign.map(({ parts }) => pathOf(parts)),
      delegated: foreign.flatMap((mount) => this.#delegated(mount)),
    };
  }

  #delegated(mount: Mounted): Served[] {
    const { unit, keywords = [] } = mount.maker?.call ?? {};
    const given = keywords.flatMap(([, id]) => (unit ? this.#statics.evident.definitions({ unit, id }) : []));
    return given.slice(0, 1).map((definition) => this.#served(mount, { definition, methods: [], guards: [] }));
  }

  #servingClasses(): Definition[] {
    const { program } = this.#statics;
    const symbols = program.sources.summaries(SUMMARY.serving).map(({ symbol }) => symbol);
    return symbols.flatMap((symbol) => (symbol.kind === "class" && program.definitionOf(symbol)) || []);
  }

  /** A command needs no mount. A view that nothing derives from is served, if by a route that is not understood. */
  #unmounted(definition: Definition): Served[] {
    const { hierarchy } = this.#statics;
    const kind = hierarchy.modelsOf(definition).find(({ serves }) => serves)?.serves;
    const parts = [baseOf(stemOf(definition.unit.path))];
    if (kind) return this.#at({ kind, parts, guards: [], routers: [] }, definition);
    return hierarchy.familySize(definition) > 1 ? [] : this.#at({ kind: "route", guards: [], routers: [] }, definition);
  }

  #at(mount: Mount, definition: Definition): Served[] {
    const isClass = definition.scope.kind === "class";
    const handlers = isClass ? this.#ofClass(definition, mount) : [this.#ofFunction(definition, mount)];
    return handlers.map((handler) => this.#served(mount, handler));
  }

  #ofFunction(definition: Definition, { use }: Mount): Handler {
    const { evident, program } = this.#statics;
    const decorators = evident.decoratorsOf(definition);
    // A decorator may make a view class of the function, for which the settings have default guards.
    const classes = program.catalog.classes(decorators.flatMap(({ model }) => model.makes ?? []));
    const isListed = decorators.some(({ model }) => model.guards);
    const defaults = isListed ? [] : classes.flatMap(({ defaultGuards }) => defaultGuards ?? []);
    const guards = defaults.flatMap((registry) => this.#guards.inRegistry(registry));
    const serving = use ? [use, ...decorators.filter(({ model }) => !model.serves?.callback)] : [];
    const methods = serving.flatMap((one) => evident.literalsFor(one, one.model.serves?.methods));
    return { definition, methods, guards };
  }

  #ofClass(view: Definition, { kind, maker }: Mount): Handler[] {
    const order = this.#statics.hierarchy.order(view);
    const names = new Set(order.flatMap(({ variables }) => variables.map(({ name }) => name)));
    const members = [...names].flatMap((name) => firstIn(order, name) ?? []).flatMap(definitionsIn);
    const handlers = members.flatMap((one) => (one.scope.kind === "function" && this.#ofMethod(view, one)) || []);
    // The library's own handlers serve what the class leaves out.
    if (kind === "route") handlers.push({ definition: view, methods: [], isPrefix: true });
    const shared = this.#guards.ofClass(view);
    return handlers.map((one) => ({
      ...one,
      view,
      guards: [...shared, ...this.#guards.listedBy(view, one.definition, maker?.call)],
    }));
  }

  /** A handler has methods and a path of its own. A hook runs for any request to the view. */
  #ofMethod(view: Definition, method: Definition): Omit<Handler, "guards"> | undefined {
    const { hierarchy, evident } = this.#statics;
    const models = hierarchy.modelsOf(view);
    const marked = evident.decoratorsOf(method).find(({ model }) => model.marks);
    const [form] = [method.name, marked?.model.marks ?? ""].flatMap((name) =>
      models.flatMap(({ handlers }) => entryFor(handlers, name) ?? []),
    );
    if (form === undefined) {
      const hooks = ["__call__", ...models.flatMap((model) => wordsIn(model.hooks))];
      const isHook = hooks.some((hook) => fitsMember(hook, method.name));
      return isHook ? { definition: method, methods: [], isPrefix: true } : undefined;
    }
    const [verbs = "*", rest = ""] = wordsIn(form);
    const methods = marked ? evident.literalsFor(marked, marked.model.serves?.methods) : verbs.split(",");
    return { definition: method, methods, rest: this.#restOf(rest, method, marked) };
  }

  /** Fills in `/{pk?}/{name}/`, by the decorator that marked the method. */
  #restOf(form: string, method: Definition, marked: ModelUse | undefined): string {
    const [name = method.name] = marked ? this.#statics.evident.literalsFor(marked, marked.model.serves?.name) : [];
    return form.replace("{name}", () => name).replace(/\/\{(\w+)\?\}/, marked && this.#isBound(marked) ? "/{$1}" : "");
  }

  #isBound(use: ModelUse): boolean {
    const given = this.#statics.evident.argumentsFor(use, use.model.serves?.bound);
    return given.some(({ unit, id }) => unit.literal(id) !== 0);
  }

  #served(mount: Mount, handler: Handler): Served {
    const { kind, parts, routers, use, maker } = mount;
    const { definition, view, isPrefix, rest = "" } = handler;
    const methods = handler.methods.filter((method) => method !== "*").map((method) => method.toUpperCase());
    const path = kind === "route" && parts ? pathOf([...parts, rest]) : undefined;
    return {
      symbol: definition.symbol,
      definition,
      view,
      kind,
      name: path === undefined ? this.#nameOf(mount, definition) : routeName(methods, path),
      path,
      isPrefix,
      methods,
      routers,
      parts,
      use,
      maker,
      alias: use && this.#statics.evident.literalsFor(use, use.model.serves?.alias)[0],
      ...this.#guardsOf(mount, handler, methods),
      injected: this.#injectedInto(definition, use),
    };
  }

  #guardsOf(
    mount: Mount,
    { definition, guards }: Handler,
    methods: readonly string[],
  ): Pick<Served, "guards" | "exemptions"> {
    const found = [...mount.guards, ...guards, ...this.#guards.ofFunction(definition, mount.use?.call)];
    const isExempt = found.some(({ exempts }) => exempts === true);
    const everywhere = mount.kind === "route" && !isExempt ? this.#guards.inRegistry("middleware") : [];
    const applying = [...everywhere, ...found].filter(
      ({ admits = [] }) => methods.length === 0 || methods.some((method) => !admits.includes(method)),
    );
    const all = uniqueBy(applying, ({ name }) => name);
    const unprotected = all.some(({ prevents }) => prevents) ? [] : [{ ...definition.symbol, name: "forgeable" }];
    return {
      guards: all.filter(asksWhoCalls).map(({ admits, exempts, prevents, ...guard }) => guard),
      exemptions: [...all.filter(({ exempts }) => exempts), ...unprotected].map(({ name, path, line }) => ({
        name,
        path,
        line,
      })),
    };
  }

  #injectedInto(definition: Definition, use: ModelUse | undefined): string[] {
    const { receiver, parameters = [] } = definition.scope;
    const isFirstPassed = receiver !== undefined || (use !== undefined && this.#isBound(use));
    const isInjected = (index: number) =>
      (index === 0 && isFirstPassed) || this.#statics.evident.injectedFor(definition, index).length > 0;
    return parameters.flatMap(({ name }, index) => (isInjected(index) ? name : []));
  }

  #nameOf({ kind, parts = [], use: named }: Mount, { unit, symbol }: Definition): string {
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
