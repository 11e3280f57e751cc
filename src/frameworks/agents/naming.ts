// Which agent an expression is, and what that agent is called.

import type { Call, Definition } from "../../languages/python/code.ts";
import { remembered } from "../../support/collections.ts";
import { variableHolding } from "./expressions.ts";
import { type FactoryCall, productsOf } from "./factories.ts";
import type { AgentIdentity } from "./model.ts";
import type { ApplicationCode } from "./python.ts";
import type { Roles } from "./roles.ts";
import { sdkOfSubclass } from "./sdk.ts";
import { argumentOrigins } from "./trace/calls.ts";
import { agree } from "./trace/loops.ts";
import { type CallFrame, callOf, definitionOf, isSame, literalAmong, step, type TracedTerm } from "./trace/terms.ts";
import type { Tracer } from "./trace/tracer.ts";
import { type Construction, copiedBy } from "./wiring.ts";

/** What the parts of the reader share. */
export interface Reading {
  readonly code: ApplicationCode;
  readonly roles: Roles;
  readonly tracer: Tracer;
  readonly products: Map<Construction, readonly FactoryCall[]>;
}

/** A construction, with the calls that give it its name: `make("billing")` and `make("sales")` are two. */
export interface AgentInstance extends AgentIdentity {
  readonly term: TracedTerm;
}

/** A copy of a copy is followed this far. */
const MAX_COPIES = 8;

/** The agents that an origin is. None if it is anything else. */
export function agentsAt(reading: Reading, origin: TracedTerm, copies = 0): AgentInstance[] {
  const { code, roles, tracer } = reading;
  const call = callOf(origin);
  if (!call) return [];
  const construction = roles.wiringOf(origin.unit.path).constructions.find((one) => one.call.id === origin.id);
  if (construction) return instancesOf(reading, construction, origin);
  const original = copiedBy(call);
  if (original !== undefined && copies < MAX_COPIES) {
    return tracer.origins(step(origin, original)).flatMap((found) => agentsAt(reading, found, copies + 1));
  }
  const classes = tracer.origins(step(origin, call.callee)).flatMap((callee) => definitionOf(callee) ?? []);
  return classes
    .filter((one) => sdkOfSubclass(code, one))
    .flatMap((one) => instancesOfSubclass(reading, one, origin, call));
}

/** A factory makes one agent for each name that it is given, or else for each call that chooses its model or capabilities. */
export function instancesOf(reading: Reading, construction: Construction, term: TracedTerm): AgentInstance[] {
  const written = writtenInstancesOf(reading, construction, term);
  const [first] = written;
  if (!first || isNameGiven(reading, term)) return written;
  const products = remembered(reading.products, construction, () => productsOf(reading.tracer, construction));
  const isKnown = ({ call }: CallFrame): boolean =>
    term.frames.length === 0 || term.frames.some((frame) => isSame(frame.call, call));
  const meant = products.filter(({ frames, rounds }) => frames.every(isKnown) && agree(rounds, term.rounds));
  if (meant.length === 0) return written;
  return meant.map(({ name, frames, rounds }) => ({
    ...first,
    name: products.length > 1 ? name : first.name,
    label: name,
    term: { ...term, frames: term.frames.length > 0 ? term.frames : frames, rounds },
  }));
}

function isNameGiven({ tracer }: Reading, term: TracedTerm): boolean {
  return namesOf(tracer, { ...term, frames: [], rounds: [] }).some(
    ({ callers, rounds }) => callers.length + rounds.length > 0,
  );
}

function namesOf(tracer: Tracer, term: TracedTerm): TracedTerm[] {
  return argumentOrigins(tracer, { ...term, callers: [] }, "name", 0).filter(
    ({ unit, id }) => unit.literal(id) !== undefined,
  );
}

function writtenInstancesOf(reading: Reading, { site, sdk, call }: Construction, term: TracedTerm): AgentInstance[] {
  const { tracer } = reading;
  const { owner } = site;
  const enclosing = call.unit.definitionOf(owner);
  const within = enclosing?.scope.kind === "function" ? owner.qualifiedName : "";
  const identity = { path: owner.path, within };
  const variable = variableHolding(term.unit, term.id);
  const written = namesOf(tracer, { ...term, frames: [] });
  const names =
    sdk !== "google-adk" && variable !== undefined && !isNameGiven(reading, term) ? [] : namesOf(tracer, term);
  if (names.length === 0) {
    const name = variable ?? enclosing?.owner?.name ?? (within || "agent");
    return [{ ...identity, name, label: String(literalAmong(written) ?? ""), term }];
  }
  return names.map(({ unit, id, callers, rounds }) => ({
    ...identity,
    name: String(unit.literal(id)),
    label: String(unit.literal(id)),
    term: { ...term, frames: [...callers.toReversed(), ...term.frames], rounds },
  }));
}

/** What its `super().__init__` makes of this call's arguments. */
function instancesOfSubclass(reading: Reading, subclass: Definition, term: TracedTerm, call: Call): AgentInstance[] {
  const { code, roles, tracer } = reading;
  const initializing = code.initializingClassOf(subclass);
  const inside = (initializing ? roles.wiringOf(initializing.unit.path).constructions : []).flatMap((construction) => {
    const { unit, id } = construction.call;
    const definition = unit.definitionOf(construction.site.owner);
    if (
      !definition?.isConstructor ||
      definition.owner !== initializing ||
      unit.spelling(construction.call.callee) !== "__init__"
    )
      return [];
    return instancesOf(
      reading,
      construction,
      step({ ...term, frames: [...term.frames, { definition, call }] }, id, unit),
    );
  });
  const name =
    literalAmong(argumentOrigins(tracer, term, "name")) ?? variableHolding(term.unit, term.id) ?? subclass.name;
  return inside.length > 0 ? inside : [{ name: String(name), label: "", path: term.unit.path, within: "", term }];
}
