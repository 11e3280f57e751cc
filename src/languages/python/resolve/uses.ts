// An index of one file by the names that it calls and the names that it hands on as values.
import { append } from "../../../support/collections.ts";
import { type ExpressionId, UNKNOWN } from "../detail.ts";
import { type Call, callAt } from "./calls.ts";
import type { Definition, Unit } from "./unit.ts";

export interface Uses {
  /** By the callee's own name, whatever alias it was imported under. */
  readonly calls: ReadonlyMap<string, readonly Call[]>;
  /** Calls of parameters, variables, items, results and assigned attributes. */
  readonly indirectCalls: readonly Call[];
  /** Names whose value is handed on, so that it can be called from where the name does not appear. */
  readonly escaping: ReadonlySet<string>;
  /** Decorators that are methods of an object, by that object's name: `app` for `@app.route("/")`. */
  readonly decorations: ReadonlyMap<string, readonly Decoration[]>;
}

interface Decoration {
  readonly decorated: Definition;
  readonly call: Call;
}

const indexes = new WeakMap<Unit, Uses>();

export function usesIn(unit: Unit): Uses {
  const uses = indexes.get(unit) ?? indexUses(unit);
  indexes.set(unit, uses);
  return uses;
}

function indexUses(unit: Unit): Uses {
  const calls = new Map<string, Call[]>();
  const indirectCalls: Call[] = [];
  const assigned = new Set(unit.detail.stores.map(({ attribute }) => attribute));
  unit.detail.expressions.forEach((_, id) => {
    const call = callAt(unit, id);
    if (!call) return;
    const names = originalNames(unit, call.callee);
    for (const name of new Set(names)) if (name) append(calls, name, call);
    const callee = unit.expression(call.callee);
    if (names.includes("") || (callee.kind === "attribute" && assigned.has(callee.name))) indirectCalls.push(call);
  });
  const escaping = new Set<string>();
  for (const { kind, expression } of unit.detail.sites.flat()) {
    if (kind === "value" || kind === "entry") for (const name of originalNames(unit, expression)) escaping.add(name);
  }
  return { calls, indirectCalls, escaping, decorations: decorationsIn(unit) };
}

function decorationsIn(unit: Unit): Map<string, Decoration[]> {
  const decorations = new Map<string, Decoration[]>();
  for (const expression of unit.detail.expressions) {
    if (expression.kind !== "definition") continue;
    const call = callAt(unit, expression.decorations?.at(-1) ?? UNKNOWN);
    const method = call && unit.expression(callAt(unit, call.callee)?.callee ?? call.callee);
    if (call && method?.kind === "attribute")
      append(decorations, unit.spelling(method.object), { decorated: unit.definition(expression.scope), call });
  }
  return decorations;
}

/** The names of the definitions that an expression could spell. An empty one stands for a computed value. */
function originalNames(unit: Unit, id: ExpressionId): string[] {
  const expression = unit.expression(id);
  if (expression.kind !== "name") return [unit.spelling(id)];
  const values = unit
    .definition(expression.scope)
    .lookUp(expression.name)
    .flatMap((binding) => binding.values);
  const originals = values.map((value) =>
    /^(?:definition|import)$/.test(unit.expression(value).kind) ? unit.spelling(value) : "",
  );
  return [expression.name, ...originals];
}
