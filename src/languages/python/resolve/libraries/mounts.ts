// The tree of routers, from each root to the functions and classes that it serves.
import { remembered } from "../../../../support/collections.ts";
import type { EntryPointKind } from "../../../facts.ts";
import { type Operand, pathsOf } from "../../../models.ts";
import type { CodeSymbol } from "../../../resolver.ts";
import { type Call, callAt } from "../calls.ts";
import type { Statics } from "../flow.ts";
import { SUMMARY } from "../keys.ts";
import type { Denotation } from "../names.ts";
import type { Definition } from "../unit.ts";
import type { AccessChecks, FoundGuard } from "./guards.ts";
import { type LibraryObject, type ModelUse, type Written, writtenAt } from "./model-uses.ts";
import { referentsOfPath } from "./paths.ts";
import { registeringUses } from "./registrations.ts";
import { ANY_TEXT, textsAt } from "./texts.ts";

/** A function or class, with all that the routers above it add. */
export interface Mounted {
  readonly kind: EntryPointKind;
  /** Absent where a library serves the path itself. */
  readonly definition?: Definition;
  /** The innermost call, which names it. */
  readonly use: ModelUse;
  /** The call that makes a view of a class, whose keywords take the place of attributes: `Notes.as_view(model=Note)`. */
  readonly maker?: ModelUse;
  /** Its name, from the root on. */
  readonly parts: readonly string[];
  readonly guards: readonly FoundGuard[];
  /** The identities of those routers. */
  readonly routers: readonly string[];
}

/** A call that serves something, or a router. */
interface Branch {
  readonly use?: ModelUse;
  readonly router?: string;
  readonly part: string | undefined;
  readonly guards: readonly FoundGuard[];
  readonly below: Twig[];
}

/** `guards` are the wrappers around it, as in `login_required(views.notes)`. */
interface Twig {
  readonly to: Branch | Definition | undefined;
  readonly maker?: ModelUse;
  readonly guards: readonly FoundGuard[];
}

/** A router that is mounted more often than this is followed on under an unknown prefix, which stands for all. */
const MAX_MOUNTS = 32;

export function mountedIn(statics: Statics, guards: AccessChecks): Mounted[] {
  return new Mounts(statics, guards).all();
}

class Mounts {
  readonly #statics: Statics;
  readonly #guards: AccessChecks;
  /** By the expression of the call. */
  readonly #calls = new Map<object, Branch>();
  readonly #routers = new Map<string, Branch>();
  readonly #visits = new Map<Branch, Set<string>>();

  constructor(statics: Statics, guards: AccessChecks) {
    this.#statics = statics;
    this.#guards = guards;
  }

  all(): Mounted[] {
    const { program } = this.#statics;
    const symbols = new Set(program.sources.summaries(SUMMARY.serving).map(({ symbol }) => symbol));
    const calls = [...symbols].flatMap((symbol) => this.#branchesIn(symbol));
    for (const branch of calls) this.#grow(branch);
    const branches = [...calls, ...this.#routers.values()];
    const mounted = new Set(branches.flatMap(({ below }) => below.map(({ to }) => to)));
    const from = (root: Branch, parts: string[]) => this.#below(root, { parts, guards: [], routers: [] });
    return [
      ...branches.flatMap((branch) => (mounted.has(branch) ? [] : from(branch, []))),
      // Routers that only mount each other have no root.
      ...calls.flatMap((branch) => (this.#visits.has(branch) ? [] : from(branch, [ANY_TEXT]))),
    ];
  }

  #grow(branch: Branch): void {
    const use = branch.use as ModelUse;
    const { model, receiver, call } = use;
    const twigs = this.#statics.evident
      .argumentsFor(use, model.serves?.callback)
      .flatMap((callback) => this.#twigsAt(callback, [], new Set()))
      // In `urls = [path("v1/", include(urls))]`, the list holds only what was written above.
      .filter(({ to }) => !(to && "below" in to && runsNoSooner(to.use?.call, call)));
    branch.below.push(...(twigs.length > 0 ? twigs : [{ to: undefined, guards: [] }]));
    if (receiver?.identity) this.#routerOf(receiver).below.push({ to: branch, guards: [] });
  }

  #branchesIn(symbol: CodeSymbol): Branch[] {
    const unit = this.#statics.program.unit(symbol.path);
    return (unit ? registeringUses(this.#statics, unit, symbol) : []).flatMap((use) => {
      const { call, model } = use;
      if (!model.serves) return [];
      const part = this.#textOf(use, model.serves.name);
      const guards = this.#guards.given(use, model.serves.guards, placeOf(call) ?? symbol);
      const branch = { use, part, guards, below: [] };
      if (call && !use.decorated) this.#calls.set(call.unit.expression(call.id), branch);
      return branch;
    });
  }

  #below(branch: Branch, above: Pick<Mounted, "parts" | "guards" | "routers">, isRenamed = false): Mounted[] {
    const visits = remembered(this.#visits, branch, () => new Set<string>());
    const isOften = visits.size >= MAX_MOUNTS;
    const visit = isOften
      ? String(above.guards.length > 0)
      : JSON.stringify([above.parts, above.guards.map(({ name }) => name)]);
    if (visits.has(visit) || (branch.router && above.routers.includes(branch.router))) return [];
    visits.add(visit);
    const { use, part, router } = branch;
    const parts = [...(isOften ? [ANY_TEXT] : above.parts), ...(part === undefined || isRenamed ? [] : [part])];
    const routers = router ? [...above.routers, router] : above.routers;
    const { kind, renames } = use?.model.serves ?? {};
    return branch.below.flatMap(({ to, maker, guards: wrappers }): Mounted[] => {
      const here = { parts, routers, guards: [...above.guards, ...branch.guards, ...wrappers] };
      if (to && "below" in to) return this.#below(to, here, renames && part !== undefined);
      return use && kind ? [{ ...here, kind, use, maker, definition: to }] : [];
    });
  }

  #twigsAt(written: Written, guards: readonly FoundGuard[], seen: Set<object>): Twig[] {
    const { evident } = this.#statics;
    const values = evident.elements(written).flatMap((element) => evident.values(element));
    return values.flatMap((value) => this.#twigsOf(value, guards, seen));
  }

  #twigsOf(value: Denotation, guards: readonly FoundGuard[], seen: Set<object>): Twig[] {
    const { evident, program } = this.#statics;
    const routers = evident
      .objectsOf(value)
      .filter(
        ({ identity, types }) => identity !== undefined && types.some((type) => program.catalog.hasIdentity(type)),
      )
      .map((object) => ({ to: this.#routerOf(object), guards }));
    if (value.kind === "definition") return [{ to: value.definition, guards }, ...routers];
    if (value.kind !== "computed" || routers.length > 0) return routers;
    const expression = value.unit.expression(value.id);
    const [branch, call] = [this.#calls.get(expression), callAt(value.unit, value.id)];
    if (branch) return [{ to: branch, guards }];
    if (seen.has(expression)) return [];
    seen.add(expression);
    if (!call) return expression.kind === "display" ? this.#twigsAt(value, guards, seen) : [];
    const uses = evident.usesAt(call);
    const views: Twig[] = uses.flatMap((maker) =>
      maker.model.returns === "self" && maker.receiver ? { to: maker.receiver.definition, maker, guards } : [],
    );
    // An instance may be the view, as a feed is.
    if (call.positional.length === 0) views.push(...evident.definitions(value).map((to) => ({ to, guards })));
    if (views.length > 0) return views;
    // Any other call is taken for a wrapper of its first argument.
    const callee = { unit: call.unit, id: call.callee };
    const inner = [...guards, ...this.#guards.at(callee, placeOf(call) ?? call.unit.module.symbol)];
    const wrapped = call.positional.slice(0, 1).map((id) => ({ unit: call.unit, id }));
    return [...wrapped, ...uses.flatMap((one) => this.#imported(one))].flatMap((one) =>
      this.#twigsAt(one, inner, seen),
    );
  }

  /** What `include("shop.urls")` stands for. */
  #imported(use: ModelUse): Written[] {
    const statics = this.#statics;
    return pathsOf(use.model.returns).flatMap(({ root, steps: [first, member = ""] }) => {
      const written = first === "@import" ? writtenAt(use, root) : undefined;
      const paths = written
        ? textsAt(statics, written).map((path) => referentsOfPath(statics, written.unit, path + member))
        : [];
      const variables = [...statics.names.variablesBehind(paths.flat())];
      return variables.flatMap(({ home, values }) => values.map((id) => ({ unit: home.unit, id })));
    });
  }

  #routerOf(object: LibraryObject): Branch {
    const router = object.identity as string;
    return remembered(this.#routers, router, () => {
      const model = this.#statics.program.catalog.member(object.types, "__init__").method;
      const made = model?.serves
        ? this.#constructorCalls(object).map((call) => ({ model, name: "__init__", call }))
        : [];
      const guards = made.flatMap((one) =>
        this.#guards.given(one, model?.serves?.guards, placeOf(one.call) ?? one.call.unit.module.symbol),
      );
      const part = made.map((one) => this.#textOf(one, model?.serves?.name)).find((text) => text !== undefined);
      return { router, part, guards: [...guards, ...this.#guards.inRegistry("before", router)], below: [] };
    });
  }

  /** The call that makes an object, and those by which our subclasses hand on to the library's constructor. */
  #constructorCalls({ call, definition }: LibraryObject): Call[] {
    const order = definition ? this.#statics.hierarchy.order(definition) : [];
    const delegating = order.flatMap((owner) =>
      (owner.unit.uses.calls.get("__init__") ?? []).filter(({ unit, id }) => unit.scopeOf(id).owner === owner),
    );
    return call ? [call, ...delegating] : delegating;
  }

  /** Of several, the one that is best known. */
  #textOf(use: ModelUse, operand: Operand | undefined): string | undefined {
    const written = this.#statics.evident.argumentsFor(use, operand);
    const texts = written.flatMap((one) => textsAt(this.#statics, one));
    return texts.find((text) => !text.includes(ANY_TEXT)) ?? texts[0];
  }
}

function runsNoSooner(one: Call | undefined, other: Call | undefined): boolean {
  return !!one && !!other && one.unit.scopeOf(one.id) === other.unit.scopeOf(other.id) && one.id >= other.id;
}

function placeOf(call: Call | undefined): { path: string; line: number } | undefined {
  const line = call?.unit.lineOf(call.id);
  return call && line !== undefined ? { path: call.unit.path, line } : undefined;
}
