// Tells apart the agents of one factory, where no literal `name=` does:
//   def make(role, tools): return Agent(name=f"shop-{role}", tools=tools)
//   billing, support = make("billing", [refund]), make("support", [track])
import { type Definition, moduleWordOf } from "../../languages/python/code.ts";
import { localValuesOf, variableHolding } from "./expressions.ts";
import { CAPABILITIES } from "./sdk.ts";
import { argumentOf, argumentOrigins, callsAround } from "./trace/calls.ts";
import { type CallFrame, callOf, literalAmong, step, type TracedTerm, termAt } from "./trace/terms.ts";
import type { Tracer } from "./trace/tracer.ts";
import type { Construction } from "./wiring.ts";

/** One call of a factory. */
export interface FactoryCall {
  readonly name: string;
  /** The calls that lead to the construction, outermost first. */
  readonly frames: readonly CallFrame[];
}

/** A factory that only hands its arguments on is looked through this many times. */
const MAX_WRAPPERS = 3;

/** None unless the construction is a factory's, and its callers choose the name, model or capabilities. */
export function productsOf(tracer: Tracer, { call: { unit, id }, site }: Construction): FactoryCall[] {
  const term = termAt(unit, id);
  const factory = unit.definitionOf(site.owner);
  if (!factory || !(factory.isConstructor || returns(factory, term))) return [];
  const calls = callsOf(tracer, term, factory, []);
  const isNameComputed = argumentOrigins(tracer, term, "name", 0).some(
    (name) => name.unit.literal(name.id) === undefined,
  );
  const isChosen = (origin: TracedTerm): boolean => origin.callers.some(({ definition }) => definition === factory);
  const hasSay =
    argumentOrigins(tracer, term, "model").some(isChosen) ||
    CAPABILITIES.flatMap((capability) => argumentOf(tracer, term, capability)).some((list) =>
      [...tracer.origins(list), ...tracer.entries(list)].some(isChosen),
    );
  const wordings = new Set(calls.map(({ call }) => wordsGivenTo(tracer, call).join()));
  if (!hasSay && !(isNameComputed && wordings.size > 1)) return [];

  const candidates = calls.map(({ call }) => namesFor(tracer, call, isNameComputed));
  return calls.map(({ frames }, index) => {
    const own = candidates[index] ?? [];
    const isDistinct = (name: string): boolean => candidates.every((other) => other === own || !other.includes(name));
    return { name: own.find(isDistinct) ?? own[0] ?? "agent", frames };
  });
}

function returns({ unit, scope }: Definition, { id }: TracedTerm): boolean {
  return scope.returns?.some((result) => localValuesOf(unit, result).includes(id)) ?? false;
}

function callsOf(
  tracer: Tracer,
  inside: TracedTerm,
  factory: Definition,
  inner: readonly CallFrame[],
): { call: TracedTerm; frames: CallFrame[] }[] {
  return callsAround(tracer, termAt(inside.unit, inside.id), factory).flatMap((call) => {
    const frames = [...call.callers, ...inner];
    const wrapper = enclosingOf(tracer, call);
    const isWrapper =
      wrapper?.scope.parameters?.length && returns(wrapper, call) && wordsGivenTo(tracer, call).length === 0;
    const outer = isWrapper && inner.length < MAX_WRAPPERS ? callsOf(tracer, call, wrapper, frames) : [];
    return outer.length > 0 ? outer : { call, frames };
  });
}

/** The best first. A computed name is most likely made of a word that the call passes. */
function namesFor(tracer: Tracer, call: TracedTerm, isNameComputed: boolean): string[] {
  const enclosing = enclosingOf(tracer, call);
  const variable = variableHolding(call.unit, call.id);
  const words = wordsGivenTo(tracer, call);
  const names = isNameComputed ? [...words, variable] : [variable, ...words];
  return [...names, words.join("-"), enclosing?.name, moduleWordOf(call.unit.path)].flatMap((name) => name || []);
}

/** Prose, such as a prompt, makes no name. */
function wordsGivenTo(tracer: Tracer, call: TracedTerm): string[] {
  const { positional = [], keywords = [] } = callOf(call) ?? {};
  const written = [...positional, ...keywords.map(([, id]) => id)].map((id) =>
    tracer.origins(step({ ...call, callers: [] }, id)),
  );
  return written.flatMap((origins) => {
    const word = origins.some(({ callers }) => callers.length > 0) ? undefined : literalAmong(origins);
    return typeof word === "string" && /^\S+$/.test(word) ? word : [];
  });
}

function enclosingOf({ code }: Tracer, { unit, id }: TracedTerm): Definition | undefined {
  const [site] = code.sitesOf(unit, id);
  const definition = site && unit.definitionOf(site.owner);
  return definition?.scope.kind === "function" ? definition : undefined;
}
