// The tracer's rules for calls: into a function by its results, and out of it by its parameters.

import { type Call, type Definition, keywordOf, UNKNOWN } from "../../../languages/python/code.ts";
import { originalNameOf, partialAt, withoutStars } from "../expressions.ts";
import {
  type CallFrame,
  callOf,
  definitionOf,
  literalAmong,
  located,
  step,
  type TracedTerm,
  type Tracing,
} from "./terms.ts";

/** Library functions that give back their first argument, or the same entries. */
const PASSING = new Set(["list", "tuple", "set", "sorted", "reversed", "deepcopy", "enter_async_context"]);

export function originsOfCall(tracer: Tracing, term: TracedTerm, call: Call): TracedTerm[] {
  const callees = tracer.origins(step(term, call.callee));
  const functions = callees.flatMap((callee) => {
    const definition = definitionOf(callee);
    return definition?.scope.kind === "function" ? { callee, definition } : [];
  });
  if (functions.length === 0) return originsOfLibraryCall(tracer, term, call);
  return functions.flatMap(({ callee, definition }) => {
    // A closure keeps the frames in which it was made.
    const frames = [...new Set([...callee.frames, ...term.frames]), { definition, call }];
    const inside = { ...located(tracer.code, term), frames };
    const { returns = [UNKNOWN], yields = returns } = definition.scope;
    return yields.flatMap((id) => tracer.origins(step(inside, id, definition.unit, definition.symbol)));
  });
}

/** `*args` and `**kwargs` are their own origins, to be opened as containers. */
export function originsOfParameter(tracer: Tracing, term: TracedTerm): TracedTerm[] {
  const parameter = parameterAt(term);
  if (!parameter || parameter.kind === "*" || parameter.kind === "**") return [term];
  const calls = callsAround(tracer, term, parameter.definition);
  if (calls.length === 0) return [term];
  return calls.flatMap((call) => {
    const given = argumentOf(tracer, call, parameter.name, parameter.kind ? -1 : parameter.position);
    const fallback = step({ ...term, callers: call.callers }, parameter.default ?? UNKNOWN);
    return (given.length > 0 ? given : [fallback]).flatMap((value) => tracer.origins(value));
  });
}

/** What a call passes under a name or at a position, not yet followed. `**` and `update=` are looked into. */
export function argumentOf(tracer: Tracing, term: TracedTerm, name: string, position = -1): TracedTerm[] {
  const call = callOf(term);
  const preset = call && partialAt(call.unit, call.callee);
  const named = call && keywordOf(call, name);
  const unpacked = named === undefined ? unpackedAt(tracer, term, position) : [];
  if (unpacked.length > 0) return unpacked;
  const written = named ?? call?.positional[position] ?? (preset && keywordOf(preset, name));
  if (written !== undefined) return [step(term, written)];
  const mappings = (call?.keywords ?? []).filter(([keyword]) => keyword === "**" || keyword === "update");
  return mappings.flatMap(([, id]) => tracer.items(step(term, withoutStars(term.unit, id)), name));
}

/** What a last argument such as `*row` puts at a position, if that is written out. */
function unpackedAt(tracer: Tracing, term: TracedTerm, position: number): TracedTerm[] {
  const { positional = [] } = callOf(term) ?? {};
  const [last, index] = [term.unit.expression(positional.at(-1)), position - positional.length + 1];
  if (last.kind !== "spread" || index < 0) return [];
  const list = step(term, last.object);
  const isWritten = tracer.origins(list).every(({ unit, id }) => unit.expression(id).kind === "display");
  return isWritten ? tracer.items(list, index) : [];
}

/** The origins of `argumentOf`. */
export function argumentOrigins(tracer: Tracing, term: TracedTerm, name: string, position = -1): TracedTerm[] {
  return argumentOf(tracer, term, name, position).flatMap((written) => tracer.origins(written));
}

/** The parameter that an expression is, with its position among a call's arguments. A receiver is none. */
export function parameterAt({ unit, id }: TracedTerm) {
  const value = unit.expression(id);
  if (value.kind !== "parameter") return undefined;
  const definition = unit.definition(value.scope);
  const parameter = definition.scope.parameters?.[value.index];
  const position = value.index - Number(definition.scope.receiver !== undefined);
  return parameter && position >= 0 ? { ...parameter, definition, position } : undefined;
}

/** The call by which the way came into a function, or else every call of it that can be found. */
export function callsAround(tracer: Tracing, term: TracedTerm, definition: Definition): TracedTerm[] {
  const depth = term.frames.findLastIndex((frame) => frame.definition === definition);
  const known = term.frames[depth];
  const frames = known ? term.frames.slice(0, depth) : term.frames;
  return (known ? [known] : callersOf(tracer, definition)).map((frame) => {
    const callers = frame.isAssumed ? [...term.callers, frame] : term.callers;
    return located(tracer.code, step({ ...term, frames, callers }, frame.call.id, frame.call.unit));
  });
}

function callersOf(tracer: Tracing, definition: Definition): CallFrame[] {
  return tracer.code
    .possibleCallsOf(definition)
    .filter(({ unit, callee }) => tracer.originsAnywhere(unit, callee).some((one) => runs(tracer, one, definition)))
    .map((call) => ({ definition, call, isAssumed: true }));
}

/** Also the calls whose target is not known, but none that is known to go elsewhere: `asyncio.run(x)` is not our `run`. */
export function plausibleCallsOf(tracer: Tracing, definition: Definition): Call[] {
  const mayRun = (callee: TracedTerm): boolean =>
    runs(tracer, callee, definition) || (callee.library === undefined && definitionOf(callee) === undefined);
  return tracer.code
    .possibleCallsOf(definition)
    .filter(({ unit, callee }) => tracer.originsAnywhere(unit, callee).some(mayRun));
}

function runs({ code }: Tracing, callee: TracedTerm, definition: Definition): boolean {
  const called = definitionOf(callee);
  if (called?.scope.kind !== "class") return called === definition;
  return definition.isConstructor && code.initializingClassOf(called) === definition.owner;
}

function originsOfLibraryCall(tracer: Tracing, term: TracedTerm, { unit, callee, positional }: Call): TracedTerm[] {
  const [first, second] = positional;
  const name = originalNameOf(unit, callee);
  const method = unit.expression(callee);
  if (first !== undefined && PASSING.has(name)) return tracer.origins(step(term, first));
  if (name === "tool_namespace") return argumentOrigins(tracer, term, "tools");
  if (method.kind !== "attribute") return [term];
  if (name === "copy" || name === "values") return tracer.origins(step(term, first ?? method.object));
  if (first === undefined || (name !== "get" && name !== "pop")) return [term];
  const items = tracer.items(step(term, method.object), literalAmong(tracer.origins(step(term, first))));
  return [...items, ...(second === undefined ? [] : [step(term, second)])].flatMap((item) => tracer.origins(item));
}
