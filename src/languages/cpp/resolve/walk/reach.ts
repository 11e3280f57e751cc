// Reports edges to functions that have been chosen: to their definitions, and to their overriders.
import { unique } from "../../../../support/collections.ts";
import type { Confidence, EdgeKind } from "../../../resolver.ts";
import { type CallContext, encodeContext } from "../contexts.ts";
import { type Entity, isFunction } from "../names/entity.ts";
import type { Match } from "../types/overloads.ts";
import { type CppType, type Found, isObject, UNKNOWN, type ValueOrigin } from "../types/type.ts";
import type { Frame } from "./frame.ts";
import type { CodeSite } from "./observer.ts";

export interface EdgeOptions {
  /** Given where the call may dispatch to an override. */
  readonly receiver?: CppType;
  readonly confidence?: Confidence;
  /** Not for the overriders, which have template arguments of their own. */
  readonly context?: string;
  /** The part of the context that holds for the overriders too. */
  readonly objects?: CallContext["objects"];
}

export function reach(
  frame: Frame,
  functions: readonly Entity[],
  kind: EdgeKind,
  site: CodeSite,
  { receiver, confidence, context, objects }: EdgeOptions = {},
): void {
  const { observer } = frame;
  if (!observer.edge || functions.length === 0) return;
  const [only] = functions;
  const isVirtual = receiver && only && functions.length === 1 && frame.program.hierarchy.isVirtual(only);
  const passed = isVirtual ? frame.classPassedAs(receiver) : undefined;
  const overriders = passed && only ? frame.program.hierarchy.overridersIn(passed, only) : [];
  const shared = objects && receiver && encodeContext(frame.program.catalog, { objects });
  if (passed && overriders.length > 0) {
    const inherited = encodeContext(frame.program.catalog, { objects, self: passed });
    const options = { receiver: passed.reference ? passed : undefined, confidence, context: inherited, objects };
    reach(frame, overriders, kind, site, options);
    return;
  }
  const definitions = definitionsOf(frame, functions);
  const sure = definitions.length === 1 ? "exact" : "dispatch";
  for (const each of definitions) observer.edge(each, kind, confidence ?? sure, site, context);
  if (!receiver) return;
  for (const each of functions) {
    for (const slot of slotsOf(frame, each, receiver))
      observer.edge(slot, kind, confidence ?? "dispatch", site, shared);
  }
}

/** Takes functions as a value. Those of an `owner` may be overridden. */
export function refer(frame: Frame, functions: readonly Entity[], site: CodeSite, owner: CppType | undefined): void {
  reach(frame, functions, frame.listDepth > 0 ? "registration" : "reference", site, { receiver: owner });
}

/** Calls a method on behalf of a library or of the compiler, and says whether there was one. Without `args`, calls every overload. */
export function callMethod(
  frame: Frame,
  object: CppType,
  name: string,
  site: CodeSite,
  args?: readonly CppType[],
): boolean {
  if (!isObject(object)) return false;
  const { members, overloads } = frame.program;
  const methods = members.named(object, name);
  const chosen: readonly Found[] = args ? overloads.viable(methods, { types: args }) : methods;
  reach(frame, chosen.map(({ entity }) => entity).filter(isFunction), "implicit", site, { receiver: object });
  return chosen.length > 0;
}

/** Reports the template that a call instantiates. */
export function noteInstance(frame: Frame, { entity, bindings }: Match): void {
  const { observer } = frame;
  const { templateParameters = [] } = entity.declaration;
  if (observer.instantiation && templateParameters.length > 0) {
    const templateArgs = templateParameters.map(({ name }) => bindings?.get(name) ?? UNKNOWN);
    for (const definition of definitionsOf(frame, [entity])) observer.instantiation(definition, templateArgs);
  }
}

/** A parameter or the result of all the code that a call of this function could run. */
export function placesIn(
  frame: Frame,
  chosen: Entity,
  parameter: number | "result",
  receiver?: CppType,
): ValueOrigin[] {
  return [
    ...definitionsOf(frame, [chosen]).map((entity) => ({ entity, parameter })),
    ...slotsOf(frame, chosen, receiver).map((slot) => ({ entity: chosen, parameter, slot })),
  ];
}

function definitionsOf({ program, entity }: Frame, functions: readonly Entity[]): readonly Entity[] {
  if (functions.length === 1) return program.linker.definitionsOf(functions[0] as Entity, entity.file);
  return unique(functions.flatMap((each) => program.linker.definitionsOf(each, entity.file)));
}

function slotsOf({ program: { hierarchy, slots } }: Frame, method: Entity, receiver: CppType | undefined): string[] {
  if (!receiver || !hierarchy.isVirtual(method)) return [];
  return receiver.variants.map((variant) => slots.overridesOf(method, variant));
}

/** What a factory makes is decided in its instances, too late for a summary, so its name must tell. */
export function noteMaking({ observer }: Frame, name: string, explicit: readonly CppType[] | undefined): void {
  if (explicit?.[0] && /make|create|new|emplace|add|register/i.test(name)) observer.making?.(explicit[0]);
}
