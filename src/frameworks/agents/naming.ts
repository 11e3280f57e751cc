// Which agent an expression is, and what that agent is called.
import type { AgentIdentity } from "./model.ts";
import { localValuesOf, type PythonCode } from "./python.ts";
import type { Roles } from "./roles.ts";
import { sdkOfSubclass } from "./sdk.ts";
import { callOf, definitionOf, step, type Term } from "./terms.ts";
import type { Tracer } from "./tracer.ts";
import { type Construction, copiedBy } from "./wiring.ts";

/** What the parts of the reader share. */
export interface Reading {
  readonly code: PythonCode;
  readonly roles: Roles;
  readonly tracer: Tracer;
}

/** A construction, within the calls that settle its name. */
export interface Instance extends AgentIdentity {
  readonly term: Term;
}

/** A copy of a copy is followed this far. */
const MAX_COPIES = 8;

/** The agents that an origin is. None if it is anything else. */
export function agentsAt(reading: Reading, origin: Term, copies = 0): Instance[] {
  const { code, roles, tracer } = reading;
  const call = callOf(origin);
  if (!call) return [];
  const construction = roles.wiringOf(origin.unit.path).constructions.find((one) => one.call.id === origin.id);
  if (construction) return instancesOf(reading, construction, origin);
  const original = copiedBy(call);
  if (original !== undefined && copies < MAX_COPIES) {
    return tracer.origins(step(origin, original)).flatMap((found) => agentsAt(reading, found, copies + 1));
  }
  const subclasses = tracer.origins(step(origin, call.callee)).flatMap((callee) => definitionOf(callee) ?? []);
  return subclasses
    .filter((subclass) => sdkOfSubclass(code, subclass))
    .flatMap((subclass) => {
      const initializer = code.ancestryOf(subclass).find(({ variables }) => variables.has("__init__"));
      const inside = (initializer ? roles.wiringOf(initializer.unit.path).constructions : []).flatMap((one) => {
        const definition = one.call.unit.definitionOf(one.site.owner);
        if (!definition?.isConstructor || definition.owner !== initializer) return [];
        const entered = { ...origin, frames: [...origin.frames, { definition, call }] };
        return instancesOf(reading, one, step(entered, one.call.id, one.call.unit));
      });
      const name = tracer.literalAmong(tracer.argument(origin, "name")) ?? variableOf(origin) ?? subclass.name;
      return inside.length > 0 ? inside : { name: String(name), path: origin.unit.path, within: "", term: origin };
    });
}

/** A factory that is given the name makes one agent for each name. Any other construction makes one. */
export function instancesOf({ tracer }: Reading, { site, sdk, call }: Construction, term: Term): Instance[] {
  const { owner } = site;
  const enclosing = call.unit.definitionOf(owner);
  const within = enclosing?.scope.kind === "function" ? owner.qualifiedName : "";
  const identity = { path: owner.path, within };
  const variable = variableOf(term);
  const literalsIn = (context: Term): Term[] =>
    tracer.argument({ ...context, callers: [] }, "name", 0).filter(({ unit, id }) => unit.literal(id) !== undefined);
  const isNameGiven = literalsIn({ ...term, frames: [] }).some(({ callers }) => callers.length > 0);
  const names = sdk !== "google-adk" && variable !== undefined && !isNameGiven ? [] : literalsIn(term);
  if (names.length === 0)
    return [{ ...identity, name: variable ?? enclosing?.owner?.name ?? (within || "agent"), term }];
  return names.map(({ unit, id, callers }) => ({
    ...identity,
    name: String(unit.literal(id)),
    term: { ...term, frames: [...callers.toReversed(), ...term.frames] },
  }));
}

/** The variable to which an expression is assigned, or which `with` binds to it. */
export function variableOf({ unit, id }: Term): string | undefined {
  const holds = (value: number): boolean => {
    const assigned = unit.expression(value);
    if (assigned.kind === "name") return false;
    return localValuesOf(unit, assigned.kind === "entered" ? assigned.object : value).includes(id);
  };
  return unit.definitions.flatMap(({ scope }) => scope.variables).find(({ values }) => values.some(holds))?.name;
}
