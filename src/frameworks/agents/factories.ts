// Tells apart the agents of one factory, where no literal `name=` does:
//   def make(role, tools): return Agent(name=f"shop-{role}", tools=tools)
//   billing, support = make("billing", [refund]), make("support", [track])
import { type Definition, moduleWordOf } from "../../languages/python/code.ts";
import { preferring, uniqueBy } from "../../support/collections.ts";
import { localValuesOf, variableHolding, withoutStars } from "./expressions.ts";
import { CAPABILITIES } from "./sdk.ts";
import { argumentOf, argumentOrigins, callsAround } from "./trace/calls.ts";
import {
  type CallFrame,
  callOf,
  isSame,
  type LoopRound,
  literalAmong,
  step,
  type TracedTerm,
  termAt,
} from "./trace/terms.ts";
import type { Tracer } from "./trace/tracer.ts";
import type { Construction } from "./wiring.ts";

/** One call of a factory. */
export interface FactoryCall {
  readonly name: string;
  /** The calls that lead to the construction, outermost first. */
  readonly frames: readonly CallFrame[];
  readonly rounds: readonly LoopRound[];
}

/** A factory that only hands its arguments on is looked through this many times. */
const MAX_WRAPPERS = 3;
/** Of loops within each other, this many are told apart. The agents of any others stay together. */
const MAX_LOOPS = 2;

/** None unless the construction is in a factory or a loop, whose callers or rows choose the name, model or capabilities. */
export function productsOf(tracer: Tracer, { call: { unit, id }, site }: Construction): FactoryCall[] {
  const term = termAt(unit, id);
  const around = unit.definitionOf(site.owner);
  const factory = around && (around.isConstructor || returns(around, term)) ? around : undefined;
  const calls = factory
    ? callsOf(tracer, term, factory, [])
    : inEachRound(tracer, term).flatMap((call) => (call.rounds.length > 0 ? { call, frames: [] } : []));
  if (calls.length === 0) return [];
  const isNameComputed = argumentOrigins(tracer, term, "name", 0).some(
    (name) => name.unit.literal(name.id) === undefined,
  );
  const isChosen = (origin: TracedTerm): boolean => origin.callers.some(({ definition }) => definition === factory);
  const hasSay =
    !factory ||
    argumentOrigins(tracer, term, "model").some(isChosen) ||
    CAPABILITIES.flatMap((capability) => argumentOf(tracer, term, capability)).some((list) =>
      [...tracer.origins(list), ...tracer.entries(list)].some(isChosen),
    );
  const wordings = new Set(calls.map(({ call }) => wordsGivenTo(tracer, call).join()));
  if (!hasSay && !(isNameComputed && wordings.size > 1)) return [];

  const candidates = calls.map(({ call }) => namesFor(tracer, call, isNameComputed));
  return calls.map(({ call: { rounds }, frames }, index) => {
    const own = candidates[index] ?? [];
    const isDistinct = (name: string): boolean => candidates.every((other) => other === own || !other.includes(name));
    return { name: own.find(isDistinct) ?? own[0] ?? "agent", frames, rounds };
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
    return outer.length > 0 ? outer : inEachRound(tracer, call).map((each) => ({ call: each, frames }));
  });
}

/** A call is one for each row of a loop from which it takes an argument. A loop within a callee is not around it. */
function inEachRound(tracer: Tracer, call: TracedTerm): TracedTerm[] {
  const known = call.rounds.length;
  for (const argument of known < MAX_LOOPS ? partsOf(call) : []) {
    const chosen = tracer.origins(argument).map(({ rounds }) => rounds[known]);
    const [first] = chosen;
    if (
      first?.depth !== call.frames.length ||
      !chosen.every((round): round is LoopRound => !!round && isSame(round, first))
    )
      continue;
    const rounds = uniqueBy(chosen, ({ row }) => `${row.unit.path} ${row.id}`);
    return rounds.flatMap((round) => inEachRound(tracer, { ...call, rounds: [...call.rounds, round] }));
  }
  return [call];
}

/** The arguments of a call, or the entries of a display. */
function partsOf(term: TracedTerm): TracedTerm[] {
  const value = term.unit.expression(term.id);
  const { positional = [], keywords = [] } = callOf(term) ?? {};
  const parts = value.kind === "display" ? value.items : [...positional, ...keywords.map(([, id]) => id)];
  return parts.map((id) => step(term, withoutStars(term.unit, id)));
}

/** The best first. A computed name is most likely made of a word that the call passes, or that its row holds. */
function namesFor(tracer: Tracer, call: TracedTerm, isNameComputed: boolean): string[] {
  const enclosing = enclosingOf(tracer, call);
  const variable = variableHolding(call.unit, call.id);
  const words = wordsGivenTo(tracer, call);
  const names = isNameComputed ? [...words, variable] : [variable, ...words];
  const ofRows = call.rounds.flatMap(({ row }) => wordsIn(tracer, [row, ...partsOf(row)]));
  return [
    ...preferring(ofRows, (word) => words.includes(word)),
    ...names,
    words.join("-"),
    enclosing?.name,
    moduleWordOf(call.unit.path),
  ].flatMap((name) => name || []);
}

function wordsGivenTo(tracer: Tracer, call: TracedTerm): string[] {
  return wordsIn(tracer, partsOf(call));
}

/** Prose, such as a prompt, makes no name. */
function wordsIn(tracer: Tracer, terms: readonly TracedTerm[]): string[] {
  return terms.flatMap((term) => {
    const origins = tracer.origins({ ...term, callers: [] });
    const word = origins.some(({ callers }) => callers.length > 0) ? undefined : literalAmong(origins);
    return typeof word === "string" && /^\S+$/.test(word) ? word : [];
  });
}

function enclosingOf({ code }: Tracer, { unit, id }: TracedTerm): Definition | undefined {
  const [site] = code.sitesOf(unit, id);
  const definition = site && unit.definitionOf(site.owner);
  return definition?.scope.kind === "function" ? definition : undefined;
}
